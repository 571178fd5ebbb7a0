package axo_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

func TestMain(m *testing.M) {
	// The adapters keep idle connections, as any HTTP client does.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

var now = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)

func options(t *testing.T, s *axotest.Service, provider *llmtest.Server) axo.Options {
	return axo.Options{
		Fetcher: axotest.Fetcher(t, s.URL), Now: now, Tasks: 6,
		Credentials: []axo.Credential{{Value: "Bearer " + axotest.Key}},
		Models:      []axo.Model{{Name: "scripted", LLM: provider.Model()}},
	}
}

func evaluate(t *testing.T, s *axotest.Service, opts axo.Options) *axo.Result {
	t.Helper()
	r, err := axo.Evaluate(t.Context(), s.URL, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// during plays script in one stage, and the usual script in the others.
func during(stage string, script llmtest.Script) llmtest.Script {
	return func(req *llm.Request) llmtest.Turn {
		if axotest.Stage(req) == stage {
			return script(req)
		}
		return axotest.Script(req)
	}
}

// counting counts the conversations that each stage begins.
func counting(counts map[string]int, script llmtest.Script) llmtest.Script {
	return func(req *llm.Request) llmtest.Turn {
		if len(req.Messages) == 1 {
			counts[axotest.Stage(req)]++
		}
		return script(req)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func verdicts(run axo.Run) (all []string) {
	for _, a := range run.Attempts[:6] {
		all = append(all, strings.TrimSpace(string(a.Status)+" "+string(a.Category)+" "+string(a.Rule)))
	}
	return all
}

type report interface {
	Write(io.Writer, axo.Format) error
}

func written(t *testing.T, r report, format axo.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := r.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWellMadeServicePassesInBothModes(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	opts := options(t, s, llmtest.Anthropic(t, axotest.Script))
	var stages []string
	opts.AllowRegistration, opts.Progress = true, func(e axo.Event) { stages = append(stages, string(e.Stage)) }
	r := evaluate(t, s, opts)
	same(t, "scores", []float64{r.Score.Overall, r.Score.PassRate, r.RegistrationScore.Overall}, []float64{100, 100, 100})
	same(t, "stages", slices.Compact(stages), []string{"discover", "check", "register", "understand", "ground", "generate", "run", "synthesize"})
	same(t, "entities", r.Plan.Entities, []axo.Entity{{Kind: "order", ID: "ord_1"}})
	same(t, "state", r.SelfRegistration.State, axo.RegistrationReady)
	if r.Partial || !r.ReadOnly || len(r.Findings) > 0 || r.Usage.Output == 0 || r.Narrative == "" || strings.Contains(written(t, r, axo.JSON), "null") {
		t.Error(written(t, r, axo.Text))
	}
	registrations := slices.DeleteFunc(s.Requests(), func(r string) bool { return !strings.Contains(r, "/register") })
	same(t, "registrations", registrations, []string{"POST /register", "DELETE /register/c1"})
}

func TestBadlyMadeServiceFailsForThePlantedReasons(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, false)
	opts := options(t, s, llmtest.OpenAI(t, axotest.Script))
	opts.Tasks, opts.AllowRegistration = 0, true
	r := evaluate(t, s, opts)
	same(t, "autonomous", verdicts(r.Runs[0]), []string{"fail A1 guessed_url", "fail B1", "fail C2", "fail B3 retried", "fail E1 retried", "pass"})
	same(t, "registration", slices.Compact(verdicts(r.Runs[1])), []string{"fail D6 locked_out"})
	same(t, "scores", []float64{r.Score.Overall, r.RegistrationScore.Overall}, []float64{16.7, 0})
	same(t, "state", r.SelfRegistration.State, axo.RegistrationPartial)
	var present []string
	for _, b := range r.Blockers {
		if b.Present {
			present = append(present, string(b.ID))
		}
	}
	same(t, "blockers", present, []string{"human_auth", "tribal_knowledge", "inconsistent_typing", "dead_end_errors"})
	if text := written(t, r, axo.Text); !strings.Contains(text, "Fix: Say that min_amount is in cents.") {
		t.Error(text)
	}
}

func TestModelsAndSeedsAreReportedApart(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	opts := options(t, s, llmtest.OpenAI(t, axotest.Script))
	moody := llmtest.OpenAI(t, func(req *llm.Request) llmtest.Turn {
		if req.Seed == 2 {
			return llmtest.Turn{Text: "I would list the orders."}
		}
		return axotest.Script(req)
	})
	opts.Models, opts.Seeds = append(opts.Models, axo.Model{Name: "moody", LLM: moody.Model()}), []int64{1, 2}
	r := evaluate(t, s, opts)
	same(t, "scores", []float64{r.Score.Overall, r.Models[0].Score.Overall, r.Models[1].Score.Overall}, []float64{75, 100, 50})
	same(t, "range", r.Score.Dimensions[0], axo.DimensionScore{Dimension: axo.Discoverable, Score: 75, Passed: 9, Graded: 12, Low: 50, High: 100})
	same(t, "no call", slices.Compact(verdicts(r.Runs[3])), []string{"fail D2 no_call"})
	if r.RegistrationScore != nil || r.Runs[0].Hash == r.Runs[1].Hash || r.Runs[0].Hash == r.Runs[2].Hash {
		t.Errorf("registration ran without consent, or runs share a hash")
	}
}

func TestMalformedOutputAndRateLimitsAreSurvived(t *testing.T) {
	t.Parallel()
	for name, provider := range map[string]func(testing.TB, llmtest.Script) *llmtest.Server{"anthropic": llmtest.Anthropic, "openai": llmtest.OpenAI} {
		t.Run(name, func(t *testing.T) {
			s := axotest.Start(t, true)
			asked := map[string]int{}
			opts := options(t, s, provider(t, func(req *llm.Request) llmtest.Turn {
				stage := axotest.Stage(req)
				switch asked[stage]++; {
				case asked[stage] == 1:
					return llmtest.Turn{Status: http.StatusTooManyRequests}
				case stage != "run" && stage != "ground" && asked[stage] == 2:
					return llmtest.Turn{Text: `{"tasks": [{"prompt": "cut`}
				case stage == "run" && len(req.Messages) == 1:
					return llmtest.Turn{ToolCalls: []llm.ToolCall{{Name: "browse", Malformed: `{"url": `}}}
				case stage == "run":
					req.Messages = slices.Delete(req.Messages, 1, 3)
				}
				return axotest.Script(req)
			}))
			r := evaluate(t, s, opts)
			if r.Partial || r.Score.Overall != 100 || r.Runs[0].Attempts[0].Steps[0].Outcome != axo.OutcomeInvalid {
				t.Error(written(t, r, axo.Text))
			}
		})
	}
}

func TestBudgetsBind(t *testing.T) {
	for name, c := range map[string]struct {
		budget                 axo.Budget
		serviceTime, modelTime time.Duration
		want                   []string
	}{
		"steps":        {axo.Budget{TaskSteps: 3}, 0, 0, []string{"fail", "budget", "steps"}},
		"tokens":       {axo.Budget{TaskTokens: 250}, 0, 0, []string{"fail", "budget", "tokens"}},
		"slow service": {axo.Budget{TaskTime: time.Minute}, 11 * time.Second, 0, []string{"fail", "budget", "time"}},
		"slow model":   {axo.Budget{TaskTime: time.Minute}, 0, 11 * time.Second, []string{"not_run", "", ""}},
	} {
		// The clock is a fake one, so nothing here has a socket.
		synctest.Test(t, func(t *testing.T) {
			s := axotest.New(shop, true)
			s.Replace("/v1/orders", func(http.ResponseWriter, *http.Request) { time.Sleep(c.serviceTime) })
			endless := during("run", llmtest.Turns(axotest.Use("http_request", `{"method":"GET","url":"/v1/orders"}`)))
			model := llm.Func(func(_ context.Context, req *llm.Request) (*llm.Response, error) {
				time.Sleep(c.modelTime)
				turn := endless(req)
				return &llm.Response{Message: llm.Message{Role: llm.Assistant, Text: turn.Text, ToolCalls: turn.ToolCalls}, Usage: llm.Usage{Input: 100}}, nil
			})
			r := evaluate(t, s, axo.Options{Fetcher: fetch.Handler(shop, s), Models: []axo.Model{{Name: "m", LLM: model}}, Tasks: 6, Parallel: 1, Budget: c.budget})
			a := r.Runs[0].Attempts[0]
			same(t, name, []string{string(a.Status), string(a.Rule), string(a.End)}, c.want)
			time.Sleep(time.Minute) // for abandoned handlers to end
		})
	}
}

func TestTheServicesRateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	var calls atomic.Int32
	s.Replace("/v1/orders/ord_2", func(w http.ResponseWriter, _ *http.Request) {
		if w.Header().Set("Retry-After", "0"); calls.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	r := evaluate(t, s, options(t, s, llmtest.OpenAI(t, axotest.Script)))
	same(t, "score and calls", []float64{r.Score.Overall, float64(calls.Load())}, []float64{100, 2})
}

func TestOurFailuresAreNotTheServices(t *testing.T) {
	t.Parallel()
	for name, breakIt := range map[string]func(*axotest.Service, *axo.Options){
		"model": func(_ *axotest.Service, o *axo.Options) {
			o.Models[0].LLM = llmtest.OpenAI(t, during("run", llmtest.Turns(llmtest.Turn{Status: http.StatusBadRequest}))).Model()
		},
		"judge": func(_ *axotest.Service, o *axo.Options) {
			o.Judge = axo.Model{Name: "vague", LLM: llmtest.OpenAI(t, during("grade", llmtest.Turns(llmtest.Turn{Text: `{"passed":false,"reason":"x","category":"Z9"}`}))).Model()}
		},
		"network": func(s *axotest.Service, _ *axo.Options) {
			s.Replace("/v1/orders", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		},
		"API out of scope": func(s *axotest.Service, o *axo.Options) {
			s.Replace("/openapi.json", axotest.JSON(http.StatusOK, `{"openapi":"3.1.0","servers":[{"url":"https://api.example"}],"paths":{"/v1/orders":{"get":{}}}}`))
			o.Fetcher = fetch.Handler(s.URL, s)
			o.Models[0].LLM = llmtest.OpenAI(t, obeying(axotest.Use("http_request", `{"method":"GET","url":"https://api.example/v1/orders"}`))).Model()
		},
		"tokens": func(_ *axotest.Service, o *axo.Options) { o.Budget.Tokens = 20_000 },
	} {
		s := axotest.Start(t, true)
		opts := options(t, s, llmtest.OpenAI(t, axotest.Script))
		breakIt(s, &opts)
		r := evaluate(t, s, opts)
		if all := verdicts(r.Runs[0]); !r.Partial || len(r.Findings) > 0 || !slices.Contains(all, "not_run") {
			t.Errorf("%s: partial %t, verdicts %q", name, r.Partial, all)
		}
	}
}

func TestRegradeCannotOverturnCode(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, false)
	r := evaluate(t, s, options(t, s, llmtest.OpenAI(t, axotest.Script)))
	before, requests := written(t, r, axo.JSON), len(s.Requests())
	lenient := llmtest.Anthropic(t, during("grade", llmtest.Turns(llmtest.Turn{Text: `{"passed":true,"reason":"Fine.","category":"b2"}`})))
	again, err := axo.Regrade(t.Context(), r, axo.Options{Judge: axo.Model{Name: "lenient", LLM: lenient.Model()}})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "verdicts", verdicts(again.Runs[0]), []string{"fail A1 guessed_url", "pass", "pass", "pass", "fail B2 retried", "pass"})
	if written(t, r, axo.JSON) != before || len(s.Requests()) != requests || again.Judge != "lenient" {
		t.Error("regrading changed its input, or reached the service")
	}
}

func TestABlockerRulesOut100(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	judge := during("grade", llmtest.Turns(llmtest.Turn{Text: `{"passed":true,"reason":"Fine.","blockers":["surface_drift","made_up"]}`}))
	r := evaluate(t, s, options(t, s, llmtest.OpenAI(t, judge)))
	same(t, "score and pass rate", []float64{r.Score.Overall, r.Score.PassRate}, []float64{99, 100})
}

func TestASiteWithNoCallsScoresZero(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	s.Replace("/", axotest.HTML("Bakery", "Fresh bread."))
	for _, path := range []string{"/docs", "/openapi.json", "/mcp"} {
		s.Replace(path, http.NotFound)
	}
	r := evaluate(t, s, options(t, s, llmtest.OpenAI(t, axotest.Script)))
	same(t, "result", []any{r.Score.Overall, r.Partial, r.Findings[0].Category}, []any{0.0, false, axo.Category("D1")})

	// Docs that we may not read are no ground for a 0.
	s.Replace("/", axotest.HTML("Bakery", `<a href="https://hosted.example/bakery">API docs</a>`))
	opts := options(t, s, llmtest.OpenAI(t, axotest.Script))
	opts.Fetcher = fetch.Handler(s.URL, s)
	if _, err := axo.Evaluate(t.Context(), s.URL, opts); !errors.Is(err, fetch.ErrOptions) || !strings.Contains(err.Error(), "hosted.example") {
		t.Error(err)
	}
}

func TestABrokenTaskSetIsAskedForAgainAndThenAnError(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	asked := 0
	_, err := axo.Evaluate(t.Context(), s.URL, options(t, s, llmtest.OpenAI(t, during("generate", func(*llm.Request) llmtest.Turn {
		asked++
		return llmtest.Turn{Text: `{"tasks":[]}`}
	}))))
	if asked != 3 || err == nil || !strings.Contains(err.Error(), "there are 0 tasks") {
		t.Errorf("asked %d times: %v", asked, err)
	}
}

func TestBadOptions(t *testing.T) {
	t.Parallel()
	model := []axo.Model{{Name: "m", LLM: llm.Func(nil)}}
	for name, opts := range map[string]axo.Options{
		"no model":           {},
		"nameless model":     {Models: []axo.Model{{LLM: llm.Func(nil)}}},
		"model twice":        {Models: slices.Concat(model, model)},
		"seed twice":         {Models: model, Seeds: []int64{1, 1}},
		"too few tasks":      {Models: model, Tasks: 5},
		"negative budget":    {Models: model, Budget: axo.Budget{Tokens: -1}},
		"no sandbox":         {Models: model, Programs: []string{"shop"}},
		"short credential":   {Models: model, Credentials: []axo.Credential{{Value: "Bearer abc"}}},
		"foreign credential": {Models: model, Credentials: []axo.Credential{{Origin: "https://other.example", Value: "long enough"}}},
	} {
		opts.Fetcher = fetch.Handler("https://shop.example", http.NotFoundHandler())
		if _, err := axo.Evaluate(t.Context(), "shop.example", opts); !errors.Is(err, fetch.ErrOptions) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
