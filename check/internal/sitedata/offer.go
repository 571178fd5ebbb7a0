package sitedata

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/spelling"
	"github.com/readiness/readiness/page"
)

// An Offer is a name and a price that a page plainly gives together. The zero value
// means that it gives none.
type Offer struct {
	Name   string
	Amount price.Amount
	// Currency is an ISO 4217 code, or "" if the sign could be one of several.
	Currency string
}

// ShownOffer returns what the homepage offers, for an example: the thing that its h1
// names if one price stands right under that, or else the one priced thing on it.
func ShownOffer(ctx context.Context, site *check.Site) Offer { return shownOffer(ctx, site) }

var shownOffer = shared(func(ctx context.Context, site *check.Site) Offer {
	if first := HomePrice(ctx, site); !first.Found || first.Doubtful {
		return Offer{}
	}
	home := site.Page(ctx)
	var prices []ShownPrice
	for shown := range Sums(ctx, site, home) {
		before, _ := Beside(home.Text(), shown.Offset, 0)
		if shown.Instead == "" && !isStruck(home, shown.Match) && !isFormerPrice(before+theSum) {
			prices = append(prices, shown)
		}
	}
	name, shown := namedPrice(home, prices)
	if name == "" {
		name, shown = taggedPrice(home, prices)
	}
	if name == "" || !hasOneReading(shown.Amounts) || letters(name) != "" && letters(name) == letters(Name(ctx, site)) {
		return Offer{}
	}
	return Offer{name, shown.Amounts[0], currencyOf(ctx, site, shown.Match)}
})

var (
	formerPrices  = sumLists("was #, rrp #, msrp #, uvp #, statt #, list price #, original price #, compare at #, originally #, previously #")
	isGenericName = phrase.List(`price, prices, pricing, cost, costs, fee, fees, tuition, rates, plans, cart, basket, sale, offer, offers, deals, shop,
		store, products, collection*, best, top, how, why, what, review*, welcome, total, menu, preis*, prix, tarif*, precio*, prezz*`)
	isExtra = phrase.List("deposit, gift wrap*, shipping, delivery, postage, tax, vat, surcharge, extra, add on, donation, budget, minimum, balance, goal")
	// isAboutOthers holds the headings under which a product's page lists other products.
	isAboutOthers = phrase.List("related, also like, also bought, also viewed, similar, recommended, more from, goes well, pairs well, recently viewed")
	// isPriceLabel holds the words that may share a line with the price under a name.
	isPriceLabel = phrase.List(`price, cost, costs, just, regular, sale, current, our, your, now, only, is, each, per, a, an, mo, month, monthly, year, yearly, yr, user,
		seat, night, person, hour, inc, incl, including, ex, excl, vat, tax, gst, was, rrp, msrp, save, off, in, stock, unit, preis, inkl, mwst, prix, ttc,
		precio, iva, prezzo, preço, prijs, btw, cena, цена`)
	isProductDetail = phrase.List("review*, rating*, rated, star, stars, sku, item, model, ref, code, in stock, price, sale, bewertung*, avis")
)

func isFormerPrice(before string) bool { return formerPrices(before) != 0 }

// namedPrice pairs a price with the heading or the label that names it.
func namedPrice(p *page.Page, prices []ShownPrice) (name string, shown ShownPrice) {
	if len(prices) == 0 {
		return "", ShownPrice{}
	}
	const productBytes = 400 // of text after a product's price in which another would be its rival
	isOnlyPrice := !hasRival(prices, len(p.Text()))
	headings := slices.Collect(p.Headings())
	for i, h := range headings {
		next, _ := slices.BinarySearchFunc(prices, h.Offset, func(s ShownPrice, offset int) int { return s.Offset - offset })
		if !h.Visible || next == len(prices) || h.Level > 1 && !isOnlyPrice {
			continue
		}
		shown = prices[next]
		underAnother := i+1 < len(headings) && headings[i+1].Offset < shown.Offset
		reach := shown.End + productBytes
		if i+1 < len(headings) && isAboutOthers(headings[i+1].Text) {
			reach = min(reach, headings[i+1].Offset)
		}
		if underAnother || !isName(h.Text) || hasRival(prices[next:], reach) {
			continue
		}
		if standsUnder(p.Text(), h, shown) || isStatedOf(p.Text(), h.Text, shown) {
			return h.Text, shown
		}
	}
	if !isOnlyPrice {
		return "", ShownPrice{}
	}
	return labelledPrice(p.Text(), prices[0])
}

// labelledPrice reads a line such as "Cut and dry: £34".
func labelledPrice(text string, shown ShownPrice) (string, ShownPrice) {
	const mostWords = 5
	before, after := beside(text, shown.Offset, shown.End, maxName+1)
	for _, separator := range [...]string{": ", " – ", " — ", " - "} {
		label, found := strings.CutSuffix(before, separator)
		if found && isName(label) && !isExtra(label) && countWords(label) <= mostWords && onlyLabels(after) && !onlyLabels(label) {
			return label, shown
		}
	}
	return "", ShownPrice{}
}

// isStatedOf reports whether a price ends a sentence such as "The oak stool costs £62."
func isStatedOf(text, name string, shown ShownPrice) bool {
	before, after := beside(text, shown.Offset, shown.End, len(name)+len(" costs "))
	subject, found := strings.CutSuffix(before, " costs ")
	return found && strings.EqualFold(subject, name) && (after == "" || after[0] == '.')
}

// taggedPrice pairs the h1 with the first price after it, if the page's Open Graph tags
// give both. Tags alone may be stale, or hold the price before a reduction.
func taggedPrice(p *page.Page, prices []ShownPrice) (name string, shown ShownPrice) {
	title, _ := p.Meta("og:title")
	reduced, _ := p.Meta("product:sale_price:amount")
	amount, _ := price.Structured(cmp.Or(reduced.Content, priceTag(p, "amount")), false)
	if amount == "" {
		return "", ShownPrice{}
	}
	for h := range p.Headings() {
		if h.Level != 1 || !h.Visible || !isName(h.Text) || !spelling.SameName(h.Text, title.Content) {
			continue
		}
		next := slices.IndexFunc(prices, func(s ShownPrice) bool { return s.Offset > h.Offset })
		if next >= 0 && prices[next].Amounts[0] == amount && amount != "0" {
			return h.Text, prices[next]
		}
		break
	}
	return "", ShownPrice{}
}

// hasRival reports whether a price before an offset differs from the first.
func hasRival(prices []ShownPrice, before int) bool {
	return slices.ContainsFunc(prices, func(s ShownPrice) bool { return s.Offset < before && s.Amounts[0] != prices[0].Amounts[0] })
}

func isName(text string) bool {
	const longest = 150
	return text != "" && len(text) <= longest && !strings.ContainsAny(text, "?!$€£") && !isGenericName(text)
}

// standsUnder reports whether a price has a line to itself, with nothing between it and
// the heading that could be the name of something else.
func standsUnder(text string, h page.Heading, shown ShownPrice) bool {
	const farthest, sentenceWords = 400, 3
	before, after := beside(text, shown.Offset, shown.End, farthest)
	lineStart := shown.Offset - len(before)
	if shown.Doubtful || lineStart <= h.Offset || lineStart-h.Offset > farthest || !onlyLabels(before) || !onlyLabels(after) {
		return false
	}
	heading, between, _ := strings.Cut(strings.TrimSpace(text[h.Offset:lineStart]), "\n")
	for line := range strings.Lines(between) {
		isSentence := countWords(line) >= sentenceWords && strings.HasSuffix(strings.TrimSpace(line), ".")
		if !onlyLabels(line) && !isProductDetail(line) && !isSentence {
			return false
		}
	}
	return strings.Trim(heading, "¶#§🔗 ") == h.Text
}

// onlyLabels reports whether text holds no word that could name a thing.
func onlyLabels(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if countWords(word) > 0 && !price.IsCode(word) && !isPriceLabel(word) {
			return false
		}
	}
	return true
}

// hasOneReading lets 1,299 pass as thousands, though it could also be read as a decimal.
func hasOneReading(amounts []price.Amount) bool {
	return len(amounts) == 1 || len(amounts) == 2 && strings.HasPrefix(string(amounts[0]), strings.Replace(string(amounts[1]), ".", "", 1))
}

// currencyOf returns the code of a visible price's currency. Where several share its
// sign, the page's tags or the site's country must tell, or it is "".
func currencyOf(ctx context.Context, site *check.Site, match price.Match) string {
	codes := match.Currencies()
	if len(codes) == 1 {
		return codes[0]
	}
	if tagged := priceTag(site.Page(ctx), "currency"); slices.Contains(codes, tagged) {
		return tagged
	}
	// A code starts with its country's. Themes declare en-US the world over.
	region := strings.ToUpper(regionOf(Language(ctx, site)))
	countries := []string{strings.ToUpper(topLevelDomain(ctx, site)), strings.NewReplacer("JA", "JP", "SV", "SE", "DA", "DK", "US", "").Replace(region)}
	for _, country := range countries {
		soldAbroad := country == "CO" // as a shorter .com
		if i := slices.IndexFunc(codes, func(code string) bool { return code[:2] == country }); i >= 0 && !soldAbroad {
			return codes[i]
		}
	}
	if len(codes) > 0 && (codes[0] == "GBP" || codes[0] == "CHF") {
		return codes[0] // the other pounds and francs are written with more than the sign
	}
	return ""
}

// IsOf reports whether the offer is of the thing with that name.
func (o Offer) IsOf(name string) bool {
	return o.Name != "" && (o.Name == name || isLike(o.Name, name))
}

// ShownCurrency returns the code of the currency in which the page shows an amount, or "".
func ShownCurrency(ctx context.Context, site *check.Site, amount price.Amount) string {
	for shown := range Sums(ctx, site, site.Page(ctx)) {
		if shown.Instead == "" && slices.Contains(shown.Amounts, amount) {
			return currencyOf(ctx, site, shown.Match)
		}
	}
	return ""
}

// Sale points at what shows that a page sells something: a price, with a way to buy or
// under the name of one thing.
func Sale(ctx context.Context, site *check.Site) (check.Evidence, bool) {
	p := site.Page(ctx)
	shown := HomePrice(ctx, site)
	if !shown.isPlain() {
		return check.Evidence{}, false
	}
	start, end := p.Main()
	kind, _ := p.Meta("og:type")
	sells := strings.HasSuffix(kind.Content, "product") || invitesPurchase(p.Text()[start:end])
	if name := ShownOffer(ctx, site).Name; name != "" { // of the whole page, and not a label somewhere in it
		for h := range p.Headings() {
			sells = sells || h.Level <= 2 && h.Text == name
		}
	}
	return ShownAt(p, shown.Offset, shown.End, "a price"), sells
}

var invitesPurchase = phrase.List(buyWords + ", buy now, book now, order now")
