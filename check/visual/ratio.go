package visual

import (
	"context"
	"fmt"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

// A page is heavy only if it is both mostly markup and dear to read.
const leastTextPercent, mostTokens = 5, 25_000

func ratioCheck() check.Check {
	return check.Func(check.Info{
		ID: ratioID, Title: "Text against markup",
		Rule: "Gives the share of the page's bytes that is visible text, and estimates the tokens of the HTML and of that text. " +
			"Warn: under 5% is text, and the HTML costs over 25,000 tokens. NA: the page has no text.",
		Why:      "An agent that reads the HTML pays for every byte of it, and may be cut off before it reaches the text.",
		Fix:      "Move inline scripts, styles and images into files of their own, or offer the page as Markdown too.",
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Warn, check.NA},
	}, judgeRatio)
}

var weigh = check.Memo(func(ctx context.Context, site *check.Site) (Summary, error) {
	text, body := site.Page(ctx).Text(), site.Homepage(ctx).Body
	return Summary{HTMLBytes: len(body), TextBytes: len(text), HTMLTokens: tokens(body), TextTokens: tokens(text)}, nil
})

func judgeRatio(ctx context.Context, site *check.Site) (check.Result, error) {
	s, err := weigh(ctx, site)
	if err != nil {
		return check.Result{}, err
	}
	if s.TextBytes == 0 {
		return check.Result{Status: check.NA, Message: "The page has no text to set against its markup."}, nil
	}
	// Text in an older encoding can be longer as UTF-8 than the page was.
	share := min(100*float64(s.TextBytes)/float64(s.HTMLBytes), 100)
	r := check.Result{Status: check.Pass, Message: fmt.Sprintf("Text is %.1f%% of the page's %s bytes. An agent pays about %s tokens for the HTML, and %s for the text alone.",
		share, prose.Thousands(s.HTMLBytes), prose.Thousands(s.HTMLTokens), prose.Thousands(s.TextTokens))}
	if share >= leastTextPercent || s.HTMLTokens <= mostTokens {
		return r, nil
	}
	r.Status = check.Warn
	home := site.Page(ctx)
	var inline, largest, line int
	for script := range home.Scripts() {
		if inline += len(script.Body); len(script.Body) > largest {
			largest, line = len(script.Body), script.Line
		}
	}
	rest := check.Evidence{URL: home.URL(), Note: prose.Thousands(max(s.HTMLBytes-s.TextBytes-inline, 0)) + " bytes are tags, attributes, styles and hidden text"}
	if r.Evidence = []check.Evidence{rest}; inline > 0 {
		note := fmt.Sprintf("%s bytes are inline scripts and data; the largest has %s", prose.Thousands(inline), prose.Thousands(largest))
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: line, Note: note})
	}
	return r, nil
}
