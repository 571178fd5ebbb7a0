package instant

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/page"
)

func interfaceChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "AGI-01", Title: "Markdown version",
			Rule: "Pass: the homepage comes as Markdown when asked for it, or names a text/markdown alternate, or /index.md is a real file. Otherwise fail.",
			Why:  "Markdown gives an agent the same content in a fraction of the tokens.",
			Fix:  "Publish the homepage as Markdown at /index.md and link to it, or answer \"Accept: text/markdown\" with Markdown.",
		}, judgeMarkdown, pass, fail),
		define(check.Info{
			ID: "AGI-02", Title: "API catalog or OpenAPI",
			Rule: "Pass: /.well-known/api-catalog is a real file, a Link header has rel api-catalog or service-desc, or the page links to openapi.json, .yaml or .yml. Otherwise fail.",
			Why:  "An agent can call an API only after it has found the description.",
			Fix:  "If you have an API, link to its OpenAPI document from the homepage or list it in /.well-known/api-catalog.",
		}, judgeAPI, pass, fail),
		define(check.Info{
			ID: "AGI-03", Title: "llms.txt",
			Rule: "Pass: /llms.txt is a real file of text. Otherwise warn.",
			Why:  "It is a short map of the site for language models. Few agents read it yet, but scanners look for it.",
			Fix:  "Publish /llms.txt as plain text: a title, a summary and links to your most useful pages.",
		}, judgeLLMsText, pass, warn),
		define(check.Info{
			ID: "AGI-04", Title: "Agent protocol endpoint",
			Rule: "Pass: a UCP profile, an MCP server card or an A2A agent card under /.well-known/ is a real file that holds a JSON object with members. Otherwise warn.",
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

func judgeMarkdown(ctx context.Context, site *check.Site) check.Result {
	files := site.Files(ctx, sitedata.MarkdownQuery(), fetch.Query{URL: "/index.md"})
	negotiated, twin := sitedata.Sampled(files[0]), files[1]
	if negotiated.Found && negotiated.MediaType() != "text/markdown" {
		negotiated.Found, negotiated.Problem = false, "answered 200 as "+safetext.Quote(negotiated.MediaType())
	}
	switch {
	case negotiated.Found && !negotiated.Inconclusive:
		return passByFile("The homepage comes as Markdown when asked for it.", negotiated)
	case twin.Found && !twin.Inconclusive:
		return passByFile("/index.md gives the homepage as Markdown.", twin)
	}
	const announced = "The homepage names a Markdown alternate."
	home := site.Page(ctx)
	for link := range home.Relations() {
		if link.Has("alternate") && link.Type == "text/markdown" && hasText(link.Href) {
			return verdict(pass, announced, check.Evidence{URL: home.URL(), Line: link.Line, Excerpt: link.Href})
		}
	}
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if link.Has("alternate") && link.Type == "text/markdown" {
			return verdict(pass, announced, check.Evidence{URL: home.URL(), Header: "Link", Excerpt: link.Ref})
		}
	}
	for _, file := range []check.File{negotiated, twin} {
		if file.Found {
			return passByFile("The homepage seems to come as Markdown.", file)
		}
	}
	negotiated.Problem = "asked for text/markdown: " + negotiated.Problem
	return noUsableFile(fail, "There is no Markdown version of the homepage.",
		snippet.Markup(`<link rel="alternate" type="text/markdown" href="%s/index.md">`, site.Origin(ctx)), negotiated, twin)
}

func judgeAPI(ctx context.Context, site *check.Site) check.Result {
	const published = "The site publishes an API catalog."
	catalog := site.File(ctx, "/.well-known/api-catalog")
	if catalog.Found && !catalog.Inconclusive {
		return passByFile(published, catalog)
	}
	home := site.Page(ctx)
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if link.Has("api-catalog") || link.Has("service-desc") {
			return verdict(pass, "A Link header points to a description of the API.", check.Evidence{URL: home.URL(), Header: "Link", Excerpt: link.Ref, Note: link.Rel})
		}
	}
	const linked = "The homepage links to an OpenAPI document."
	for link := range home.Links() {
		if isOpenAPI(link) {
			return verdict(pass, linked, sitedata.LinkEvidence(home, link, ""))
		}
	}
	r := noUsableFile(fail, "No API catalog or OpenAPI document is published or linked.",
		snippet.Markup(`<link rel="service-desc" type="application/json" href="%s/openapi.json">`, site.Origin(ctx)), catalog)
	for link := range home.Relations() {
		at := check.Evidence{URL: home.URL(), Line: link.Line, Excerpt: link.Href}
		if isOpenAPI(page.Link{Href: link.Href}) {
			return verdict(pass, linked, at)
		}
		if (link.Has("api-catalog") || link.Has("service-desc")) && len(r.Evidence) < maxListed {
			at.Note = "the rule counts this relation only in a Link header"
			r.Evidence = append(r.Evidence, at)
		}
	}
	if catalog.Found {
		return passByFile(published, catalog)
	}
	return r
}

func isOpenAPI(link page.Link) bool {
	path := link.Path()
	return slices.ContainsFunc([]string{"openapi.json", "openapi.yaml", "openapi.yml"}, func(name string) bool {
		return len(path) >= len(name) && strings.EqualFold(path[len(path)-len(name):], name)
	})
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
	if !hasText(description.Content) {
		description.Content = "What you offer, in a sentence."
	}
	return noUsableFile(warn, message,
		snippet.Text("# %s\n\n> %s\n\n## Pages\n\n- [Home](%s): what a reader finds there", sitedata.Name(ctx, site), description.Content, home.URL), file)
}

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
		case r.Status == "" || r.Inconclusive:
			r = passByFile("The site publishes "+agentCards[i].what+".", file)
		}
	}
	if r.Status == pass {
		return r
	}
	return noUsableFile(warn, "There is no MCP server card, A2A agent card or UCP profile.", snippet.JSON(`{
  "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
  "name": "example.your-domain/your-server",
  "version": "1.0.0",
  "description": "What the server lets an agent do.",
  "remotes": [{"type": "streamable-http", "url": %s}]
}`, site.Origin(ctx)+"/mcp"), files...)
}

func isFilledObject(body string) bool {
	text := textfile.Decode(body)
	inside, isObject := strings.CutPrefix(strings.TrimSpace(text), "{")
	return isObject && !strings.HasPrefix(strings.TrimSpace(inside), "}") && json.Valid([]byte(text))
}
