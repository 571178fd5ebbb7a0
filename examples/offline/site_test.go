package offline

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/readinesstest"
)

var handler = NewHandler(os.DirFS("../site"))

func TestReadyForAgents(t *testing.T) {
	report := readinesstest.Handler(t, "https://ropewalk.example/", handler, readiness.Options{})
	readinesstest.MinScore(t, report, 70)
	readinesstest.MinLevel(t, report, 1)
	readinesstest.Status(t, report, check.Pass, "DSC-07", "SEM-01")
}

func TestHeadIsUnchanged(t *testing.T) {
	report := readinesstest.Handler(t, "https://ropewalk.example/", handler, readiness.Options{Only: []string{"DSC-08", "DSC-09"}})
	readinesstest.Golden(t, report, "testdata/head.json")
}

func TestRecordAndReplay(t *testing.T) {
	const url = "https://ropewalk.example/"
	live := fetch.Handler(url, handler) // for a real site, fetch.NewHTTP
	path := filepath.Join(t.TempDir(), "site.har")

	recorder := fixture.NewRecorder(live)
	report, err := readiness.Audit(t.Context(), url, readiness.Options{Fetcher: recorder})
	if err != nil {
		t.Fatal(err)
	}
	if err := recorder.Save(path, fixture.Info{URL: url, Now: report.AuditedAt}); err != nil {
		t.Fatal(err)
	}

	replayed := readinesstest.Fixture(t, path, readiness.Options{})
	if *replayed.Score.Overall != *report.Score.Overall {
		t.Errorf("replayed %d, live %d", *replayed.Score.Overall, *report.Score.Overall)
	}
}

func TestEveryPage(t *testing.T) {
	opts := readiness.Options{Pages: readiness.Pages{Max: readiness.AllPages}}
	report := readinesstest.FS(t, "https://ropewalk.example/", os.DirFS("../site"), opts)
	readinesstest.NoFindings(t, report, "SIT-02", "SIT-06", "DSC-07")
}
