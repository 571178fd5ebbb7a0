package sdktest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
)

const origin = "https://site.example"

// validateWith validates a site that needs only a sound MCP server for Level 3, with
// that server on a loopback socket. The manifest declares version, unless it is empty.
func validateWith(t *testing.T, version string, mcpServer http.Handler) *indexai.Report {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/cases/indexai/l3-declared-server-missing.txtar")
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	if version != "" {
		text = strings.Replace(text, `"mcp_auth"`, `"mcp_version": "`+version+`", "mcp_auth"`, 1)
	}
	files, err := fixture.Parse("site.txtar", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(mcpServer)
	t.Cleanup(server.Close)
	live := fetch.Preview(fetch.Client(server.Client()), origin, server.URL)
	site := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == "/mcp" {
			return live.Fetch(ctx, req)
		}
		return files.Fetch(ctx, req)
	})
	report, err := indexai.Validate(t.Context(), origin, indexai.Options{Fetcher: site, Now: files.Now})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// sdkServer lists its tools one to a page, with the only safe one last.
func sdkServer(versions []string, called func(name string)) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "parts", Version: "1"}, &mcp.ServerOptions{SupportedProtocolVersions: versions, PageSize: 1})
	for _, tool := range []struct {
		name, required string
		readOnly       bool
	}{{"a_order", "[]", false}, {"b_find", `["size"]`, true}, {"c_list", "[]", true}} {
		schema := `{"type":"object","properties":{"size":{"type":"string","description":"Wheel size."}},"required":` + tool.required + "}"
		server.AddTool(
			&mcp.Tool{Name: tool.name, Description: "Parts.", InputSchema: json.RawMessage(schema), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.readOnly}},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				called(tool.name)
				return &mcp.CallToolResult{Meta: mcp.Meta{"generated_at": "2026-09-30T00:00:00Z", "source": "site.example"}, Content: []mcp.Content{&mcp.TextContent{Text: "12"}}}, nil
			})
	}
	return server
}

func TestProbeOfficialServers(t *testing.T) {
	for _, tc := range []struct {
		name, declared, want string
		versions             []string
		stateless, refuses   bool
	}{
		{name: "sessions", want: "2025-03-26"},
		{name: "declared version", declared: "2025-11-25", want: "2025-11-25"},
		{name: "negotiated version", versions: []string{"2025-06-18"}, want: "2025-06-18"},
		{name: "both generations", stateless: true, want: "2025-03-26"},
		{name: "new generation only", versions: []string{"2026-07-28"}, stateless: true, want: "2026-07-28"},
		{name: "new generation, handshake refused", versions: []string{"2026-07-28"}, stateless: true, refuses: true, want: "2026-07-28"},
	} {
		for _, asJSON := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/JSON=%t", tc.name, asJSON), func(t *testing.T) {
				var mu sync.Mutex
				var calls []string
				server := sdkServer(tc.versions, func(name string) { mu.Lock(); calls = append(calls, name); mu.Unlock() })
				sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: tc.stateless, JSONResponse: asJSON})
				report := validateWith(t, tc.declared, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if tc.refuses && r.Header.Get("Mcp-Method") == "" {
						w.WriteHeader(http.StatusBadRequest)
						fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32022,"message":"unsupported version"}}`)
						return
					}
					sdk.ServeHTTP(w, r)
				}))
				want := &indexai.MCPSummary{URL: origin + "/mcp", Protocol: tc.want, Tools: 3, Conforming: 3, Called: "c_list"}
				if diff := cmp.Diff(want, report.MCP); diff != "" || report.Level != "3" || !report.Passed {
					t.Errorf("(-want +got):\n%s%+v", diff, report.Findings)
				}
				mu.Lock()
				defer mu.Unlock()
				if !slices.Equal(calls, []string{"c_list"}) {
					t.Errorf("called %v, want only the safe tool, once", calls)
				}
				if open := slices.Collect(server.Sessions()); !tc.stateless && len(open) > 0 {
					t.Errorf("%d sessions were left open", len(open))
				}
			})
		}
	}
}
