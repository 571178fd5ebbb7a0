// Package wire holds what the model adapters share: the rules of a
// conversation, and HTTP with one retry policy and no key in its errors.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/llm"
)

// Providers reject blank content, so a blank turn or result is sent as these.
const (
	NoReply  = "(no reply)"
	NoOutput = "(no output)"
)

// Or returns text, or fallback if text is blank.
func Or(text, fallback string) string {
	if Blank(text) {
		return fallback
	}
	return text
}

// Blank reports whether text is nothing but white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Generate is an adapter's Generate around send, its exchange with the provider.
func (e *Endpoint) Generate(ctx context.Context, req *llm.Request, send llm.Func) (*llm.Response, error) {
	if err := validate(req); err != nil {
		return nil, e.Error(e.adapter, err)
	}
	resp, err := send(ctx, req)
	if err != nil {
		return nil, e.Error(e.adapter, err)
	}
	resp.Model = cmp.Or(resp.Model, e.model)
	normalize(req, resp)
	return resp, nil
}

// validate finds what every provider would reject, before it is sent.
func validate(req *llm.Request) error {
	switch {
	case req == nil || len(req.Messages) == 0:
		return errors.New("the request has no messages")
	case req.MaxTokens < 0:
		return errors.New("MaxTokens is negative")
	case req.Messages[len(req.Messages)-1].Role != llm.User:
		return errors.New("the last message must be the user's")
	}
	for i, tool := range req.Tools {
		switch {
		case !isName(tool.Name):
			return fmt.Errorf("tool name %q is not 1 to 64 letters, digits, _ and -", tool.Name)
		case slices.ContainsFunc(req.Tools[:i], func(t llm.Tool) bool { return t.Name == tool.Name }):
			return fmt.Errorf("two tools are named %q", tool.Name)
		case len(tool.Schema) > 0 && !isObject(tool.Schema):
			return fmt.Errorf("the schema of tool %q is not a JSON object", tool.Name)
		}
	}
	var waiting []llm.ToolCall
	for i, m := range req.Messages {
		if err := validateMessage(m, waiting); err != nil {
			return fmt.Errorf("message %d %w", i, err)
		}
		waiting = m.ToolCalls
	}
	return nil
}

func validateMessage(m llm.Message, waiting []llm.ToolCall) error {
	switch {
	case m.Role != llm.User && m.Role != llm.Assistant:
		return fmt.Errorf("has the unknown role %q", m.Role)
	case m.Role == llm.User && len(m.ToolCalls) > 0:
		return errors.New("is the user's, but holds tool calls")
	case m.Role == llm.Assistant && len(m.ToolResults) > 0:
		return errors.New("is the assistant's, but holds tool results")
	case m.Role == llm.User && Blank(m.Text) && len(m.ToolResults) == 0:
		return errors.New("is empty")
	}
	for _, call := range waiting {
		if !slices.ContainsFunc(m.ToolResults, func(r llm.ToolResult) bool { return r.CallID == call.ID }) {
			return fmt.Errorf("has no result for tool call %q", call.ID)
		}
	}
	if len(m.ToolResults) != len(waiting) {
		return fmt.Errorf("has %d tool results for %d calls", len(m.ToolResults), len(waiting))
	}
	return nil
}

// Schema returns a tool's schema with the two members that providers insist on.
func Schema(tool llm.Tool) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(tool.Schema, &members) != nil || members == nil {
		members = map[string]json.RawMessage{}
	}
	if members["type"] != nil && members["properties"] != nil {
		return tool.Schema
	}
	members["type"] = json.RawMessage(`"object"`)
	if members["properties"] == nil {
		members["properties"] = json.RawMessage(`{}`)
	}
	schema, _ := json.Marshal(members) // every value has just been parsed
	return schema
}

// Arguments returns a call's arguments as they can be sent back.
func Arguments(call llm.ToolCall) json.RawMessage {
	if isObject(call.Arguments) {
		return call.Arguments
	}
	return json.RawMessage(`{}`)
}

// Call makes a tool call of what a model wrote.
func Call(id, name, arguments string) llm.ToolCall {
	call := llm.ToolCall{ID: id, Name: name, Arguments: json.RawMessage(`{}`)}
	switch trimmed := strings.TrimSpace(arguments); {
	case isObject([]byte(trimmed)):
		call.Arguments = json.RawMessage(trimmed)
	case trimmed != "" && trimmed != "null":
		call.Malformed = arguments
	}
	return call
}

// normalize makes a response keep the promises of package llm, whatever the
// server sent: calls only with StopToolUse, and each with an id of its own.
func normalize(req *llm.Request, resp *llm.Response) {
	calls := resp.Message.ToolCalls
	switch {
	case resp.Stop == llm.StopLength || resp.Stop == llm.StopRefusal:
		resp.Message.ToolCalls, resp.Message.State = nil, nil
		return
	case len(calls) == 0:
		resp.Stop = llm.StopEnd
		return
	}
	resp.Stop = llm.StopToolUse
	MakeIDsUnique(req, calls)
}

// MakeIDsUnique gives a new id to each call whose own is missing or was used before.
func MakeIDsUnique(req *llm.Request, calls []llm.ToolCall) {
	used := map[string]bool{"": true}
	for _, m := range req.Messages {
		for _, call := range m.ToolCalls {
			used[call.ID] = true
		}
	}
	next := len(used)
	for i := range calls {
		for ; used[calls[i].ID]; next++ {
			calls[i].ID = "call_" + strconv.Itoa(next)
		}
		used[calls[i].ID] = true
	}
}

// CallName returns a call's name as it can be sent back: a model may invent a
// name that its own API then refuses.
func CallName(call llm.ToolCall) string {
	if isName(call.Name) {
		return call.Name
	}
	return "unknown_tool"
}

func isObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}

func isName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return s != "" && len(s) <= 64 && strings.Trim(s, allowed) == ""
}
