package sitewide

import (
	"context"
	"fmt"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

func linksCheck() check.Check {
	return check.Func(describe(check.Info{
		ID: "SIT-06", Title: "Internal links work",
		Rule: "Fail: an audited page links to an address of the site that answers 404 or 410, is a soft 404, or redirects in a loop. " +
			"Links that could act and those that robots.txt closes are not tried. NA: the audit is of one page.",
		Why:      "An agent moves by links, and a dead one ends its task.",
		Fix:      "Correct or remove each link, or redirect its address to the page that took its place.",
		Statuses: []check.Status{check.Pass, check.Fail, check.NA},
	}), judgeLinks)
}

var deadLink = faultKind{status: check.Fail, one: "linked address is dead", many: "linked addresses are dead"}

func judgeLinks(_ context.Context, site *check.Site) (check.Result, error) {
	survey := site.Survey()
	if survey == nil {
		return notApplicable(needsPages)
	}
	var t tally
	linked, tried := 0, 0
	for r := range survey.Records() {
		if r.Links == 0 {
			continue
		}
		if linked++; r.Status != 0 {
			tried++
		}
		switch end := survey.Follow(r); {
		case isDead(end):
			for i := range r.LinkedFrom {
				r.LinkedFrom[i].Note = "links to " + shortURL(r.URL)
			}
			holders := prose.Count(r.Links, "page") + prose.Plural(r.Links, " links", " link")
			t.add(deadLink, r.URL, holders+" to "+shortURL(r.URL)+", which "+fate(r, end)+".", r.LinkedFrom...)
		case end.State == check.Unavailable:
			t.miss(r.URL, fate(r, end))
		}
	}
	if t.missPages(survey); linked == 0 {
		return t.result("The audited pages link to no other address of the site.")
	}
	return t.result(fmt.Sprintf("Of %s within the site, %s tried, and none is dead.", prose.Count(linked, "link"), howMany(tried, linked)))
}
