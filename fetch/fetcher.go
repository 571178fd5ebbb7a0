package fetch

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// A Fetcher makes one HTTP exchange. It follows no redirect, need not unpack
// the body, and returns as soon as the headers have come. It should stop when
// ctx ends, while the body is being read too.
//
// Which addresses may be reached is the Fetcher's decision: many of the URLs
// that it is given come from the audited site.
//
// A Fetcher must be safe for concurrent use.
type Fetcher interface {
	Fetch(ctx context.Context, req *Request) (*Response, error)
}

// Func adapts a function to a [Fetcher].
type Func func(ctx context.Context, req *Request) (*Response, error)

// Fetch calls f.
func (f Func) Fetch(ctx context.Context, req *Request) (*Response, error) { return f(ctx, req) }

// A Request is one HTTP request. A Fetcher that needs another makes a copy.
type Request struct {
	// Method is GET if empty.
	Method string
	// URL is absolute. From a [Session] it is http or https, with an ASCII host
	// in lower case, a path, and no userinfo, default port or fragment.
	URL *url.URL
	// Header may hold the caller's credentials: do not log or store it.
	Header http.Header
	Body   string
	// Attempt is 2 or more on a deliberate repeat of an earlier request.
	Attempt int
	// Root is the URL that the caller asked to audit, or nil if there is none.
	Root *url.URL
}

// A Response is the answer to a [Request], whatever its status.
type Response struct {
	Status int
	Header http.Header
	// Body streams the bytes as they were sent, and its reader closes it. Nil
	// is an empty body.
	Body io.ReadCloser
	// OldTLS names what the connection needed that browsers accept and many other
	// clients refuse, such as "RSA key exchange". It is usually empty.
	OldTLS string
}

// httpRequest returns the request in the form of net/http.
func (r *Request) httpRequest(ctx context.Context) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, r.Method, "", strings.NewReader(r.Body))
	if err != nil {
		return nil, &Error{Failure: ErrURL, Detail: "not a valid request", Err: err}
	}
	*req.URL, req.Host = *r.URL, r.URL.Host // spares printing and parsing it again
	if r.Header != nil {
		req.Header = r.Header.Clone()
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	return req, nil
}

// isSafe reports whether a request with that method only reads.
func isSafe(method string) bool { return method == http.MethodGet || method == http.MethodHead }
