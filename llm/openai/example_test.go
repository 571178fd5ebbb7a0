package openai_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/openai"
)

func ExampleNew() {
	// This stands in for a local server, such as Ollama at http://localhost:11434/v1.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"Hello."},"finish_reason":"stop"}]}`)
	}))
	defer server.Close()

	model, err := openai.New("llama3.2", openai.Options{BaseURL: server.URL, APIKey: "unused"})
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
