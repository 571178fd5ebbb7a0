package instant

import (
	"context"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/safetext"
)

func factsChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "FCT-01", Title: "Prices in data",
			Rule: "Pass: an Offer or PriceSpecification has a numeric price, lowPrice or minPrice, and a priceCurrency. Warn: a price has no currency. Otherwise fail.",
			Why:  "An agent can compare and filter only by prices that it can read as numbers.",
			Fix:  "Add an Offer with the price as a plain number and the priceCurrency as an ISO 4217 code. Use 0 for what is free.",
		}, judgeStructuredPrice, pass, warn, fail),
		define(check.Info{
			ID: "FCT-02", Title: "Prices on the page",
			Rule: "Pass: a number with a currency shows on the page, or on the likeliest page of the same host linked as pricing, prices, plans, rates or tariffs. Code holds no price. Otherwise fail.",
			Why:  "Where the price is not in the HTML, an agent quotes someone else's figure or leaves you out.",
			Fix:  "Show a price, even a \"from\" price, in the HTML of the page or of a linked /pricing page.",
		}, judgeVisiblePrice, pass, fail),
		define(check.Info{
			ID: "FCT-03", Title: "Data and page agree", Scope: check.EachPage,
			Rule: "Pass: every structured price also shows in the text of the page or, for the given page, of the pricing page. Otherwise fail. Na: FCT-01 does not pass.",
			Why:  "A price that the page does not bear out is either distrusted or quoted wrongly.",
			Fix:  "Produce the JSON-LD and the visible prices from the same source, and declare only prices that the page shows.",
		}, judgePriceMatch, pass, fail, na),
		define(check.Info{
			ID: "FCT-04", Title: "Policy links",
			Rule: "Pass: the page links to two kinds of policy, of terms, privacy, refunds or returns, and cancellation. Warn: one kind. Otherwise fail.",
			Why:  "An agent looks for the conditions before it commits its user to anything.",
			Fix:  "Link to your terms, privacy, refund and cancellation policies from the page, as in its footer.",
		}, judgePolicies, pass, warn, fail),
	}
}

func isComplete(p sitedata.Price) bool { return p.Amount != "" && p.Currency != "" }

func judgeStructuredPrice(ctx context.Context, site *check.Site) check.Result {
	prices := sitedata.Prices(ctx, site)
	if i := slices.IndexFunc(prices, isComplete); i >= 0 {
		p := prices[i]
		return verdict(pass, "The "+sitedata.Named(p.Node)+" has the "+p.Property+" "+p.String()+".", p.At(ctx, site, currencyRemark(p.Currency)))
	}
	if i := slices.IndexFunc(prices, func(p sitedata.Price) bool { return p.Amount != "" }); i >= 0 {
		p := prices[i]
		r := verdict(warn, "The "+sitedata.Named(p.Node)+" has the "+p.Property+" "+p.String()+", but no priceCurrency.", p.At(ctx, site, ""))
		r.Evidence = append(r.Evidence, nearProperty(ctx, site, p.Node, "priceCurrency", "currency")...)
		r.Fix, r.Example = "Add priceCurrency, as an ISO 4217 code, beside the price.", currencyExample(ctx, site, p)
		return r
	}
	r := missingMarkup(ctx, site, fail, withoutEntity(site.Graph(ctx), "Offer or PriceSpecification with a price", ""), offeringOf(ctx, site).priced())
	if len(prices) > 0 {
		first := "an object"
		if prices[0].Value.Node() == nil {
			first = safetext.Quote(prices[0].Value.Text())
		}
		r.Message = "The JSON-LD has no price that is a plain number; " + first + " is not one."
	}
	for _, p := range prices[:min(len(prices), maxListed)] {
		r.Evidence = append(r.Evidence, p.At(ctx, site, "not a plain number"))
	}
	r.Evidence = slices.Concat(r.Evidence, strayPrices(ctx, site), nearMeta(site.Page(ctx), "product:price:amount", "an Offer"))
	return r
}

func currencyRemark(currency string) string {
	if price.IsCode(currency) {
		return ""
	}
	return "counted, but the priceCurrency " + safetext.Quote(currency) + " is not written as an ISO 4217 code"
}

// strayPrices points at the first price that stands where the rule does not look.
func strayPrices(ctx context.Context, site *check.Site) []check.Evidence {
	for node := range site.Graph(ctx).Nodes() {
		property, why := "price", "it must be on a node whose @type is Offer or PriceSpecification"
		switch {
		case node.Is("DeliveryChargeSpecification", "PaymentChargeSpecification"):
			why = "it is a delivery or payment charge"
		case node.Is("Offer", "PriceSpecification"):
			if at := slices.Concat(nearProperty(ctx, site, node, "price"), nearProperty(ctx, site, node, "lowPrice"), nearProperty(ctx, site, node, "minPrice")); at != nil {
				return at
			}
			property, why = "highPrice", "a lowPrice must go with it"
		case !node.Has("price"):
			property, why = "priceRange", "it is a hint, not a price"
		}
		for value := range node.Values(property) {
			return []check.Evidence{sitedata.Price{Property: property, Value: value}.At(ctx, site, "not counted: "+why)}
		}
	}
	return nil
}
