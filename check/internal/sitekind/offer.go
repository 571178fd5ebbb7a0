package sitekind

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/jsonld"
)

// Offer returns the first sign that the page offers something: an offering or a
// provider of services among its entities, a way to buy, book or apply, or a price.
// The evidence's note is a noun, such as "price". On an article, the site's menus
// and the sums in the text are no such sign.
func Offer(ctx context.Context, site *check.Site) (check.Evidence, bool) {
	s, err := surveyOf(ctx, site)
	if err != nil {
		return check.Evidence{}, false
	}
	node := sitedata.Offering(s.graph)
	if node == nil {
		node = s.provider()
	}
	if node != nil {
		return sitedata.EntityAt(ctx, site, node.Place(), node.Text("name"), sitedata.TypeName(node)), true
	}
	return s.shownOffer(ctx, site)
}

// shownOffer is Offer for what the page shows to people.
func (s *survey) shownOffer(ctx context.Context, site *check.Site) (check.Evidence, bool) {
	if evidence, ok := s.wayTo(buy, book, trial); ok {
		return evidence, true
	}
	if evidence, ok := s.askingPrice(ctx, site); ok {
		return evidence, true
	}
	if s.count(pricing) > 0 && strings.Trim(s.path, "/") == "" && !s.article {
		return sitedata.LinkEvidence(s.page, s.labels[pricing.index()][0], "link"), true
	}
	return check.Evidence{}, false
}

// wayTo returns a form, or a link outside an article, that starts one of the actions.
func (s *survey) wayTo(actions ...sign) (check.Evidence, bool) {
	for _, action := range actions {
		for form := range s.page.Forms() {
			if signsOfForm(form)&action != 0 && (action != trial || !s.article) {
				return check.Evidence{URL: s.page.URL(), Line: form.Line, Excerpt: form.Submit, Note: "form"}, true
			}
		}
		if s.count(action) > 0 && !s.article {
			return sitedata.LinkEvidence(s.page, s.labels[action.index()][0], "link"), true
		}
	}
	return check.Evidence{}, false
}

// askingPrice trusts how a sum stands only on a short page, or where something else
// speaks of selling: a long one has tables and lists of other people's prices.
func (s *survey) askingPrice(ctx context.Context, site *check.Site) (check.Evidence, bool) {
	if s.article || s.page.Words() > longRead && !s.has(cart) && !s.has(pricing) && !s.has(catalog) {
		return check.Evidence{}, false
	}
	shown := sitedata.HomePrice(ctx, site)
	if !shown.Found || shown.Doubtful || !isAskingPrice(s.page.Text(), shown, s.page.Count("article") == 1) {
		return check.Evidence{}, false
	}
	return check.Evidence{URL: s.page.URL(), Line: s.page.LineAt(shown.Offset), Excerpt: shown.Text, Note: "price"}, true
}

// isAskingPrice reports whether a sum stands as prices do: nearly alone in its line,
// after a label, or with a word that makes it a rate. One in a sentence does not, and in
// what may be a story not even as a rate.
func isAskingPrice(text string, shown sitedata.ShownPrice, mayBeStory bool) bool {
	const fewWords, sentenceWords = 3, 8
	before := strings.ToLower(strings.TrimSpace(text[strings.LastIndexByte(text[:shown.Offset], '\n')+1 : shown.Offset]))
	after, _, _ := strings.Cut(text[shown.Offset+len(shown.Text):], "\n")
	after = strings.ToLower(strings.TrimSpace(after))
	isRate := strings.HasSuffix(before, "from") || strings.HasPrefix(after, "/") || strings.HasPrefix(after, "per ")
	isStated := strings.HasSuffix(before, " costs") || strings.HasSuffix(before, " is") && startsWithPeriod(after)
	isLabelled := after == "" && strings.HasSuffix(before, ":")
	gaps := strings.Count(before+" "+after, " ")
	isTold := mayBeStory && gaps >= sentenceWords
	return (isRate || isStated) && !isTold || isLabelled || gaps < fewWords
}

func startsWithPeriod(text string) bool {
	return slices.ContainsFunc([]string{"a month", "a year", "a week", "a night", "an hour", "each"}, func(period string) bool { return strings.HasPrefix(text, period) })
}

var providerTypes = []string{"LocalBusiness", "OnlineStore", "MedicalOrganization", "EducationalOrganization", "Airline", "LibrarySystem", "SocialService"}

// provider returns an organization whose type says that it gives a service. On an
// article only a place of business does: any other is its publisher.
func (s *survey) provider() *jsonld.Node {
	for node := range s.graph.OfType(providerTypes...) {
		if !IsMentioned(node, s.article) && (!s.article || node.Is("LocalBusiness")) {
			return node
		}
	}
	return nil
}

// IsMentioned reports whether a page has an organization only as one that it reviews,
// as a person's background or, in an article, as one of a list.
func IsMentioned(node *jsonld.Node, article bool) bool {
	for property := range node.Referrers() {
		isListed := article && (property == "item" || property == "itemListElement")
		if isListed || !node.TopLevel() && slices.Contains([]string{"itemReviewed", "alumniOf", "worksFor", "affiliation", "mentions"}, property) {
			return true
		}
	}
	return false
}
