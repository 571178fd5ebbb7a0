package render_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/readinesstest"
	"github.com/readiness/readiness/render"
)

// largeSite has 1,000 pages in 25 groups. Every group warns of DSC-09, and ten pages of
// the last fail TRU-02.
func largeSite(tb testing.TB) *readiness.Report {
	tb.Helper()
	r := emptyShell(tb, readiness.Options{})
	r.Site = &readiness.SiteReport{Scope: r.FinalURL, Found: 1000, Audited: 1000, Complete: true, Checks: []string{"DSC-02", "DSC-09"}}
	for g := range 25 {
		pattern := fmt.Sprintf("/g%d/*", g)
		var urls []string
		for i := range 40 {
			p := readiness.PageResult{URL: fmt.Sprintf("%sg%d/p%d", r.FinalURL, g, i), Status: 200, Group: pattern, Warned: []string{"DSC-09"}}
			if g == 24 && i < 10 {
				p.Failed = []string{"TRU-02"}
			}
			urls, r.Site.Pages = append(urls, p.URL), append(r.Site.Pages, p)
		}
		r.Site.Groups = append(r.Site.Groups, readiness.Group{Pattern: pattern, Found: 40, Audited: 40})
		r.Site.Findings = append(r.Site.Findings, readiness.Finding{ID: "DSC-09", Status: check.Warn, Group: pattern, Count: 40, URLs: urls[:20], Message: "No summary", Fix: "Write one"})
		if g == 24 {
			r.Site.Findings = slices.Insert(r.Site.Findings, 0, readiness.Finding{
				ID: "TRU-02", Title: "True prices", Status: check.Fail, Group: pattern, Count: 10, URLs: urls[:10],
				Message: "The price is another", Evidence: []check.Evidence{{URL: urls[0], Line: 7}}, Fix: "Use one source",
			})
		}
	}
	r.Site.Pages[0].Status, r.Site.Pages[0].Problem, r.Site.Pages[0].Inconclusive = 0, "timed out", true
	return r
}

func TestALargeSiteFitsTwoScreensWithEachFaultOnce(t *testing.T) {
	r := largeSite(t)
	text := written(t, r, render.Text, render.Options{})
	if lines := strings.Count(text, "\n"); lines > 90 {
		t.Errorf("%d lines:\n%s", lines, text)
	}
	for _, format := range []render.Format{render.Text, render.Markdown} {
		text := words(t, r, format, render.Options{})
		inOrder(t, text, "1 truth check fails: TRU-02", "1,000 of 1,000 pages read, in 25 groups", "/g24/", "TRU-02", "/g0/", "and 15 more",
			"The price is another", "/g24/p0 line 7", "(10)", "Use one source", "No summary", "and 17 more", "Write one")
		if n := strings.Count(text, "No summary"); n != 1 {
			t.Errorf("%s tells one fault %d times", format, n)
		}
	}
	inOrder(t, words(t, r, render.Prompt, render.Options{}), "The price is another", "/g24/p9", "No summary", "--pages all")
}

func TestASampleAndAnInterruptSaySo(t *testing.T) {
	sample, cut := largeSite(t), largeSite(t)
	sample.Site.Found, sample.Site.Complete, sample.Notes = 4000, false, []string{"The sitemap lists more"}
	cut.Site.Found, cut.Site.Complete, cut.Site.Inconclusive = 4000, false, true
	for _, format := range append(slices.Clone(prose), render.Prompt) {
		inOrder(t, words(t, sample, format, render.Options{}), "a sample, 1,000 of 4,000")
		inOrder(t, words(t, cut, format, render.Options{}), "there may be more faults")
	}
	for _, format := range append(slices.Clone(prose), render.Prompt, render.SARIF, render.JUnit) {
		inOrder(t, words(t, sample, format, render.Options{}), "The sitemap lists more")
	}
}

func TestTheGridLeadsDownToThePages(t *testing.T) {
	document := written(t, largeSite(t), render.HTML, render.Options{})
	inOrder(t, document, `class="grid"`, "TRU-02", "DSC-09", "DSC-02", `href="#group-0">/g24/*`, `class="cell poor"`, ">10<", `class="cell fair"`, ">40<",
		`id="group-0"`, "/g24/p0", "fails TRU-02", "timed out")
	holdAnchors(t, document)
}

// holdAnchors fails if a link within the page leads nowhere, or to two places.
func holdAnchors(t *testing.T, document string) {
	t.Helper()
	ids, links := map[string]int{}, []string{}
	for n := range parseHTML(t, document).Descendants() {
		for _, attr := range n.Attr {
			if attr.Key == "id" {
				ids[attr.Val]++
			} else if anchor, ok := strings.CutPrefix(attr.Val, "#"); ok && attr.Key == "href" {
				links = append(links, anchor)
			}
		}
	}
	for _, anchor := range links {
		if ids[anchor] != 1 {
			t.Errorf("#%s leads to %d places", anchor, ids[anchor])
		}
	}
}

func TestFindingsInTheFormatsOfPrograms(t *testing.T) {
	r := largeSite(t)
	rows, err := csv.NewReader(strings.NewReader(written(t, r, render.CSV, render.Options{}))).ReadAll()
	if err != nil || len(rows) != 1001 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	want := [][]string{
		{"url", "group", "status", "failed", "warned", "inconclusive", "problem"},
		{"https://site.example/g0/p0", "/g0/*", "0", "", "DSC-09", "true", "timed out"},
		{"https://site.example/g24/p0", "/g24/*", "200", "TRU-02", "DSC-09", "false", ""},
	}
	if diff := cmp.Diff(want, [][]string{rows[0], rows[1], rows[961]}); diff != "" {
		t.Error(diff)
	}
	inOrder(t, written(t, r, render.JUnit, render.Options{}), `name="TRU-02 True prices in /g24/*"`, "<failure", "/g24/p9")

	r.Folder = &readiness.Folder{Path: "web/public", Files: map[string]string{r.FinalURL: "web/public/index.html", r.FinalURL + "g24/p0": "web/public/g24/p 0.html"}}
	prints, places := map[string]bool{}, map[string]string{}
	for _, f := range readSARIF(t, written(t, r, render.SARIF, render.Options{})) {
		if prints[f.Print] || f.LineHash != "" || !strings.HasPrefix(f.URI, "web/public/") {
			t.Errorf("not an alert of its own on a file: %+v", f)
		}
		prints[f.Print], places[f.ID] = true, fmt.Sprint(f.URI, ":", f.Line)
	}
	// The sitemap is missing, so has no file to stand on.
	if places["TRU-02"] != "web/public/g24/p%200.html:7" || places["DSC-06"] != "web/public/index.html:1" {
		t.Errorf("the places are %v", places)
	}
}

func TestADiffNamesAFindingsGroupAndAPage(t *testing.T) {
	before, after := largeSite(t), largeSite(t)
	before.Site.Findings, before.Site.Checks = before.Site.Findings[1:], []string{"TRU-02", "DSC-09"}
	for _, format := range []render.Format{render.Text, render.Markdown} {
		inOrder(t, words(t, readiness.Compare(before, after), format, render.Options{}), "Regressions", "TRU-02 True prices in /g24/", "pass → fail", "/g24/p0", "Use one source")
	}
}

func TestTwoCausesOfOneCheckAreBothTold(t *testing.T) {
	r := largeSite(t)
	r.Site.Findings[9].Message, r.Site.Findings[9].Fix = "No title", "Add one"
	for _, format := range prose {
		inOrder(t, words(t, r, format, render.Options{}), "No summary", "Write one", "No title", "/g8/", "Add one")
	}
	holdAnchors(t, written(t, r, render.HTML, render.Options{}))
}

func TestEveryFindingOfARealAuditIsInEveryFormat(t *testing.T) {
	for _, name := range []string{"sit-01-and-02-warnings", "sit-03-04-and-05-warnings", "sit-06-dead-internal-links"} {
		r := readinesstest.Fixture(t, casePath("site/"+name), readiness.Options{Pages: readiness.Pages{Max: readiness.AllPages}})
		holdAnchors(t, written(t, r, render.HTML, render.Options{}))
		if len(r.Site.Findings) == 0 {
			t.Errorf("%s has no finding", name)
		}
		for _, format := range []render.Format{render.Text, render.Markdown, render.HTML, render.Prompt, render.SARIF, render.JUnit} {
			text := strings.ReplaceAll(words(t, r, format, render.Options{}), `\`, "")
			for _, f := range r.Site.Findings {
				if strings.HasPrefix(f.ID, "SIT") {
					inOrder(t, text, f.ID, f.Group)
				}
			}
		}
	}
}
