package instant

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/page"
)

// wordPressAPI is the relation by which WordPress points to /wp-json/.
const wordPressAPI = "https://api.w.org/"

func judgeAPI(ctx context.Context, site *check.Site) check.Result {
	const published, linked = "The site publishes an API catalog.", "The page links to an OpenAPI document."
	catalog := site.File(ctx, "/.well-known/api-catalog")
	if catalog.Found && !catalog.Inconclusive {
		return passByFile(published, catalog)
	}
	home := site.Page(ctx)
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if link.Has("api-catalog") || link.Has("service-desc") {
			return verdict(pass, "A Link header points to a description of the API.", check.Evidence{URL: home.URL(), Header: "Link", Excerpt: link.Ref, Note: link.Rel})
		}
	}
	for link := range home.Links() {
		if isOpenAPI(link.Href) {
			return verdict(pass, linked, sitedata.LinkEvidence(home, link, ""))
		}
	}
	for link := range home.Relations() {
		if isOpenAPI(link.Href) {
			return verdict(pass, linked, check.Evidence{URL: home.URL(), Line: link.Line, Excerpt: link.Href})
		}
	}
	if catalog.Found {
		return passByFile(published, catalog)
	}
	r := noUsableFile(fail, "No API catalog or OpenAPI document is published or linked.",
		`<link rel="service-desc" type="application/json" href="TODO: the address of your OpenAPI document, which must end in openapi.json or .yaml">`, catalog)
	r.Evidence = append(r.Evidence, undescribedAPIs(ctx, site)...)
	return r
}

func isOpenAPI(href string) bool {
	return hasEnding(page.Link{Href: href}.Path(), "openapi.json", "openapi.yaml", "openapi.yml")
}

// undescribedAPIs points at the signs of an API that the rule does not count.
func undescribedAPIs(ctx context.Context, site *check.Site) (evidence []check.Evidence) {
	const isWordPress = "not counted: this is WordPress's REST API, whose index is no OpenAPI document; list it in /.well-known/api-catalog"
	home := site.Page(ctx)
	for link := range home.Relations() {
		at := check.Evidence{URL: home.URL(), Line: link.Line, Excerpt: link.Href}
		switch {
		case len(evidence) == maxListed || strings.HasPrefix(link.Href, sitedata.Todo):
			continue
		case link.Has("api-catalog") || link.Has("service-desc"):
			at.Note = "the rule counts this relation only in a Link header"
		case link.Has(wordPressAPI):
			at.Note = isWordPress
		default:
			continue
		}
		evidence = append(evidence, at)
	}
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if evidence == nil && link.Has(wordPressAPI) {
			evidence = append(evidence, check.Evidence{URL: home.URL(), Header: "Link", Excerpt: link.Ref, Note: isWordPress})
		}
	}
	return append(evidence, linkEnding(home, "not counted: the rule asks for a link to the description itself, named openapi.json or .yaml",
		"swagger.json", "swagger.yaml", "/swagger", "/swagger-ui", "/openapi", "/api", "/api-docs", "/api-reference", "/api/docs", "/graphql", "/wp-json")...)
}
