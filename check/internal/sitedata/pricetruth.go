package sitedata

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// A Showing is how well a page bears out a structured price, the worst first.
type Showing int

// The showings.
const (
	NotShown Showing = iota
	InOtherCurrency
	StruckOut
	Shown
)

// A PricedItem is a product or another thing with a structured price. Of its variants'
// prices, Price is the one that is best borne out.
type PricedItem struct {
	Name    string
	Price   Price
	Showing Showing
	// At is where the text shows it, unless it is NotShown.
	At check.Evidence
}

// Fault says what is wrong with an item that is not Shown, as in "is shown only struck out".
func (item PricedItem) Fault() string {
	switch item.Showing {
	case InOtherCurrency:
		return "is shown only in another currency"
	case StruckOut:
		return "is shown only struck out"
	}
	return "is not shown as a price"
}

// Evidence points at the structured price of an item that is not Shown, and at what the text has of it.
func (item PricedItem) Evidence(ctx context.Context, site *check.Site) []check.Evidence {
	evidence := []check.Evidence{item.Price.At(ctx, site, item.Price.String()+" "+item.Fault())}
	if item.Showing != NotShown {
		evidence = append(evidence, item.At)
	}
	return evidence
}

// A PriceComparison holds the structured prices against those in the text.
type PriceComparison struct {
	Items []PricedItem
	// Pricing was read only if the page itself left some item unsettled.
	Pricing PricingPage
}

// ComparePrices looks for each structured price as a price, with its currency. The
// result is shared, so must not be changed.
func ComparePrices(ctx context.Context, site *check.Site) PriceComparison {
	if len(Prices(ctx, site)) == 0 {
		return PriceComparison{}
	}
	return comparePrices(ctx, site)
}

var comparePrices = shared(func(ctx context.Context, site *check.Site) PriceComparison {
	c := comparison{wanted: map[price.Amount][]variant{}}
	c.gather(Prices(ctx, site))
	if c.unsettled > 0 {
		c.search(ctx, site, site.Page(ctx))
	}
	pricing := PricingPage{Document: check.Document{Page: new(page.Page)}}
	if c.unsettled > 0 {
		// No score depends on this, so a link in the page's own language will do.
		pricing = ReadPricingPage(ctx, site, true)
		c.search(ctx, site, pricing.Page)
	}
	return PriceComparison{c.items, pricing}
})

type comparison struct {
	items     []PricedItem
	wanted    map[price.Amount][]variant
	unsettled int // the items that are not yet Shown
}

// A variant is one of the prices of an item.
type variant struct {
	item  int
	price Price
}

func (c *comparison) gather(prices []Price) {
	const maxCompared = 2000
	// Shops write each variant as a Product of its own, under one name or group.
	type identity struct {
		node *jsonld.Node
		name string
	}
	numbers := map[identity]int{}
	for _, p := range prices[:min(len(prices), maxCompared)] {
		if p.Amount == "" || isFormer(p.Node) {
			continue
		}
		node := pricedThing(p.Node)
		id := identity{name: safetext.Clip(cmp.Or(node.Text("inProductGroupWithID"), node.Text("productGroupID"), node.Text("name")), maxName*3)}
		if id.name == "" {
			id.node = node
		}
		item, known := numbers[id]
		if !known {
			item, numbers[id] = len(c.items), len(c.items)
			c.items = append(c.items, PricedItem{Name: node.Text("name"), Price: p})
		}
		highest, _ := price.Structured(p.Node.Text("highPrice"), false)
		for _, amount := range slices.Compact([]price.Amount{p.Amount, inCents(p.Amount), cmp.Or(highest, p.Amount)}) {
			c.wanted[amount] = append(c.wanted[amount], variant{item, p})
		}
	}
	c.unsettled = len(c.items)
}

// isFormer reports whether a price is declared as the one before a reduction.
func isFormer(node *jsonld.Node) bool {
	kind := node.Text("priceType")
	return strings.HasSuffix(kind, "ListPrice") || strings.HasSuffix(kind, "StrikethroughPrice") || strings.HasSuffix(kind, "MSRP")
}

// pricedThing climbs from an offer to what is offered, and from a variant to its group.
func pricedThing(node *jsonld.Node) *jsonld.Node {
	const farthest = 6
	for range farthest {
		var parent *jsonld.Node
		for value := range node.Values("isVariantOf") {
			parent = value.Node()
			break
		}
		for property, holder := range node.Referrers() {
			if property == "offers" || property == "priceSpecification" || property == "priceComponent" || property == "hasVariant" {
				parent = holder
			}
			break
		}
		if parent == nil {
			break
		}
		node = parent
	}
	return node
}

// inCents rounds a price that was worked out, such as 16.666667, as a page would show it.
func inCents(amount price.Amount) price.Amount {
	const decimals = 2
	_, fraction, _ := strings.Cut(string(amount), ".")
	if value, err := strconv.ParseFloat(string(amount), 64); err == nil && value >= 1 && len(fraction) > decimals+1 {
		return price.Amount(strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64))
	}
	return amount
}

func (c *comparison) search(ctx context.Context, site *check.Site, p *page.Page) {
	// A page may repeat a price without end, and each showing is held against each variant.
	const maxTries = 100_000
	tries := 0
	for match := range price.Visible(PriceText(ctx, site, p)) {
		for _, amount := range withRange(p.Text(), match) {
			for _, v := range c.wanted[amount] {
				if tries++; c.items[v.item].Showing == Shown {
					continue
				}
				switch {
				case !match.Fits(v.price.Currency):
					c.record(v, InOtherCurrency, p, match.Offset, match.End)
				case isStruck(p, match):
					c.record(v, StruckOut, p, match.Offset, match.End)
				case amount != "0" || judgeSum(p.Text(), match).Instead == "" || !HomePrice(ctx, site).isPlain():
					c.record(v, Shown, p, match.Offset, match.End)
				}
			}
		}
		if c.unsettled == 0 || tries > maxTries {
			return
		}
	}
	if len(c.wanted["0"]) > 0 {
		if at := findFree(p.Text()); at >= 0 {
			for _, v := range c.wanted["0"] {
				c.record(v, Shown, p, at, at)
			}
		}
	}
}

// withRange adds to a price's readings the other end of a range that has one sign for
// both, as "$10–20" and "10–20 €" do.
func withRange(text string, match price.Match) []price.Amount {
	const numeral, longest = "0123456789.,", 16
	before, after := beside(text, match.Offset, match.End, longest)
	other := ""
	for _, dash := range [...]string{"-", "–", " - ", " – "} {
		if rest, found := strings.CutPrefix(after, dash); found {
			other = rest[:len(rest)-len(strings.TrimLeft(rest, numeral))]
		} else if rest, found := strings.CutSuffix(before, dash); found {
			other = rest[len(strings.TrimRight(rest, numeral)):]
		}
	}
	if amount, ok := price.Structured(strings.Trim(other, ".,"), false); ok {
		return append(slices.Clone(match.Amounts), amount)
	}
	return match.Amounts
}

func (s ShownPrice) isPlain() bool { return s.Found && !s.Doubtful }

func (c *comparison) record(v variant, showing Showing, p *page.Page, start, end int) {
	if item := &c.items[v.item]; showing > item.Showing {
		item.Price, item.Showing, item.At = v.price, showing, ShownAt(p, start, end, "")
		if showing == Shown {
			item.At.Note = "shows " + v.price.String()
			c.unsettled--
		}
	}
}

var saysFree = phrase.List(`free, no cost, no charge, gratis, gratuit*, kostenlos*, kostenfrei*, darmow*, za darmo, bezpłatn*, бесплатн*, безкоштовн*,
	ücretsiz, zdarma, ilmai*, ingyen*, miễn phí, مجان*, 無料, 무료, 免费, 免費,
	!free shipping, !free standard, !free delivery, !free returns, !shipping is free, !ships free, !toll free, !feel free, !gluten free, !sugar free,
	!hassle free, !hands free, !duty free, !tax free, !interest free, !cruelty free, !bpa free, !versand*, !livraison, !envío, !spedizione, !frete,
	!verzending, !dostawa, !доставка, !送料無料`)

// findFree returns the offset of the first sentence that calls something free, or -1.
func findFree(text string) int {
	for start := 0; start < len(text); {
		length := strings.IndexAny(text[start:], "\n.")
		if length < 0 {
			length = len(text) - start
		}
		if saysFree(text[start : start+length]) {
			return start
		}
		start += length + 1
	}
	return -1
}

// LikeliestPrice returns the sum that is most like a price, and the page that it is on.
// The pricing page is read if the homepage shows none that could be one.
func LikeliestPrice(ctx context.Context, site *check.Site) (shown ShownPrice, on *page.Page, pricing PricingPage) {
	shown, on = HomePrice(ctx, site), site.Page(ctx)
	if shown.Found && shown.Instead == "" {
		return shown, on, pricing
	}
	pricing = ReadPricingPage(ctx, site, shown.Found || site.Localized())
	if further := PriceOn(ctx, site, pricing.Page); further.Found && (!shown.Found || further.Instead == "") {
		return further, pricing.Page, pricing
	}
	return shown, on, pricing
}
