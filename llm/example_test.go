package llm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/readiness/readiness/llm"
)

// A tool loop, with a function standing in for a provider.
func Example() {
	var model llm.Model = llm.Func(func(_ context.Context, req *llm.Request) (*llm.Response, error) {
		turn := llm.Message{Role: llm.Assistant}
		if results := req.Messages[len(req.Messages)-1].ToolResults; len(results) > 0 {
			turn.Text = "The shop opens at " + results[0].Text + "."
			return &llm.Response{Message: turn, Stop: llm.StopEnd}, nil
		}
		turn.ToolCalls = []llm.ToolCall{{ID: "1", Name: "opening_time", Arguments: json.RawMessage(`{}`)}}
		return &llm.Response{Message: turn, Stop: llm.StopToolUse}, nil
	})

	req := &llm.Request{
		Messages: []llm.Message{{Role: llm.User, Text: "When does the shop open?"}},
		Tools:    []llm.Tool{{Name: "opening_time", Description: "Today's opening time."}},
	}
	for {
		resp, err := model.Generate(context.Background(), req)
		if err != nil {
			log.Fatal(err)
		}
		if resp.Stop != llm.StopToolUse {
			fmt.Println(resp.Message.Text)
			return
		}
		answer := llm.Message{Role: llm.User}
		for _, call := range resp.Message.ToolCalls {
			answer.ToolResults = append(answer.ToolResults, llm.ToolResult{CallID: call.ID, Text: "9:00"})
		}
		req.Messages = append(req.Messages, resp.Message, answer)
	}
	// Output: The shop opens at 9:00.
}
