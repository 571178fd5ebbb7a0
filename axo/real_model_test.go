package axo_test

import (
	"os"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/llm/anthropic"
	"github.com/readiness/readiness/llm/openai"
)

// TestRealModel spends real tokens, so a provider's key alone does not start it.
func TestRealModel(t *testing.T) {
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
