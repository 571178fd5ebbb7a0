package axo_test

import (
	"os"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/anthropic"
	"github.com/readiness/readiness/llm/openai"
)

// realModel spends real tokens, so a provider's key alone does not choose it.
func realModel(t *testing.T) axo.Model {
	model := axo.Model{Name: os.Getenv("AXO_TEST_MODEL")}
	var err error
	switch provider, name, _ := strings.Cut(model.Name, "/"); provider {
	case "":
		t.Skip("set AXO_TEST_MODEL to anthropic/NAME or openai/NAME to run against a real model")
	case "anthropic":
		model.LLM, err = anthropic.New(name, anthropic.Options{})
	case "openai":
		model.LLM, err = openai.New(name, openai.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestRealModelCallsATool(t *testing.T) {
	model := realModel(t).LLM
	req := &llm.Request{
		MaxTokens: 2000, Messages: []llm.Message{{Role: llm.User, Text: "What is the status of order 17? Be brief."}},
		Tools: []llm.Tool{{Name: "get_order", Description: "Read an order.", Schema: []byte(`{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}`)}},
	}
	resp, err := model.Generate(t.Context(), req)
	if err != nil || resp.Stop != llm.StopToolUse || !strings.Contains(string(resp.Message.ToolCalls[0].Arguments), "17") {
		t.Fatalf("%+v, %v", resp, err)
	}
	result := llm.ToolResult{CallID: resp.Message.ToolCalls[0].ID, Text: `{"status":"shipped"}`}
	req.Messages = append(req.Messages, resp.Message, llm.Message{Role: llm.User, ToolResults: []llm.ToolResult{result}})
	if resp, err = model.Generate(t.Context(), req); err != nil || !strings.Contains(strings.ToLower(resp.Message.Text), "shipped") || resp.Usage.Output == 0 {
		t.Fatalf("%+v, %v", resp, err)
	}
	t.Logf("%s %+v", resp.Message.Text, resp.Usage)
}

func TestRealModelTellsTheVariantsApart(t *testing.T) {
	model := realModel(t)
	scores := map[bool]float64{}
	for _, good := range []bool{true, false} {
		s := axotest.Start(t, good)
		r := evaluate(t, s, axo.Options{
			Fetcher: axotest.Fetcher(t, s.URL), Models: []axo.Model{model}, Tasks: 10, Budget: axo.Budget{Tokens: 1_500_000},
			Credentials: []axo.Credential{{Value: "Bearer " + axotest.Key}},
		})
		if t.Log(written(t, r, axo.Text)); r.Partial {
			t.Fatal("the result is partial")
		}
		scores[good] = r.Score.Overall
	}
	if scores[true] <= scores[false] {
		t.Errorf("the well-made service scored %v, and the badly made one %v", scores[true], scores[false])
	}
}
