package protocol

import (
	"context"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
)

func catalogCheck() check.Check {
	return define(check.Info{
		ID: "PRO-07", Title: "API catalog",
		Rule: "Reads /.well-known/api-catalog and any that rel=api-catalog names. Pass: a linkset that lists an API or another catalog. " +
			"Warn: it is not served as application/linkset+json. Fail: another shape, no API, or a dead pointer. NA: there is none.",
		Why:    "The catalog is the standard way from a domain to its APIs and their descriptions.",
		Fix:    "Serve a linkset as application/linkset+json. Each relation holds an array of objects with an href.",
		Source: "RFC 9727; RFC 9264",
	}, resultOf(apiCatalog), fixed(`{
  "linkset": [{
    "anchor": "TODO: the API's base URL",
    "service-desc": [{"href": "TODO: the URL of its OpenAPI document"}],
    "service-doc": [{"href": "TODO: the URL of its documentation"}]
  }]
}`))
}

// apiCatalog leads to descriptions of APIs.
var apiCatalog = check.Memo(func(ctx context.Context, site *check.Site) (finding, error) {
	home, err := announcements(ctx, site)
	r := home.review(site)
	var descriptions []lead
	r.each(ctx, orGuess(site.Origin(ctx), home.catalogs, wellKnown+"api-catalog"), func(file check.File, root jsondoc.Value) {
		r.labelled(file, "application/linkset+json")
		descriptions = r.readLinkset(root.Get("linkset"), descriptions)
	})
	return finding{r.result("The API catalog", "There is no API catalog."), descriptions, r.unread}, err
})

func (r *review) readLinkset(linkset jsondoc.Value, descriptions []lead) []lead {
	links, errors, tries := 0, r.Errors, 0
	r.Filled(linkset)
	for set := range r.objects(linkset) {
		for rel, targets := range set.Members() {
			if rel == "anchor" {
				r.Is(targets, jsondoc.String)
				continue
			}
			r.Is(targets, jsondoc.Array)
			for target := range r.objects(targets) {
				href := target.Get("href")
				if r.Text(href) == "" || rel != "item" && rel != "service-desc" && rel != "service-doc" && rel != "api-catalog" {
					continue
				}
				if links++; rel == "service-desc" && tries < 4*maxLeads { // a place costs a pass over the document
					l := leadAt(href)
					l.mediaType = target.Get("type").Text()
					descriptions, tries = follow(descriptions, l), tries+1
				}
			}
		}
	}
	if links == 0 && r.Errors == errors {
		r.Fail(linkset, "lists no API: it has no item, service-desc, service-doc or api-catalog link")
	}
	r.describe(check.Evidence{URL: linkset.URL()}, "an API catalog with "+prose.Count(links, "link"))
	return descriptions
}
