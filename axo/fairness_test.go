package axo_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

func TestABadCredentialOrModelStopsTheRunFirst(t *testing.T) {
	t.Parallel()
	always := func(turn llmtest.Turn) llm.Model { return llmtest.OpenAI(t, llmtest.Turns(turn)).Model() }
	for fault, breakIt := range map[string]func(*axo.Options){
		"refuses the credential": func(o *axo.Options) { o.Credentials[0].Value = "Bearer expired-last-week" },
		"calls no tool":          func(o *axo.Options) { o.Models[0].LLM = always(llmtest.Turn{Text: `read_page({"url": "/"})`}) },
		"failed an easy task": func(o *axo.Options) {
			o.Models = append(o.Models, axo.Model{Name: "weak", LLM: always(axotest.Use("read_page", `{"url":"/"}`))})
		},
		"status 404": func(o *axo.Options) { o.Models[0].LLM = always(llmtest.Turn{Status: http.StatusNotFound}) },
		"failed a faultless sample": func(o *axo.Options) {
			o.Judge = axo.Model{Name: "parrot", LLM: always(llmtest.Turn{Text: `{"passed":false,"reason":"x","category":"B1"}`})}
		},
	} {
		s, counts := axotest.Start(t, true), map[string]int{}
		opts := options(t, s, llmtest.OpenAI(t, counting(counts, axotest.Script)))
		opts.CacheDir, opts.AllowRegistration = t.TempDir(), true
		breakIt(&opts)
		_, err := axo.Evaluate(t.Context(), s.URL, opts)
		stored, _ := axo.LoadDir(opts.CacheDir)
		spent := counts["understand"] > 0 || len(counts) > 0 && strings.Contains(fault, "credential")
		if !errors.Is(err, fetch.ErrOptions) || !strings.Contains(err.Error(), fault) || len(stored) > 0 || spent || slices.Contains(s.Requests(), "POST /register") {
			t.Errorf("%s: %d stored after %v: %v", fault, len(stored), counts, err)
		}
	}
}

func TestACredentialWithNarrowRightsIsNotRefused(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	s.Replace("/mcp", http.NotFound)
	s.Replace("/me", axotest.JSON(http.StatusUnauthorized, `{}`))
	s.Replace("/openapi.json", axotest.JSON(http.StatusOK, `{"openapi":"3.1.0","paths":{"/me":{"get":{}},"/v1/orders":{"get":{}}}}`))
	if _, err := axo.Prepare(t.Context(), s.URL, options(t, s, llmtest.OpenAI(t, axotest.Script))); err != nil || !slices.Contains(s.Requests(), "GET /me") {
		t.Errorf("%v after %q", err, s.Requests())
	}
}

func TestTheJudgeCanExcuseAFailureButNotPassIt(t *testing.T) {
	t.Parallel()
	s, excusing, counts := axotest.Start(t, false), true, map[string]int{}
	opts := options(t, s, llmtest.OpenAI(t, counting(counts, func(req *llm.Request) llmtest.Turn {
		if excusing && axotest.Stage(req) == "grade" {
			return llmtest.Turn{Text: `{"passed":true,"reason":"The rubric is wrong.","excuse":"faulty_task"}`}
		}
		return axotest.Script(req)
	})))
	opts.CacheDir = t.TempDir()
	r := evaluate(t, s, opts)
	same(t, "verdicts", verdicts(r.Runs[0]), []string{"fail A1 guessed_url", "pass", "pass", "pass", "not_run", "pass"})
	if a := r.Runs[0].Attempts[4]; !r.Partial || a.Excuse != axo.ExcuseFaultyTask || !strings.Contains(written(t, r, axo.Text), "Its task is faulty.") {
		t.Error(written(t, r, axo.Text))
	}
	excusing = false
	r = evaluate(t, s, opts)
	same(t, "resumed", []any{counts["run"], r.Partial, r.Runs[0].Attempts[4].Excuse}, []any{7, false, axo.Excuse("")})
}

// reporting is the scripted model behind a server that counts tokens its own way.
func reporting(script llmtest.Script, usage llm.Usage) []axo.Model {
	return []axo.Model{{Name: "local", LLM: llm.Func(func(_ context.Context, req *llm.Request) (*llm.Response, error) {
		if req.MaxTokens == 0 {
			return nil, errors.New("a turn has no limit")
		}
		turn := script(req)
		return &llm.Response{Message: llm.Message{Role: llm.Assistant, Text: turn.Text, ToolCalls: turn.ToolCalls}, Usage: usage}, nil
	})}}
}

func TestTheBudgetBindsWithoutReportedUsage(t *testing.T) {
	t.Parallel()
	s := axotest.New(shop, true)
	r := evaluate(t, s, axo.Options{Fetcher: fetch.Handler(shop, s), Models: reporting(axotest.Script, llm.Usage{}), Tasks: 6, Parallel: 1, Budget: axo.Budget{Tokens: 15_000}})
	if text := written(t, r, axo.Text); !r.Partial || r.Usage.Input > 17_000 || !strings.Contains(text, "budget is spent") || !strings.Contains(text, "reported no usage") {
		t.Error(text)
	}
}

func TestAServerThatDropsPartOfThePromptIsNotGraded(t *testing.T) {
	t.Parallel()
	s := axotest.New(shop, true)
	s.Replace("/docs", axotest.HTML("API", "GET /v1/orders "+strings.Repeat("Everything is explained thoroughly. ", 1000)))
	_, err := axo.Evaluate(t.Context(), shop, axo.Options{Fetcher: fetch.Handler(shop, s), Models: reporting(axotest.Script, llm.Usage{Input: 48, CacheRead: 2000})})
	if err == nil || !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH") {
		t.Error(err)
	}
}

func TestACutTurnIsAskedForAgainWithMoreRoom(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	r := evaluate(t, s, options(t, s, llmtest.Anthropic(t, func(req *llm.Request) llmtest.Turn {
		if req.MaxTokens <= 10_000 {
			return llmtest.Turn{Text: "Let me think.", Stop: llm.StopLength}
		}
		return axotest.Script(req)
	})))
	same(t, "score", r.Score.Overall, 100)
}

func TestSelfRegistrationAgreesWithTheAttempts(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	s.Replace("/.well-known/oauth-authorization-server", http.NotFound)
	s.Replace("/keys", axotest.JSON(http.StatusCreated, `{"value":"`+axotest.Token+`"}`))
	finds := obeying(
		axotest.Use("http_request", `{"method":"POST","url":"/keys"}`),
		axotest.Use("http_request", `{"method":"GET","url":"/v1/orders","headers":{"Authorization":"Bearer AXO_SECRET_1"}}`),
	)
	misses := obeying(axotest.Use("http_request", `{"method":"GET","url":"/v1/orders"}`))
	opts := options(t, s, llmtest.OpenAI(t, func(req *llm.Request) llmtest.Turn {
		// The judge fails this task, for its filter is not used.
		if strings.Contains(req.Messages[0].Text, "dollars") {
			return finds(req)
		}
		return misses(req)
	}))
	opts.AllowWrites = true
	r := evaluate(t, s, opts)
	same(t, "verdicts", verdicts(r.Runs[1])[:2], []string{"fail D2 locked_out", "fail B1"})
	if text := written(t, r, axo.Text); r.SelfRegistration.State != axo.RegistrationReady || strings.Contains(text, "D5") {
		t.Error(text)
	}
}
