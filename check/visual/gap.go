package visual

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

func gapCheck() check.Check {
	return check.Func(check.Info{
		ID: gapID, Title: "Content that needs scripts",
		Rule: "Renders the page in a browser, and looks in the served HTML for the words of its main text, its prices and its types of JSON-LD. " +
			"Fail: over half of one of these exists only after scripts. Warn: over a fifth. NA: no browser was given, or the rendered page has none of them.",
		Why:      "Most agents run no scripts, so what a script adds is not there for them.",
		Fix:      "Put this content in the HTML that the server sends: render the page on the server, or when the site is built.",
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail, check.NA},
		Scope:    check.EachGroup,
	}, judgeGap)
}

func judgeGap(ctx context.Context, site *check.Site) (check.Result, error) {
	switch _, err := site.Rendering(ctx); {
	case errors.Is(err, check.ErrNoBrowser):
		return check.Result{Status: check.NA, Message: "No browser was used. With --browser, the page is compared with what a visitor sees."}, nil
	case err != nil:
		return check.Result{Status: check.NA, Message: "The page was not rendered: " + err.Error() + "."}, nil //nolint:nilerr // the Site has made it inconclusive
	}
	f, err := compare(ctx, site)
	if err != nil {
		return check.Result{}, err
	}
	r := check.Result{Status: f.status(), Message: f.message()}
	// What did not load could only have added to what is missed.
	if r.Inconclusive = len(f.gaps) > 0 && r.Status != check.Fail; r.Inconclusive {
		for _, gap := range f.gaps {
			r.Evidence = append(r.Evidence, check.Evidence{Note: "the browser may have shown less than a visitor's: " + gap})
		}
	}
	r.Evidence = append(r.Evidence, f.evidence(site.Homepage(ctx).URL)...)
	return r, nil
}

func (f finding) status() check.Status {
	isOver := func(fraction int) bool {
		return f.text.isOver(fraction) || f.prices.isOver(fraction) || f.types.isOver(fraction)
	}
	switch {
	case f.text.all+f.types.all == 0:
		return check.NA
	case isOver(2):
		return check.Fail
	case isOver(5):
		return check.Warn
	}
	return check.Pass
}

func (f finding) message() string {
	var parts []string
	if f.text.missed > 0 {
		parts = append(parts, fmt.Sprintf("%d%% of the main text (%s of %s words)", f.MissedPercent, prose.Thousands(whole(f.text.missed)), prose.Thousands(whole(f.text.all))))
	}
	if f.prices.missed > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s", f.prices.missed, prose.Count(f.prices.all, "price")))
	}
	if f.types.missed > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s of JSON-LD", f.types.missed, prose.Count(f.types.all, "type")))
	}
	switch {
	case f.status() == check.NA:
		return "The page shows no text in a browser, so there is nothing to compare."
	case parts == nil:
		return "All that a visitor reads (" + prose.Count(f.RenderedWords, "word") + " of main text) is in the served HTML."
	}
	return "Scripts add what the served HTML lacks: " + prose.List(parts) + "."
}

func (f finding) evidence(url string) (evidence []check.Evidence) {
	add := func(excerpt, note string) {
		if excerpt != "" {
			evidence = append(evidence, check.Evidence{URL: url, Excerpt: excerpt, Note: note})
		}
	}
	// A query is often only rewritten, and a fragment is no other page.
	if stem := func(u string) string { return u[:strings.IndexAny(u+"?", "?#")] }; stem(f.url) != stem(url) {
		add(safetext.Clip(stem(f.url), 200), "the browser moved on to this address")
	}
	add(strings.Join(f.MissedPrices, ", "), "prices only after scripts")
	add(strings.Join(f.MissedTypes, ", "), "JSON-LD only after scripts")
	for _, passage := range f.Missed[:min(len(f.Missed), 5)] {
		add(passage, "text only after scripts")
	}
	return evidence
}
