package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/llm"
)

// Tries is how often a model is asked for one answer.
const Tries = 3

// A Question has an answer of type T.
type Question[T any] struct {
	System    string
	Input     any // sent as JSON, so that no text in it can pose as ours
	MaxTokens int
	// Check may tidy the answer, and lists what is wrong with it.
	Check func(*T) []string
}

// Answer asks until the answer parses and passes the check, up to [Tries] times.
func Answer[T any](ctx context.Context, a *Asker, q Question[T]) (T, error) {
	var zero T
	var faults []string
	req := llm.Request{System: q.System, MaxTokens: q.MaxTokens, Messages: []llm.Message{{Role: llm.User, Text: JSON(q.Input)}}}
	for range Tries {
		resp, err := a.Turn(ctx, req)
		if err != nil {
			return zero, err
		}
		answer, err := Decode[T](resp.Message.Text)
		switch {
		case resp.Stop == llm.StopRefusal:
			return zero, errors.New("the model declined to answer")
		case resp.Stop == llm.StopLength:
			faults = []string{"the answer was cut off; write less"}
		case err != nil:
			faults = []string{err.Error()}
		default:
			faults = q.Check(&answer)
		}
		if len(faults) == 0 {
			return answer, nil
		}
		faults = faults[:min(len(faults), 30)]
		if strings.TrimSpace(resp.Message.Text) != "" {
			req.Messages = append(req.Messages, llm.Message{Role: llm.Assistant, Text: resp.Message.Text}, llm.Message{
				Role: llm.User, Text: "That cannot be used:\n- " + strings.Join(faults, "\n- ") + "\nSend the whole corrected JSON object, and nothing else.",
			})
		}
	}
	return zero, fmt.Errorf("the model gave no usable answer in %d tries: %s", Tries, safetext.Terminal(safetext.Excerpt(strings.Join(faults, "; "), 600)))
}

// JSON encodes a value of ours for a prompt.
func JSON(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain structs always encode
	return strings.TrimSpace(b.String())
}

// Decode reads the last JSON object in a model's text, whatever prose or fences
// are around it. An earlier one may be the service's words, quoted.
func Decode[T any](text string) (T, error) {
	var answer T
	var last json.RawMessage
	for range 200 {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) != nil {
			text = text[start+1:]
			continue
		}
		last, text = object, text[start+len(object):]
	}
	if last == nil {
		return answer, errors.New("the answer holds no whole JSON object")
	}
	if err := json.Unmarshal(last, &answer); err != nil {
		return answer, fmt.Errorf("the answer's JSON has the wrong shape: %w", err)
	}
	return answer, nil
}

// Plain returns a JSON string's text, and any other value as it is written, since
// models often give a body as an object.
func Plain(value json.RawMessage) string {
	var text string
	if len(value) == 0 || json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}
