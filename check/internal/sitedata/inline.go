package sitedata

import (
	"context"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/jsonld"
)

// AllEntities returns the page's JSON-LD, Microdata and RDFa as one graph. The
// blocks of the last two follow those that site.Graph has. Its nodes are not those
// of site.Graph, unless the page has only JSON-LD.
func AllEntities(ctx context.Context, site *check.Site) *jsonld.Graph { return allEntities(ctx, site) }

var allEntities = shared(func(ctx context.Context, site *check.Site) *jsonld.Graph {
	p, graph := site.Page(ctx), site.Graph(ctx)
	inline := p.InlineData(ctx)
	if inline == nil {
		return graph
	}
	var blocks []jsonld.Block
	for script := range p.Scripts() {
		if script.Type == "application/ld+json" {
			blocks = append(blocks, jsonld.Block{Text: script.Body, Line: script.Line})
		}
	}
	for _, script := range inline {
		blocks = append(blocks, jsonld.Block{Text: script.Body, Line: script.Line})
	}
	if all, err := jsonld.Parse(ctx, p.URL(), blocks); err == nil {
		return all
	}
	return graph
})

// EntityAt is At for a place in AllEntities. Microdata and RDFa have no JSON to point into.
func EntityAt(ctx context.Context, site *check.Site, place jsonld.Place, excerpt, note string) check.Evidence {
	if place.Block >= site.Graph(ctx).Blocks() {
		place.Pointer = ""
	}
	return At(ctx, site, place, excerpt, note)
}
