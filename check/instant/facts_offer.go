package instant

import (
	"cmp"
	"context"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/check/internal/snippet"
)

const (
	unknownOffering = sitedata.Todo + "the name of what you offer"
	unknownPrice    = sitedata.Todo + "the price, as a number"
	unknownCurrency = sitedata.Todo + "the currency, as an ISO 4217 code"
)

// An exampleOffering is the thing on offer in the examples, which share its @id.
type exampleOffering struct{ kind, id, name, amount, currency string }

// offeringOf extends the page's own offering if it declares one. The price is filled in
// only if the page gives it under that offering's name.
func offeringOf(ctx context.Context, site *check.Site) exampleOffering {
	o := exampleOffering{"Service", site.Origin(ctx) + "/#offering", unknownOffering, unknownPrice, unknownCurrency}
	if sitekind.Of(ctx, site).Kind == sitekind.Shop {
		o.kind = "Product"
	}
	shown, node := sitedata.ShownOffer(ctx, site), sitedata.Offering(site.Graph(ctx))
	if node.Is("Product", "Service", "Event", "CreativeWork") {
		o.kind, o.id, o.name = sitedata.TypeName(node), cmp.Or(node.ID(), o.id), cmp.Or(node.Text("name"), o.name)
	}
	if o.name == unknownOffering {
		o.name = cmp.Or(shown.Name, o.name)
	}
	if shown.IsOf(o.name) {
		o.amount, o.currency = string(shown.Amount), cmp.Or(shown.Currency, o.currency)
	}
	return o
}

const offeringMembers = "\"@type\": %s,\n\"@id\": %s,\n\"name\": %s"

func (o exampleOffering) named() string { return snippet.JSONLD(offeringMembers, o.kind, o.id, o.name) }

func (o exampleOffering) priced() string {
	return snippet.JSONLD(offeringMembers+",\n"+`"offers": {"@type": "Offer", "price": %s, "priceCurrency": %s}`, o.kind, o.id, o.name, o.amount, o.currency)
}

// currencyExample completes a price that the JSON-LD has without a currency.
func currencyExample(ctx context.Context, site *check.Site, p sitedata.Price) string {
	o := offeringOf(ctx, site)
	o.name, o.amount, o.currency = cmp.Or(p.Name(), unknownOffering), string(p.Amount), cmp.Or(sitedata.ShownCurrency(ctx, site, p.Amount), unknownCurrency)
	if thing := p.Thing(); thing.Is("Product", "Service", "Event", "CreativeWork") {
		o.kind, o.id = sitedata.TypeName(thing), cmp.Or(thing.ID(), site.Origin(ctx)+"/#offering")
	}
	return o.priced()
}
