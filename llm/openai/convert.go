package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

// state keeps the reasoning of a turn that calls tools: servers that send it
// want it back until the calls are answered.
type state struct {
	Reasoning string `json:"openai_reasoning"`
}

func encode(req *llm.Request) sdk.ChatCompletionRequest {
	var chat sdk.ChatCompletionRequest
	if req.Seed != 0 {
		chat.Seed = new(int(req.Seed))
	}
	for _, tool := range req.Tools {
		chat.Tools = append(chat.Tools, sdk.Tool{Type: sdk.ToolTypeFunction, Function: &sdk.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: wire.Schema(tool),
		}})
	}
	if !wire.Blank(req.System) {
		chat.Messages = append(chat.Messages, sdk.ChatCompletionMessage{Role: sdk.ChatMessageRoleSystem, Content: req.System})
	}
	for _, m := range req.Messages {
		if m.Role == llm.Assistant {
			chat.Messages = append(chat.Messages, assistantMessage(m))
			continue
		}
		for _, r := range m.ToolResults {
			text := wire.Or(r.Text, wire.NoOutput)
			if r.IsError {
				text = "Error: " + text // the API has no flag for it
			}
			chat.Messages = append(chat.Messages, sdk.ChatCompletionMessage{Role: sdk.ChatMessageRoleTool, ToolCallID: r.CallID, Content: text})
		}
		if !wire.Blank(m.Text) {
			chat.Messages = append(chat.Messages, sdk.ChatCompletionMessage{Role: sdk.ChatMessageRoleUser, Content: m.Text})
		}
	}
	return chat
}

func assistantMessage(m llm.Message) sdk.ChatCompletionMessage {
	out := sdk.ChatCompletionMessage{Role: sdk.ChatMessageRoleAssistant, Content: m.Text}
	if len(m.ToolCalls) == 0 {
		out.Content = wire.Or(m.Text, wire.NoReply)
	}
	// Malformed arguments go back as {}: local servers parse them for the chat template.
	for _, call := range m.ToolCalls {
		out.ToolCalls = append(out.ToolCalls, sdk.ToolCall{ID: call.ID, Type: sdk.ToolTypeFunction, Function: sdk.FunctionCall{
			Name: wire.CallName(call), Arguments: string(wire.Arguments(call)),
		}})
	}
	var s state
	if json.Unmarshal(m.State, &s) == nil {
		out.ReasoningContent = s.Reasoning
	}
	return out
}

// normalize reports whether a reply holds a message, and quotes tool arguments
// that a server sent as bare JSON, on which the SDK would fail.
func normalize(body []byte) ([]byte, bool) {
	var reply struct {
		Choices []struct {
			Message *struct {
				Calls []struct {
					Function struct{ Arguments json.RawMessage }
				} `json:"tool_calls"`
			}
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 || reply.Choices[0].Message == nil {
		return body, false
	}
	var out []byte
	for _, call := range reply.Choices[0].Message.Calls {
		raw := call.Function.Arguments
		if len(raw) == 0 || raw[0] == '"' || raw[0] == 'n' {
			continue
		}
		for {
			before, after, found := bytes.Cut(body, []byte(`"arguments"`))
			if !found {
				break
			}
			value := bytes.TrimLeft(after, ": \t\r\n")
			out = append(out, body[:len(before)+len(`"arguments"`)]...)
			body = after
			if rest, ok := bytes.CutPrefix(value, raw); ok {
				quoted, _ := json.Marshal(string(raw)) // a string always marshals
				out, body = append(append(out, ':'), quoted...), rest
				break
			}
		}
	}
	return append(out, body...), true
}

// decode reads a reply that normalize has accepted.
func decode(reply sdk.ChatCompletionResponse) *llm.Response {
	choice := reply.Choices[0]
	m := choice.Message
	text := m.Content
	for _, part := range m.MultiContent {
		text += part.Text
	}
	turn := llm.Message{Role: llm.Assistant, Text: cmp.Or(withoutThinking(text), m.Refusal)}
	for _, call := range m.ToolCalls {
		turn.ToolCalls = append(turn.ToolCalls, wire.Call(call.ID, call.Function.Name, call.Function.Arguments))
	}
	if m.ReasoningContent != "" && len(turn.ToolCalls) > 0 {
		turn.State, _ = json.Marshal(state{m.ReasoningContent}) // a string always marshals
	}
	resp := &llm.Response{Model: reply.Model, Message: turn}
	resp.Usage.Output = reply.Usage.CompletionTokens
	if details := reply.Usage.PromptTokensDetails; details != nil {
		resp.Usage.CacheRead = details.CachedTokens
	}
	resp.Usage.Input = max(0, reply.Usage.PromptTokens-resp.Usage.CacheRead)
	switch {
	case m.Refusal != "" || choice.FinishReason == sdk.FinishReasonContentFilter:
		resp.Stop = llm.StopRefusal
	case choice.FinishReason == sdk.FinishReasonLength:
		resp.Stop = llm.StopLength
	}
	return resp
}

// withoutThinking drops the reasoning with which a local model opens its text
// when its server does not split it off.
func withoutThinking(text string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "<think>")
	if !ok {
		return text
	}
	_, answer, _ := strings.Cut(rest, "</think>")
	return strings.TrimSpace(answer)
}
