package publish

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// A statement is what a page's structured data and headers say of it.
type statement struct {
	// kind is a node's type, or "".
	kind string
	// The dates are zero if they are not given, or are in the future.
	modified, published, lastModified time.Time
	// crumbs are the addresses in its breadcrumbs, from the top down.
	crumbs []string
	// siteName is what it calls the site.
	siteName string
}

func readStatement(ctx context.Context, p *visit.Page, now time.Time) (s statement) {
	var blocks []jsonld.Block
	for _, script := range slices.Concat(slices.Collect(p.HTML.Scripts()), p.HTML.InlineData(ctx)) {
		if script.Type == "application/ld+json" {
			blocks = append(blocks, jsonld.Block{Text: script.Body})
		}
	}
	graph, _ := jsonld.Parse(ctx, p.Reply.URL, blocks) // a nil graph is empty
	meta := func(name string) string {
		m, _ := p.HTML.Meta(name)
		return m.Content
	}
	s.modified, s.published = pastDate(meta("article:modified_time"), now), pastDate(meta("article:published_time"), now)
	products := 0
	for n := range graph.Nodes() {
		if n.Is("Product") && n.TopLevel() {
			products++
		}
		if n.Is("Article") && n.TopLevel() {
			s.kind = "article"
		}
		if n.Is("WebSite") {
			s.siteName = cmp.Or(s.siteName, n.Text("name"))
		}
		if !n.Is("Review", "Comment", "MediaObject") {
			s.modified, s.published = later(s.modified, pastDate(n.Text("dateModified"), now)), later(s.published, pastDate(n.Text("datePublished"), now))
		}
		if n.Is("BreadcrumbList") && s.crumbs == nil {
			s.crumbs = crumbsOf(n, p.HTML)
		}
	}
	if s.kind == "" && (products == 1 || meta("og:type") == "product") {
		s.kind = "product"
	}
	s.siteName = safetext.Excerpt(cmp.Or(s.siteName, meta("og:site_name")), maxTitle)

	// A server that makes the page on request gives the time of the request.
	const aMoment = 5 * time.Second
	s.lastModified = pastDate(p.Reply.Header.Get("Last-Modified"), now)
	if sent, ok := date.Parse(p.Reply.Header.Get("Date")); ok && sent.Sub(s.lastModified) < aMoment || time.Since(s.lastModified).Abs() < aMoment {
		s.lastModified = time.Time{}
	}
	return s
}

func pastDate(text string, now time.Time) time.Time {
	t, _ := date.Parse(text)
	return past(t, now)
}

// past returns t in whole seconds, or zero if it has not come yet.
func past(t, now time.Time) time.Time {
	if t.After(now.Add(clockSkew)) {
		return time.Time{}
	}
	return t.UTC().Truncate(time.Second)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func crumbsOf(list *jsonld.Node, p *page.Page) (addresses []string) {
	const maxCrumbs = 20
	var items []*jsonld.Node
	for value := range list.Values("itemListElement") {
		if len(items) < maxCrumbs {
			items = append(items, value.Node())
		}
	}
	position := func(item *jsonld.Node) int {
		n, _ := strconv.Atoi(item.Text("position"))
		return n
	}
	slices.SortStableFunc(items, func(a, b *jsonld.Node) int { return cmp.Compare(position(a), position(b)) })
	for _, item := range items {
		for value := range item.Values("item") {
			ref := cmp.Or(value.Text(), value.Node().Text("url"), value.Node().ID())
			if u, err := p.Resolve(ref); ref != "" && err == nil {
				u.Fragment = ""
				addresses = append(addresses, u.String())
			}
			break
		}
	}
	return addresses
}
