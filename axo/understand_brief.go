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

// What a prompt may spend on calls and on prose, in bytes.
const (
	callBytes  = 90_000
	proseBytes = 70_000
)

// A promptPart is one entry of the surface as a model is shown it.
type promptPart struct {
	Kind    string   `json:"kind"`
	URL     string   `json:"url,omitempty"`
	Title   string   `json:"title,omitempty"`
	Text    string   `json:"text,omitempty"`
	Servers []string `json:"servers,omitempty"`
	Calls   []string `json:"calls,omitempty"`
}

// describeSurface fits the surface into a prompt. Every entry gets a fair share.
func describeSurface(m *discover.Map) []promptPart {
	var parts []promptPart
	calls := max(len(m.Operations())+len(m.Tools()), 1)
	perCall, left := max(callBytes/calls, 100), callBytes
	for _, e := range m.Entries {
		p := promptPart{Kind: e.Kind, URL: e.URL, Title: e.Title, Text: e.Text}
		var lines []string
		if e.Spec != nil {
			p.Servers, p.Text = e.Spec.Servers, e.Spec.Description
			for _, scheme := range e.Spec.Schemes {
				p.Text += fmt.Sprintf("\nAuthentication: %s. %s", scheme.Type, scheme.Description)
			}
			for _, op := range e.Spec.Operations {
				lines = append(lines, fmt.Sprintf("%s | %s | in: %s | out: %s", op.Name(), op.Description, describeFields(op.Inputs), describeFields(op.Outputs)))
			}
		}
		for _, tool := range e.Tools {
			inputs, _ := openapi.Fields(tool.Schema)
			lines = append(lines, fmt.Sprintf("mcp %s | read-only: %t | %s | in: %s", tool.Name, tool.ReadOnly, tool.Description, describeFields(inputs)))
		}
		for _, line := range lines {
			if line = safetext.Clip(line, perCall); left > 0 || e.Kind == discover.MCP && len(p.Calls) < 50 {
				p.Calls, left = append(p.Calls, line), left-len(line)
			}
		}
		parts = append(parts, p)
	}
	shareProse(parts)
	return parts
}

// shareProse gives what short texts leave over to the long ones.
func shareProse(parts []promptPart) {
	texts := make([]*string, len(parts))
	for i := range parts {
		texts[i] = &parts[i].Text
	}
	slices.SortStableFunc(texts, func(a, b *string) int { return cmp.Compare(len(*a), len(*b)) })
	left := proseBytes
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
