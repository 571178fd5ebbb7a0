package legibility

import (
	"context"
	"net/url"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

var authority = criterion{
	id: "I3", title: "Authority and credentials", publicInterest: VeryHigh, commercial: Medium,
	signals: "hasCredential, hasCertification, accreditedBy or award; parentOrganization, funder or memberOf; " +
		"nonprofitStatus, isAccessibleForFree or a gov, edu, mil or org domain; a link to an accrediting body.",
	why:    "Nothing else in the markup tells a qualified provider from an unqualified one.",
	fix:    "Declare the credentials and affiliations that you really have, and link to the body that can confirm them.",
	assess: assessAuthority,
}

func assessAuthority(ctx context.Context, site *check.Site, a *assessment) {
	m, org := readMarkup(ctx, site), sitedata.OwnOrganization(ctx, site)
	credential := m.declared("hasCredential", "hasCertification", "accreditedBy", "award")
	a.score("credential", "hasCredential, hasCertification, accreditedBy or award", credential,
		"If you are licensed or accredited, say so in hasCredential and name the body.")
	a.score("affiliation", "parentOrganization, funder or memberOf", m.declared("parentOrganization", "funder", "memberOf"),
		"Name any parent, funder or association in parentOrganization, funder or memberOf.")
	a.score("public-standing", "nonprofitStatus, free access, or a gov, edu, mil or org domain", findPublicInterest(ctx, site, m),
		`If you are tax-exempt, add a nonprofitStatus such as "Nonprofit501c3"; if your place, event or publication is free, "isAccessibleForFree": true.`)
	a.score("accreditor-link", "a link to an accrediting body", findAccreditor(ctx, site),
		"Link to your entry at the body that accredits or licenses you, and say so in the link's text.")
	a.note("genuine", "the credentials are genuine, and the domain suits the mission", NotCheckable, "only the issuing body can confirm a claim")
	m.explainGaps(a)
	// The example has a nonprofitStatus only if the Organization is typed as a non-profit.
	wantsStatus := a.lacks("public-standing") && org.Is("NGO")
	if a.lacks("credential", "affiliation") || wantsStatus {
		adviseMerge(a, org)
		a.suggest(organizationExample(ctx, site, "Organization").
			addIf(a.lacks("credential"), `"hasCredential": {
  "@type": "EducationalOccupationalCredential",
  "name": "Your accreditation",
  "recognizedBy": {"@type": "Organization", "name": "The body that issued it", "url": "https://register.example/"}
}`).
			addIf(a.lacks("affiliation"), `"memberOf": {"@type": "Organization", "name": "Your association or network"}`).
			addIf(wantsStatus, `"nonprofitStatus": "https://schema.org/Nonprofit501c3"`).script())
	}
	if a.lacks("accreditor-link") {
		a.suggest(`<a href="https://register.example/your-entry">Our accreditation</a>`)
	}
}

func findPublicInterest(ctx context.Context, site *check.Site, m markup) observation {
	var found []string
	o := m.declared("nonprofitStatus")
	if o.met {
		found = append(found, o.value)
	}
	if evidence, free := findFreeAccess(m); free {
		found, o.evidence = append(found, "isAccessibleForFree is true"), append(o.evidence, evidence)
	}
	if u, err := url.Parse(site.Origin(ctx)); err == nil {
		if suffix := sitekind.PublicDomain(weburl.Key(u.Hostname())); suffix != "" {
			found = append(found, "the domain is under ."+suffix)
		}
	}
	if len(found) == 0 {
		return observed(false, "there is no nonprofitStatus or free access, and the domain is not gov, edu, mil or org")
	}
	return observed(true, prose.List(found), o.evidence...)
}

func findFreeAccess(m markup) (check.Evidence, bool) {
	for node := range m.graph.Nodes() {
		for value := range node.Values("isAccessibleForFree") {
			// schema.org's own spelling is https://schema.org/True.
			if text := value.Text(); strings.EqualFold(text[strings.LastIndexAny(text, "/:")+1:], "true") {
				return m.at(value.Place(), text, "isAccessibleForFree"), true
			}
		}
	}
	return check.Evidence{}, false
}

func findAccreditor(ctx context.Context, site *check.Site) observation {
	p := site.Page(ctx)
	found := func(link page.Link, u *url.URL, why string) observation {
		return observed(true, "a link to "+safetext.Excerpt(u.Hostname(), 60)+" "+why, sitedata.LinkEvidence(p, link, "a link that "+why))
	}
	elsewhere := func(link page.Link) *url.URL {
		if u, err := p.Resolve(link.Href); err == nil && weburl.IsWeb(u) && !site.SameHost(ctx, u) {
			return u
		}
		return nil
	}
	own := site.Origin(ctx) + "/"
	for link := range p.Links() {
		if strings.HasPrefix(link.Href, own) || !leadsToAccreditor(link) {
			continue
		}
		if u := elsewhere(link); u != nil {
			return found(link, u, "leads to an accrediting body")
		}
	}
	absent := observed(false, "no link leads to an accrediting body on another host")
	for _, link := range sitedata.Links(ctx, site) {
		if !link.InText.Has(keyword.Accreditation, true) || ctx.Err() != nil {
			continue
		}
		switch u := elsewhere(link.Link); {
		case u != nil && domainAmong(weburl.Key(u.Hostname()), copyrightDomains) == "":
			o := found(link.Link, u, "speaks of accreditation, certification or licensing")
			if home, err := url.Parse(own); err == nil && strings.HasSuffix(weburl.Key(u.Hostname()), "."+weburl.Key(home.Hostname())) {
				o.evidence[0].Note += ": counted, but it leads to a subdomain of yours, which confirms nothing"
			}
			return o
		case u == nil && absent.evidence == nil:
			absent.evidence = append(absent.evidence, sitedata.LinkEvidence(p, link.Link, "not counted: it does not lead to another host"))
		}
	}
	return absent
}
