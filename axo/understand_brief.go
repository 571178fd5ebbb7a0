package axo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/openapi"
)

// surfaceBytes is what a prompt may spend on calls, and again on prose.
const surfaceBytes = 80_000

// A promptPart is one entry of the surface as a model is shown it.
type promptPart struct {
	Kind    string   `json:"kind"`
	URL     string   `json:"url,omitempty"`
	Title   string   `json:"title,omitempty"`
	Text    string   `json:"text,omitempty"`
	Servers []string `json:"servers,omitempty"`
	Calls   []string `json:"calls,omitempty"`
}

// describeSurface fits the surface into a prompt: its calls into so many bytes, and its
// prose into as many again. Every entry gets a fair share. Of the calls it shows only
// the chosen ones, unless that is nil.
func describeSurface(m *discover.Map, chosen []Capability, size int) []promptPart {
	var parts []promptPart
	count := 0
	for _, e := range m.Entries {
		p := promptPart{Kind: e.Kind, URL: e.URL, Title: e.Title, Text: e.Text, Calls: describeCalls(e, chosen)}
		if e.Spec != nil {
			p.Servers, p.Text = e.Spec.Servers, e.Spec.Description
			for _, scheme := range e.Spec.Schemes {
				p.Text += fmt.Sprintf("\nAuthentication: %s. %s", scheme.Type, scheme.Description)
			}
		}
		parts, count = append(parts, p), count+len(p.Calls)
	}
	perCall, left := max(size/max(count, 1), 100), size
	for i, p := range parts {
		parts[i].Calls = nil
		for n, line := range p.Calls {
			if line = safetext.Clip(line, perCall); left > 0 || p.Kind == discover.MCP && n < 50 {
				parts[i].Calls, left = append(parts[i].Calls, line), left-len(line)
			}
		}
	}
	shareProse(parts, size)
	return parts
}

func describeCalls(e discover.Entry, chosen []Capability) (lines []string) {
	add := func(isIt func(call string) bool, format string, args ...any) {
		if chosen == nil || slices.ContainsFunc(chosen, func(c Capability) bool { return isIt(c.Call) }) {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	named := func(name string) func(string) bool { return func(call string) bool { return call == name } }
	if e.Spec != nil {
		for _, op := range e.Spec.Operations {
			add(func(call string) bool { return isOperation(e.Spec, op, call) },
				"%s | %s | in: %s | out: %s", op.Name(), op.Description, describeFields(op.Inputs), describeFields(op.Outputs))
		}
	}
	for _, tool := range e.Tools {
		inputs, _ := openapi.Fields(tool.Schema)
		add(named("mcp "+tool.Name), "mcp %s | read-only: %t | %s | in: %s", tool.Name, tool.ReadOnly, tool.Description, describeFields(inputs))
	}
	for name, description := range otherMCPCalls(e) {
		add(named(name), "%s | %s", name, description)
	}
	return lines
}

// shareProse gives what short texts leave over to the long ones.
func shareProse(parts []promptPart, left int) {
	texts := make([]*string, len(parts))
	for i := range parts {
		texts[i] = &parts[i].Text
	}
	slices.SortStableFunc(texts, func(a, b *string) int { return cmp.Compare(len(*a), len(*b)) })
	for i, text := range texts {
		*text = strings.ToValidUTF8((*text)[:min(len(*text), left/(len(texts)-i))], "")
		left -= len(*text)
	}
}

func describeFields(list []openapi.Field) string {
	var texts []string
	for _, f := range list {
		text := strings.TrimSpace(f.Name + " " + f.Type)
		if f.Required {
			text += " required"
		}
		if f.Description != "" {
			text += " (" + safetext.Clip(f.Description, 160) + ")"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}
