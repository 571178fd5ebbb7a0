package anthropic

import (
	"cmp"
	"encoding/json"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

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

func decode(reply *sdk.Message) *llm.Response {
	var s state
	for _, block := range reply.Content {
		s.Content = append(s.Content, json.RawMessage(block.RawJSON()))
	}
	turn := parseTurn(s.Content).Message
	turn.State, _ = json.Marshal(s) // the blocks have just been parsed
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
