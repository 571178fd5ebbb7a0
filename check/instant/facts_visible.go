package instant

import (
	"cmp"
	"context"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

const localOnly = "this link would count with localized keywords (--localized); the published rule knows only English words"

func judgeVisiblePrice(ctx context.Context, site *check.Site) check.Result {
	shown, on, pricing := sitedata.LikeliestPrice(ctx, site)
	if shown.Found {
		r := priceShown(on, on == site.Page(ctx), shown)
		if sitedata.HomePrice(ctx, site).Found {
			return r
		}
		return restingOn(pricing, r)
	}
	r := verdict(fail, "The page shows no price, and links to no pricing page.")
	if pricing.Found {
		r.Message = "Neither this page nor the pricing page shows a price without JavaScript."
	} else if pricing.Linked {
		r.Message = "The page shows no price, and its pricing page could not be used (" + safetext.Excerpt(pricing.Problem, 120) + ")."
	}
	explainPricing(ctx, site, pricing, &r)
	r.Evidence = append(r.Evidence, nearMeta(site.Page(ctx), "product:price:amount", "the text")...)
	r.Example = "<p>TODO: what you offer, and its price with the currency</p>"
	if prices := sitedata.Prices(ctx, site); slices.ContainsFunc(prices, isComplete) {
		p := prices[slices.IndexFunc(prices, isComplete)]
		r.Evidence, r.Example = append(r.Evidence, p.At(ctx, site, "a price in the JSON-LD, which is not visible text")), priceLine(p)
	}
	return r
}

func priceShown(p *page.Page, isHomepage bool, shown sitedata.ShownPrice) check.Result {
	where, sum := "The pricing page", safetext.Quote(shown.Text)
	if isHomepage {
		where = "The page"
	}
	r := verdict(pass, where+" shows a price: "+sum+".", sitedata.ShownAt(p, shown.Offset, shown.End, ""))
	switch {
	case shown.Instead != "":
		r.Message = where + " shows " + sum + ", which the rule counts, but that is " + shown.Instead + " and no price (see TRU-02)."
	case shown.Doubtful:
		r.Message = where + " shows a sum of money: " + sum + "."
		r.Evidence[0].Note = "counted, as any number with a currency is, but it may not be the price of anything"
	}
	return r
}

// restingOn returns a pass that rests on the pricing page, marked if that was read in part.
func restingOn(pricing sitedata.PricingPage, r check.Result) check.Result {
	if r.Inconclusive = pricing.Inconclusive; r.Inconclusive {
		r.Evidence = append(r.Evidence, pricing.Evidence())
	}
	return r
}

// explainPricing adds to a failure what became of the pricing page, or what came close to one.
func explainPricing(ctx context.Context, site *check.Site, pricing sitedata.PricingPage, r *check.Result) {
	r.Inconclusive = pricing.Inconclusive
	if pricing.Linked {
		r.Evidence = append(r.Evidence, pricing.Outcome())
		return
	}
	if site.Inner() {
		return
	}
	if link, target := sitedata.PricingLink(ctx, site, true); target != "" {
		r.Evidence = append(r.Evidence, sitedata.LinkEvidence(site.Page(ctx), link, localOnly))
		return
	}
	r.Evidence = slices.Concat(r.Evidence,
		nearLink(ctx, site, keyword.Pricing, "not read: the pricing page must be another page of the same host"),
		nearLink(ctx, site, keyword.NearPricing, "not read: the rule knows a pricing page only by the words pricing, prices, plans, rates and tariffs"))
}

// priceLine returns a paragraph that shows a structured price.
func priceLine(p sitedata.Price) string {
	return snippet.Markup("<p>%s: %s</p>", cmp.Or(p.Name(), "Price"), p.AsText())
}
