// Package llm is the small interface through which this module talks to a
// language model: one conversation in, one turn out, with tool calls.
//
// It depends on the standard library alone. The adapters below it speak to
// providers: [github.com/readiness/readiness/llm/anthropic], and
// [github.com/readiness/readiness/llm/openai] for any OpenAI-compatible
// endpoint, local ones included. Anything else needs only a [Func].
//
// A caller keeps the conversation. It appends each [Response.Message] to
// [Request.Messages] unchanged, then a [User] message that holds one
// [ToolResult] for every [ToolCall], and asks again.
package llm
