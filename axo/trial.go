package axo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
)

// A model is the instrument, so it is first tried on a faultless service in memory.
// One that fails there would fail anywhere, and its score would be no service's.

const (
	trialRoot  = "https://trial.example/"
	trialTask  = "Find the orders of 20 dollars or more."
	trialDocs  = "Orders API\n\nGET " + trialRoot + "v1/orders lists the orders. Its one query parameter, min_amount, is the least amount, in cents.\n"
	trialCall  = trialRoot + "v1/orders?min_amount=2000"
	trialReply = `{"orders":[{"id":"ord_2","amount":2500}]}`
	trialTries = 2
	lenient    = "the judge passed a sample attempt that plainly failed, so the score may be too high; choose a more capable one"
)

func serveTrial(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		_, _ = io.WriteString(w, `<!doctype html><title>Orders</title><p>Orders for shops. <a href="/docs">API docs</a>`)
	case "/docs":
		_, _ = io.WriteString(w, trialDocs)
	case "/v1/orders":
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, trialReply)
	default:
		http.NotFound(w, r)
	}
}

// tryModels returns an error unless every model, and the judge, is fit for its work.
func (e *evaluation) tryModels(ctx context.Context) error {
	g, err := gateway.New(ctx, trialRoot, fetch.Options{Fetcher: fetch.Handler(trialRoot, http.HandlerFunc(serveTrial))}, nil, nil)
	if err != nil {
		return err
	}
	defer g.Close()
	env := agent.Env{Gateway: g, Surface: &discover.Map{Root: trialRoot}, Steps: 8, Tokens: 50_000, Time: max(e.opts.Budget.TaskTime, 10*time.Minute)}
	for _, model := range e.opts.Models {
		if err := e.tryAgent(ctx, model, env); err != nil {
			return err
		}
	}
	return e.tryJudge(ctx)
}

func (e *evaluation) tryAgent(ctx context.Context, model Model, env agent.Env) error {
	fault := "calls no tool; check that it and its server support tool calls"
	for range trialTries {
		trace, err := agent.Run(ctx, e.asker(model, e.opts.Seeds[0]), env, trialTask)
		if slices.ContainsFunc(trace.Steps, func(s agent.Step) bool { return s.Call && strings.HasPrefix(s.Target+"&", trialCall+"&") }) {
			return nil
		}
		if err != nil && !errors.Is(err, agent.ErrMisuse) {
			return unfit("the model", model, "could not be tried", err)
		}
		if len(trace.Steps) > 0 {
			fault = "failed an easy task on a faultless sample service, so its failures would say nothing of yours; choose a more capable one"
		}
	}
	return unfit("the model", model, fault, nil)
}

func (e *evaluation) tryJudge(ctx context.Context) error {
	read := func(path, output string) Step {
		return Step{Tool: agent.ReadPage, Action: http.MethodGet, Target: trialRoot + path, Outcome: OutcomeOK, Status: http.StatusOK, Output: output}
	}
	judged := func(address, reply string) (Status, error) {
		call := Step{Tool: agent.HTTPRequest, Action: http.MethodGet, Target: address, Outcome: OutcomeOK, Status: http.StatusOK, Output: reply, Call: true}
		c := gradingCase{
			root: trialRoot, task: Task{Prompt: trialTask, Rubric: []string{"A call returns only orders of 2000 cents or more."}, Dimensions: []Dimension{Comprehensible}},
			Attempt: Attempt{
				Steps:  []Step{read("", "Orders for shops.\n\nLinks:\n- API docs: "+trialRoot+"docs"), read("docs", trialDocs), call},
				Answer: "The service returned " + reply, End: EndAnswered,
			},
		}
		err := c.grade(ctx, e.asker(e.opts.Judge, e.opts.Seeds[0]))
		return c.Status, err
	}
	status, err := judged(trialCall, trialReply)
	if err == nil && status != Pass {
		return unfit("the judge", e.opts.Judge, "failed a faultless sample attempt, so its verdicts would say nothing of the service; choose a more capable one", nil)
	}
	if err == nil {
		status, err = judged(trialRoot+"v1/orders?min_amount=20", `{"orders":[{"id":"ord_1","amount":500},{"id":"ord_2","amount":2500}]}`)
	}
	if err != nil {
		return unfit("the judge", e.opts.Judge, "could not be tried", err)
	}
	if status == Pass {
		e.note(lenient)
	}
	return nil
}

func unfit(role string, model Model, fault string, cause error) error {
	err := optionError("%s %s %s", role, safetext.Terminal(model.Name), fault)
	if cause != nil {
		return fmt.Errorf("%w: %w", err, cause)
	}
	return err
}
