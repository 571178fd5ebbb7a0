package render_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/visual"
	"github.com/readiness/readiness/readinesstest"
	"github.com/readiness/readiness/render"
)

// firstPage returns the words of the owner's page.
func firstPage(t *testing.T, r *readiness.Report) string {
	t.Helper()
	document := written(t, r, render.HTML, render.Options{})
	holdAnchors(t, document)
	document, _, _ = strings.Cut(document, "For the developer")
	var text []string
	for n := range parseHTML(t, document).Descendants() {
		if n.FirstChild == nil && n.Parent.Data != "style" {
			text = append(text, strings.Fields(n.Data)...)
		}
	}
	return strings.Join(text, " ")
}

func change(r *readiness.Report, id string, to func(*readiness.Result)) {
	i := slices.IndexFunc(r.Checks, func(c readiness.Result) bool { return c.ID == id })
	if i < 0 {
		i, r.Checks = len(r.Checks), append(r.Checks, readiness.Result{ID: id})
	}
	to(&r.Checks[i])
}

func TestTheOwnersPage(t *testing.T) {
	shell := firstPage(t, emptyShell(t, readiness.Options{}))
	inOrder(t, shell, "kept from using this site", "Get into your site No", "Read your pages No", "What to do first")
	if n := strings.Count(shell, "Why it matters:"); n != 3 {
		t.Errorf("%d reasons in %s", n, shell)
	}

	r := replay(t, "instant/site-perfect-100")
	inOrder(t, firstPage(t, r), "Get into your site Yes", "Quote your prices correctly Yes")
	change(r, "FCT-03", func(c *readiness.Result) { c.Status = check.Fail })
	inOrder(t, firstPage(t, r), "AI agents cannot quote your prices correctly.", "What to do first", "the same prices as visitors")

	// A homepage with no offer does not show that no page has one.
	inOrder(t, shell, "Match your offer to a request No")
	shop := largeSite(t)
	change(shop, "SEM-01", func(c *readiness.Result) { c.Status = check.Pass })
	inOrder(t, firstPage(t, shop), "not true", "It concerns 10 pages under /g24/.", "TRU-02", "Match your offer to a request Partly", "One page was tested",
		"Quote your prices correctly Partly Agents are given a price that visitors are not offered")
	unseen := firstPage(t, replay(t, "instant/dsc-01-maintenance-503"))
	inOrder(t, unseen, "could not be read", "Read your pages Not known")
	lacks(t, unseen, "Yes")
}

func TestWrongPricesComeBeforeADeadLink(t *testing.T) {
	r := readinesstest.Fixture(t, casePath("site/sit-06-dead-internal-links"), readiness.Options{Pages: readiness.Pages{Max: readiness.AllPages}})
	r.Site.Findings = slices.Insert(r.Site.Findings, 0, largeSite(t).Site.Findings[0])
	inOrder(t, firstPage(t, r), "What to do first", "the same prices as visitors", "Mend the broken links")
}

func TestAnUntruthStandsBesideTheScore(t *testing.T) {
	r := replay(t, "instant/site-perfect-100")
	change(r, "TRU-01", func(c *readiness.Result) { c.Status, c.Title = check.Fail, "Real values" })
	for _, format := range []render.Format{render.Text, render.Markdown, render.Prompt, render.SARIF, render.JUnit, render.Badge} {
		_, rest, _ := strings.Cut(words(t, r, format, render.Options{}), "100/100")
		inOrder(t, rest[:min(len(rest), 80)], "truth check")
	}
}

func TestAnIrrelevantCheckGetsNoAdvice(t *testing.T) {
	r := replay(t, "instant/site-perfect-100")
	change(r, "FCT-01", func(c *readiness.Result) {
		c.Status, c.Fix, c.Example, c.Relevance, c.Aside = check.Fail, "Sell something", "Offer it", readiness.Irrelevant, "Nothing is sold"
	})
	for _, format := range []render.Format{render.Text, render.Markdown, render.HTML, render.SARIF, render.JUnit, render.CSV} {
		text := words(t, r, format, verbose)
		inOrder(t, text, "Not relevant", "Nothing is sold")
		lacks(t, text, "Sell something", "Offer it")
	}
	inOrder(t, words(t, r, render.Prompt, verbose), "Leave these alone", "FCT-01")
}

func TestThePlanAndItsOnePaste(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	r.Plan.JSONLD, r.Plan.Barrier = "all in one", &readiness.Barrier{Message: "Only a price bars it"}
	for _, format := range prose {
		inOrder(t, words(t, r, format, verbose), "reach Level 1 (Discoverable)", "fixes of the plan give", "Only a price bars it", "One paste", "all in one")
	}
}

func TestWithAndWithoutScripts(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	r.Visual = &visual.Summary{HTMLTokens: 12000, TextTokens: 300}
	for _, format := range prose {
		inOrder(t, words(t, r, format, render.Options{}), "12,000 tokens as HTML, 300 as text")
	}
	r.Visual.Comparison = &visual.Comparison{MissedPercent: 80, Served: "Loading", Missed: []string{"Oak stool"}, MissedPrices: []string{"£40"}, Screenshot: []byte{0xff, 0xd8}}
	for _, format := range prose {
		inOrder(t, words(t, r, format, render.Options{}), "80% of the text needs scripts", "£40")
	}
	inOrder(t, written(t, r, render.HTML, render.Options{}), "What a visitor sees", `src="data:image/jpeg;base64,/9g="`, "What an agent reads", "Loading", "Oak stool")
}

func TestTheBadgeCanShowIndexAIAndTheDate(t *testing.T) {
	r := replay(t, "indexai/l2b-child-on-second-page")
	inOrder(t, written(t, r, render.Badge, verbose), "index-ai level 2b · "+r.AuditedAt.Format("2006-01-02")+"</title>")
	lacks(t, written(t, r, render.Badge, render.Options{}), "index-ai")
}

func TestReportsOfTheFirstReleaseRenderWhole(t *testing.T) {
	file, err := os.Open(filepath.Join("..", "testdata", "compat", "report-v1-faulty.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	r, err := readiness.ReadReport(file)
	if err != nil {
		t.Fatal(err)
	}
	text, page := words(t, r, render.Text, verbose), written(t, r, render.HTML, verbose)
	for _, result := range r.Checks {
		inOrder(t, text, result.ID, strings.Join(strings.Fields(result.Message), " "), strings.Join(strings.Fields(result.Fix), " "))
		inOrder(t, page, `id="`+result.ID+`"`)
	}
	inOrder(t, text, "Next", r.Score.Next.Name, r.Score.Next.Fixes[0])
	inOrder(t, firstPage(t, r), "What to do first", "Why it matters")
}
