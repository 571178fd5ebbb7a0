package anthropic_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/anthropic"
)

func ExampleNew() {
	// This stands in for the API. With zero Options, ANTHROPIC_API_KEY is all that is needed.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"content":[{"type":"text","text":"Hello."}],"stop_reason":"end_turn"}`)
	}))
	defer server.Close()

	model, err := anthropic.New("claude-sonnet-4-5", anthropic.Options{BaseURL: server.URL, APIKey: "unused"})
	if err != nil {
		log.Panic(err)
	}
	resp, err := model.Generate(context.Background(), &llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Say hello."}}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(resp.Message.Text, resp.Stop)
	// Output: Hello. end
}
