package sitedata

import (
	"context"
	"net/url"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// A Price is the value of a price property in the homepage's JSON-LD.
type Price struct {
	Node     *jsonld.Node
	Property string
	Value    jsonld.Value
	// Amount is "" if the value is not just a number.
	Amount price.Amount
	// Currency is "" if there is none.
	Currency string
}

// Prices returns the homepage's structured prices, in order, leaving out delivery
// and payment charges. The slice is shared, so must not be changed.
func Prices(ctx context.Context, site *check.Site) []Price { return prices(ctx, site) }

var prices = shared(func(ctx context.Context, site *check.Site) (found []Price) {
	currencies := currencies{}
	for node := range site.Graph(ctx).OfType("Offer", "PriceSpecification") {
		if ctx.Err() != nil {
			return nil
		}
		if isCharge(node) {
			continue
		}
		for _, property := range [...]string{"price", "lowPrice", "minPrice"} {
			for value := range node.Values(property) {
				amount, numeric := price.Structured(value.Text(), value.IsNumber())
				if !numeric {
					amount = ""
				}
				found = append(found, Price{node, property, value, amount, currencies.of(node)})
			}
		}
	}
	return found
})

// isCharge reports whether a node is a delivery or payment charge, or only
// describes one, as the order value from which delivery is free does.
func isCharge(node *jsonld.Node) bool {
	charges := []string{"DeliveryChargeSpecification", "PaymentChargeSpecification", "OfferShippingDetails", "ShippingRateSettings"}
	held := false
	for _, holder := range node.Referrers() {
		if held = holder.Is(charges...); !held {
			break
		}
	}
	return held || node.Is(charges...)
}

// currencies remembers each node's currency, so that a node which many share is
// looked at once and a cycle ends.
type currencies map[*jsonld.Node]string

func (c currencies) of(node *jsonld.Node) string { return c.within(node, 3) }

// within looks on the node, on its priceSpecification, and then on the offers
// and compound prices that hold it, up to depth holders away.
func (c currencies) within(node *jsonld.Node, depth int) string {
	if currency, seen := c[node]; seen || depth < 0 {
		return currency
	}
	c[node] = ""
	currency := node.Text("priceCurrency")
	for value := range node.Values("priceSpecification") {
		if currency == "" {
			currency = value.Node().Text("priceCurrency")
		}
	}
	for _, holder := range node.Referrers() {
		if currency == "" && holder.Is("Offer", "CompoundPriceSpecification") {
			currency = c.within(holder, depth-1)
		}
	}
	c[node] = currency
	return currency
}

// PricingLink returns the first link to another page of the same host whose path
// speaks of prices, or else the first whose text does. local also accepts the
// page's own language.
// The target is "" if there is none.
func PricingLink(ctx context.Context, site *check.Site, local bool) (link page.Link, target string) {
	found := pricingLinks[local](ctx, site)
	return found.link, found.target
}

type pricingLink struct {
	link   page.Link
	target string
}

var pricingLinks = map[bool]func(context.Context, *check.Site) pricingLink{
	false: shared(func(ctx context.Context, site *check.Site) pricingLink { return findPricingLink(ctx, site, false) }),
	true:  shared(func(ctx context.Context, site *check.Site) pricingLink { return findPricingLink(ctx, site, true) }),
}

func findPricingLink(ctx context.Context, site *check.Site, local bool) (byText pricingLink) {
	home := site.Page(ctx)
	self, err := url.Parse(home.URL())
	if err != nil {
		return byText
	}
	// The addresses that redirected to the homepage are the homepage too.
	ways := site.Homepage(ctx).Via()
	for _, l := range Links(ctx, site) {
		inPath := l.InPath.Has(keyword.Pricing, local)
		if ctx.Err() != nil {
			break
		}
		if !inPath && (byText.target != "" || !l.InText.Has(keyword.Pricing, local)) {
			continue
		}
		u, err := home.Resolve(l.Href)
		if err != nil || weburl.Normalize(u) != nil || !weburl.Same(self, u) {
			continue
		}
		if isHome := u.RequestURI() == self.RequestURI() || slices.Contains(ways, u.String()); isHome {
			continue
		}
		if inPath {
			return pricingLink{l.Link, u.String()}
		}
		byText = pricingLink{l.Link, u.String()}
	}
	return byText
}
