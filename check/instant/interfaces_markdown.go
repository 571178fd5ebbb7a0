package instant

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
)

func judgeMarkdown(ctx context.Context, site *check.Site) check.Result {
	queries, twinPath := []fetch.Query{sitedata.MarkdownQuery()}, sitedata.IndexTwin(ctx, site)
	if twinPath != "" {
		queries = append(queries, fetch.Query{URL: twinPath})
	}
	files := site.Files(ctx, queries...)
	if len(files) > 1 && twinPath != "/index.md" && sitedata.IsUnrecorded(files[1]) {
		files = files[:1]
	}
	negotiated := &files[0]
	if *negotiated = sitedata.Sampled(*negotiated); negotiated.Found && negotiated.MediaType() != "text/markdown" {
		negotiated.Found, negotiated.Problem = false, "answered 200 as "+safetext.Quote(negotiated.MediaType())
	}
	messages := [...]string{"The page comes as Markdown when asked for it.", safetext.Excerpt(twinPath, 100) + " gives the page as Markdown."}
	for i, file := range files {
		if file.Found && !file.Inconclusive {
			return passByFile(messages[i], file)
		}
	}
	alternate, counts := markdownAlternate(ctx, site)
	if counts {
		return verdict(pass, "The page names a Markdown alternate.", alternate...)
	}
	for _, file := range files {
		if file.Found {
			return passByFile("The page seems to come as Markdown.", file)
		}
	}
	negotiated.Problem = "asked for text/markdown: " + negotiated.Problem
	r := noUsableFile(fail, "There is no Markdown version of the page.",
		`<link rel="alternate" type="text/markdown" href="TODO: the address of this page as Markdown">`, files...)
	if twinPath != "/index.md" {
		r.Fix = "Publish this page as Markdown and name it as an alternate, or answer \"Accept: text/markdown\" with Markdown. /index.md stands only for the site's front page."
	}
	r.Evidence = append(r.Evidence, alternate...)
	return r
}

// markdownAlternate points at the page's Markdown alternate, or else at a near miss.
func markdownAlternate(ctx context.Context, site *check.Site) (evidence []check.Evidence, counts bool) {
	home := site.Page(ctx)
	for link := range home.Relations() {
		at := check.Evidence{URL: home.URL(), Line: link.Line, Excerpt: link.Href}
		switch {
		case !link.Has("alternate") || !sitedata.IsGiven(link.Href):
		case link.Type == "text/markdown":
			return []check.Evidence{at}, true
		case hasEnding(link.Href, ".md") || strings.Contains(link.Type, "markdown"):
			at.Note = "not counted: its type must be text/markdown"
			evidence = []check.Evidence{at}
		}
	}
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if link.Has("alternate") && link.Type == "text/markdown" {
			return []check.Evidence{{URL: home.URL(), Header: "Link", Excerpt: link.Ref}}, true
		}
	}
	for link := range home.Links() {
		if evidence == nil && hasEnding(link.Href, ".md") && !strings.Contains(link.Href, "//") {
			evidence = append(evidence, sitedata.LinkEvidence(home, link, "not counted: if this is the page as Markdown, name it in a <link rel=alternate>"))
		}
	}
	return evidence, false
}
