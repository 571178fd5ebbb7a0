package readiness_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/internal/testing/testsite"
)

func TestGatesAndDiffsSeeFindingsByIDAndGroup(t *testing.T) {
	audit := func(h http.Handler, pages readiness.Pages) *readiness.Report {
		return mustAudit(t, siteOrigin, siteOptions(h, pages))
	}
	hiding := func(size int, prefixes ...string) *readiness.Report {
		return audit(rewritten(testsite.Shop(size), func(path, body string) string {
			for _, prefix := range prefixes {
				if strings.HasPrefix(path, prefix) {
					return strings.Replace(body, "<title>", `<meta name="robots" content="noindex"><title>`, 1)
				}
			}
			return body
		}), allPages)
	}
	sound, one, products, more, both := hiding(15), hiding(15, "/products/item-3/"), hiding(15, "/products/"), hiding(21, "/products/"), hiding(15, "/products/", "/guides/")
	onePage := audit(testsite.Shop(15), readiness.Pages{})
	outage := audit(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/products/item-3/" {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		testsite.Shop(15).ServeHTTP(w, r)
	}), allPages)
	type gate = readiness.Gate
	list := strings.Fields
	for name, tc := range map[string]struct {
		gate   gate
		report *readiness.Report
		missed string
		err    error
	}{
		"sound":                       {gate{FailOn: list("DSC SIT")}, sound, "", nil},
		"an inner page fails":         {gate{FailOn: list("DSC")}, one, "DSC-07 /products/*", nil},
		"each group once":             {gate{FailOn: list("SIT")}, both, "SIT-02 /guides/*, SIT-02 /products/*", nil},
		"waived":                      {gate{FailOn: list("DSC SIT"), Waive: list("DSC-07 SIT-02")}, both, "", nil},
		"a hidden page":               {gate{FailOn: list("DSC-07")}, outage, "", readiness.ErrInconclusive},
		"a hidden page, not watched":  {gate{FailOn: list("DSC-03"), MinScore: 1}, outage, "", nil},
		"known":                       {gate{Baseline: products}, products, "", nil},
		"new":                         {gate{Baseline: sound, Waive: list("SIT")}, one, "DSC-07 /products/*", nil},
		"in another group":            {gate{Baseline: products, Waive: list("DSC")}, both, "SIT-02 /guides/*", nil},
		"spread to sound pages":       {gate{Baseline: one, Waive: list("SIT")}, products, "DSC-07 /products/*", nil},
		"more pages of that template": {gate{Baseline: products}, more, "", nil},
		"mended":                      {gate{Baseline: both}, sound, "", nil},
		"a baseline of one page":      {gate{Baseline: onePage}, both, "", nil},
		"mended, or only hidden":      {gate{Baseline: one}, outage, "", readiness.ErrInconclusive},
	} {
		missed, err := tc.gate.Missed(tc.report)
		var got []string
		for _, m := range missed {
			got = append(got, m.ID+" "+m.Group)
		}
		if strings.Join(got, ", ") != tc.missed || !errors.Is(err, tc.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, missed, err, tc.missed, tc.err)
		}
	}
	if diff := readiness.Compare(both, products); len(diff.Improvements) != 2 || diff.Improvements[0].Group != "/guides/*" || len(diff.Regressions)+len(diff.Other) > 0 {
		t.Errorf("%+v", diff)
	}
}

func TestAFindingStaysWhenItsGroupIsRenamed(t *testing.T) {
	report := func(group string, urls ...string) *readiness.Report {
		return &readiness.Report{Site: &readiness.SiteReport{
			Checks: []string{"FCT-03"}, Groups: []readiness.Group{{Pattern: group, Found: len(urls), Audited: len(urls)}},
			Findings: []readiness.Finding{{ID: "FCT-03", Status: "fail", Group: group, Count: len(urls), URLs: urls}},
		}}
	}
	diff := readiness.Compare(report("/* (like /oak)", siteOrigin+"/oak", siteOrigin+"/yew"), report("/* (like /ash)", "https://preview.example/ash", "https://preview.example/oak", "https://preview.example/yew"))
	if len(diff.Regressions)+len(diff.Improvements) > 0 || len(diff.Other) != 1 || diff.Other[0].Detail != "2 → 3 pages" {
		t.Errorf("%+v", diff)
	}
}
