package legibility

import (
	"context"
	"net/url"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
)

var authority = criterion{
	id: "I3", title: "Authority and credentials", publicInterest: VeryHigh, commercial: Medium,
	signals: "hasCredential, hasCertification, accreditedBy or award; parentOrganization, funder or memberOf; " +
		"nonprofitStatus, isAccessibleForFree on an organization, place, event or service, or a gov, edu, mil or org domain; " +
		"a link to an accrediting body, or one that says that you are accredited, certified or licensed. Microdata and RDFa count.",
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
		`If you are tax-exempt, add a nonprofitStatus such as "Nonprofit501c3"; if your place, event or service is free, "isAccessibleForFree": true.`)
	a.score("accreditor-link", "a link to an accrediting body", findAccreditor(ctx, site),
		"Link to your entry at the body that accredits or licenses you, and say so in the link's text.")
	a.note("genuine", "the credentials are genuine, and the domain suits the mission", NotCheckable, "only the issuing body can confirm a claim")
	m.explainGaps(a)
	// The example has a nonprofitStatus only if the Organization is typed as a non-profit.
	wantsStatus := a.lacks("public-standing") && org.Is("NGO")
	if a.lacks("credential", "affiliation") || wantsStatus {
		adviseMerge(a, org)
		a.suggest(organizationExample(ctx, site).
			addIf(a.lacks("credential"), `"hasCredential": {
  "@type": "EducationalOccupationalCredential",
  "name": "TODO: an accreditation or licence that you hold",
  "recognizedBy": {"@type": "Organization", "name": "TODO: the body that issued it", "url": "TODO: its address"}
}`).
			addIf(a.lacks("affiliation"), `"memberOf": {"@type": "Organization", "name": "TODO: an association that you belong to"}`).
			addIf(wantsStatus, `"nonprofitStatus": "TODO: your NonprofitType, as schema.org names it"`).script())
	}
	if a.lacks("accreditor-link") {
		a.suggest(`<a href="TODO: the address of your entry at that body">TODO: who accredits or licenses you</a>`)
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

// findFreeAccess passes over creative works, on which it says only that there is no paywall.
func findFreeAccess(m markup) (check.Evidence, bool) {
	for node := range m.graph.OfType("Organization", "Place", "Event", "Service", "SocialService") {
		for value := range node.Values("isAccessibleForFree") {
			// schema.org's own spelling is https://schema.org/True.
			if text := value.Text(); strings.EqualFold(text[strings.LastIndexAny(text, "/:")+1:], "true") {
				return m.at(value.Place(), text, "isAccessibleForFree"), true
			}
		}
	}
	return check.Evidence{}, false
}
