package sitewide

import (
	"context"
	"fmt"
	"iter"
	"unicode/utf8"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

// What an agent takes in of a page, in characters of text.
const (
	maxText       = 100_000
	maxBeforeMain = 50_000
)

func lengthCheck() check.Check {
	return check.Gather(describe(check.Info{
		ID: "SIT-07", Title: "Pages fit an agent's reading",
		Rule:     "Warn: a page has over 100,000 characters of text, or its main content starts after the first 50,000. NA: the audit is of one page.",
		Why:      "Agents cut a long page short, and do not know what they missed.",
		Fix:      "Split the page into parts that link to each other.",
		Statuses: []check.Status{check.Pass, check.Warn, check.NA},
	}), measure, judgeLengths)
}

var (
	tooLong = faultKind{status: check.Warn, one: "page has too much text", many: "pages have too much text"}
	tooLate = faultKind{check.Warn, "page starts its main content too late", "pages start their main content too late", "Put the main content before long menus and lists in the HTML, or shorten those."}
)

// A length is in characters, and nil for a page that is plainly short enough.
type length struct{ text, beforeMain, mainLine int }

func measure(ctx context.Context, site *check.Site) (l *length, err error) {
	p := site.Homepage(ctx).Page
	if text := p.Text(); len(text) > maxBeforeMain {
		start, _ := p.Main()
		l = &length{utf8.RuneCountInString(text), utf8.RuneCountInString(text[:start]), p.LineAt(start)}
	}
	return l, nil
}

func judgeLengths(_ context.Context, site *check.Site, pages iter.Seq2[check.Record, *length]) (check.Result, error) {
	var t tally
	read := 0
	for r, l := range pages {
		switch read++; {
		case l != nil && l.beforeMain > maxBeforeMain:
			message := fmt.Sprintf("The main content starts after %s characters of other text.", prose.Thousands(l.beforeMain))
			t.add(tooLate, r.URL, message, check.Evidence{URL: r.URL, Line: l.mainLine, Note: "the main content starts here"})
		case l != nil && l.text > maxText:
			t.add(tooLong, r.URL, fmt.Sprintf("The page has %s characters of text, and agents read about 100,000.", prose.Thousands(l.text)))
		case r.Problem != "":
			t.miss(r.URL, r.Problem)
		}
	}
	t.missPages(site.Survey())
	return t.result("Of " + prose.Count(read, "page") + " read, none is too long for an agent.")
}
