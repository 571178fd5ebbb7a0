package sitewide

import (
	"context"
	"fmt"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

func sitemapCheck() check.Check {
	return check.Func(describe(check.Info{
		ID: "SIT-02", Title: "The sitemap lists real pages",
		Rule: "Fail: a sitemap lists a page that is dead, a soft 404 or noindex. Warn: one that redirects, names another canonical, or is given as a relative address. " +
			"NA: no sitemap lists a page of the site, or the audit is of one page.",
		Why:    "An agent that trusts the sitemap spends its requests on pages that it cannot use.",
		Fix:    "List only pages that answer 200 and may be indexed, each by its full canonical address.",
		Source: "sitemaps.org",
	}), judgeSitemap)
}

var (
	listedDead      = faultKind{check.Fail, "listed page is dead", "listed pages are dead", "Restore the pages, or take them out of the sitemap. A missing page should answer 404."}
	listedNoindex   = faultKind{check.Fail, "listed page is noindex", "listed pages are noindex", "Remove the noindex if the pages should be found, and otherwise take them out of the sitemap."}
	listedRedirect  = faultKind{check.Warn, "listed address redirects", "listed addresses redirect", "List the address at which each redirect ends."}
	listedElsewhere = faultKind{check.Warn, "listed page names another canonical", "listed pages name another canonical", "Correct the canonical link, or list the address that it names."}
	listedRelative  = faultKind{check.Warn, "listed address is relative", "listed addresses are relative", "Give every address in full, with its scheme and host. In a site generator, set the base URL."}
)

func judgeSitemap(_ context.Context, site *check.Site) (check.Result, error) {
	survey := site.Survey()
	if survey == nil {
		return notApplicable(needsPages)
	}
	var t tally
	listed, tried := 0, 0
	for r := range survey.Records() {
		if r.Sitemap.URL == "" {
			continue
		}
		if listed++; r.Status != 0 {
			tried++
		}
		end, entry := survey.Follow(r), noted(r.Sitemap, "listed here")
		switch {
		case isDead(end):
			t.add(listedDead, r.URL, "The sitemap lists the page, but it "+fate(r, end)+".", entry)
		case end.Noindex:
			t.add(listedNoindex, r.URL, "The sitemap lists the page, but it is marked noindex.", entry)
		case r.State == check.Redirect && r.Location != "":
			t.add(listedRedirect, r.URL, "The sitemap lists the address, but it redirects to "+shortURL(r.Location)+".", entry)
		case r.State == check.Redirect:
			t.add(listedRedirect, r.URL, "The sitemap lists the address, but it redirects.", entry)
		case end.Canonical != "" && end.Canonical != r.URL:
			t.add(listedElsewhere, r.URL, "The sitemap lists the page, but its canonical is "+shortURL(end.Canonical)+".", entry)
		case r.Relative:
			t.add(listedRelative, r.URL, "The sitemap gives the address without its scheme and host.", entry)
		}
		if end.State == check.Unavailable {
			t.miss(r.URL, fate(r, end))
		}
	}
	if t.missPages(survey); listed == 0 {
		return check.Result{Status: check.NA, Inconclusive: len(t.hidden) > 0, Message: "No sitemap lists a page of this site.", Evidence: t.hidden}, nil
	}
	return t.result(fmt.Sprintf("Of %s that the sitemap lists, %s tried, and no fault was found.", prose.Count(listed, "page"), howMany(tried, listed)))
}

func howMany(tried, of int) string {
	if tried == of && of > 1 {
		return "all were"
	}
	return prose.Thousands(tried) + prose.Plural(tried, " was", " were")
}
