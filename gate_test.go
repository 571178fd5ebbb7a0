package readiness_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/readinesstest"
)

// demoWith audits the demo site with one path answering otherwise.
func demoWith(tb testing.TB, path string, status int) *readiness.Report {
	site := demoSite()
	return mustAudit(tb, demoURL, readiness.Options{Now: readinesstest.Now(), Fetcher: fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == path {
			return &fetch.Response{Status: status}, nil
		}
		return site.Fetch(ctx, req)
	})})
}

func TestGate(t *testing.T) {
	usual, noSitemap, outage := auditDemo(t, readiness.Options{}), demoWith(t, "/sitemap.xml", 404), demoWith(t, "/robots.txt", 503)
	partial, unscored := auditDemo(t, readiness.Options{Only: []string{"SEM"}}), auditDemo(t, readiness.Options{Only: []string{"CAP"}})
	overall, level := *usual.Score.Overall, *usual.Score.Level
	type gate = readiness.Gate
	list := strings.Fields
	for name, tc := range map[string]struct {
		gate   gate
		report *readiness.Report
		missed []string // the id of each, or else its requirement
		err    error
	}{
		"nothing asked":       {gate{}, outage, nil, nil},
		"just met":            {gate{MinScore: overall, MinLevel: level}, usual, nil, nil},
		"just missed":         {gate{MinScore: overall + 1, MinLevel: level + 1}, usual, []string{"MinScore", "MinLevel"}, nil},
		"waiving keeps score": {gate{MinScore: overall + 1, Waive: list("FCT")}, usual, []string{"MinScore"}, nil},
		"fail on a family":    {gate{FailOn: list("fct DSC")}, usual, list("FCT-03"), nil},
		"waived failure":      {gate{FailOn: list("FCT"), Waive: list("FCT-03")}, usual, nil, nil},
		"a warning may stay":  {gate{FailOn: list("DSC-04 AGI-0")}, usual, list("AGI-01 AGI-02"), nil},
		"can only warn":       {gate{FailOn: list("AGI-04")}, usual, list("AGI-04"), nil},
		"index-ai rule":       {gate{FailOn: list("IAI-L1")}, usual, list("IAI-L1-01"), nil},
		"same as baseline":    {gate{Baseline: usual}, usual, nil, nil},
		"better":              {gate{Baseline: noSitemap}, usual, nil, nil},
		"worse":               {gate{Baseline: usual, Waive: list("MLI FRS")}, noSitemap, list("DSC-06"), nil},
		"mended outage":       {gate{Baseline: outage, Waive: list("DSC-04 MLI PRO IAI SIT")}, usual, nil, nil},
		"outage and score":    {gate{MinScore: 1}, outage, nil, readiness.ErrInconclusive},
		"outage and level":    {gate{MinLevel: 1}, outage, nil, readiness.ErrInconclusive},
		"outage and baseline": {gate{Baseline: usual}, outage, nil, readiness.ErrInconclusive},
		"outage and a miss":   {gate{FailOn: list("DSC-03 FCT-03")}, outage, list("FCT-03"), readiness.ErrInconclusive},
		"outage elsewhere":    {gate{FailOn: list("SEM")}, outage, nil, nil},
		"partial score":       {gate{MinScore: 100}, partial, nil, nil},
		"partial has no rank": {gate{MinLevel: 1}, partial, nil, readiness.ErrOptions},
		"no score":            {gate{MinScore: 1}, unscored, nil, readiness.ErrOptions},
		"did not run":         {gate{FailOn: list("DSC")}, partial, nil, readiness.ErrOptions},
		"waived, did not run": {gate{Waive: list("DSC")}, partial, nil, nil},
		"mistyped waiver":     {gate{Waive: list("DCS")}, usual, nil, readiness.ErrOptions},
		"out of range":        {gate{MinScore: 101}, usual, nil, readiness.ErrOptions},
	} {
		missed, err := tc.gate.Missed(tc.report)
		if !errors.Is(err, tc.err) || !slices.EqualFunc(missed, tc.missed, func(m readiness.Miss, want string) bool {
			return m.ID == want && strings.HasPrefix(m.Message, want) || m.Requirement == want
		}) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, missed, err, tc.missed, tc.err)
		}
	}
}

// changes names the list that each change is in.
func changes(d *readiness.Diff) map[string]string {
	kinds := map[string]string{}
	for kind, list := range map[string][]readiness.Change{"worse": d.Regressions, "better": d.Improvements, "unsure": d.Inconclusive, "other": d.Other} {
		for _, change := range list {
			kinds[change.ID] = kind
		}
	}
	return kinds
}

func TestCompareSortsEachChange(t *testing.T) {
	// A state is a status, with ? if inconclusive and ! if critical; - did not run.
	report := func(state string) *readiness.Report {
		if state == "-" {
			return &readiness.Report{}
		}
		result := check.Result{Status: check.Status(strings.Trim(state, "?!")), Inconclusive: strings.HasSuffix(state, "?")}
		return &readiness.Report{Checks: []readiness.Result{{ID: "X", Result: result, Critical: strings.HasSuffix(state, "!")}}}
	}
	for change, want := range map[string]string{
		"pass pass": "", "fail fail": "", "fail? fail?": "", "fail? fail": "",
		"pass warn": "worse", "warn fail": "worse", "na fail": "worse", "fail fail!": "worse",
		"fail warn": "better", "warn pass": "better", "fail! fail": "better",
		"pass fail?": "unsure", "fail? pass": "unsure", "pass error": "unsure", "pass pass?": "unsure", "fail na?": "unsure",
		"pass na": "other", "fail na": "other", "na pass": "other", "- fail": "other", "pass -": "other",
	} {
		before, after, _ := strings.Cut(change, " ")
		if got := changes(readiness.Compare(report(before), report(after)))["X"]; got != want {
			t.Errorf("%s to %s is %q, want %q", before, after, got, want)
		}
	}
}

func TestCompareSeesChangesWithinAStatus(t *testing.T) {
	usual := auditDemo(t, readiness.Options{})
	diff := readiness.Compare(usual, demoWith(t, "/sitemap.xml", 404))
	if want := map[string]string{"DSC-06": "worse", "FRS-01": "worse"}; !cmp.Equal(changes(diff), want) || !diff.Comparable {
		t.Errorf("got %v, comparable %v", changes(diff), diff.Comparable)
	}
	thinner := readiness.Compare(demoWith(t, "/llms.txt", 404), demoWith(t, "/robots.txt", 404)).Regressions
	if !slices.ContainsFunc(thinner, func(c readiness.Change) bool { return c.ID == "MLI-R1" && c.Detail == "4 of 5 → 3 of 5" }) {
		t.Errorf("a lower legibility score is not among %+v", thinner)
	}
	if readiness.Compare(usual, demoWith(t, "/robots.txt", 503)).Comparable {
		t.Error("an inconclusive score is comparable")
	}
	open := func(name string) *readiness.Report {
		return readinesstest.Fixture(t, cases(t, "indexai/"+name)[0], readiness.Options{Only: []string{"IAI"}})
	}
	if got := changes(readiness.Compare(open("l2b-two-roots-related-loop"), open("l2b-cycle-beside-root"))); got["IAI-LEVEL"] != "worse" || got["IAI-L2B-04"] != "worse" {
		t.Errorf("got %v", got)
	}
}

func TestASiteWithoutIndexAINeverRegressesInIt(t *testing.T) {
	audit := func(files fstest.MapFS) *readiness.Report {
		files["index.html"] = &fstest.MapFile{Data: []byte("<!doctype html><p>Hello")}
		return readinesstest.FS(t, demoURL, files, readiness.Options{Only: []string{"IAI"}})
	}
	open, closed := audit(fstest.MapFS{}), audit(fstest.MapFS{"robots.txt": {Data: []byte("User-agent: *\nDisallow: /")}})
	if got, back := changes(readiness.Compare(closed, open)), changes(readiness.Compare(open, closed)); len(got)+len(back) > 0 {
		t.Errorf("opening robots.txt changes %v, and closing it %v", got, back)
	}
	published := readinesstest.Fixture(t, cases(t, "indexai/l2b-two-roots-related-loop")[0], readiness.Options{Only: []string{"IAI"}})
	if got := changes(readiness.Compare(published, open)); got["IAI-LEVEL"] != "worse" || got["IAI-L1-01"] != "worse" {
		t.Errorf("losing the manifest changes %v", got)
	}
	if got := readiness.Compare(open, published); len(got.Regressions) > 0 || !slices.ContainsFunc(got.Other, func(c readiness.Change) bool { return c.New == check.Warn }) {
		t.Errorf("a first manifest, with warnings, gives %v", changes(got))
	}
}
