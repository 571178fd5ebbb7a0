package readiness_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/readinesstest"
	"github.com/readiness/readiness/score"
)

const demoURL = "https://ropewalk.example/"

func demoSite() fetch.Fetcher { return fetch.FS(demoURL, os.DirFS("examples/site")) }

func auditDemo(tb testing.TB, opts readiness.Options) *readiness.Report {
	tb.Helper()
	return readinesstest.FS(tb, demoURL, os.DirFS("examples/site"), opts)
}

func fixed(id string, status check.Status) check.Check {
	return check.Func(check.Info{ID: id}, func(context.Context, *check.Site) (check.Result, error) {
		return check.Result{Status: status, Message: "as told"}, nil
	})
}

// A tap notes the requests that pass through it.
type tap struct {
	next fetch.Fetcher
	mu   sync.Mutex
	seen []string
}

func (t *tap) Fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	t.mu.Lock()
	t.seen = append(t.seen, strings.Join([]string{req.URL.String(), req.Method, req.Header.Get("Accept"), req.Header.Get("User-Agent")}, " "))
	t.mu.Unlock()
	return t.next.Fetch(ctx, req)
}

func (t *tap) urls() (urls []string) {
	for _, request := range t.seen {
		urls = append(urls, strings.Fields(request)[0])
	}
	return slices.Sorted(slices.Values(urls))
}

func ids(r *readiness.Report) (ids []string) {
	for _, result := range r.Checks {
		ids = append(ids, result.ID)
	}
	return ids
}

func TestDemoSiteHasItsInstructiveFaults(t *testing.T) {
	report := auditDemo(t, readiness.Options{})
	for id, values := range map[string][]string{
		"DSC-04": {"ChatGPT-User"},
		"FCT-03": {"55 GBP", "£65"},
		"ENT-02": {"+441632960144"},
		"ACT-02": {"The one form field"},
	} {
		result, _ := report.Check(id)
		for _, value := range values {
			if result.Status == check.Pass || !strings.Contains(result.Message, value) || result.Evidence[0].Line == 0 || result.Example == "" {
				t.Errorf("%s does not show %q with a line and an example: %+v", id, value, result)
			}
		}
	}
	if next := report.Score.Next; next == nil || next.Level != 2 || !slices.Equal(next.Fixes, []string{"ENT-03"}) {
		t.Errorf("the way to the next level is %+v", next)
	}
}

func TestBadInputIsATypedErrorThatNamesTheCause(t *testing.T) {
	renamed := score.Default()
	renamed.Version, renamed.Layers[0].Checks[0].ID = "own-1", "OWN-01"
	reweighted := score.Default()
	reweighted.Layers[0].Weight++
	type options = readiness.Options
	for _, tc := range []struct {
		url  string
		opts options
		kind error
		want string
	}{
		{"", options{}, readiness.ErrURL, "is empty"},
		{"ftp://shop.example/", options{}, readiness.ErrURL, "not http or https"},
		{"https://exa mple.com", options{}, readiness.ErrURL, "no valid host"},
		{"https://me:secret@shop.example", options{}, readiness.ErrURL, "Authorization header"},
		{demoURL, options{Only: []string{"XYZ"}}, readiness.ErrOptions, `"XYZ" matches no check`},
		{demoURL, options{Skip: []string{""}}, readiness.ErrOptions, "matches no check"},
		{demoURL, options{Only: []string{"DSC"}, Skip: []string{"dsc"}}, readiness.ErrOptions, "no check is left"},
		{demoURL, options{Checks: []check.Check{fixed("dsc-01", check.Pass)}}, readiness.ErrOptions, "two checks"},
		{demoURL, options{Checks: []check.Check{fixed("A B", check.Pass)}}, readiness.ErrOptions, "without spaces"},
		{demoURL, options{Checks: []check.Check{nil}}, readiness.ErrOptions, "nil"},
		{demoURL, options{Checks: []check.Check{struct{ check.Check }{}}}, readiness.ErrOptions, "panic"},
		{demoURL, options{Model: renamed}, readiness.ErrOptions, "OWN-01"},
		{demoURL, options{Model: reweighted}, readiness.ErrOptions, "Version of its own"},
		{demoURL, options{Legibility: legibility.Options{Audience: "cats"}}, readiness.ErrOptions, "cats"},
		{demoURL, options{Limits: fetch.Limits{PageBytes: -1}}, readiness.ErrOptions, "negative"},
		{demoURL, options{Header: http.Header{"X-Key": {"secret\n"}}}, readiness.ErrOptions, "X-Key"},
		{"elsewhere.example", options{}, readiness.ErrUnreachable, "http://elsewhere.example/"},
	} {
		tc.opts.Fetcher = demoSite()
		report, err := readiness.Audit(t.Context(), tc.url, tc.opts)
		if report != nil || !errors.Is(err, tc.kind) || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %v with %q", tc.url, err, tc.kind, tc.want)
		}
	}
}

func TestURLsAsPeopleTypeThem(t *testing.T) {
	const canonical = "https://xn--bcher-kva.example/"
	opts := readiness.Options{Fetcher: fetch.FS(canonical, os.DirFS("examples/site")), Now: readinesstest.Now()}
	want := mustAudit(t, canonical, opts)
	for _, typed := range []string{"bücher.example", " HTTPS://BÜCHER.Example \n", "https://bücher.example:443/#top", "//bücher.example", "\uFEFFbücher.example/\u00a0"} {
		if diff := cmp.Diff(want, mustAudit(t, typed, opts)); diff != "" {
			t.Errorf("%q:\n%s", typed, diff)
		}
	}
}

func TestOnlyAndSkipChooseChecksAndRequests(t *testing.T) {
	requests := &tap{next: demoSite()}
	own := []check.Check{fixed("OWN-1", check.Pass), fixed("OWN-10", check.Pass)}
	report := mustAudit(t, demoURL, readiness.Options{Fetcher: requests, Checks: own, Only: []string{"sem", " DSC-04", "OWN-1"}, Skip: []string{"SEM-02"}})
	if diff := cmp.Diff([]string{"DSC-04", "SEM-01", "SEM-03", "SEM-04", "OWN-1"}, ids(report)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{demoURL, demoURL + "robots.txt"}, requests.urls()); diff != "" {
		t.Error(diff)
	}
	if s := report.Score; !s.Partial || s.Level != nil || report.Capabilities != nil || report.Legibility != nil || report.IndexAI != nil {
		t.Errorf("sections that did not run are not null: %+v", report)
	}
	if report := auditDemo(t, readiness.Options{Only: []string{"IAI"}}); len(report.Checks) != 0 || report.Checks == nil || report.IndexAI.Level != "none" {
		t.Errorf("only IAI: %+v", report)
	}
}

func TestOnlyTheModelDecidesTheScore(t *testing.T) {
	official := auditDemo(t, readiness.Options{}).Score
	own := []check.Check{fixed("OWN-01", check.Fail)}
	for name, opts := range map[string]readiness.Options{"a custom check": {Checks: own}, "no other family": {Skip: []string{"CAP", "MLI", "PRO", "IAI"}}} {
		if diff := cmp.Diff(official, auditDemo(t, opts).Score); diff != "" {
			t.Errorf("%s changed the score:\n%s", name, diff)
		}
	}
	model := score.Default()
	model.Version = "own-1"
	model.Layers = append(model.Layers, score.Layer{ID: "OWN", Weight: 100, Checks: []score.Check{{ID: "OWN-01", Weight: 1, Critical: score.OnFail}}})
	report := auditDemo(t, readiness.Options{Checks: own, Model: model, Localized: true})
	if result, _ := report.Check("OWN-01"); !result.Scored || !result.Critical || result.Gain != 50 || *report.Score.Level != 0 || report.Score.Version != "own-1+localized" {
		t.Errorf("result %+v, score %+v", result, report.Score)
	}
}

func TestASmallSiteTakesFewRequestsAndRoundTrips(t *testing.T) {
	const roundTrip = 50 * time.Millisecond
	// Each bound is one more than usual: the scheduler may queue a file that leads to another late.
	for url, want := range map[string]time.Duration{demoURL: 4, "https://www.ropewalk.example/": 5, "http://ropewalk.example/": 5} {
		synctest.Test(t, func(t *testing.T) {
			site := demoSite()
			var mu sync.Mutex
			inFlight, most := 0, 0
			count := func(step int) {
				mu.Lock()
				defer mu.Unlock()
				inFlight += step
				most = max(most, inFlight)
			}
			requests := &tap{next: fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
				count(1)
				defer count(-1)
				time.Sleep(roundTrip)
				return site.Fetch(ctx, req)
			})}
			began := time.Now()
			mustAudit(t, url, readiness.Options{Fetcher: requests})
			trips := time.Since(began) / roundTrip // on the fake clock, so exact
			distinct := len(slices.Compact(slices.Sorted(slices.Values(requests.seen))))
			t.Logf("%s: %d requests in %d round trips", url, len(requests.seen), trips)
			if len(requests.seen) > 45 || distinct != len(requests.seen) || trips > want || most > 16 {
				t.Errorf("%s: %d distinct, %d at once:\n%s", url, distinct, most, strings.Join(requests.urls(), "\n"))
			}
		})
	}
}

func TestProgressCountsEveryCheck(t *testing.T) {
	var calls [][2]int
	auditDemo(t, readiness.Options{Only: []string{"ACT"}, Progress: func(done, total int) { calls = append(calls, [2]int{done, total}) }})
	if diff := cmp.Diff([][2]int{{1, 3}, {2, 3}, {3, 3}}, calls); diff != "" {
		t.Error(diff)
	}
}

func TestReadReport(t *testing.T) {
	const later = `{"schema_version": 1, "novel": 1, "checks": [{"id": "X", "status": "novel", "novel": {}}]}`
	wide := "\xff\xfe" + strings.Join(strings.Split(later, ""), "\x00") + "\x00"
	for _, text := range []string{later, "\uFEFF" + later + "\r\n", wide} {
		if r, err := readiness.ReadReport(strings.NewReader(text)); err != nil || r.Checks[0].Status != "novel" {
			t.Errorf("%q: %v", text, err)
		}
	}
	for text, want := range map[string]string{
		"":                                   "line 1",
		"{\n\"checks\": [,]}":                "line 2",
		later + "\n" + later:                 "not one JSON report",
		`{"level": "2a"}`:                    "lacks schema_version",
		`[]`:                                 "not a readiness report",
		`{"schema_version": 2, "checks": 1}`: "upgrade",
	} {
		if _, err := readiness.ReadReport(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestADeadlineThatEndsEverythingIsNamedEverywhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		// The deadline comes before a Fetcher that ignores it is given up on.
		report := mustAudit(t, demoURL, readiness.Options{
			Limits:  fetch.Limits{Total: 10 * time.Millisecond},
			Fetcher: fetch.Func(func(context.Context, *fetch.Request) (*fetch.Response, error) { <-stuck; return nil, nil }),
		})
		if got := report.Score.String(); got != "no score, inconclusive" {
			t.Errorf("the score is %s", got)
		}
		for _, message := range []string{report.Checks[0].Message, report.IndexAI.Findings[0].Message} {
			if !strings.Contains(message, "limit of 10ms") {
				t.Errorf("the limit is not named in %q", message)
			}
		}
	})
}
