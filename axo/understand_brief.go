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
	Legend  string   `json:"legend,omitempty"`
	Calls   []string `json:"calls,omitempty"`
}

// A callLine describes a call, and holds the inputs that its text spells out.
type callLine struct {
	text   string
	fields []openapi.Field
}

// describeSurface fits the surface into a prompt: its calls into so many bytes, and its
// prose into as many again. Every entry gets a fair share. Of the calls it shows only
// the chosen ones, unless that is nil.
func describeSurface(m *discover.Map, chosen []Capability, size int) []promptPart {
	var parts []promptPart
	var calls [][]callLine
	count := 0
	for _, e := range m.Entries {
		p := promptPart{Kind: e.Kind, URL: e.URL, Title: e.Title, Text: e.Text}
		if e.Spec != nil {
			p.Servers, p.Text = e.Spec.Servers, e.Spec.Description
			for _, scheme := range e.Spec.Schemes {
				p.Text += fmt.Sprintf("\nAuthentication: %s. %s", scheme.Type, scheme.Description)
			}
		}
		lines := describeCalls(e, chosen)
		parts, calls, count = append(parts, p), append(calls, lines), count+len(lines)
	}
	perCall, left := max(size/max(count, 1), 100), size
	for i, p := range parts {
		told := map[string]string{}
		for n, line := range calls[i] {
			if left <= 0 && (p.Kind != discover.MCP || n >= 50) {
				break
			}
			line.text = safetext.Clip(line.text, perCall)
			short := line.withoutRepeats(told)
			if parts[i].Calls, left = append(parts[i].Calls, short), left-len(short); short != line.text {
				parts[i].Legend = "An input with only a name is like the last input of that name."
			}
		}
	}
	shareProse(parts, size)
	return parts
}

// withoutRepeats leaves only the name of a field that told has in the same words.
func (l callLine) withoutRepeats(told map[string]string) string {
	for _, f := range l.fields {
		switch long := describeField(f); {
		case f.Description == "" || !strings.Contains(l.text, " "+long):
			// It may have been cut off unseen.
			if strings.Contains(l.text, " "+f.Name+" ") && told[f.Name] != long {
				delete(told, f.Name)
			}
		case told[f.Name] == long:
			l.text = strings.Replace(l.text, " "+long, " "+f.Name, 1)
		default:
			told[f.Name] = long
		}
	}
	return l.text
}

func describeCalls(e discover.Entry, chosen []Capability) (lines []callLine) {
	add := func(isIt func(call string) bool, fields []openapi.Field, format string, args ...any) {
		if chosen == nil || slices.ContainsFunc(chosen, func(c Capability) bool { return isIt(c.Call) }) {
			lines = append(lines, callLine{fmt.Sprintf(format, args...), fields})
		}
	}
	named := func(name string) func(string) bool { return func(call string) bool { return call == name } }
	if e.Spec != nil {
		for _, op := range e.Spec.Operations {
			add(func(call string) bool { return isOperation(e.Spec, op, call) }, op.Inputs,
				"%s | %s | in: %s | out: %s", op.Name(), op.Description, describeFields(op.Inputs), describeFields(op.Outputs))
		}
	}
	for _, tool := range e.Tools {
		inputs, _ := openapi.Fields(tool.Schema)
		add(named("mcp "+tool.Name), inputs, "mcp %s | read-only: %t | %s | in: %s", tool.Name, tool.ReadOnly, tool.Description, describeFields(inputs))
	}
	for name, description := range otherMCPCalls(e) {
		add(named(name), nil, "%s | %s", name, description)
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
	return strings.Join(convert(list, describeField), ", ")
}

func describeField(f openapi.Field) string {
	text := strings.TrimSpace(f.Name + " " + f.Type)
	if f.Required {
		text += " required"
	}
	if f.Description != "" {
		text += " (" + safetext.Clip(f.Description, 160) + ")"
	}
	return text
}
