// Package llmtest runs loopback servers that speak a model provider's wire
// format from a script, so that tests drive the real adapters. Each server
// refuses, with a 400 and a test failure, what the provider's API refuses.
package llmtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/readiness/readiness/llm"
)

// Key is the API key that [Server.Model] sends. A server accepts any, or none.
const Key = "sk-scripted-0123456789abcdef"

// ModelName is the model that [Server.Model] asks for.
const ModelName = "scripted"

// A Script answers a request, as decoded from the wire. Calls to it never
// overlap, so it may keep state without a lock.
type Script func(req *llm.Request) Turn

// A Turn is what a server answers.
type Turn struct {
	Text string
	// ToolCalls get ids where they have none. A call with Malformed set is sent
	// with that text for arguments.
	ToolCalls []llm.ToolCall
	// Thinking is sent as the provider's reasoning, and must come back with the calls.
	Thinking string
	// Stop defaults to what the turn implies.
	Stop llm.Stop
	// Usage defaults to a token for every four bytes each way.
	Usage llm.Usage

	// Status, such as 429, sends an error with Text for its message.
	Status int
	// RetryAfter is that header of an error. Without it the client is told to
	// come back in a millisecond.
	RetryAfter string
	// Raw replaces the whole body.
	Raw string
}

// Turns returns a script that plays turns in order, and then repeats the last.
func Turns(turns ...Turn) Script {
	return func(*llm.Request) Turn {
		turn := turns[0]
		if len(turns) > 1 {
			turns = turns[1:]
		}
		return turn
	}
}

// A Server is one scripted provider. It closes with its test.
type Server struct {
	// URL is the base URL to give the provider's adapter.
	URL string

	t       testing.TB
	script  Script
	dialect dialect
	model   llm.Model

	mu       sync.Mutex
	bodies   []string
	calls    int
	thinking map[string]string // by the id of the turn's first call
}

// A dialect is one provider's wire format.
type dialect struct {
	path    string
	decode  func(h http.Header, body []byte) (*conversation, error)
	encode  func(model string, turn Turn) object
	failure func(message string) object
}

type object = map[string]any

// A conversation is a decoded request.
type conversation struct {
	llm.Request
	model    string
	thinking map[string]string // as sent back, by the id of the turn's first call
}

func start(t testing.TB, script Script, d dialect, base string, adapter func(url string, c *http.Client) (llm.Model, error)) *Server {
	t.Helper()
	s := &Server{t: t, script: script, dialect: d, thinking: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+d.path, s.serve)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + base
	var err error
	if s.model, err = adapter(s.URL, server.Client()); err != nil {
		t.Fatal(err)
	}
	return s
}

// Model returns the real adapter, pointed at the server. It reads nothing from
// the environment.
func (s *Server) Model() llm.Model { return s.model }

// Bodies returns the body of every request so far, in order of arrival.
func (s *Server) Bodies() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	turn, model := s.play(r.Header, body)
	w.Header().Set("Content-Type", "application/json")
	reply := s.dialect.encode(model, turn)
	if turn.Status != 0 && turn.Status != http.StatusOK {
		if turn.RetryAfter != "" {
			w.Header().Set("Retry-After", turn.RetryAfter)
		} else {
			w.Header().Set("Retry-After-Ms", "1")
		}
		w.WriteHeader(turn.Status)
		if turn.Text == "" {
			turn.Text = http.StatusText(turn.Status)
		}
		reply = s.dialect.failure(turn.Text)
	}
	if turn.Raw != "" {
		_, _ = io.WriteString(w, turn.Raw)
		return
	}
	data, err := json.Marshal(reply)
	if err != nil {
		s.t.Errorf("llmtest: the script's turn cannot be sent (use Malformed for bad arguments): %v", err)
	}
	_, _ = w.Write(data)
}

func (s *Server) play(h http.Header, body []byte) (turn Turn, model string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bodies = append(s.bodies, string(body))
	c, err := s.dialect.decode(h, body)
	if err == nil {
		err = s.validate(c)
	}
	if err != nil {
		s.t.Errorf("llmtest: the real API would refuse this request: %v", err)
		return Turn{Status: http.StatusBadRequest, Text: err.Error()}, ""
	}
	turn = s.script(&c.Request)
	turn.ToolCalls = slices.Clone(turn.ToolCalls)
	written := len(turn.Text)
	for i := range turn.ToolCalls {
		call := &turn.ToolCalls[i]
		if s.calls++; call.ID == "" {
			call.ID = fmt.Sprintf("scripted_%d", s.calls)
		}
		if len(call.Arguments) == 0 {
			call.Arguments = json.RawMessage(`{}`)
		}
		written += len(call.Arguments)
	}
	if len(turn.ToolCalls) > 0 && turn.Thinking != "" {
		s.thinking[turn.ToolCalls[0].ID] = turn.Thinking
	}
	if turn.Stop == "" {
		if turn.Stop = llm.StopEnd; len(turn.ToolCalls) > 0 {
			turn.Stop = llm.StopToolUse
		}
	}
	if turn.Usage == (llm.Usage{}) {
		turn.Usage = llm.Usage{Input: len(body)/4 + 1, Output: written/4 + 1}
	}
	return turn, c.model
}

// validate applies the rules that the providers share.
func (s *Server) validate(c *conversation) error {
	if c.model == "" || len(c.Messages) == 0 {
		return errors.New("model and messages are required")
	}
	for _, tool := range c.Tools {
		var schema struct{ Type string }
		if json.Unmarshal(tool.Schema, &schema) != nil || schema.Type != "object" || !toolName().MatchString(tool.Name) {
			return fmt.Errorf("tool %q needs a plain name and a schema of type object", tool.Name)
		}
	}
	waiting, seen := map[string]bool{}, map[string]bool{}
	for i, m := range c.Messages {
		for _, r := range m.ToolResults {
			if !waiting[r.CallID] {
				return fmt.Errorf("message %d answers %q, which the turn before did not call", i, r.CallID)
			}
			delete(waiting, r.CallID)
		}
		if len(waiting) > 0 {
			return fmt.Errorf("message %d leaves tool calls unanswered", i)
		}
		for _, call := range m.ToolCalls {
			if call.ID == "" || seen[call.ID] || !toolName().MatchString(call.Name) {
				return fmt.Errorf("message %d: a tool call needs a unique id and a plain name", i)
			}
			if c.thinking[call.ID] != s.thinking[call.ID] {
				return fmt.Errorf("message %d does not return its thinking unchanged", i)
			}
			waiting[call.ID], seen[call.ID] = true, true
		}
	}
	if len(waiting) > 0 {
		return errors.New("the last message leaves tool calls unanswered")
	}
	return nil
}

var toolName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`) })
