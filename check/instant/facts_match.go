package instant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/page"
)

func judgePriceMatch(ctx context.Context, site *check.Site) check.Result {
	all := sitedata.Prices(ctx, site)
	if !slices.ContainsFunc(all, isComplete) {
		return verdict(na, "There is no complete structured price to compare.")
	}
	distinct := make([]sitedata.Price, 0, len(all))
	seen := map[price.Amount]bool{"": true}
	for _, p := range all {
		if !seen[p.Amount] {
			seen[p.Amount], distinct = true, append(distinct, p)
		}
	}
	home := site.Page(ctx)
	unseen := pricesNotShown(ctx, site, home, distinct)
	if len(unseen) == 0 {
		return agreement(ctx, site, distinct)
	}
	pricing := sitedata.ReadPricingPage(ctx, site, site.Localized())
	if unseen = pricesNotShown(ctx, site, pricing.Page, unseen); len(unseen) == 0 {
		return restingOn(pricing, agreement(ctx, site, distinct))
	}
	r := mismatch(ctx, site, unseen, home, pricing.Page)
	explainPricing(ctx, site, pricing, &r)
	return r
}

func pricesNotShown(ctx context.Context, site *check.Site, p *page.Page, prices []sitedata.Price) []sitedata.Price {
	amounts := make([]price.Amount, len(prices))
	for i, wanted := range prices {
		amounts[i] = wanted.Amount
	}
	shown := price.Shown(sitedata.PriceText(ctx, site, p), amounts)
	return slices.DeleteFunc(slices.Clone(prices), func(wanted sitedata.Price) bool {
		_, ok := shown[wanted.Amount]
		return ok
	})
}

// agreement is the pass. The rule compares numbers alone, so it says if nothing else agrees.
func agreement(ctx context.Context, site *check.Site, distinct []sitedata.Price) check.Result {
	r := verdict(pass, "The structured price "+distinct[0].String()+" also shows in the text.")
	if len(distinct) > 1 {
		r.Message = fmt.Sprintf("All %d structured prices also show in the text.", len(distinct))
	}
	items := sitedata.ComparePrices(ctx, site).Items
	for _, item := range items {
		if item.Showing != sitedata.Shown {
			r.Message += " But only the number agrees: " + item.Price.String() + " " + item.Fault() + " (see TRU-02)."
			r.Evidence = item.Evidence(ctx, site)
			return r
		}
	}
	for _, item := range items[:min(len(items), 3)] {
		r.Evidence = append(r.Evidence, item.At)
	}
	return r
}

func mismatch(ctx context.Context, site *check.Site, unseen []sitedata.Price, pages ...*page.Page) check.Result {
	r := check.Result{Status: fail}
	var declared []string
	lines := []string{"<!-- If the JSON-LD is right, show its prices. If not, correct it instead. -->"}
	for _, p := range unseen {
		if declared = append(declared, p.String()); len(r.Evidence) < maxListed {
			r.Evidence, lines = append(r.Evidence, p.At(ctx, site, "not in the visible text")), append(lines, priceLine(p))
		}
	}
	r.Message = "The structured " + prose.Plural(len(unseen), "price ", "prices ") + prose.List(declared) + prose.Plural(len(unseen), " is", " are") +
		" not in the visible text, which shows " + cmp.Or(prose.List(sitedata.PricesSeen(ctx, site, pages...)), "no price") + "."
	r.Example = strings.Join(lines, "\n")
	return r
}
