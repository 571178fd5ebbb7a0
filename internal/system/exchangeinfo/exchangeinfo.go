// Package exchangeinfo carries what a fetch.Session knows about a request down to the
// recorder and to replay, which need it to tell equal requests apart.
package exchangeinfo

import (
	"context"
	"errors"
	"net/http"
	"sync"
)

// ErrNotRecorded is fixture.ErrNotRecorded, for the checks that came after some recordings.
var ErrNotRecorded = errors.New("not in the recording")

// An Info describes one exchange of a session.
type Info struct {
	// MaxBytes is how much of the decompressed body the session will read.
	MaxBytes int64
	// Header holds the headers of this query alone, without the session's.
	Header http.Header
	// Tally is the same for all exchanges of one session.
	Tally *Tally
	// Feedback goes back to the session.
	Feedback *Feedback
}

type contextKey struct{}

// With returns a context that carries h.
func With(ctx context.Context, h *Info) context.Context {
	return context.WithValue(ctx, contextKey{}, h)
}

// From returns the context's Info, which is zero outside a session.
func From(ctx context.Context) Info {
	if h, ok := ctx.Value(contextKey{}).(*Info); ok {
		return *h
	}
	return Info{}
}

// A Tally counts events by key. The zero value is ready for concurrent use.
type Tally struct {
	mu     sync.Mutex
	counts map[any]int
}

// Next returns how often it was called with the key before.
func (t *Tally) Next(key any) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[any]int{}
	}
	t.counts[key]++
	return t.counts[key] - 1
}

// A folder's Fetcher sends PageListHeader with its pages, to say that PageListName, in any
// directory, lists the pages below it. As a request, the list passes through any wrapper
// and is recorded.
const (
	PageListHeader = "Readiness-Page-List"
	PageListName   = "readiness-page-list.txt"
)
