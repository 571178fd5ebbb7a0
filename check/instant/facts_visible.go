package instant

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

// A pricingPage is the one further page on which prices are looked for.
type pricingPage struct {
	check.Document
	linked bool
}

func readPricingPage(ctx context.Context, site *check.Site) pricingPage {
	_, target := sitedata.PricingLink(ctx, site, site.Localized())
	if target == "" {
		return pricingPage{Document: check.Document{Page: new(page.Page)}}
	}
	doc := site.Document(ctx, target)
	if problem := whyNoPage(ctx, site, doc); problem != "" {
		doc = check.Document{File: check.File{Problem: problem}, Page: new(page.Page)}
		doc.URL = target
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
	if missing := sitedata.Missing(ctx, site); missing.URL != doc.URL && doc.Body != "" && missing.SameBytes(doc.Reply) {
		return "answered 200 with the same bytes as a path that does not exist"
	}
	return ""
}

// supports returns a pass that rests on the pricing page, marked if that was read in part.
func (p pricingPage) supports(r check.Result) check.Result {
	if r.Inconclusive = p.Inconclusive; r.Inconclusive {
		r.Evidence = append(r.Evidence, p.Evidence())
	}
	return r
}

// explain adds to a failure what became of the pricing page.
func (p pricingPage) explain(ctx context.Context, site *check.Site, r *check.Result) {
	r.Inconclusive = p.Inconclusive
	if p.linked {
		r.Evidence = append(r.Evidence, check.Evidence{URL: p.URL, Note: "the pricing page: " + cmp.Or(p.Problem, "read")})
	} else if link, target := sitedata.PricingLink(ctx, site, true); target != "" {
		r.Evidence = append(r.Evidence, sitedata.LinkEvidence(site.Page(ctx), link, localOnly))
	}
}

const localOnly = "this link would count with localized keywords (--localized); the published rule knows only English words"

func judgeVisiblePrice(ctx context.Context, site *check.Site) check.Result {
	if shown := sitedata.HomePrice(ctx, site); shown.Found {
		return priceShown(site.Page(ctx), "homepage", shown)
	}
	pricing := readPricingPage(ctx, site)
	if shown := sitedata.PriceOn(ctx, pricing.Page); shown.Found {
		return pricing.supports(priceShown(pricing.Page, "pricing page", shown))
	}
	r := verdict(fail, "The homepage shows no price, and links to no pricing page.")
	if pricing.Found {
		r.Message = "Neither the homepage nor the pricing page shows a price without JavaScript."
	} else if pricing.linked {
		r.Message = "The homepage shows no price, and its pricing page could not be used (" + safetext.Excerpt(pricing.Problem, 120) + ")."
	}
	pricing.explain(ctx, site, &r)
	sample, prices := "$49", sitedata.Prices(ctx, site)
	if i := slices.IndexFunc(prices, isComplete); i >= 0 {
		sample = priceAsText(prices[i].Amount, prices[i].Currency)
	}
	r.Example = snippet.Markup("<p>From %s</p>", sample)
	return r
}

func priceShown(p *page.Page, where string, shown sitedata.ShownPrice) check.Result {
	at := check.Evidence{URL: p.URL(), Line: p.LineAt(shown.Offset), Excerpt: excerptAround(p.Text(), shown.Offset, len(shown.Text))}
	what := "a price"
	if shown.Doubtful {
		what, at.Note = "a sum of money", "counted, as any number with a currency is, but it may not be the price of anything"
	}
	return verdict(pass, "The "+where+" shows "+what+": "+safetext.Quote(shown.Text)+".", at)
}

// excerptAround returns a span with some of its own line of text on each side.
func excerptAround(text string, offset, length int) string {
	before, after := sitedata.Beside(text, offset, length)
	return before + strings.ToValidUTF8(text[offset:min(offset+length, len(text))], "") + after
}

func judgePriceMatch(ctx context.Context, site *check.Site) check.Result {
	all := sitedata.Prices(ctx, site)
	if !slices.ContainsFunc(all, isComplete) {
		return verdict(na, "There is no complete structured price to compare.")
	}
	var distinct []sitedata.Price
	seen := map[price.Amount]bool{"": true}
	for _, p := range all {
		if !seen[p.Amount] {
			seen[p.Amount], distinct = true, append(distinct, p)
		}
	}
	home := site.Page(ctx)
	r := verdict(pass, "The structured price "+spellPrice(distinct[0])+" also shows in the text.")
	if len(distinct) > 1 {
		r.Message = fmt.Sprintf("All %d structured prices also show in the text.", len(distinct))
	}
	unseen := pricesNotShown(ctx, home, distinct, &r)
	if len(unseen) == 0 {
		return r
	}
	pricing := readPricingPage(ctx, site)
	if unseen = pricesNotShown(ctx, pricing.Page, unseen, &r); len(unseen) == 0 {
		return pricing.supports(r)
	}
	r = mismatch(ctx, site, unseen, home, pricing.Page)
	pricing.explain(ctx, site, &r)
	return r
}

// pricesNotShown returns the prices that p does not show, and adds evidence to r for
// some that it does.
func pricesNotShown(ctx context.Context, p *page.Page, prices []sitedata.Price, r *check.Result) (unseen []sitedata.Price) {
	amounts := make([]price.Amount, len(prices))
	for i, wanted := range prices {
		amounts[i] = wanted.Amount
	}
	text := sitedata.PriceText(ctx, p)
	shown := price.Shown(text, amounts)
	for _, wanted := range prices {
		if offset, ok := shown[wanted.Amount]; !ok {
			unseen = append(unseen, wanted)
		} else if len(r.Evidence) < 3 {
			offset, note := bestPlaceOf(text, wanted, offset)
			r.Evidence = append(r.Evidence, check.Evidence{URL: p.URL(), Line: p.LineAt(offset), Excerpt: excerptAround(p.Text(), offset, 0), Note: note})
		}
	}
	return unseen
}

// bestPlaceOf looks for a better place than the first at which a price's number shows.
// The rule compares numbers alone, so the note says if nothing else agrees.
func bestPlaceOf(text price.Text, wanted sitedata.Price, first int) (offset int, note string) {
	const maxRead = 200
	offset, note = first, "counted for the number "+safetext.Excerpt(string(wanted.Amount), 30)+", but no currency is beside it here"
	if wanted.Amount == "0" && strings.EqualFold(text.Value[first:min(first+len("free"), len(text.Value))], "free") {
		note = `the word "free" shows 0`
	}
	read := 0
	for match := range price.Visible(text) {
		if read++; read > maxRead {
			break
		}
		if !slices.Contains(match.Amounts, wanted.Amount) {
			continue
		}
		code := sitedata.StatedCurrency(match.Text)
		if code == "" || !sitedata.IsCurrencyCode(wanted.Currency) || code == wanted.Currency {
			return match.Offset, "shows " + spellPrice(wanted)
		}
		offset, note = match.Offset, "counted, but the page gives it in "+code+" and the JSON-LD in "+wanted.Currency
	}
	return offset, note
}

func mismatch(ctx context.Context, site *check.Site, unseen []sitedata.Price, pages ...*page.Page) check.Result {
	r := check.Result{Status: fail}
	var declared, lines []string
	for _, p := range unseen {
		if declared = append(declared, spellPrice(p)); len(r.Evidence) < maxListed {
			r.Evidence = append(r.Evidence, priceAt(ctx, site, p, "not in the visible text"))
			lines = append(lines, snippet.Markup("<p>%s: %s</p>", cmp.Or(p.Node.Text("name"), "Price"), priceAsText(p.Amount, p.Currency)))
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
		for match := range price.Visible(sitedata.PriceText(ctx, p)) {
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
