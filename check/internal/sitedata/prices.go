package sitedata

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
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

var prices = fromGraph(func(ctx context.Context, site *check.Site) (found []Price) {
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

// String returns the amount with its currency, for a message.
func (p Price) String() string {
	return strings.TrimSpace(safetext.Excerpt(string(p.Amount), 30) + " " + safetext.Excerpt(p.Currency, 10))
}

// At points at the price in the JSON-LD.
func (p Price) At(ctx context.Context, site *check.Site, note string) check.Evidence {
	return At(ctx, site, p.Value.Place(), p.Property+": "+safetext.Excerpt(p.Value.Text(), 60), note)
}

// Thing returns what the price is of: the entity that holds its offer, or else the offer.
func (p Price) Thing() *jsonld.Node { return pricedThing(p.Node) }

// Name returns the name of the offer or of what is offered, or "".
func (p Price) Name() string { return cmp.Or(p.Node.Text("name"), p.Thing().Text("name")) }

// AsText returns the price as a page should show it. With cents, even a code that is
// also a word, such as TRY, reads as a currency.
func (p Price) AsText() string {
	whole, cents, _ := strings.Cut(string(p.Amount), ".")
	return strings.TrimSpace(whole + "." + cents + "00"[min(len(cents), 2):] + " " + p.Currency)
}
