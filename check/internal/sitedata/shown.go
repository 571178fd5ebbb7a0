package sitedata

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/page"
)

// PriceText returns a page's visible text in the form that package price reads.
// Reading it ends early once ctx does.
func PriceText(ctx context.Context, p *page.Page) price.Text {
	edges := 0
	for range p.InlineEdges() {
		edges++ // counted first, as growing a list of millions leaves much garbage
	}
	return price.Text{Value: p.Text(), Edges: slices.AppendSeq(make([]page.Edge, 0, edges), p.InlineEdges()), Done: ctx.Done()}
}

// A ShownPrice is a number with a currency in a page's text.
type ShownPrice struct {
	price.Match
	Found bool
	// Doubtful means that it reads like another sum of money: a turnover, a
	// discount, the order value for free delivery, an empty basket.
	Doubtful bool
}

// HomePrice is PriceOn for the homepage. Its Amounts are shared, so must not be changed.
func HomePrice(ctx context.Context, site *check.Site) ShownPrice { return homePrice(ctx, site) }

var homePrice = shared(func(ctx context.Context, site *check.Site) ShownPrice { return PriceOn(ctx, site.Page(ctx)) })

// PriceOn returns the first price near the top of a page that is not Doubtful, or
// else the first of all.
func PriceOn(ctx context.Context, p *page.Page) (first ShownPrice) {
	const maxTried = 20
	tried := 0
	for match := range price.Visible(PriceText(ctx, p)) {
		if !isDoubtful(p.Text(), match) {
			return ShownPrice{Match: match, Found: true}
		}
		if tried++; tried == 1 {
			first = ShownPrice{Match: match, Found: true, Doubtful: true}
		} else if tried == maxTried {
			break
		}
	}
	return first
}

// Beside returns some of the text on each side of a span, within its line.
func Beside(text string, offset, length int) (before, after string) {
	const margin = 40
	end := min(offset+length, len(text))
	before, after = text[max(offset-margin, 0):offset], text[end:min(end+margin, len(text))]
	after, _, _ = strings.Cut(after, "\n")
	return strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:], ""), strings.ToValidUTF8(after, "")
}

func isDoubtful(text string, match price.Match) bool {
	before, after := Beside(text, match.Offset, len(match.Text))
	// "$0/month" is a price; a bare 0 is mostly a basket.
	bareZero := match.Amounts[0] == "0" && !strings.HasPrefix(strings.TrimSpace(after), "/")
	negative := strings.HasSuffix(before, "-") && !strings.ContainsAny(before, "0123456789")
	if bareZero || negative {
		return true
	}
	next := strings.TrimPrefix(after, " ")
	next = next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))]
	switch strings.ToLower(next) {
	case "k", "m", "b", "mn", "bn", "million", "billion", "trillion":
		return true
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(before+" "+after), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "shipping", "delivery", "orders", "off", "save", "savings", "saved", "raised", "revenue", "credit", "versand", "livraison", "envío", "spedizione", "frete":
			return true
		}
	}
	return false
}

// An ExamplePrice is a price to write into an example.
type ExamplePrice struct {
	// Amount is "" if the page shows none that can be trusted.
	Amount price.Amount
	// Currency is an ISO 4217 code, or "" if the page does not tell.
	Currency string
}

// LikelyPrice returns what the homepage's Open Graph tags or text give as a price.
func LikelyPrice(ctx context.Context, site *check.Site) (likely ExamplePrice) {
	home := site.Page(ctx)
	if shown := HomePrice(ctx, site); shown.Found {
		likely.Currency = currencyOf(shown.Text, site.Origin(ctx))
		if !shown.Doubtful {
			likely.Amount = shown.Amounts[0]
		}
	}
	for _, prefix := range [...]string{"og:price:", "product:price:"} {
		tagged, _ := home.Meta(prefix + "amount")
		currency, _ := home.Meta(prefix + "currency")
		if amount, ok := price.Structured(tagged.Content, false); ok && IsCurrencyCode(currency.Content) {
			likely = ExamplePrice{amount, currency.Content}
		}
	}
	return likely
}

// IsCurrencyCode reports whether text is written as an ISO 4217 code is.
func IsCurrencyCode(text string) bool {
	return len(text) == 3 && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// signCodes gives the code behind a sign: under a country's domain, where several
// share the sign, and then anywhere else.
var signCodes = [...]struct{ signs, countries, code string }{
	{signs: "$", countries: "ar:ARS au:AUD ca:CAD cl:CLP hk:HKD mx:MXN nz:NZD sg:SGD tw:TWD uy:UYU", code: "USD"},
	{signs: "kr", countries: "dk:DKK is:ISK no:NOK se:SEK"},
	{signs: "¥ ￥ 元", countries: "cn:CNY jp:JPY tw:TWD"},
	{signs: "us$", code: "USD"}, {signs: "€ euro euros", code: "EUR"}, {signs: "£", code: "GBP"}, {signs: "円", code: "JPY"},
	{signs: "₹", code: "INR"}, {signs: "zł", code: "PLN"}, {signs: "r$", code: "BRL"}, {signs: "₽ руб", code: "RUB"},
	{signs: "₩ 원", code: "KRW"}, {signs: "₪", code: "ILS"}, {signs: "₺ tl", code: "TRY"}, {signs: "kč", code: "CZK"},
}

// StatedCurrency returns the code of a visible price's currency, or "" if its sign
// could be one of several.
func StatedCurrency(written string) string {
	if strings.Contains(written, "$") || strings.Contains(written, "£") {
		return ""
	}
	return currencyOf(written, "")
}

// currencyOf guesses the code of a visible price's currency, or returns "".
func currencyOf(written, origin string) string {
	sign := strings.TrimLeft(strings.TrimRight(written, "0123456789.,'- \n"), "0123456789.,'- \n")
	if IsCurrencyCode(sign) {
		return sign
	}
	var country string
	if u, err := url.Parse(origin); err == nil {
		country = u.Hostname()[strings.LastIndexByte(u.Hostname(), '.')+1:]
	}
	sign = strings.ToLower(sign)
	for _, row := range signCodes {
		if !slices.Contains(strings.Fields(row.signs), sign) {
			continue
		}
		for pair := range strings.FieldsSeq(row.countries) {
			if code, ok := strings.CutPrefix(pair, country+":"); ok {
				return code
			}
		}
		return row.code
	}
	return ""
}
