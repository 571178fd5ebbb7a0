package protocol_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/instant"
	"github.com/readiness/readiness/check/protocol"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

const (
	origin = "https://site.example"
	cases  = "../../testdata/cases/protocol/"
)

// An outcome is the results of a run by id, and the requests that it made.
type outcome struct {
	results  map[string]check.Result
	requests []string
}

func run(tb testing.TB, fetcher fetch.Fetcher, checks []check.Check) outcome {
	tb.Helper()
	var mu sync.Mutex
	out := outcome{results: map[string]check.Result{}}
	counted := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		mu.Lock()
		key := req.URL.String() + " " + req.Header.Get("Accept") + " " + req.Header.Get("User-Agent")
		if req.Method != http.MethodGet || slices.Contains(out.requests, key) {
			tb.Errorf("%s %s is a repeat, or is not a GET", req.Method, key)
		}
		out.requests = append(out.requests, key)
		mu.Unlock()
		return fetcher.Fetch(ctx, req)
	})
	address := origin + "/"
	if f, ok := fetcher.(*fixture.Fixture); ok && len(f.Lines("url")) > 0 {
		address = f.Lines("url")[0]
	}
	session, err := fetch.NewSession(tb.Context(), address, fetch.Options{Fetcher: counted})
	if err != nil {
		tb.Fatal(err)
	}
	defer session.Close()
	site := check.NewSite(session, check.Options{Now: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)})
	for i, result := range site.RunAll(tb.Context(), checks) {
		id := checks[i].Info().ID
		if out.results[id] = result; !slices.Contains(checks[i].Info().Statuses, result.Status) {
			tb.Errorf("%s gave a status that it does not list: %+v", id, result)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	return out
}

func open(tb testing.TB, name string) *fixture.Fixture {
	tb.Helper()
	f, err := fixture.Open(name)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func verdict(r check.Result) string {
	if r.Inconclusive {
		return string(r.Status) + " inconclusive"
	}
	return string(r.Status) + " conclusive"
}

// shown writes out a result's evidence, for a fixture's "shows:" lines to be found in.
func shown(r check.Result) string {
	var b strings.Builder
	for _, e := range r.Evidence {
		fmt.Fprintf(&b, "%s %s line %d: %s\n", e.URL, e.Pointer, e.Line, e.Note)
		if e.Header != "" {
			fmt.Fprintf(&b, "%s: %s\n", e.Header, e.Note)
		}
	}
	return b.String()
}

func TestCases(t *testing.T) {
	names, _ := filepath.Glob(cases + "*.txtar")
	covered := map[string]bool{}
	for _, name := range names {
		f := open(t, name)
		for _, want := range f.Lines("want") {
			covered[strings.Join(strings.Fields(want)[:2], " ")] = true
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			results := run(t, f, protocol.Checks()).results
			for _, line := range f.Lines("want") {
				id, want, _ := strings.Cut(line, " ")
				if r, ours := results[id]; (ours || strings.HasPrefix(id, "PRO")) && verdict(r) != want {
					t.Errorf("%s: got %s, want %s: %s\n%s", id, verdict(r), want, r.Message, shown(r))
				}
			}
			for _, line := range f.Lines("shows") {
				if id, want, _ := strings.Cut(line, " "); !strings.Contains(shown(results[id]), want) {
					t.Errorf("%s does not show %q:\n%s", id, want, shown(results[id]))
				}
			}
			for _, line := range f.Lines("says") {
				if id, want, _ := strings.Cut(line, " "); !strings.Contains(results[id].Message, want) {
					t.Errorf("%s does not say %q: %s", id, want, results[id].Message)
				}
			}
			for _, line := range f.Lines("fix") {
				if id, want, _ := strings.Cut(line, " "); !strings.Contains(results[id].Fix, want) {
					t.Errorf("the fix of %s does not say %q: %s", id, want, results[id].Fix)
				}
			}
			for id, r := range results {
				faulty := r.Status == check.Warn || r.Status == check.Fail
				if r.Message == "" || faulty != (r.Fix != "") || faulty != (r.Example != "") || r.Status != check.NA && len(r.Evidence) == 0 {
					t.Errorf("%s does not explain itself: %+v", id, r)
				}
			}
			if diff := cmp.Diff(results, run(t, f, protocol.Checks()).results); diff != "" {
				t.Errorf("a second run differs:\n%s", diff)
			}
		})
	}
	for i, c := range protocol.Checks() {
		info := c.Info()
		if info.ID != fmt.Sprintf("PRO-%02d", i+1) || slices.Contains([]string{info.Title, info.Rule, info.Why, info.Fix, info.Source}, "") {
			t.Errorf("check %d is misnumbered or not described: %+v", i, info)
		}
		for _, status := range info.Statuses {
			if !covered[info.ID+" "+string(status)] {
				t.Errorf("no fixture wants %s %s", info.ID, status)
			}
		}
	}
}

func TestAtMostThirteenGuessesBeyondTheInstantChecks(t *testing.T) {
	for _, name := range []string{"nothing-offered", "catch-all-app", "catch-all-json", "outage"} {
		f := open(t, cases+name+".txtar")
		alone := run(t, f, instant.Checks()).requests
		both := run(t, f, slices.Concat(instant.Checks(), protocol.Checks())).requests
		// The instant checks ask for the missing path only if they have a file to compare with it.
		extra := slices.DeleteFunc(both, func(r string) bool { return slices.Contains(alone, r) || strings.Contains(r, check.MissingPath) })
		if len(extra) > 13 {
			t.Errorf("%s: %d further requests:\n%s", name, len(extra), strings.Join(extra, "\n"))
		}
	}
}

func TestPointersComeBeforeGuesses(t *testing.T) {
	requests := run(t, open(t, cases+"exemplary.txtar"), slices.Concat(instant.Checks(), protocol.Checks())).requests
	t.Logf("%d requests", len(requests))
	all := strings.Join(requests, "\n")
	if len(requests) > 40 || strings.Contains(all, origin+"/openapi.") || strings.Contains(all, "ai-catalog") {
		t.Errorf("%d requests:\n%s", len(requests), all)
	}
}

// The clock here is synctest's, so the count is exact on any machine.
func TestRoundTripsOfAPlainSite(t *testing.T) {
	f := open(t, cases+"nothing-offered.txtar")
	synctest.Test(t, func(t *testing.T) {
		slow := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
			time.Sleep(time.Second)
			return f.Fetch(ctx, req)
		})
		start := time.Now()
		requests := run(t, slow, slices.Concat(instant.Checks(), protocol.Checks())).requests
		trips := time.Since(start) / time.Second
		if t.Logf("%d requests in %d round trips", len(requests), trips); trips > 4 {
			t.Error("more than 4 round trips")
		}
	})
}

func TestEachCheckGivesTheSameResultAlone(t *testing.T) {
	f := open(t, cases+"exemplary.txtar")
	together := run(t, f, protocol.Checks()).results
	for _, c := range protocol.Checks() {
		id := c.Info().ID
		if diff := cmp.Diff(together[id], run(t, f, []check.Check{c}).results[id]); diff != "" {
			t.Errorf("%s:\n%s", id, diff)
		}
	}
}

func BenchmarkChecks(b *testing.B) {
	for _, name := range []string{"nothing-offered", "exemplary"} {
		f, checks := open(b, cases+name+".txtar"), protocol.Checks()
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				session, _ := fetch.NewSession(b.Context(), origin, fetch.Options{Fetcher: f})
				for _, r := range check.NewSite(session, check.Options{}).RunAll(b.Context(), checks) {
					if r.Status == check.Error {
						b.Fatal(r.Message)
					}
				}
				session.Close()
			}
		})
	}
}
