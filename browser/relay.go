package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
)

const (
	// What one page may ask for. Pictures and fonts have their own share, so that they
	// cannot crowd out a script.
	maxNeeded, maxDecorations = 500, 100
	maxDecorationBytes        = 1 << 20
	maxInFlight               = 6
	maxGaps                   = 10
)

// A relay makes Chromium's requests for one page through a session.
type relay struct {
	session *fetch.Session
	served  fetch.Reply
	slots   chan struct{}
	// sending lets one body at a time be encoded for Chromium, which takes several copies.
	sending sync.Mutex

	mu                  sync.Mutex
	opened              bool
	needed, decorations int
	pending             int
	bytes               int64
	gaps                map[string]bool
}

func newRelay(session *fetch.Session, served fetch.Reply) *relay {
	return &relay{session: session, served: served, slots: make(chan struct{}, maxInFlight), gaps: map[string]bool{}}
}

// An answer calls send once, with nil to fail the request.
type answer func(ctx context.Context, send func(*cdpfetch.FulfillRequestParams))

func fixed(reply *cdpfetch.FulfillRequestParams) answer {
	return func(_ context.Context, send func(*cdpfetch.FulfillRequestParams)) { send(reply) }
}

// accept decides on a request at once, so that budgets go in the order of asking.
func (r *relay) accept(e cdpfetch.EventRequestPaused, inTopFrame bool) answer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e.ResourceType == network.ResourceTypeDocument {
		if !inTopFrame { // a frame's text is not the page's
			return fixed(&cdpfetch.FulfillRequestParams{ResponseCode: http.StatusNoContent})
		}
		if !r.opened { // the very page that is compared, which a second request might not give
			r.opened = true
			return fixed(fulfilment(r.served))
		}
	}
	q, use := queryFor(e)
	switch use {
	case refused:
		return fixed(nil)
	case decoration:
		if r.decorations++; r.decorations > maxDecorations {
			return fixed(nil)
		}
		q.MaxBytes = min(maxDecorationBytes, r.session.Limits().PageBytes)
	case needed:
		if r.needed++; r.needed > maxNeeded {
			r.gaps[fmt.Sprintf("the page made more than the limit of %d requests", maxNeeded)] = true
			return fixed(nil)
		}
		q.MaxBytes = max(r.session.Limits().PageBytes/2, 1) // handing it over takes several copies
	}
	r.pending++
	return func(ctx context.Context, send func(*cdpfetch.FulfillRequestParams)) {
		r.slots <- struct{}{} // its holders end with ctx
		defer r.done()
		reply, err := r.get(ctx, q, use)
		if why := lack(e.ResourceType, reply, err); why != "" && use == needed {
			r.gap(safetext.Clip(withoutQuery(q.URL), 200) + ": " + why)
		}
		if err != nil || reply.Cut != nil {
			send(nil)
			return
		}
		r.sending.Lock()
		defer r.sending.Unlock()
		send(fulfilment(reply))
	}
}

// get keeps the bodies of a page within Limits.CheckBytes, the last half for those needed.
func (r *relay) get(ctx context.Context, q fetch.Query, use use) (fetch.Reply, error) {
	limit := r.session.Limits().CheckBytes
	r.mu.Lock()
	spent := r.bytes >= limit || use == decoration && r.bytes >= limit/2
	r.mu.Unlock()
	if spent {
		return fetch.Reply{}, &fetch.Error{Failure: fetch.ErrLimit, Detail: fmt.Sprintf("not read: past the limit of %d bytes for one page", limit)}
	}
	reply, err := r.session.Do(ctx, q)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bytes += int64(len(reply.Body))
	return reply, err
}

func (r *relay) done() {
	<-r.slots
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending--
}

// progress returns how many requests were made, and how many of those are still out.
func (r *relay) progress() (asked, pending int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return min(r.needed, maxNeeded) + min(r.decorations, maxDecorations), r.pending
}

// lack says why a visitor might have got more than this, or "". A script that is simply
// not there is missing for visitors too.
func lack(kind network.ResourceType, reply fetch.Reply, err error) string {
	err = cmp.Or(err, reply.Cut)
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return cmp.Or(failure.Detail, failure.Failure.Error())
	}
	switch {
	case err != nil:
		return err.Error()
	case reply.Status >= 500, visit.IsBusy(reply.Status), reply.Status == http.StatusForbidden,
		reply.Status >= 400 && kind == network.ResourceTypeDocument:
		return fmt.Sprint("answered ", reply.Status)
	}
	return ""
}

// withoutQuery drops the part of a URL that holds keys, and that differs from run to run.
func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

func (r *relay) gap(phrase string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.gaps[phrase] = true
}

func (r *relay) sortedGaps() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	gaps := slices.Sorted(maps.Keys(r.gaps))
	return gaps[:min(len(gaps), maxGaps)]
}

func fulfilment(reply fetch.Reply) *cdpfetch.FulfillRequestParams {
	f := &cdpfetch.FulfillRequestParams{ResponseCode: int64(reply.Status), ResponsePhrase: "OK", Body: []byte(reply.Body)}
	for name, value := range reply.Header.All() {
		switch name {
		case "Content-Encoding", "Content-Length", "Transfer-Encoding", "Set-Cookie", "Alt-Svc":
			continue // the body is unpacked, and no cookie or connection is kept
		case "Content-Type":
			if isUndeclaredUTF8(reply) {
				value += "; charset=utf-8"
			}
		}
		f.ResponseHeaders = append(f.ResponseHeaders, &cdpfetch.HeaderEntry{Name: name, Value: value})
	}
	return f
}

// isUndeclaredUTF8 reports whether package page would read as UTF-8 what Chromium would
// not. Their two readings of the same bytes would then seem to be different text.
func isUndeclaredUTF8(reply fetch.Reply) bool {
	declarations := reply.Header.Get("Content-Type") + reply.Body[:min(len(reply.Body), 1024)]
	return reply.MediaType() == "text/html" && !strings.Contains(strings.ToLower(declarations), "charset") && utf8.ValidString(reply.Body)
}
