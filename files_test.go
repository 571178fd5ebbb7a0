package readiness_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch/fixture"
)

func TestBrowserRecordings(t *testing.T) {
	const folder = "testdata/cases/files/"
	var cases map[string]struct {
		URL                  string
		Passes, Inconclusive []string
	}
	data, err := os.ReadFile(folder + "expected.json")
	if err = cmp.Or(err, json.Unmarshal(data, &cases)); err != nil {
		t.Fatal(err)
	}
	for name, want := range cases {
		if want.URL == "" {
			continue // a list
		}
		site, err := fixture.Open(folder + name)
		if err != nil {
			t.Fatal(err)
		}
		report, err := readiness.Audit(t.Context(), want.URL, readiness.Options{Fetcher: site})
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range want.Passes {
			if got, _ := report.Check(id); got.Status != check.Pass || got.Inconclusive {
				t.Errorf("%s: %+v", name, got)
			}
		}
		for _, id := range want.Inconclusive {
			if got, _ := report.Check(id); !got.Inconclusive || !strings.Contains(fmt.Sprint(got.Evidence), "recording") {
				t.Errorf("%s: %+v", name, got)
			}
		}
	}
}
