package indexai

import (
	"errors"
	"net/http"
	"strings"
	"unicode"

	"github.com/readiness/readiness/indexai/internal/mcpprobe"
	"github.com/readiness/readiness/internal/format/jsonview"
)

// A serverCheck judges the MCP server that a manifest declares.
type serverCheck struct {
	v        *validation
	l        *findingLog
	manifest *manifest
	summary  *MCPSummary
	client   *mcpprobe.Client
	at       place
	// locked is true if the server asked for the credentials that it declares.
	locked bool
}

func (v *validation) judgeServer(l *findingLog, m *manifest, allowed *scope) {
	l.check(knownAuth, !m.auth.Exists() || aKnownAuth.fits(m.auth), m.at(m.auth), "", aKnownAuth.expected)
	v.report.MCP = &MCPSummary{}
	u, err := resolve(m.url, m.server.Text())
	if err != nil {
		l.addCause(serverAnswers, m.at(m.server), failureCause(err), expectedOrigin)
		return
	}
	address := u.String()
	v.report.MCP.URL = cleanURL(address)
	c := serverCheck{v: v, l: l, manifest: m, summary: v.report.MCP, at: place{url: address}}
	c.client = mcpprobe.New(allowed.Session, allowed.query(address))
	c.probe()
	c.client.Close(v.ctx)
	c.summary.Protocol = cleanName(c.client.Protocol)
	if v.sawServer = !c.locked; c.locked {
		clear(l.rules[serverAnswers : resultMeta+1])
	}
}

func (c *serverCheck) probe() {
	c.l.judged(serverAnswers)
	if err := c.client.Connect(c.v.ctx, c.manifest.serverVersion); err != nil {
		c.failed(serverAnswers, err, "a result for initialize")
		return
	}
	defer c.judgeHeaders()
	tools, err := c.client.Tools(c.v.ctx)
	c.summary.Tools = len(tools)
	switch {
	case err != nil && len(tools) == 0:
		c.failed(someTool, err, "a result for tools/list")
		return
	case err != nil:
		c.failed(probeComplete, err, "the rest of tools/list")
	}
	if !c.l.check(someTool, len(tools) > 0, c.at, "no tool", "at least one") {
		return
	}
	safe := c.judgeTools(tools, err == nil)
	if c.summary.Conforming > 0 && !c.locked {
		c.judgeCall(safe)
	}
}

// failed records a request that gave no result.
func (c *serverCheck) failed(r rule, err error, expected string) {
	at, wrong := c.at, failureCause(err)
	var reply *mcpprobe.Refusal
	switch refused := refusalIn(err); {
	case refused != nil && refused.byRobots:
		at, expected = refused.at, expectedRobots
	case refused != nil:
		at, expected = c.manifest.at(c.manifest.server), expectedOrigin
	case errors.Is(err, mcpprobe.ErrCursorLoop):
		wrong.inconclusive = false
	case errors.As(err, &reply):
		wrong = c.v.visitor.statusCause(reply.Reply)
		if reply.Code != 0 || reply.Reply.Status/100 == 2 {
			wrong.found = reply.Error()
		}
		if reply.Message != "" {
			wrong.found += ", " + quote(reply.Message)
		}
		auth := c.manifest.auth.Text()
		if status := reply.Reply.Status; (status == http.StatusUnauthorized || status == http.StatusForbidden) && auth != "" && auth != "none" {
			c.locked, r, expected = true, probeComplete, "an answer without credentials, which the probe does not have; Level 3 cannot be confirmed"
		}
	}
	c.l.addCause(r, at, wrong, expected)
}

func (c *serverCheck) judgeHeaders() {
	c.l.check(serverHeaders, !c.client.AnyOrigin, c.at, "Access-Control-Allow-Origin: *", "named origins, or no such header")
	c.l.check(serverHeaders, !c.client.Cookie, c.at, "a Set-Cookie header", "no cookie")
}

// judgeTools returns the name of the first tool that is safe to call, if one is.
func (c *serverCheck) judgeTools(tools []jsonview.Value, complete bool) (safe string) {
	uses := make(map[string]int, len(tools))
	for _, tool := range tools {
		uses[tool.Get("name").Text()]++
	}
	var flaws findingLog
	for _, tool := range tools {
		name, description := tool.Get("name").Text(), tool.Get("description")
		c.v.scanForOverride(&fieldCheck{findingLog: c.l, url: c.at.url}, description)
		if field, expected := toolFlaw(tool, uses[name] > 1); expected != "" {
			flaws.add(allToolsConform, place{url: c.at.url, value: field}, describe(field)+" in the tool "+quote(name), expected)
			continue
		}
		c.summary.Conforming++
		required := tool.Get("inputSchema").Get("required")
		needsNothing := !required.Exists() || required.Kind() == jsonview.Null || anArray.fits(required) && required.Empty()
		if safe == "" && needsNothing && tool.Get("annotations").Get("readOnlyHint").Raw() == "true" {
			safe = name
		}
	}
	flawed := allToolsConform
	if c.summary.Conforming == 0 {
		flawed = someConformingTool
	}
	c.l.rules[flawed] = flaws.rules[allToolsConform]
	if c.l.judged(someConformingTool, flawed); complete {
		for declared := range c.manifest.serverTools.Elements() {
			c.l.check(declaredTools, uses[declared.Text()] > 0, c.manifest.at(declared), "", "a name that tools/list gives")
		}
	}
	return safe
}

// toolFlaw returns the first field that keeps a tool from conforming, and what it
// should be.
func toolFlaw(tool jsonview.Value, repeated bool) (field jsonview.Value, expected string) {
	name, description, schema := tool.Get("name"), tool.Get("description"), tool.Get("inputSchema")
	switch properties := schema.Get("properties"); {
	case !anObject.fits(tool):
		return tool, anObject.expected
	case !isSnakeCase(name.Text()):
		return name, "a name in snake_case"
	case repeated:
		return name, "a name that no other tool has"
	case !aText.fits(description):
		return description, "a description"
	case !anObject.fits(schema):
		return schema, "a JSON Schema of type object"
	case schema.Get("type").Text() != "object":
		return schema.Get("type"), `"object"`
	case properties.Exists() && !anObject.fits(properties):
		return properties, anObject.expected
	}
	for _, property := range schema.Get("properties").Members() {
		if !anObject.fits(property) {
			return property, "a schema with a description"
		}
		if description := property.Get("description"); !aText.fits(description) {
			return description, "a description of the argument"
		}
	}
	return jsonview.Value{}, ""
}

func isSnakeCase(name string) bool {
	return madeOf(name, lowercase+decimal+"_") && madeOf(name[:1], lowercase) && !strings.HasSuffix(name, "_") && !strings.Contains(name, "__")
}

// judgeCall calls one tool. Tools can have side effects, so only one that says it
// has none will do.
func (c *serverCheck) judgeCall(tool string) {
	if !c.l.check(probeComplete, tool != "", c.at, "no tool that is safe to call", "a conforming tool with annotations.readOnlyHint and no required argument") {
		return
	}
	c.summary.Called = cleanName(tool)
	expected := "a result from the tool " + quote(tool)
	result, err := c.client.Call(c.v.ctx, tool)
	if err != nil {
		c.failed(probeComplete, err, expected)
		return
	}
	if !c.l.check(probeComplete, result.Get("isError").Raw() != "true", c.at, "a result with isError set", expected) ||
		!c.l.check(probeComplete, result.Get("resultType").Text() != "input_required", c.at, "a request for more input", expected) {
		return
	}
	fields := fieldCheck{findingLog: c.l, rule: resultMeta, url: c.at.url}
	if meta := result.Get("_meta"); fields.need(meta, shape{"an object with generated_at and source", anObject.fits}) {
		fields.need(meta.Get("generated_at"), aTime)
		fields.need(meta.Get("source"), form("a domain", func(s string) bool { return s != "" && !strings.ContainsFunc(s, unicode.IsSpace) }))
	}
}
