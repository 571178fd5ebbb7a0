package axo_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

const storedDraft = "../testdata/compat/axo-plan-v1.json"

func TestADraftIsRunAsItsOwnerLeftIt(t *testing.T) {
	t.Parallel()
	s, counts := axotest.Start(t, true), map[string]int{}
	opts := options(t, s, llmtest.OpenAI(t, counting(counts, axotest.Script)))
	opts.CacheDir, opts.AllowRegistration = t.TempDir(), true
	draft, err := axo.Prepare(t.Context(), s.URL, opts)
	if err != nil {
		t.Fatal(err)
	}
	if counts["run"] > 0 || slices.Contains(s.Requests(), "POST /register") || draft.Attempts != 12 {
		t.Errorf("%d attempts planned, after %v", draft.Attempts, counts)
	}
	opts.Draft = draft
	edited := func(r *axo.Result) bool { return strings.Contains(strings.Join(r.Notes, " "), "edited") }
	r := evaluate(t, s, opts)
	same(t, "unchanged", []any{counts["generate"], r.Score.Overall, r.Partial, edited(r)}, []any{1, 100.0, false, false})
	if spent := r.Usage.Input + r.Usage.Output; draft.EstimatedTokens < spent/3 || draft.EstimatedTokens > 3*spent {
		t.Errorf("estimated %d tokens, and spent %d", draft.EstimatedTokens, spent)
	}
	draft.Plan.Tasks = []axo.Task{draft.Plan.Tasks[0], {Prompt: "Read order ord_2.", Rubric: []string{"It is read."}, Dimensions: []axo.Dimension{"Doable"}, Calls: []string{"get /v1/orders/{id}"}}}
	r = evaluate(t, s, opts)
	same(t, "edited", []any{r.Plan.Tasks[1].ID, r.Score.Passed, r.Partial, edited(r), draft.Plan.Tasks[1].ID}, []any{"T02", 2, true, true, ""})
}

func TestFaultsOfAnEditedDraftAreNamed(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(storedDraft)
	if err != nil {
		t.Fatal(err)
	}
	provider := llmtest.OpenAI(t, axotest.Script)
	for _, c := range [][3]string{
		{"{", "\uFEFF{", ""},
		{`"rubric"`, `"rubrik"`, `the key "rubrik" is given twice, or is not one of id, prompt`},
		{`"trap": ""`, `"prompt": "Again."`, `the key "prompt" is given twice`},
		{`"id": "T01",`, `"id": "T01"`, "line "},
		{`"id": "T01"`, `"id": 1`, "plan.tasks.id must be text in quotes"},
		{`"id": "T02"`, `"id": "T01"`, "task T01 has the id of an earlier task"},
		{`"discoverable"`, `"findable"`, `task T01 has the unknown dimension "findable"`},
		{"\"calls\": [\n          \"GET /v1/orders", `"calls": ["GET /v1/carts`, "which the surface does not show"},
		{"\"calls\": [\n          \"GET", `"calls": ["POST`, "writes are not allowed"},
		{`"shop.example"`, `"other.example"`, `is for the service "other.example"`},
		{`"schema_version": 1`, `"schema_version": 2`, "another release"},
	} {
		name := filepath.Join(t.TempDir(), "plan.json")
		if err := os.WriteFile(name, []byte(strings.Replace(string(data), c[0], c[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		s := axotest.New(shop, true)
		opts := axo.Options{Fetcher: fetch.Handler(shop, s), Models: []axo.Model{{Name: "m", LLM: provider.Model()}}}
		if opts.Draft, err = axo.LoadDraft(name); err == nil {
			_, err = axo.Prepare(t.Context(), shop, opts)
		}
		if (err == nil) != (c[2] == "") || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}
