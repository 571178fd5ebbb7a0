package agent

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/vault"
)

// offered returns the tools as the model is told of them.
func (b *toolbox) offered() []llm.Tool {
	const (
		address = `"url":{"type":"string","description":"An absolute URL."}`
		part    = `"offset":{"type":"integer","description":"Where to go on in a long text."},` +
			`"find":{"type":"string","description":"Show only the passages that hold this text."}`
		fields     = `"fields":{"type":"array","items":{"type":"string"},"description":"Show only the JSON members with these names."}`
		operations = `"operations":{"type":"array","items":{"type":"string"},` +
			`"description":"Of an OpenAPI document: operations, as \"GET /path\", or schemas to read in full."}`
	)
	tool := func(name, description, properties string, required ...string) llm.Tool {
		needed, _ := json.Marshal(append([]string{}, required...)) // strings always encode
		return llm.Tool{Name: name, Description: description, Schema: fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s}`, properties, needed)}
	}
	tools := []llm.Tool{
		tool(ReadPage, "Read a page or document: its text and links. No script runs and no credential is sent. "+
			"In a long OpenAPI document, find searches the operations by words.", address+","+part+","+operations, "url"),
		tool(HTTPRequest, "Call the service's HTTP API. A secret in a reply is shown as AXO_SECRET_n; write that name where the secret "+
			"should go. For a new password write "+vault.Password+". A header \"Basic user:password\" is encoded for you.",
			`"method":{"type":"string"},`+address+`,"headers":{"type":"object","additionalProperties":{"type":"string"}},"body":{"type":"string"},`+fields, "method", "url"),
		tool(ReadReply, "Read more of a call's reply, without calling again.", `"reply":{"type":"integer","description":"Its number; the latest if left out."},`+part+","+fields),
		tool(MCPList, "List the tools, resources and prompts of the MCP server at a URL.", address+","+part, "url"),
		tool(MCPCall, "Call a tool of the MCP server at a URL.", address+`,"tool":{"type":"string"},"arguments":{"type":"object"}`, "url", "tool"),
		tool(MCPGet, "Read a resource, or get a prompt, of the MCP server at a URL.",
			address+`,"resource":{"type":"string","description":"Its URI."},"prompt":{"type":"string"},"arguments":{"type":"object"}`, "url"),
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
