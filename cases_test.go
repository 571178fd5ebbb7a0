package readiness_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/testing/testsite"
	"github.com/readiness/readiness/internal/testing/vocabulary"
	"github.com/readiness/readiness/readinesstest"
)

// cases returns the txtar files under testdata/cases that match a pattern.
func cases(tb testing.TB, pattern string) []string {
	tb.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", "cases", pattern+".txtar"))
	if err != nil || len(names) == 0 {
		tb.Fatalf("no case matches %s: %v", pattern, err)
	}
	return names
}

func openCase(tb testing.TB, name string) *fixture.Fixture {
	tb.Helper()
	site, err := fixture.Open(name)
	if err != nil {
		tb.Fatal(err)
	}
	return site
}

func mustAudit(tb testing.TB, url string, opts readiness.Options) *readiness.Report {
	tb.Helper()
	report, err := readiness.Audit(tb.Context(), url, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func encode(tb testing.TB, r *readiness.Report) []byte {
	tb.Helper()
	data, err := json.Marshal(r)
	if err != nil {
		tb.Error(err)
	}
	return data
}

// TestCases holds every case to its want lines, and its report to what all
// reports promise.
func TestCases(t *testing.T) {
	for _, name := range cases(t, "*/*") {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			report := readinesstest.Case(t, name, readiness.Options{})
			if report == nil {
				return
			}
			back, err := readiness.ReadReport(bytes.NewReader(encode(t, report)))
			if diff := cmp.Diff(report, back); err != nil || diff != "" {
				t.Errorf("the report does not survive JSON: %v\n%s", err, diff)
			}
			for i, info := range readiness.Checks() {
				if result, ran := report.Check(info.ID); ran {
					explainsItself(t, info, result)
				} else if len(report.Checks) > i {
					t.Errorf("%s did not run", info.ID)
				}
			}
		})
	}
}

func explainsItself(t *testing.T, info check.Info, r readiness.Result) {
	t.Helper()
	needsFix := r.Status == check.Warn || r.Status == check.Fail
	switch {
	case !slices.Contains(info.Statuses, r.Status):
		t.Errorf("%s gave %s, which its Info does not list: %s", r.ID, r.Status, r.Message)
	case r.Message == "", r.Evidence == nil, needsFix && r.Fix == "", !needsFix && (r.Gain != 0 || r.Critical):
		t.Errorf("%s is not explained: %+v", r.ID, r)
	case r.Inconclusive && len(r.Evidence) == 0:
		t.Errorf("%s is inconclusive and does not say why: %+v", r.ID, r)
	}
	if _, block, ok := strings.Cut(r.Example, `<script type="application/ld+json">`); ok {
		block, _, _ = strings.Cut(block, "</script>")
		if faults := vocabulary.Check(block); len(faults) > 0 {
			t.Errorf("the example of %s is not schema.org: %v\n%s", r.ID, faults, block)
		}
	}
}

func TestEveryStatusOfEveryCheckHasACase(t *testing.T) {
	// These need a browser, which a case cannot have. Package visual tests them.
	wanted := map[string]bool{"VIS-01 pass": true, "VIS-01 warn": true, "VIS-01 fail": true}
	for _, name := range cases(t, "*/*") {
		for _, line := range openCase(t, name).Lines("want") {
			words := strings.Fields(line)
			wanted[strings.Join(words[:min(len(words), 2)], " ")] = true
		}
	}
	for _, info := range readiness.Checks() {
		if len(info.Statuses) < 2 || info.Title == "" || info.Rule == "" || info.Why == "" || info.Fix == "" || info.Source == "" {
			t.Errorf("%s has one status, or is not fully described: %+v", info.ID, info)
		}
		for _, status := range info.Statuses {
			onlyOnInnerPages := status == check.NA && (info.ID == "DSC-07" || info.ID == "SEM-01")
			if want := info.ID + " " + string(status); !wanted[want] && !onlyOnInnerPages {
				t.Errorf("no case has the line \"want: %s\"", want)
			}
		}
	}
}

func TestTheExemplarySiteLeavesNothingToFix(t *testing.T) {
	report := readinesstest.Fixture(t, cases(t, "whole/exemplary")[0], readiness.Options{})
	for _, r := range report.Checks {
		if r.Status != check.Pass && r.Status != check.NA || r.Inconclusive {
			t.Errorf("%s is %s: %s %+v", r.ID, r.Status, r.Message, r.Evidence)
		}
	}
	for _, f := range report.IndexAI.Findings {
		if f.Severity != indexai.Note {
			t.Errorf("%s: %s", f.ID, f.Message)
		}
	}
}

func TestWholeSitesOverRealTLSEqualTheirReplay(t *testing.T) {
	for _, name := range cases(t, "instant/site-*") {
		site := openCase(t, name)
		address, err := url.Parse(site.URL)
		if err != nil {
			t.Fatal(err)
		}
		want := readinesstest.Case(t, name, readiness.Options{})
		for _, http2 := range []bool{false, true} {
			server := testsite.Start(t, testsite.Serve(site), http2, address.Host)
			got := mustAudit(t, site.URL, readiness.Options{Fetcher: server.Fetcher(t), Now: site.Now})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s, HTTP/2 %v:\n%s", name, http2, diff)
			}
		}
	}
}

func TestRecordingReplaysByteForByte(t *testing.T) {
	for _, name := range slices.Concat(cases(t, "whole/*"), cases(t, "indexai/l3-*"), cases(t, "instant/dsc-[01][0136]-*"), cases(t, "instant/[eo][nu][ct]*")) {
		site := openCase(t, name)
		recorder := fixture.NewRecorder(site)
		live, err := readiness.Audit(t.Context(), site.URL, readiness.Options{Fetcher: recorder, Now: site.Now})
		if wanted := slices.Contains(site.Lines("want"), "error"); wanted != (err != nil) {
			t.Errorf("%s: an error is wanted: %t; the error is %v", name, wanted, err)
		}
		if err != nil {
			continue
		}
		for _, file := range []string{"site.har", "site.txtar"} {
			path := filepath.Join(t.TempDir(), file)
			if err := recorder.Save(path, fixture.Info{URL: site.URL, Now: site.Now}); err != nil {
				t.Fatal(err)
			}
			if again := readinesstest.Fixture(t, path, readiness.Options{}); !bytes.Equal(encode(t, live), encode(t, again)) {
				t.Errorf("%s as %s:\n%s", name, file, cmp.Diff(live, again))
			}
		}
	}
}

func TestTheOrderOfRepliesNeverReachesTheReport(t *testing.T) {
	for _, name := range slices.Concat(cases(t, "whole/exemplary"), cases(t, "instant/dsc-06-wordpress-index")) {
		site := openCase(t, name)
		want := encode(t, readinesstest.Fixture(t, name, readiness.Options{}))
		var audits sync.WaitGroup
		for seed := range uint64(100) {
			var mu sync.Mutex
			rng := rand.New(rand.NewPCG(seed, 1))
			delayed := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
				mu.Lock()
				delay := time.Duration(rng.IntN(3000)) * time.Microsecond
				mu.Unlock()
				time.Sleep(delay)
				return site.Fetch(ctx, req)
			})
			audits.Go(func() {
				report, err := readiness.Audit(t.Context(), site.URL, readiness.Options{Fetcher: delayed, Now: site.Now})
				if err != nil || !bytes.Equal(encode(t, report), want) {
					t.Errorf("%s, seed %d: the report differs, or the error is %v", name, seed, err)
				}
			})
		}
		audits.Wait()
	}
}
