package anthropic

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

// state keeps a turn's signed thinking, which must come back as and where it was.
type state struct {
	Thinking []thought `json:"anthropic_thinking"`
}

type thought struct {
	AfterText  bool            `json:"after_text,omitempty"`
	AfterCalls int             `json:"after_calls,omitempty"`
	Block      json.RawMessage `json:"block"`
}

func encode(model string, req *llm.Request) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: model, MaxTokens: int64(cmp.Or(req.MaxTokens, defaultMaxTokens))}
	for _, tool := range req.Tools {
		t := sdk.ToolParam{Name: tool.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](wire.Schema(tool))}
		if tool.Description != "" {
			t.Description = sdk.String(tool.Description)
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &t})
	}
	// The cache's prefix runs tools, system, messages: one mark covers the first two.
	mark := sdk.NewCacheControlEphemeralParam()
	if !wire.Blank(req.System) {
		params.System = []sdk.TextBlockParam{{Text: req.System, CacheControl: mark}}
	} else if n := len(params.Tools); n > 0 {
		params.Tools[n-1].OfTool.CacheControl = mark
	}
	for i, m := range req.Messages {
		if m.Role == llm.Assistant {
			params.Messages = append(params.Messages, sdk.NewAssistantMessage(assistantBlocks(m)...))
			continue
		}
		blocks := userBlocks(m)
		// A write to the cache costs extra, which a lone question never earns back.
		if i == len(req.Messages)-1 && (i > 0 || len(req.Tools) > 0) {
			*blocks[len(blocks)-1].GetCacheControl() = mark
		}
		params.Messages = append(params.Messages, sdk.NewUserMessage(blocks...))
	}
	return params
}

// userBlocks puts results before text, as the API requires.
func userBlocks(m llm.Message) []sdk.ContentBlockParamUnion {
	var blocks []sdk.ContentBlockParamUnion
	for _, r := range m.ToolResults {
		blocks = append(blocks, sdk.NewToolResultBlock(r.CallID, wire.Or(r.Text, wire.NoOutput), r.IsError))
	}
	if !wire.Blank(m.Text) {
		blocks = append(blocks, sdk.NewTextBlock(m.Text))
	}
	return blocks
}

func assistantBlocks(m llm.Message) []sdk.ContentBlockParamUnion {
	var blocks []sdk.ContentBlockParamUnion
	if !wire.Blank(m.Text) || len(m.ToolCalls) == 0 {
		blocks = append(blocks, sdk.NewTextBlock(wire.Or(m.Text, wire.NoReply)))
	}
	texts := len(blocks)
	for _, call := range m.ToolCalls {
		blocks = append(blocks, sdk.NewToolUseBlock(call.ID, wire.Arguments(call), wire.CallName(call)))
	}
	var s state
	if json.Unmarshal(m.State, &s) != nil {
		return blocks
	}
	last := len(blocks) - 1 // a turn may not end in thinking
	for _, t := range slices.Backward(s.Thinking) {
		at := max(0, t.AfterCalls)
		if t.AfterText || at > 0 {
			at += texts
		}
		blocks = slices.Insert(blocks, min(at, last), param.Override[sdk.ContentBlockParamUnion](t.Block))
	}
	return blocks
}

func decode(reply *sdk.Message) *llm.Response {
	turn := llm.Message{Role: llm.Assistant}
	var text strings.Builder
	var s state
	for _, block := range reply.Content {
		switch block.Type {
		case "text":
			text.WriteString(block.Text)
		case "tool_use":
			turn.ToolCalls = append(turn.ToolCalls, wire.Call(block.ID, block.Name, string(block.Input)))
		case "thinking", "redacted_thinking":
			s.Thinking = append(s.Thinking, thought{text.Len() > 0, len(turn.ToolCalls), json.RawMessage(block.RawJSON())})
		}
	}
	turn.Text = text.String()
	if len(s.Thinking) > 0 {
		turn.State, _ = json.Marshal(s) // the blocks have just been parsed
	}
	resp := &llm.Response{Model: reply.Model, Message: turn, Usage: llm.Usage{
		Input:      int(reply.Usage.InputTokens),
		Output:     int(reply.Usage.OutputTokens),
		CacheRead:  int(reply.Usage.CacheReadInputTokens),
		CacheWrite: int(reply.Usage.CacheCreationInputTokens),
	}}
	switch reply.StopReason {
	case sdk.StopReasonMaxTokens, sdk.StopReasonModelContextWindowExceeded, sdk.StopReasonPauseTurn:
		resp.Stop = llm.StopLength
	case sdk.StopReasonRefusal:
		resp.Stop = llm.StopRefusal
	}
	return resp
}
