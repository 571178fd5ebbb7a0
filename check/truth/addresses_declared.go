package truth

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
)

// A role is what an address is declared to be.
type role string

const (
	logo        role = "logo"
	description role = "API description"
	endpoint    role = "agent endpoint"
	target      role = "action's target"
	ownURL      role = "url"
)

// An address is one that the site declares, on its own host.
type address struct {
	role role
	url  *url.URL
	// at finds where it is declared, which costs a pass over that document.
	at func() check.Evidence
	// mayRefuseGET is set for a form's target, and for a base below which the routes lie.
	mayRefuseGET bool
	rank         int // among those of its role
}

// declared gathers the addresses that can be tried.
type declared struct {
	site          *check.Site
	page          *url.URL
	addresses     []address
	perRole       map[role]int // kept
	weighed       map[role]int
	namesHomepage bool
	unread        []check.Evidence
}

func declaredAddresses(ctx context.Context, site *check.Site) (*declared, error) {
	found, err := manifests(ctx, site)
	d := &declared{site: site, perRole: map[role]int{}, weighed: map[role]int{}, unread: slices.Clone(found.unread)}
	d.page, _ = weburl.Parse(site.Homepage(ctx).URL)
	if d.page == nil {
		return d, err
	}
	for _, root := range found.manifests {
		d.readManifest(ctx, root)
	}
	d.readLinks(ctx)
	d.readGraph(ctx)
	return d, err
}

// choose takes the first of each role before the second of any.
func (d *declared) choose() []address {
	slices.SortStableFunc(d.addresses, func(a, b address) int { return cmp.Compare(a.rank, b.rank) })
	return d.addresses[:min(len(d.addresses), maxAddresses)]
}

// add keeps the address ref, written in the document at base, if it can be tried.
func (d *declared) add(ctx context.Context, a address, base weburl.Base, ref string) {
	if d.perRole[a.role] == maxAddresses || ref == "" || strings.ContainsAny(ref, "{}") || ctx.Err() != nil {
		return
	}
	const maxWeighed = 200 // each costs a copy of its base, and a search of robots.txt
	if d.weighed[a.role]++; d.weighed[a.role] > maxWeighed {
		return
	}
	u, err := base.Target(ref)
	if err != nil || !weburl.Same(u, d.page) {
		return
	}
	isThePage := strings.TrimSuffix(u.Path, "/") == strings.TrimSuffix(d.page.Path, "/") && (u.RawQuery == "" || u.RawQuery == d.page.RawQuery)
	switch {
	case isThePage:
		d.namesHomepage = true
	case visit.NeverAct(u) != nil, a.isPage() && !d.site.MayCrawl(ctx, u):
	case !slices.ContainsFunc(d.addresses, func(other address) bool { return *other.url == *u }):
		a.url, a.rank = u, d.perRole[a.role]
		d.addresses, d.perRole[a.role] = append(d.addresses, a), a.rank+1
	}
}

// isFrontPage reports whether u is a name for the root, which a catch-all route rightly serves.
func isFrontPage(u *url.URL) bool {
	return slices.Contains([]string{"/", "/index.html", "/index.php", "/home"}, u.Path)
}

// actingTypes are actions that a GET of their target might carry out.
var actingTypes = []string{"OrderAction", "BuyAction", "PayAction", "SubscribeAction", "UnRegisterAction", "CancelAction", "ConfirmAction", "UpdateAction", "ReactAction", "VoteAction"}

func (d *declared) readGraph(ctx context.Context) {
	graph, base := d.site.Graph(ctx), weburl.BaseAt(d.page)
	add := func(r role, value jsonld.Value, mayRefuseGET bool) {
		if ref := value.Text(); value.Node() == nil || !strings.Contains(ref, "#") { // else the id of a node that is not there
			at := func() check.Evidence { return sitedata.At(ctx, d.site, value.Place(), ref, "") }
			d.add(ctx, address{role: r, at: at, mayRefuseGET: mayRefuseGET}, base, ref)
		}
	}
	// addAll takes a value that is an address, or an object that holds one.
	addAll := func(r role, node *jsonld.Node, property string, within ...string) {
		for value := range node.Values(property) {
			method := value.Node().Text("httpMethod")
			add(r, value, false)
			for _, name := range within {
				for inner := range value.Node().Values(name) {
					add(r, inner, method != "" && !strings.EqualFold(method, "GET"))
					break
				}
			}
		}
	}
	for node := range graph.Nodes() {
		if addAll(logo, node, "logo", "url", "contentUrl"); !node.Is(actingTypes...) && isAction(node) {
			addAll(target, node, "target", "urlTemplate", "url")
		}
	}
	for node := range graph.Nodes() {
		if !node.Is("EntryPoint") && !node.Is(actingTypes...) && !isTarget(node) {
			addAll(ownURL, node, "url")
		}
	}
}

func isAction(node *jsonld.Node) bool { return node.Is("Action") || len(node.Types()) == 0 }

func isTarget(node *jsonld.Node) bool {
	for property := range node.Referrers() {
		if property == "target" {
			return true
		}
	}
	return false
}

// readLinks takes the API descriptions that the page points at.
func (d *declared) readLinks(ctx context.Context) {
	home := d.site.Page(ctx)
	add := func(ref string, at check.Evidence) {
		if u, err := home.Resolve(ref); err == nil {
			at.URL, at.Excerpt = home.URL(), ref
			d.add(ctx, address{role: description, at: func() check.Evidence { return at }}, weburl.Base{}, u.String())
		}
	}
	for _, link := range sitedata.HeaderLinks(ctx, d.site) {
		if link.Has("service-desc") || link.Has("api-catalog") {
			at := check.Evidence{URL: home.URL(), Header: "Link", Excerpt: link.Ref}
			d.add(ctx, address{role: description, at: func() check.Evidence { return at }}, weburl.BaseAt(d.page), link.Ref)
		}
	}
	for link := range home.Relations() {
		if link.Has("service-desc") || link.Has("api-catalog") || sitedata.NamesOpenAPI(link.Href) {
			add(link.Href, check.Evidence{Line: link.Line})
		}
	}
	for link := range home.Links() {
		if sitedata.NamesOpenAPI(link.Href) {
			add(link.Href, check.Evidence{Line: link.Line})
		}
	}
}

// readManifest takes the addresses of every format, since no two use a member differently.
func (d *declared) readManifest(ctx context.Context, root jsondoc.Value) {
	base := weburl.NewBase(root.URL())
	add := func(r role, v jsondoc.Value, transport jsondoc.Value) {
		isBase := slices.Contains([]string{"rest", "HTTP+JSON", "GRPC"}, transport.Text())
		d.add(ctx, address{role: r, at: func() check.Evidence { return inManifest(v) }, mayRefuseGET: isBase}, base, v.Text())
	}
	var none jsondoc.Value
	add(logo, root.Get("logo_url"), none)                                // a plugin
	add(description, root.Get("api").Get("url"), none)                   // a plugin
	add(endpoint, root.Get("url"), root.Get("preferredTransport"))       // A2A 0.3
	add(endpoint, root.Get("endpoint"), none)                            // drafts of MCP's card
	add(endpoint, root.Get("transport").Get("endpoint"), none)           // drafts of MCP's card
	add(endpoint, root.Get("transport").Get("url"), none)                // drafts of MCP's card
	add(endpoint, root.Get("access").Get("mcp_server"), none)            // index-ai
	for _, list := range [...]string{"remotes", "supportedInterfaces"} { // MCP, A2A 1.0
		for item := range root.Get(list).Items() {
			add(endpoint, item.Get("url"), item.Get("protocolBinding"))
		}
	}
	for _, services := range root.Get("ucp").Get("services").Members() {
		for service := range services.Items() {
			add(endpoint, service.Get("endpoint"), service.Get("transport"))
		}
		add(endpoint, services.Get("mcp").Get("endpoint"), none)
	}
	for set := range root.Get("linkset").Items() {
		for link := range set.Get("service-desc").Items() {
			add(description, link.Get("href"), none)
		}
	}
}
