// Package sitekind tells what kind of site a page belongs to, what it is made with,
// and whether it has anything to sell. It reads that page alone and makes no request.
package sitekind

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/safetext"
)

// The kinds of site.
const (
	Shop      = "shop"
	Service   = "service"
	Docs      = "docs"
	Publisher = "publisher"
	Public    = "public"
	Unknown   = "unknown"
)

// Traits are what a site is.
type Traits struct {
	Kind string
	// Basis says in a clause why it is of that kind.
	Basis    string
	Platform string
	// Sells means that it has something to buy, book or apply for, and Charges that
	// something has a price, which an application to an office or a school need not.
	Sells, Charges bool
	HasAPI         bool
	// Article means that the page is there to be read: a story, a post, a thread or a manual.
	Article bool
}

// Of returns a site's traits. The kind that the caller gave outranks what the page shows.
func Of(ctx context.Context, site *check.Site) Traits {
	traits, err := traitsOf(ctx, site)
	if err != nil {
		return Traits{Kind: Unknown, Basis: "the page could not be read"}
	}
	return traits
}

var traitsOf = check.Memo(func(ctx context.Context, site *check.Site) (Traits, error) {
	s, err := surveyOf(ctx, site)
	if err != nil {
		return Traits{}, err
	}
	t := Traits{Kind: site.Kind(), Basis: "it was given", Platform: s.platform.name, Article: s.article}
	if t.Kind == "" {
		t.Kind, t.Basis = s.classify(ctx, site)
	}
	t.HasAPI = s.hasAPI(t.Kind)
	if t.Kind == Shop || t.Kind == Service {
		t.Sells, t.Charges = true, true
		return t, nil
	}
	_, t.Sells = s.shownOffer(ctx, site)
	if t.Charges = t.Sells; t.Sells && t.Kind == Public {
		_, buys := s.wayTo(buy)
		_, priced := s.askingPrice(ctx, site)
		t.Charges = buys || priced
	}
	return t, nil
})

// A tally adds up the clues for one kind, and keeps the weightiest.
type tally struct {
	kind        string
	points, top int
	basis       string
}

func (t *tally) add(points int, found bool, basis string) {
	if !found {
		return
	}
	if t.points += points; points > t.top {
		t.top, t.basis = points, basis
	}
}

// addLinks adds points for each distinct link with a sign, up to most.
func (t *tally) addLinks(s *survey, of sign, each, most int) {
	if n := s.count(of); n > 0 {
		t.add(min(n*each, most), true, "it links to "+safetext.Quote(s.labels[of.index()][0].Text))
	}
}

// classify returns the kind with the most points, if that is enough to name one.
func (s *survey) classify(ctx context.Context, site *check.Site) (kind, basis string) {
	const enough = 3
	best := tally{kind: Unknown, points: enough - 1, basis: "the page does not show what the site is"}
	for _, t := range [...]tally{s.asDocs(), s.asPublic(ctx, site), s.asShop(ctx, site), s.asService(ctx, site), s.asPublisher()} {
		if t.points > best.points {
			best = t
		}
	}
	return best.kind, best.basis
}

func (s *survey) asDocs() tally {
	t := tally{kind: Docs}
	title, _ := s.page.Title()
	name := strings.ToLower(title.Value)
	hasCode := s.page.Count("pre") > 0 || s.page.Count("code") > 2
	t.add(7, s.platform.kind == Docs && !s.has(pricing) || s.platform.kind == Docs && s.isManual(), "it is made with "+s.platform.name)
	t.add(10, s.isManual(), "its address is that of a manual")
	t.add(4, strings.Contains(name, "documentation") || strings.HasSuffix(name, " docs"), "its title says so")
	t.add(2, hasCode && s.has(manual), "it shows code")
	if hasCode || s.count(manual) > 2 {
		t.addLinks(s, manual, 1, 5)
	}
	return t
}

func (s *survey) asPublic(ctx context.Context, site *check.Site) tally {
	t := tally{kind: Public}
	suffix, org := PublicDomain(s.host), sitedata.OwnOrganization(ctx, site)
	nonProfit := strings.HasPrefix(suffix, "or") || strings.HasPrefix(suffix, "asso") // anyone may register these
	t.add(12, suffix != "" && !nonProfit, "its domain is under ."+suffix)
	t.add(2, nonProfit, "its domain is under ."+suffix)
	t.add(8, org.Is("GovernmentOrganization", "GovernmentOffice", "NGO", "CollegeOrUniversity", "School", "HighSchool", "MiddleSchool", "ElementarySchool", "Library") ||
		org.Has("nonprofitStatus"), "it declares itself a "+sitedata.TypeName(org))
	const footer = 1500 // bytes of text
	end := s.page.Text()[max(len(s.page.Text())-footer, 0):]
	t.add(6, containsAny(end, "501(c)", "egistered charity", "egistered Charity", "official government website"), "it says that it is a charity or a public body")
	t.add(2, containsAny(end, " a non-profit", " a nonprofit", " a not-for-profit"), "it says that it is a non-profit")
	t.addLinks(s, civic, 2, 6)
	return t
}

func (s *survey) asShop(ctx context.Context, site *check.Site) tally {
	t := tally{kind: Shop}
	shown := sitedata.HomePrice(ctx, site)
	priced := shown.Found && !shown.Doubtful && !s.article
	t.add(8, s.platform.kind == Shop, "it is made with "+s.platform.name)
	t.add(6, sitedata.OwnOrganization(ctx, site).Is("Store", "OnlineStore"), "it declares itself a store")
	t.add(4, !s.article && s.declares("Product") && s.declares("Offer"), "it declares a Product on offer")
	t.add(3, s.has(cart), "it has a cart")
	t.add(2, s.paths[catalog.index()] >= 5 && (priced || s.has(cart)), "it links to many products")
	t.add(2, priced && (s.has(cart) || s.has(buy) || s.has(catalog)), "it shows prices")
	t.add(4, !s.article && saysAddToCart(s.page.Text()), "it has a button to buy with")
	t.add(4, priced && containsAny(s.page.Text(), "den Warenkorb", "au panier", "al carrito", "al carrello", "ao carrinho"), "it has a button to buy with")
	t.addLinks(s, catalog, 1, 4)
	return t
}

func (s *survey) asService(ctx context.Context, site *check.Site) tally {
	t := tally{kind: Service}
	provider := s.provider()
	_, offers := s.shownOffer(ctx, site)
	t.add(5, provider != nil && !provider.Is("Store", "OnlineStore"), "it declares a "+sitedata.TypeName(provider))
	t.add(3, !s.article && s.declares("Service", "SoftwareApplication", "Course", "Event"), "it declares an offering")
	t.add(4, s.has(pricing), "it links to its prices")
	t.add(1, s.paths[services.index()] >= 3, "it links to its services")
	t.addLinks(s, trial, 4, 5)
	t.addLinks(s, book, 3, 4)
	t.addLinks(s, services, 1, 4)
	t.add(2, offers, "it has something to buy or book")
	takesCalls := s.hasTelephone()
	t.add(1, takesCalls, "it gives a number to call")
	t.add(1, takesCalls && s.has(services) && !s.article, "it lists services, and a number to call")
	return t
}

func (s *survey) asPublisher() tally {
	t := tally{kind: Publisher}
	t.add(8, s.platform.kind == Publisher, "it is made with "+s.platform.name)
	t.add(6, s.declares("NewsMediaOrganization"), "it declares a NewsMediaOrganization")
	t.add(6, s.declares("DiscussionForumPosting", "QAPage") || s.paths[editorial.index()] >= 5 || s.pathHas("viewtopic.php", "showthread.php"), "it is a forum")
	t.add(2, s.declares("NewsArticle", "Recipe", "Blog"), "it declares a story, a recipe or a blog")
	// Firms keep blogs too, and to take one for a paper would set its offerings aside.
	isFirms := s.has(cart) || s.has(pricing) || s.has(trial) || s.has(book) || s.has(services) ||
		s.isInSection() && (s.declares("Organization") || strings.Contains(s.page.Text(), "Terms"))
	t.add(1, s.article, "the page is an article")
	t.add(2, s.article && !isFirms, "the page is an article, and shows nothing on sale")
	dated := min(s.page.Count("article"), s.page.Count("time"))
	t.add(2, dated >= 5 || dated >= 3 && !isFirms, "it lists dated articles")
	if s.count(editorial) > 1 { // any firm has its "News"
		t.addLinks(s, editorial, 1, 7)
	}
	return t
}

// hasAPI looks for one that answers requests. In a manual, "API" is mostly a library's.
func (s *survey) hasAPI(kind string) bool {
	if s.declares("WebAPI") {
		return true
	}
	if kind == Docs {
		return s.has(api) && containsAny(s.page.Text(), "REST", "HTTP API", "OpenAPI", "GraphQL", "curl ", "ndpoint", "API key")
	}
	return s.has(api) || kind == Service && containsAny(s.page.Text(), "REST API", "our API", "Our API")
}

func (s *survey) hasTelephone() bool {
	for link := range s.page.Links() {
		if strings.HasPrefix(link.Href, "tel:") {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// saysAddToCart reads a long text twice, and not once for each wording.
func saysAddToCart(text string) bool {
	for _, rest, found := strings.Cut(text, "dd to "); found; _, rest, found = strings.Cut(rest, "dd to ") {
		if slices.ContainsFunc([]string{"cart", "Cart", "bag", "Bag", "basket"}, func(word string) bool { return strings.HasPrefix(rest, word) }) {
			return true
		}
	}
	return strings.Contains(text, "DD TO CART")
}
