package fetch

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// The Accept headers that a [Session] sends unless a Query has its own.
const (
	acceptAny  = "*/*"
	acceptPage = "text/html,application/xhtml+xml,*/*;q=0.8"
)

// A Query is a request as a [Session] is asked for it. Only URL is needed.
type Query struct {
	// Method is GET if empty.
	Method string
	// URL is absolute.
	URL string
	// Header adds to or replaces the session's headers. A redirect to another
	// origin keeps only those that cannot hold a credential.
	Header http.Header
	Body   string
	// Attempt, from 2, makes a deliberate repeat of an earlier Query.
	Attempt int

	// Page asks for HTML, as a browser does, and makes [Limits.PageBytes] the
	// default size.
	Page bool
	// MaxBytes bounds the body. Zero means [Limits.FileBytes].
	MaxBytes int64
	// MaxRedirects is 5 if zero. If negative, a redirect is itself the Reply.
	MaxRedirects int
	// Allow, if set, is asked before each request, redirects included. Its error
	// ends the Query and is returned as it is.
	Allow func(*url.URL) error
	// Unshared keeps the reply out of the session's memory, for bodies that are
	// many and are read once. Methods other than GET and HEAD are never shared.
	Unshared bool
}

// A hop is one request on the way to a Query's reply.
type hop struct {
	Query
	target *url.URL
}

func (h *hop) shareable() bool { return isSafe(h.Method) }

// key is equal for hops that put the same request on the wire.
func (h *hop) key() string {
	if h.Method == http.MethodGet && len(h.Header) == 0 && h.Attempt < 2 && !h.Page && h.Body == "" {
		return h.URL
	}
	parts := []string{h.Method, h.URL, strconv.Itoa(max(h.Attempt, 1)), strconv.FormatBool(h.Page), strconv.Quote(h.Body)}
	for _, name := range slices.Sorted(maps.Keys(h.Header)) {
		parts = append(append(parts, strings.ToLower(name), strconv.Itoa(len(h.Header[name]))), h.Header[name]...)
	}
	return strings.Join(parts, "\x00")
}

// redirect turns the hop into the next one.
func (h *hop) redirect(status int, to *url.URL) {
	if weburl.Origin(to) != weburl.Origin(h.target) {
		h.Header = maps.Clone(h.Header)
		maps.DeleteFunc(h.Header, func(name string, _ []string) bool { return !travels(name) })
	}
	if status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect && h.Method != http.MethodHead {
		h.Method, h.Body = http.MethodGet, ""
	}
	h.target, h.URL = to, to.String()
}

// travels reports whether a Query's header may follow it to another origin.
func travels(name string) bool {
	switch strings.ToLower(name) {
	case "accept", "accept-language", "content-type", "user-agent", "mcp-method", "mcp-name", "mcp-protocol-version":
		return true
	}
	return false
}

// request builds what the Fetcher is given, sharing nothing that it could change.
func (s *Session) request(h *hop) *Request {
	values := []string{s.userAgent, acceptAny, "gzip"}
	if h.Page {
		values[1] = acceptPage
	}
	header := http.Header{"User-Agent": values[0:1:1], "Accept": values[1:2:2], "Accept-Encoding": values[2:3:3]}
	if len(s.header) > 0 && s.isOwnOrigin(h.target) {
		overlay(header, s.header)
	}
	overlay(header, h.Header)
	urls := [2]url.URL{*h.target, *s.root}
	return &Request{Method: h.Method, URL: &urls[0], Header: header, Body: h.Body, Attempt: cmp.Or(h.Attempt, 1), Root: &urls[1]}
}

func overlay(header, with http.Header) {
	for name, values := range with {
		header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
}

// isOwnOrigin reports whether the caller's headers may go to u. A bare host's
// fallback to plain HTTP gets them only on loopback, where nobody can listen in.
func (s *Session) isOwnOrigin(u *url.URL) bool {
	return u.Host == s.root.Host && (u.Scheme == s.root.Scheme || s.bare && weburl.IsLoopback(u.Hostname()))
}
