// Package sitedata derives what several built-in checks need to know about a site,
// once each, from nothing but what package check offers to any check.
package sitedata

import (
	"context"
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

// fromGraph is shared for a value that is zero without JSON-LD, as on most pages of a crawl.
func fromGraph[T any](compute func(context.Context, *check.Site) T) func(context.Context, *check.Site) T {
	memo := shared(compute)
	return func(ctx context.Context, site *check.Site) (value T) {
		if site.Graph(ctx).Blocks() == 0 {
			return value
		}
		return memo(ctx, site)
	}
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

// Todo starts each value that an example leaves for the owner to fill in.
const Todo = "TODO: "

// IsGiven reports whether a text is neither blank nor left as our examples write it.
func IsGiven(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && !strings.HasPrefix(text, "TODO:")
}

// WebSiteID returns the @id by which an example extends the site's WebSite.
func WebSiteID(ctx context.Context, site *check.Site) string {
	for node := range site.Graph(ctx).OfType("WebSite") {
		if node.ID() != "" {
			return node.ID()
		}
	}
	return site.Origin(ctx) + "/#website"
}
