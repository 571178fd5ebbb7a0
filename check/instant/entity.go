package instant

import (
	"cmp"
	"context"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/spelling"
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
			Rule: "Pass: an entity has an email, a telephone, or a contactPoint with a way to make contact. Warn: there are only mailto: or tel: links. Otherwise fail.",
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

// passFor is a pass on facts that may be another's, whom whose then names.
func passFor(whose, message string, evidence ...check.Evidence) check.Result {
	if whose != "" {
		message += " That is about " + whose + ", not about this site (see TRU-03)."
	}
	return verdict(pass, message, evidence...)
}

func passByClaim(ctx context.Context, site *check.Site, c sitedata.Claim) check.Result {
	return passFor(c.Whose, "The "+sitedata.Named(c.Holder)+" declares its "+c.Property+".", c.At(ctx, site, c.Property))
}

func judgeName(ctx context.Context, site *check.Site) check.Result {
	org := sitedata.Organization(ctx, site)
	if org == nil {
		return verdict(na, "There is no Organization whose name could be compared.")
	}
	at, places := organizationAt(ctx, site, org), sitedata.NamePlaces(site.Page(ctx))
	if name, place, ok := sitedata.NamedIn(org, places); ok {
		return passFor(sitedata.Whose(ctx, site, org), "The name "+safetext.Quote(name.Text())+" is also in "+place.Note+".", at, place)
	}
	r := verdict(warn, "The "+sitedata.Named(org)+" has no name to compare.", append([]check.Evidence{at}, places...)...)
	if name := org.Text("name"); name != "" {
		r.Message = "The " + sitedata.TypeName(org) + "'s name " + safetext.Quote(name) + " is in neither the title nor og:site_name."
	}
	for _, property := range [...]string{"alternateName", "legalName"} {
		for _, place := range places {
			if other := org.Text(property); spelling.SameName(other, place.Excerpt) {
				r.Evidence = append(r.Evidence, sitedata.At(ctx, site, org.Place(), other, "its "+property+" is in "+place.Note+", but the rule compares only name"))
			}
		}
	}
	r.Example = snippet.Markup(`<meta property="og:site_name" content="%s">`, sitedata.DeclaredName(ctx, site))
	if sitedata.OwnOrganization(ctx, site).Text("name") == "" {
		tag := r.Example
		r = amendOrganization(ctx, site, r, "Give your own Organization a name, and use it in the title or og:site_name too.", "")
		r.Example += "\n" + tag
	}
	return r
}

func judgeLogo(ctx context.Context, site *check.Site) check.Result {
	const unknown = sitedata.Todo + "the address of your logo"
	org, home := sitedata.Organization(ctx, site), site.Page(ctx)
	image, hasImage := sitedata.OpenGraph(home, "og:image")
	for value := range org.Values("logo") {
		if whose := sitedata.Whose(ctx, site, org); whose == "" || !hasImage {
			return passFor(whose, "The "+sitedata.Named(org)+" has a logo.", sitedata.At(ctx, site, value.Place(), cmp.Or(value.Node().Text("url"), value.Text()), "logo"))
		}
	}
	if hasImage {
		return verdict(pass, "The page has an og:image.", check.Evidence{URL: home.URL(), Line: image.Line, Excerpt: image.Content})
	}
	r := missingMarkup(ctx, site, fail, "There is neither an Organization logo nor an og:image.", "")
	r.Evidence = append(r.Evidence, nearProperty(ctx, site, org, "logo", "image", "logoUrl")...)
	r.Evidence = append(r.Evidence, nearMeta(home, "twitter:image", "og:image")...)
	if org != nil && org.ID() == "" {
		// A second Organization's logo would not count.
		r.Example = snippet.Markup(`<meta property="og:image" content="%s">`, unknown)
		return r
	}
	return amendOrganization(ctx, site, r, logoFix, ",\n\"logo\": %s", unknown)
}

func judgeLocation(ctx context.Context, site *check.Site) check.Result {
	if claim := sitedata.Location(ctx, site); claim.Holder != nil {
		return passByClaim(ctx, site, claim)
	}
	r := missingMarkup(ctx, site, warn, "No entity has an address, areaServed or geo.", "")
	r.Evidence = append(r.Evidence, nearProperty(ctx, site, sitedata.Organization(ctx, site), "address", "location", "serviceArea", "foundingLocation", "streetAddress")...)
	if home := site.Page(ctx); home.Count("address") > 0 {
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Note: "the page has an address element, which does not count but could be copied"})
	}
	return amendOrganization(ctx, site, r, locationFix, `,
"address": {"@type": "PostalAddress", "streetAddress": "TODO: your street", "addressLocality": "TODO: your town", "addressCountry": "TODO: your country's code"}`)
}
