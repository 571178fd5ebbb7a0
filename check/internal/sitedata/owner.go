package sitedata

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/spelling"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// Whose says who other than the site an entity is or belongs to, as in `the brand
// "Keenedge"`. It returns "" if the entity is the site's own, or may be.
func Whose(ctx context.Context, site *check.Site, node *jsonld.Node) string {
	const maxVisited = 32
	budget := maxVisited
	return identityOf(ctx, site).whose(node, &budget)
}

// An identity is what a site is known by.
type identity struct {
	home  *page.Page
	host  string
	label string // of its domain
	title string
	// names are what it surely calls itself, and leadingName what it may.
	names       []string
	leadingName string
	// organization is one that is surely the site's, or nil.
	organization *jsonld.Node
}

var identityOf = shared(func(ctx context.Context, site *check.Site) *identity {
	home := site.Page(ctx)
	id := &identity{home: home, host: hostOf(ctx, site)}
	id.label = domainLabel(id.host)
	title, _ := home.Title()
	id.title = safetext.Clip(title.Value, maxTitle)
	if meta, _ := home.Meta("og:site_name"); IsGiven(meta.Content) {
		id.names = append(id.names, safetext.Clip(meta.Content, maxTitle))
	}
	for node := range site.Graph(ctx).OfType("WebSite") {
		if name := node.Text("name"); name != "" && node.TopLevel() {
			id.names = append(id.names, safetext.Clip(name, maxTitle))
		}
		break
	}
	if parts := titleParts(id.title); len(parts) > 0 && len(id.names) == 0 {
		if id.leadingName = parts[0]; len(parts) > 1 {
			id.names = append(id.names, parts[len(parts)-1])
		}
	}
	if org := Organization(ctx, site); org != nil && id.claims(org) {
		id.organization = org
	}
	return id
})

// claims reports whether something shows that an entity is the site itself.
func (id *identity) claims(node *jsonld.Node) bool {
	urls := declaredURLs(id.home, node)
	if publishes(node) || slices.ContainsFunc(urls, func(u *url.URL) bool { return id.isAt(u) && isRoot(u) }) {
		return true
	}
	name := safetext.Clip(node.Text("name"), maxTitle)
	if name == "" {
		return false
	}
	if id.spellsDomain(name) || id.organization != nil && isLike(name, id.organization.Text("name")) {
		return true
	}
	return slices.ContainsFunc(id.names, func(own string) bool { return isLike(name, own) })
}

// mayClaim is for an entity that a page without an Organization of its own is named after.
func (id *identity) mayClaim(node *jsonld.Node) bool {
	if id.organization != nil || id.isElsewhere(node) {
		return false
	}
	name := safetext.Clip(node.Text("name"), maxTitle)
	if node.Is("Person") {
		firstName, _, _ := strings.Cut(name, " ")
		return spelling.SameName(firstName, id.title) || len(firstName) > 3 && strings.Contains(id.label, letters(firstName))
	}
	return spelling.SameName(name, id.leadingName) && spelling.SameName(id.leadingName, name) && len(id.names) == 0
}

func isLike(a, b string) bool { return spelling.SameName(a, b) || spelling.SameName(b, a) }

func (id *identity) spellsDomain(name string) bool {
	const shortest = 4
	spelled := letters(name)
	return resembles(spelled, id.label) || len(spelled) >= shortest && strings.Contains(id.label, spelled)
}

// isAt reports whether an address is on the site's domain, or on its twin in another country.
func (id *identity) isAt(u *url.URL) bool {
	host := weburl.Key(u.Hostname())
	return host == id.host || id.label != "" && domainLabel(host) == id.label
}

func (id *identity) isElsewhere(node *jsonld.Node) bool {
	urls := declaredURLs(id.home, node)
	return len(urls) > 0 && !slices.ContainsFunc(urls, id.isAt)
}

// whose follows a node's holders, of which one that may be the site is enough.
func (id *identity) whose(node *jsonld.Node, budget *int) (owner string) {
	if *budget--; *budget < 0 || id.claims(node) {
		return ""
	}
	for property, holder := range node.Referrers() {
		role := roleOf(property, holder, node)
		switch {
		case property == "jobLocation" && id.claimsFirst(holder, "hiringOrganization"):
			return ""
		case *budget < 0, role != "" && id.mayClaim(node):
			return ""
		case role != "":
			*budget--
			owner = describe(role, node)
		default:
			if owner = id.whose(holder, budget); owner == "" {
				return id.stranger(node)
			}
		}
	}
	if owner == "" {
		return id.stranger(node)
	}
	return owner
}

// claimsFirst reports whether the first entity under a property is the site itself.
func (id *identity) claimsFirst(holder *jsonld.Node, property string) bool {
	for value := range holder.Values(property) {
		return value.Node() != nil && id.claims(value.Node())
	}
	return false
}

// stranger describes an organization whose role the site could have too, if the site
// reviews it, or its name and its address are both another's.
func (id *identity) stranger(node *jsonld.Node) string {
	for review := range node.Values("review") {
		if node.Is("Organization") && review.Node() != nil && id.claimsFirst(review.Node(), "author") {
			return describe("the reviewed business", node)
		}
		break
	}
	if !node.Is("Organization") || !id.isElsewhere(node) || node.Text("name") == "" {
		return ""
	}
	for property := range node.Referrers() {
		isListed := property == "mainEntity" || property == "item" || property == "itemListElement"
		isTrader := property == "seller" || property == "organizer" || property == "provider"
		if !isListed && (!isTrader || id.organization == nil) {
			return ""
		}
	}
	isNamed := spelling.SameName(node.Text("name"), id.title) || spelling.SameName(node.Text("name"), copyrightLine(id.home))
	if isNamed && id.organization == nil {
		return ""
	}
	return describe("the "+TypeName(node), node) + " of another site"
}

func describe(role string, node *jsonld.Node) string {
	if name := node.Text("name"); name != "" {
		return role + " " + safetext.Quote(name)
	}
	return role
}

// roleOf names the part that a node plays for its holder, if that makes it someone else.
func roleOf(property string, holder, node *jsonld.Node) string {
	switch property {
	case "brand", "manufacturer", "author", "performer", "sponsor", "funder", "director", "actor":
		return "the " + property
	case "creator", "contributor", "editor", "reviewedBy":
		return "the contributor"
	case "itemReviewed":
		return "the reviewed business"
	case "hiringOrganization", "worksFor":
		return "the employer"
	case "jobLocation":
		return "the job's location"
	case "alumniOf", "affiliation", "memberOf", "recognizedBy", "homeTeam", "awayTeam", "competitor", "productionCompany", "mentions", "citation":
		return "the " + TypeName(node)
	case "about":
		if node.Is("Organization") && holder.Is("WebSite", "AboutPage", "ContactPage") || node.Is("Service", "Product") {
			return ""
		}
		return "the subject"
	case "location", "contentLocation":
		if holder.Is("Event", "CreativeWork") {
			return "the venue"
		}
	case "publisher":
		if holder.Is("Book", "Game", "VideoGame", "Movie", "MusicAlbum") {
			return "the publisher"
		}
	case "mainEntity", "copyrightHolder":
	default:
		if node.Is("Person") && holder.Is("Article") {
			return "the person"
		}
	}
	return ""
}
