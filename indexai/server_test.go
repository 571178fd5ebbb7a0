package indexai_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
)

// loopback starts a server, and returns its origin and a guarded Fetcher for it.
func loopback(t testing.TB, h http.Handler) (string, fetch.Fetcher) {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	fetcher := fetch.NewHTTP(fetch.HTTPOptions{Policy: fetch.Policy{AllowHosts: []string{server.Listener.Addr().String()}}})
	t.Cleanup(func() { _ = fetcher.Close() })
	return server.URL, fetcher
}

// withServer puts the site's /mcp on a loopback socket.
func (s *site) withServer(t testing.TB, h http.Handler) {
	address, direct := loopback(t, h)
	preview := fetch.Preview(direct, origin, address)
	s.opts.Fetcher = fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == "/mcp" {
			return preview.Fetch(ctx, req)
		}
		return s.Fetch(ctx, req)
	})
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
				s := newSite()
				if tc.declared != "" {
					set(s.manifest, "access/mcp_version", tc.declared)
				}
				s.withServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if tc.refuses && r.Header.Get("Mcp-Method") == "" {
						w.WriteHeader(http.StatusBadRequest)
						fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32022,"message":"unsupported version"}}`)
						return
					}
					sdk.ServeHTTP(w, r)
				}))
				report := s.validate(t)
				want := &indexai.MCPSummary{URL: origin + "/mcp", Protocol: tc.want, Tools: 3, Conforming: 3, Called: "c_list"}
				if diff := cmp.Diff(want, report.MCP); diff != "" || verdict(report) != "3" {
					t.Errorf("(-want +got):\n%s%s", diff, encode(t, report.Findings))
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

func TestProbeLeavesAnOpenStream(t *testing.T) {
	s := newSite()
	s.withServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\r\r", marshal(s.rpc))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	if got := verdict(s.validate(t)); got != "3" {
		t.Errorf("got %q, want 3", got)
	}
}

func TestProbeOfHostileServers(t *testing.T) {
	pages := 0
	for name, tc := range map[string]struct {
		want, limit string
		serve       func(w http.ResponseWriter, s *site)
	}{
		"endless notifications": {"2b L3-01?", "limit of 64 KiB", func(w http.ResponseWriter, _ *site) {
			w.Header().Set("Content-Type", "text/event-stream")
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("data: {\"method\":\"ping\"}\n\n", 100))
			}
		}},
		"deep reply": {"2b L3-01?", "limit of 100 levels", func(w http.ResponseWriter, _ *site) { fmt.Fprint(w, strings.Repeat(`{"result":`, 1000)) }},
		"endless list": {"3 L3-09?", "limit of 50 pages", func(w http.ResponseWriter, s *site) {
			pages++
			set(s.rpc, "result/nextCursor", fmt.Sprint(pages))
			set(s.rpc, "result/tools", list{newTool(fmt.Sprint("tool_", pages))})
			fmt.Fprint(w, marshal(s.rpc))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite()
			s.opts.Limits.FileBytes = 64 << 10
			var mu sync.Mutex
			s.withServer(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { mu.Lock(); defer mu.Unlock(); tc.serve(w, s) }))
			if report := s.validate(t); verdict(report) != tc.want || !strings.Contains(report.Findings[0].Message, tc.limit) {
				t.Errorf("want %q and %q, got %s", tc.want, tc.limit, encode(t, report.Findings))
			}
		})
	}
}
