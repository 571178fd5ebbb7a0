package anthropic

import (
	"bytes"
	"encoding/json"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

// state keeps a turn as it came. The API binds each thinking block to all that
// precedes it, and refuses a turn that comes back changed.
type state struct {
	Content []json.RawMessage `json:"anthropic_content,omitempty"`
	// Thinking is what conversations stored by the first release hold instead.
	Thinking []thought `json:"anthropic_thinking,omitempty"`
}

// A thought is a thinking block and its place in a turn.
type thought struct {
	AfterText  bool            `json:"after_text,omitempty"`
	AfterCalls int             `json:"after_calls,omitempty"`
	Block      json.RawMessage `json:"block"`
}

// A parsedTurn is what a content array holds.
type parsedTurn struct {
	llm.Message
	thoughts []thought
	blocks   []sdk.ContentBlockParamUnion // as they came, but for blank texts, which the API refuses
}

func parseTurn(content []json.RawMessage) parsedTurn {
	turn := parsedTurn{Message: llm.Message{Role: llm.Assistant}}
	for _, raw := range content {
		var block struct {
			Type, Text, ID, Name string
			Input                json.RawMessage
		}
		_ = json.Unmarshal(raw, &block) // a block of another shape is only passed back
		switch block.Type {
		case "text":
			if turn.Text += block.Text; wire.Blank(block.Text) {
				continue
			}
		case "tool_use":
			turn.ToolCalls = append(turn.ToolCalls, wire.Call(block.ID, block.Name, string(block.Input)))
		case "thinking", "redacted_thinking":
			turn.thoughts = append(turn.thoughts, thought{turn.Text != "", len(turn.ToolCalls), raw})
		}
		turn.blocks = append(turn.blocks, param.Override[sdk.ContentBlockParamUnion](raw))
	}
	return turn
}

// assistantBlocks returns a turn as it came, unless the caller has changed it or
// the API would refuse it.
func assistantBlocks(m llm.Message) []sdk.ContentBlockParamUnion {
	var s state
	_ = json.Unmarshal(m.State, &s) // a turn without our state is rebuilt
	original := parseTurn(s.Content)
	isEmpty := wire.Blank(m.Text) && len(m.ToolCalls) == 0
	if !isEmpty && m.Text == original.Text && slices.EqualFunc(m.ToolCalls, original.ToolCalls, canGoBackAs) {
		return original.blocks
	}
	return rebuild(m, append(original.thoughts, s.Thinking...))
}

func canGoBackAs(call, original llm.ToolCall) bool {
	// Storing a conversation as JSON respaces and escapes the arguments.
	now, _ := json.Marshal(call.Arguments)
	then, _ := json.Marshal(original.Arguments)
	return call.ID == original.ID && wire.CallName(call) == original.Name && original.Malformed == "" && bytes.Equal(now, then)
}

func rebuild(m llm.Message, thoughts []thought) []sdk.ContentBlockParamUnion {
	var blocks []sdk.ContentBlockParamUnion
	if !wire.Blank(m.Text) || len(m.ToolCalls) == 0 {
		blocks = append(blocks, sdk.NewTextBlock(wire.Or(m.Text, wire.NoReply)))
	}
	texts := len(blocks)
	for _, call := range m.ToolCalls {
		blocks = append(blocks, sdk.NewToolUseBlock(call.ID, wire.Arguments(call), wire.CallName(call)))
	}
	last := len(blocks) - 1 // a turn may not end in thinking
	for _, t := range slices.Backward(thoughts) {
		at := max(0, t.AfterCalls)
		if t.AfterText || at > 0 {
			at += texts
		}
		blocks = slices.Insert(blocks, min(at, last), param.Override[sdk.ContentBlockParamUnion](t.Block))
	}
	return blocks
}
