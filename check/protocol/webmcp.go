package protocol

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

func webMCPCheck() check.Check {
	return define(check.Info{
		ID: "PRO-16", Title: "WebMCP tools",
		Rule: "Reads the page's forms and inline scripts; scripts in other files are not fetched. Pass: each tool form has a valid, unique toolname, a tooldescription and named controls. " +
			"Warn: an optional control has no name, or a spelling is not the current one. Fail: a bad name, no description, or a required control without a name. NA: there are no tools.",
		Why:    "A browser's agent calls such a form as a tool, in place of guessing its way through the page.",
		Fix:    "Give each tool form a toolname and a tooldescription, and each of its controls a name. In scripts, use document.modelContext.",
		Source: "WebMCP, W3C Web Machine Learning Community Group draft",
	}, judgeWebMCP, fixed(`<form action="TODO: the form's address" toolname="TODO: a name without spaces" tooldescription="TODO: what the form does">
  <input name="TODO: the field's name" toolparamdescription="TODO: what to put in it">
  <button>TODO: its label</button>
</form>`))
}

func judgeWebMCP(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	home := site.Page(ctx)
	tools := map[string]bool{}
	for form := range home.Forms() {
		r.readToolForm(check.Evidence{URL: home.URL(), Line: form.Line}, form, tools)
	}
	if len(tools) > 1 {
		r.summary = "The site offers " + prose.Count(len(tools), "form") + " as WebMCP tools."
	}
	for script := range home.Scripts() {
		if script.Type != "" && script.Type != "module" && !strings.HasSuffix(script.Type, "javascript") {
			continue
		}
		before, _, found := strings.Cut(script.Body, ".modelContext")
		if !found || !strings.Contains(script.Body, "registerTool") && !strings.Contains(script.Body, "provideContext") {
			continue
		}
		at := check.Evidence{URL: home.URL(), Line: script.Line + strings.Count(before, "\n")}
		if strings.Contains(script.Body, "navigator.modelContext") && !strings.Contains(script.Body, "document.modelContext") {
			r.warnAt(at, "a script uses only navigator.modelContext, which has become document.modelContext")
		}
		r.describe(at, "WebMCP tools from a script, which was not run")
	}
	return r.result("The page's WebMCP markup", "The page's markup declares no WebMCP tool."), nil
}

func (r *review) readToolForm(at check.Evidence, form page.Form, tools map[string]bool) {
	name, named := form.Attr("toolname")
	description, described := form.Attr("tooldescription")
	if !named && !described {
		if _, ok := form.Attr("tool-name"); ok {
			r.warnAt(at, "a form has tool-name, which browsers ignore: the attribute is toolname")
		}
		return
	}
	switch at.Excerpt = name; {
	case !named:
		r.failAt(at, "a form has a tooldescription but no toolname")
	case !madeOf(name, alphanumeric+"_.-", 128):
		r.failAt(at, "toolname "+safetext.Quote(name)+" is not 1 to 128 letters, digits, dots, hyphens and underscores")
	case tools[name]:
		r.failAt(at, "two forms have the toolname "+safetext.Quote(name))
	default:
		tools[name] = true
		r.describe(at, "a form as the WebMCP tool "+safetext.Quote(name))
	}
	if strings.TrimSpace(description) == "" {
		r.failAt(at, "the tool "+safetext.Quote(name)+" has no tooldescription")
	}
	for field := range form.Fields() {
		if _, disabled := field.Attr("disabled"); field.Name != "" || disabled {
			continue
		}
		at := check.Evidence{URL: at.URL, Line: field.Line, Excerpt: "<" + field.Tag + ">"}
		if _, required := field.Attr("required"); required {
			r.failAt(at, "a required control has no name, so an agent cannot fill it in")
		} else if field.Visible {
			r.warnAt(at, "a control has no name, so the tool leaves it out")
		}
	}
}
