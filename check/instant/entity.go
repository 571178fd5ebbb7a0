package instant

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/spelling"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

const (
	contactFix  = "Add an email, a telephone or a contactPoint to your Organization."
	profilesFix = "List at least two official profiles in your Organization's sameAs, as full URLs."
	logoFix     = "Add a logo to your Organization, or an og:image to the page."
	locationFix = "Add an address to your Organization, or areaServed if customers do not come to you."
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
			Fix:  contactFix,
		}, judgeContact, pass, warn, fail),
		define(check.Info{
			ID: "ENT-03", Title: "Official profiles",
			Rule: "Pass: one entity's sameAs lists two distinct http(s) URLs. Warn: one. Otherwise fail.",
			Why:  "Profiles elsewhere tie the site to records that an agent already knows.",
			Fix:  profilesFix,
		}, judgeProfiles, pass, warn, fail),
		define(check.Info{
			ID: "ENT-04", Title: "Logo",
			Rule: "Pass: the site's Organization has a logo, or the page an og:image. Otherwise fail.",
			Why:  "Assistants show it beside what they say about you.",
			Fix:  logoFix,
		}, judgeLogo, pass, fail),
		define(check.Info{
			ID: "ENT-05", Title: "Location or service area",
			Rule: "Pass: an entity has an address, areaServed or geo. Otherwise warn.",
			Why:  "Many requests are for something near the user, or available in their country.",
			Fix:  locationFix,
		}, judgeLocation, pass, warn),
	}
}

// isOpenGraph reports whether a meta tag has that name, and some content.
func isOpenGraph(meta page.Meta, name string) bool {
	return (meta.Property == name || meta.Name == name) && hasText(meta.Content)
}

func hasText(text string) bool { return strings.TrimSpace(text) != "" }

func judgeName(ctx context.Context, site *check.Site) check.Result {
	org, home := sitedata.Organization(ctx, site), site.Page(ctx)
	if org == nil {
		return verdict(na, "There is no Organization whose name could be compared.")
	}
	r := verdict(warn, "The "+sitedata.Named(org)+" has no name to compare.", organizationAt(ctx, site, org))
	places := namePlaces(home)
	// An entity may have a name in each language, but each costs a pass over the title.
	const maxNames, maxLength = 16, 2000
	tried := 0
	for value := range org.Values("name") {
		name := value.Text()
		if tried++; tried > maxNames {
			break
		}
		for _, place := range places {
			if name != "" && spelling.SameName(safetext.Clip(name, maxLength), safetext.Clip(place.Excerpt, maxLength)) {
				return verdict(pass, "The name "+safetext.Quote(name)+" is also in "+place.Note+".", r.Evidence[0], place)
			}
		}
	}
	r.Evidence = append(r.Evidence, places...)
	if name := org.Text("name"); name != "" {
		r.Message = "The " + sitedata.TypeName(org) + "'s name " + safetext.Quote(name) + " is in neither the title nor og:site_name."
	}
	r.Example = snippet.Markup(`<meta property="og:site_name" content="%s">`, sitedata.DeclaredName(ctx, site))
	if sitedata.OwnOrganization(ctx, site).Text("name") == "" {
		tag := r.Example
		r = amendOrganization(ctx, site, r, "Give your own Organization a name, and use it in the title or og:site_name too.", "")
		r.Example += "\n" + tag
	}
	return r
}

// namePlaces returns the title and the og:site_name, of which a theme and a plugin
// may each write one.
func namePlaces(home *page.Page) (places []check.Evidence) {
	const most = 4
	if title, _ := home.Title(); hasText(title.Value) {
		places = append(places, check.Evidence{URL: home.URL(), Line: title.Line, Excerpt: title.Value, Note: "the title"})
	}
	for meta := range home.Metas() {
		if isOpenGraph(meta, "og:site_name") && len(places) < most {
			places = append(places, check.Evidence{URL: home.URL(), Line: meta.Line, Excerpt: meta.Content, Note: "og:site_name"})
		}
	}
	return places
}

// passByProperty looks for one of the properties: on the site's Organization first,
// since that is the best evidence, then on any entity.
func passByProperty(ctx context.Context, site *check.Site, properties ...string) (check.Result, bool) {
	holder := sitedata.Organization(ctx, site)
	if !holder.Has(properties...) {
		for holder = range site.Graph(ctx).Nodes() {
			if holder.Has(properties...) {
				break
			}
		}
	}
	for _, property := range properties {
		for value := range holder.Values(property) {
			return verdict(pass, "The "+sitedata.Named(holder)+" declares its "+property+".", sitedata.At(ctx, site, value.Place(), value.Text(), property)), true
		}
	}
	return check.Result{}, false
}

func judgeContact(ctx context.Context, site *check.Site) check.Result {
	if r, ok := passByProperty(ctx, site, "email", "telephone", "contactPoint"); ok {
		return r
	}
	home := site.Page(ctx)
	for link := range home.Links() {
		if property, address := contactOf(link.Href); address != "" {
			r := missingMarkup(ctx, site, warn, "The "+property+" "+safetext.Quote(address)+" is only in a link, not in the JSON-LD.", "")
			r.Evidence = append([]check.Evidence{sitedata.LinkEvidence(home, link, "")}, r.Evidence...)
			return amendOrganization(ctx, site, r, contactFix, ",\n\""+property+"\": %s", address)
		}
	}
	r := missingMarkup(ctx, site, fail, "No email, telephone or contactPoint is in the JSON-LD, and no mailto: or tel: link gives one.", "")
	return amendOrganization(ctx, site, r, contactFix, `,
"email": "you@your-domain.example",
"telephone": "+1-555-0100"`)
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
		good, bad := splitProfiles(node)
		if len(good) > len(profiles) || holder == nil {
			holder, profiles, unusable = node, good, bad
		}
	}
	r := verdict(pass, "The "+sitedata.Named(holder)+" lists "+prose.Count(len(profiles), "profile")+" in sameAs.")
	switch len(profiles) {
	case 0:
		r = missingMarkup(ctx, site, fail, "No entity lists a profile in sameAs.", "")
	case 1:
		r.Status = warn
	}
	if r.Status != pass {
		urls := likelyProfiles(ctx, site)
		r = amendOrganization(ctx, site, r, profilesFix, ",\n\"sameAs\": [%s, %s]", urls[0], urls[1])
	}
	for _, value := range profiles[:min(len(profiles), 3)] {
		r.Evidence = append(r.Evidence, sitedata.At(ctx, site, value.Place(), value.Text(), ""))
	}
	for _, value := range unusable[:min(len(unusable), 3)] {
		r.Evidence = append(r.Evidence, sitedata.At(ctx, site, value.Place(), value.Text(), "not a full http(s) URL, so not counted"))
	}
	return r
}

// splitProfiles parts a node's sameAs values into distinct URLs and others.
func splitProfiles(node *jsonld.Node) (good, bad []jsonld.Value) {
	seen := map[string]bool{}
	for value := range node.Values("sameAs") {
		if u := weburl.ParseFull(cmp.Or(value.Text(), value.Node().ID())); u == nil {
			bad = append(bad, value)
		} else if key := weburl.Origin(u) + u.RequestURI() + "#" + u.Fragment; !seen[key] {
			seen[key], good = true, append(good, value)
		}
	}
	return good, bad
}

// profileHosts are where a link from a homepage is most likely its own profile.
var profileHosts = []string{"linkedin.com/company/", "instagram.com/", "facebook.com/", "github.com/", "youtube.com/", "x.com/", "twitter.com/"}

// likelyProfiles returns at least two for an example: the one that the site's own
// Organization has, then those that the page links to, then samples.
func likelyProfiles(ctx context.Context, site *check.Site) (urls []string) {
	have, _ := splitProfiles(sitedata.OwnOrganization(ctx, site))
	for _, value := range have {
		urls = append(urls, cmp.Or(value.Text(), value.Node().ID()))
	}
	for link := range site.Page(ctx).Links() {
		if len(urls) >= 2 {
			break
		}
		rest, secure := strings.CutPrefix(link.Href, "https://")
		if !secure {
			continue
		}
		rest = strings.TrimPrefix(rest, "www.")
		for _, host := range profileHosts {
			if name, ok := strings.CutPrefix(rest, host); ok && isHandle(strings.TrimSuffix(name, "/")) &&
				!slices.ContainsFunc(urls, func(u string) bool { return strings.Contains(u, host) }) {
				urls = append(urls, link.Href)
			}
		}
	}
	return append(urls, "https://www.linkedin.com/company/your-name", "https://www.wikidata.org/wiki/your-item")
}

// isHandle reports whether the path of a social network names an account, and not
// a post or a sharing page.
func isHandle(name string) bool {
	return name != "" && name != "about" && !strings.ContainsAny(name, "/?#% ") && !strings.HasPrefix(name, "share")
}

func judgeLogo(ctx context.Context, site *check.Site) check.Result {
	org, home := sitedata.Organization(ctx, site), site.Page(ctx)
	for value := range org.Values("logo") {
		return verdict(pass, "The "+sitedata.Named(org)+" has a logo.", sitedata.At(ctx, site, value.Place(), cmp.Or(value.Node().Text("url"), value.Text()), "logo"))
	}
	for meta := range home.Metas() {
		if isOpenGraph(meta, "og:image") {
			return verdict(pass, "The page has an og:image.", check.Evidence{URL: home.URL(), Line: meta.Line, Excerpt: meta.Content})
		}
	}
	r, logo := missingMarkup(ctx, site, fail, "There is neither an Organization logo nor an og:image.", ""), site.Origin(ctx)+"/logo.png"
	if org != nil && org.ID() == "" {
		// A second Organization's logo would not count.
		r.Example = snippet.Markup(`<meta property="og:image" content="%s">`, logo)
		return r
	}
	return amendOrganization(ctx, site, r, logoFix, ",\n\"logo\": %s", logo)
}

func judgeLocation(ctx context.Context, site *check.Site) check.Result {
	if r, ok := passByProperty(ctx, site, "address", "areaServed", "geo"); ok {
		return r
	}
	return amendOrganization(ctx, site, missingMarkup(ctx, site, warn, "No entity has an address, areaServed or geo.", ""), locationFix, `,
"address": {"@type": "PostalAddress", "streetAddress": "Your street", "addressLocality": "Your town", "addressCountry": "Your country's code"}`)
}
