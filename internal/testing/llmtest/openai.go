package llmtest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/openai"
)

// OpenAI starts a server that speaks the Chat Completions API. Its script sees
// a run of tool messages, and the user message after them, as one message.
func OpenAI(t testing.TB, s Script) *Server {
	t.Helper()
	d := dialect{path: "/v1/chat/completions", decode: decodeChat, encode: encodeChat, failure: func(message string) object {
		return object{"error": object{"message": message, "type": "api_error", "param": nil, "code": nil}}
	}}
	return start(t, s, d, "/v1", func(url string, c *http.Client) (llm.Model, error) {
		return openai.New(ModelName, openai.Options{APIKey: Key, BaseURL: url, HTTPClient: c})
	})
}

type chatMessage struct {
	Role, Content string

	Reasoning string `json:"reasoning_content"`
	CallID    string `json:"tool_call_id"`
	Calls     []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

func decodeChat(_ http.Header, body []byte) (*conversation, error) {
	var in struct {
		Model    string
		Seed     int64
		OldLimit int `json:"max_tokens"`
		NewLimit int `json:"max_completion_tokens"`
		Messages []chatMessage
		Tools    []struct {
			Function struct {
				Name, Description string
				Schema            json.RawMessage `json:"parameters"`
			}
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, err
	}
	if in.OldLimit != 0 && in.NewLimit != 0 {
		return nil, errors.New("only one token limit may be set")
	}
	c := &conversation{model: in.Model, thinking: map[string]string{}}
	c.Seed, c.MaxTokens = in.Seed, in.OldLimit+in.NewLimit
	for _, tool := range in.Tools {
		c.Tools = append(c.Tools, llm.Tool(tool.Function))
	}
	for i, m := range in.Messages {
		if err := c.addChat(m, i > 0 && in.Messages[i-1].Role == "tool"); err != nil {
			return nil, fmt.Errorf("message %d: %w", i, err)
		}
	}
	return c, nil
}

func (c *conversation) addChat(in chatMessage, afterTool bool) error {
	if in.Content == "" && len(in.Calls) == 0 {
		return errors.New("content is required")
	}
	switch in.Role {
	case "system":
		c.System += in.Content
	case "assistant":
		m := llm.Message{Role: llm.Assistant, Text: in.Content}
		for _, call := range in.Calls {
			if call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
				return errors.New("a tool call needs the type function, and JSON for arguments")
			}
			m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
		}
		c.add(m, in.Reasoning)
	case "user", "tool":
		if !afterTool {
			c.add(llm.Message{Role: llm.User}, "")
		}
		m := &c.Messages[len(c.Messages)-1]
		if in.Role == "user" {
			m.Text = in.Content
			break
		}
		text, failed := strings.CutPrefix(in.Content, "Error: ")
		m.ToolResults = append(m.ToolResults, llm.ToolResult{CallID: in.CallID, Text: text, IsError: failed})
	default:
		return fmt.Errorf("unknown role %q", in.Role)
	}
	return nil
}

func encodeChat(model string, turn Turn) object {
	message := object{"role": "assistant", "content": nil}
	if turn.Text != "" {
		message["content"] = turn.Text
	}
	if turn.Thinking != "" {
		message["reasoning_content"] = turn.Thinking
	}
	var calls []object
	for _, call := range turn.ToolCalls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{
			"name": call.Name, "arguments": cmp.Or(call.Malformed, string(call.Arguments)),
		}})
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	stops := map[llm.Stop]string{llm.StopEnd: "stop", llm.StopToolUse: "tool_calls", llm.StopLength: "length", llm.StopRefusal: "content_filter"}
	u := turn.Usage
	prompt := u.Input + u.CacheRead + u.CacheWrite
	return object{
		"id": "chatcmpl-scripted", "object": "chat.completion", "model": model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": stops[turn.Stop]}},
		"usage": object{
			"prompt_tokens": prompt, "completion_tokens": u.Output, "total_tokens": prompt + u.Output,
			"prompt_tokens_details": object{"cached_tokens": u.CacheRead},
		},
	}
}
