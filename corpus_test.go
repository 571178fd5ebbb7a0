package readiness_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/readinesstest"
)

// markup is what a reader makes of a page's JSON-LD.
type markup struct {
	File   string   `json:"file"`
	Blocks int      `json:"jsonld_blocks"`
	Valid  int      `json:"jsonld_valid"`
	Types  []string `json:"jsonld_types"`
}

// markupDifferences gives the reason for each page that we read unlike Chromium.
var markupDifferences = map[string]string{
	"product-eduscho.at.html.gz":    "we take off the CDATA wrapper of its block, which JSON.parse refuses",
	"product-johnlewis.com.html.gz": "we give the type that it writes in lower case in schema.org's spelling",
}

// readMarkup returns a check that leaves in m what the audit's checks were shown.
func readMarkup(m *markup) check.Check {
	return check.Func(check.Info{ID: "OWN-01"}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		graph := site.Graph(ctx)
		m.Blocks, m.Valid, m.Types = graph.Blocks(), graph.Blocks()-len(graph.Errors()), []string{}
		for node := range graph.Nodes() {
			m.Types = append(m.Types, node.Types()...)
		}
		slices.Sort(m.Types)
		m.Types = slices.Compact(m.Types)
		return check.Result{Status: check.NA}, nil
	})
}

func TestCorpusJSONLDEqualsChromiums(t *testing.T) {
	wants, equal := corpus.Rows[markup](t, "pages/expected.jsonl"), 0
	for i, p := range realPages(t) {
		got, want := markup{File: p.File}, wants[i]
		report := mustAudit(t, p.URL, readiness.Options{Fetcher: p, Checks: []check.Check{readMarkup(&got)}, Only: []string{"OWN", "SEM-01"}})
		slices.Sort(want.Types)
		diff := cmp.Diff(want, got)
		switch reason, known := markupDifferences[p.File]; {
		case diff == "" && known:
			t.Errorf("%s no longer differs", p.File)
		case diff == "":
			equal++
		case known && got.Blocks == want.Blocks:
			t.Logf("%s: %s", p.File, reason)
		default:
			t.Errorf("%s (-Chromium +ours):\n%s", p.File, diff)
		}
		status := check.Pass
		if got.Blocks == 0 {
			status = check.Fail
		} else if got.Valid < got.Blocks {
			status = check.Warn
		}
		readinesstest.Status(t, report, status, "SEM-01")
	}
	t.Logf("blocks, valid blocks and types equal Chromium's on %d of %d pages", equal, len(wants))
}

func TestCorpusEveryVerdictIsConclusiveAndExplained(t *testing.T) {
	infos, results := readiness.Checks(), 0
	pages := realPages(t)
	for _, p := range pages {
		t.Run(strings.TrimSuffix(p.File, ".html.gz"), func(t *testing.T) {
			report := mustAudit(t, p.URL, readiness.Options{Fetcher: p, Now: readinesstest.Now()})
			for _, info := range infos {
				r, ran := report.Check(info.ID)
				if results++; !ran || r.Status == check.Error || r.Inconclusive {
					t.Errorf("%s has no sure verdict: %+v", info.ID, r)
				}
				explainsItself(t, info, r)
			}
		})
	}
	t.Logf("%d results on %d pages", results, len(pages))
}

func TestCorpusLabelledPricesAreSeen(t *testing.T) {
	type source struct {
		File   string `json:"file"`
		Labels struct {
			Price []string `json:"price"`
		} `json:"labels"`
	}
	labelled := map[string]bool{}
	for _, s := range corpus.Rows[source](t, "pages/sources.jsonl") {
		labelled[s.File] = len(s.Labels.Price) > 0
	}
	audited := 0
	for _, p := range realPages(t) {
		if labelled[p.File] {
			audited++
			readinesstest.Status(t, mustAudit(t, p.URL, readiness.Options{Fetcher: p, Only: []string{"FCT-02"}}), check.Pass, "FCT-02")
		}
	}
	if t.Logf("FCT-02 was judged on %d pages with a labelled price", audited); audited == 0 {
		t.Error("no page has a labelled price")
	}
}
