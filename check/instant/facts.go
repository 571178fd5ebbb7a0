package instant

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/facts"
	"github.com/readiness/readiness/internal/price"
	"github.com/readiness/readiness/internal/prose"
	"github.com/readiness/readiness/internal/safetext"
	"github.com/readiness/readiness/internal/sniff"
	"github.com/readiness/readiness/internal/snippet"
	"github.com/readiness/readiness/page"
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

func priceAt(ctx context.Context, site *check.Site, p facts.Price, note string) check.Evidence {
	return facts.At(ctx, site, p.Value.Place(), p.Property+": "+safetext.Excerpt(p.Value.Text(), 60), note)
}

func spell(p facts.Price) string {
	return strings.TrimSpace(safetext.Excerpt(string(p.Amount), 30) + " " + safetext.Excerpt(p.Currency, 10))
}

func isComplete(p facts.Price) bool { return p.Amount != "" && p.Currency != "" }

func judgeStructuredPrice(ctx context.Context, site *check.Site) check.Result {
	prices := facts.Prices(ctx, site)
	if i := slices.IndexFunc(prices, isComplete); i >= 0 {
		p := prices[i]
		return verdict(pass, "The "+facts.Named(p.Node)+" has the "+p.Property+" "+spell(p)+".", priceAt(ctx, site, p, currencyRemark(p.Currency)))
	}
	if i := slices.IndexFunc(prices, func(p facts.Price) bool { return p.Amount != "" }); i >= 0 {
		p := prices[i]
		r := verdict(warn, "The "+facts.Named(p.Node)+" has the "+p.Property+" "+spell(p)+", but no priceCurrency.", priceAt(ctx, site, p, ""))
		r.Fix, r.Example = "Add priceCurrency, as an ISO 4217 code, beside the price.", offerExample(ctx, site, p.Amount)
		return r
	}
	r := missing(ctx, site, fail, "The JSON-LD has no Offer or PriceSpecification with a price.", offerExample(ctx, site, ""))
	for _, p := range prices[:min(len(prices), maxListed)] {
		r.Message = "The JSON-LD has no price that is a plain number; " + safetext.Quote(prices[0].Value.Text()) + " is not one."
		r.Evidence = append(r.Evidence, priceAt(ctx, site, p, "not a plain number"))
	}
	r.Evidence = append(r.Evidence, strayPrices(ctx, site)...)
	return r
}

func currencyRemark(currency string) string {
	if len(currency) == 3 && strings.Trim(currency, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return ""
	}
	return "counted, but the priceCurrency " + safetext.Quote(currency) + " is not written as an ISO 4217 code"
}

// strayPrices points at the first that is where the rule does not look.
func strayPrices(ctx context.Context, site *check.Site) []check.Evidence {
	for node := range site.Graph(ctx).Nodes() {
		property, why := "price", "it must be on a node whose @type is Offer or PriceSpecification"
		switch {
		case node.Is("DeliveryChargeSpecification", "PaymentChargeSpecification"):
			why = "it is a delivery or payment charge"
		case node.Is("Offer", "PriceSpecification"):
			property, why = "highPrice", "a lowPrice must go with it"
		case !node.Has("price"):
			property, why = "priceRange", "it is a hint, not a price"
		}
		for value := range node.Values(property) {
			return []check.Evidence{priceAt(ctx, site, facts.Price{Property: property, Value: value}, "not counted: "+why)}
		}
	}
	return nil
}

// offerExample prices the page's offering, at the amount given or else the one that
// the page shows. If it shows none, the example does, or FCT-03 would then fail.
func offerExample(ctx context.Context, site *check.Site, amount price.Amount) string {
	likely := facts.LikelyPrice(ctx, site)
	currency := cmp.Or(likely.Currency, "Your ISO 4217 code, such as USD")
	if !facts.HomePrice(ctx, site).Found {
		currency = cmp.Or(likely.Currency, "USD")
	}
	kind, name, id := "Product", "The name of what you offer", site.Origin(ctx)+"/#offering"
	if node := facts.Offering(site.Graph(ctx)); node.Is("Product", "Service", "Event", "CreativeWork") {
		kind, name, id = facts.TypeName(node), cmp.Or(node.Text("name"), name), cmp.Or(node.ID(), id)
	}
	amount = cmp.Or(amount, likely.Amount, "49")
	example := snippet.JSONLD(`"@type": %s,
"@id": %s,
"name": %s,
"offers": {"@type": "Offer", "price": %s, "priceCurrency": %s}`, kind, id, name, string(amount), currency)
	if amount != likely.Amount {
		example += snippet.Markup("\n<p>Price: %s</p>", written(amount, likely.Currency))
	}
	return example
}

// written returns a price as a page should show it. With cents, even a code that
// is also a word, such as TRY, reads as a currency.
func written(amount price.Amount, currency string) string {
	whole, cents, _ := strings.Cut(string(amount), ".")
	if currency == "" || currencyRemark(currency) != "" {
		currency = "USD"
	}
	return whole + "." + cents + "00"[min(len(cents), 2):] + " " + currency
}

// A pricingPage is the one further page on which prices are looked for.
type pricingPage struct {
	check.Document
	linked bool
}

func readPricingPage(ctx context.Context, site *check.Site) pricingPage {
	_, target := facts.PricingLink(ctx, site, site.Localized())
	if target == nil {
		return pricingPage{Document: check.Document{Page: new(page.Page)}}
	}
	doc := site.Document(ctx, target.String())
	if problem := whyNoPage(ctx, site, doc); problem != "" {
		doc = check.Document{File: check.File{Problem: problem}, Page: new(page.Page)}
		doc.URL = target.String()
	}
	return pricingPage{doc, true}
}

// whyNoPage says why a 200 is not a page of the site, or returns "".
func whyNoPage(ctx context.Context, site *check.Site, doc check.Document) string {
	if !doc.Found {
		return ""
	}
	if final, err := url.Parse(doc.URL); err != nil || !site.SameHost(ctx, final) {
		return "redirects to another host, " + doc.URL
	}
	// The bytes of a PDF or an image hold "$1" by chance.
	if !sniff.IsHTML(doc.Body) && !sniff.IsText(doc.Body) {
		return "is a PDF or another binary file, not a web page"
	}
	probe := fetch.Query{URL: check.MissingPath, MaxBytes: site.Limits().FileBytes}
	if reply, err := site.Fetch(ctx, probe); err == nil && reply.URL != doc.URL && reply.Body != "" && reply.Body == doc.Body {
		return "answered 200 with the same bytes as a path that does not exist"
	}
	return ""
}

// explain adds what became of the pricing page to a result that it did not save.
func (p pricingPage) explain(ctx context.Context, site *check.Site, r *check.Result) {
	r.Inconclusive = p.Inconclusive
	if p.linked {
		r.Evidence = append(r.Evidence, check.Evidence{URL: p.URL, Note: "the pricing page: " + cmp.Or(p.Problem, "read")})
	} else if link, target := facts.PricingLink(ctx, site, true); target != nil {
		r.Evidence = append(r.Evidence, facts.LinkEvidence(site.Page(ctx), link, localOnly))
	}
}

const localOnly = "this link would count with localized keywords (--localized); the published rule knows only English words"

func judgeVisiblePrice(ctx context.Context, site *check.Site) check.Result {
	if shown := facts.HomePrice(ctx, site); shown.Found {
		return priceShown(site.Page(ctx), "homepage", shown)
	}
	pricing := readPricingPage(ctx, site)
	if shown := facts.PriceOn(ctx, pricing.Page); shown.Found {
		r := priceShown(pricing.Page, "pricing page", shown)
		if r.Inconclusive = pricing.Inconclusive; r.Inconclusive {
			r.Evidence = append(r.Evidence, pricing.Evidence())
		}
		return r
	}
	r := verdict(fail, "The homepage shows no price, and links to no pricing page.")
	if pricing.Found {
		r.Message = "Neither the homepage nor the pricing page shows a price without JavaScript."
	} else if pricing.linked {
		r.Message = "The homepage shows no price, and its pricing page could not be used (" + safetext.Excerpt(pricing.Problem, 120) + ")."
	}
	pricing.explain(ctx, site, &r)
	sample, prices := "$49", facts.Prices(ctx, site)
	if i := slices.IndexFunc(prices, isComplete); i >= 0 {
		sample = written(prices[i].Amount, prices[i].Currency)
	}
	r.Example = snippet.Markup("<p>From %s</p>", sample)
	return r
}

func priceShown(p *page.Page, where string, shown facts.ShownPrice) check.Result {
	at := check.Evidence{URL: p.URL(), Line: p.LineAt(shown.Offset), Excerpt: around(p.Text(), shown.Offset, len(shown.Text))}
	what := "a price"
	if shown.Doubtful {
		what, at.Note = "a sum of money", "counted, as any number with a currency is, but it may not be the price of anything"
	}
	return verdict(pass, "The "+where+" shows "+what+": "+safetext.Quote(shown.Text)+".", at)
}

// around returns a span with some of its own line of text on each side.
func around(text string, offset, length int) string {
	before, after := facts.Beside(text, offset, length)
	return before + strings.ToValidUTF8(text[offset:min(offset+length, len(text))], "") + after
}

func judgePriceMatch(ctx context.Context, site *check.Site) check.Result {
	all := facts.Prices(ctx, site)
	if !slices.ContainsFunc(all, isComplete) {
		return verdict(na, "There is no complete structured price to compare.")
	}
	var distinct []facts.Price
	seen := map[price.Amount]bool{"": true}
	for _, p := range all {
		if !seen[p.Amount] {
			seen[p.Amount], distinct = true, append(distinct, p)
		}
	}
	home := site.Page(ctx)
	r := verdict(pass, "The structured price "+spell(distinct[0])+" also shows in the text.")
	if len(distinct) > 1 {
		r.Message = fmt.Sprintf("All %d structured prices also show in the text.", len(distinct))
	}
	unseen := strikeShown(ctx, home, distinct, &r)
	if len(unseen) == 0 {
		return r
	}
	pricing := readPricingPage(ctx, site)
	if unseen = strikeShown(ctx, pricing.Page, unseen, &r); len(unseen) == 0 {
		if r.Inconclusive = pricing.Inconclusive; r.Inconclusive {
			r.Evidence = append(r.Evidence, pricing.Evidence())
		}
		return r
	}
	r = mismatch(ctx, site, unseen, home, pricing.Page)
	pricing.explain(ctx, site, &r)
	return r
}

// strikeShown returns the prices that p does not show, and points at some that it does.
func strikeShown(ctx context.Context, p *page.Page, prices []facts.Price, r *check.Result) (unseen []facts.Price) {
	amounts := make([]price.Amount, len(prices))
	for i, wanted := range prices {
		amounts[i] = wanted.Amount
	}
	shown := price.Shown(facts.PriceText(ctx, p), amounts)
	for _, wanted := range prices {
		if offset, ok := shown[wanted.Amount]; !ok {
			unseen = append(unseen, wanted)
		} else if len(r.Evidence) < 3 {
			r.Evidence = append(r.Evidence, check.Evidence{URL: p.URL(), Line: p.LineAt(offset), Excerpt: around(p.Text(), offset, 0), Note: "shows " + spell(wanted)})
		}
	}
	return unseen
}

func mismatch(ctx context.Context, site *check.Site, unseen []facts.Price, pages ...*page.Page) check.Result {
	r := check.Result{Status: fail}
	var declared, lines []string
	for _, p := range unseen {
		if declared = append(declared, spell(p)); len(r.Evidence) < maxListed {
			r.Evidence = append(r.Evidence, priceAt(ctx, site, p, "not in the visible text"))
			lines = append(lines, snippet.Markup("<p>%s: %s</p>", cmp.Or(p.Node.Text("name"), "Price"), written(p.Amount, p.Currency)))
		}
	}
	r.Message = "The structured " + prose.Plural(len(unseen), "price ", "prices ") + prose.List(declared) + prose.Plural(len(unseen), " is", " are") +
		" not in the visible text, which shows " + cmp.Or(prose.List(pricesSeen(ctx, pages)), "no price") + "."
	r.Example = strings.Join(lines, "\n")
	return r
}

// pricesSeen returns the first few distinct prices of some pages, as written.
func pricesSeen(ctx context.Context, pages []*page.Page) (seen []string) {
	const most, maxRead = 6, 50
	for _, p := range pages {
		read := 0
		for match := range price.Visible(facts.PriceText(ctx, p)) {
			text := safetext.Excerpt(match.Text, 30)
			if read++; read > maxRead {
				break
			}
			if slices.Contains(seen, text) {
				continue
			}
			if len(seen) == most {
				return append(seen, "more")
			}
			seen = append(seen, text)
		}
	}
	return seen
}
