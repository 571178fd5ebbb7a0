package anthropic_test

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

func TestCacheMarks(t *testing.T) {
	user := llm.Message{Role: llm.User, Text: "Hi"}
	tools := []llm.Tool{{Name: "a"}, {Name: "b"}}
	for name, tt := range map[string]struct {
		req  llm.Request
		want int
	}{
		"a lone question": {llm.Request{Messages: []llm.Message{user}}, 0},
		"a system prompt": {llm.Request{System: "Judge.", Messages: []llm.Message{user}}, 1},
		"tools":           {llm.Request{Tools: tools, Messages: []llm.Message{user}}, 2},
		"a long exchange": {llm.Request{System: "Act.", Tools: tools, Messages: []llm.Message{user, {Role: llm.Assistant}, user, {Role: llm.Assistant}, user}}, 2},
	} {
		usage := llm.Usage{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}
		server := llmtest.Anthropic(t, llmtest.Turns(llmtest.Turn{Text: "Hi", Usage: usage}))
		resp, err := server.Model().Generate(t.Context(), &tt.req)
		if err != nil || resp.Usage != usage {
			t.Fatalf("%s: got %+v, %v", name, resp, err)
		}
		if body := server.Bodies()[0]; strings.Count(body, `"cache_control":{"type":"ephemeral"}`) != tt.want {
			t.Errorf("%s: want %d marks in %s", name, tt.want, body)
		}
	}
}

func TestFullContextIsALengthStop(t *testing.T) {
	const raw = `{"content":[{"type":"text","text":"So"},{"type":"not_yet_invented"}],"stop_reason":"model_context_window_exceeded"}`
	model := llmtest.Anthropic(t, llmtest.Turns(llmtest.Turn{Raw: raw})).Model()
	resp, err := model.Generate(t.Context(), &llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Hi"}}})
	if err != nil || resp.Stop != llm.StopLength || resp.Message.Text != "So" || resp.Model != llmtest.ModelName {
		t.Errorf("got %+v, %v", resp, err)
	}
}
