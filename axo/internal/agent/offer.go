package agent

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/openapi"
	"github.com/readiness/readiness/axo/internal/vault"
)

var mcpMention = regexp.MustCompile(`(?i)mcp|model.?context.?protocol`)

// mayHaveMCP reports whether the task, or anything that discovery read, speaks of MCP.
// Where nothing does, its tools would only be paid for in every turn.
func mayHaveMCP(m *discover.Map, task string) bool {
	texts := []string{task, m.Root}
	for _, e := range m.Entries {
		if texts = append(texts, e.Kind, e.URL, e.Text); e.Spec != nil {
			texts = append(texts, e.Spec.Description, openapi.Index(e.Spec.Operations))
		}
	}
	return m.Partial || slices.ContainsFunc(texts, mcpMention.MatchString)
}

// offer returns the tools as the model is told of them. They are paid for in every
// turn, so each argument is explained once. They cannot change later: a provider may
// bind a model's reasoning, and its cache, to them.
func (b *toolbox) offer(task string) []llm.Tool {
	const (
		address    = `"url":{"type":"string"}`
		part       = `"offset":{"type":"integer"},"find":{"type":"string"}`
		fields     = `"fields":{"type":"array","items":{"type":"string"}}`
		operations = `"operations":{"type":"array","items":{"type":"string"}}`
	)
	tool := func(name, description, properties string, required ...string) llm.Tool {
		needed, _ := json.Marshal(append([]string{}, required...)) // strings always encode
		return llm.Tool{Name: name, Description: description, Schema: fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s}`, properties, needed)}
	}
	tools := []llm.Tool{
		tool(ReadPage, "Read a page or document: its text and links. No script runs and no credential is sent. "+
			"find shows the passages that hold a text. In OpenAPI it searches the operations by words, "+
			"and operations reads them (\"GET /path\") or named schemas in full.", address+","+part+","+operations, "url"),
		tool(HTTPRequest, "Call the service's HTTP API. A secret in a reply is shown as AXO_SECRET_n; write that name where the secret "+
			"should go. For a new password write "+vault.Password+". A header \"Basic user:password\" is encoded for you. "+
			"fields shows only the JSON members of those names.",
			`"method":{"type":"string"},`+address+`,"headers":{"type":"object","additionalProperties":{"type":"string"}},"body":{"type":"string"},`+fields, "method", "url"),
		tool(ReadReply, "Read more of a call's reply, by default the latest, without calling again.", `"reply":{"type":"integer"},`+part+","+fields),
	}
	if mayHaveMCP(b.Surface, task) {
		tools = append(tools,
			tool(MCPList, "List the tools, resources and prompts of the MCP server at a URL.", address+","+part, "url"),
			tool(MCPCall, "Call a tool of the MCP server at a URL.", address+`,"tool":{"type":"string"},"arguments":{"type":"object"}`, "url", "tool"),
			tool(MCPGet, "Read a resource, or get a prompt, of the MCP server at a URL.",
				address+`,"resource":{"type":"string","description":"Its URI."},"prompt":{"type":"string"},"arguments":{"type":"object"}`, "url"))
	}
	if b.Shell != nil && len(b.Programs) > 0 {
		tools = append(tools, tool(RunCommand, "Run one of these programs, without a shell: "+strings.Join(b.Programs, ", ")+".",
			`"args":{"type":"array","items":{"type":"string"},"description":"The program, then its arguments."}`, "args"))
	}
	if b.Registrar != nil {
		tools = append(tools, tool(Register, "Register an OAuth client by the service's published metadata and get a token, "+
			"which is then added to your calls.", ""))
	}
	return tools
}
