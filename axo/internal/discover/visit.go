package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/wall"
	"github.com/readiness/readiness/page"

	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/openapi"
)

const (
	keptText = 32 << 10
	// A page with scripts and fewer words than this is only their shell.
	shellWords = 25
)

// add keeps an entry whose whole text is given.
func (c *crawler) add(e Entry, text string) {
	mask := c.gateway.Secrets.Redact
	e.URL, e.From, e.Obstacle = mask(e.URL), mask(e.From), safetext.Excerpt(mask(e.Obstacle), 300)
	e.Title, e.Bytes, e.Digest = safetext.Excerpt(mask(e.Title), 120), len(text), cmp.Or(e.Digest, Hash(text))
	if e.Kind != OpenAPI {
		e.Text, e.Examples = strings.Clone(safetext.Clip(mask(text), keptText)), countExamples(text)
	}
	c.Entries = append(c.Entries, e)
}

func (c *crawler) visitRoot(ctx context.Context, reply fetch.Reply) {
	t := target{url: c.root, priority: rank(Link{URL: c.root}), found: Navigation}
	if reply.MediaType() == gateway.EventStream {
		t.priority = endpoint
	}
	content := Read(ctx, reply)
	c.Title = safetext.Excerpt(c.gateway.Secrets.Redact(content.Title), 120)
	if sign, found := wall.Detect(ctx, reply.Status, reply.Header.Get, reply.Body, content.page); found {
		c.incomplete("the root URL answered with a bot challenge of %s", sign.Vendor)
	} else if visit.IsBusy(reply.Status) || gateway.IsOutage(reply.Cut) {
		c.incomplete("the root URL answered %d, or its reply broke off", reply.Status)
	} else if reply.Status != http.StatusOK {
		c.note("the root URL answered %d", reply.Status)
	}
	if reply.Status != http.StatusOK {
		c.follow(t, content.Links, false)
	}
	c.visit(ctx, t, reply, nil)
	if content.IsHTML() {
		c.texts[Hash(content.Text)] = true
	}
}

// visit takes in the reply for one target.
func (c *crawler) visit(ctx context.Context, t target, reply fetch.Reply, err error) {
	if t.priority == endpoint {
		// An endpoint may answer a GET with a page, but a page among the docs is only about MCP.
		aboutMCP := isPage(reply) && !t.typed && strings.Count(strings.Trim(t.url.Path, "/"), "/") > 0
		forbidden := t.from == "" && errors.Is(err, errRobots)
		if !aboutMCP && !forbidden && c.visitMCP(ctx, t, isPage(reply)) || !isPage(reply) || t.from == "" && t.depth > 0 {
			return
		}
	}
	if err != nil || visit.IsBusy(reply.Status) || gateway.IsOutage(reply.Cut) {
		c.noteFailure(t, reply, err)
		return
	}
	if final, err := url.Parse(reply.URL); err == nil && reply.URL != t.url.String() {
		if c.visited[reply.URL] {
			return
		}
		c.visited[reply.URL], t.url = true, final
	}
	e := Entry{Kind: Docs, URL: reply.URL, Found: t.found, From: t.from}
	switch {
	case reply.Status == http.StatusOK && (isViewerSettings(t.url.Path) || strings.HasSuffix(reply.MediaType(), "/javascript")):
		c.visitViewerSettings(ctx, t, e, reply)
	case reply.Status == http.StatusOK && openapi.Resembles(reply.Body) && c.visitSpec(ctx, e, reply):
	case reply.Status == http.StatusOK:
		c.visitPage(ctx, t, e, reply)
	case t.from == "" || t.priority < guide:
	case (reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden) && !isCall(t.url, reply):
		e.Obstacle = fmt.Sprintf("it answers %d without a login", reply.Status)
		c.add(e, "")
	case t.priority == description:
		c.note("%s, linked from %s, answered %d", e.URL, t.from, reply.Status)
	}
}

// visitViewerSettings takes a script's addresses as those of the page that loads it.
func (c *crawler) visitViewerSettings(ctx context.Context, t target, e Entry, reply fetch.Reply) {
	script := reply.Body
	if reply.Body = embeddedDocument(script); reply.Body != "" && c.visitSpec(ctx, e, reply) {
		return
	}
	if loader, err := url.Parse(t.from); err == nil {
		// Fastify's script resolves addresses as if its page were a folder.
		if strings.Contains(script, "resolveUrl(") {
			loader = loader.JoinPath("/")
		}
		content := Content{base: loader}
		content.linkViewerDocuments(script)
		c.follow(t, content.Links, false)
	}
}

// isCall tells the API's own refusal from that of a page.
func isCall(u *url.URL, reply fetch.Reply) bool {
	return strings.Contains(reply.MediaType(), "json") && rank(Link{URL: u, Mentioned: true}) == skip
}

// noteFailure says nothing of a guess, which is expected to fail.
func (c *crawler) noteFailure(t target, reply fetch.Reply, err error) {
	cause := fmt.Sprintf("it answered %d", reply.Status)
	if err = cmp.Or(err, reply.Cut); err != nil {
		cause = gateway.Cause(err)
	}
	outage := gateway.IsOutage(err) || visit.IsBusy(reply.Status)
	switch {
	case t.from == "" || t.priority < section:
	case outage && t.priority >= guide:
		c.incomplete("%s was not read: %s", t.url, cause)
	default:
		c.note("%s was not read: %s", t.url, cause)
	}
}

func (c *crawler) visitPage(ctx context.Context, t target, e Entry, reply fetch.Reply) {
	content := Read(ctx, reply)
	if embedded := reply; content.Document != "" {
		embedded.Body = content.Document
		if c.visitSpec(ctx, e, embedded) {
			c.follow(t, content.Links, true)
			return
		}
	}
	digest := Hash(content.Text)
	wantsFile := t.from == "" && t.priority == description
	missing := t.from == "" && c.catchAll != "" && content.Title == c.catchAll && countExamples(content.Text) == 0
	if missing || wantsFile && content.IsHTML() || c.texts[digest] && (t.from == "" || len(content.Text) > 200) {
		return
	}
	isJSON := strings.HasPrefix(strings.TrimSpace(content.Text), "{")
	isDocs := t.priority >= section || countExamples(content.Text) > 0
	keep := isDocs && content.Text != ""
	switch e.Title = content.Title; {
	case content.IsHTML():
		e.Obstacle = obstacle(ctx, reply, content.page)
		keep = isDocs
	case isJSON && strings.Contains(content.Text, `"linkset"`):
		e.Kind = Catalog
	case isJSON:
		keep, isDocs = false, false
	case strings.HasSuffix(t.url.Path, "/llms.txt"):
		e.Kind = LLMSTxt
		keep = content.Title != "" || len(content.Links) > 0
	case wantsFile:
		return
	}
	if c.texts[digest] = true; keep {
		c.add(e, content.Text)
	}
	c.follow(t, content.Links, isDocs)
}

// obstacle says why an agent cannot read a page, if it cannot.
func obstacle(ctx context.Context, reply fetch.Reply, p *page.Page) string {
	if sign, found := wall.Detect(ctx, reply.Status, reply.Header.Get, reply.Body, p); found {
		return "it is behind a bot challenge of " + sign.Vendor
	}
	for form := range p.Forms() {
		for field := range form.Fields() {
			if field.Type == "password" && p.Words() < 8*shellWords && countExamples(p.Text()) == 0 {
				return "it asks for a login"
			}
		}
	}
	if _, forwards := refresh(p); forwards || p.Words()-p.NoscriptWords() >= shellWords || p.Count("a") > 3 {
		return ""
	}
	for script := range p.Scripts() {
		if !strings.Contains(script.Type, "json") {
			return "it is all but empty without scripts"
		}
	}
	return ""
}

// visitSpec reports whether the reply was an OpenAPI document, sound or not.
func (c *crawler) visitSpec(ctx context.Context, e Entry, reply fetch.Reply) bool {
	if len(c.Of(OpenAPI)) == maxSpecs {
		c.note("only the first %d OpenAPI documents were read", maxSpecs)
		return true
	}
	e.Kind = OpenAPI
	if reply.Cut != nil {
		c.incomplete("%s was not read: %s", e.URL, gateway.Cause(reply.Cut))
		return true
	}
	parts := []string{reply.Body}
	spec, err := openapi.Parse(ctx, reply.Body, reply.URL, func(ctx context.Context, address string) (string, error) {
		part, err := c.get(ctx, address, false)
		if err = cmp.Or(err, part.Cut); err != nil {
			return "", errors.New(gateway.Cause(err))
		}
		if part.Status != http.StatusOK {
			return "", fmt.Errorf("it answered %d", part.Status)
		}
		parts = append(parts, Hash(part.Body))
		return part.Body, nil
	})
	switch {
	case errors.Is(err, openapi.ErrNotOpenAPI):
		return false
	case ctx.Err() != nil:
		return true
	case err != nil:
		e.Obstacle = err.Error()
	case c.isCopy(spec):
		return true
	default:
		if e.Spec, e.Title = spec, spec.Title; spec.Limit != "" {
			c.note("%s is too large: %s", e.URL, spec.Limit)
		}
	}
	e.Digest = Hash(parts...)
	c.add(e, reply.Body)
	return true
}

// isCopy spots the same API in a second format or at a second address.
func (c *crawler) isCopy(spec *openapi.Spec) bool {
	parts := append([]string{spec.Title}, spec.Servers...)
	for _, op := range spec.Operations {
		parts = append(parts, op.Name())
	}
	digest := Hash(parts...)
	seen := c.texts[digest]
	c.texts[digest] = true
	return seen
}
