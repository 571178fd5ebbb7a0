package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// The Gateway's own refusals. Each comes inside a [fetch.ErrBlocked].
var (
	ErrScope    = errors.New("not requested: the host is outside the service's domain and is not an allowed host")
	ErrReadOnly = errors.New("not requested: this evaluation is read-only")
)

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// Access is what one [Conn] may do. The zero value reads anonymously.
type Access struct {
	Credentials bool          // add the caller's credentials
	Writes      bool          // use methods other than GET and HEAD
	AuthServers bool          // reach the declared authorization servers
	Token       *Token        // add what self-registration has obtained; may be nil
	Time        time.Duration // how long the Conn lasts; zero is Limits.Total
	Streams     bool          // one exchange may last as long as the Conn
	Pages       bool          // it reads pages, so a stream of events, which never ends, counts as empty
	// Answered, if set, is told of each reply to [Conn.Do].
	Answered func(*Conn, fetch.Query, fetch.Reply)
}

// A Token is a bearer token that may arrive after its Conns were opened.
type Token struct{ grant atomic.Pointer[grant] }

type grant struct {
	value   string
	origins []string
}

// Set makes the token go with every later request to those origins.
func (t *Token) Set(value string, origins []string) { t.grant.Store(&grant{value, origins}) }

// For returns the token for an origin, or "".
func (t *Token) For(origin string) string {
	if t != nil {
		if g := t.grant.Load(); g != nil && slices.Contains(g.origins, origin) {
			return g.value
		}
	}
	return ""
}

// A Conn is a visit to the service with fixed rights. It is safe for concurrent
// use, and shares no reply between requests.
type Conn struct {
	gateway *Gateway
	access  Access
	session *fetch.Session
}

// Open starts a visit, which ends with ctx or on Close.
func (g *Gateway) Open(ctx context.Context, access Access) (*Conn, error) {
	c := &Conn{gateway: g, access: access}
	opts := g.opts
	opts.Fetcher, opts.Logger = fetch.Func(c.exchange), nil
	opts.Limits.Total = cmp.Or(access.Time, opts.Limits.Total)
	if access.Streams {
		opts.Limits.Request = opts.Limits.Total
	}
	var err error
	c.session, err = fetch.NewSession(ctx, g.typed, opts)
	return c, err
}

// Close ends the visit.
func (c *Conn) Close() { _ = c.session.Close() }

// Root fetches the service's own URL, as [fetch.Session.Root] does.
func (c *Conn) Root(ctx context.Context) (fetch.Reply, error) { return c.masked(c.session.Root(ctx)) }

// Do returns the reply to q with secrets masked in its URL and body. Whoever
// keeps a header or an error's text must mask that.
func (c *Conn) Do(ctx context.Context, q fetch.Query) (fetch.Reply, error) {
	reply, err := c.Unmasked(ctx, q)
	if err == nil && c.access.Answered != nil {
		c.access.Answered(c, q, reply)
	}
	return c.masked(reply, err)
}

// Unmasked is Do for replies that are expected to hold a secret.
func (c *Conn) Unmasked(ctx context.Context, q fetch.Query) (fetch.Reply, error) {
	q.Unshared = true
	return c.session.Do(ctx, q)
}

// Stream is Unmasked for a body that is read as it comes.
func (c *Conn) Stream(ctx context.Context, q fetch.Query) (fetch.Reply, io.ReadCloser, error) {
	return c.session.Open(ctx, q)
}

func (c *Conn) masked(reply fetch.Reply, err error) (fetch.Reply, error) {
	reply.URL, reply.Body = c.gateway.Secrets.Redact(reply.URL), c.gateway.Secrets.Redact(reply.Body)
	return reply, err
}

// exchange makes one request. It runs for each redirect too, so none escapes the rules.
func (c *Conn) exchange(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	g := c.gateway
	if err := c.refusal(req); err != nil {
		return nil, &fetch.Error{Failure: fetch.ErrBlocked, Detail: err.Error(), Err: err}
	}
	req.Header.Del("Host")
	for _, credential := range g.credentials {
		if c.access.Credentials && g.isFor(credential, req.URL) {
			req.Header.Set(credential.Header, credential.Value)
		}
	}
	if token := c.access.Token.For(weburl.Origin(req.URL)); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := g.opts.Fetcher.Fetch(ctx, req)
	if err == nil && c.access.Pages && resp != nil && resp.Body != nil && strings.HasPrefix(resp.Header.Get("Content-Type"), EventStream) {
		_ = resp.Body.Close()
		resp.Body = http.NoBody
	}
	if logger := g.opts.Logger; logger != nil {
		status := 0
		if resp != nil {
			status = resp.Status
		}
		// The query is left out: it may hold a secret that the service has just issued.
		where := safetext.Terminal(g.Secrets.Redact(weburl.Origin(req.URL) + req.URL.EscapedPath()))
		logger.DebugContext(ctx, "fetch", "method", req.Method, "url", where, "status", status)
	}
	return resp, err
}

func (c *Conn) refusal(req *fetch.Request) error {
	reachable := c.gateway.InScope(req.URL) || c.access.AuthServers && c.gateway.isAuthServer(req.URL)
	switch {
	case !reachable:
		return ErrScope
	case !c.access.Writes && !onlyReads(req):
		return ErrReadOnly
	}
	return nil
}

// onlyReads also knows the ways in which frameworks let a GET stand for a write.
func onlyReads(req *fetch.Request) bool {
	if req.Method != http.MethodGet && req.Method != http.MethodHead || req.Body != "" {
		return false
	}
	for name := range req.Header {
		if overridesMethod(name) {
			return false
		}
	}
	for name := range req.URL.Query() {
		if overridesMethod(name) {
			return false
		}
	}
	return true
}

func overridesMethod(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	return name == "-method" || strings.HasSuffix(name, "http-method") || strings.HasSuffix(name, "method-override")
}

// Cause words the error of a request without its URL.
func Cause(err error) string {
	if failure, ok := errors.AsType[*fetch.Error](err); ok && failure.Detail != "" {
		return failure.Detail
	}
	return safetext.Excerpt(err.Error(), 300)
}

// IsOutage reports whether err says nothing about the service's design: the
// network, not the service, may be at fault.
func IsOutage(err error) bool {
	return errors.Is(err, fetch.ErrTimeout) || errors.Is(err, fetch.ErrFailed) || errors.Is(err, context.DeadlineExceeded)
}

// IsDenial reports whether a status asks for a credential, or for a better one.
func IsDenial(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// DecodedHeader returns a reply's header without the lines that described its body
// before it was decompressed. Each value goes through mask.
func DecodedHeader(reply fetch.Reply, mask func(string) string) http.Header {
	header := http.Header{}
	for name, value := range reply.Header.All() {
		if name != "Content-Encoding" && name != "Content-Length" {
			header.Add(name, mask(value))
		}
	}
	return header
}

// Fetch makes a Conn a [fetch.Fetcher] that may be handed to a sandbox: one
// exchange, with the Conn's rights, and with secrets masked in the reply.
func (c *Conn) Fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	sent := req.Header.Clone()
	sent.Del("Accept-Encoding") // a body must be unpacked to be masked
	reply, err := c.Do(ctx, fetch.Query{Method: req.Method, URL: req.URL.String(), Header: sent, Body: req.Body, MaxRedirects: -1})
	if err = cmp.Or(err, reply.Cut); err != nil {
		return nil, err
	}
	header := DecodedHeader(reply, c.gateway.Secrets.Redact)
	return &fetch.Response{Status: reply.Status, Header: header, Body: io.NopCloser(strings.NewReader(reply.Body))}, nil
}
