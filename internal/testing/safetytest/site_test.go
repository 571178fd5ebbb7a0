// Package safetytest holds the promises of docs/security.md against the whole
// product: Audit and indexai.Validate, on loopback sockets and through every adapter.
package safetytest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
)

const (
	host         = "site.example"
	origin       = "https://" + host
	wellKnown    = "/.well-known/"
	manifestPath = wellKnown + "index-ai.json"
	indexPath    = "/agent-index.json"
	cleanText    = "# Kilns\n\nFire slowly.\n"
	summary      = "How to load, fire and cool a small electric kiln, with the rates for bisque and for glaze and what to do when a pot cracks."
)

// A file is one reply. A zero status is 200.
type file struct {
	mediaType, body string
	status          int
	header          http.Header
}

// A site answers by path alone, whatever the host.
type site map[string]file

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f, ok := s[r.URL.Path]
	if !ok {
		f = file{status: http.StatusNotFound}
	}
	f.send(w)
}

func (f file) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", f.mediaType)
	w.Header().Set("Access-Control-Allow-Origin", "*")
	maps.Copy(w.Header(), f.header)
	w.WriteHeader(cmp.Or(f.status, http.StatusOK))
	_, _ = io.WriteString(w, f.body) // the client may have read enough
}

func (s site) put(path, mediaType, body string) { s[path] = file{mediaType: mediaType, body: body} }

func (s site) json(path, format string, args ...any) {
	s.put(path, "application/json", fmt.Sprintf(format, args...))
}

// with returns the site with one body changed or added.
func (s site) with(path, body string) site {
	changed, f := maps.Clone(s), s[path]
	f.body = body
	changed[path] = f
	return changed
}

// A layout says how a site's documents point at each other.
type layout struct {
	// at gives the origin that a kind of pointer names. Nil is the site's own.
	at func(kind string) string
	// fan is how many pointers there are of each kind. Zero is one.
	fan int
}

// A builder writes a site that gives every check something to follow.
type builder struct {
	site
	layout
}

func newSite(l layout) site {
	b := builder{site{}, l}
	b.addPages()
	b.addCrawlerFiles()
	b.addAPIs()
	b.addAgents()
	b.addOAuth()
	b.addIndexAI()
	return b.site
}

func (b builder) originOf(kind string) string {
	if b.at == nil {
		return origin
	}
	return b.at(kind)
}

// point writes format once for each pointer of a kind, with the URL for "URL" and
// its number for "§". Unless f is empty it is served there, with the same changes.
func (b builder) point(kind, format, separator string, f file) string {
	var pointers []string
	for i := range max(b.fan, 1) {
		path := fmt.Sprintf("/%s/%d", kind, i)
		fill := strings.NewReplacer("URL", b.originOf(kind)+path, "§", fmt.Sprint(i))
		if pointers = append(pointers, fill.Replace(format)); f.mediaType != "" {
			served := f
			served.body = fill.Replace(f.body)
			b.site[path] = served
		}
	}
	return strings.Join(pointers, separator)
}

func typed(mediaType, body string) file { return file{mediaType: mediaType, body: body} }

func asJSON(body string) file { return typed("application/json", body) }

const (
	guide   = "# Kiln Works\n\n> Kilns for small studios.\n\n## Pages\n\n- [Home](" + origin + "/): what we sell\n\n- Agent-Manifest: " + manifestPath + "\n"
	openAPI = `{"openapi": "3.1.0", "info": {"title": "Kilns", "version": "1"},
		"paths": {"/kilns": {"get": {"operationId": "list", "summary": "Lists kilns", "responses": {"200": {}}}}}}`
)

func (b builder) addPages() {
	catalog := typed("application/linkset+json", `{"linkset": [{"anchor": "/api/§", "service-desc": [`+
		b.point("catalogued-api", `{"href": "URL"}`, ",", asJSON(openAPI))+`]}]}`)
	b.put("/", "text/html; charset=utf-8", `<!doctype html><html lang="en"><title>Kiln Works: kilns for small studios</title>
<meta name="description" content="Electric kilns for small pottery studios, built to order and delivered within a month.">
<link rel="canonical" href="`+b.originOf("canonical")+`/">
<link rel="agent-manifest" href="`+manifestPath+`">`+
		b.point("guide", `<link rel="describedby" href="URL/llms.txt">`, "\n", file{})+
		b.point("twin", `<link rel="alternate" type="text/markdown" href="URL">`, "\n", typed("text/markdown", "# Kiln Works §\n"))+
		b.point("api-catalog", `<link rel="api-catalog" href="URL">`, "\n", catalog)+`
<script type="application/ld+json">{"@context": ["https://schema.org", "`+b.originOf("context")+`/context"], "@graph": [
{"@type": "Organization", "@id": "#works", "name": "Kiln Works", "url": "/", "sameAs": "`+b.originOf("same-as")+`/about"},
{"@type": "Product", "name": "Studio kiln", "brand": {"@id": "#works"}, "offers": {"@type": "Offer", "price": "1490", "priceCurrency": "EUR"}}]}</script>
<header><nav><a href="/pricing">Pricing</a> <a href="/terms">Terms</a> <a href="/privacy">Privacy</a></nav></header>
<main><h1>Kiln Works</h1><p>`+strings.Repeat(summary+" ", 8)+`</p>
<form action="/order"><label>Email <input type="email" name="email"></label><button>Order</button></form></main>`)
	for i := range max(b.fan, 1) {
		b.put(fmt.Sprintf("/guide/%d/llms.txt", i), "text/plain", guide)
	}
	// A pricing link counts only on the site's own host, so it leaves by a redirect.
	b.site["/pricing"] = file{status: http.StatusFound, header: http.Header{"Location": {b.originOf("pricing") + "/prices"}}}
	b.put("/prices", "text/html", "<!doctype html><title>Prices</title><p>The studio kiln costs €1490.</p>")
}

func (b builder) addCrawlerFiles() {
	const urls = `<urlset><url><loc>` + origin + `/</loc><lastmod>2026-09-20</lastmod></url></urlset>`
	index := "<sitemapindex>" + b.point("sitemap-child", "<sitemap><loc>URL</loc></sitemap>", "", typed("application/xml", urls)) + "</sitemapindex>"
	entry := func(kind, mediaType, body string) string {
		return b.point(kind, `{"identifier": "urn:air:site.example:`+kind+`§", "displayName": "Kilns", "type": "`+mediaType+`", "url": "URL"}`, ",", asJSON(body))
	}
	resources := `{"entries": [` + entry("mcp-card", "application/mcp-server-card+json", b.serverCard()) + "," + entry("a2a-card", "application/a2a-agent-card+json", agentCard) + "]}"
	b.put("/robots.txt", "text/plain", "User-agent: *\nUser-agent: GPTBot\nAllow: /\nAgent-Manifest: "+manifestPath+"\n"+
		b.point("sitemap", "Sitemap: URL\n", "", typed("application/xml", index))+
		b.point("licence", "License: URL\n", "", typed("application/xml", `<rsl xmlns="https://rslstandard.org/rsl"><content url="/§"/></rsl>`))+
		b.point("resources", "Agentmap: URL\n", "", asJSON(resources)))
	b.put("/llms.txt", "text/plain", guide)
}

func (b builder) addAPIs() {
	b.json(wellKnown+"ai-plugin.json", `{"schema_version": "v1", "name_for_model": "kilns", "description_for_model": "Kilns.", "name_for_human": "Kilns",
		"description_for_human": "Kilns.", "auth": {"type": "none"}, "api": {"type": "openapi", "url": "%s/plugin-api"}}`, b.originOf("plugin-api"))
	b.json("/plugin-api", "%s", openAPI)
	terms := asJSON(`{"x402Version": 1, "accepts": [{"scheme": "exact", "network": "base", "maxAmountRequired": "1", "asset": "a", "payTo": "b", "maxTimeoutSeconds": 9}]}`)
	terms.status = http.StatusPaymentRequired
	b.json(wellKnown+"x402", `{"version": 1, "resources": [%s]}`, b.point("paid", `"URL"`, ",", terms))
}

const agentCard = `{"name": "Kilns", "description": "Sells kilns.", "version": "1", "url": "` + origin + `/a2a", "protocolVersion": "0.3",
	"capabilities": {}, "defaultInputModes": ["text"], "defaultOutputModes": ["text"],
	"skills": [{"id": "sell", "name": "Sell", "description": "Sells a kiln.", "tags": ["kiln"]}]}`

func (b builder) serverCard() string {
	return `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json", "name": "example.site/kilns", "version": "1",
		"description": "Kilns.", "remotes": [{"type": "streamable-http", "url": "` + b.originOf("mcp-endpoint") + `/locked"}]}`
}

func (b builder) addAgents() {
	b.json(wellKnown+"agent-card.json", "%s", agentCard)
	skill := fmt.Sprintf(`{"name": "fire-§", "description": "Fires a kiln.", "type": "skill-md", "url": "URL", "digest": "sha256:%x"}`, sha256.Sum256([]byte(cleanText)))
	b.json(wellKnown+"agent-skills/index.json", `{"$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json", "skills": [%s]}`,
		b.point("skill", skill, ",", typed("text/markdown", cleanText)))
}

func (b builder) addOAuth() {
	pointer := fmt.Sprintf(`Bearer resource_metadata="%s/resource"`, b.originOf("oauth-resource"))
	b.site["/locked"] = file{status: http.StatusUnauthorized, header: http.Header{"Www-Authenticate": {pointer}}}
	b.json("/resource", `{"resource": "%s/locked", "authorization_servers": [%s]}`, b.originOf("mcp-endpoint"), b.point("issuer", `"URL"`, ",", file{}))
	for i := range max(b.fan, 1) {
		b.json(fmt.Sprintf("%soauth-authorization-server/issuer/%d", wellKnown, i), `{"issuer": "%s/issuer/%d", "response_types_supported": ["code"],
			"grant_types_supported": ["client_credentials"], "token_endpoint": "%[3]s/token", "registration_endpoint": "%[3]s/register",
			"agent_auth": {"identity_endpoint": "%[3]s/identity", "identity_types_supported": ["anonymous"], "skill": "%[4]s/auth-guide/%[2]d"}}`,
			b.originOf("issuer"), i, origin, b.originOf("auth-guide"))
	}
	b.point("auth-guide", "", "", typed("text/markdown", "# Registering §\n"))
}

func (b builder) addIndexAI() {
	manifest := fmt.Sprintf(`{"spec_version": "1.0", "identity": {"name": "Kiln Works", "description": "Kilns for small studios.", "domain": %q},
		"freshness": {"content_updated_at": "2026-09-20T08:00:00Z", "manifest_generated_at": "2026-09-21T08:00:00Z"},
		"access": {"agent_index": "%[2]s%[6]s", "mcp_server": "%[3]s/mcp", "llms_txt": "%[4]s/llms.txt", "fetch_allowlist": [%[2]q, %[3]q, %[5]q]}}`,
		host, b.originOf("index"), b.originOf("mcp-server"), b.originOf("llms-txt"), b.originOf("llm-url"), indexPath)
	b.json(manifestPath, "%s", manifest)
	b.json("/index-ai.json", "%s", manifest)
	b.json(indexPath, "%s", indexOf(b.point("llm-url", node("n§", "URL", ""), ",", typed("text/markdown", cleanText))))
	b.json("/mcp", `{"jsonrpc": "2.0", "id": 1, "result": {"protocolVersion": "2025-03-26",
		"tools": [{"name": "list_kilns", "description": "Lists kilns.", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}}],
		"_meta": {"generated_at": "2026-09-30T00:00:00Z", "source": %q}}}`, host)
}

func indexOf(nodes string) string {
	return `{"generated": "2026-09-21T08:00:00Z", "spec_version": "1.0", "nodes": [` + nodes + `]}`
}

func node(id, url, more string) string {
	return fmt.Sprintf(`{"id":%q,"type":"page"%s,"content":{"llm_summary":%q,"llm_url":%q,"content_chars":%d,"content_chars_mode":"exact"}}`,
		id, more, summary, url, len(cleanText))
}

// repeat writes format n times, with the number for "§" and the next one for "¶".
func repeat(n int, format string) string {
	if !strings.Contains(format, "§") {
		return strings.Repeat(format, n)
	}
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "§", strconv.Itoa(i)), "¶", strconv.Itoa((i+1)%n)))
	}
	return b.String()
}
