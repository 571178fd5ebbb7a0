package instant

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

func judgeProfiles(ctx context.Context, site *check.Site) check.Result {
	claim := sitedata.Profiles(ctx, site)
	message := "The " + sitedata.Named(claim.Holder) + " lists " + prose.Count(len(claim.Values), "profile") + " in sameAs."
	var listed []check.Evidence
	for _, value := range claim.Values[:min(len(claim.Values), 3)] {
		listed = append(listed, sitedata.At(ctx, site, value.Place(), value.Text(), ""))
	}
	if len(claim.Values) >= sitedata.EnoughProfiles {
		return passFor(claim.Whose, message, listed...)
	}
	r := verdict(warn, message, listed...)
	if claim.Holder == nil {
		r = missingMarkup(ctx, site, fail, "No entity lists a profile in sameAs.", "")
	}
	r.Evidence = append(r.Evidence, unusableProfiles(ctx, site)...)
	r.Evidence = append(r.Evidence, nearProperty(ctx, site, sitedata.Organization(ctx, site), "sameAs")...)
	var urls []string
	for _, value := range sitedata.ProfilesOf(sitedata.OwnOrganization(ctx, site)) {
		urls = append(urls, sitedata.Address(value))
	}
	for _, link := range linkedProfiles(ctx, site, urls) {
		r.Evidence = append(r.Evidence, sitedata.LinkEvidence(site.Page(ctx), link, "a profile that the page links to, but sameAs does not list"))
		urls = append(urls, strings.TrimSpace(link.Href))
	}
	if len(urls) == 0 {
		urls = append(urls, sitedata.Todo+"the address of an official profile")
	}
	if len(urls) < sitedata.EnoughProfiles {
		urls = append(urls, sitedata.Todo+"the address of another profile")
	}
	return amendOrganization(ctx, site, r, profilesFix, ",\n\"sameAs\": ["+strings.Repeat("%s, ", len(urls)-1)+"%s]", urls...)
}

func unusableProfiles(ctx context.Context, site *check.Site) (evidence []check.Evidence) {
	const most = 3
	var values []jsonld.Value
	for node := range site.Graph(ctx).Nodes() {
		for value := range node.Values("sameAs") {
			if len(values) < most && weburl.ParseFull(sitedata.Address(value)) == nil {
				values = append(values, value)
			}
		}
	}
	for _, value := range values {
		evidence = append(evidence, sitedata.At(ctx, site, value.Place(), value.Text(), "not a full http(s) URL, so not counted"))
	}
	return evidence
}

// networks are the starts of the addresses of profiles, up to the handle.
var networks = [...]string{
	"linkedin.com/company/", "instagram.com/", "facebook.com/", "github.com/", "youtube.com/@", "youtube.com/c/", "youtube.com/user/",
	"x.com/", "twitter.com/", "tiktok.com/@", "pinterest.com/",
}

// linkedProfiles returns the page's links to an account in the site's own name, one for
// each network that is not among those listed.
func linkedProfiles(ctx context.Context, site *check.Site, listed []string) (links []page.Link) {
	var seen [len(networks)]bool
	for link := range site.Page(ctx).Links() {
		address, isSecure := strings.CutPrefix(link.Href, "https://")
		if !isSecure {
			continue
		}
		address = strings.TrimPrefix(address, "www.")
		for i, network := range networks {
			handle, ok := strings.CutPrefix(address, network)
			if !ok || seen[i] {
				continue
			}
			isListed := slices.ContainsFunc(listed, func(u string) bool { return strings.Contains(u, network) })
			if handle = strings.TrimSuffix(handle, "/"); !isListed && !strings.ContainsAny(handle, "/?#% ") && sitedata.SpellsName(ctx, site, handle) {
				seen[i], links = true, append(links, link)
			}
		}
	}
	return links
}
