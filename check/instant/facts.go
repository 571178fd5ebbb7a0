package instant

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/facts"
	"github.com/readiness/readiness/internal/keyword"
	"github.com/readiness/readiness/internal/price"
	"github.com/readiness/readiness/internal/prose"
	"github.com/readiness/readiness/internal/safetext"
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
		return verdict(pass, "The "+named(p.Node)+" has the "+p.Property+" "+spell(p)+".", priceAt(ctx, site, p, ""))
	}
	if i := slices.IndexFunc(prices, func(p facts.Price) bool { return p.Amount != "" }); i >= 0 {
		p := prices[i]
		r := verdict(warn, "The "+named(p.Node)+" has the "+p.Property+" "+spell(p)+", but no priceCurrency.", priceAt(ctx, site, p, ""))
		r.Fix, r.Example = "Add priceCurrency, as an ISO 4217 code, beside the price.", offerExample(ctx, site, p.Amount)
		return r
	}
	r := missing(ctx, site, fail, "The JSON-LD has no Offer or PriceSpecification with a price.", offerExample(ctx, site, ""))
	for _, p := range prices[:min(len(prices), maxListed)] {
		r.Message = "The JSON-LD has no price that is a plain number; " + safetext.Quote(prices[0].Value.Text()) + " is not one."
		r.Evidence = append(r.Evidence, priceAt(ctx, site, p, "not a plain number"))
	}
	return r
}

// offerExample uses the amount given, or else the first price that the page shows.
func offerExample(ctx context.Context, site *check.Site, amount price.Amount) string {
	currency := "USD"
	if seen := visiblePrices(site.Page(ctx), 1); len(seen) > 0 {
		amount, currency = cmp.Or(amount, seen[0].Amounts[0]), likelyCurrency(seen[0].Text)
	}
	return snippet.JSONLD(`"@type": "Product",
"name": "The name of what you offer",
"offers": {"@type": "Offer", "price": %s, "priceCurrency": %s}`, string(cmp.Or(amount, "49")), currency)
}

// likelyCurrency guesses the code behind a visible price, for an example only.
func likelyCurrency(text string) string {
	sign := strings.Trim(text, "0123456789.,'- \n")
	if len(sign) == 3 && strings.Trim(sign, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return sign
	}
	switch strings.ToLower(sign) {
	case "$", "us$":
		return "USD"
	case "€":
		return "EUR"
	case "£":
		return "GBP"
	case "円":
		return "JPY"
	case "₹":
		return "INR"
	case "zł":
		return "PLN"
	case "r$":
		return "BRL"
	case "₽", "руб":
		return "RUB"
	}
	return "Your ISO 4217 code"
}

func visiblePrices(p *page.Page, most int) (found []price.Match) {
	for match := range price.Visible(facts.PriceText(p)) {
		if found = append(found, match); len(found) == most {
			break
		}
	}
	return found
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
	if final, err := url.Parse(doc.URL); doc.Found && (err != nil || !site.SameHost(ctx, final)) {
		doc = check.Document{File: check.File{Problem: "redirects to another host, " + doc.URL}, Page: new(page.Page)}
		doc.URL = target.String()
	}
	return pricingPage{doc, true}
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
	shown := func(p *page.Page, where string) (check.Result, bool) {
		for _, match := range visiblePrices(p, 1) {
			return verdict(pass, "The "+where+" shows a price: "+safetext.Quote(match.Text)+".",
				check.Evidence{URL: p.URL(), Line: p.LineAt(match.Offset), Excerpt: around(p.Text(), match.Offset, len(match.Text))}), true
		}
		return check.Result{}, false
	}
	if r, ok := shown(site.Page(ctx), "homepage"); ok {
		return r
	}
	pricing := readPricingPage(ctx, site)
	if r, ok := shown(pricing.Page, "pricing page"); ok {
		r.Inconclusive = pricing.Inconclusive
		if pricing.Inconclusive {
			r.Evidence = append(r.Evidence, pricing.Evidence())
		}
		return r
	}
	r := verdict(fail, "The homepage shows no price, and links to no pricing page.")
	if pricing.Found {
		r.Message = "Neither the homepage nor the pricing page shows a price without JavaScript."
	} else if pricing.linked {
		r.Message = "The homepage shows no price, and its pricing page could not be used."
	}
	pricing.explain(ctx, site, &r)
	r.Example = `<p>From $49 a month. <a href="/pricing">See all prices</a></p>`
	return r
}

// around returns a match with some of its own line of text on each side.
func around(text string, offset, length int) string {
	const margin = 40
	before, after := text[max(offset-margin, 0):offset], text[offset+length:min(offset+length+margin, len(text))]
	after, _, _ = strings.Cut(after, "\n")
	return strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:]+text[offset:offset+length]+after, "")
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
	unseen := strikeShown(home, distinct, &r)
	if len(unseen) == 0 {
		return r
	}
	pricing := readPricingPage(ctx, site)
	if unseen = strikeShown(pricing.Page, unseen, &r); len(unseen) == 0 {
		r.Inconclusive = pricing.Inconclusive
		return r
	}
	r = mismatch(ctx, site, unseen, home, pricing.Page)
	pricing.explain(ctx, site, &r)
	return r
}

// strikeShown returns the prices that p does not show, and points at some that it does.
func strikeShown(p *page.Page, prices []facts.Price, r *check.Result) (unseen []facts.Price) {
	amounts := make([]price.Amount, len(prices))
	for i, wanted := range prices {
		amounts[i] = wanted.Amount
	}
	shown := price.Shown(facts.PriceText(p), amounts)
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
	var declared, visible []string
	for _, p := range unseen {
		if declared = append(declared, spell(p)); len(r.Evidence) < maxListed {
			r.Evidence = append(r.Evidence, priceAt(ctx, site, p, "not in the visible text"))
		}
	}
	for _, p := range pages {
		for _, match := range visiblePrices(p, 50) {
			if text := safetext.Excerpt(match.Text, 30); !slices.Contains(visible, text) && len(visible) < 6 {
				visible = append(visible, text)
			}
		}
	}
	r.Message = "The structured " + prose.Plural(len(unseen), "price ", "prices ") + prose.List(declared) +
		prose.Plural(len(unseen), " is", " are") + " not in the visible text, which shows " + cmp.Or(prose.List(visible), "no price") + "."
	r.Example = snippet.Markup("<p>Price: %s</p>", declared[0])
	return r
}

func judgePolicies(ctx context.Context, site *check.Site) check.Result {
	var r check.Result
	var found, examples []string
	links := facts.Links(ctx, site)
	for _, kind := range []struct {
		topic         keyword.Topic
		name, example string
	}{
		{keyword.Terms, "terms", `<a href="/terms">Terms</a>`},
		{keyword.Privacy, "privacy", `<a href="/privacy">Privacy</a>`},
		{keyword.Refund, "refunds or returns", `<a href="/refunds">Refunds</a>`},
		{keyword.Cancellation, "cancellation", `<a href="/cancellation">Cancellation</a>`},
	} {
		if i := slices.IndexFunc(links, func(l facts.Link) bool { return l.Has(kind.topic, true) }); i >= 0 {
			found = append(found, kind.name)
			r.Evidence = append(r.Evidence, facts.LinkEvidence(site.Page(ctx), links[i].Link, kind.name))
		} else {
			examples = append(examples, kind.example)
		}
	}
	switch len(found) {
	case 0:
		r.Status, r.Message, r.Example = fail, "The homepage links to no policy.", strings.Join(examples, "\n")
	case 1:
		r.Status, r.Message, r.Example = warn, "The homepage links to only one kind of policy: "+found[0]+".", strings.Join(examples, "\n")
	default:
		r.Status, r.Message = pass, fmt.Sprintf("The homepage links to %d kinds of policy: %s.", len(found), strings.Join(found, ", "))
	}
	return r
}
