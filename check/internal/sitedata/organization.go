package sitedata

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/spelling"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// The reasons to take an Organization for the site's, each outweighing all before it.
const (
	hasNameAndURL = 1 << iota
	isTopLevel
	isNamedInTitle
	isPublisher
	isOnHost
	isAtRoot
)

// Organization returns the Organization that the scoring method judges, or nil. Of
// several it prefers one whose url is on the site's host, at its root before a deeper
// path; then the publisher; then one named in the title or og:site_name; then a
// top-level one; then one with both name and url; then the first.
func Organization(ctx context.Context, site *check.Site) *jsonld.Node { return organization(ctx, site) }

var organization = fromGraph(func(ctx context.Context, site *check.Site) (best *jsonld.Node) {
	const maxNamesCompared = 100
	candidates := slices.Collect(site.Graph(ctx).OfType("Organization"))
	if len(candidates) == 1 {
		return candidates[0]
	}
	bestRank, compared, places := -1, 0, NamePlaces(site.Page(ctx))
	for _, node := range candidates {
		if ctx.Err() != nil {
			break
		}
		rank := rankOrganization(ctx, site, node)
		if rank|isNamedInTitle > bestRank && compared < maxNamesCompared {
			compared++
			if _, _, ok := NamedIn(node, places); ok {
				rank |= isNamedInTitle
			}
		}
		if rank > bestRank {
			best, bestRank = node, rank
		}
	}
	return best
})

func rankOrganization(ctx context.Context, site *check.Site, node *jsonld.Node) (rank int) {
	for _, u := range declaredURLs(site.Homepage(ctx).Page, node) {
		if site.SameHost(ctx, u) {
			if rank |= isOnHost; isRoot(u) {
				rank |= isAtRoot
			}
		}
	}
	if publishes(node) {
		rank |= isPublisher
	}
	if node.TopLevel() {
		rank |= isTopLevel
	}
	if node.Text("name") != "" && node.Has("url") {
		rank |= hasNameAndURL
	}
	return rank
}

func isRoot(u *url.URL) bool { return (u.Path == "" || u.Path == "/") && u.RawQuery == "" }

// publishes reports whether a node is the publisher of the site or the page, and not of
// a book or a game that the page is about.
func publishes(node *jsonld.Node) bool {
	for property, holder := range node.Referrers() {
		if property == "publisher" && (holder.Is("WebSite", "WebPage", "Blog") || holder.Is("Article", "Review", "Recipe") && isThePage(holder)) {
			return true
		}
	}
	return false
}

func isThePage(work *jsonld.Node) bool {
	for property := range work.Referrers() {
		return work.TopLevel() || property == "mainEntity"
	}
	return true
}

// declaredURLs reads the first few values of a node's url, in which "shop.example"
// means a host and not, as it would in a link, a path.
func declaredURLs(p *page.Page, node *jsonld.Node) (urls []*url.URL) {
	const most = 8
	read := 0
	for value := range node.Values("url") {
		if read++; read > most {
			break
		}
		text := value.Text()
		if first, _, _ := strings.Cut(text, "/"); strings.Contains(strings.Trim(first, "."), ".") && !strings.Contains(first, ":") {
			text = "//" + text
		}
		// Nor is a word such as "none" a path.
		if u, err := p.Resolve(text); err == nil && (strings.Contains(text, "//") || strings.IndexAny(text, "/.#") == 0) {
			urls = append(urls, u)
		}
	}
	return urls
}

// NamePlaces returns the title and the og:site_name, of which a theme and a plugin
// may each write one.
func NamePlaces(home *page.Page) (places []check.Evidence) {
	const most = 4
	if title, _ := home.Title(); IsGiven(title.Value) {
		places = append(places, check.Evidence{URL: home.URL(), Line: title.Line, Excerpt: title.Value, Note: "the title"})
	}
	for meta := range home.Metas() {
		if isOpenGraph(meta, "og:site_name") && len(places) < most {
			places = append(places, check.Evidence{URL: home.URL(), Line: meta.Line, Excerpt: meta.Content, Note: "og:site_name"})
		}
	}
	return places
}

// OpenGraph returns the first meta tag of that name that has some content.
func OpenGraph(p *page.Page, name string) (page.Meta, bool) {
	for meta := range p.Metas() {
		if isOpenGraph(meta, name) {
			return meta, true
		}
	}
	return page.Meta{}, false
}

func isOpenGraph(meta page.Meta, name string) bool {
	return (meta.Property == name || meta.Name == name) && IsGiven(meta.Content)
}

// NamedIn returns the first of a node's names that is in one of the places, and the place.
func NamedIn(node *jsonld.Node, places []check.Evidence) (name jsonld.Value, place check.Evidence, ok bool) {
	// An entity may have a name in each language, but each costs a pass over the title.
	const maxNames = 16
	tried := 0
	for name := range node.Values("name") {
		if tried++; tried > maxNames {
			break
		}
		for _, place := range places {
			if spelling.SameName(name.Text(), place.Excerpt) {
				return name, place, true
			}
		}
	}
	return name, place, false
}

// IsOwn reports whether an Organization is likely the site's, and not a brand or a
// performer that it mentions. Examples must not invite changes to those.
func IsOwn(ctx context.Context, site *check.Site, org *jsonld.Node) bool {
	if Whose(ctx, site, org) != "" {
		return false
	}
	for property := range org.Referrers() {
		switch property {
		case "publisher", "provider", "seller", "mainEntity", "copyrightHolder":
			return true
		}
	}
	return org.TopLevel() || identityOf(ctx, site).claims(org)
}

// OwnOrganization returns Organization if it IsOwn, or else nil.
func OwnOrganization(ctx context.Context, site *check.Site) *jsonld.Node {
	return ownOrganization(ctx, site)
}

var ownOrganization = fromGraph(func(ctx context.Context, site *check.Site) *jsonld.Node {
	if org := Organization(ctx, site); org != nil && IsOwn(ctx, site, org) {
		return org
	}
	return nil
})
