package publish

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/publish/internal/relay"
)

// isCard reports whether a path is one at which clients look for an MCP server's card.
func (e *Endpoint) isCard(name string) bool {
	rest, underEndpoint := strings.CutPrefix(name, e.Path)
	return underEndpoint && rest == "/server-card" || name == ".well-known/mcp/server-card.json"
}

// serveCard answers with the card of the MCP endpoint, unless the site has one there.
func (h *Handler) serveCard(w http.ResponseWriter, r *http.Request) {
	if relay.Hold(h.next, w, r, h.pageBytes(), relay.JudgeFunc(isMissing)) == nil {
		return
	}
	labels := strings.Split(strings.ReplaceAll(weburl.ParseFull(h.url).Hostname(), ":", "-"), ".")
	slices.Reverse(labels)
	card, _ := json.Marshal(map[string]any{ // text always encodes
		"$schema":     "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
		"name":        strings.Join(labels, ".") + "/pages",
		"version":     "1",
		"description": "The public pages of this site.",
		"remotes":     []map[string]string{{"type": "streamable-http", "url": h.url + h.opts.MCP.Path}},
	})
	mediaType := "application/mcp-server-card+json"
	if strings.HasSuffix(r.URL.Path, ".json") {
		mediaType = "application/json"
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	serveText(w, r, mediaType, etagOf(string(card)), string(card))
}

// isMissing reports whether a reply to a request for a text file shows that the site has none.
func isMissing(status int, header http.Header) bool {
	return visit.IsGone(status) || isPage(status, header)
}
