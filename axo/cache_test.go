package axo_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

func TestCaches(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	counts := map[string]int{}
	opts := options(t, s, llmtest.OpenAI(t, counting(counts, axotest.Script)))
	opts.CacheDir = t.TempDir()
	check := func(what, reused string, generated, ran int) *axo.Result {
		t.Helper()
		clear(counts)
		r := evaluate(t, s, opts)
		same(t, what, []any{string(r.Reused), counts["generate"], counts["run"]}, []any{reused, generated, ran})
		return r
	}
	fresh := check("first", "", 1, 6)
	before := len(s.Requests())
	stored := check("unchanged", "result", 0, 0)
	same(t, "requests", s.Requests()[before:], []string{"GET /"})
	stored.Reused = ""
	same(t, "stored result", stored, fresh)

	s.Replace("/", axotest.HTML("Orderly, renamed", `<a href="/docs">API docs</a>`))
	check("new title", "tasks", 0, 6)
	opts.Force = true
	check("forced", "", 1, 6)
	opts.Force = false
	s.Replace("/", axotest.HTML("Orderly", `<a href="/docs">API docs</a> <a href="/guide/api">More</a>`))
	s.Replace("/guide/api", axotest.HTML("More", "New docs."))
	check("new docs", "", 1, 6)
	opts.Models[0].Name = "another"
	check("another model", "", 1, 6)

	files, _ := filepath.Glob(filepath.Join(opts.CacheDir, "*"))
	for _, name := range files {
		if err := os.WriteFile(name, []byte(`{"schema_version":1,"ru`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	same(t, "files", len(files), 2)
	check("damaged store", "", 1, 6)
}

func TestInterruptedRunResumes(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	counts := map[string]int{}
	opts := options(t, s, llmtest.Anthropic(t, counting(counts, axotest.Script)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts.CacheDir, opts.Parallel, opts.Progress = t.TempDir(), 1, func(e axo.Event) {
		if e.Done == 4 {
			cancel()
		}
	}
	if _, err := axo.Evaluate(ctx, s.URL, opts); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	r := evaluate(t, s, opts)
	same(t, "work in all", []int{counts["generate"], counts["run"], counts["grade"]}, []int{1, 6, 6})
	results, err := axo.LoadDir(opts.CacheDir)
	if err != nil || len(results) != 1 || r.Reused != axo.ReusedAttempts || r.Partial || r.Score.Overall != 100 {
		t.Errorf("%d stored, %v\n%s", len(results), err, written(t, r, axo.Text))
	}
}
