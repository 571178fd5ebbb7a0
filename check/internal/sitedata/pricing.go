package sitedata

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/spelling"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// PricingLink returns the likeliest link to a pricing page on the same host, and its
// target, which is "" if there is none. local also accepts the page's own language.
func PricingLink(ctx context.Context, site *check.Site, local bool) (link page.Link, target string) {
	found := pricingLinks[local](ctx, site)
	return found.link, found.target
}

type pricingLink struct {
	link   page.Link
	target string
}

var pricingLinks = map[bool]func(context.Context, *check.Site) pricingLink{
	false: shared(func(ctx context.Context, site *check.Site) pricingLink { return findPricingLink(ctx, site, false) }),
	true:  shared(func(ctx context.Context, site *check.Site) pricingLink { return findPricingLink(ctx, site, true) }),
}

// How likely a link is to lead to the pricing page, the least first.
const (
	inLongerText = iota + 1
	inLongerSegment
	wholeText
	wholeSegment
)

func findPricingLink(ctx context.Context, site *check.Site, local bool) (best pricingLink) {
	const maxResolved = 1000
	top, resolved, matcher := 0, 0, Keywords(ctx, site)
	for _, l := range Links(ctx, site) {
		if top == wholeSegment || resolved == maxResolved || ctx.Err() != nil {
			break
		}
		rank := l.pricingRank(matcher, local)
		if rank <= top {
			continue
		}
		resolved++
		if u := otherPage(ctx, site, l.Href); u != nil && !visit.CouldAct(u) {
			best, top = pricingLink{l.Link, u.String()}, rank
		}
	}
	return best
}

func (l Link) pricingRank(matcher *keyword.Matcher, local bool) int {
	isKeyword := func(text string) bool {
		english, other := matcher.Match(text)
		return Topics{english, other}.Has(keyword.Pricing, local) && isOneWord(text)
	}
	inText, inPath := l.InText.Has(keyword.Pricing, local), l.InPath.Has(keyword.Pricing, local)
	if inPath {
		for segment := range strings.SplitSeq(l.Path(), "/") {
			if isKeyword(strings.TrimSuffix(segment, path.Ext(segment))) {
				return wholeSegment
			}
		}
	}
	switch {
	case inText && isKeyword(l.Text):
		return wholeText
	case inPath:
		return inLongerSegment
	case inText:
		return inLongerText
	}
	return 0
}

// isOneWord allows the word to be repeated, as an aria-label does.
func isOneWord(text string) bool {
	const longestWords = 48
	if len(text) > longestWords {
		return false
	}
	return len(slices.CompactFunc(wordsOf(text), strings.EqualFold)) == 1
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return spelling.Fold(r) == ' ' })
}

// otherPage resolves a link to a page of the same host that is not the homepage, or
// returns nil. The addresses that redirected to the homepage are the homepage too.
func otherPage(ctx context.Context, site *check.Site, href string) *url.URL {
	home := site.Homepage(ctx)
	u, err := home.Page.Resolve(href)
	if err != nil || weburl.Normalize(u) != nil || !site.SameHost(ctx, u) || slices.Contains(home.Via(), u.String()) {
		return nil
	}
	if self, err := weburl.Parse(home.URL); err != nil || u.RequestURI() == self.RequestURI() {
		return nil
	}
	return u
}

// A PricingPage is the one further page on which prices are looked for. Its Page is
// empty if none is Linked, or if the link led to no page of the site.
type PricingPage struct {
	check.Document
	Linked bool
}

// Outcome says what became of a page that is Linked.
func (p PricingPage) Outcome() check.Evidence {
	return check.Evidence{URL: p.URL, Note: "the pricing page: " + cmp.Or(p.Problem, "read")}
}

// ReadPricingPage follows the PricingLink. local is as for that.
func ReadPricingPage(ctx context.Context, site *check.Site, local bool) PricingPage {
	var target string
	if !site.Inner() {
		_, target = PricingLink(ctx, site, local)
	}
	if target == "" {
		return PricingPage{Document: check.Document{Page: new(page.Page)}}
	}
	doc := site.Document(ctx, target)
	if IsUnrecorded(doc.File) {
		if first := firstPricingTarget(ctx, site, local); first != "" {
			if recorded := site.Document(ctx, first); !IsUnrecorded(recorded.File) {
				doc, target = recorded, first
			}
		}
	}
	if problem := whyNoPage(ctx, site, doc); problem != "" {
		doc = check.Document{File: check.File{Problem: problem}, Page: new(page.Page)}
		doc.URL = target
	}
	return PricingPage{doc, true}
}

// firstPricingTarget returns the page that the first release took, and so recorded: that
// of the first link with the keyword in its path, or else in its text.
func firstPricingTarget(ctx context.Context, site *check.Site, local bool) (byText string) {
	for _, l := range Links(ctx, site) {
		inPath := l.InPath.Has(keyword.Pricing, local)
		if !inPath && (byText != "" || !l.InText.Has(keyword.Pricing, local)) {
			continue
		}
		switch u := otherPage(ctx, site, l.Href); {
		case u == nil || visit.CouldAct(u):
		case inPath:
			return u.String()
		default:
			byText = u.String()
		}
	}
	return byText
}

// whyNoPage says why a 200 is not a page of the site, or returns "".
func whyNoPage(ctx context.Context, site *check.Site, doc check.Document) string {
	if !doc.Found {
		return ""
	}
	if final, err := weburl.Parse(doc.URL); err != nil || !site.SameHost(ctx, final) {
		return "redirects to another host, " + doc.URL
	}
	// The bytes of a PDF or an image hold "$1" by chance.
	if !sniff.IsHTML(doc.Body) && !sniff.IsText(doc.Body) {
		return "is a PDF or another binary file, not a web page"
	}
	if missing := Missing(ctx, site); missing.URL != doc.URL && doc.Body != "" && missing.SameBytes(doc.Reply) {
		return "answered 200 with the same bytes as a path that does not exist"
	}
	return ""
}
