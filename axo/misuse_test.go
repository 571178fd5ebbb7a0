package axo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

func TestMisusedToolsAreNotTheServicesFailure(t *testing.T) {
	t.Parallel()
	type turns = []llmtest.Turn
	misuse, read := axotest.Use("http_request", `{"url":""}`), axotest.Use("read_page", `{"url":"/"}`)
	call := axotest.Use("http_request", `{"method":"GET","url":"/v1/orders"}`)
	for name, c := range map[string]struct {
		turns  turns
		budget axo.Budget
		want   axo.Ending // "" if it must not be graded
	}{
		"gave up after misuse":    {turns: turns{misuse}},
		"read, then only misused": {turns: turns{read, misuse, misuse}},
		"out of steps":            {turns: slices.Repeat(turns{misuse}, 4), budget: axo.Budget{TaskSteps: 3}},
		"out of tokens":           {turns: slices.Repeat(turns{misuse}, 24), budget: axo.Budget{TaskTokens: 3000}},
		"one slip, and no call":   {turns: turns{read, misuse}, want: axo.EndAnswered},
		"recovered":               {turns: turns{misuse, misuse, call}, want: axo.EndAnswered},
	} {
		s := axotest.Start(t, true)
		opts := options(t, s, llmtest.OpenAI(t, obeying(c.turns...)))
		opts.Budget = c.budget
		a := evaluate(t, s, opts).Runs[0].Attempts[0]
		excused := a.Status == axo.NotRun && strings.Contains(a.Reason, "malformed tool calls")
		if a.End != c.want || excused != (c.want == "") {
			t.Errorf("%s: ended %q as %s: %s", name, a.End, a.Status, a.Reason)
		}
	}
}

func TestAModelThatUsedNoToolIsLeftOutOfTheScore(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	opts := options(t, s, llmtest.OpenAI(t, axotest.Script))
	opts.Models = append(opts.Models, axo.Model{Name: "talker", LLM: llmtest.OpenAI(t, obeying()).Model()})
	r := evaluate(t, s, opts)
	regraded, err := axo.Regrade(t.Context(), r, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*axo.Result{r, regraded} {
		same(t, "result", []any{r.Score.Overall, r.Partial, r.Runs[1].Attempts[0].Excuse}, []any{100.0, true, axo.ExcuseNoTools})
	}
}
