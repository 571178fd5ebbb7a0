package batchfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/cmd/readiness/internal/sitelist"
	"github.com/readiness/readiness/score"
)

var formats = []Format{JSON{}, NewCSV()}

// fresh returns a format that has served no file.
func fresh(format Format) Format {
	if format.hasHeader() {
		return NewCSV()
	}
	return format
}

func results() []Result {
	columns := []sitelist.Column{{Name: "Owner", Value: "=1+1"}, {Name: "Error", Value: "none, \"yet\""}}
	audited := func(line int, url string, s score.Score) Result {
		return Result{Line: line, URL: url, Columns: columns, Report: &readiness.Report{SchemaVersion: 1, URL: sitelist.Canonical(url), Score: s, Checks: []readiness.Result{
			{ID: "DSC-01", Result: check.Result{Status: check.Fail, Message: "a\nb \u009b\u202e"}},
			{ID: "DSC-03", Result: check.Result{Status: check.Fail, Inconclusive: true}},
		}}}
	}
	return []Result{
		audited(1, "BÜCHER.example/é;=1,'x'#top", score.Score{Version: "v", Overall: new(40), Level: new(0)}),
		{Line: 2, URL: `=cmd|"x"`, Err: errors.New("+two\nlines")},
		audited(3, "b.example", score.Score{Version: "v", Partial: true, Inconclusive: true}),
		{Line: 4, URL: "b.example", Err: errors.New("down")},
	}
}

func written(t testing.TB, format Format) string {
	var out bytes.Buffer
	w := NewWriter(&out, fresh(format))
	for _, r := range results() {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

// resume finishes a file that holds content, and returns it and what was there before.
func resume(t testing.TB, name, content string, format Format) (after string, earlier []Entry, err error) {
	_ = os.Remove(name) // some file systems sync a file that is overwritten
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	w, err := Resume(t.Context(), name, fresh(format), func(e Entry) { earlier = append(earlier, e) })
	if err == nil {
		for _, r := range results()[min(len(earlier), len(results())):] {
			err = errors.Join(err, w.Write(r))
		}
		err = errors.Join(err, w.file.Close()) // syncing would only slow the test
	}
	data, _ := os.ReadFile(name)
	return string(data), earlier, err
}

func TestAFileCutAnywhereIsResumed(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	var entries []Entry
	for _, r := range results() {
		entries = append(entries, r.Entry())
	}
	for _, format := range formats {
		whole := written(t, format)
		for cut := range len(whole) + 1 {
			// Every byte near the start or end of a line, and some of the rest.
			if cut%29 != 0 && !strings.Contains(whole[max(cut-20, 0):min(cut+4, len(whole))], "\n") && cut > 20 {
				continue
			}
			zeros := strings.Repeat("\x00", cut%2*9)
			after, earlier, err := resume(t, name, whole[:cut]+zeros, format)
			if err != nil || after != whole || len(earlier) < strings.Count(whole[:cut], "\n")-(strings.Count(whole, "\n")-len(entries)) {
				t.Fatalf("%s cut at %d: %v, kept %d:\n%s", format, cut, err, len(earlier), after)
			}
			if len(earlier) > 0 && !cmp.Equal(earlier, entries[:len(earlier)]) {
				t.Fatalf("%s: %s", format, cmp.Diff(entries[:len(earlier)], earlier))
			}
		}
	}
}

func TestAFileThatAnEditorSavedIsResumed(t *testing.T) {
	for _, format := range formats {
		whole := written(t, format)
		_, earlier, err := resume(t, filepath.Join(t.TempDir(), "out"), "\uFEFF"+strings.ReplaceAll(whole[:len(whole)-20], "\n", "\r\n\r\n")+"\r\n", format)
		if err != nil || len(earlier) != 3 {
			t.Errorf("%s: kept %d: %v", format, len(earlier), err)
		}
	}
}

func TestWhatIsNotOursIsLeftAlone(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	for i, format := range formats {
		lines := slices.Collect(strings.Lines(written(t, format)))
		for content, want := range map[string]string{
			written(t, formats[1-i]):         "not the output of a batch with --format " + format.String(),
			"my notes":                       "not the output",
			"url\na.example\n":               "not the output",
			"url\n":                          "not the output",
			`{"url":"a.example"}`:            "not the output",
			"{\n  \"schema_version\": 1\n}":  "not the output",
			lines[0] + "oops\n" + lines[2]:   "line 2 is damaged",
			lines[0] + lines[1] + "a note\n": "line 3 is damaged",
		} {
			if after, _, err := resume(t, name, content, format); err == nil || !strings.Contains(err.Error(), want) || after != content {
				t.Errorf("%s, %q: got %v, and the file is now %q", format, content, err, after)
			}
			if _, err := Create(name, format); err == nil || !strings.Contains(err.Error(), "add --resume") {
				t.Errorf("Create over %q: %v", content, err)
			}
		}
	}
}

func TestTwoBatchesDoNotShareAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are not locked here")
	}
	name := filepath.Join(t.TempDir(), "out")
	first, err := Create(name, JSON{})
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if _, err := Resume(t.Context(), name, JSON{}, func(Entry) {}); err == nil || !strings.Contains(err.Error(), "another batch") {
		t.Errorf("got %v", err)
	}
}

func TestTextStaysText(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, NewCSV()))).ReadAll()
	if err != nil || rows[2][0] != `'=cmd|"x"` || rows[2][len(rows[2])-3] != `'+two\x0alines` {
		t.Errorf("got %q, %v", rows, err)
	}
	if got := written(t, JSON{}); !strings.Contains(got, `"a\nb \u009b\u202e"`) {
		t.Errorf("controls are not escaped in %q", got)
	}
}

func TestTheListsColumnsAreKeptAsText(t *testing.T) {
	for format, wants := range map[Format][]string{
		NewCSV(): {",error,Owner,list_Error\n", `,v,,'=1+1,"none, ""yet"""` + "\n", ",down,,\n"},
		JSON{}:   {`,"columns":{"Owner":"=1+1","Error":"none, \"yet\""}}` + "\n", `"error":"down"}`},
	} {
		for _, want := range wants {
			if got := written(t, format); !strings.Contains(got, want) {
				t.Errorf("no %q in\n%s", want, got)
			}
		}
	}
}

func TestAFileWithoutTheListsColumnsKeepsItsShape(t *testing.T) {
	after, _, err := resume(t, filepath.Join(t.TempDir(), "out"), strings.Join(NewCSV().own, ",")+"\n", NewCSV())
	if rows, _ := csv.NewReader(strings.NewReader(after)).ReadAll(); err != nil || len(rows) != 5 || strings.Contains(after, "Owner") {
		t.Errorf("%v\n%s", err, after)
	}
}

func TestAnOutageIsNoFailure(t *testing.T) {
	if got := results()[0].Entry().Failed; !slices.Equal(got, []string{"DSC-01"}) {
		t.Errorf("got %v", got)
	}
}

func FuzzResume(f *testing.F) {
	for i, format := range formats {
		f.Add(written(f, format), uint8(i))
		f.Add(written(f, format)[:300], uint8(i))
	}
	name := filepath.Join(f.TempDir(), "out")
	f.Fuzz(func(t *testing.T, content string, which uint8) {
		after, earlier, err := resume(t, name, content, formats[which%2])
		if err != nil {
			if after != content {
				t.Fatalf("a refused file was changed to %q", after)
			}
			return
		}
		again, all, err := resume(t, name, after, formats[which%2])
		if err != nil || again != after || len(all) != max(len(earlier), len(results())) {
			t.Fatalf("%q has %d results, and then became %q: %v", after, len(all), again, err)
		}
	})
}
