package instant

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/weburl"
)

func interfaceChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "AGI-01", Title: "Markdown version",
			Rule: "Pass: the page comes as Markdown when asked for it, or names a text/markdown alternate, or its directory's index.md is a real file. Otherwise fail.",
			Why:  "Markdown gives an agent the same content in a fraction of the tokens.",
			Fix:  "Publish the page as Markdown, such as /index.md for /, and link to it, or answer \"Accept: text/markdown\" with Markdown.",
		}, judgeMarkdown, pass, fail),
		define(check.Info{
			ID: "AGI-02", Title: "API catalog or OpenAPI",
			Rule: "Pass: /.well-known/api-catalog is a real file, a Link header has rel api-catalog or service-desc, or the page links to openapi.json, .yaml or .yml. Otherwise fail.",
			Why:  "An agent can call an API only after it has found the description.",
			Fix:  "If you have an API, link to its OpenAPI document from the page or list it in /.well-known/api-catalog.",
		}, judgeAPI, pass, fail),
		define(check.Info{
			ID: "AGI-03", Title: "llms.txt",
			Rule: "Pass: /llms.txt is a real file of text. Otherwise warn.",
			Why:  "It is a short map of the site for language models. Few agents read it yet, but scanners look for it.",
			Fix:  "Publish /llms.txt as plain text: a title, a summary and links to your most useful pages.",
		}, judgeLLMsText, pass, warn),
		define(check.Info{
			ID: "AGI-04", Title: "Agent protocol endpoint",
			Rule: "Pass: a UCP profile, an MCP server card or an A2A agent card under /.well-known/ is a real file that holds a JSON object with members, and not an error or a status. Otherwise warn.",
			Why:  "These files let an agent act through a protocol and not through the page. They are still rare.",
			Fix:  "If you run an MCP server, an A2A agent or a UCP checkout, publish its card under /.well-known/. An MCP server's goes in /.well-known/mcp/server-card.json.",
		}, judgeAgentProtocol, pass, warn),
	}
}

// passByFile is the pass that a real file earns.
func passByFile(message string, file check.File) check.Result {
	r := verdict(pass, message, file.Evidence())
	r.Inconclusive = file.Inconclusive
	return r
}

// noUsableFile is the result when none of the files will do.
func noUsableFile(status check.Status, message, example string, files ...check.File) check.Result {
	r := check.Result{Status: status, Message: message, Example: example}
	for _, file := range files {
		r.Evidence = append(r.Evidence, file.Evidence())
		r.Inconclusive = r.Inconclusive || file.Inconclusive
	}
	return r
}

func judgeLLMsText(ctx context.Context, site *check.Site) check.Result {
	file := site.File(ctx, "/llms.txt")
	if file.Found && sniff.IsText(file.Body) {
		r := passByFile("/llms.txt is there, as text.", file)
		text := strings.ToValidUTF8(textfile.Decode(file.Body[:min(len(file.Body), 512)]), "\uFFFD")
		r.Evidence[0].Excerpt, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
		return r
	}
	message := "There is no /llms.txt (" + file.Problem + ")."
	if file.Found {
		message, file.Problem = "/llms.txt is not text: it is a binary file, or holds a NUL or other control bytes.", "answered 200 with bytes that are not text"
	}
	home := site.Homepage(ctx)
	description, _ := home.Page.Meta("description")
	title, _ := home.Page.Title()
	if !hasText(description.Content) || weburl.Path(home.URL) != "/" {
		description.Content = sitedata.Todo + "what the site offers, in a sentence"
	}
	label := cmp.Or(brackets.Replace(title.Value), "Home")
	r := noUsableFile(warn, message, snippet.Text("# %s\n\n> %s\n\n## Pages\n\n- [%s](%s)", sitedata.Name(ctx, site), description.Content, label, home.URL), file)
	if !file.Found {
		r.Evidence = append(r.Evidence, linkEnding(home.Page, "not counted: agents look for /llms.txt at the root of the host", "/llms.txt", "/llm.txt", "/llms-full.txt")...)
	}
	return r
}

var brackets = strings.NewReplacer("[", "(", "]", ")")

// agentCards are the files of AGI-04, the likeliest first.
var agentCards = []struct{ path, what string }{
	{"/.well-known/mcp/server-card.json", "an MCP server card"},
	{"/.well-known/mcp.json", "an MCP server card"},
	{"/.well-known/mcp", "an MCP server card"},
	{"/.well-known/agent-card.json", "an A2A agent card"},
	{"/.well-known/agent.json", "an A2A agent card"},
	{"/.well-known/ucp", "a UCP profile"},
}

func judgeAgentProtocol(ctx context.Context, site *check.Site) check.Result {
	queries := make([]fetch.Query, len(agentCards))
	for i, card := range agentCards {
		queries[i].URL = card.path
	}
	files := site.Files(ctx, queries...)
	var r check.Result
	for i, file := range files {
		switch {
		case !file.Found || file.Cut != nil:
		case !isFilledObject(file.Body):
			files[i].Problem = "answered 200, but not with a JSON object that has members"
		case unfilledName.MatchString(file.Body):
			files[i].Problem = "answered 200 with an example whose name is still to be filled in"
		case r.Status == "" || r.Inconclusive:
			r = passByFile("The site publishes "+agentCards[i].what+".", file)
		}
	}
	if r.Status == pass {
		return r
	}
	return noUsableFile(warn, "There is no MCP server card, A2A agent card or UCP profile.", `{
  "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
  "name": "TODO: your domain in reverse, a slash and the server's name",
  "version": "TODO: the server's version",
  "description": "TODO: what the server lets an agent do",
  "remotes": [{"type": "streamable-http", "url": "TODO: the address of your MCP server"}]
}`, files...)
}

var unfilledName = regexp.MustCompile(`^\s*\{[^{]*?"name":\s*"TODO:`)

func isFilledObject(body string) bool {
	text := textfile.Decode(body)
	inside, isObject := strings.CutPrefix(strings.TrimSpace(text), "{")
	return isObject && !strings.HasPrefix(strings.TrimSpace(inside), "}") && json.Valid([]byte(text))
}
