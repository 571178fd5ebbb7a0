package legibility

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

const origin = "https://site.example"

var now = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)

func newSite(tb testing.TB, address string, opts fetch.Options) (*check.Site, *fetch.Session) {
	tb.Helper()
	session, err := fetch.NewSession(context.Background(), address, opts)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { session.Close() })
	return check.NewSite(session, check.Options{Now: now}), session
}

// An audit is the outcome of all twelve checks.
type audit struct {
	*Summary
	results map[string]check.Result
}

func run(site *check.Site, opts Options) audit {
	checks, results := Checks(opts), map[string]check.Result{}
	for i, result := range site.RunAll(context.Background(), checks) {
		results[idPrefix+criteria[i].id] = result
	}
	return audit{Summarize(context.Background(), site, opts, results), results}
}

// serve returns a site with one page, and further txtar sections.
func serve(tb testing.TB, address, html string, sections ...string) *fixture.Fixture {
	tb.Helper()
	text := "-- " + address + " --\n200\nContent-Type: text/html; charset=utf-8\n\n" + html + "\n" + strings.Join(sections, "")
	f, err := fixture.Parse("test.txtar", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func auditPage(tb testing.TB, address, html string, sections ...string) audit {
	tb.Helper()
	address = cmp.Or(address, origin+"/")
	site, _ := newSite(tb, address, fetch.Options{Fetcher: serve(tb, address, html, sections...)})
	return run(site, Options{})
}

// file returns a txtar section for a path of the origin.
func file(path, reply string) string { return "-- " + origin + path + " --\n" + reply + "\n" }

func ld(json string) string { return `<script type="application/ld+json">` + json + "</script>\n" }

func (a audit) criterion(id string) Criterion {
	for _, c := range a.Criteria {
		if c.ID == id {
			return c
		}
	}
	return Criterion{}
}

// score returns 0 for a criterion that has none.
func (a audit) score(id string) int { return *cmp.Or(a.criterion(id).Score, new(0)) }

// states spells a criterion's scored signals: + met, - not met, . does not apply.
func (a audit) states(id string) string {
	var states string
	for _, s := range a.criterion(id).Signals {
		states += map[State]string{Met: "+", NotMet: "-", NotApplicable: "."}[s.State]
	}
	return states
}
