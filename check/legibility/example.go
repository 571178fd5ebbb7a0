package legibility

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/safetext"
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

// organizationExample starts an addition to the site's Organization, or a new one
// of the given type. All examples give a new one the same @id, so that they merge.
func organizationExample(ctx context.Context, site *check.Site, typ string) *entity {
	org := sitedata.OwnOrganization(ctx, site)
	id := org.ID()
	if org == nil {
		id = site.Origin(ctx) + "/#organization"
	}
	address := org.Text("url")
	if !fitsExample(address) {
		address = site.Origin(ctx) + "/"
	}
	return newEntity(typeUnder(org, typ), id).add(`"name": %s`, sitedata.DeclaredName(ctx, site)).add(`"url": %s`, address)
}

// serviceExample starts an addition to a Service of the page, or a new one.
func serviceExample(ctx context.Context, site *check.Site, service *jsonld.Node) *entity {
	id, name := service.ID(), service.Text("name")
	if service == nil {
		id = site.Origin(ctx) + "/#service"
	}
	if name == "" {
		name = "The name of your service"
	}
	return newEntity(typeUnder(service, "Service"), id).add(`"name": %s`, name)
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
	return cmp.Or(safetext.Clip(name.Value, 100), "The name of this page")
}

// metaOr returns the content of the first of the named meta tags that has one.
func metaOr(p *page.Page, fallback string, names ...string) string {
	for meta := range p.Metas() {
		if (slices.Contains(names, meta.Name) || slices.Contains(names, meta.Property)) && strings.TrimSpace(meta.Content) != "" {
			return meta.Content
		}
	}
	return fallback
}
