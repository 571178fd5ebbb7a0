package sitewide

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/format/llmstxt"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

const markdownType = "text/markdown"

func markdownCheck() check.Check {
	return check.Gather(describe(check.Info{
		ID: "SIT-04", Title: "Markdown versions match their pages",
		Rule: "Fail: a page's Markdown version is declared but missing, is another page's, gives other prices, or lacks the headline, the prices, half of the headings or most of the text. " +
			"Warn: the audited page has one, and no page of some group has. NA: no page has one, or the audit is of one page.",
		Why: "An agent that finds Markdown does not read the page, so it acts on whatever the Markdown says.",
		Fix: "Make each page's Markdown from the same source as the page, in the same build.",
	}), readMarkdown, judgeMarkdown)
}

var (
	markdownMissing = faultKind{check.Fail, "declared Markdown version is missing", "declared Markdown versions are missing", "Publish the Markdown at the address that the page declares, or remove that link."}
	markdownDiffers = faultKind{status: check.Fail, one: "Markdown version differs from its page", many: "Markdown versions differ from their pages"}
	markdownAbsent  = faultKind{check.Warn, "page is in a group without Markdown versions", "pages are in groups without Markdown versions", "Publish a Markdown version of these pages too. Agents land on them more often than on the homepage."}
)

// A twin is what was found of a page's Markdown version. It is nil if there is none.
type twin struct {
	// kind is nil if it is sound.
	kind     *faultKind
	message  string
	evidence []check.Evidence
	// hidden is set if an outage or a limit kept it from being compared.
	hidden *check.Evidence
}

// habits are the ways in which a site gives Markdown without declaring it on the page.
type habits struct {
	negotiates bool
	beside     bool              // at an address that follows from the page's
	listed     map[string]string // by llms.txt, from a page's stem to its Markdown
}

var habitsOf = check.Memo(func(ctx context.Context, site *check.Site) (h habits, err error) {
	home := site.Homepage(ctx)
	queries := []fetch.Query{sitedata.MarkdownQuery(), {URL: "/llms.txt"}}
	for _, address := range addressesBeside(home.URL) {
		queries = append(queries, fetch.Query{URL: address})
	}
	files := site.Files(ctx, queries...)
	h.negotiates = files[0].Found && files[0].MediaType() == markdownType
	_, declares := declared(home)
	h.beside = declares || slices.ContainsFunc(files[2:], isMarkdown)
	if h.listed = map[string]string{}; files[1].Found {
		for _, link := range llmstxt.Parse(ctx, files[1].Body, files[1].URL).Links {
			if u := weburl.ParseFull(link.URL); u != nil && strings.HasSuffix(u.Path, ".md") && site.SameHost(ctx, u) {
				h.listed[visit.Stem(link.URL)] = link.URL
			}
		}
	}
	return h, nil
})

func negotiation(address string) fetch.Query {
	return fetch.Query{URL: address, Header: http.Header{"Accept": {markdownType}}, Unshared: true}
}

// addressesBeside returns where a page's Markdown is by custom, the likeliest first.
func addressesBeside(address string) []string {
	if strings.Contains(address, "?") {
		return nil
	}
	switch bare := strings.TrimSuffix(strings.TrimSuffix(address, ".html"), ".htm"); {
	case weburl.Path(address) == "/":
		return []string{address + "index.md"}
	case strings.HasSuffix(address, "/"):
		return []string{address + "index.md", strings.TrimSuffix(address, "/") + ".md"}
	case bare != address:
		return []string{bare + ".md", address + ".md"}
	}
	return []string{address + ".md", address + "/index.md"}
}

func isMarkdown(file check.File) bool { return file.Found && sniff.IsText(file.Body) }

// declared returns the first place where the page says that its Markdown is, with that
// address as the Excerpt.
func declared(doc check.Document) (place check.Evidence, ok bool) {
	// A page may also point to the site's llms.txt in this way.
	isGuide := func(address string) bool {
		return strings.Contains(address, "/llms") && strings.HasSuffix(address, ".txt")
	}
	for link := range doc.Page.Relations() {
		if link.Type == markdownType && link.Has("alternate") && strings.TrimSpace(link.Href) != "" {
			if u, err := doc.Page.Resolve(link.Href); err == nil && !isGuide(u.String()) {
				return check.Evidence{URL: doc.URL, Line: link.Line, Excerpt: strings.Clone(u.String())}, true
			}
		}
	}
	for _, link := range linkheader.Parse(doc.Header.Values("Link"), doc.URL) {
		if link.Type == markdownType && link.Has("alternate") && !isGuide(link.URL) {
			return check.Evidence{URL: doc.URL, Header: "Link", Excerpt: link.URL}, true
		}
	}
	return check.Evidence{}, false
}

func readMarkdown(ctx context.Context, site *check.Site) (found *twin, err error) {
	doc := site.Homepage(ctx)
	if place, ok := declared(doc); ok {
		return readDeclared(ctx, site, place), nil
	}
	h, err := habitsOf(ctx, site.Given())
	var queries []fetch.Query
	if address := h.listed[visit.Stem(doc.URL)]; address != "" && !strings.Contains(doc.URL, "?") {
		queries = append(queries, fetch.Query{URL: address, Unshared: true})
	}
	if h.negotiates {
		queries = append(queries, negotiation(doc.URL))
	} else if h.beside && queries == nil {
		for _, address := range addressesBeside(doc.URL) {
			queries = append(queries, fetch.Query{URL: address, Unshared: true})
		}
	}
	for _, q := range queries {
		if u := weburl.ParseFull(q.URL); u == nil || !site.MayCrawl(ctx, u) {
			return new(twin), nil
		}
		switch file := site.Files(ctx, q)[0]; {
		case file.Inconclusive:
			return &twin{hidden: new(file.Evidence())}, nil
		case isMarkdown(file):
			return compare(ctx, site, file), nil
		}
	}
	return found, err
}

func readDeclared(ctx context.Context, site *check.Site, place check.Evidence) *twin {
	u, err := weburl.Base{}.Target(place.Excerpt)
	if err != nil || !site.SameHost(ctx, u) || visit.CouldAct(u) || !site.MayCrawl(ctx, u) {
		return new(twin)
	}
	q := fetch.Query{URL: u.String(), Unshared: true}
	if q.URL == site.Homepage(ctx).URL {
		q = negotiation(q.URL)
	}
	place.Excerpt = strings.Clone(shortURL(place.Excerpt)) // one may be kept for every page
	switch file := site.Files(ctx, q)[0]; {
	case file.Inconclusive:
		return &twin{hidden: new(file.Evidence())}
	case isMarkdown(file):
		return compare(ctx, site, file)
	case file.Found:
		return &twin{kind: &markdownMissing, message: "The page declares Markdown at " + shortURL(q.URL) + ", which is not text.", evidence: []check.Evidence{place}}
	default:
		return &twin{kind: &markdownMissing, message: "The page declares Markdown at " + shortURL(q.URL) + ", which " + file.Problem + ".", evidence: []check.Evidence{place}}
	}
}

func judgeMarkdown(ctx context.Context, site *check.Site, pages iter.Seq2[check.Record, *twin]) (check.Result, error) {
	var t tally
	home := site.Homepage(ctx).URL
	offering, offered, homeOffers := map[string]bool{}, 0, false
	for r, found := range pages {
		if found == nil {
			continue
		}
		offering[r.Group] = true
		switch {
		case found.hidden != nil:
			t.miss(found.hidden.URL, found.hidden.Note)
			continue
		case found.kind != nil:
			t.add(*found.kind, r.URL, found.message, found.evidence...)
		}
		offered, homeOffers = offered+1, homeOffers || r.URL == home
	}
	if t.missPages(site.Survey()); offered == 0 {
		return check.Result{Status: check.NA, Inconclusive: len(t.hidden) > 0, Message: "No page that was read has a Markdown version.", Evidence: t.hidden}, nil
	}
	rules := site.Robots(ctx).Rules
	for r := range pages {
		if homeOffers && !offering[r.Group] && isContent(r) && isOpenToSearch(rules, r.URL) {
			t.add(markdownAbsent, r.URL, "No page of this group has a Markdown version, though the given page has.")
		}
	}
	return t.result(fmt.Sprintf("Of %s with a Markdown version, none differs from it.", prose.Count(offered, "page")))
}
