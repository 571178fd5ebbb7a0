package sitedata

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// PriceText returns the visible text of one of the site's pages, in the form that
// package price reads. Reading it ends early once ctx does.
func PriceText(ctx context.Context, site *check.Site, p *page.Page) price.Text {
	var edges []page.Edge
	if p == site.Page(ctx) {
		edges = homeEdges(ctx, site) // many checks read it at once
	} else {
		edges = edgesOf(p)
	}
	return price.Text{
		Value: p.Text(), Edges: edges,
		InCode: p.InCode, Rand: pricesInRand(ctx, site) || strings.EqualFold(regionOf(p.Lang()), "za"), Done: ctx.Done(),
	}
}

var homeEdges = shared(func(ctx context.Context, site *check.Site) []page.Edge { return edgesOf(site.Page(ctx)) })

func edgesOf(p *page.Page) []page.Edge {
	count := 0
	for range p.InlineEdges() {
		count++ // first, as growing a long list leaves much garbage
	}
	return slices.AppendSeq(make([]page.Edge, 0, count), p.InlineEdges())
}

// pricesInRand reports whether the language tag, the domain or a structured currency
// says South Africa. It does not ask for the graph, whose limits are not its concern.
var pricesInRand = shared(func(ctx context.Context, site *check.Site) bool {
	if topLevelDomain(ctx, site) == "za" || strings.EqualFold(regionOf(Language(ctx, site)), "za") {
		return true
	}
	home := site.Page(ctx)
	for script := range home.Scripts() {
		if script.Type == "application/ld+json" && strings.Contains(script.Body, `"ZAR"`) {
			return true
		}
	}
	return priceTag(home, "currency") == "ZAR"
})

// regionOf returns the "ZA" of "en-ZA".
func regionOf(lang string) string { return lang[strings.LastIndexAny(lang, "-_")+1:] }

func topLevelDomain(ctx context.Context, site *check.Site) string {
	host := hostOf(ctx, site)
	return host[strings.LastIndexByte(host, '.')+1:]
}

// hostOf returns the site's host, without a port or a leading "www.".
func hostOf(ctx context.Context, site *check.Site) string {
	u, err := weburl.Parse(site.Origin(ctx))
	if err != nil {
		return ""
	}
	return weburl.Key(u.Hostname())
}

// priceTag returns the "amount" or the "currency" that a page's Open Graph tags give, or "".
func priceTag(p *page.Page, part string) string {
	product, _ := p.Meta("product:price:" + part)
	og, _ := p.Meta("og:price:" + part)
	return cmp.Or(product.Content, og.Content)
}

// maxSums is how many of a page's sums are looked at closely.
const maxSums = 200

// Sums yields the first sums of money that a page shows.
func Sums(ctx context.Context, site *check.Site, p *page.Page) iter.Seq[ShownPrice] {
	return func(yield func(ShownPrice) bool) {
		read := 0
		for match := range price.Visible(PriceText(ctx, site, p)) {
			shown := judgeSum(p.Text(), match)
			if isStruck(p, match) {
				shown.Doubtful = true
			}
			if read++; read == maxSums {
				shown.Instead = "" // a price may follow
			}
			if !yield(shown) || read == maxSums {
				return
			}
		}
	}
}

func isStruck(p *page.Page, match price.Match) bool {
	return p.Struck(match.Offset) || p.Struck(match.End-1)
}

// HomePrice is PriceOn for the homepage. Its Amounts are shared, so must not be changed.
func HomePrice(ctx context.Context, site *check.Site) ShownPrice { return homePrice(ctx, site) }

var homePrice = shared(func(ctx context.Context, site *check.Site) ShownPrice { return PriceOn(ctx, site, site.Page(ctx)) })

// PriceOn returns the first sum on a page that is plainly a price, or else the first
// that may be one, or else the first of all.
func PriceOn(ctx context.Context, site *check.Site, p *page.Page) (best ShownPrice) {
	for shown := range Sums(ctx, site, p) {
		if !shown.Doubtful {
			return shown
		}
		if !best.Found || best.Instead != "" && shown.Instead == "" {
			best = shown
		}
	}
	return best
}

// ShownAt points at a place in a page's text, with some of its line on each side.
func ShownAt(p *page.Page, start, end int, note string) check.Evidence {
	before, after := Beside(p.Text(), start, end-start)
	return check.Evidence{URL: p.URL(), Line: p.LineAt(start), Excerpt: before + p.Text()[start:end] + after, Note: note}
}

// PricesSeen returns the first few distinct prices of some pages, as written.
func PricesSeen(ctx context.Context, site *check.Site, pages ...*page.Page) (seen []string) {
	const most = 6
	for _, p := range pages {
		for shown := range Sums(ctx, site, p) {
			text := safetext.Excerpt(shown.Text, 30)
			if shown.Instead != "" || slices.Contains(seen, text) {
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
