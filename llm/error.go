package llm

import "fmt"

// A StatusError is a provider's refusal of a request, after any retries. Find
// it with errors.As: a 401 or a 404 will not go away, and a 429 or 5xx may.
type StatusError struct {
	Status  int    // the HTTP status
	Message string // the provider's reason: short, on one line, without the key
}

// Error returns the status and the reason.
func (e *StatusError) Error() string {
	return fmt.Sprintf("status %d: %s", e.Status, e.Message)
}
