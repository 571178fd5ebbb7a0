package readinesstest

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/system/atomicfile"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/render"
)

// MinScore fails the test if the overall score is below least, or is inconclusive.
// It shows the results that would gain the most.
func MinScore(tb testing.TB, r *readiness.Report, least int) {
	tb.Helper()
	hold(tb, r, readiness.Gate{MinScore: least}, func(result readiness.Result) bool { return result.Gain > 0 })
}

// MinLevel fails the test if the level is below least, or is inconclusive. It shows
// the results that stand in the way of the next level.
func MinLevel(tb testing.TB, r *readiness.Report, least int) {
	tb.Helper()
	hold(tb, r, readiness.Gate{MinLevel: least}, func(result readiness.Result) bool {
		return r.Score.Next != nil && slices.Contains(r.Score.Next.Fixes, result.ID)
	})
}

func hold(tb testing.TB, r *readiness.Report, gate readiness.Gate, matters func(readiness.Result) bool) {
	tb.Helper()
	misses, err := gate.Missed(r)
	var missed []string
	for _, miss := range misses {
		missed = append(missed, miss.String())
	}
	if err != nil {
		missed = append(missed, err.Error())
		matters = func(result readiness.Result) bool {
			return result.Scored && (result.Inconclusive || result.Status == check.Error)
		}
	}
	if len(missed) == 0 {
		return
	}
	results := slices.DeleteFunc(slices.Clone(r.Checks), func(result readiness.Result) bool { return !matters(result) })
	slices.SortStableFunc(results, func(a, b readiness.Result) int { return cmp.Compare(b.Gain, a.Gain) })
	for _, result := range results[:min(len(results), 8)] {
		missed = append(missed, explain(result))
	}
	tb.Error(strings.Join(missed, "\n"))
}

// Status fails the test unless each check named has the status want, conclusively.
// For the rules of index-ai, use a [readiness.Gate] or [Case].
func Status(tb testing.TB, r *readiness.Report, want check.Status, ids ...string) {
	tb.Helper()
	if len(ids) == 0 {
		tb.Error("Status was given no check ids")
	}
	for _, id := range ids {
		if fault := wantStatus(r, id, string(want), "conclusive"); fault != "" {
			tb.Errorf("want %s %s: %s", id, want, fault)
		}
	}
}

// explain lays out a result with its evidence and fix.
func explain(r readiness.Result) string {
	status := string(r.Status)
	if r.Inconclusive {
		status += ", inconclusive"
	}
	return safetext.Terminal(fmt.Sprintf("%s is %s: %s", r.ID, status, r.Message)) + grounds(r.Evidence, r.Fix)
}

// grounds returns the indented lines that follow a verdict.
func grounds(found []check.Evidence, fix string) string {
	var b strings.Builder
	for _, e := range found {
		b.WriteString("\n    " + safetext.Terminal(evidence.Line(e, "")))
	}
	if fix != "" {
		b.WriteString("\n    fix: " + safetext.Terminal(fix))
	}
	return b.String()
}

// Golden fails the test if r differs from the JSON report in the named file. To
// write the file instead, set READINESS_UPDATE=1, or the test's own -update flag if
// it has one. Wording may change between releases, and a golden file with it.
// A file of the first release is not held to the checks and sections added since.
func Golden(tb testing.TB, r *readiness.Report, name string) {
	tb.Helper()
	write := func(w io.Writer) error { return render.Report(w, r, render.JSON, render.Options{}) }
	if updating() {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), atomicfile.Write(name, write)); err != nil {
			tb.Fatal(err)
		}
		return
	}
	const advice = "to accept the new report, run the test with READINESS_UPDATE=1"
	stored, err := os.ReadFile(name)
	if err != nil {
		tb.Fatalf("%v; %s", err, advice)
	}
	want, err := readiness.ReadReport(bytes.NewReader(stored))
	if err != nil {
		tb.Fatalf("%s: %v; %s", name, err, advice)
	}
	if diff := gocmp.Diff(want, withoutAdditions(r, want)); diff != "" {
		tb.Errorf("the report differs from %s (-stored +new); %s\n%s", name, advice, diff)
	}
}

func updating() bool {
	if own := flag.Lookup("update"); own != nil && own.Value.String() == "true" {
		return true
	}
	return os.Getenv("READINESS_UPDATE") == "1"
}
