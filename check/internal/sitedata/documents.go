package sitedata

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/weburl"
)

// Where agent cards are, and how to ask for them. Checks that ask alike share one request.
const (
	MCPCardType   = "application/mcp-server-card+json"
	A2ACardType   = "application/a2a-agent-card+json"
	MCPCardAccept = MCPCardType + ", application/json;q=0.9, */*;q=0.1"
	// MCPCardPath is the place that MCP reserves for the card of a server at /mcp.
	MCPCardPath = "/mcp/server-card"
)

// IndexTwin returns the path of the index.md that may be the audited page as Markdown:
// the root's for the root, and a directory's for that directory. Other pages have none.
func IndexTwin(ctx context.Context, site *check.Site) string {
	final, err := weburl.Parse(site.Homepage(ctx).URL)
	switch {
	case err != nil || weburl.Path(site.URL()) == "/":
		return "/index.md"
	case strings.HasSuffix(final.EscapedPath(), "/"):
		return final.EscapedPath() + "index.md"
	}
	return ""
}

// NamesOpenAPI reports whether a link leads to a file with a usual name for an OpenAPI document.
func NamesOpenAPI(ref string) bool {
	// Most links are dismissed by one search.
	return (strings.Contains(ref, ".json") || strings.Contains(ref, ".y")) &&
		PathEnds(ref, "openapi.json", "openapi.yaml", "openapi.yml", "swagger.json", "swagger.yaml", "swagger.yml")
}

// PathEnds reports whether ref's path ends in one of the names, in any case.
func PathEnds(ref string, names ...string) bool {
	ref, _, _ = strings.Cut(ref, "#")
	ref, _, _ = strings.Cut(ref, "?")
	ref = strings.TrimSpace(ref)
	for _, name := range names {
		if len(ref) >= len(name) && strings.EqualFold(ref[len(ref)-len(name):], name) {
			return true
		}
	}
	return false
}
