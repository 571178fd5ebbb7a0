package readiness_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

// baited names the address BAIT in every place where a site can name one.
var baited = map[string]string{
	"/": `<!doctype html><title>Shop</title><link rel=canonical href=BAIT><link rel=alternate type=text/markdown href=BAIT><link rel=api-catalog href=BAIT>
		<link rel=service-desc href=BAIT><link rel=ard href=BAIT><link rel=describedby href=BAIT?llms.txt><link rel=sitemap href=BAIT><link rel=license type=application/rsl+xml href=BAIT>
		<link rel=agent-manifest href=BAIT><a href=BAIT>Pricing</a><a href=/about>About</a>
		<script type=application/ld+json>{"@type": "Organization", "url": "BAIT", "logo": "BAIT", "potentialAction": {"@type": "ViewAction", "target": "BAIT"}}</script>`,
	"/about":                       `<!doctype html><title>About</title><meta http-equiv=refresh content="0; url=BAIT"><link rel=alternate type=text/markdown href=BAIT>`,
	"/robots.txt":                  "User-agent: *\nAllow: /\nSitemap: BAIT\nSitemap: https://site.example/pages.xml\nLicense: BAIT\nAgentmap: BAIT\nAgent-Manifest: BAIT\n",
	"/sitemap.xml":                 `<sitemapindex><sitemap><loc>BAIT</loc></sitemap></sitemapindex>`,
	"/pages.xml":                   `<urlset><url><loc>BAIT</loc></url></urlset>`,
	"/llms.txt":                    "# Shop\n\nAgent-Manifest: BAIT\n\n## Pages\n\n- [Bait](BAIT)\n",
	"/.well-known/api-catalog":     `{"linkset": [{"service-desc": [{"href": "BAIT"}]}]}`,
	"/.well-known/ai-plugin.json":  `{"api": {"type": "openapi", "url": "BAIT"}, "logo_url": "BAIT"}`,
	"/.well-known/mcp.json":        `{"remotes": [{"type": "streamable-http", "url": "BAIT"}]}`,
	"/.well-known/agent-card.json": `{"url": "BAIT"}`,
	"/.well-known/x402":            `{"version": 1, "resources": ["BAIT"]}`,
	"/.well-known/index-ai.json":   `{"spec_version": "1.0", "identity": {"name": "Shop"}, "access": {"agent_index": "BAIT", "mcp_server": "BAIT", "llms_txt": "BAIT"}}`,

	"/.well-known/agent-skills/index.json":    `{"skills": [{"name": "a", "type": "skill-md", "description": "A", "url": "BAIT"}]}`,
	"/.well-known/oauth-protected-resource":   `{"resource": "https://site.example", "authorization_servers": ["https://site.example"]}`,
	"/.well-known/oauth-authorization-server": `{"issuer": "https://site.example", "agent_auth": {"skill": "BAIT"}}`,
}

func TestNoRequestFollowsALinkThatCouldAct(t *testing.T) {
	const act = "https://site.example/cart/add"
	// The second bait redirects to the first, as every unknown path does.
	for _, bait := range []string{act, "https://site.example/harmless"} {
		site := fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
			if strings.HasPrefix(req.URL.String(), act) {
				t.Errorf("with the bait %s: %s %s, accepting %s", bait, req.Method, req.URL, req.Header.Get("Accept"))
			}
			body, found := baited[req.URL.Path]
			if !found {
				return &fetch.Response{Status: http.StatusFound, Header: http.Header{"Location": {act + "?from=" + req.URL.Path}}, Body: http.NoBody}, nil
			}
			body = strings.ReplaceAll(body, "BAIT", bait)
			header := http.Header{"Content-Type": {http.DetectContentType([]byte(body))}}
			return &fetch.Response{Status: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
		})
		for _, pages := range []readiness.Pages{{}, {Max: 50}} {
			report := mustAudit(t, "https://site.example/", readiness.Options{Fetcher: site, Pages: pages})
			if r, _ := report.Check("DSC-01"); r.Status != "pass" {
				t.Errorf("the site was not read: %s", r.Message)
			}
		}
	}
}
