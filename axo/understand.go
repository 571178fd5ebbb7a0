package axo

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
)

const maxCapabilities = 60

const understandPrompt = `You map a service's developer surface. The message holds everything that was found, as JSON.

Reply with one JSON object:
{"summary": "one paragraph: what the service does and how its objects relate",
 "conventions": ["each rule that a newcomer could get wrong: units, id formats, paging, dates, headers"],
 "capabilities": [{"call": "GET /v1/things/{id}", "description": "what it does", "needs": ["calls whose output it takes"]}]}

Write a call as "METHOD /path" for HTTP, "mcp tool_name", "mcp resource URI" or "mcp prompt name" for MCP, or "cli program subcommand".
List up to 60 calls that builders would use most, reads and writes alike, and only those that the surface shows.
If it shows none, list none.`

// understand builds the capability graph. A call that the surface does not show
// is dropped.
func understand(ctx context.Context, a *ask.Asker, m *discover.Map) (Plan, error) {
	return ask.Answer(ctx, a, ask.Question[Plan]{
		System: understandPrompt, Input: map[string]any{"root": m.Root, "surface": describeSurface(m, nil, surfaceBytes)},
		Check: func(p *Plan) []string { return p.checkCapabilities(m) },
	})
}

func (p *Plan) checkCapabilities(m *discover.Map) (faults []string) {
	if p.Summary = safetext.Excerpt(p.Summary, 2000); p.Summary == "" {
		faults = append(faults, "summary is missing")
	}
	p.Entities, p.Tasks = nil, nil // later stages fill these
	p.Conventions = excerpts(p.Conventions, 30, 400)
	proposed := p.Capabilities[:min(len(p.Capabilities), 4*maxCapabilities)]
	p.Capabilities = nil
	for _, c := range proposed {
		var shown bool
		c.Call, c.Description = canonicalCall(c.Call), safetext.Excerpt(c.Description, 300)
		if shown, c.Writes = findCall(m, c.Call); shown && p.capability(c.Call) == nil && len(p.Capabilities) < maxCapabilities {
			p.Capabilities = append(p.Capabilities, c)
		}
	}
	for i, c := range p.Capabilities {
		p.Capabilities[i].Needs = nil
		for _, need := range excerpts(c.Needs, 10, 300) {
			if need = canonicalCall(need); need != c.Call && p.capability(need) != nil {
				p.Capabilities[i].Needs = append(p.Capabilities[i].Needs, need)
			}
		}
	}
	if len(p.Capabilities) == 0 && len(proposed)+len(m.Operations())+len(m.Tools()) > 0 {
		faults = append(faults, "capabilities names no call that the surface shows; copy calls as they are written there")
	}
	return faults
}

func (p *Plan) capability(call string) *Capability {
	if i := slices.IndexFunc(p.Capabilities, func(c Capability) bool { return c.Call == call }); i >= 0 {
		return &p.Capabilities[i]
	}
	return nil
}

// usable returns the capabilities that tasks may use.
func (p *Plan) usable(writes bool) []Capability {
	return slices.DeleteFunc(append([]Capability{}, p.Capabilities...), func(c Capability) bool { return c.Writes && !writes })
}

// canonicalCall gives a call one spelling: no origin, no query, the method in capitals.
func canonicalCall(call string) string {
	kind, rest, _ := strings.Cut(safetext.Excerpt(call, 300), " ")
	if kind = strings.ToLower(kind); kind == "mcp" || kind == "cli" {
		return kind + " " + rest
	}
	rest, _, _ = strings.Cut(rest, "?")
	if _, after, absolute := strings.Cut(rest, "://"); absolute {
		_, path, _ := strings.Cut(after, "/")
		rest = "/" + path
	}
	return fmt.Sprintf("%s %s", strings.ToUpper(kind), rest)
}

// findCall reports whether the surface shows a call, and whether it may write.
func findCall(m *discover.Map, call string) (shown, writes bool) {
	kind, rest, _ := strings.Cut(call, " ")
	switch kind {
	case "mcp":
		for _, e := range m.Of(discover.MCP) {
			for name := range otherMCPCalls(e) {
				if name == call {
					return true, false
				}
			}
		}
		tools := m.Tools()
		i := slices.IndexFunc(tools, func(t mcpclient.Tool) bool { return t.Name == rest })
		return i >= 0, i >= 0 && !tools[i].ReadOnly
	case "cli":
		// The gateway, not the command's name, keeps a command from writing.
		program, _, _ := strings.Cut(rest, " ")
		return slices.ContainsFunc(m.Of(discover.CLI), func(e discover.Entry) bool { return e.Title == program }), false
	}
	shown = strings.HasPrefix(rest, "/") && slices.ContainsFunc(m.Entries, func(e discover.Entry) bool { return showsRequest(e, call) })
	return shown, shown && kind != "GET" && kind != "HEAD"
}

// otherMCPCalls yields a server's resources and prompts as calls, each with its description.
func otherMCPCalls(e discover.Entry) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i, offer := range slices.Concat(e.Resources, e.Prompts) {
			kind := "mcp resource "
			if i >= len(e.Resources) {
				kind = "mcp prompt "
			}
			if !yield(kind+offer.Name, offer.Description) {
				return
			}
		}
	}
}

func showsRequest(e discover.Entry, call string) bool {
	if e.Spec != nil {
		return slices.ContainsFunc(e.Spec.Operations, func(op openapi.Operation) bool { return isOperation(e.Spec, op, call) })
	}
	// Prose writes a parameter in many ways, so only what precedes one is compared.
	method, path, _ := strings.Cut(call, " ")
	stem := path[:strings.IndexAny(path+"{", "{:<")]
	return slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}, method) && len(stem) > 1 && strings.Contains(e.Text, stem)
}

// isOperation takes a call's path with or without its server's.
func isOperation(spec *openapi.Spec, op openapi.Operation, call string) bool {
	method, path, _ := strings.Cut(call, " ")
	base, ends := strings.CutSuffix(path, op.Path)
	return method == op.Method && ends && strings.HasSuffix(spec.Servers[0], base)
}

// excerpts bounds a model's list of texts, and drops the empty ones.
func excerpts[T ~string](texts []T, most, length int) []T {
	var kept []T
	for _, text := range texts {
		if text = T(safetext.Excerpt(string(text), length)); text != "" && len(kept) < most && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}
