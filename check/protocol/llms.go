package protocol

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/llmstxt"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/prose"
)

func llmsCheck() check.Check {
	return define(check.Info{
		ID: "PRO-05", Title: "llms.txt structure",
		Rule: "Reads /llms.txt and any that rel=describedby names. Pass: a title, and links in the format's own form. " +
			"Warn: no links, or lines that depart from the format. Fail: no title, not text, a link that is still a TODO, or a dead pointer. NA: there is none.",
		Why:    "Tools take the title, the summary and the lists of links from this file by their Markdown form.",
		Fix:    "Start with one \"# Title\" line and a \"> summary\", then list pages under \"## \" headings as \"- [name](url): notes\".",
		Source: "llmstxt.org, version 2.1",
	}, judgeLLMs, func(ctx context.Context, site *check.Site) string {
		meta, _ := site.Homepage(ctx).Page.Meta("description")
		summary := cmp.Or(strings.TrimSpace(meta.Content), "TODO: what you offer, in a sentence")
		return snippet.Text("# %s\n\n> %s\n\n## Pages\n\n- [TODO: a page's title](TODO: its URL): TODO: what a reader finds there", sitedata.Name(ctx, site), summary)
	})
}

func judgeLLMs(ctx context.Context, site *check.Site) (check.Result, error) {
	home, err := announcements(ctx, site)
	r := home.review(site)
	leads := orGuess(site.Origin(ctx), home.guides, "/llms.txt")
	for i, file := range getLarge(ctx, site, leads) {
		whole := file.Cut == nil
		if file.Found && !whole {
			r.unread = append(r.unread, file.Evidence())
			file.Body, file.Cut = file.Body[:strings.LastIndexByte(file.Body, '\n')+1], nil
		}
		if !r.arrived(leads[i], file) {
			continue
		}
		switch guide := llmstxt.Parse(ctx, file.Body, file.URL); {
		case isStrayText(ctx, site, file, guide.TitleLine > 0):
			r.dismiss(leads[i], file, "something other than such a document")
		case !r.fresh(file):
		case !sniff.IsText(file.Body):
			r.failAt(check.Evidence{URL: file.URL}, "the file is not text")
		case whole || guide.TitleLine > 0:
			r.readGuide(file, guide, whole)
		}
	}
	return r.result("llms.txt", "There is no llms.txt."), err
}

func (r *review) readGuide(file check.File, guide llmstxt.File, whole bool) {
	at := check.Evidence{URL: file.URL, Line: guide.TitleLine, Excerpt: guide.Title}
	if guide.Limit != "" {
		r.unread = append(r.unread, check.Evidence{URL: file.URL, Note: "read in part: " + guide.Limit})
	}
	if guide.TitleLine == 0 {
		opening, _, _ := strings.Cut(file.Body, "\n")
		r.failAt(check.Evidence{URL: file.URL, Line: 1, Excerpt: opening}, `it has no title, a line such as "# Name", which is the one part that the format requires`)
	}
	for _, link := range guide.Links {
		if link.Ref != "" && !sitedata.IsGiven(link.Ref) {
			r.failAt(check.Evidence{URL: file.URL, Line: link.Line, Excerpt: link.Ref}, "a link's address is still a TODO")
		}
	}
	for _, p := range guide.Problems {
		r.warnAt(check.Evidence{URL: file.URL, Line: p.Line}, p.Reason)
	}
	if len(guide.Links) == 0 && whole {
		r.warnAt(at, "it links to no page")
	}
	r.describe(at, "an llms.txt with "+prose.Count(len(guide.Links), "link")+" in "+prose.Count(guide.Sections, "section"))
	if !guide.HasSummary {
		r.note(check.Evidence{URL: file.URL}, "it has no summary, which is optional")
	}
}
