package legibility

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

// eachCase audits every fixture of the family.
func eachCase(t *testing.T, visit func(t *testing.T, f *fixture.Fixture, a audit)) {
	t.Helper()
	names, _ := filepath.Glob("../../testdata/cases/legibility/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			f, err := fixture.Open(name)
			if err != nil {
				t.Fatal(err)
			}
			opts := Options{Skip: map[string]string{}}
			for _, flag := range strings.Fields(strings.Join(f.Lines("flags"), " ")) {
				if id, reason, ok := strings.Cut(flag, "="); ok {
					opts.Skip[id] = reason
				}
			}
			site, _ := newSite(t, f.URL, fetch.Options{Fetcher: f})
			visit(t, f, run(site, opts))
		})
	}
}

func TestCases(t *testing.T) {
	shown := map[string]bool{}
	eachCase(t, func(t *testing.T, f *fixture.Fixture, a audit) {
		for _, line := range f.Lines("want") {
			want := strings.Fields(line)
			result, ours := a.results[want[0]]
			if !ours && !strings.HasPrefix(want[0], "legibility.") {
				continue // the root package holds the case to those
			}
			got := []string{want[0], string(result.Status), map[bool]string{true: "inconclusive", false: "conclusive"}[result.Inconclusive]}
			if id, ok := strings.CutPrefix(want[0], "legibility."); ok {
				got[1] = strings.Replace(strconv.Itoa(a.score(id)), "0", "null", 1)
			}
			if got := strings.Join(got[:len(want)], " "); got != line {
				t.Errorf("got %s, want %s: %s", got, line, result.Message)
			}
			shown[want[0]+" "+want[1]] = true
		}
	})
	for _, c := range Checks(Options{}) {
		for _, status := range c.Info().Statuses {
			if line := c.Info().ID + " " + string(status); !shown[line] {
				t.Errorf("no case has the line %q", "want: "+line)
			}
		}
	}
}
