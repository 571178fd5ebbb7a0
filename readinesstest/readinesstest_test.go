package readinesstest_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/readinesstest"
)

// A witness is a testing.TB that keeps its failures.
type witness struct {
	testing.TB
	said strings.Builder
}

func (w *witness) Error(args ...any)                 { fmt.Fprintln(&w.said, args...) }
func (w *witness) Errorf(format string, args ...any) { w.Error(fmt.Sprintf(format, args...)) }
func (w *witness) Fatal(args ...any)                 { w.Error(args...); runtime.Goexit() }
func (w *witness) Fatalf(format string, args ...any) { w.Fatal(fmt.Sprintf(format, args...)) }

// expect runs a test, which must fail saying each of the words, or pass if there are none.
func expect(t *testing.T, test func(testing.TB), words ...string) {
	t.Helper()
	w, done := &witness{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(w)
	}()
	<-done
	if len(words) == 0 && w.said.Len() > 0 {
		t.Errorf("failed with %s", &w.said)
	}
	for _, word := range words {
		if !strings.Contains(w.said.String(), word) {
			t.Errorf("want a failure with %q, got %q", word, &w.said)
		}
	}
}

func demo(tb testing.TB, opts readiness.Options) *readiness.Report {
	return readinesstest.FS(tb, "https://ropewalk.example/", os.DirFS("../examples/site"), opts)
}

func TestAssertionsShowEvidenceAndFix(t *testing.T) {
	report := demo(t, readiness.Options{})
	if !report.AuditedAt.Equal(readinesstest.Now()) {
		t.Errorf("audited at %v", report.AuditedAt)
	}
	expect(t, func(tb testing.TB) {
		readinesstest.MinScore(tb, report, *report.Score.Overall)
		readinesstest.MinLevel(tb, report, 1)
		readinesstest.Status(tb, report, check.Pass, "DSC-01", "sem-01")
	})
	expect(t, func(tb testing.TB) { readinesstest.MinScore(tb, report, 99) }, "below the minimum of 99", "FCT-03", "price: 55", "fix: ")
	expect(t, func(tb testing.TB) { readinesstest.MinLevel(tb, report, 2) }, "below the minimum of 2", "ENT-03")
	expect(t, func(tb testing.TB) { readinesstest.Status(tb, report, check.Pass, "DSC-04", "XYZ") }, "robots.txt line 4", "fix: ", "did not run")
	expect(t, func(tb testing.TB) { readinesstest.Status(tb, report, check.Pass) }, "no check ids")
	expect(t, func(tb testing.TB) { demo(tb, readiness.Options{Only: []string{"XYZ"}}) }, "matches no check")
}

func TestNoFindings(t *testing.T) {
	whole := demo(t, readiness.Options{Pages: readiness.Pages{Max: readiness.AllPages}})
	expect(t, func(tb testing.TB) { readinesstest.NoFindings(tb, whole, "SIT-02", "DSC-07") })
	expect(t, func(tb testing.TB) { readinesstest.NoFindings(tb, whole) }, "FCT-03 is fail in /services/*", "3 of 4 pages", "fix: ")
	expect(t, func(tb testing.TB) {
		unbuilt := readinesstest.FS(tb, "https://ropewalk.example/", os.DirFS("absent"), readiness.Options{Pages: readiness.Pages{Sample: true}})
		readinesstest.NoFindings(tb, unbuilt, "SIT")
	}, "The given page answered 404")
	expect(t, func(tb testing.TB) { readinesstest.NoFindings(tb, whole, "ENT") }, "ENT")
	expect(t, func(tb testing.TB) { readinesstest.NoFindings(tb, demo(tb, readiness.Options{})) }, "one page")
}

func TestAnOutageMeetsNoAssertion(t *testing.T) {
	down := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	report := readinesstest.Handler(t, "shop.example", down, readiness.Options{})
	expect(t, func(tb testing.TB) { readinesstest.MinScore(tb, report, 1) }, "inconclusive", "502")
	expect(t, func(tb testing.TB) { readinesstest.Status(tb, report, check.Pass, "DSC-07") }, "pass, inconclusive")
}

func TestGolden(t *testing.T) {
	name := filepath.Join(t.TempDir(), "new", "golden.json")
	report := demo(t, readiness.Options{})
	t.Setenv("READINESS_UPDATE", "")
	expect(t, func(tb testing.TB) { readinesstest.Golden(tb, report, name) }, "READINESS_UPDATE=1")
	t.Setenv("READINESS_UPDATE", "1")
	expect(t, func(tb testing.TB) { readinesstest.Golden(tb, report, name) })
	t.Setenv("READINESS_UPDATE", "")
	expect(t, func(tb testing.TB) { readinesstest.Golden(tb, report, name) })
	expect(t, func(tb testing.TB) { readinesstest.Golden(tb, demo(tb, readiness.Options{Localized: true}), name) }, "localized")
}

func TestAGoldenFileOfTheFirstReleaseIgnoresWhatIsNew(t *testing.T) {
	name := filepath.Join(t.TempDir(), "golden.json")
	report := demo(t, readiness.Options{})
	first := *report
	first.Profile, first.Plan, first.Checks, first.Visual = nil, nil, nil, nil
	for _, r := range report.Checks {
		if r.Relevance, r.Aside = readiness.Relevant, ""; !strings.HasPrefix(r.ID, "TRU") && !strings.HasPrefix(r.ID, "VIS") {
			first.Checks = append(first.Checks, r)
		}
	}
	t.Setenv("READINESS_UPDATE", "1")
	readinesstest.Golden(t, &first, name)
	t.Setenv("READINESS_UPDATE", "")
	expect(t, func(tb testing.TB) { readinesstest.Golden(tb, report, name) })
	report.Checks[0].Status = check.Fail
	expect(t, func(tb testing.TB) { readinesstest.Golden(tb, report, name) }, "differs")
}

func writeCase(t *testing.T, lines string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "case.txtar")
	if err := os.WriteFile(name, []byte(lines+"\n-- https://site.example/ --\n200\n\n<title>A title of fair length</title>\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestCaseHoldsEveryKindOfLine(t *testing.T) {
	for lines, words := range map[string][]string{
		"want: DSC-01 pass conclusive\nwant: level 1\nwant: layer.FRS 0\nwant: capabilities.count 0\nwant: indexai.fails L1-01": nil,
		"flags: --only SEM --skip-criterion 'R3=one language'\nwant: level null":                                                nil,
		"want: DSC-01 fail":              {"DSC-01 is pass"},
		"want: DSC-01 pass inconclusive": {"DSC-01 is pass"},
		"want: DSC-01 pass maybe":        {"may follow"},
		"want: overall 100":              {"got "},
		"want: legibility.I1 5":          {"got 1"},
		"want: indexai.level 3":          {"got none"},
		"want: indexai.warns L1-01":      {"no such finding"},
		"want: indexai.fails L1-03":      {"no such finding", "IAI-L1-01 also fails"},
		"want: DCS-01 pass":              {"has no DCS-01"},
		"want: DSC-01":                   {"not a want line"},
		"want: error":                    {"want an error"},
		"a comment":                      {"no \"want:\" line"},
		"flags: --novel\nwant: level 1":  {"unknown flag"},
	} {
		name := writeCase(t, "url: https://site.example/\n"+lines)
		expect(t, func(tb testing.TB) { readinesstest.Case(tb, name, readiness.Options{}) }, words...)
	}
}

func TestCheckRunsOneCheckAlone(t *testing.T) {
	titled := check.Func(check.Info{ID: "OWN-01"}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		title, _ := site.Page(ctx).Title()
		return check.Result{Status: check.Pass, Message: title.Value}, nil
	})
	for want, words := range map[string][]string{"OWN-01 pass\nwant: DSC-01 fail": nil, "OWN-01 fail": {"A title of fair length"}, "DSC-01 pass": {"no \"want:\" line"}} {
		name := writeCase(t, "url: https://site.example/\nwant: "+want)
		expect(t, func(tb testing.TB) { readinesstest.Check(tb, titled, name) }, words...)
	}
}
