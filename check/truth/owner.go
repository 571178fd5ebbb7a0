package truth

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/prose"
)

func ownerCheck() check.Check {
	return check.Func(check.Info{
		ID: "TRU-03", Title: "The site's own facts",
		Rule: "Fail: what passes SEM-02 or an ENT check belongs only to someone else, such as a brand, a reviewed business, an employer, a venue or an author. " +
			"Na: none of them passes. Otherwise pass.",
		Why:      "An agent that takes another's name, address or number for yours sends its user to them.",
		Fix:      "Describe yourself in an Organization of your own, with these facts. Leave the other entity as it is.",
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Fail, check.NA},
	}, judgeOwner)
}

// A credit is what one of the scored checks passes on.
type credit struct {
	id, fact string
	// whose is "" for the site's own.
	whose string
	at    check.Evidence
}

func creditsOf(ctx context.Context, site *check.Site) (credits []credit) {
	home, org := site.Page(ctx), sitedata.Organization(ctx, site)
	ofOrganization := func(id, fact string) {
		credits = append(credits, credit{id, fact, sitedata.Whose(ctx, site, org), sitedata.At(ctx, site, org.Place(), org.Text("name"), "")})
	}
	ofClaim := func(id, fact string, claim sitedata.Claim, enough int) {
		if len(claim.Values) >= enough {
			credits = append(credits, credit{id, fact, claim.Whose, claim.At(ctx, site, "")})
		}
	}
	if org.Text("name") != "" && org.Has("url") {
		ofOrganization("SEM-02", "Organization")
	}
	if _, _, ok := sitedata.NamedIn(org, sitedata.NamePlaces(home)); ok {
		ofOrganization("ENT-01", "name")
	}
	ofClaim("ENT-02", "contact", sitedata.Contact(ctx, site), 1)
	ofClaim("ENT-03", "profiles", sitedata.Profiles(ctx, site), sitedata.EnoughProfiles)
	if image, ok := sitedata.OpenGraph(home, "og:image"); ok {
		credits = append(credits, credit{id: "ENT-04", fact: "image", at: check.Evidence{URL: home.URL(), Line: image.Line, Excerpt: image.Content}})
	} else if org.Has("logo") {
		ofOrganization("ENT-04", "logo")
	}
	ofClaim("ENT-05", "location", sitedata.Location(ctx, site), 1)
	return credits
}

func judgeOwner(ctx context.Context, site *check.Site) (check.Result, error) {
	credits := creditsOf(ctx, site)
	if len(credits) == 0 {
		return check.Result{Status: check.NA, Message: "Neither SEM-02 nor an ENT check passes, so there are no facts to judge."}, nil
	}
	var owners, facts []string
	ids := map[string][]string{}
	r := check.Result{Status: check.Fail}
	for _, c := range credits {
		if facts = append(facts, c.fact); c.whose == "" {
			continue
		}
		if !slices.Contains(owners, c.whose) {
			owners = append(owners, c.whose)
		}
		ids[c.whose] = append(ids[c.whose], c.id)
		c.at.Note = c.id + " takes the " + c.fact + " from " + c.whose
		r.Evidence = append(r.Evidence, c.at)
	}
	if len(owners) == 0 {
		return check.Result{Status: check.Pass, Message: "Nothing shows the " + prose.List(facts) + " to be another's.", Evidence: []check.Evidence{credits[0].at}}, nil
	}
	var sentences []string
	for _, whose := range owners {
		sentences = append(sentences, prose.List(ids[whose])+prose.Plural(len(ids[whose]), " passes", " pass")+" only on facts about "+whose+".")
	}
	r.Message = strings.Join(sentences, " ")
	return r, nil
}
