package visual

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

const (
	maxCompared = 256 << 10 // characters of the rendered main text
	// What a report gets, in entries and characters.
	maxListed, maxPassage, maxShown = 20, 300, 3000
)

// A share is how many of something exist only after scripts.
type share struct{ missed, all int }

func (s share) isOver(fraction int) bool { return s.missed*fraction > s.all }

func (s share) percent() int { return (200*s.missed + s.all) / max(2*s.all, 1) }

// A finding is a Comparison with the figures behind its verdict.
type finding struct {
	Comparison
	text, prices, types share
	url                 string
	gaps                []string
}

var compare = check.Memo(func(ctx context.Context, site *check.Site) (finding, error) {
	rendering, err := site.Rendering(ctx)
	if err != nil {
		return finding{}, err
	}
	shown, err := page.Parse(ctx, rendering.HTML, "text/html; charset=utf-8", rendering.URL)
	if err != nil {
		return finding{}, err
	}
	graph, err := check.Document{Page: shown}.Graph(ctx)
	if err != nil {
		return finding{}, err
	}
	served, main := site.Page(ctx), safetext.Clip(rendering.Text, maxCompared)
	gap := gapBetween(ctx, main, readingsOf(served)...)
	f := finding{text: share{gap.missed, gap.all}, url: rendering.URL, gaps: rendering.Gaps}
	start, end := served.Main()
	f.Comparison = Comparison{
		ServedWords: countWords(ctx, served.Text()[start:end]), RenderedWords: countWords(ctx, rendering.Text), MissedPercent: f.text.percent(),
		Served: opening(served.Text()[start:end]), Rendered: opening(main), Missed: listed(gap.passages), Screenshot: rendering.Screenshot,
	}
	f.prices, f.MissedPrices = missedPrices(ctx, site, shown, main)
	f.types, f.MissedTypes = missedTypes(graph, site.Graph(ctx))
	return f, ctx.Err()
})

func opening(text string) string {
	lines := strings.FieldsFunc(safetext.Clip(text, maxShown), func(r rune) bool { return r == '\n' })
	return strings.Clone(strings.Join(lines, "\n"))
}

func listed(all []string) []string {
	first := make([]string, min(len(all), maxListed))
	for i := range first {
		first[i] = safetext.Excerpt(all[i], maxPassage)
	}
	return first
}

// missedPrices takes the distinct prices of the rendered main text, and looks for them
// in the served text and JSON-LD.
func missedPrices(ctx context.Context, site *check.Site, shown *page.Page, main string) (share, []string) {
	isServed := map[price.Amount]bool{}
	var prices []price.Match
	main = compact(main)
	for sum := range sitedata.Sums(ctx, site, shown) {
		_, known := isServed[sum.Amounts[0]]
		if !known && !sum.Doubtful && strings.Contains(main, compact(shown.Text()[sum.Offset:sum.End])) {
			prices, isServed[sum.Amounts[0]] = append(prices, sum.Match), false
		}
	}
	if len(prices) == 0 {
		return share{}, []string{}
	}
	found := func(amount price.Amount) {
		if _, wanted := isServed[amount]; wanted {
			isServed[amount] = true
		}
	}
	for match := range price.Visible(sitedata.PriceText(ctx, site, site.Page(ctx))) {
		for _, amount := range match.Amounts {
			found(amount)
		}
	}
	for node := range site.Graph(ctx).Nodes() {
		for _, property := range [...]string{"price", "lowPrice", "highPrice"} {
			for value := range node.Values(property) {
				if amount, ok := price.Structured(value.Text(), value.IsNumber()); ok {
					found(amount)
				}
			}
		}
	}
	var missed []string
	for _, p := range prices {
		if !isServed[p.Amounts[0]] {
			missed = append(missed, p.Text)
		}
	}
	return share{len(missed), len(prices)}, listed(missed)
}

// compact drops what differs between two flattenings of the same markup: spaces, and
// the mark of a superscript.
func compact(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '^' }), "")
}

func missedTypes(rendered, served *jsonld.Graph) (share, []string) {
	all, known := typesOf(rendered), typesOf(served)
	missed := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return known[name] })
	return share{len(missed), len(all)}, listed(missed)
}

func typesOf(graph *jsonld.Graph) map[string]bool {
	types := map[string]bool{}
	for node := range graph.Nodes() {
		for _, name := range node.Types() {
			types[name] = true
		}
	}
	return types
}
