package legibility

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// An entity is the JSON-LD object of an example, built member by member.
type entity struct{ members, values []string }

// newEntity starts an object. With the id of one on the page, it adds to that one.
func newEntity(typ, id string) *entity {
	e := &entity{make([]string, 0, 8), make([]string, 0, 8)}
	return e.add(`"@type": %s`, typ).addIf(fitsExample(id), `"@id": %s`, id)
}

func (e *entity) add(member string, values ...string) *entity {
	e.members, e.values = append(e.members, member), append(e.values, values...)
	return e
}

func (e *entity) addIf(needed bool, member string, values ...string) *entity {
	if needed {
		e.add(member, values...)
	}
	return e
}

// alsoTyped gives e a second type.
func (e *entity) alsoTyped(typ string) *entity {
	e.members[0], e.values = `"@type": [%s, %s]`, slices.Insert(e.values, 1, typ)
	return e
}

func (e *entity) script() string { return snippet.JSONLD(strings.Join(e.members, ",\n"), e.values...) }

// fitsExample reports whether an address is absolute and will not be cut short.
func fitsExample(address string) bool {
	return strings.HasPrefix(address, "http") && len(address) <= 200
}

// pageAddress returns the page's URL, or else the site's.
func pageAddress(ctx context.Context, site *check.Site) string {
	if address := site.Homepage(ctx).URL; fitsExample(address) {
		return address
	}
	return site.Origin(ctx) + "/"
}

// typeUnder returns the first of a node's types that descends from ancestor, or
// else ancestor.
func typeUnder(node *jsonld.Node, ancestor string) string {
	for _, name := range node.Types() {
		if name != ancestor && jsonld.IsSubtype(name, ancestor) {
			return name
		}
	}
	return ancestor
}

// extending starts an addition to a node of the page, or a new one if that is nil. Where
// it has no @id, all examples give it the same one, so that they merge.
func extending(node *jsonld.Node, typ, id string) *entity {
	if fitsExample(node.ID()) {
		id = node.ID()
	}
	return newEntity(typeUnder(node, typ), id)
}

const organizationID = "/#organization"

// organizationExample starts an addition to the site's Organization, or a new one.
func organizationExample(ctx context.Context, site *check.Site) *entity {
	org := sitedata.OwnOrganization(ctx, site)
	address := org.Text("url")
	if !fitsExample(address) {
		address = site.Origin(ctx) + "/"
	}
	return extending(org, "Organization", site.Origin(ctx)+organizationID).add(`"name": %s`, sitedata.DeclaredName(ctx, site)).add(`"url": %s`, address)
}

// offeringExample starts an addition to a Service or Product of the page, or a new one.
func offeringExample(ctx context.Context, site *check.Site, node *jsonld.Node, typ string) *entity {
	name, id := node.Text("name"), site.Origin(ctx)+"/#offering"
	// The instant check's examples give that @id to the first offering, whatever it is.
	if main := sitedata.Offering(site.Graph(ctx)); main != nil && !main.Is(typ) {
		id = site.Origin(ctx) + "/#" + strings.ToLower(typ)
	} else if node == nil {
		name = sitedata.ShownOffer(ctx, site).Name
	}
	return extending(node, typ, id).add(`"name": %s`, cmp.Or(name, "TODO: the name of what you offer"))
}

// adviseMerge says so if pasting an example would make a second entity of node.
func adviseMerge(a *assessment, node *jsonld.Node) {
	if node != nil && !fitsExample(node.ID()) {
		a.fixes = append(a.fixes, "Put the new properties in your existing "+sitedata.TypeName(node)+", not in a second one.")
	}
}

// pageName returns the page's only h1, or else its title.
func pageName(p *page.Page) string {
	name, _ := p.Title()
	for heading := range p.Headings() {
		if heading.Level == 1 {
			if heading.Text != "" && p.Count("h1") == 1 {
				name.Value = heading.Text
			}
			break
		}
	}
	if name.Value == "" || len(name.Value) > longestValue {
		return "TODO: the name of this page"
	}
	return name.Value
}

// longestValue is the most bytes of a site's text that an example takes without cutting it.
const longestValue = 200

// metaOr returns the content of the first of the named meta tags that has one which fits.
func metaOr(p *page.Page, fallback string, names ...string) string {
	for meta := range p.Metas() {
		named := slices.Contains(names, meta.Name) || slices.Contains(names, meta.Property)
		if named && len(meta.Content) <= longestValue && sitedata.IsGiven(strings.TrimSpace(meta.Content)) {
			return meta.Content
		}
	}
	return fallback
}

// siteDescription returns the front page's description. That of another page is not the site's.
func siteDescription(ctx context.Context, site *check.Site) string {
	const unknown = "TODO: what you do, and for whom"
	if site.Homepage(ctx).URL != site.Origin(ctx)+"/" {
		return unknown
	}
	return metaOr(site.Page(ctx), unknown, "description", "og:description")
}
