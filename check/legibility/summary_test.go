package legibility

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
)

// shop scores I 2 1 1, R 1 1 2, S 1 3 3 and C 1 - 1.
var shop = `<html lang="en"><main><h1>Alder</h1><p>Stools from $20</p></main>` + ld(`{"@type":"Organization"}`)

func shopSite(t *testing.T) (*check.Site, *fetch.Session) {
	return newSite(t, origin, fetch.Options{Fetcher: serve(t, origin+"/", shop)})
}

// figures returns the total and the pillars, then each finding with its gain.
func figures(s *Summary) string {
	tenths := []*int{s.TotalTenths}
	for _, p := range s.Pillars {
		tenths = append(tenths, p.ScoreTenths)
	}
	text, _ := json.Marshal(tenths)
	for _, f := range s.Findings {
		text = fmt.Appendf(text, " %s+%d", f.ID, f.GainTenths)
	}
	return string(text)
}

func TestMeansAndRanking(t *testing.T) {
	for _, test := range []struct {
		opts Options
		want string
	}{
		{Options{}, "[15,13,13,23,10] C3+5 C1+5 I2+3 I3+3 R1+3 R2+3 S1+3 R3+3 I1+3 S2+2 S3+2"},
		{Options{Audience: Commercial}, "[15,13,13,23,10] C1+5 C3+5 I2+3 I3+3 R1+3 R2+3 S1+3 I1+3 R3+3 S2+2 S3+2"},
		{Options{Skip: map[string]string{"c1": "a", "MLI-C3": "b", "mli-i2": "c"}}, "[17,15,13,23,null] I3+7 I1+5 R1+4 R2+4 S1+4 R3+3 S2+2 S3+2"},
	} {
		site, _ := shopSite(t)
		if got := figures(run(site, test.opts).Summary); got != test.want {
			t.Errorf("%+v:\ngot  %s\nwant %s", test.opts, got, test.want)
		}
	}
}

func TestGrade(t *testing.T) {
	for applying, want := range []string{"0", "15", "135", "1245", "12345", "123345"} {
		got := ""
		for met := range applying + 1 {
			var a assessment
			for i := range applying {
				a.score("", "", observed(i < met, ""), "")
			}
			got += fmt.Sprint(a.grade())
		}
		if got != want {
			t.Errorf("of %d signals: got the scores %s, want %s", applying, got, want)
		}
	}
}

func TestSummaryJSON(t *testing.T) {
	site, _ := shopSite(t)
	opts := Options{Skip: map[string]string{"R3": "One\nlanguage"}}
	s := Summarize(context.Background(), site, opts, map[string]check.Result{"MLI-R3": site.Run(context.Background(), Checks(opts)[5])})
	got, _ := json.Marshal(s)
	const want = `{"audience":"public-interest","total_tenths":null,"partial":true,"inconclusive":false,"pillars":[` +
		`{"id":"I","name":"Identity","score_tenths":null},{"id":"R","name":"Reach","score_tenths":null},` +
		`{"id":"S","name":"Structure","score_tenths":null},{"id":"C","name":"Currency","score_tenths":null}],` +
		`"criteria":[{"id":"R3","name":"Multilingual reach","score":null,"inconclusive":false,"skip_reason":"One language","signals":[]}],"findings":[]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEverySignalHasAValue(t *testing.T) {
	for _, markup := range []string{"", shop, needyPages["concert"]} {
		a := auditPage(t, "", markup)
		seen := map[string]bool{}
		for _, c := range a.Criteria {
			for _, s := range c.Signals {
				if seen[c.ID+s.ID] || s.Name == "" || s.Value == "" {
					t.Errorf("%s: repeated or blank: %+v", c.ID, s)
				}
				seen[c.ID+s.ID] = true
			}
		}
		if len(seen) != 61 {
			t.Errorf("got %d signals, want 61 on any page", len(seen))
		}
	}
	a := auditPage(t, "", ld(`{"@type":"Service","audience":{"audienceType":"Tenants"}}`))
	want := Signal{ID: "audience-type", Name: "audienceType", State: Unscored, Value: `audienceType is "Tenants"`}
	if diff := cmp.Diff(want, a.criterion("C3").Signals[5]); diff != "" {
		t.Error(diff)
	}
}

func TestSummarizeAfterTheEnd(t *testing.T) {
	site, session := shopSite(t)
	a := run(site, Options{})
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	session.Close()
	again := Summarize(ended, site, Options{}, a.results)
	if diff := cmp.Diff(a.Summary, again); diff != "" {
		t.Error(diff)
	}
	if again.Criteria[0].Signals[0].Value = ""; a.Criteria[0].Signals[0].Value == "" {
		t.Error("two summaries share their signals")
	}

	a.results["MLI-I1"] = check.Result{Status: check.Error}
	a.results["MLI-I2"] = check.Result{Status: check.NA, Inconclusive: true}
	s := Summarize(ended, site, Options{}, a.results)
	for _, c := range s.Criteria[:2] {
		if c.Score != nil || !c.Inconclusive || c.SkipReason != "" || len(c.Signals) > 0 {
			t.Errorf("a check that gave no verdict has %+v", c)
		}
	}
	if !s.Inconclusive || *s.Pillars[0].ScoreTenths != 10 {
		t.Errorf("got %s, inconclusive %v", figures(s), s.Inconclusive)
	}
}

// A memoised value is whole when it is first made: no check adds to it or alters it.
func TestChecksLeaveAssessmentsUnchanged(t *testing.T) {
	snapshot := func(site *check.Site) (all []string) {
		for _, c := range criteria {
			a, err := assessments[c](t.Context(), site)
			if err != nil || len(a.signals) == 0 {
				t.Fatalf("%s: got %+v, %v", c.id, a, err)
			}
			all = append(all, fmt.Sprintf("%+v", *a))
		}
		return all
	}
	site, _ := shopSite(t)
	before := snapshot(site)
	for _, c := range Checks(Options{}) {
		result, _ := c.Run(t.Context(), site)
		clear(result.Evidence)
	}
	for _, c := range run(site, Options{}).Criteria {
		clear(c.Signals)
	}
	if diff := cmp.Diff(before, snapshot(site)); diff != "" {
		t.Error(diff)
	}
}

func TestSkippingAndSummarizingFetchNothing(t *testing.T) {
	var requests atomic.Int32
	site, session := newSite(t, origin, fetch.Options{Fetcher: fetch.Func(func(context.Context, *fetch.Request) (*fetch.Response, error) {
		requests.Add(1)
		return nil, fetch.ErrRefused
	})})
	opts := Options{Skip: map[string]string{}}
	for _, c := range criteria {
		opts.Skip[c.id] = "a reason"
	}
	if a := run(site, opts); a.TotalTenths != nil || a.Partial || a.results["MLI-R1"].Message != "Skipped on request: a reason" {
		t.Errorf("got %+v", a)
	}
	if s := Summarize(context.Background(), site, Options{}, map[string]check.Result{"DSC-01": {}}); s != nil {
		t.Errorf("another family's result gives %+v", s)
	}
	if session.Close(); requests.Load() > 0 {
		t.Errorf("made %d requests", requests.Load())
	}
}

func TestRequests(t *testing.T) {
	asked, next := make(chan string, 100), serve(t, origin+"/", shop)
	site, session := newSite(t, origin, fetch.Options{Fetcher: fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		asked <- req.URL.Path
		return next.Fetch(ctx, req)
	})})
	run(site, Options{})
	session.Close()
	close(asked)
	got := map[string]int{}
	for path := range asked {
		got[path]++
	}
	delete(got, check.MissingPath) // asked for ahead of need, or not at all
	if diff := cmp.Diff(map[string]int{"/": 1, "/robots.txt": 1, "/sitemap.xml": 1, "/llms.txt": 1, "/llms-full.txt": 1}, got); diff != "" {
		t.Error(diff)
	}
}

func TestValidate(t *testing.T) {
	for want, opts := range map[string]Options{
		`unknown audience "charity"`: {Audience: "charity"},
		`cannot skip "R4"`:           {Skip: map[string]string{"R4": "a"}},
		"R3 needs a reason":          {Skip: map[string]string{"r3": " "}},
		"R3 is skipped twice":        {Skip: map[string]string{"r3": "a", "MLI-R3": "b"}},
	} {
		if err := opts.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, opts := range []Options{{}, {Audience: Commercial, Skip: map[string]string{"mli-r3": "a", "C2": "b"}}} {
		if err := opts.Validate(); err != nil {
			t.Error(err)
		}
	}
}
