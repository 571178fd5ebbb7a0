package render_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/readinesstest"
	"github.com/readiness/readiness/render"
)

var (
	formats     = []render.Format{render.Text, render.JSON, render.HTML, render.Markdown, render.SARIF, render.JUnit, render.CSV, render.Badge, render.Prompt}
	diffFormats = []render.Format{render.Text, render.JSON, render.Markdown}
	// prose are the formats that people read.
	prose   = []render.Format{render.Text, render.Markdown, render.HTML}
	verbose = render.Options{Verbose: true}
)

// written renders an audit's report, an index-ai report or a diff.
func written(tb testing.TB, report any, format render.Format, opts render.Options) string {
	tb.Helper()
	var b strings.Builder
	var err error
	switch r := report.(type) {
	case *readiness.Report:
		err = render.Report(&b, r, format, opts)
	case *indexai.Report:
		err = render.IndexAI(&b, r, format, opts)
	default:
		err = render.Diff(&b, r.(*readiness.Diff), format, opts)
	}
	if err != nil {
		tb.Fatalf("%T as %s: %v", report, format, err)
	}
	return b.String()
}

func formatsOf(report any) []render.Format {
	if _, isDiff := report.(*readiness.Diff); isDiff {
		return diffFormats
	}
	return formats
}

// words renders a report and collapses its white space, to undo wrapping.
func words(tb testing.TB, report any, format render.Format, opts render.Options) string {
	tb.Helper()
	return strings.Join(strings.Fields(written(tb, report, format, opts)), " ")
}

func casePath(name string) string { return filepath.Join("..", "testdata", "cases", name+".txtar") }

func replay(tb testing.TB, name string) *readiness.Report {
	tb.Helper()
	return readinesstest.Fixture(tb, casePath(name), readiness.Options{})
}

// emptyShell audits a site that fails nearly everything.
func emptyShell(tb testing.TB, opts readiness.Options) *readiness.Report {
	tb.Helper()
	return readinesstest.FS(tb, "https://site.example/", fstest.MapFS{
		"index.html": {Data: []byte(`<!doctype html><meta name=robots content=noindex><div id=root></div><form><input name=q></form>`)},
		"robots.txt": {Data: []byte("User-agent: *\nDisallow: /\n")},
	}, opts)
}

// inOrder fails unless each part follows the last in text.
func inOrder(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			tb.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
		rest = after
	}
}

func lacks(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			tb.Errorf("found %q in %q", part, text[max(i-80, 0):min(i+120, len(text))])
		}
	}
}

// filled returns a value with text in every string, whatever fields its type has
// or gains. Each list has one element.
func filled[T any](text string, number int, flag bool) *T {
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			v.SetString(text)
		case reflect.Int:
			v.SetInt(int64(number))
		case reflect.Bool:
			v.SetBool(flag)
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case reflect.Map:
			v.Set(reflect.ValueOf(map[string]string{text: text}))
		case reflect.Struct:
			if v.Type() != reflect.TypeFor[time.Time]() {
				for i := range v.NumField() {
					fill(v.Field(i))
				}
			}
		}
	}
	value := new(T)
	fill(reflect.ValueOf(value).Elem())
	return value
}

// hostileReport has text in every field. Copies of its result have real families and
// statuses, and its snapshot an answer, so that every part of a format is reached.
func hostileReport(text string, number int, flag bool) *readiness.Report {
	r := filled[readiness.Report](text, number, flag)
	for i, status := range []check.Status{check.Fail, check.Warn, check.Error, check.Pass, check.NA} {
		result := r.Checks[0]
		result.ID, result.Status, result.Scored = []string{"DSC-", "CAP-", "MLI-", "PRO-", ""}[i]+text, status, i == 0
		r.Checks = append(r.Checks, result)
	}
	truth := r.Checks[1]
	truth.ID, truth.Scored = "TRU-"+text, false
	aside := r.Checks[1]
	aside.Relevance = readiness.Irrelevant
	r.Checks, r.Plan.Steps[0].ID = append(r.Checks, truth, aside), r.Checks[1].ID
	finding := r.Site.Findings[0]
	finding.Status = check.Fail
	r.Site.Findings = append(r.Site.Findings, finding)
	failed := r.IndexAI.Findings[0]
	failed.Severity, failed.Message = indexai.Fail, ""
	r.IndexAI.Findings = append(r.IndexAI.Findings, failed)
	if !flag {
		r.Snapshot.Error = ""
	}
	return r
}

// skipUnderRace spares the race detector a long test that shares nothing.
func skipUnderRace(t *testing.T) {
	t.Helper()
	if raceDetector {
		t.Skip("skipped: slow under the race detector, and runs without it")
	}
}
