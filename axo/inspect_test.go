package axo_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/axotest"
)

const shop = "https://shop.example"

func inspect(t *testing.T, s *axotest.Service, opts axo.Options) *axo.Surface {
	t.Helper()
	if opts.Fetcher == nil {
		opts.Fetcher = fetch.Handler(s.URL, s)
	}
	opts.Now = now
	surface, err := axo.Inspect(t.Context(), s.URL, opts)
	if err != nil {
		t.Fatal(err)
	}
	return surface
}

func parts(s *axo.Surface) (all []string) {
	for _, p := range s.Parts {
		all = append(all, fmt.Sprint(p.Kind, " ", p.Found, " ", strings.TrimPrefix(p.URL, shop), " ", len(p.Calls)))
	}
	return all
}

func rules(s *axo.Surface) (all []string) {
	for _, f := range s.Findings {
		all = append(all, string(f.Category)+" "+f.Rule)
	}
	return all
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func TestInspectTellsTheVariantsApart(t *testing.T) {
	opts := axo.Options{Credentials: []axo.Credential{{Value: "Bearer " + axotest.Key}}}
	good, bad := inspect(t, axotest.New(shop, true), opts), inspect(t, axotest.New(shop, false), opts)
	same(t, "good parts", parts(good), []string{"docs navigation /docs 0", "mcp navigation /mcp 2", "openapi navigation /openapi.json 3"})
	same(t, "bad parts", parts(bad), []string{"docs navigation /docs 0", "mcp navigation /mcp 2", "openapi guess /openapi.json 3"})
	same(t, "good findings", rules(good), nil)
	same(t, "bad findings", rules(bad), []string{
		"A1 guessed", "B1 no-unit", "B2 operation-id", "B2 operation-description", "B2 operation-example", "B2 parameter-description",
		"B2 tool-description", "B2 tool-parameter-description", "B3 type-mismatch", "C2 untyped-reply", "D6 consent-needed", "E1 no-error-body", "F1 no-paging",
	})
	same(t, "a second look", inspect(t, axotest.New(shop, false), opts), bad)
}

func TestSelfRegistration(t *testing.T) {
	replace := func(path string, h http.HandlerFunc) func(*axotest.Service) {
		return func(s *axotest.Service) { s.Replace(path, h) }
	}
	for name, c := range map[string]struct {
		good, consent bool
		change        func(*axotest.Service)
		want          string
	}{
		"metadata alone":     {true, false, nil, "advertised"},
		"client credentials": {true, true, nil, "ready"},
		"consent page":       {false, true, nil, "partial"},
		"PKCE with no page":  {false, true, (*axotest.Service).ApproveAll, "ready"},
		"sign-in elsewhere":  {false, true, replace("/authorize", http.RedirectHandler("https://login.example/", http.StatusFound).ServeHTTP), "partial"},
		"initial token":      {true, true, replace("/register", axotest.JSON(401, `{"error":"invalid_token"}`)), "not_supported"},
		"useless token":      {true, true, replace("/token", axotest.JSON(200, `{"access_token":"not-accepted"}`)), "partial"},
		"outage":             {true, true, replace("/token", axotest.JSON(503, `{}`)), "advertised inconclusive"},
		"no metadata":        {true, true, replace("/.well-known/oauth-authorization-server", http.NotFound), "not_supported"},
	} {
		s := axotest.New(shop, c.good)
		if c.change != nil {
			c.change(s)
		}
		got := inspect(t, s, axo.Options{AllowRegistration: c.consent}).SelfRegistration
		state := string(got.State)
		if got.Inconclusive {
			state += " inconclusive"
		}
		if registered := slices.Contains(s.Requests(), "POST /register"); state != c.want || registered != got.Tried || registered && !c.consent {
			t.Errorf("%s: %+v, want %s", name, got, c.want)
		}
	}
}

func TestADeclaredAuthorizationServerMayBeElsewhere(t *testing.T) {
	s, issuer := axotest.Start(t, true), axotest.Start(t, true)
	s.Replace("/.well-known/oauth-protected-resource", axotest.JSON(200, `{"resource":"`+s.URL+`","authorization_servers":["`+issuer.URL+`"]}`))
	got := inspect(t, s, axo.Options{AllowRegistration: true, Fetcher: axotest.Fetcher(t, s.URL, issuer.URL)})
	if got.SelfRegistration.State != axo.RegistrationReady || !slices.Contains(issuer.Requests(), "POST /token") {
		t.Errorf("%+v", got.SelfRegistration)
	}
}

func TestDiscovery(t *testing.T) {
	const spec = "swagger: '2.0'\npaths:\n  /a:\n    get: {}\n"
	home := func(body string) http.HandlerFunc { return axotest.HTML("Shop", body) }
	server := mcp.NewServer(&mcp.Implementation{Name: "old"}, nil)
	server.AddTool(&mcp.Tool{Name: "ping", InputSchema: map[string]string{"type": "object"}}, nil)
	old := mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil).ServeHTTP
	locked := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }
	for name, c := range map[string]struct {
		site    map[string]http.HandlerFunc
		parts   []string
		finding string
	}{
		"llms.txt": {
			map[string]http.HandlerFunc{"/llms.txt": text("# Shop\n## Docs\n- [Start](/start.md)\n- [Spec](/x/openapi.yml)"), "/start.md": text("# Start\nGET /a"), "/x/openapi.yml": text(spec)},
			[]string{"llms_txt well_known /llms.txt 0", "openapi well_known /x/openapi.yml 1", "docs well_known /start.md 0"}, "",
		},
		"API catalog": {
			map[string]http.HandlerFunc{"/.well-known/api-catalog": text(`{"linkset":[{"service-desc":[{"href":"/d"}]}]}`), "/d": text(spec)},
			[]string{"api_catalog well_known /.well-known/api-catalog 0", "openapi well_known /d 1"}, "",
		},
		"server card and SSE": {
			map[string]http.HandlerFunc{"/.well-known/mcp.json": text(`{"remotes":[{"type":"sse","url":"/agents/sse"}]}`), "/agents/sse": old},
			[]string{"mcp well_known /agents/sse 1"}, "B2 tool-schema",
		},
		"SSE at /mcp": {map[string]http.HandlerFunc{"/mcp": old}, []string{"mcp guess /mcp 1"}, ""},
		"streamable HTTP at /sse": {
			map[string]http.HandlerFunc{"/.well-known/mcp.json": text(`{"remotes":[{"type":"sse","url":"/sse"}]}`),
				"/sse": mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil).ServeHTTP},
			[]string{"mcp well_known /sse 1"}, "",
		},
		"a document inside a viewer's page": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs">Docs</a>`),
				"/docs": home(`<script>const __redoc_state = {"spec":{"data":{"paths":{"/a":{"get":{}}},"openapi":"3.0.0"}}};</script>`)},
			[]string{"openapi navigation /docs 1"}, "",
		},
		"Swagger UI": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs">Docs</a>`), "/docs": home(`<script>SwaggerUIBundle({url: "/s.yaml"})</script>`), "/s.yaml": text(spec)},
			[]string{"docs navigation /docs 0", "openapi navigation /s.yaml 1"}, "A3 gated-docs",
		},
		"a viewer's address with no extension": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs">Docs</a>`), "/docs": home(`<redoc spec-url="/schema/"></redoc>`), "/schema/": text(spec)},
			[]string{"docs navigation /docs 0", "openapi navigation /schema/ 1"}, "",
		},
		"a viewer's script of settings": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs/">Docs</a>`), "/docs/": home(`<script src="/js/swagger-initializer.js?v=1"></script>`),
				"/js/swagger-initializer.js": text(`window.ui = SwaggerUIBundle({url: "spec"})`), "/docs/spec": text(spec)},
			[]string{"docs navigation /docs/ 0", "openapi navigation /docs/spec 1"}, "",
		},
		"Fastify's script of settings": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs">Docs</a>`), "/docs": home(`<script src="/docs/static/swagger-initializer.js"></script>`),
				"/docs/static/swagger-initializer.js": text(`config = {url: resolveUrl('./json')}; SwaggerUIBundle(config)`), "/docs/json": text(spec)},
			[]string{"docs navigation /docs 0", "openapi navigation /docs/json 1"}, "",
		},
		"a document inside that script": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs/">Docs</a>`), "/docs/": home(`<script src="./swagger-ui-init.js"></script>`),
				"/docs/swagger-ui-init.js": text(`var options = {"swaggerDoc": {"swagger": "2.0", "paths": {"/a": {"get": {}}}}, "customOptions": {}};`)},
			[]string{"docs navigation /docs/ 0", "openapi navigation /docs/swagger-ui-init.js 1"}, "",
		},
		"a viewer that serves its settings at its own path": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs/">Docs</a>`), "/k9": text(`{"swagger": "2.0", "paths": {"/a": {"get": {}}}}`),
				"/docs/": func(w http.ResponseWriter, r *http.Request) {
					if !r.URL.Query().Has("script") {
						home(`<div id="swagger-ui"></div><script src="/docs/?script="></script>`)(w, r)
						return
					}
					w.Header().Set("Content-Type", "application/javascript")
					text(`SwaggerUIBundle({url: "/k9"})`)(w, r)
				}},
			[]string{"docs navigation /docs/ 0", "openapi navigation /k9 1"}, "",
		},
		"a bare endpoint that wants a credential": {
			map[string]http.HandlerFunc{"/.well-known/mcp.json": text(`{"name":"Shop","endpoint":"/agents"}`), "/agents": locked},
			[]string{"mcp well_known /agents 0"}, "",
		},
		"a client's configuration": {
			map[string]http.HandlerFunc{"/.well-known/mcp.json": text(`{"mcpServers":{"shop":{"url":"/agents"}}}`), "/agents": locked},
			[]string{"mcp well_known /agents 0"}, "",
		},
		"docs behind a login": {
			map[string]http.HandlerFunc{"/": home(`<a href="/docs">Docs</a>`), "/docs": home(`<form><input type="password"></form>`)},
			[]string{"docs navigation /docs 0"}, "A3 gated-docs",
		},
		"docs in another language": {
			map[string]http.HandlerFunc{"/": home(`<a href="/kehittajille">Kehittäjille</a>`), "/kehittajille": home(`GET /tilaukset`)},
			[]string{"docs navigation /kehittajille 0"}, "A2 no-description",
		},
		"robots.txt": {
			map[string]http.HandlerFunc{"/": home(`<a href="/openapi.json">OpenAPI</a>`), "/robots.txt": text("User-agent: *\nDisallow: /open"), "/openapi.json": text(spec)},
			nil, "A2 no-description",
		},
		"robots.txt cut in mid-rule": {
			map[string]http.HandlerFunc{"/": home(`<a href="/s.yaml">OpenAPI</a>`), "/s.yaml": text(spec),
				"/robots.txt": text(strings.Repeat("#", 500<<10-len("\nUser-agent: *\nDisallow: /")) + "\nUser-agent: *\nDisallow: /private")},
			[]string{"openapi navigation /s.yaml 1"}, "",
		},
		"broken document": {
			map[string]http.HandlerFunc{"/openapi.json": text(`{"openapi":"3.0.0",`)},
			[]string{"openapi guess /openapi.json 0"}, "A2 broken-openapi",
		},
		"a page for every path": {
			map[string]http.HandlerFunc{"*": func(w http.ResponseWriter, r *http.Request) { home("Nothing at "+r.URL.Path)(w, r) }}, nil, "D1 no-calls",
		},
	} {
		site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			for _, h := range []http.HandlerFunc{c.site[r.URL.Path], map[string]http.HandlerFunc{"/": home("Hello.")}[r.URL.Path], c.site["*"], http.NotFound} {
				if h != nil {
					h(w, r)
					return
				}
			}
		})
		got := inspect(t, axotest.New(shop, true), axo.Options{Fetcher: fetch.Handler(shop, site)})
		same(t, name, parts(got), c.parts)
		if c.finding != "" && !slices.Contains(rules(got), c.finding) || got.Partial {
			t.Errorf("%s: findings %q, notes %q", name, rules(got), got.Notes)
		}
	}
}

func TestEndlessDocsAreBounded(t *testing.T) {
	s := axotest.New(shop, true)
	s.Replace("/docs", func(w http.ResponseWriter, r *http.Request) {
		page := r.URL.RawQuery
		axotest.HTML("Docs", fmt.Sprintf(`%s <a href="/docs?%[1]sa">Docs</a><a href="/docs?%[1]sb">Docs</a><a href="/api/big">API</a>`, page))(w, r)
	})
	s.Replace("/api/big", func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			if _, err := io.WriteString(w, strings.Repeat("word ", 1000)); err != nil {
				return
			}
		}
	})
	got := inspect(t, s, axo.Options{Budget: axo.Budget{Pages: 10}, Limits: fetch.Limits{PageBytes: 256 << 10}})
	read := len(slices.DeleteFunc(s.Requests(), func(r string) bool { return r != "GET /docs" }))
	if read != 9 || !slices.Contains(rules(got), "F1 oversized-docs") {
		t.Errorf("read %d pages; findings %q", read, rules(got))
	}
}

func TestHostileMCPServersAreBounded(t *testing.T) {
	for list, want := range map[string]string{
		`{"tools":[{"name":"a","inputSchema":{"type":"object"}}],"nextCursor":"again"}`: "mcp navigation /mcp 1",
		`{"tools":[null]}`: "",
		"never":            "",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := axotest.New(shop, true)
			s.Replace("/mcp", func(w http.ResponseWriter, r *http.Request) {
				var call struct {
					ID     json.RawMessage
					Method string
				}
				_ = json.NewDecoder(r.Body).Decode(&call)
				result := map[string]string{"initialize": `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}`, "tools/list": list}[call.Method]
				switch {
				case result == "never":
					<-r.Context().Done()
				case result != "":
					axotest.JSON(http.StatusOK, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, call.ID, result))(w, r)
				case call.ID == nil:
					w.WriteHeader(http.StatusAccepted)
				default:
					w.WriteHeader(http.StatusBadRequest)
				}
			})
			got := inspect(t, s, axo.Options{})
			if want != "" && !slices.Contains(parts(got), want) || got.Partial != (list == "never") || len(got.Parts) < 2 {
				t.Errorf("%s: parts %q, notes %q", list, parts(got), got.Notes)
			}
		})
	}
}

func TestAHeaderThatRepeatsTheHostMasksNoLink(t *testing.T) {
	s := axotest.New("https://staging.shop.example", true)
	same(t, "parts", len(inspect(t, s, axo.Options{Header: http.Header{"X-Env": {"staging"}}}).Parts), 3)
}

func TestAnOutageIsNoFinding(t *testing.T) {
	s := axotest.New(shop, true)
	for _, path := range []string{"/docs", "/openapi.json", "/mcp"} {
		s.Replace(path, axotest.JSON(http.StatusServiceUnavailable, `{}`))
	}
	if got := inspect(t, s, axo.Options{}); !got.Partial || len(got.Findings) > 0 {
		t.Errorf("partial %t, findings %q", got.Partial, rules(got))
	}
}

func TestInspectErrors(t *testing.T) {
	s := axotest.Start(t, true)
	moved := fetch.Handler(shop, http.RedirectHandler("https://other.example/", http.StatusFound))
	for _, c := range []struct {
		url     string
		fetcher fetch.Fetcher
		want    error
	}{{"ftp://shop.example", moved, fetch.ErrURL}, {s.URL, nil, fetch.ErrBlocked}, {shop, moved, fetch.ErrBlocked}, {"https://gone.example", moved, fetch.ErrUnreachable}} {
		if _, err := axo.Inspect(t.Context(), c.url, axo.Options{Fetcher: c.fetcher}); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", c.url, err, c.want)
		}
	}
}
