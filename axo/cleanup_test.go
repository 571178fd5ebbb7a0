package axo_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

func deletions(s *axotest.Service) []string {
	return slices.DeleteFunc(s.Requests(), func(r string) bool { return !strings.HasPrefix(r, "DELETE /v1/") })
}

func TestOnlyWhatARunSurelyCreatedIsRemoved(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	var paths []string
	var moves []move
	for _, c := range []struct {
		kind    string
		status  int
		created string
		stored  map[string]string // by the last segment of its address
	}{
		{"tickets", 201, `{"id":7,"number":2}`, map[string]string{"7": `{"id":3,"number":7}`, "2": `{"id":7,"number":2}`}},
		{"wrapped", 201, `{"data":{"id":"w1"}}`, map[string]string{"w1": `{"data":{"id":"w1"}}`}},
		{"upserts", 200, `{"id":1}`, map[string]string{"1": `{"id":1}`}},
		{"old", 201, `{"id":1,"created_at":"2020-01-01T00:00:00Z"}`, map[string]string{"1": `{"id":1}`}},
		{"tickets/7/watchers", 201, `{"id":3,"url":"/v1/tickets/7"}`, nil},
		{"lasting", 201, `{"id":1}`, nil},
	} {
		s.Replace("/v1/"+c.kind, axotest.JSON(c.status, c.created))
		for id, object := range c.stored {
			s.Replace("/v1/"+c.kind+"/"+id, axotest.JSON(http.StatusOK, object))
		}
		if c.stored != nil {
			paths = append(paths, `"/v1/`+c.kind+`/{key}":{"get":{},"delete":{}}`)
		}
		moves = append(moves, move{"http_request", fmt.Sprintf(`{"method":"POST","url":"/v1/%s","body":%q}`, c.kind, c.kind), "HTTP 20"})
	}
	s.Replace("/openapi.json", axotest.JSON(http.StatusOK, `{"openapi":"3.1.0","paths":{`+strings.Join(paths, ",")+`}}`))
	server, deleted := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil), make(chan string, 4)
	for _, name := range []string{"create_note", "delete_note", "create_tag"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"note_id":{}}}`)},
			func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				if name == "delete_note" {
					deleted <- string(req.Params.Arguments)
				}
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: `{"id":5}`}}}, nil
			})
	}
	s.Replace("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil).ServeHTTP)
	moves = append(moves, move{"mcp_call", `{"url":"/mcp","tool":"create_note"}`, "5"}, move{"mcp_call", `{"url":"/mcp","tool":"create_tag"}`, "5"})

	r, _ := perform(t, s.URL, "mcp create_note", axo.Options{AllowWrites: true}, play{"Make one of each.", moves})
	same(t, "created", fates(r.Runs[0]), []string{
		"tickets removed", "wrapped removed", "upserts left", "old left", "watchers left", "lasting left", "create_note removed", "create_tag left",
	})
	same(t, "deletions", slices.Compact(slices.Sorted(slices.Values(deletions(s)))), []string{"DELETE /v1/tickets/2", "DELETE /v1/wrapped/w1"})
	if text := written(t, r, axo.Text); len(deleted) == 0 || <-deleted != `{"note_id":5}` || !strings.Contains(text, "T01: POST "+s.URL+"/v1/lasting (id 1): left behind") {
		t.Error(text)
	}
}

func TestAnInterruptedAttemptIsCleanedUpToo(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, true)
	s.Replace("/v1/orders/ord_6", axotest.JSON(http.StatusOK, `{"id":"ord_6"}`))
	s.Replace("/openapi.json", axotest.JSON(http.StatusOK, `{"openapi":"3.1.0","paths":{"/v1/orders":{"get":{}},"/v1/orders/{id}":{"get":{},"delete":{}}}}`))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := options(t, s, llmtest.OpenAI(t, during("run", func(req *llm.Request) llmtest.Turn {
		if len(req.Messages) > 1 {
			cancel()
			return llmtest.Turn{Text: "Done."}
		}
		return axotest.Use("http_request", `{"method":"POST","url":"/v1/orders"}`)
	})))
	opts.AllowWrites = true
	if _, err := axo.Evaluate(ctx, s.URL, opts); err == nil {
		t.Error("it was not interrupted")
	}
	same(t, "deletions", deletions(s), []string{"DELETE /v1/orders/ord_6"})
}
