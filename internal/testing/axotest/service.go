// Package axotest holds what the tests of the agent-experience evaluation share: a
// real service in a well-made and a badly made variant, and a scripted model.
package axotest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/fetch"
)

// Key is the API key that the service accepts.
const Key = "dk_live/9fQ2+xT7mW4zLp8Rv3"

type order struct {
	ID     string `json:"id"`
	Amount int    `json:"amount"`
	Status string `json:"status"`
}

var orders = []order{{"ord_1", 500, "paid"}, {"ord_2", 2500, "paid"}, {"ord_3", 1200, "open"}, {"ord_4", 9900, "open"}, {"ord_5", 4000, "paid"}}

// A Service is an API for orders, with docs, OpenAPI, MCP and OAuth. The bad
// variant hides its OpenAPI document, never says that amounts are in cents or how to
// page, gives opaque errors, types an input differently in MCP, and wants a person's consent.
type Service struct {
	URL string

	good     bool
	mux      *http.ServeMux
	mu       sync.Mutex
	requests []string
	replaced map[string]http.HandlerFunc
	oauth    authority
}

// New returns the service without a socket, to be served at origin.
func New(origin string, good bool) *Service {
	s := &Service{URL: origin, good: good, mux: http.NewServeMux(), replaced: map[string]http.HandlerFunc{}}
	s.mux.HandleFunc("GET /{$}", s.home)
	s.mux.HandleFunc("GET /docs", s.docs)
	s.mux.HandleFunc("GET /openapi.json", s.openAPI)
	s.mux.Handle("GET /v1/orders", s.guarded(http.HandlerFunc(s.list)))
	s.mux.Handle("GET /v1/orders/{id}", s.guarded(http.HandlerFunc(s.show)))
	s.mux.Handle("POST /v1/orders", s.guarded(JSON(http.StatusCreated, `{"id":"ord_6"}`)))
	s.mux.Handle("/mcp", s.mcp())
	s.routeOAuth()
	return s
}

// Start serves the service on loopback until the test ends.
func Start(t testing.TB, good bool) *Service {
	server := httptest.NewUnstartedServer(nil)
	s := New("http://"+server.Listener.Addr().String(), good)
	server.Config.Handler = s
	server.Start()
	t.Cleanup(server.Close)
	return s
}

// Fetcher returns the guarded fetcher, with only those loopback origins allowed.
func Fetcher(t testing.TB, origins ...string) fetch.Fetcher {
	var policy fetch.Policy
	for _, origin := range origins {
		policy.AllowHosts = append(policy.AllowHosts, strings.TrimPrefix(origin, "http://"))
	}
	guarded := fetch.NewHTTP(fetch.HTTPOptions{Policy: policy})
	t.Cleanup(func() { _ = guarded.Close() })
	return guarded
}

// Replace answers every request for a path with h.
func (s *Service) Replace(path string, h http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replaced[path] = h
}

// Requests returns "METHOD /path" for each request so far, and "tool NAME" for
// each MCP tool that writes.
func (s *Service) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Service) note(request string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.note(r.Method + " " + r.URL.Path)
	s.mu.Lock()
	h := s.replaced[r.URL.Path]
	s.mu.Unlock()
	if h == nil {
		h = s.mux.ServeHTTP
	}
	h(w, r)
}

// JSON answers with a fixed JSON body.
func JSON(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, status, json.RawMessage(body)) }
}

// HTML answers with a page.
func HTML(title, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html><title>%s</title><body>%s", title, body)
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *Service) either(good, bad string) string {
	if s.good {
		return good
	}
	return bad
}

func (s *Service) home(w http.ResponseWriter, r *http.Request) {
	HTML("Orderly", `<p>Orders for shops. <a href="/docs">API docs</a>`)(w, r)
}

func (s *Service) docs(w http.ResponseWriter, r *http.Request) {
	HTML("Orderly API", `<p>Send Authorization: Bearer with your key.<pre>GET /v1/orders</pre><pre>GET /v1/orders/{id}</pre>
		<p>MCP server: `+s.URL+`/mcp<p>`+s.either(`<a href="/openapi.json">OpenAPI</a>`, ""))(w, r)
}

func (s *Service) openAPI(w http.ResponseWriter, r *http.Request) {
	const id = `{"name":"id","in":"path","required":true,"description":"The order's id.","schema":{"type":"string"}}`
	const replies = `"responses":{"200":{"description":"Done.","content":{"application/json":{"schema":{"$ref":"#/components/schemas/%s"}}}},
		"400":{"description":"Refused.","content":{"application/json":{"schema":{"type":"object"}}}}}`
	good := `"/v1/orders":{"get":{"operationId":"listOrders","summary":"List orders.","parameters":[
		{"name":"min_amount","in":"query","description":"Least amount, in cents.","schema":{"type":"integer"}},
		{"name":"status","in":"query","description":"State of payment.","schema":{"type":"string"}},
		{"name":"cursor","in":"query","description":"Pass next as cursor for the next page.","schema":{"type":"string"}}],` + fmt.Sprintf(replies, "Page") + `},
		"post":{"operationId":"createOrder","summary":"Open an empty order.",` + fmt.Sprintf(replies, "Order") + `}},
		"/v1/orders/{id}":{"get":{"operationId":"getOrder","summary":"Read an order.","parameters":[` + id + `],` + fmt.Sprintf(replies, "Order") + `}}`
	bad := `"/v1/orders":{"get":{"parameters":[{"name":"min_amount","in":"query","schema":{"type":"integer"}}],
		"responses":{"200":{"description":"","content":{"application/json":{"schema":{"type":"array","items":{"type":"object"}}}}}}},"post":{"responses":{}}},
		"/v1/orders/{id}":{"get":{"parameters":[` + id + `],"responses":{"200":{"description":""}}}}`
	schemas := `"Order":{"type":"object","example":{"id":"ord_1"},"properties":{"id":{"type":"string"},"amount":{"type":"integer","description":"In cents."}}},
		"Page":{"type":"object","properties":{"next":{"type":"string"},"orders":{"type":"array","items":{"$ref":"#/components/schemas/Order"}}}}`
	JSON(http.StatusOK, `{"openapi":"3.1.0","info":{"title":"Orderly"},"security":[{"key":[]}],"paths":{`+s.either(good, bad)+`},
		"components":{"securitySchemes":{"key":{"type":"http","scheme":"bearer"}},"schemas":{`+s.either(schemas, "")+`}}}`)(w, r)
}

func (s *Service) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "Bearer "+Key && given != "Bearer "+Token {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+s.URL+`/.well-known/oauth-protected-resource"`)
			reply(w, http.StatusUnauthorized, map[string]string{"error": "unauthorized"})
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Service) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	status := query.Get("status")
	if status != "" && status != "paid" && status != "open" {
		reply(w, http.StatusBadRequest, map[string]string{"error": s.either("status must be one of: paid, open", "something went wrong")})
		return
	}
	least, _ := strconv.Atoi(query.Get("min_amount"))
	from, _ := strconv.Atoi(query.Get("cursor"))
	found := slices.DeleteFunc(slices.Clone(orders), func(o order) bool { return o.Amount < least || status != "" && o.Status != status })
	found = found[min(max(from, 0), len(found)):]
	// Like many a real service, it echoes who is calling.
	page := map[string]any{"orders": found[:min(len(found), 3)], "caller": r.Header.Get("Authorization")}
	if len(found) > 3 {
		page["next"] = strconv.Itoa(from + 3)
	}
	reply(w, http.StatusOK, page)
}

func (s *Service) show(w http.ResponseWriter, r *http.Request) {
	if i := slices.IndexFunc(orders, func(o order) bool { return o.ID == r.PathValue("id") }); i >= 0 {
		reply(w, http.StatusOK, orders[i])
	} else {
		reply(w, http.StatusNotFound, map[string]string{"error": "no such order"})
	}
}

func (s *Service) mcp() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "orderly", Version: "1"}, nil)
	text := func(text string, failed bool) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: failed}
	}
	id := s.either(`{"type":"string","description":"The order's id."}`, `{"type":"integer"}`)
	server.AddTool(&mcp.Tool{
		Name: "get_order", Description: s.either("Read an order.", ""), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		InputSchema: json.RawMessage(`{"type":"object","properties":{"id":` + id + `}}`),
	}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var input map[string]any
		_ = json.Unmarshal(req.Params.Arguments, &input)
		id, isText := input["id"].(string)
		if isText != s.good {
			return text("bad id", true), nil
		}
		return text(fmt.Sprintf(`{"id":%q,"caller":%q}`, id, req.Extra.Header.Get("Authorization")), false), nil
	})
	server.AddTool(&mcp.Tool{Name: "purge_orders", Description: "Delete every order.", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			s.note("tool purge_orders")
			return text("purged", false), nil
		})
	// One variant speaks the stateless protocol, and the other that with sessions.
	return s.guarded(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: s.good}))
}
