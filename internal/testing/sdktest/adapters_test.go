package sdktest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/anthropic"
	"github.com/readiness/readiness/llm/openai"
)

func TestMain(m *testing.M) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"} {
		_ = os.Unsetenv(name)
	}
	os.Exit(m.Run())
}

type provider struct {
	env   string
	serve func(testing.TB, llmtest.Script) *llmtest.Server
	open  func(model string, opts anthropic.Options) (llm.Model, error)
}

// eachProvider holds both adapters to the same promises.
func eachProvider(t *testing.T, test func(*testing.T, provider)) {
	for _, p := range []provider{
		{"ANTHROPIC", llmtest.Anthropic, anthropic.New},
		{"OPENAI", llmtest.OpenAI, func(model string, o anthropic.Options) (llm.Model, error) {
			return openai.New(model, openai.Options{APIKey: o.APIKey, BaseURL: o.BaseURL, MaxRetries: o.MaxRetries, Timeout: o.Timeout})
		}},
	} {
		t.Run(p.env, func(t *testing.T) { test(t, p) })
	}
}

func question() *llm.Request {
	return &llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Hello?"}}}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func listen(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func TestToolLoop(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		calls := []llm.ToolCall{
			{ID: "a", Name: "find", Arguments: json.RawMessage(`{"id":9007199254740993}`)},
			{ID: "b", Name: "find", Arguments: json.RawMessage(`{}`)},
		}
		usage := llm.Usage{Input: 7, Output: 5, CacheRead: 90}
		var seen *llm.Request
		server := p.serve(t, func(req *llm.Request) llmtest.Turn {
			if seen = req; len(req.Messages) == 1 {
				return llmtest.Turn{Text: "Looking.", Thinking: "Two at once.", ToolCalls: calls, Usage: usage}
			}
			return llmtest.Turn{Text: "Done."}
		})
		req := question()
		req.System, req.MaxTokens = "Be brief.", 64000
		req.Tools = []llm.Tool{{Name: "find", Description: "Finds.", Schema: json.RawMessage(`{"type":"object","properties":{"id":{"type":"integer"}},"additionalProperties":false}`)}}
		first := must(server.Model().Generate(t.Context(), req))
		if first.Stop != llm.StopToolUse || first.Usage != usage || first.Model != llmtest.ModelName {
			t.Errorf("first turn: %+v", first)
		}
		var stored llm.Message // as a resumed run would have it
		if err := json.Unmarshal(must(json.Marshal(first.Message)), &stored); err != nil {
			t.Fatal(err)
		}
		req.Messages = append(req.Messages, stored, llm.Message{Role: llm.User, Text: "Go on.", ToolResults: []llm.ToolResult{
			{CallID: "a", Text: "found"}, {CallID: "b", Text: "no id", IsError: true},
		}})
		last := must(server.Model().Generate(t.Context(), req))
		if last.Stop != llm.StopEnd || last.Message.Text != "Done." {
			t.Errorf("last turn: %+v", last)
		}
		req.Messages[1] = llm.Message{Role: llm.Assistant, Text: "Looking.", ToolCalls: calls}
		if diff := cmp.Diff(req, seen); diff != "" {
			t.Errorf("the server saw another request:\n%s", diff)
		}
	})
}

// Whatever a model writes must be fit to send back, or the conversation ends there.
func TestOddTurnsCanBeSentBack(t *testing.T) {
	call := []llm.ToolCall{{Name: "find"}}
	tests := map[string]struct {
		turn      llmtest.Turn
		stop      llm.Stop
		calls     int
		malformed bool
	}{
		"empty":           {turn: llmtest.Turn{}, stop: llm.StopEnd},
		"only thinking":   {turn: llmtest.Turn{Thinking: "Hm."}, stop: llm.StopEnd},
		"cut in a call":   {turn: llmtest.Turn{ToolCalls: call, Stop: llm.StopLength}, stop: llm.StopLength},
		"refused":         {turn: llmtest.Turn{ToolCalls: call, Stop: llm.StopRefusal}, stop: llm.StopRefusal},
		"calls, yet end":  {turn: llmtest.Turn{Text: " \n", ToolCalls: call, Stop: llm.StopEnd}, stop: llm.StopToolUse, calls: 1},
		"use, yet none":   {turn: llmtest.Turn{Text: "Hi", Stop: llm.StopToolUse}, stop: llm.StopEnd},
		"one id twice":    {turn: llmtest.Turn{ToolCalls: []llm.ToolCall{{ID: "x", Name: "find"}, {ID: "x", Name: "find"}}}, stop: llm.StopToolUse, calls: 2},
		"invented name":   {turn: llmtest.Turn{ToolCalls: []llm.ToolCall{{Name: "tools.find it"}}}, stop: llm.StopToolUse, calls: 1},
		"broken JSON":     {turn: llmtest.Turn{ToolCalls: []llm.ToolCall{{Name: "find", Malformed: `{"id":`}}}, stop: llm.StopToolUse, calls: 1, malformed: true},
		"array arguments": {turn: llmtest.Turn{ToolCalls: []llm.ToolCall{{Name: "find", Arguments: json.RawMessage(`[1]`)}}}, stop: llm.StopToolUse, calls: 1, malformed: true},
	}
	eachProvider(t, func(t *testing.T, p provider) {
		for name, tt := range tests {
			t.Run(name, func(t *testing.T) {
				model := p.serve(t, llmtest.Turns(tt.turn)).Model()
				req := question()
				req.Tools = []llm.Tool{{Name: "find"}}
				for range 3 {
					resp := must(model.Generate(t.Context(), req))
					if resp.Stop != tt.stop || len(resp.Message.ToolCalls) != tt.calls {
						t.Fatalf("got %+v", resp)
					}
					next := llm.Message{Role: llm.User, Text: "Go on."}
					for _, c := range resp.Message.ToolCalls {
						if string(c.Arguments) != "{}" || (c.Malformed != "") != tt.malformed {
							t.Errorf("got the call %+v", c)
						}
						next.ToolResults = append(next.ToolResults, llm.ToolResult{CallID: c.ID})
					}
					req.Messages = append(req.Messages, resp.Message, next)
				}
			})
		}
	})
}

func TestRetries(t *testing.T) {
	ok := llmtest.Turn{Text: "Hi"}
	tests := map[string]struct {
		turns            []llmtest.Turn
		retries          int
		requests, status int
	}{
		"429 then fine":    {turns: []llmtest.Turn{{Status: 429, RetryAfter: "0"}, ok}, requests: 2},
		"a date gone by":   {turns: []llmtest.Turn{{Status: 429, RetryAfter: "Mon, 01 Jan 2001 00:00:00 GMT"}, ok}, requests: 2},
		"5xx then fine":    {turns: []llmtest.Turn{{Status: 500}, {Status: 529}, {Status: 502, Raw: "<html>"}, ok}, requests: 4},
		"never recovers":   {turns: []llmtest.Turn{{Status: 503}}, requests: 5, status: 503},
		"retries off":      {turns: []llmtest.Turn{{Status: 503}}, retries: -1, requests: 1, status: 503},
		"an hour's wait":   {turns: []llmtest.Turn{{Status: 429, RetryAfter: "3600"}, ok}, requests: 1, status: 429},
		"an endless wait":  {turns: []llmtest.Turn{{Status: 429, RetryAfter: "1e300"}, ok}, requests: 1, status: 429},
		"no credit":        {turns: []llmtest.Turn{{Status: 429, Raw: `{"error":{"code":"insufficient_quota"}}`}, ok}, requests: 1, status: 429},
		"our own mistake":  {turns: []llmtest.Turn{{Status: 400}, ok}, requests: 1, status: 400},
		"an unknown model": {turns: []llmtest.Turn{{Status: 404}, ok}, requests: 1, status: 404},
	}
	eachProvider(t, func(t *testing.T, p provider) {
		for name, tt := range tests {
			server := p.serve(t, llmtest.Turns(tt.turns...))
			_, err := must(p.open("m", anthropic.Options{BaseURL: server.URL, MaxRetries: tt.retries})).Generate(t.Context(), question())
			refusal := new(llm.StatusError)
			bodies := server.Bodies()
			if errors.As(err, &refusal) != (err != nil) || refusal.Status != tt.status || len(bodies) != tt.requests || bodies[0] != bodies[len(bodies)-1] {
				t.Errorf("%s: %d requests, error %v", name, len(bodies), err)
			}
		}
	})
}

func TestRetryAfterIsWaitedOutUntilTheContextEnds(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		ctx, cancel := context.WithCancel(t.Context())
		server := p.serve(t, func(*llm.Request) llmtest.Turn {
			time.AfterFunc(600*time.Millisecond, cancel) // longer than the first backoff
			return llmtest.Turn{Status: 429, RetryAfter: "60"}
		})
		t.Parallel()
		if _, err := server.Model().Generate(ctx, question()); !errors.Is(err, context.Canceled) || len(server.Bodies()) != 1 {
			t.Errorf("%d requests, error %v", len(server.Bodies()), err)
		}
	})
}

func TestBrokenConnectionIsRetriedAndAStallIsNot(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		t.Parallel()
		var requests atomic.Int32
		url := listen(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if requests.Add(1) == 1 {
				w.Header().Set("Content-Length", "100")
				return
			}
			<-r.Context().Done()
		})
		_, err := must(p.open("m", anthropic.Options{BaseURL: url, Timeout: time.Second})).Generate(t.Context(), question())
		if !errors.Is(err, context.DeadlineExceeded) || requests.Load() != 2 {
			t.Errorf("%d requests, error %v", requests.Load(), err)
		}
	})
}

func TestMalformedReplies(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		for raw, want := range map[string]string{
			"<html>Welcome":                       "not JSON",
			`{"content":[`:                        "not JSON",
			"null":                                "no message",
			"{}":                                  "no message",
			`{"choices":[],"content":[]}`:         "no message",
			`{"choices":[{}],"content":null}`:     "no message",
			`{"error":{"message":"no upstream"}}`: "no upstream",
			"[1]":                                 "",
			strings.Repeat(" ", 17<<20):           "larger than 16 MiB",
		} {
			_, err := p.serve(t, llmtest.Turns(llmtest.Turn{Raw: raw})).Model().Generate(t.Context(), question())
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%.40q: got %v, want %q", raw, err, want)
			}
		}
	})
}

func TestKeyNeverAppearsInAnError(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		for _, turn := range []llmtest.Turn{
			{Status: 401, Text: "Incorrect key " + llmtest.Key},
			{Status: 403, Raw: strings.Repeat("x", 385) + llmtest.Key},
			{Raw: "echo \x1b[2J" + llmtest.Key},
			{Raw: `{"error":"` + llmtest.Key + `"}`},
		} {
			_, err := p.serve(t, llmtest.Turns(turn)).Model().Generate(t.Context(), question())
			var refusal *llm.StatusError
			errors.As(err, &refusal)
			text := fmt.Sprintf("%v %+v", err, refusal)
			if !strings.Contains(text, "[redacted]") || strings.Contains(text, llmtest.Key[:8]) || strings.Contains(text, "\x1b") {
				t.Errorf("got %q", text)
			}
		}
	})
}

func TestRedirectIsNotFollowed(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		other := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("the key went to another server") })
		url := listen(t, http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP)
		_, err := must(p.open("m", anthropic.Options{BaseURL: url, APIKey: "secret"})).Generate(t.Context(), question())
		if err == nil || !strings.Contains(err.Error(), "redirects are not followed") {
			t.Errorf("got %v", err)
		}
	})
}

func TestSettings(t *testing.T) {
	eachProvider(t, func(t *testing.T, p provider) {
		for _, tt := range []struct {
			model string
			opts  anthropic.Options
			want  string
		}{
			{"m", anthropic.Options{}, "no API key: set " + p.env + "_API_KEY"},
			{" ", anthropic.Options{APIKey: "secret"}, "no model"},
			{"m", anthropic.Options{APIKey: "secret\nsecret"}, p.env + "_API_KEY"},
			{"m", anthropic.Options{BaseURL: "localhost:11434"}, p.env + "_BASE_URL"},
			{"m", anthropic.Options{BaseURL: "https://a:secret@llm.example"}, p.env + "_BASE_URL"},
		} {
			if _, err := p.open(tt.model, tt.opts); err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%+v: got %v, want %q", tt.opts, err, tt.want)
			}
		}

		t.Setenv(p.env+"_BASE_URL", listen(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, "sent <%s%s>", r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		}))
		for want, key := range map[string]string{"sent <> (no key was sent: set " + p.env: "", "sent <abc> (check " + p.env: " abc\r\n"} {
			t.Setenv(p.env+"_API_KEY", key)
			if _, err := must(p.open("m", anthropic.Options{})).Generate(t.Context(), question()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestBadConversationsAreNotSent(t *testing.T) {
	user := llm.Message{Role: llm.User, Text: "Hi"}
	calls := llm.Message{Role: llm.Assistant, ToolCalls: []llm.ToolCall{{ID: "a", Name: "find"}}}
	answer := llm.Message{Role: llm.User, ToolResults: []llm.ToolResult{{CallID: "a"}}}
	eachProvider(t, func(t *testing.T, p provider) {
		server := p.serve(t, llmtest.Turns(llmtest.Turn{}))
		for want, req := range map[string]*llm.Request{
			"no messages":                 nil,
			"must be the user's":          {Messages: []llm.Message{user, calls}},
			`no result for tool call "a"`: {Messages: []llm.Message{user, calls, user}},
			"1 tool results for 0 calls":  {Messages: []llm.Message{answer}},
			"is empty":                    {Messages: []llm.Message{{Role: llm.User}}},
			"unknown role":                {Messages: []llm.Message{{Role: "system", Text: "x"}, user}},
			`tool name "a b"`:             {Messages: []llm.Message{user}, Tools: []llm.Tool{{Name: "a b"}}},
			"two tools":                   {Messages: []llm.Message{user}, Tools: []llm.Tool{{Name: "a"}, {Name: "a"}}},
			"not a JSON object":           {Messages: []llm.Message{user}, Tools: []llm.Tool{{Name: "a", Schema: json.RawMessage("{")}}},
		} {
			if _, err := server.Model().Generate(t.Context(), req); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if n := len(server.Bodies()); n > 0 {
			t.Errorf("%d requests were sent", n)
		}
	})
}
