package sitemcp_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish"
	"github.com/readiness/readiness/publish/sitemcp"
)

const origin = "https://docs.example"

func site() http.Handler {
	files := fstest.MapFS{}
	for name, body := range map[string]string{
		"index.html":         `<h1>Kiln</h1><p>Kiln fires pots. <a href="/guide/">Guide</a>`,
		"guide/index.html":   `<h1>Guide</h1><p>Read how to <a href=install.html>set it up</a>, <a href=glaze.html>colour pots</a>, <a href=ja.html>and more</a>.`,
		"guide/install.html": `<h1>Installation</h1><p>Put the kiln on a stone floor.</p><p>Connect the thermocouple last.`,
		"guide/glaze.html":   `<h1>Glazes</h1><p>A céladon glaze, once the kiln is installed.<p>` + strings.Repeat("Stir well. ", 4000),
		"guide/ja.html":      `<h1>日本語</h1><p>窯の温度を測ります。`,
	} {
		files[name] = &fstest.MapFile{Data: []byte("<!doctype html><meta charset=utf-8><main>" + body)}
	}
	return publish.Middleware(origin, publish.Options{
		Usage: indexai.UsagePreferences{Training: indexai.Denied}, Updated: time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC), MCP: sitemcp.Endpoint(),
	})(http.FileServerFS(files))
}

func TestTheSiteReachesLevel3(t *testing.T) {
	report, err := indexai.Validate(t.Context(), origin, indexai.Options{Fetcher: fetch.Handler(origin, site())})
	if err != nil || report.Level != indexai.Level3 || !report.Passed || report.MCP.Conforming != 3 || report.MCP.Called == "" {
		t.Fatalf("%+v, %v", report, err)
	}
	for _, f := range report.Findings {
		if strings.HasPrefix(f.ID, "IAI-L3") {
			t.Errorf("%s: %s", f.ID, f.Message)
		}
	}
}

func TestTheSDKsClientUsesTheTools(t *testing.T) {
	server := httptest.NewServer(site())
	defer server.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL + "/index-ai/mcp"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for _, c := range []struct{ tool, arguments, want string }{
		{"search_pages", `{"query":"how to install", "limit":1}`, `"id":"/guide/install.html"`},
		{"search_pages", `{"query":"Thermocouples"}`, `"excerpt":"Connect the thermocouple last."`},
		{"search_pages", `{"query":"CELADON"}`, `"id":"/guide/glaze.html"`},
		{"search_pages", `{"query":"温度"}`, `"id":"/guide/ja.html"`},
		{"search_pages", `{"query":"docs.example llms"}`, `"total":0`},
		{"search_pages", `{"query":" ?"}`, "has no words"},
		{"search_pages", `{"query":7}`, "query"},
		{"get_page", `{"id":"https://docs.example/guide"}`, `"markdown":"# Guide`},
		{"get_page", `{"id":"/guide/glaze.html"}`, `"next_offset":40000`},
		{"get_page", `{"id":"/guide/glaze.html","offset":-1}`, "offset must be"},
		{"get_page", `{"id":"/../etc/passwd"}`, "there is no page"},
		{"list_pages", `{"parent":"/guide/","limit":2}`, `"next_offset":2`},
		{"list_pages", `{"type":"collection"}`, `"total":2`},
		{"list_pages", `{"offset":99}`, `"pages":[]`},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
		if err != nil {
			t.Fatalf("%s %s: %v", c.tool, c.arguments, err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, c.want) || result.IsError == strings.HasPrefix(c.want, `"`) {
			t.Errorf("%s %s gave %.400s", c.tool, c.arguments, text)
		}
	}
}
