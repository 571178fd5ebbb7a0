// Package cleanup lists what an agent created, and removes it where the service
// offers a way. In doubt it leaves an object: deleting a wrong one is far worse.
package cleanup

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
)

// An Object is something that a call created. Its fields are those of the public one.
type Object struct {
	Call, Name string
	Removed    bool
	Obstacle   string
}

const noWay = "no call that is sure to delete it was found"

// A List follows one attempt's calls. It is safe for concurrent use.
type List struct {
	Surface *discover.Map

	mu      sync.Mutex
	entries []entry
	existed map[string]bool // addresses that were read before any call created them
	deleted []string
}

type entry struct {
	Object
	// parent is the address of the request that made it, or "".
	parent string
	// remove returns what kept the object from being removed, or "".
	remove func(context.Context) string
}

// NoteRequest takes in an HTTP exchange.
func (l *List) NoteRequest(conn *gateway.Conn, q fetch.Query, reply fetch.Reply) {
	u, err := url.Parse(q.URL)
	if err != nil || reply.Status >= http.StatusBadRequest {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	address := bare(u)
	switch q.Method {
	case http.MethodGet, "":
		if l.existed == nil {
			l.existed = map[string]bool{}
		}
		l.existed[address] = reply.Status == http.StatusOK
	case http.MethodDelete:
		l.deleted = append(l.deleted, address)
		delete(l.existed, address)
	case http.MethodPost, http.MethodPut:
		made := readRecord(reply.Body)
		// A POST that was sent on to another page, as a form's is, may well have made something.
		mayHaveCreated := q.Method == http.MethodPost && (made.identity() != "" || reply.URL != q.URL || reply.Header.Get("Location") != "")
		if reply.Status == http.StatusCreated || mayHaveCreated {
			c := &creation{list: l, conn: conn, request: q, target: u, reply: reply, made: made}
			c.findAddresses()
			l.entries = append(l.entries, entry{Object{Call: q.Method + " " + address, Name: made.label()}, address, c.remove})
		}
	}
}

// Remove deletes what it can, the latest first, and lists every object. No call may
// be noted meanwhile.
func (l *List) Remove(ctx context.Context) []Object {
	objects := make([]Object, len(l.entries))
	for i, e := range slices.Backward(l.entries) {
		objects[i] = e.Object
		objects[i].Obstacle = e.remove(ctx)
	}
	for i, e := range l.entries {
		wentWithParent := slices.ContainsFunc(l.deleted, func(gone string) bool { return strings.HasPrefix(e.parent, gone+"/") })
		if objects[i].Obstacle == "" || wentWithParent {
			objects[i].Removed, objects[i].Obstacle = true, ""
		}
	}
	return objects
}

// bare returns an address without its query or a final slash.
func bare(u *url.URL) string {
	return u.Scheme + "://" + u.Host + strings.TrimSuffix(u.EscapedPath(), "/")
}
