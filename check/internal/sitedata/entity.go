// Package sitedata derives what several built-in checks need to know about a site,
// once each, from nothing but what package check offers to any check.
package sitedata

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// shared is check.Memo for a computation that cannot fail. If the caller's
// context ends its result is discarded anyway, so the zero value will do.
func shared[T any](compute func(context.Context, *check.Site) T) func(context.Context, *check.Site) T {
	memo := check.Memo(func(ctx context.Context, site *check.Site) (T, error) { return compute(ctx, site), nil })
	return func(ctx context.Context, site *check.Site) T {
		value, err := memo(ctx, site)
		if err != nil && ctx.Err() == nil {
			panic(err) // compute panicked: each check that needs it has broken
		}
		return value
	}
}

// Organization returns the site's own Organization, or nil. Of several it prefers
// one whose url is on the site's host, then a top-level one, then one with both
// name and url, then the first.
func Organization(ctx context.Context, site *check.Site) *jsonld.Node { return organization(ctx, site) }

var organization = shared(func(ctx context.Context, site *check.Site) *jsonld.Node {
	var best *jsonld.Node
	bestRank, home := -1, site.Page(ctx)
	for node := range site.Graph(ctx).OfType("Organization") {
		rank := 0
		for value := range node.Values("url") {
			if u := declaredURL(home, value.Text()); u != nil && site.SameHost(ctx, u) {
				rank = 4
				break
			}
		}
		if node.TopLevel() {
			rank += 2
		}
		if node.Text("name") != "" && node.Has("url") {
			rank++
		}
		if rank > bestRank {
			best, bestRank = node, rank
		}
	}
	return best
})

// declaredURL reads a url property, in which "shop.example" means a host and
// not, as it would in a link, a path.
func declaredURL(p *page.Page, text string) *url.URL {
	if first, _, _ := strings.Cut(text, "/"); strings.Contains(strings.Trim(first, "."), ".") && !strings.Contains(first, ":") {
		text = "//" + text
	}
	// Nor is a word such as "none" a path.
	if u, err := p.Resolve(text); err == nil && (strings.Contains(text, "//") || strings.IndexAny(text, "/.#") == 0) {
		return u
	}
	return nil
}

// IsOwn reports whether an Organization is likely the site's, and not a brand or a
// performer that it mentions. Examples must not invite changes to those.
func IsOwn(ctx context.Context, site *check.Site, org *jsonld.Node) bool {
	if org.TopLevel() {
		return true
	}
	for property := range org.Referrers() {
		switch property {
		case "publisher", "provider", "seller", "author", "mainEntity", "copyrightHolder":
			return true
		}
	}
	u := declaredURL(site.Homepage(ctx).Page, org.Text("url"))
	return u != nil && site.SameHost(ctx, u)
}

// OwnOrganization returns Organization if it IsOwn, or else nil.
func OwnOrganization(ctx context.Context, site *check.Site) *jsonld.Node {
	if org := Organization(ctx, site); org != nil && IsOwn(ctx, site, org) {
		return org
	}
	return nil
}

var offeringTypes = []string{"Product", "Service", "Offer", "SoftwareApplication", "LodgingBusiness", "Restaurant", "Event", "Course"}

// Offering returns the first entity that is something on offer, or nil.
func Offering(graph *jsonld.Graph) *jsonld.Node {
	for node := range graph.OfType(offeringTypes...) {
		if slices.ContainsFunc(node.Types(), isOfferingType) {
			return node
		}
	}
	return nil
}

func isOfferingType(name string) bool {
	under := func(ancestor string) bool { return jsonld.IsSubtype(name, ancestor) }
	// These two descend from Event, but nobody can attend or buy them.
	return slices.ContainsFunc(offeringTypes, under) && !under("PublicationEvent") && !under("UserInteraction")
}

// At returns evidence for a place in the homepage's JSON-LD.
func At(ctx context.Context, site *check.Site, place jsonld.Place, excerpt, note string) check.Evidence {
	return check.Evidence{URL: site.Homepage(ctx).URL, Line: place.Line, Pointer: place.Pointer, Excerpt: excerpt, Note: note}
}

// Uncounted says where else an owner may think that missing JSON-LD is: in a
// broken block, or in other markup.
func Uncounted(home *page.Page, graph *jsonld.Graph) (evidence []check.Evidence) {
	if faults := graph.Errors(); len(faults) > 0 {
		note := "nothing in this JSON-LD block counts, as it does not parse: " + faults[0].Reason
		evidence = append(evidence, check.Evidence{URL: home.URL(), Line: faults[0].Line, Excerpt: faults[0].Excerpt, Note: note})
	}
	if home.HasMicrodata() {
		evidence = append(evidence, check.Evidence{URL: home.URL(), Note: "the page has Microdata, which this method does not count"})
	}
	if home.HasRDFa() {
		evidence = append(evidence, check.Evidence{URL: home.URL(), Note: "the page has RDFa, which this method does not count"})
	}
	return evidence
}

// Named returns a node's type, with its name if it has one.
func Named(node *jsonld.Node) string {
	if name := node.Text("name"); name != "" {
		return TypeName(node) + " " + safetext.Quote(name)
	}
	return TypeName(node)
}

// TypeName returns a node's first type, or "entity".
func TypeName(node *jsonld.Node) string {
	if types := node.Types(); len(types) > 0 {
		return safetext.Excerpt(types[0], 40)
	}
	return "entity"
}
