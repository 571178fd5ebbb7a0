package mcpclient

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/gateway"
)

const maxReplyBytes = 8 << 20

// A transport carries the SDK's requests through the gateway.
type transport struct {
	conn     *gateway.Conn
	endpoint *url.URL
	legacy   bool // HTTP with SSE, where the server names a second URL to post to

	mu   sync.Mutex
	last error
}

func (t *transport) note(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = err
}

// fault returns what was wrong with the latest exchange, if anything.
func (t *transport) fault() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.last
}

// allow keeps a redirect from turning a handshake into a POST to some other call.
func (t *transport) allow(u *url.URL) error {
	samePath := strings.TrimSuffix(u.Path, "/") == strings.TrimSuffix(t.endpoint.Path, "/")
	if samePath && weburl.Same(u, t.endpoint) || t.legacy && weburl.Origin(u) == weburl.Origin(t.endpoint) && isMessagePath(u.Path) {
		return nil
	}
	return &fetch.Error{Failure: fetch.ErrBlocked, Detail: "not requested: it is not the MCP endpoint"}
}

func isMessagePath(path string) bool {
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"), "s")
	return strings.HasSuffix(path, "/message")
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	q := fetch.Query{Method: req.Method, URL: req.URL.String(), Header: req.Header, MaxBytes: maxReplyBytes, Allow: t.allow}
	if req.Body != nil {
		defer req.Body.Close()
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		q.Body = string(body)
	}
	reply, body, err := t.conn.Stream(req.Context(), q)
	switch {
	case req.Method == http.MethodDelete:
	case err == nil && reply.Status >= http.StatusMultipleChoices:
		t.note(&StatusError{reply.Status, reply.Header.Values("WWW-Authenticate")})
	default:
		t.note(err)
	}
	if err != nil {
		return nil, err
	}
	header := gateway.DecodedHeader(reply, strings.Clone)
	return &http.Response{StatusCode: reply.Status, Status: http.StatusText(reply.Status), Header: header, Body: body, ContentLength: -1, Request: req}, nil
}
