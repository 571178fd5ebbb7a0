package llm

import (
	"context"
	"encoding/json"
)

// A Model writes the next turn of a conversation. It must be safe for
// concurrent use, and must neither change the request nor keep it.
type Model interface {
	// Generate returns the model's turn. A refusal or a turn cut short is a
	// Response, told by its Stop; an error means that there was no turn.
	Generate(ctx context.Context, req *Request) (*Response, error)
}

// Func makes a [Model] of a function.
type Func func(ctx context.Context, req *Request) (*Response, error)

// Generate calls f.
func (f Func) Generate(ctx context.Context, req *Request) (*Response, error) {
	return f(ctx, req)
}

// A Request is a whole conversation so far.
type Request struct {
	System    string    // standing instructions
	Messages  []Message // oldest first; the last is the user's
	Tools     []Tool    // what the model may call
	MaxTokens int       // most tokens to write in this turn; 0 is the adapter's default
	Seed      int64     // asks for repeatable sampling where the provider has it; 0 is none
}

// A Role says who wrote a [Message].
type Role string

// The two sides of a conversation. Tool results are the user's.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Message is one turn.
type Message struct {
	Role        Role         `json:"role"`
	Text        string       `json:"text,omitempty"`
	ToolCalls   []ToolCall   `json:"tool_calls,omitempty"`   // an Assistant's only
	ToolResults []ToolResult `json:"tool_results,omitempty"` // a User's only: one for each call of the turn before

	// State is whatever the provider needs sent back with this turn, such as
	// signed reasoning. Only the adapter that wrote it reads it.
	State json.RawMessage `json:"state,omitempty"`
}

// A Tool is a function that the model may call.
type Tool struct {
	Name        string          `json:"name"` // 1 to 64 ASCII letters, digits, "_" and "-"
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"` // JSON Schema of the arguments, an object; empty for none
}

// A ToolCall is the model's wish to call a tool.
type ToolCall struct {
	ID   string `json:"id"`   // unique in the conversation
	Name string `json:"name"` // as the model wrote it: it may name no tool

	// Arguments is always a valid JSON object. Where the model wrote
	// something else it is {}, and Malformed holds what was written.
	Arguments json.RawMessage `json:"arguments"`
	Malformed string          `json:"malformed,omitempty"`
}

// A ToolResult answers a [ToolCall].
type ToolResult struct {
	CallID  string `json:"call_id"`
	Text    string `json:"text"`
	IsError bool   `json:"is_error,omitempty"`
}

// A Response is the model's turn and what it cost.
type Response struct {
	Model   string // the model that answered, as the provider names it
	Message Message
	Stop    Stop
	Usage   Usage
}

// A Stop says why a turn ended.
type Stop string

// The reasons for a turn to end. Only a turn that ends in StopToolUse holds
// tool calls: adapters drop those of a turn that was cut short or refused,
// since their arguments may be incomplete.
const (
	StopEnd     Stop = "end"      // the model has said what it had to say
	StopToolUse Stop = "tool_use" // it waits for the results of its calls
	StopLength  Stop = "length"   // it ran out of tokens or of context
	StopRefusal Stop = "refusal"  // it, or the provider's filter, declined
)

// Usage counts tokens. The four counts do not overlap, whatever the provider:
// a prompt's size is Input + CacheRead + CacheWrite.
type Usage struct {
	Input      int `json:"input"`       // prompt tokens neither read from a cache nor written to one
	Output     int `json:"output"`      // tokens written, reasoning included
	CacheRead  int `json:"cache_read"`  // prompt tokens read from the provider's cache
	CacheWrite int `json:"cache_write"` // prompt tokens written to it
}
