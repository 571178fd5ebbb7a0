package llmtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/anthropic"
)

// Anthropic starts a server that speaks the Messages API.
func Anthropic(t testing.TB, s Script) *Server {
	t.Helper()
	d := dialect{path: "/v1/messages", decode: decodeMessages, encode: encodeMessage, failure: func(message string) object {
		return object{"type": "error", "error": object{"type": "api_error", "message": message}}
	}}
	return start(t, s, d, "", func(url string, c *http.Client) (llm.Model, error) {
		return anthropic.New(ModelName, anthropic.Options{APIKey: Key, BaseURL: url, HTTPClient: c})
	})
}

type block struct {
	Type, Text, ID, Name, Thinking, Signature string

	Input   json.RawMessage
	Content []block
	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
}

func signature(thinking string) string { return fmt.Sprintf("signed:%x", thinking) }

func decodeMessages(h http.Header, body []byte) (*conversation, error) {
	var in struct {
		Model     string
		MaxTokens *int `json:"max_tokens"`
		System    []block
		Messages  []struct {
			Role    llm.Role
			Content []block
		}
		Tools []struct {
			Name, Description string
			Schema            json.RawMessage `json:"input_schema"`
		}
	}
	switch err := json.Unmarshal(body, &in); {
	case err != nil:
		return nil, err
	case h.Get("Anthropic-Version") == "":
		return nil, errors.New("the anthropic-version header is required")
	case in.MaxTokens == nil:
		return nil, errors.New("max_tokens is required")
	case bytes.Count(body, []byte(`"cache_control":{`)) > 4:
		return nil, errors.New("at most 4 blocks may have cache_control")
	}
	c := &conversation{model: in.Model, thinking: map[string]string{}}
	c.MaxTokens = *in.MaxTokens
	var err error
	if c.System, err = blockText(in.System); err != nil {
		return nil, fmt.Errorf("system: %w", err)
	}
	for _, tool := range in.Tools {
		c.Tools = append(c.Tools, llm.Tool(tool))
	}
	for i, m := range in.Messages {
		if err := c.addBlocks(m.Role, m.Content); err != nil {
			return nil, fmt.Errorf("message %d: %w", i, err)
		}
	}
	return c, nil
}

func (c *conversation) addBlocks(role llm.Role, blocks []block) error {
	if len(blocks) == 0 || role != llm.User && role != llm.Assistant {
		return errors.New("a message needs content, and the role user or assistant")
	}
	m := llm.Message{Role: role}
	thinking := ""
	for i, b := range blocks {
		var text string
		var err error
		switch {
		case b.Type == "text":
			text, err = blockText(blocks[i : i+1])
			m.Text += text
		case b.Type == "tool_result" && role == llm.User && m.Text == "":
			text, err = blockText(b.Content)
			m.ToolResults = append(m.ToolResults, llm.ToolResult{CallID: b.CallID, Text: text, IsError: b.IsError})
		case b.Type == "tool_use" && role == llm.Assistant && bytes.HasPrefix(b.Input, []byte("{")):
			m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: b.ID, Name: b.Name, Arguments: b.Input})
		case b.Type == "thinking" && role == llm.Assistant && i == 0 && len(blocks) > 1 && b.Signature == signature(b.Thinking):
			thinking = b.Thinking
		default:
			err = fmt.Errorf("block %d, of type %q, is misplaced or malformed", i, b.Type)
		}
		if err != nil {
			return err
		}
	}
	c.add(m, thinking)
	return nil
}

func (c *conversation) add(m llm.Message, thinking string) {
	if len(m.ToolCalls) > 0 {
		c.thinking[m.ToolCalls[0].ID] = thinking
	}
	c.Messages = append(c.Messages, m)
}

func blockText(blocks []block) (string, error) {
	var text strings.Builder
	for _, b := range blocks {
		if strings.TrimSpace(b.Text) == "" {
			return "", errors.New("a text block must not be blank")
		}
		text.WriteString(b.Text)
	}
	return text.String(), nil
}

func encodeMessage(model string, turn Turn) object {
	content := []object{}
	if turn.Thinking != "" {
		content = append(content, object{"type": "thinking", "thinking": turn.Thinking, "signature": signature(turn.Thinking)})
	}
	if turn.Text != "" {
		content = append(content, object{"type": "text", "text": turn.Text})
	}
	for _, call := range turn.ToolCalls {
		use := object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Arguments}
		if call.Malformed != "" {
			use["input"] = call.Malformed
		}
		content = append(content, use)
	}
	stops := map[llm.Stop]string{llm.StopEnd: "end_turn", llm.StopToolUse: "tool_use", llm.StopLength: "max_tokens", llm.StopRefusal: "refusal"}
	return object{
		"id": "msg_scripted", "type": "message", "role": "assistant", "model": model,
		"content": content, "stop_reason": stops[turn.Stop],
		"usage": object{
			"input_tokens": turn.Usage.Input, "output_tokens": turn.Usage.Output,
			"cache_read_input_tokens": turn.Usage.CacheRead, "cache_creation_input_tokens": turn.Usage.CacheWrite,
		},
	}
}
