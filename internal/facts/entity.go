// Package facts derives what several built-in checks need to know about a site,
// once each, from nothing but what package check offers to any check.
package facts

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/hostname"
	"github.com/readiness/readiness/internal/safetext"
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
	if u, err := p.Resolve(text); err == nil && text != "" {
		return u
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

// Name returns the best guess at what the site calls itself, for examples and
// questions. It leaves the JSON-LD alone, so that asking never makes a check
// inconclusive; see DeclaredName.
func Name(ctx context.Context, site *check.Site) string {
	home := site.Homepage(ctx)
	host := site.Origin(ctx)
	if u, err := url.Parse(host); err == nil {
		host = hostname.Key(u.Hostname())
	}
	if meta, _ := home.Page.Meta("og:site_name"); strings.TrimSpace(meta.Content) != "" {
		return safetext.Excerpt(meta.Content, 80)
	}
	title, _ := home.Page.Title()
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(safetext.Clip(title.Value, 300), " - ", "|"), isTitleSeparator) {
		letters := strings.Map(keepAlphanumeric, strings.ToLower(part))
		if len(letters) >= 3 && sharesStem(letters, host) {
			return safetext.Excerpt(part, 80)
		}
	}
	return host
}

// DeclaredName returns the name of the site's Organization, or else Name.
func DeclaredName(ctx context.Context, site *check.Site) string {
	if name := Organization(ctx, site).Text("name"); name != "" {
		return safetext.Excerpt(name, 80)
	}
	return Name(ctx, site)
}

func isTitleSeparator(r rune) bool { return strings.ContainsRune("|–—·•:»｜", r) }

func keepAlphanumeric(r rune) rune {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
		return r
	}
	return -1
}

// sharesStem reports whether a short part of a title looks like a label of the host.
func sharesStem(letters, host string) bool {
	labels := strings.Split(strings.ReplaceAll(host, "-", ""), ".")
	for _, label := range labels[:max(len(labels)-1, 1)] {
		if len(label) > 3 && strings.Contains(letters, label) && len(letters) <= len(label)+12 || label == letters {
			return true
		}
	}
	return false
}

// At returns evidence for a place in the homepage's JSON-LD.
func At(ctx context.Context, site *check.Site, place jsonld.Place, excerpt, note string) check.Evidence {
	return check.Evidence{URL: site.Homepage(ctx).URL, Line: place.Line, Pointer: place.Pointer, Excerpt: excerpt, Note: note}
}

// TypeName returns a node's first type, or "entity".
func TypeName(node *jsonld.Node) string {
	if types := node.Types(); len(types) > 0 {
		return safetext.Excerpt(types[0], 40)
	}
	return "entity"
}
