package openai_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/openai"
)

func question() *llm.Request {
	return &llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Hi"}}, Tools: []llm.Tool{{Name: "find"}}, MaxTokens: 50, Seed: 7}
}

func TestParametersFitTheModel(t *testing.T) {
	for model, want := range map[string]string{
		"llama3.2":    `"max_tokens":50`,
		"qwen3":       `"seed":7`,
		"o3":          `"max_completion_tokens":50`,
		"gpt-5-mini":  `"max_completion_tokens":50`,
		"gpt-6-sol":   `"reasoning_effort":"none"`,
		"gpt-6-astra": "cannot call tools",
	} {
		server := llmtest.OpenAI(t, llmtest.Turns(llmtest.Turn{Text: "Hi"}))
		m, err := openai.New(model, openai.Options{BaseURL: server.URL, APIKey: llmtest.Key})
		if err != nil {
			t.Fatal(err)
		}
		_, err = m.Generate(t.Context(), question())
		got := strings.Join(server.Bodies(), "\n")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %s in %s", model, want, got)
		}
	}
}

func TestTokenLimitIsRenamedOnceWhenRefused(t *testing.T) {
	refusal := llmtest.Turn{Status: 400, Text: "max_tokens is not supported here: use max_completion_tokens"}
	server := llmtest.OpenAI(t, llmtest.Turns(refusal, llmtest.Turn{Text: "Hi"}, refusal))
	_, first := server.Model().Generate(t.Context(), question())
	_, second := server.Model().Generate(t.Context(), question())
	bodies := server.Bodies()
	if first != nil || second == nil || len(bodies) != 3 || !strings.Contains(bodies[2], `"max_completion_tokens":50`) {
		t.Errorf("got %v, then %v, from %q", first, second, bodies)
	}
}

func TestBaseURLAsPeopleTypeIt(t *testing.T) {
	server := llmtest.OpenAI(t, llmtest.Turns(llmtest.Turn{Text: "Hi"}))
	for _, path := range []string{"", "/", "/v1", "/v1/ ", "/v1/chat/completions"} {
		m, err := openai.New("m", openai.Options{BaseURL: strings.TrimSuffix(server.URL, "/v1") + path, APIKey: llmtest.Key})
		if err == nil {
			_, err = m.Generate(t.Context(), question())
		}
		if err != nil {
			t.Errorf("%q: %v", path, err)
		}
	}
}

func TestRepliesOfCompatibleServers(t *testing.T) {
	for message, want := range map[string]llm.Message{
		`{"content":"<think>Is it Acme?</think>\n\nNo idea."}`:                  {Text: "No idea."},
		`{"content":"<think>Is it"}`:                                            {},
		`{"content":[{"type":"text","text":"A"},{"type":"text","text":"B"}]}`:   {Text: "AB"},
		`{"content":null,"refusal":"No."}`:                                      {Text: "No."},
		`{"tool_calls":[{"id":"x","function":{"name":"find","arguments":""}}]}`: {ToolCalls: []llm.ToolCall{{ID: "x", Name: "find", Arguments: []byte(`{}`)}}},
		`{"content":"\"arguments\"","tool_calls":[{"function":{"name":"find","arguments" : {"arguments":{}}}},{"function":{"name":"find","arguments":{}}}]}`: {
			Text: `"arguments"`,
			ToolCalls: []llm.ToolCall{
				{ID: "call_1", Name: "find", Arguments: []byte(`{"arguments":{}}`)},
				{ID: "call_2", Name: "find", Arguments: []byte(`{}`)},
			},
		},
	} {
		model := llmtest.OpenAI(t, llmtest.Turns(llmtest.Turn{Raw: `{"choices":[{"message":` + message + `}]}`})).Model()
		resp, err := model.Generate(t.Context(), question())
		if err != nil {
			t.Fatalf("%s: %v", message, err)
		}
		want.Role = llm.Assistant
		if diff := cmp.Diff(want, resp.Message); diff != "" {
			t.Errorf("%s:\n%s", message, diff)
		}
	}
}

func TestToolsGoWithoutReasoningOnceTheServerSaysSo(t *testing.T) {
	refusal := llmtest.Turn{Status: 400, Text: "Function tools with reasoning_effort are not supported for this model. Set reasoning_effort to 'none'."}
	server := llmtest.OpenAI(t, llmtest.Turns(refusal, llmtest.Turn{Text: "Hi"}))
	toolless := question()
	toolless.Tools = nil
	for _, req := range []*llm.Request{question(), question(), toolless} {
		if _, err := server.Model().Generate(t.Context(), req); err != nil {
			t.Fatal(err)
		}
	}
	var none []bool
	for _, body := range server.Bodies() {
		none = append(none, strings.Contains(body, `"reasoning_effort":"none"`))
	}
	if diff := cmp.Diff([]bool{false, true, true, false}, none); diff != "" {
		t.Error(diff)
	}
	for effort, requests := range map[string]int{"": 2, "low": 1} {
		server := llmtest.OpenAI(t, llmtest.Turns(refusal))
		model, _ := openai.New("m", openai.Options{BaseURL: server.URL, APIKey: llmtest.Key, ReasoningEffort: effort})
		if _, err := model.Generate(t.Context(), question()); err == nil || len(server.Bodies()) != requests {
			t.Errorf("effort %q: %d requests, error %v", effort, len(server.Bodies()), err)
		}
	}
}

func TestExtraContentGoesBackOnItsOwnCall(t *testing.T) {
	const extra = `{"google":{"thought_signature":"c2ln"}}`
	server := llmtest.OpenAI(t, llmtest.Turns(llmtest.Turn{Raw: `{"choices":[{"message":{"tool_calls":[
		{"id":"","function":{"name":"find","arguments":"{}"}},{"id":"","function":{"name":"find","arguments":"{}"},"extra_content":` + extra + `}]}}]}`},
		llmtest.Turn{Status: 503}, llmtest.Turn{Text: "Done."}))
	req := question()
	resp, err := server.Model().Generate(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	calls := resp.Message.ToolCalls
	req.Messages = append(req.Messages, resp.Message, llm.Message{Role: llm.User, ToolResults: []llm.ToolResult{{CallID: calls[0].ID}, {CallID: calls[1].ID}}})
	if _, err := server.Model().Generate(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	var sent struct {
		Messages []struct {
			Calls []struct {
				Extra json.RawMessage `json:"extra_content"`
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal([]byte(server.Bodies()[2]), &sent); err != nil {
		t.Fatal(err)
	}
	if got := sent.Messages[1].Calls; got[0].Extra != nil || string(got[1].Extra) != extra {
		t.Errorf("sent %s", server.Bodies()[2])
	}
}
