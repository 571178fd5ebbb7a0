package openai

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

// state keeps what servers want back with a turn that calls tools.
type state struct {
	Reasoning string `json:"openai_reasoning,omitempty"`
	// Extras holds each call's extra_content by its id. Gemini signs its thoughts there.
	Extras map[string]json.RawMessage `json:"openai_extra_content,omitempty"`
}

func stateOf(m llm.Message) (s state) {
	_ = json.Unmarshal(m.State, &s) // another adapter's state holds nothing of ours
	return s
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
	out := sdk.ChatCompletionMessage{Role: sdk.ChatMessageRoleAssistant, Content: m.Text, ReasoningContent: stateOf(m).Reasoning}
	if len(m.ToolCalls) == 0 {
		out.Content = wire.Or(m.Text, wire.NoReply)
	}
	// Malformed arguments go back as {}: local servers parse them for the chat template.
	for _, call := range m.ToolCalls {
		out.ToolCalls = append(out.ToolCalls, sdk.ToolCall{ID: call.ID, Type: sdk.ToolTypeFunction, Function: sdk.FunctionCall{
			Name: wire.CallName(call), Arguments: string(wire.Arguments(call)),
		}})
	}
	return out
}

// decode reads a reply that holds a message. extras are those of its calls, in order.
func decode(req *llm.Request, reply sdk.ChatCompletionResponse, extras []json.RawMessage) *llm.Response {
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
	wire.MakeIDsUnique(req, turn.ToolCalls)
	s := state{Reasoning: m.ReasoningContent, Extras: map[string]json.RawMessage{}}
	for i, extra := range extras[:min(len(extras), len(turn.ToolCalls))] {
		if extra != nil {
			s.Extras[turn.ToolCalls[i].ID] = extra
		}
	}
	if len(turn.ToolCalls) > 0 && len(s.Reasoning)+len(s.Extras) > 0 {
		turn.State, _ = json.Marshal(s) // its parts have just been parsed
	}
	resp := &llm.Response{Model: reply.Model, Message: turn}
	// Some servers count reasoning in the total alone.
	resp.Usage.Output = max(reply.Usage.CompletionTokens, reply.Usage.TotalTokens-reply.Usage.PromptTokens)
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
