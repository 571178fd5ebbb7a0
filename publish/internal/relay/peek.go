package relay

import (
	"context"
	"errors"
	"net/http"
)

// Peek serves a request that no client made. It returns the reply if the judge holds
// it and its body is whole and within limit bytes, and otherwise nil.
func Peek(next http.Handler, r *http.Request, limit int, judge Judge) (reply *Reply) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer func() {
		// This is how a proxy ends a reply that broke off, or that nobody reads.
		if p := recover(); p != nil && p != http.ErrAbortHandler { //nolint:errorlint // compared as net/http does
			panic(p)
		}
	}()
	return Hold(next, &nobody{header: http.Header{}, cancel: cancel}, r.WithContext(ctx), limit, judge)
}

// nobody is a client that hangs up as soon as it is answered.
type nobody struct {
	header http.Header
	cancel func()
}

var errUnwanted = errors.New("the reply is not wanted")

func (n *nobody) Header() http.Header       { return n.header }
func (n *nobody) WriteHeader(int)           { n.cancel() }
func (n *nobody) Write([]byte) (int, error) { return 0, errUnwanted }
