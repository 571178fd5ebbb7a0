package exchangeinfo

import (
	"net/http"
	"sync"
)

// statusShopifyThrottled is what Shopify answers in place of 429.
const statusShopifyThrottled = 430

// IsThrottled reports whether a status says that the client asks too often.
func IsThrottled(status int) bool {
	return status == http.StatusTooManyRequests || status == statusShopifyThrottled
}

// Feedback is what replay and the recorder tell a session about one exchange, which
// the session may send several times. It is safe for concurrent use, and a nil one
// takes no notice.
type Feedback struct {
	mu              sync.Mutex
	replayed, final bool
	forget          []func()
}

// Replayed says that the reply comes from a file, so that waiting changes nothing.
// If it is final, neither does asking again.
func (f *Feedback) Replayed(final bool) {
	if f != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.replayed, f.final = true, final
	}
}

// Replay returns what Replayed said.
func (f *Feedback) Replay() (replayed, final bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.replayed, f.final
}

// OnRepeat has forget called if the session drops the reply and asks again.
func (f *Feedback) OnRepeat(forget func()) {
	if f != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.forget = append(f.forget, forget)
	}
}

// Repeat says that the session has dropped the reply.
func (f *Feedback) Repeat() {
	f.mu.Lock()
	forget := f.forget
	f.replayed, f.forget = false, nil
	f.mu.Unlock()
	for _, call := range forget {
		call()
	}
}
