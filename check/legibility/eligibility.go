package legibility

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
)

var eligibility = criterion{
	id: "C3", title: "Eligibility, cost and availability", publicInterest: VeryHigh,
	signals: "audience; areaServed; a price, priceSpecification, priceRange or isAccessibleForFree; availability or businessStatus; " +
		"availableLanguage outside a contact point, or an OfferCatalog. Microdata and RDFa count. " +
		"Na on a page with no offering, no type that gives a service, no asking price and no way to buy, book or apply.",
	why:    "A request for free help nearby can be matched only against a declared cost, area and audience.",
	fix:    "Declare whom your service is for, where, at what cost and whether it is available now.",
	assess: assessEligibility,
}

func assessEligibility(ctx context.Context, site *check.Site, a *assessment) {
	m := readMarkup(ctx, site)
	offerEvidence, offers := sitekind.Offer(ctx, site)
	score := a.score
	if !offers {
		a.skipReason = "the page offers no service: it has no offering, no asking price and no way to buy, book or apply"
		score = func(id, name string, o observation, _ string) { a.note(id, name, NotApplicable, o.value) }
	}
	status := m.declared("availability", "businessStatus")
	score("audience", "audience", m.declared("audience"), "Say who is eligible in audience.")
	score("area-served", "areaServed", m.declared("areaServed"), "Say where you serve in areaServed.")
	score("cost", "a price, priceSpecification, priceRange or isAccessibleForFree", findCost(ctx, site, m), "Give the cost as an Offer's price, which is 0 if it is free.")
	score("status", "availability or businessStatus", status, "Say whether it can be had now in the Offer's availability.")
	score("language-or-catalog", "availableLanguage outside a contact point, or an OfferCatalog", findLanguageOrCatalog(m),
		"List what you offer in an OfferCatalog, or give a Service an availableChannel with availableLanguage.")
	a.note("audience-type", "audienceType", Unscored, m.declared("audienceType").value)
	a.note("geographic-area", "geographicArea", Unscored, m.declared("geographicArea").value)
	a.note("qualifications", "conditions of eligibility", Unscored,
		m.declared("eligibleCustomerType", "eligibleRegion", "requiredMinAge", "requiredMaxAge", "qualifications", "eligibility").value)
	if !a.lacks("audience", "area-served", "cost", "status", "language-or-catalog") {
		return
	}
	offerEvidence.Note = "the criterion applies because of this " + offerEvidence.Note
	a.supporting = append(a.supporting, offerEvidence)
	m.explainGaps(a)
	suggestOffering(ctx, site, m, a)
}

func findCost(ctx context.Context, site *check.Site, m markup) observation {
	prices := sitedata.Prices(ctx, site)
	for _, p := range prices {
		if p.Amount != "" {
			return observed(true, p.Property+" is "+safetext.Excerpt(p.Value.Text(), 30), m.at(p.Value.Place(), p.Value.Text(), p.Property))
		}
	}
	// Sites also put one in Microdata, straight on a Service, or on an offer that has no type.
	for node := range m.graph.Nodes() {
		for _, property := range [...]string{"price", "lowPrice"} {
			if value, ok := firstValue(node, property); ok && !node.Is("PriceSpecification") {
				if _, numeric := price.Structured(value.Text(), value.IsNumber()); numeric {
					return m.declaredOn(node, property)
				}
			}
		}
	}
	cost := m.declared("priceSpecification", "priceRange")
	if !cost.met {
		cost = m.declaredBy(where(m.graph.Nodes(), isNoPageOrArticle), "isAccessibleForFree")
	}
	if !cost.met && len(prices) > 0 {
		p := prices[0]
		return observed(false, "the "+p.Property+" "+safetext.Quote(p.Value.Text())+" is not a plain number", m.at(p.Value.Place(), p.Value.Text(), "not a plain number"))
	}
	return cost.otherwise("no cost is declared")
}

// isNoPageOrArticle leaves out what has isAccessibleForFree as a paywall's flag.
func isNoPageOrArticle(node *jsonld.Node) bool {
	return !node.Is("WebPage", "WebPageElement", "Article")
}

func findLanguageOrCatalog(m markup) observation {
	language := m.declaredBy(where(m.graph.Nodes(), outsideContactPoint), "availableLanguage")
	catalog := m.declared("hasOfferCatalog")
	if node := first(m.graph.OfType("OfferCatalog")); node != nil {
		catalog = observed(true, "there is an OfferCatalog", m.atNode(node))
	}
	switch {
	case language.met && catalog.met:
		return observed(true, language.value+" and "+catalog.value, append(language.evidence, catalog.evidence...)...)
	case language.met:
		return language
	}
	return catalog.otherwise("there is no OfferCatalog, and no service has availableLanguage")
}

// suggestOffering adds to the page's Service if it has one, and else to its Product.
func suggestOffering(ctx context.Context, site *check.Site, m markup, a *assessment) {
	node, typ := first(m.graph.OfType("Service")), "Service"
	if product := first(m.graph.OfType("Product")); node == nil && (product != nil || sitekind.Of(ctx, site).Kind == sitekind.Shop) {
		node, typ = product, "Product"
	}
	isProduct := typ == "Product"
	adviseMerge(a, node)
	e := offeringExample(ctx, site, node, typ).
		addIf(a.lacks("audience"), `"audience": {"@type": "Audience", "audienceType": "TODO: who it is for"}`).
		addIf(a.lacks("area-served") && !isProduct, areaExample)

	offer := []string{`"@type": "Offer"`}
	var values []string
	if own, _ := firstValue(node, "offers"); fitsExample(own.Node().ID()) {
		offer, values = []string{`"@type": %s`, `"@id": %s`}, []string{typeUnder(own.Node(), "Offer"), own.Node().ID()}
	}
	identifying := len(offer)
	if a.lacks("cost") {
		shown := sitedata.ShownOffer(ctx, site)
		if node != nil && !shown.IsOf(node.Text("name")) {
			shown = sitedata.Offer{} // it is the price of something else
		}
		offer = append(offer, `"price": %s`, `"priceCurrency": %s`)
		values = append(values, cmp.Or(string(shown.Amount), "TODO: the price, as a number"), cmp.Or(shown.Currency, "TODO: the currency, as an ISO 4217 code"))
	}
	if a.lacks("status") {
		offer = append(offer, `"availability": "TODO: https://schema.org/InStock, or another ItemAvailability"`)
	}
	if a.lacks("area-served") && isProduct {
		offer = append(offer, areaExample)
	}
	e.addIf(len(offer) > identifying, "\"offers\": {\n  "+strings.Join(offer, ",\n  ")+"\n}", values...)
	e.addIf(a.lacks("language-or-catalog") && !isProduct, `"availableChannel": {"@type": "ServiceChannel", "availableLanguage": ["TODO: the tag of each language that it is given in"]}`)
	if !isProduct || a.lacks("audience", "area-served", "cost", "status") {
		a.suggest(e.script())
	}
	if isProduct && a.lacks("language-or-catalog") {
		a.suggest(organizationExample(ctx, site).add(`"hasOfferCatalog": {
  "@type": "OfferCatalog",
  "name": "TODO: what you sell",
  "itemListElement": [{"@type": "OfferCatalog", "name": "TODO: one of your ranges", "url": "TODO: the address of its page"}]
}`).script())
	}
}
