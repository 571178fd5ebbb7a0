package instant

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/facts"
	"github.com/readiness/readiness/internal/hostname"
	"github.com/readiness/readiness/internal/keyword"
	"github.com/readiness/readiness/internal/prose"
	"github.com/readiness/readiness/internal/safetext"
	"github.com/readiness/readiness/internal/snippet"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

func entityChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "ENT-01", Title: "Consistent name",
			Rule: "Pass: the Organization's name, less its legal form and whatever its case, accents and punctuation, is in the title or og:site_name. Otherwise warn. Na: there is no Organization.",
			Why:  "One name everywhere lets an agent be sure that the page and the entity are the same.",
			Fix:  "Use the same name in the Organization and in the title or og:site_name. A formal name can go in legalName.",
		}, judgeName, pass, warn, na),
		define(check.Info{
			ID: "ENT-02", Title: "Machine-readable contact",
			Rule: "Pass: an entity has an email, telephone or contactPoint. Warn: there are only mailto: or tel: links. Otherwise fail.",
			Why:  "An agent can pass on a way to reach you only if it is sure that it is yours.",
			Fix:  "Add an email, a telephone or a contactPoint to your Organization.",
		}, judgeContact, pass, warn, fail),
		define(check.Info{
			ID: "ENT-03", Title: "Official profiles",
			Rule: "Pass: one entity's sameAs lists two distinct http(s) URLs. Warn: one. Otherwise fail.",
			Why:  "Profiles elsewhere tie the site to records that an agent already knows.",
			Fix:  "List at least two official profiles in your Organization's sameAs, as full URLs.",
		}, judgeProfiles, pass, warn, fail),
		define(check.Info{
			ID: "ENT-04", Title: "Logo",
			Rule: "Pass: the site's Organization has a logo, or the page an og:image. Otherwise fail.",
			Why:  "Assistants show it beside what they say about you.",
			Fix:  "Add a logo to your Organization, or an og:image to the page.",
		}, judgeLogo, pass, fail),
		define(check.Info{
			ID: "ENT-05", Title: "Location or service area",
			Rule: "Pass: an entity has an address, areaServed or geo. Otherwise warn.",
			Why:  "Many requests are for something near the user, or available in their country.",
			Fix:  "Add an address to your Organization, or areaServed if customers do not come to you.",
		}, judgeLocation, pass, warn),
	}
}

// openGraph returns the first meta tag of that name whose content satisfies ok.
func openGraph(p *page.Page, name string, ok func(content string) bool) (page.Meta, bool) {
	for meta := range p.Metas() {
		if (meta.Property == name || meta.Name == name) && ok(meta.Content) {
			return meta, true
		}
	}
	return page.Meta{}, false
}

func filled(text string) bool { return strings.TrimSpace(text) != "" }

func judgeName(ctx context.Context, site *check.Site) check.Result {
	org, home := facts.Organization(ctx, site), site.Page(ctx)
	if org == nil {
		return verdict(na, "There is no Organization whose name could be compared.")
	}
	r := verdict(warn, "The "+named(org)+" has no name to compare.", entityAt(ctx, site, org))
	title, _ := home.Title()
	siteName, _ := openGraph(home, "og:site_name", filled)
	places := []check.Evidence{
		{URL: home.URL(), Line: title.Line, Excerpt: title.Value, Note: "the title"},
		{URL: home.URL(), Line: siteName.Line, Excerpt: siteName.Content, Note: "og:site_name"},
	}
	// An entity may have a name in each language, but each costs a pass over the title.
	const maxNames, maxLength = 16, 2000
	tried := 0
	for value := range org.Values("name") {
		name := value.Text()
		if tried++; tried > maxNames {
			break
		}
		for _, place := range places {
			if name != "" && keyword.SameName(safetext.Clip(name, maxLength), safetext.Clip(place.Excerpt, maxLength)) {
				return verdict(pass, "The name "+safetext.Quote(name)+" is also in "+place.Note+".", r.Evidence[0], place)
			}
		}
	}
	if name := org.Text("name"); name != "" {
		r.Message = "The " + facts.TypeName(org) + "'s name " + safetext.Quote(name) + " is in neither the title nor og:site_name."
	}
	for _, place := range places {
		if filled(place.Excerpt) {
			r.Evidence = append(r.Evidence, place)
		}
	}
	r.Example = snippet.Markup(`<meta property="og:site_name" content="%s">`, facts.DeclaredName(ctx, site))
	return r
}

// declared looks for one of the properties: on the site's Organization first,
// since that is the best evidence, then on any entity.
func declared(ctx context.Context, site *check.Site, properties ...string) (check.Result, bool) {
	holder := facts.Organization(ctx, site)
	if !holder.Has(properties...) {
		for holder = range site.Graph(ctx).Nodes() {
			if holder.Has(properties...) {
				break
			}
		}
	}
	for _, property := range properties {
		for value := range holder.Values(property) {
			return verdict(pass, "The "+named(holder)+" declares its "+property+".", facts.At(ctx, site, value.Place(), value.Text(), property)), true
		}
	}
	return check.Result{}, false
}

func judgeContact(ctx context.Context, site *check.Site) check.Result {
	if r, ok := declared(ctx, site, "email", "telephone", "contactPoint"); ok {
		return r
	}
	home := site.Page(ctx)
	for link := range home.Links() {
		if property, address := contactOf(link.Href); address != "" {
			r := missing(ctx, site, warn, "The "+property+" "+safetext.Quote(address)+" is only in a link, not in the JSON-LD.",
				organizationExample(ctx, site, ",\n\""+property+"\": %s", address))
			r.Evidence = append(r.Evidence, facts.LinkEvidence(home, link, ""))
			return r
		}
	}
	return missing(ctx, site, fail, "No email, telephone or contactPoint is in the JSON-LD, and there is no mailto: or tel: link.",
		organizationExample(ctx, site, `,
"email": "you@your-domain.example",
"telephone": "+1-555-0100"`))
}

// contactOf reads a mailto: or tel: link. One that names nobody, as a "share by
// email" link does, has no address.
func contactOf(href string) (property, address string) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(href), ":")
	switch {
	case strings.EqualFold(scheme, "mailto"):
		property = "email"
	case strings.EqualFold(scheme, "tel"):
		property = "telephone"
	default:
		return "", ""
	}
	address, _, _ = strings.Cut(rest, "?")
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	return property, strings.Trim(address, "/ ")
}

func judgeProfiles(ctx context.Context, site *check.Site) check.Result {
	var holder *jsonld.Node
	var profiles, unusable []jsonld.Value
	for node := range site.Graph(ctx).Nodes() {
		if !node.Has("sameAs") {
			continue
		}
		good, bad := sortProfiles(node)
		if len(good) > len(profiles) || holder == nil {
			holder, profiles, unusable = node, good, bad
		}
	}
	r := check.Result{Status: pass}
	switch len(profiles) {
	case 0:
		r = missing(ctx, site, fail, "No entity lists a profile in sameAs.", profilesExample(ctx, site, profiles))
	case 1:
		r.Status, r.Example = warn, profilesExample(ctx, site, profiles)
		fallthrough
	default:
		r.Message = "The " + named(holder) + " lists " + prose.Count(len(profiles), "profile") + " in sameAs."
	}
	for _, value := range profiles[:min(len(profiles), 3)] {
		r.Evidence = append(r.Evidence, facts.At(ctx, site, value.Place(), value.Text(), ""))
	}
	for _, value := range unusable[:min(len(unusable), 3)] {
		r.Evidence = append(r.Evidence, facts.At(ctx, site, value.Place(), value.Text(), "not a full http(s) URL, so not counted"))
	}
	return r
}

// sortProfiles parts a node's sameAs values into distinct URLs and others.
func sortProfiles(node *jsonld.Node) (good, bad []jsonld.Value) {
	seen := map[string]bool{}
	for value := range node.Values("sameAs") {
		u, err := url.Parse(strings.ReplaceAll(cmp.Or(value.Text(), value.Node().ID()), "%", "%25"))
		if err != nil || !hostname.IsWeb(u) {
			bad = append(bad, value)
		} else if key := hostname.Origin(u) + u.RequestURI() + "#" + u.Fragment; !seen[key] {
			seen[key], good = true, append(good, value)
		}
	}
	return good, bad
}

// profileHosts are where a link from a homepage is most likely its own profile.
var profileHosts = []string{"linkedin.com/company/", "instagram.com/", "facebook.com/", "github.com/", "youtube.com/", "x.com/", "twitter.com/"}

// profilesExample takes the profiles from the page's own links where it can.
func profilesExample(ctx context.Context, site *check.Site, have []jsonld.Value) string {
	var urls []string
	for _, value := range have {
		urls = append(urls, value.Text())
	}
	for link := range site.Page(ctx).Links() {
		if len(urls) == 2 {
			break
		}
		rest, secure := strings.CutPrefix(link.Href, "https://")
		rest = strings.TrimPrefix(rest, "www.")
		for _, host := range profileHosts {
			name, ok := strings.CutPrefix(rest, host)
			if name = strings.TrimSuffix(name, "/"); secure && ok && name != "" && !strings.ContainsAny(name, "/?") && !strings.HasPrefix(name, "share") &&
				!slices.ContainsFunc(urls, func(u string) bool { return strings.Contains(u, host) }) {
				urls = append(urls, link.Href)
			}
		}
	}
	urls = append(urls, "https://www.linkedin.com/company/your-name", "https://www.wikidata.org/wiki/your-item")
	return organizationExample(ctx, site, ",\n\"sameAs\": [%s, %s]", urls[0], urls[1])
}

func judgeLogo(ctx context.Context, site *check.Site) check.Result {
	org, home := facts.Organization(ctx, site), site.Page(ctx)
	for value := range org.Values("logo") {
		return verdict(pass, "The "+named(org)+" has a logo.", facts.At(ctx, site, value.Place(), cmp.Or(value.Node().Text("url"), value.Text()), "logo"))
	}
	if image, ok := openGraph(home, "og:image", filled); ok {
		return verdict(pass, "The page has an og:image.", check.Evidence{URL: home.URL(), Line: image.Line, Excerpt: image.Content})
	}
	return missing(ctx, site, fail, "There is neither an Organization logo nor an og:image.",
		organizationExample(ctx, site, ",\n\"logo\": %s", site.Origin(ctx)+"/logo.png"))
}

func judgeLocation(ctx context.Context, site *check.Site) check.Result {
	if r, ok := declared(ctx, site, "address", "areaServed", "geo"); ok {
		return r
	}
	return missing(ctx, site, warn, "No entity has an address, areaServed or geo.", organizationExample(ctx, site, `,
"address": {"@type": "PostalAddress", "streetAddress": "Your street", "addressLocality": "Your town", "addressCountry": "Your country's code"}`))
}
