package discover

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

// IsWellKnown reports whether a standard or a common convention fixes the path,
// so that asking for it is no guess.
func IsWellKnown(path string) bool {
	return path == "/llms.txt" || path == "/robots.txt" || strings.Contains(path, "/.well-known/")
}

func (c *crawler) try(found string, p priority, refs ...string) {
	for _, ref := range refs {
		if u, err := c.root.Parse(ref); err == nil && c.gateway.InScope(u) {
			c.enqueue(target{url: u, priority: p, depth: 1, found: found})
		}
	}
}

func (c *crawler) tryWellKnown(ctx context.Context, pages int) {
	c.try(WellKnown, description, "/llms.txt", "/.well-known/api-catalog", "/.well-known/ard.json", "/.well-known/ai-catalog.json",
		"/.well-known/mcp/server-card.json", "/.well-known/mcp.json")
	if i := slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Kind == Docs && !strings.Contains(e.URL, "//"+c.root.Host+"/") }); i >= 0 {
		if docs, err := url.Parse(c.Entries[i].URL); err == nil {
			c.try(WellKnown, description, docs.Scheme+"://"+docs.Host+"/llms.txt")
		}
	}
	c.crawl(ctx, len(c.queue)+pages/4)
}

// tryGuesses looks, where people would, for each kind of surface still missing.
func (c *crawler) tryGuesses(ctx context.Context, pages int) {
	sibling := func(label, path string) string {
		if domain := gateway.Domain(c.root); domain != "" {
			return "https://" + label + "." + domain + path
		}
		return path
	}
	if len(c.Of(Docs)) == 0 {
		reply, _ := c.get(ctx, weburl.Origin(c.root)+visit.MissingPath, false)
		if (visit.Missing{Reply: reply}).CatchesAll() {
			content := Read(ctx, reply)
			c.texts[Hash(content.Text)], c.catchAll = true, content.Title
		}
		c.try(Guess, guide, "/docs", "/developers", "/api", "/reference", sibling("docs", "/"), sibling("developer", "/"))
		c.crawl(ctx, len(c.queue)+pages/2)
	}
	if len(c.Of(OpenAPI)) == 0 {
		c.try(Guess, description, "/openapi.json", "/openapi.yaml", "/swagger.json", "/swagger.yaml", "/api/openapi.json", "/v1/openapi.json",
			"/v3/api-docs", "/swagger/v1/swagger.json", "/.well-known/openapi.json", sibling("api", "/openapi.json"))
	}
	if len(c.Of(MCP)) == 0 {
		c.try(Guess, endpoint, "/mcp", sibling("mcp", "/mcp"))
	}
	c.crawl(ctx, len(c.queue))
}
