package truth

import (
	"context"
	"fmt"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

func pricesCheck() check.Check {
	return check.Func(check.Info{
		ID: "TRU-02", Title: "True prices", Scope: check.EachPage,
		Rule: "Fail: a structured price is not shown as a price on its page or, for the given page, on the pricing page; or it is shown only struck out or in another currency. " +
			"Of a product's variants, one is enough. Warn: FCT-02 passes only on a sum that is no price. Na: there is no price. Otherwise pass.",
		Why:      "An agent quotes the structured price, and its user then meets another.",
		Fix:      "Produce the JSON-LD and the visible price from the same source, with the same currency, in the HTML as served.",
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail, check.NA},
	}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		switch comparison := sitedata.ComparePrices(ctx, site); {
		case len(comparison.Items) > 0:
			return judgeStructuredPrices(ctx, site, comparison), nil
		case site.Inner():
			return check.Result{Status: check.NA, Message: "The page has no structured price."}, nil
		}
		return judgeVisibleSums(ctx, site), nil
	})
}

func judgeStructuredPrices(ctx context.Context, site *check.Site, c sitedata.PriceComparison) check.Result {
	const maxListed = 5
	faulty := slices.DeleteFunc(slices.Clone(c.Items), func(item sitedata.PricedItem) bool { return item.Showing == sitedata.Shown })
	if len(faulty) == 0 {
		r := check.Result{Status: check.Pass, Message: "The " + describePrice(c.Items[0]) + " is shown as a price."}
		if len(c.Items) > 1 {
			r.Message = fmt.Sprintf("Each of the %d things with a structured price shows it as a price.", len(c.Items))
		}
		for _, item := range c.Items[:min(len(c.Items), maxListed)] {
			r.Evidence = append(r.Evidence, item.At)
		}
		return r
	}
	r := check.Result{Status: check.Fail, Inconclusive: c.Pricing.Inconclusive, Message: "The " + describePrice(faulty[0]) + " " + faulty[0].Fault() + "."}
	if others := len(faulty) - 1; others > 0 {
		r.Message += " " + prose.Count(others, "other") + prose.Plural(others, " is", " are") + " not borne out either."
	}
	if seen := sitedata.PricesSeen(ctx, site, site.Page(ctx), c.Pricing.Page); len(seen) > 0 {
		r.Message += " The text shows " + prose.List(seen) + "."
	} else {
		r.Message += " Without JavaScript the text shows no price at all."
		r.Fix = "Show the price, with its currency, in the HTML as served. If there is no such price, take it out of the JSON-LD."
	}
	for _, item := range faulty[:min(len(faulty), maxListed)] {
		r.Evidence = append(r.Evidence, item.Evidence(ctx, site)...)
	}
	if c.Pricing.Linked {
		r.Evidence = append(r.Evidence, c.Pricing.Outcome())
	}
	return r
}

func describePrice(item sitedata.PricedItem) string {
	if item.Name == "" {
		return "structured price " + item.Price.String()
	}
	return "structured price " + item.Price.String() + " of " + safetext.Quote(item.Name)
}

func judgeVisibleSums(ctx context.Context, site *check.Site) check.Result {
	shown, on, pricing := sitedata.LikeliestPrice(ctx, site)
	if !shown.Found {
		return check.Result{Status: check.NA, Message: "There is no price to judge, structured or visible."}
	}
	sum := safetext.Quote(shown.Text)
	r := check.Result{Status: check.Pass, Evidence: []check.Evidence{sitedata.ShownAt(on, shown.Offset, shown.End, shown.Instead)}}
	switch {
	case shown.Instead != "":
		r.Status, r.Inconclusive = check.Warn, pricing.Inconclusive
		r.Message = "FCT-02 passes on " + sum + ", but that is " + shown.Instead + ", and no sum in the text is the price of something offered."
		r.Fix = "If you sell something, show its price, even a \"from\" price, on this page or a linked pricing page. If not, there is nothing to change."
		if pricing.Linked {
			r.Evidence = append(r.Evidence, pricing.Outcome())
		}
	case shown.Doubtful:
		r.Message = "The text shows " + sum + ", which may or may not be a price. There is no structured one to compare."
	default:
		r.Message = "The text shows " + sum + ", which reads as a price. There is no structured one to compare."
	}
	return r
}
