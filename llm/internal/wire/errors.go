package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/readiness/readiness/internal/secret"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/llm"
)

// Error returns err under the adapter's name, without the key. It unwraps only
// to a context's error and an *llm.StatusError: an SDK's errors hold the request.
func (e *Endpoint) Error(adapter string, err error) error {
	out := &safeError{text: adapter + ": " + safetext.Terminal(e.redact(err.Error()))}
	var status *llm.StatusError
	if errors.As(err, &status) {
		out.causes = append(out.causes, status)
	}
	for _, cause := range []error{context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, cause) {
			out.causes = append(out.causes, cause)
		}
	}
	return out
}

type safeError struct {
	text   string
	causes []error
}

func (e *safeError) Error() string   { return e.text }
func (e *safeError) Unwrap() []error { return e.causes }

// NoTurn describes a successful reply that holds no turn. Gateways report
// their upstream's errors so.
func (e *Endpoint) NoTurn(body string) error {
	return errors.New("the reply holds no message: " + e.excerpt(reason([]byte(body))))
}

func (e *Endpoint) refusal(status int, body []byte) error {
	message := cmp.Or(e.excerpt(reason(body)), http.StatusText(status), "no reason given")
	switch {
	case status == http.StatusUnauthorized && e.Key == "":
		message += " (no key was sent: set " + e.keyVar + ")"
	case status == http.StatusUnauthorized:
		message += " (check " + e.keyVar + ")"
	case status/100 == 3:
		message += " (redirects are not followed: give the final base URL)"
	}
	return &llm.StatusError{Status: status, Message: message}
}

// reason finds the message in an error body, in each shape that servers use.
func reason(body []byte) string {
	var members struct{ Error, Message, Detail json.RawMessage }
	if json.Unmarshal(body, &members) == nil {
		for _, raw := range []json.RawMessage{members.Error, members.Message, members.Detail} {
			var nested struct{ Message string }
			if (json.Unmarshal(raw, &nested) == nil || json.Unmarshal(raw, &nested.Message) == nil) && nested.Message != "" {
				return nested.Message
			}
		}
	}
	return string(body)
}

// excerpt redacts before it cuts, so that no part of a key is left at the cut.
func (e *Endpoint) excerpt(text string) string {
	return safetext.Terminal(safetext.Excerpt(e.redact(text), 400))
}

func (e *Endpoint) redact(text string) string {
	var key secret.Set
	key.Add(e.Key)
	return key.Redact(text)
}
