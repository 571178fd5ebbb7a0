package indexai_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
)

func TestCases(t *testing.T) {
	names, err := filepath.Glob("../testdata/cases/indexai/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			site, err := fixture.Open(name)
			if err != nil {
				t.Fatal(err)
			}
			report, err := indexai.Validate(t.Context(), site.URL, indexai.Options{Fetcher: site, Now: site.Now})
			if err != nil {
				t.Fatal(err)
			}
			want := map[string][]string{}
			for _, line := range site.Lines("want") {
				key, value, _ := strings.Cut(strings.TrimPrefix(line, "indexai."), " ")
				want[key] = append(want[key], strings.TrimPrefix(value, "IAI-"))
			}
			warned := ids(report, indexai.Warn)
			got := map[string][]string{"level": {string(report.Level)}, "passed": {strconv.FormatBool(report.Passed)}}
			if failed := ids(report, indexai.Fail); failed != nil {
				got["fails"] = failed
			}
			for _, id := range want["warns"] {
				if slices.Contains(warned, id) {
					got["warns"] = append(got["warns"], id)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s\n%s", diff, encode(t, report))
			}
			checkReport(t, report)
		})
	}
}

// ids lists the findings of a severity, without "IAI-".
func ids(report *indexai.Report, severity indexai.Severity) (list []string) {
	for _, f := range report.Findings {
		if f.Severity == severity {
			list = append(list, strings.TrimPrefix(f.ID, "IAI-"))
		}
	}
	return list
}

func encode(t testing.TB, value any) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// checkReport holds what is promised of every report.
func checkReport(t testing.TB, report *indexai.Report) {
	t.Helper()
	var decoded *indexai.Report
	if err := json.Unmarshal([]byte(encode(t, report)), &decoded); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(report, decoded); diff != "" {
		t.Errorf("a round trip through JSON changed the report:\n%s", diff)
	}
	if report.Findings == nil || report.Evaluated == nil || report.Index != nil && report.Index.Generated == nil ||
		report.Graph != nil && (report.Graph.CyclePaths == nil || report.Graph.DanglingIDs == nil) {
		t.Errorf("a list is null: %s", encode(t, report))
	}
	for _, f := range report.Findings {
		if f.Message == "" || f.Fix == "" || len(f.Instances) != min(f.Count, 20) || f.Count == 0 || !slices.Contains(report.Evaluated, f.ID) {
			t.Errorf("incomplete finding: %s", encode(t, f))
		}
		for _, instance := range f.Instances {
			if instance.Found == "" || instance.Expected == "" {
				t.Errorf("%s does not say what was found and expected: %+v", f.ID, instance)
			}
		}
	}
}
