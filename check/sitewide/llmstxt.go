package sitewide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/llmstxt"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/weburl"
)

func llmsTxtCheck() check.Check {
	return check.Func(describe(check.Info{
		ID: "SIT-03", Title: "llms.txt leads to the site's pages",
		Rule: "Fail: llms.txt links to a dead page, a soft 404 or a login wall on the site's host. Warn: it links to no page of a group, nor to the group's section; " +
			"translations, old versions, archives and later pages of a list are not missed. NA: there is no llms.txt. A one-page audit tries the first 5 links.",
		Why:    "An agent takes llms.txt as the site's own guide, and seldom looks past it.",
		Fix:    "Correct or remove the links, and generate llms.txt with each build, so that it follows the pages.",
		Source: "llmstxt.org",
	}), judgeLLMSTxt)
}

var (
	guideDead    = faultKind{status: check.Fail, one: "link of llms.txt is dead", many: "links of llms.txt are dead"}
	guideLogin   = faultKind{check.Fail, "link of llms.txt needs a login", "links of llms.txt need a login", "Link only to pages that are open to everyone."}
	guideLeftOut = faultKind{check.Warn, "page is in a group that llms.txt leaves out", "pages are in groups that llms.txt leaves out", "Add these pages, or the page that lists them, to llms.txt."}
)

const noLLMSTxt = "There is no llms.txt."

func judgeLLMSTxt(ctx context.Context, site *check.Site) (check.Result, error) {
	survey := site.Survey()
	if survey == nil {
		return tryFirstLinks(ctx, site)
	}
	coverage := survey.Coverage()
	if len(coverage.LLMSTxts) == 0 {
		return check.Result{Status: check.NA, Inconclusive: coverage.MoreLLMSTxt, Message: noLLMSTxt}, nil
	}
	var t tally
	links, tried := 0, 0
	for r := range survey.Records() {
		if r.LLMSTxt.URL == "" {
			continue
		}
		if links++; r.Status != 0 {
			tried++
		}
		t.addGuideLink(r, survey.Follow(r))
	}
	if !coverage.MoreLLMSTxt {
		t.addLeftOut(ctx, site, check.Evidence{URL: coverage.LLMSTxts[0], Note: "links to no page of the group"})
	}
	t.missPages(survey)
	return t.result(soundLinks(tried, links))
}

func soundLinks(tried, links int) string {
	if links == 0 {
		return "llms.txt links to no page of this site that could be tried."
	}
	return fmt.Sprintf("Of %s from llms.txt into the site, %s tried, and none is dead.", prose.Count(links, "link"), howMany(tried, links))
}

func (t *tally) addGuideLink(r, end check.Record) {
	const start = "llms.txt links to the page, but it "
	at := noted(r.LLMSTxt, "linked here")
	switch {
	case isDead(end):
		t.add(guideDead, r.URL, start+fate(r, end)+".", at)
	case visit.NamesLogin(r.URL): // the link says what it leads to
	case end.State == check.LoginWall:
		t.add(guideLogin, r.URL, start+fate(r, end)+".", at)
	case visit.NamesLogin(end.URL), end.State == check.Redirect && visit.NamesLogin(end.Location):
		t.add(guideLogin, r.URL, start+"redirects to a login.", at)
	case end.State == check.Unavailable:
		t.miss(r.URL, fate(r, end))
	}
}

// addLeftOut adds the pages of each group to which llms.txt leads in no way.
func (t *tally) addLeftOut(ctx context.Context, site *check.Site, at check.Evidence) {
	survey, rules, home := site.Survey(), site.Robots(ctx).Rules, site.Homepage(ctx)
	covered, sections, missed := map[string]bool{}, map[string]bool{}, map[string][]string{}
	var groups []string
	var work visit.RuleWork
	for r := range survey.Records() {
		if work.Spent() {
			t.miss(site.Robots(ctx).URL, visit.TooMuchRuleWork)
			return
		}
		if r.InLLMSTxt {
			covered[r.Group], sections[visit.Stem(r.URL)] = true, true
		}
		isOpen := func() bool { return work.Decide(rules, aibot.SearchEngines()[0], weburl.Path(r.URL)).Allowed }
		if !covered[r.Group] && isContent(r) && !visit.IsOtherEdition(r.URL, home.URL, home.Page.Lang()) && !isTranslated(r, home.Page.Lang()) && isOpen() {
			if missed[r.Group] == nil {
				groups = append(groups, r.Group)
			}
			missed[r.Group] = append(missed[r.Group], r.URL)
		}
	}
	top := visit.Stem(survey.Coverage().Scope)
	for _, group := range groups {
		section, _, _ := strings.Cut(group, "/*")
		least := 2
		if section == top { // lone pages that share a template, such as terms and privacy
			least = 3
		}
		if covered[group] || section != top && sections[section] || len(missed[group]) < least {
			continue
		}
		for _, address := range missed[group] {
			t.add(guideLeftOut, address, "llms.txt links to no page of this group.", at)
		}
	}
}

// isContent holds for a page that is worth a place in a guide to the site.
func isContent(r check.Record) bool {
	exists := r.State == check.Read || r.State == check.Unread && r.Page && r.Sitemap.URL != ""
	return exists && !r.Noindex && (r.Canonical == "" || r.Canonical == r.URL) && !visit.IsFacet(r.URL) && !visit.IsPagination(r.URL) && !visit.IsArchive(r.URL)
}

func isTranslated(r check.Record, homeLanguage string) bool {
	return len(r.Language) > 1 && len(homeLanguage) > 1 && !strings.EqualFold(r.Language[:2], homeLanguage[:2])
}

// tryFirstLinks is the check in a one-page audit.
func tryFirstLinks(ctx context.Context, site *check.Site) (check.Result, error) {
	const maxTried, maxWeighed = 5, 200 // each that is weighed costs a search of robots.txt
	file := site.File(ctx, "/llms.txt")
	if !file.Found {
		return check.Result{Status: check.NA, Inconclusive: file.Inconclusive, Message: noLLMSTxt, Evidence: []check.Evidence{file.Evidence()}}, nil
	}
	var records []check.Record
	var queries []fetch.Query
	links := 0
	for _, link := range llmstxt.Parse(ctx, file.Body, file.URL).Links {
		if ctx.Err() != nil {
			return check.Result{}, ctx.Err()
		}
		u, err := weburl.Base{}.Target(link.URL)
		if err != nil || !site.SameHost(ctx, u) {
			continue
		}
		isKnown := func(r check.Record) bool { return r.URL == u.String() }
		if links++; len(records) < maxTried && links <= maxWeighed && !slices.ContainsFunc(records, isKnown) && !visit.CouldAct(u) && site.MayCrawl(ctx, u) {
			records = append(records, check.Record{URL: u.String(), LLMSTxt: check.Evidence{URL: file.URL, Line: link.Line}})
			q := visit.TryQuery(u.String())
			q.Unshared = false // other checks ask for the same few pages
			queries = append(queries, q)
		}
	}
	var t tally
	files := site.Files(ctx, append(queries, visit.MissingQuery("", site.Limits()))...)
	examiner := visit.NewExaminer(ctx, site.Homepage(ctx).URL, visit.Missing{Reply: files[len(records)].Reply})
	for i, r := range records {
		outcome := examiner.ExamineEnd(ctx, files[i].Reply, files[i].Err)
		t.addGuideLink(r, check.Record{URL: files[i].URL, State: check.State(outcome.State), Problem: outcome.Problem, Location: outcome.Location})
	}
	return t.result(soundLinks(len(records), links))
}
