package llmtest

import (
	"net/http"
	"strings"
	"testing"
)

// complaints counts the failures that a server would give its test.
type complaints struct {
	testing.TB
	count int
}

func (c *complaints) Errorf(string, ...any) { c.count++ }

func TestServersRefuseWhatTheProvidersRefuse(t *testing.T) {
	const (
		hi     = `{"role":"user","content":[{"type":"text","text":"Hi"}]}`
		use    = `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{}}]}`
		result = `{"type":"tool_result","tool_use_id":"a"}`
		call   = `{"role":"assistant","tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}}]}`
	)
	for _, tt := range []struct {
		serve          func(testing.TB, Script) *Server
		messages, want string
	}{
		{Anthropic, hi + "," + use + "," + hi, "unanswered"},
		{Anthropic, `{"role":"user","content":[` + result + `]}`, "did not call"},
		{Anthropic, hi + "," + use + `,{"role":"user","content":[{"type":"text","text":"x"},` + result + `]}`, "misplaced"},
		{Anthropic, `{"role":"user","content":[{"type":"text","text":" "}]}`, "blank"},
		{Anthropic, hi + `,{"role":"assistant","content":[{"type":"thinking","thinking":"x","signature":"y"},{"type":"text","text":"x"}]}`, "malformed"},
		{OpenAI, call, "unanswered"},
		{OpenAI, call + `,{"role":"tool","tool_call_id":"a"}`, "content is required"},
		{OpenAI, strings.Replace(call, `"{}"`, `"{"`, 1), "JSON for arguments"},
		{OpenAI, "", "required"},
	} {
		c := &complaints{TB: t}
		body := `{"model":"m","max_tokens":1,"messages":[` + tt.messages + `]}`
		turn, _ := tt.serve(c, Turns(Turn{})).play(http.Header{"Anthropic-Version": {"2023-06-01"}}, []byte(body))
		if turn.Status != http.StatusBadRequest || !strings.Contains(turn.Text, tt.want) || c.count != 1 {
			t.Errorf("%s: got %+v, want %q", tt.messages, turn, tt.want)
		}
	}
}
