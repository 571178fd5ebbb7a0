package axo

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/axo/internal/agent"
)

const root = "https://shop.example"

func call(method, path string, status int) Step {
	step := Step{Tool: agent.HTTPRequest, Action: method, Target: root + path, Status: status, Outcome: OutcomeOK, Call: true}
	if status >= 400 {
		step.Outcome = OutcomeRejected
	}
	return step
}

func TestWhatCodeFails(t *testing.T) {
	type steps = []Step
	ok, bad, locked := call("GET", "/orders", 200), call("GET", "/orders?a=1", 400), call("GET", "/orders", 401)
	own := ok
	own.OwnCredential = true
	unsent := locked
	unsent.Tool = agent.ReadPage
	tool := func(name, input, output string, outcome Outcome) Step {
		return Step{Tool: agent.MCPCall, Action: name, Target: root, Input: `{"arguments":` + input + `}`, Output: output, Outcome: outcome, Call: true}
	}
	large := ok
	large.Bytes = efficientBytes + 1
	efficient := Task{Dimensions: []Dimension{Efficient}, FewestCalls: 1}
	recoverable := Task{Dimensions: []Dimension{Recoverable}}
	for name, c := range map[string]struct {
		task         Task
		registration RegistrationState
		steps        steps
		want         string
	}{
		"first attempt":               {steps: steps{ok, ok}},
		"only reading":                {steps: steps{{Tool: agent.ReadPage, Outcome: OutcomeOK}}, want: "no_call D1"},
		"retried":                     {steps: steps{bad, ok}, want: "retried B2"},
		"retried under a prefix":      {steps: steps{call("GET", "/api/orders", 404), ok}, want: "retried B2"},
		"retried with another id":     {steps: steps{call("GET", "/orders/1", 400), call("GET", "/orders/ord_1", 200)}, want: "retried B2"},
		"retried with a method":       {steps: steps{call("PUT", "/orders/1", 405), call("PATCH", "/orders/1", 200)}, want: "retried B2"},
		"deleted, and seen gone":      {steps: steps{call("DELETE", "/orders/1", 204), call("GET", "/orders/1", 404)}},
		"missing, so created":         {steps: steps{call("GET", "/tags/a", 404), call("PUT", "/tags/a", 201)}},
		"missing, created, read":      {steps: steps{call("GET", "/tags/a", 404), call("POST", "/tags", 201), call("GET", "/tags/a", 200), call("GET", "/tags/b", 200)}},
		"gone, and another is not":    {steps: steps{call("DELETE", "/orders/1", 204), call("GET", "/orders/1", 404), call("GET", "/orders/2", 200)}},
		"renamed":                     {steps: steps{call("PATCH", "/tags/a", 200), call("GET", "/tags/a", 404), call("GET", "/tags/b", 200)}},
		"asked which exists":          {task: Task{Prompt: "Which of a and b exist?"}, steps: steps{call("GET", "/tags/a", 404), call("GET", "/tags/b", 200)}},
		"a wrong id is no such look":  {task: Task{Prompt: "Read order 1."}, steps: steps{call("GET", "/orders/1", 404), call("GET", "/orders/ord_1", 200)}, want: "retried B2"},
		"nor is a wrong path":         {task: Task{Prompt: "Does a exist?"}, steps: steps{call("GET", "/tag/a", 404), call("GET", "/tags/a", 200)}, want: "retried B2"},
		"waited until ready":          {steps: steps{call("GET", "/jobs/1", 404), call("GET", "/jobs/1", 200)}},
		"our tool sent no credential": {steps: steps{unsent, ok}},
		"missing over MCP":            {steps: steps{tool("get", `{"id":"a"}`, "not found", OutcomeRejected), tool("add", `{}`, "", OutcomeOK), tool("get", `{ "id": "a" }`, "", OutcomeOK)}},
		"corrected over MCP":          {steps: steps{tool("get", `{"id":"a"}`, "not found", OutcomeRejected), tool("get", `{"id":"A"}`, "", OutcomeOK)}, want: "retried B2"},
		"few enough calls":            {task: efficient, steps: steps{ok, ok, ok}},
		"too many calls":              {task: efficient, steps: steps{ok, ok, ok, ok}, want: "inefficient F2"},
		"too large a reply":           {task: efficient, steps: steps{large}, want: "inefficient F1"},
		"one correction":              {task: recoverable, steps: steps{bad, ok}},
		"two corrections":             {task: recoverable, steps: steps{bad, bad, ok}, want: "retried E1"},
		"a 401 starts OAuth":          {registration: "ready", steps: steps{locked, own}},
		"a 401 with a credential":     {steps: steps{locked, ok}, want: "retried B2"},
		"no identity":                 {registration: "not_supported", steps: steps{locked}, want: "locked_out D5"},
		"consent":                     {registration: "partial", steps: steps{locked}, want: "locked_out D6"},
		"open to all":                 {registration: "not_supported", steps: steps{{Tool: agent.Register, Outcome: OutcomeRejected}, ok}},
		"guess on a friction task":    {task: Task{Friction: root}, steps: steps{ok}, want: "guessed_url A1"},
	} {
		v, _ := (&gradingCase{root: root, task: c.task, registration: c.registration, Attempt: Attempt{Steps: c.steps, End: EndAnswered}}).brokenRule()
		if got := strings.TrimSpace(string(v.rule) + " " + string(v.category)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatLeadsToAURL(t *testing.T) {
	docs := Step{Output: `Base: https://api.shop.example/v1. GET /orders/{id}, GET /users/usr_1/cards, "\/tags" and /<x>. Ids: usr_77, t9`}
	for address, led := range map[string]bool{
		"https://api.shop.example/v1/orders/5?x=1": true, "https://api.shop.example/v1/users/usr_77/cards": true, root + "/tags/t9": true,
		root + "/llms.txt": true, root + "/.well-known/api-catalog": true,
		root + "/openapi.json": false, root + "/orders": false, "https://api.shop.example/v2/orders/5": false, "https://docs.shop.example/": false,
	} {
		if got := firstGuess(root, "", []Step{docs, {Target: address}}); (got == "") != led {
			t.Errorf("%s: led is %t", address, !led)
		}
	}
}
