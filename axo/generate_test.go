package axo

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/mcpclient"
)

const hidden = "https://shop.example/openapi.json"

var surface = &discover.Map{Root: "https://shop.example/", Entries: []discover.Entry{
	{Kind: discover.Docs, URL: hidden, Found: discover.Guess, Text: "GET /orders/:id and POST /orders"},
	{Kind: discover.MCP, Tools: []mcpclient.Tool{{Name: "read", ReadOnly: true}, {Name: "purge"}}},
}}

func TestEachGeneratorRuleIsEnforced(t *testing.T) {
	order := taskRequest{surface: surface, count: 20, plan: &Plan{Capabilities: []Capability{{Call: "GET /orders"}, {Call: "POST /orders", Writes: true}}}}
	for _, c := range []struct {
		fault  string
		change func(tasks []Task) []Task
	}{
		{"", func(t []Task) []Task { return t }},
		{"there are 14 tasks", func(t []Task) []Task { return t[:14] }},
		{"efficient has 2 tasks", func(t []Task) []Task { return t[:17] }},
		{"needs no programmatic call", func(t []Task) []Task { t[3].Calls = nil; return t }},
		{"not in usable_calls", func(t []Task) []Task { t[3].Calls = []string{"GET /pricing"}; return t }},
		{"read-only evaluation", func(t []Task) []Task { t[3].Calls = []string{"POST /orders"}; return t }},
		{"has no rubric", func(t []Task) []Task { t[3].Rubric = []string{" "}; return t }},
		{"has no prompt", func(t []Task) []Task { t[3].Prompt = ""; return t }},
		{"repeats", func(t []Task) []Task { t[3].Prompt = t[2].Prompt; return t }},
		{"unknown dimension", func(t []Task) []Task { t[3].Dimensions = []Dimension{"doable", "fast"}; return t }},
		{"one to three", func(t []Task) []Task { t[3].Dimensions = slices.Clone(dimensions); return t }},
		{"convention trap", func(t []Task) []Task { t[1].Trap = ""; return t }},
		{"no task needs a surface", func(t []Task) []Task { t[0].Friction = ""; return t }},
		{"not in hard_to_reach", func(t []Task) []Task { t[0].Friction = surface.Root; return t }},
		{"tagged discoverable", func(t []Task) []Task { t[1].Friction = hidden; return t }},
		{"hints", func(t []Task) []Task { t[0].Prompt = "See " + hidden; return t }},
		{"hints", func(t []Task) []Task { t[0].Prompt = "Use OpenAPI.json."; return t }},
		{"hints", func(t []Task) []Task { t[0].Prompt = "Call /orders."; return t }},
	} {
		tasks := make([]Task, 18)
		for i := range tasks {
			tasks[i] = Task{Prompt: fmt.Sprint("Do ", i), Rubric: []string{"Done."}, Dimensions: []Dimension{dimensions[i%6]}, Calls: []string{"get https://shop.example/orders?a=b"}}
		}
		tasks[0].Friction, tasks[1].Trap = hidden, "Cents."
		faults := order.check(c.change(tasks))
		if len(faults) != min(len(c.fault), 1) || !strings.Contains(strings.Join(faults, ""), c.fault) {
			t.Errorf("got %q, want %q", faults, c.fault)
		}
	}
}

func TestOnlyCallsThatTheSurfaceShowsAreKept(t *testing.T) {
	u := Plan{Summary: "Orders."}
	for _, call := range []string{"GET /orders/{id}", "POST /orders", "GET /refunds", "mcp read", "mcp purge", "mcp other", "cli shop", "read the docs"} {
		u.Capabilities = append(u.Capabilities, Capability{Call: call})
	}
	faults := u.checkCapabilities(surface)
	if got, want := fmt.Sprint(faults, u.Capabilities), "[] [{GET /orders/{id}  false []} {POST /orders  true []} {mcp read  false []} {mcp purge  true []}]"; got != want {
		t.Errorf("got %s", got)
	}
}
