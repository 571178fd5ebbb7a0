package sitewide

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/robots"
)

func closedCheck() check.Check {
	return check.Func(describe(check.Info{
		ID: "SIT-01", Title: "Listed pages are open to AI search",
		Rule: "Fail: robots.txt closes the audited page, or pages that a sitemap lists, to one of DSC-04's search bots. Warn: only to a user-triggered agent. " +
			"NA: robots.txt could not be read. A one-page audit uses the sitemaps that it reads anyway.",
		Why:    "A section that is closed by path is missing from AI answers, however open the homepage is.",
		Fix:    "Remove or narrow the Disallow line. If the pages are meant to stay out of search, take them out of the sitemap.",
		Source: "RFC 9309",
	}), judgeClosed)
}

// A party is the bots that follow one group of robots.txt, and so get the same verdicts.
type party struct {
	bots   []string
	status check.Status
}

// partiesOf puts the search bots first.
func partiesOf(rules *robots.File) (parties []party) {
	join := func(bots []string, status check.Status) {
		unnamed := party{status: status}
		for _, bot := range bots {
			if _, named := rules.Names(bot); named {
				parties = append(parties, party{[]string{bot}, status})
			} else {
				unnamed.bots = append(unnamed.bots, bot)
			}
		}
		if len(unnamed.bots) > 0 {
			parties = append(parties, unnamed)
		}
	}
	join(aibot.SearchEngines(), check.Fail)
	join(aibot.UserTriggered(), check.Warn)
	return parties
}

// A closure is, for each party, the number of the line that shuts it out of a page, or 0.
type closure [8]int

// A closedKind is what is said of all the pages with one closure.
type closedKind struct {
	faultKind
	message  string
	evidence []check.Evidence
}

func judgeClosed(ctx context.Context, site *check.Site) (check.Result, error) {
	file := site.Robots(ctx)
	if file.Unavailable {
		return check.Result{Status: check.NA, Inconclusive: true, Message: "robots.txt could not be read.", Evidence: []check.Evidence{file.Evidence()}}, nil
	}
	if !disallowsAnything(file.Rules) {
		return check.Result{Status: check.Pass, Message: "robots.txt closes no page to any bot."}, nil
	}
	const maxKinds = 50 // of thousands of rules, the first few are named
	var t tally
	var work visit.RuleWork
	parties, kinds, pages := partiesOf(file.Rules), map[closure]*closedKind{}, 0
	for address, target := range wantedPages(ctx, site, &t) {
		if ctx.Err() != nil {
			return check.Result{}, ctx.Err()
		}
		if work.Spent() {
			t.miss(file.URL, visit.TooMuchRuleWork)
			break
		}
		pages++
		var lines closure
		var rules [len(lines)]robots.Line
		for i, p := range parties {
			if decision := work.Decide(file.Rules, p.bots[0], target); !decision.Allowed {
				lines[i], rules[i] = decision.Rule.Number, decision.Rule
			}
		}
		if lines == (closure{}) {
			continue
		}
		kind := kinds[lines]
		if kind == nil {
			kind = newClosedKind(file.URL, parties, rules[:])
			if len(kinds) < maxKinds {
				kinds[lines] = kind
			} else {
				kind.one, kind.many = "is closed by another line", "are closed by other lines"
			}
		}
		if t.add(kind.faultKind, address, kind.message, kind.evidence...); site.Survey() == nil {
			t.faults = t.faults[:min(len(t.faults), maxKinds)] // only a survey needs them all
		}
	}
	if pages <= 1 {
		return t.result("robots.txt leaves this page open to AI search bots and user-triggered agents.")
	}
	return t.result(fmt.Sprintf("robots.txt leaves the %s pages that were found listed open to AI search bots and user-triggered agents.", prose.Thousands(pages)))
}

func disallowsAnything(rules *robots.File) bool {
	for line := range rules.Lines("disallow") {
		if line.Value != "" {
			return true
		}
	}
	return false
}

func newClosedKind(robotsURL string, parties []party, rules []robots.Line) *closedKind {
	kind := &closedKind{faultKind: faultKind{status: check.Warn}}
	var bots, numbers []string
	for i, p := range parties {
		if rules[i].Number == 0 {
			continue
		}
		if p.status == check.Fail {
			kind.status = check.Fail
		}
		bots = append(bots, p.bots...)
		if number := fmt.Sprint(rules[i].Number); !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
			kind.evidence = append(kind.evidence, check.Evidence{URL: robotsURL, Line: rules[i].Number, Excerpt: safetext.Clip(rules[i].String(), 200)})
		}
	}
	closed := fmt.Sprintf("closed to %s by %s %s of robots.txt", prose.List(bots), prose.Plural(len(numbers), "line", "lines"), prose.List(numbers))
	kind.one, kind.many, kind.message = "page is "+closed, "pages are "+closed, "The page is "+closed+"."
	return kind
}

// wantedPages yields the given page and those that the sitemaps list on its host, each
// once, with the path and query by which robots.txt knows it.
func wantedPages(ctx context.Context, site *check.Site, t *tally) iter.Seq2[string, string] {
	return func(yield func(address, target string) bool) {
		home := site.Homepage(ctx).URL
		base, seen := weburl.NewBase(home), map[string]bool{}
		offer := func(address string) bool {
			u, err := base.Target(address)
			if err != nil || !site.SameHost(ctx, u) || seen[u.RequestURI()] {
				return true
			}
			if len(seen) < 1000 { // a survey's records are distinct already, and a sitemap's nearly so
				seen[u.RequestURI()] = true
			}
			return yield(u.String(), u.RequestURI())
		}
		if !offer(home) {
			return
		}
		if survey := site.Survey(); survey != nil {
			for r := range survey.Records() {
				if r.Sitemap.URL != "" && !offer(r.URL) {
					return
				}
			}
		} else {
			for _, entry := range site.SitemapEntries(ctx) {
				if !offer(entry.Loc) {
					return
				}
			}
		}
		for _, m := range site.Sitemaps(ctx) {
			if m.Inconclusive {
				t.miss(m.URL, m.Problem)
			}
		}
	}
}

// isOpenToSearch reports whether every search bot may read a page. If not, a copy of it
// elsewhere may be just what its owner does not want.
func isOpenToSearch(rules *robots.File, address string) bool {
	u := weburl.ParseFull(address)
	return u == nil || !slices.ContainsFunc(aibot.SearchEngines(), func(bot string) bool { return !rules.Allowed(bot, u.RequestURI()) })
}
