package readiness_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/readinesstest"
)

// The files in testdata/compat were stored by releases, and never change.
// If a test here fails, the code has broken a promise of docs/compatibility.md.

func stored(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "compat", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func storedReport(t *testing.T, name string) *readiness.Report {
	t.Helper()
	report, err := readiness.ReadReport(bytes.NewReader(stored(t, name)))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return report
}

// leaves returns each scalar and empty list of a JSON text, by its path.
func leaves(t *testing.T, data []byte) map[string]string {
	t.Helper()
	var top any
	if err := json.Unmarshal(data, &top); err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				walk(path+"/"+key, member)
			}
		case []any:
			found[path] = fmt.Sprint(len(value), " items")
			for i, item := range value {
				walk(fmt.Sprint(path, "/", i), item)
			}
		default:
			found[path] = fmt.Sprintf("%T %[1]v", value)
		}
	}
	walk("", top)
	return found
}

func TestStoredReportsOpenWhole(t *testing.T) {
	for _, name := range []string{"report-v1-exemplary.json", "report-v1-faulty.json", "report-v1-indexai.json", "report-v1-site.json"} {
		again := leaves(t, encode(t, storedReport(t, name)))
		for path, want := range leaves(t, stored(t, name)) {
			if again[path] != want {
				t.Errorf("%s: %s is %q, and was %q", name, path, again[path], want)
			}
		}
	}
}

func TestStoredFixturesGiveTheirScore(t *testing.T) {
	want := storedReport(t, "report-v1-faulty.json")
	for _, name := range []string{"recording-v1.har", "recording-v1.txtar", "handwritten.txtar"} {
		got := readinesstest.Fixture(t, filepath.Join("testdata", "compat", name), readiness.Options{})
		if *got.Score.Overall != *want.Score.Overall || got.FinalURL != want.FinalURL || !got.AuditedAt.Equal(want.AuditedAt) {
			t.Errorf("%s: score %d for %s at %v", name, *got.Score.Overall, got.FinalURL, got.AuditedAt)
		}
		for _, was := range want.Checks {
			if now, _ := got.Check(was.ID); was.Scored && (now.Status != was.Status || now.Inconclusive != was.Inconclusive) {
				t.Errorf("%s: %s is %s, and was %s: %s", name, was.ID, now.Status, was.Status, now.Message)
			}
		}
	}
}

func TestAStoredRecordingOfAWholeSiteGivesItsPages(t *testing.T) {
	want := storedReport(t, "report-v1-site.json").Site
	got := readinesstest.Fixture(t, "testdata/compat/recording-v1-site.har", readiness.Options{Pages: allPages}).Site
	wantEqual(t, "groups", got.Groups, want.Groups)
	wantEqual(t, "findings", findingsOf(got, "FCT-03"), findingsOf(want, "FCT-03"))
}

func TestNoIDIsEverRemoved(t *testing.T) {
	var ids []string
	for _, info := range readiness.Checks() {
		ids = append(ids, info.ID)
	}
	for _, rule := range indexai.Rules() {
		ids = append(ids, rule.ID)
	}
	for id := range strings.FieldsSeq(string(stored(t, "ids-v1.txt")) + string(stored(t, "ids-v2.txt"))) {
		if !slices.Contains(ids, id) {
			t.Errorf("%s is gone", id)
		}
	}
}

// The first release asked for none of these, so its recordings lack them.
func TestRequestsThatAnOldRecordingLacksSpoilNoOldVerdict(t *testing.T) {
	site := fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
		status, body := http.StatusOK, `<!doctype html><a href="/blog/our-plans">News</a> <a href="/pricing">Pricing</a>
			<meta http-equiv=refresh content="0; url=/docs/en/"><script type="application/ld+json">{"@type": "Organization", "logo": "/logo.png"}</script>`
		switch req.URL.Path {
		case "/docs/en/", "/docs/index.md", "/mcp/server-card", "/pricing", "/logo.png":
			return nil, fixture.ErrNotRecorded
		case "/docs/", "/blog/our-plans":
		default:
			status, body = http.StatusNotFound, ""
		}
		return &fetch.Response{Status: status, Header: http.Header{"Content-Type": {"text/html"}}, Body: io.NopCloser(strings.NewReader(body))}, nil
	})
	report := mustAudit(t, "https://site.example/docs/", readiness.Options{Fetcher: site})
	for id := range strings.FieldsSeq(string(stored(t, "ids-v1.txt"))) {
		if r, _ := report.Check(id); r.Inconclusive {
			t.Errorf("%s: %s %+v", id, r.Message, r.Evidence)
		}
	}
}

func TestNoGateBeginsToFailBecauseACheckIsNew(t *testing.T) {
	// TRU-01 and SIT-01 fail here.
	site := fstest.MapFS{
		"index.html": {Data: []byte(`<!doctype html><script type="application/ld+json">{"@type": "Organization", "name": "Your Company"}</script>`)},
		"robots.txt": {Data: []byte("User-agent: PerplexityBot\nDisallow: /\n")},
	}
	passing := func(id string) []check.Check {
		return []check.Check{check.Func(check.Info{ID: id}, func(context.Context, *check.Site) (check.Result, error) {
			return check.Result{Status: check.Pass}, nil
		})}
	}
	for pattern, own := range map[string]string{"TRU": "TRUST-1", "TRU-0": "TRU-01", "TRU-01": "TRU-010", "SIT": "SITE-01", "T": "tru-02"} {
		report := readinesstest.FS(t, "https://site.example/", site, readiness.Options{Checks: passing(own)})
		if missed, err := (readiness.Gate{FailOn: []string{pattern}}).Missed(report); len(missed) > 0 || err != nil {
			t.Errorf("failing on %s beside %s: %v %v", pattern, own, missed, err)
		}
		alone := readinesstest.FS(t, "https://site.example/", site, readiness.Options{Checks: passing(own), Only: []string{pattern}})
		if len(alone.Checks) != 1 || alone.Checks[0].ID != own {
			t.Errorf("only %s beside %s runs %d checks", pattern, own, len(alone.Checks))
		}
	}

	report := readinesstest.FS(t, "https://site.example/", site, readiness.Options{})
	first, ids := *report, string(stored(t, "ids-v1.txt"))
	first.Checks = slices.DeleteFunc(slices.Clone(report.Checks), func(r readiness.Result) bool { return !strings.Contains(ids, r.ID) })
	missed, err := readiness.Gate{Baseline: &first, FailOn: []string{"S"}, Waive: []string{"SEM"}}.Missed(report)
	if len(missed) > 0 || err != nil {
		t.Errorf("with a baseline of the first release: %v %v", missed, err)
	}
	if missed, _ := (readiness.Gate{FailOn: []string{"TRU", "SIT"}}).Missed(report); len(missed) != 2 {
		t.Errorf("naming the new checks: %v", missed)
	}
}
