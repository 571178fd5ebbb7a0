package instant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/jsonld"
)

func semanticsChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "SEM-01", Title: "Valid JSON-LD", Scope: check.EachPage,
			Rule: "Pass: the page has JSON-LD and every block is strict JSON. Warn: a block does not parse. Fail: there is none. Na: an inner page has none and sells nothing.",
			Why:  "JSON-LD states facts that an agent would otherwise have to guess from prose.",
			Fix:  "Add a JSON-LD block to the HTML as served. One that a script inserts is not seen.",
		}, judgeJSONLD, pass, warn, fail, na),
		define(check.Info{
			ID: "SEM-02", Title: "Organization",
			Rule: "Pass: the site's Organization, of any subtype, has a name and a url. Warn: it lacks either. Fail: there is none.",
			Why:  "It says who is behind the site, and tells you from others of the same name.",
			Fix:  "Describe yourself as an Organization, or a subtype such as LocalBusiness, with a name and a url.",
		}, judgeOrganization, pass, warn, fail),
		define(check.Info{
			ID: "SEM-03", Title: "Offering",
			Rule: "Pass: the JSON-LD has a Product, Service, Offer, SoftwareApplication, LodgingBusiness, Restaurant, Event or Course, or a subtype. Otherwise fail.",
			Why:  "An agent matches a request against what you declare that you offer.",
			Fix:  "Describe your main offering with the type that fits it best, such as Product, Service, SoftwareApplication or Hotel.",
		}, judgeOffering, pass, fail),
		define(check.Info{
			ID: "SEM-04", Title: "WebSite",
			Rule: "Pass: the JSON-LD has a WebSite. Otherwise warn.",
			Why:  "It gives the site's name, and is where actions such as search are declared.",
			Fix:  "Add a WebSite entity with the site's name and url.",
		}, judgeWebSite, pass, warn),
	}
}

// missingMarkup is the result for something that the JSON-LD lacks.
func missingMarkup(ctx context.Context, site *check.Site, status check.Status, message, example string) check.Result {
	return check.Result{Status: status, Message: message, Example: example, Evidence: sitedata.Uncounted(site.Page(ctx), site.Graph(ctx))}
}

// withoutEntity says that an entity is not declared. It does not speak of "the JSON-LD"
// to an owner who has none.
func withoutEntity(graph *jsonld.Graph, entity, ending string) string {
	if graph.Blocks() == 0 {
		return "With no JSON-LD, the page declares no " + entity + "."
	}
	return "The JSON-LD has no " + entity + ending + "."
}

// organizationExample returns the site's own Organization with further members,
// which start with a comma. Examples share an @id, so that pasted ones merge.
func organizationExample(ctx context.Context, site *check.Site, more string, values ...string) string {
	org, home := sitedata.OwnOrganization(ctx, site), site.Origin(ctx)+"/"
	kind := "Organization"
	for _, name := range org.Types() {
		if name != "Organization" && jsonld.IsSubtype(name, "Organization") {
			kind = name
			break
		}
	}
	values = append([]string{kind, cmp.Or(org.ID(), home+"#organization"), sitedata.DeclaredName(ctx, site), home}, values...)
	return snippet.JSONLD("\"@type\": %s,\n\"@id\": %s,\n\"name\": %s,\n\"url\": %s"+more, values...)
}

// mergeAdvice tells the owner to edit a node that has no @id, since a pasted example
// would not merge with it.
func mergeAdvice(node *jsonld.Node) string {
	if node == nil || node.ID() != "" {
		return ""
	}
	return fmt.Sprintf(" Put the new properties in your %s on line %d, not in a second one.", sitedata.TypeName(node), node.Place().Line)
}

// amendOrganization gives a result a fix that adds members to the site's Organization.
func amendOrganization(ctx context.Context, site *check.Site, r check.Result, fix, more string, values ...string) check.Result {
	r.Fix, r.Example = fix+mergeAdvice(sitedata.OwnOrganization(ctx, site)), organizationExample(ctx, site, more, values...)
	return r
}

// organizationAt points at the site's Organization, and says if it may be another's.
func organizationAt(ctx context.Context, site *check.Site, org *jsonld.Node) check.Evidence {
	at := entityAt(ctx, site, org)
	if !sitedata.IsOwn(ctx, site, org) {
		at.Note += ": judged as the site's Organization, but it may be somebody else's, so describe your own"
	}
	return at
}

func entityAt(ctx context.Context, site *check.Site, node *jsonld.Node) check.Evidence {
	return sitedata.At(ctx, site, node.Place(), node.Text("name"), sitedata.TypeName(node))
}

func judgeJSONLD(ctx context.Context, site *check.Site) check.Result {
	graph := site.Graph(ctx)
	faults := graph.Errors()
	switch {
	case graph.Blocks() == 0:
		return judgeNoJSONLD(ctx, site)
	case len(faults) == 0:
		r := verdict(pass, "The page has "+prose.Count(graph.Blocks(), "JSON-LD block")+prose.Plural(graph.Blocks(), ", and it parses.", ", and all parse."))
		for node := range graph.Nodes() {
			if node.TopLevel() && len(r.Evidence) < 3 {
				r.Evidence = append(r.Evidence, entityAt(ctx, site, node))
			}
		}
		return r
	}
	broken := "The one JSON-LD block does"
	if graph.Blocks() > 1 {
		broken = fmt.Sprintf("%d of %d JSON-LD blocks %s", len(faults), graph.Blocks(), prose.Plural(len(faults), "does", "do"))
	}
	r := verdict(warn, fmt.Sprintf("%s not parse. Line %d: %s.", broken, faults[0].Line, faults[0].Reason))
	for _, fault := range faults[:min(len(faults), maxListed)] {
		r.Evidence = append(r.Evidence, check.Evidence{URL: site.Page(ctx).URL(), Line: fault.Line, Excerpt: fault.Excerpt, Note: fault.Reason})
	}
	r.Fix = "Make each block strict JSON, or remove it. Writing it with a JSON encoder, and not a text template, rules out such faults."
	return r
}

func judgeNoJSONLD(ctx context.Context, site *check.Site) check.Result {
	var r check.Result
	if !site.Inner() {
		r = missingMarkup(ctx, site, fail, "The page has no JSON-LD.", organizationExample(ctx, site, ""))
	} else if sale, sells := sitedata.Sale(ctx, site); sells {
		r = missingMarkup(ctx, site, fail, "The page sells something, but has no JSON-LD.", offeringOf(ctx, site).priced())
		r.Evidence = append(r.Evidence, sale)
	} else {
		return verdict(na, "The page has no JSON-LD, and sells nothing that would call for it.")
	}
	home := site.Page(ctx)
	for script := range home.Scripts() {
		at := check.Evidence{URL: home.URL(), Line: script.Line}
		switch {
		case strings.Contains(script.Type, "json") && strings.Contains(script.Type, "ld"):
			at.Excerpt, at.Note = script.Type, "not counted: the type must be application/ld+json"
		case !site.Inner() && strings.Contains(script.Body, "application/ld+json"):
			at.Note = "this script may add JSON-LD, which a reader that runs no scripts never sees"
		default:
			continue
		}
		r.Evidence = append(r.Evidence, at)
		break
	}
	return r
}

func judgeOrganization(ctx context.Context, site *check.Site) check.Result {
	org := sitedata.Organization(ctx, site)
	if org == nil {
		r := missingMarkup(ctx, site, fail, withoutEntity(site.Graph(ctx), "Organization", otherTypes(site.Graph(ctx))), organizationExample(ctx, site, ""))
		for node := range site.Graph(ctx).OfType("Organisation") {
			r.Evidence = append(r.Evidence, sitedata.At(ctx, site, node.Place(), "Organisation", "not counted: schema.org spells it Organization"))
			break
		}
		return r
	}
	r := passFor(sitedata.Whose(ctx, site, org), "The "+sitedata.Named(org)+" has a name and a url.", organizationAt(ctx, site, org))
	var lacks []string
	if org.Text("name") == "" {
		lacks = append(lacks, "no name")
	}
	if !org.Has("url") {
		lacks = append(lacks, "no url")
	}
	if len(lacks) > 0 {
		r.Status, r.Message = warn, "The "+sitedata.Named(org)+" has "+prose.List(lacks)+"."
		r.Evidence = slices.Concat(r.Evidence, nearProperty(ctx, site, org, "url", "website"), nearProperty(ctx, site, org, "name"))
		r = amendOrganization(ctx, site, r, "Give the site's Organization both a name and a url.", "")
	}
	return r
}

// otherTypes lists what the graph has at its top level, as the end of a sentence.
func otherTypes(graph *jsonld.Graph) string {
	var types []string
	for node := range graph.Nodes() {
		if len(types) == maxListed {
			break
		}
		if name := sitedata.TypeName(node); node.TopLevel() && name != "entity" && !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	if len(types) == 0 {
		return ""
	}
	return "; it describes " + prose.List(types)
}

func judgeOffering(ctx context.Context, site *check.Site) check.Result {
	graph := site.Graph(ctx)
	if node := sitedata.Offering(graph); node != nil {
		return verdict(pass, "The JSON-LD declares an offering: "+sitedata.Named(node)+".", entityAt(ctx, site, node))
	}
	return missingMarkup(ctx, site, fail, withoutEntity(graph, "product, service or other offering", otherTypes(graph)), offeringOf(ctx, site).named())
}

func judgeWebSite(ctx context.Context, site *check.Site) check.Result {
	for node := range site.Graph(ctx).OfType("WebSite") {
		return verdict(pass, "The JSON-LD has a "+sitedata.Named(node)+".", entityAt(ctx, site, node))
	}
	return missingMarkup(ctx, site, warn, withoutEntity(site.Graph(ctx), "WebSite", ""),
		snippet.JSONLD("\"@type\": \"WebSite\",\n\"@id\": %s,\n\"name\": %s,\n\"url\": %s", sitedata.WebSiteID(ctx, site), sitedata.DeclaredName(ctx, site), site.Origin(ctx)+"/"))
}
