package axo_test

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

// A play is a task with the agent's every move.
type play struct {
	prompt string
	moves  []move
}

// A move is the use of a tool, and a text that its output must hold.
type move struct{ tool, arguments, shows string }

// perform runs plays as a draft's tasks, each of which needs call, before a judge who
// passes whatever code does not fail. It checks each move's output.
func perform(t *testing.T, url, call string, opts axo.Options, plays ...play) (*axo.Result, *llmtest.Server) {
	t.Helper()
	provider := llmtest.Anthropic(t, func(req *llm.Request) llmtest.Turn {
		switch done := len(axotest.Outputs(req)); axotest.Stage(req) {
		case "run":
			for _, p := range plays {
				if strings.HasSuffix(req.Messages[0].Text, p.prompt) && done < len(p.moves) {
					return axotest.Use(p.moves[done].tool, "%s", p.moves[done].arguments)
				}
			}
			return llmtest.Turn{Text: "Done."}
		case "grade":
			return llmtest.Turn{Text: `{"passed":true,"reason":"Fine.","category":"B2"}`}
		}
		return axotest.Script(req)
	})
	opts.Models, opts.Fetcher = []axo.Model{{Name: "scripted", LLM: provider.Model()}}, axotest.Fetcher(t, strings.Join(strings.Split(url, "/")[:3], "/"))
	opts.Draft = &axo.Draft{Service: strings.TrimPrefix(url, "http://")}
	for _, p := range plays {
		task := axo.Task{Prompt: p.prompt, Rubric: []string{"The replies prove it."}, Dimensions: []axo.Dimension{axo.Doable}, Calls: []string{call}}
		opts.Draft.Plan.Tasks = append(opts.Draft.Plan.Tasks, task)
	}
	r, err := axo.Evaluate(t.Context(), url, opts)
	if err != nil {
		t.Fatal(err)
	}
	for i, a := range r.Runs[0].Attempts {
		if a.Status != axo.Pass || len(a.Steps) != len(plays[i].moves) {
			t.Errorf("%s: %s after %d steps: %s", plays[i].prompt, a.Status, len(a.Steps), a.Reason)
		}
		for j, s := range a.Steps {
			if want := plays[i].moves[j].shows; !strings.Contains(s.Output, want) {
				t.Errorf("%s %s: no %q in\n%.2000s", s.Tool, s.Input, want, s.Output)
			}
		}
	}
	return r, provider
}

// fates says of each object that a run created whether it was removed.
func fates(run axo.Run) (all []string) {
	for _, a := range run.Attempts {
		for _, o := range a.Created {
			all = append(all, o.Call[strings.LastIndexAny(o.Call, "/ ")+1:]+map[bool]string{true: " removed", false: " left"}[o.Removed])
		}
	}
	return all
}
