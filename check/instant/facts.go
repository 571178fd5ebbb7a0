package instant

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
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
			Rule: "Pass: a number with a currency shows on the homepage, or on the first page of the same host linked as pricing, prices, plans, rates or tariffs. Otherwise fail.",
			Why:  "Where the price is not in the HTML, an agent quotes someone else's figure or leaves you out.",
			Fix:  "Show a price, even a \"from\" price, in the HTML of the homepage or of a linked /pricing page.",
		}, judgeVisiblePrice, pass, fail),
		define(check.Info{
			ID: "FCT-03", Title: "Data and page agree",
			Rule: "Pass: every structured price also shows in the text of the homepage or the pricing page. Otherwise fail. Na: FCT-01 does not pass.",
			Why:  "A price that the page does not bear out is either distrusted or quoted wrongly.",
			Fix:  "Produce the JSON-LD and the visible prices from the same source, and declare only prices that the page shows.",
		}, judgePriceMatch, pass, fail, na),
		define(check.Info{
			ID: "FCT-04", Title: "Policy links",
			Rule: "Pass: the homepage links to two kinds of policy, of terms, privacy, refunds or returns, and cancellation. Warn: one kind. Otherwise fail.",
			Why:  "An agent looks for the conditions before it commits its user to anything.",
			Fix:  "Link to your terms, privacy, refund and cancellation policies from the homepage, as in its footer.",
		}, judgePolicies, pass, warn, fail),
	}
}

func priceAt(ctx context.Context, site *check.Site, p sitedata.Price, note string) check.Evidence {
	return sitedata.At(ctx, site, p.Value.Place(), p.Property+": "+safetext.Excerpt(p.Value.Text(), 60), note)
}

func spellPrice(p sitedata.Price) string {
	return strings.TrimSpace(safetext.Excerpt(string(p.Amount), 30) + " " + safetext.Excerpt(p.Currency, 10))
}

func isComplete(p sitedata.Price) bool { return p.Amount != "" && p.Currency != "" }

func judgeStructuredPrice(ctx context.Context, site *check.Site) check.Result {
	prices := sitedata.Prices(ctx, site)
	if i := slices.IndexFunc(prices, isComplete); i >= 0 {
		p := prices[i]
		return verdict(pass, "The "+sitedata.Named(p.Node)+" has the "+p.Property+" "+spellPrice(p)+".", priceAt(ctx, site, p, currencyRemark(p.Currency)))
	}
	if i := slices.IndexFunc(prices, func(p sitedata.Price) bool { return p.Amount != "" }); i >= 0 {
		p := prices[i]
		r := verdict(warn, "The "+sitedata.Named(p.Node)+" has the "+p.Property+" "+spellPrice(p)+", but no priceCurrency.", priceAt(ctx, site, p, ""))
		r.Evidence = append(r.Evidence, miscased(ctx, site, p.Node, "priceCurrency")...)
		r.Fix, r.Example = "Add priceCurrency, as an ISO 4217 code, beside the price.", offerExample(ctx, site, p.Amount)
		return r
	}
	r := missingMarkup(ctx, site, fail, withoutEntity(site.Graph(ctx), "Offer or PriceSpecification with a price", ""), offerExample(ctx, site, ""))
	if len(prices) > 0 {
		first := "an object"
		if prices[0].Value.Node() == nil {
			first = safetext.Quote(prices[0].Value.Text())
		}
		r.Message = "The JSON-LD has no price that is a plain number; " + first + " is not one."
	}
	for _, p := range prices[:min(len(prices), maxListed)] {
		r.Evidence = append(r.Evidence, priceAt(ctx, site, p, "not a plain number"))
	}
	r.Evidence = append(r.Evidence, strayPrices(ctx, site)...)
	return r
}

func currencyRemark(currency string) string {
	if sitedata.IsCurrencyCode(currency) {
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
			if at := miscased(ctx, site, node, "price", "lowPrice", "minPrice"); at != nil {
				return at
			}
			property, why = "highPrice", "a lowPrice must go with it"
		case !node.Has("price"):
			property, why = "priceRange", "it is a hint, not a price"
		}
		for value := range node.Values(property) {
			return []check.Evidence{priceAt(ctx, site, sitedata.Price{Property: property, Value: value}, "not counted: "+why)}
		}
	}
	return nil
}

// miscased points at a property that differs from one of names only in letter case.
func miscased(ctx context.Context, site *check.Site, node *jsonld.Node, names ...string) []check.Evidence {
	for property := range node.Properties() {
		i := slices.IndexFunc(names, func(name string) bool { return name != property && strings.EqualFold(name, property) })
		if i < 0 {
			continue
		}
		for value := range node.Values(property) {
			return []check.Evidence{sitedata.At(ctx, site, value.Place(), property, "not counted: it must be spelled "+names[i])}
		}
	}
	return nil
}

// offerExample prices the page's offering, at the amount given or else the one that
// the page shows. If it shows none, the example does, or FCT-03 would then fail.
func offerExample(ctx context.Context, site *check.Site, amount price.Amount) string {
	likely := sitedata.LikelyPrice(ctx, site)
	currency := cmp.Or(likely.Currency, "Your ISO 4217 code, such as USD")
	if !sitedata.HomePrice(ctx, site).Found {
		currency = cmp.Or(likely.Currency, "USD")
	}
	kind, name, id := "Product", "The name of what you offer", site.Origin(ctx)+"/#offering"
	if node := sitedata.Offering(site.Graph(ctx)); node.Is("Product", "Service", "Event", "CreativeWork") {
		kind, name, id = sitedata.TypeName(node), cmp.Or(node.Text("name"), name), cmp.Or(node.ID(), id)
	}
	amount = cmp.Or(amount, likely.Amount, "49")
	example := snippet.JSONLD(`"@type": %s,
"@id": %s,
"name": %s,
"offers": {"@type": "Offer", "price": %s, "priceCurrency": %s}`, kind, id, name, string(amount), currency)
	if amount != likely.Amount {
		example += snippet.Markup("\n<p>Price: %s</p>", priceAsText(amount, likely.Currency))
	}
	return example
}

// priceAsText returns a price as a page should show it. With cents, even a code that
// is also a word, such as TRY, reads as a currency.
func priceAsText(amount price.Amount, currency string) string {
	whole, cents, _ := strings.Cut(string(amount), ".")
	if !sitedata.IsCurrencyCode(currency) {
		currency = "USD"
	}
	return whole + "." + cents + "00"[min(len(cents), 2):] + " " + currency
}
