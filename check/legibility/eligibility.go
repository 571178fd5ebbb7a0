package legibility

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/safetext"
)

var eligibility = criterion{
	id: "C3", title: "Eligibility, cost and availability", publicInterest: VeryHigh,
	signals: "audience; areaServed; a price, priceSpecification, priceRange or isAccessibleForFree; availability or businessStatus; " +
		"availableLanguage outside a contact point, or an OfferCatalog. Na on a page with no offering, specific type, visible price or main action.",
	why:    "A request for free help nearby can be matched only against a declared cost, area and audience.",
	fix:    "Declare whom your service is for, where, at what cost and whether it is available now.",
	assess: assessEligibility,
}

func assessEligibility(ctx context.Context, site *check.Site, a *assessment) {
	m := readMarkup(ctx, site)
	offerEvidence, offers := findOffer(ctx, site, m)
	score := a.score
	if !offers {
		a.skipReason = "the page offers no service: it has no offering, specific type, visible price or main action"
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
	a.supporting = append(a.supporting, offerEvidence)
	m.explainGaps(a)
	suggestService(ctx, site, m, a)
}

// findOffer returns the first sign that the page offers something.
func findOffer(ctx context.Context, site *check.Site, m markup) (check.Evidence, bool) {
	const why = "the criterion applies because of this "
	node := sitedata.Offering(m.graph)
	if node == nil {
		node = first(where(m.graph.Nodes(), isSpecific))
	}
	if node != nil {
		return m.at(node.Place(), node.Text("name"), why+sitedata.TypeName(node)), true
	}
	if action := sitedata.MainAction(ctx, site, true); action.Found {
		action.Evidence.Note = why + strings.TrimPrefix(strings.TrimPrefix(action.What, "a "), "an ")
		return action.Evidence, true
	}
	if match := sitedata.HomePrice(ctx, site); match.Found {
		return check.Evidence{URL: m.page.URL(), Line: m.page.LineAt(match.Offset), Excerpt: match.Text, Note: why + "price"}, true
	}
	return check.Evidence{}, false
}

func findCost(ctx context.Context, site *check.Site, m markup) observation {
	prices := sitedata.Prices(ctx, site)
	for _, p := range prices {
		if p.Amount != "" {
			return observed(true, p.Property+" is "+safetext.Excerpt(p.Value.Text(), 30), m.at(p.Value.Place(), p.Value.Text(), p.Property))
		}
	}
	// Sites also put one straight on a Service, or on an offer that has no type.
	for node := range m.graph.Nodes() {
		if value, ok := firstValue(node, "price"); ok && !node.Is("PriceSpecification") {
			if _, numeric := price.Structured(value.Text(), value.IsNumber()); numeric {
				return m.declaredOn(node, "price")
			}
		}
	}
	cost := m.declared("priceSpecification", "priceRange", "isAccessibleForFree")
	if !cost.met && len(prices) > 0 {
		p := prices[0]
		return observed(false, "the "+p.Property+" "+safetext.Quote(p.Value.Text())+" is not a plain number", m.at(p.Value.Place(), p.Value.Text(), "not a plain number"))
	}
	return cost.otherwise("no cost is declared")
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

// suggestService adds to the page's Service if it has one, and else to its Product.
func suggestService(ctx context.Context, site *check.Site, m markup, a *assessment) {
	service, product := first(m.graph.OfType("Service")), first(m.graph.OfType("Product"))
	isProduct := service == nil && product != nil
	e := serviceExample(ctx, site, service)
	if isProduct {
		e = newEntity(typeUnder(product, "Product"), product.ID()).addIf(product.Has("name"), `"name": %s`, product.Text("name"))
		service = product
	}
	adviseMerge(a, service)
	const area = `"areaServed": "Your town, region or country"`
	e.addIf(a.lacks("audience"), `"audience": {"@type": "Audience", "audienceType": "Who it is for"}`).addIf(a.lacks("area-served") && !isProduct, area)

	offer := []string{`"@type": "Offer"`}
	var values []string
	if a.lacks("cost") {
		likely := sitedata.ShownOffer(ctx, site)
		amount, currency := string(cmp.Or(likely.Amount, "0")), cmp.Or(likely.Currency, "Your currency's code, such as USD")
		offer, values = append(offer, `"price": %s`, `"priceCurrency": %s`), []string{amount, currency}
	}
	if a.lacks("status") {
		offer = append(offer, `"availability": "https://schema.org/InStock"`)
	}
	if a.lacks("area-served") && isProduct {
		offer = append(offer, area)
	}
	e.addIf(len(offer) > 1, "\"offers\": {\n  "+strings.Join(offer, ",\n  ")+"\n}", values...)

	own, _ := exampleLanguages(m.page.Lang())
	e.addIf(a.lacks("language-or-catalog") && !isProduct, `"availableChannel": {"@type": "ServiceChannel", "serviceUrl": %s, "availableLanguage": [%s]}`, pageAddress(ctx, site), own)
	if !isProduct || a.lacks("audience", "area-served", "cost", "status") {
		a.suggest(e.script())
	}
	if isProduct && a.lacks("language-or-catalog") {
		a.suggest(organizationExample(ctx, site, "Organization").add(`"hasOfferCatalog": {
  "@type": "OfferCatalog",
  "name": "What you sell",
  "itemListElement": [{"@type": "OfferCatalog", "name": "One of your ranges", "url": %s}]
}`, site.Origin(ctx)+"/your-range").script())
	}
}
