// Package sitewide holds the checks SIT-01 to SIT-07, which look across a site's pages.
// They score nothing. In a one-page audit SIT-01 judges the sitemaps that are read
// anyway, SIT-03 tries five links, and the rest are NA.
package sitewide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

// Checks returns the checks in the order of their ids, in a new slice.
func Checks() []check.Check {
	return []check.Check{closedCheck(), sitemapCheck(), llmsTxtCheck(), markdownCheck(), canonicalCheck(), linksCheck(), lengthCheck()}
}

// describe fills in what the checks have in common.
func describe(info check.Info) check.Info {
	info.Scope, info.Source = check.WholeSite, cmp.Or(info.Source, "Our own advice")
	if info.Statuses == nil {
		info.Statuses = []check.Status{check.Pass, check.Warn, check.Fail, check.NA}
	}
	return info
}

func notApplicable(message string) (check.Result, error) {
	return check.Result{Status: check.NA, Message: message}, nil
}

const needsPages = "This needs a whole-site audit."

// A tally collects the faults of one check, and what it could not see.
type tally struct {
	faults []check.Fault
	// kinds has a phrase for each kind of fault, in the order met, and counts their pages.
	kinds  []faultKind
	counts map[faultKind]int
	hidden []check.Evidence
}

// A faultKind is one way to fall short of a check.
type faultKind struct {
	status check.Status
	// one and many follow a count, as in "1 page is dead" and "2 pages are dead".
	one, many string
	fix       string
}

func (t *tally) add(kind faultKind, url, message string, evidence ...check.Evidence) {
	if t.counts == nil {
		t.counts = map[faultKind]int{}
	}
	if t.counts[kind]++; t.counts[kind] == 1 {
		t.kinds = append(t.kinds, kind)
	}
	t.faults = append(t.faults, check.Fault{URL: url, Status: kind.status, Message: message, Evidence: evidence, Fix: kind.fix})
}

// miss notes an address that an outage or a limit hid.
func (t *tally) miss(url, problem string) {
	const maxShown = 5
	if len(t.hidden) < maxShown {
		t.hidden = append(t.hidden, check.Evidence{URL: url, Note: problem})
	}
}

// missPages notes that the survey lacks pages, if it does.
func (t *tally) missPages(survey *check.Survey) {
	if coverage := survey.Coverage(); coverage.Inconclusive && len(t.hidden) == 0 {
		t.miss(coverage.Scope, "an outage, a limit or the end of the audit hid some pages")
	}
}

// result sums up the faults. sound is the message for when there is none.
func (t *tally) result(sound string) (check.Result, error) {
	r := check.Result{Status: check.Pass, Message: sound, Faults: t.faults}
	failuresFirst := func(a, b check.Status) int { return strings.Compare(string(a), string(b)) }
	slices.SortStableFunc(t.kinds, func(a, b faultKind) int { return cmp.Or(failuresFirst(a.status, b.status), t.counts[b]-t.counts[a]) })
	slices.SortStableFunc(t.faults, func(a, b check.Fault) int { return failuresFirst(a.Status, b.Status) })
	var phrases []string
	for _, kind := range t.kinds {
		phrases = append(phrases, prose.Thousands(t.counts[kind])+" "+prose.Plural(t.counts[kind], kind.one, kind.many))
	}
	if len(t.kinds) > 0 {
		r.Status, r.Fix, r.Message = t.kinds[0].status, t.kinds[0].fix, strings.Join(phrases, "; ")+"."
	}
	const maxShown = 5
	for _, fault := range t.faults[:min(len(t.faults), maxShown)] {
		r.Evidence = append(append(r.Evidence, check.Evidence{URL: fault.URL, Note: fault.Message}), fault.Evidence[:min(len(fault.Evidence), 2)]...)
	}
	// What was hidden cannot undo a failure.
	if r.Status != check.Fail && len(t.hidden) > 0 {
		r.Inconclusive, r.Evidence = true, append(r.Evidence, t.hidden...)
	}
	return r, nil
}

func isDead(r check.Record) bool { return r.State == check.Gone || r.State == check.SoftMissing }

// fate says what came of asking for r, whose redirects led to end.
func fate(r, end check.Record) string {
	if end.URL != r.URL {
		return "redirects to " + shortURL(end.URL) + ", which " + end.Problem
	}
	return end.Problem
}

func shortURL(address string) string { return safetext.Clip(address, 200) }

func noted(e check.Evidence, note string) check.Evidence {
	e.Note = note
	return e
}
