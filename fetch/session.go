package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/fetch/internal/pace"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

// DefaultUserAgent is sent unless [Options.UserAgent] is set. Its product token
// is the name that robots.txt can address.
const DefaultUserAgent = "readiness/1.0 (+https://github.com/readiness/readiness)"

var (
	// ErrOptions is matched by the error for options that cannot be used.
	ErrOptions = errors.New("invalid options")
	// ErrUnreachable is matched by the error for a site that gave no response.
	ErrUnreachable = errors.New("the site did not answer")
)

// Options configure a [Session]. The zero value reads a public site safely.
type Options struct {
	// Fetcher makes the exchanges. Nil means a guarded [HTTP] of the session's own.
	Fetcher Fetcher
	// UserAgent is [DefaultUserAgent] if empty.
	UserAgent string
	// Header is sent only to the scheme, host and port of the session's URL.
	Header http.Header
	Limits Limits
	// Rate bounds the requests a second to each host. Zero means no bound.
	Rate float64
	// Logger gets a debug record for each exchange. Nil logs nothing.
	Logger *slog.Logger
}

// A Session is one visit to one site. It follows redirects, decompresses,
// enforces [Limits], and makes each distinct request once however many ask for
// it. It is safe for concurrent use.
//
// When a host answers 429 or 430, or 503 to a GET or HEAD, the Session slows all of
// its requests to that host and asks again. Such a status becomes the Reply only if
// it outlasts that: a few seconds, or up to a quarter of [Limits.Total] when the host
// asks for a wait or has begun to refuse everything.
type Session struct {
	root      *url.URL
	bare      bool
	fetcher   Fetcher
	owned     *HTTP
	userAgent string
	header    http.Header
	limits    Limits
	rate      float64
	logger    *slog.Logger

	ctx      context.Context // ends at Limits.Total
	network  context.Context // ends a little sooner
	cancel   func()
	hosts    *task.Gate
	running  task.Group
	bodies   bodyStore
	decoders *task.Gate
	tally    exchangeinfo.Tally

	mu     sync.Mutex
	shared map[string]*exchange

	pacing sync.Mutex
	paces  map[string]*pace.Host
}

// NewSession starts a visit to the site at rawURL, which is read by [ParseURL].
// It makes no request. The session ends with ctx, at [Limits.Total], or on
// Close, which must be called. The error is an [ErrURL] or an [ErrOptions].
func NewSession(ctx context.Context, rawURL string, opts Options) (*Session, error) {
	root, bare, err := ParseURL(rawURL)
	if err != nil {
		return nil, err
	}
	limits, err := opts.Limits.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := validateHeaders(opts); err != nil {
		return nil, err
	}
	if opts.Rate < 0 || math.IsNaN(opts.Rate) {
		return nil, fmt.Errorf("%w: the rate is %v; give requests a second, or 0 for no bound", ErrOptions, opts.Rate)
	}
	s := &Session{
		root: root, bare: bare, fetcher: opts.Fetcher, limits: limits, logger: opts.Logger,
		userAgent: cmp.Or(opts.UserAgent, DefaultUserAgent), header: opts.Header.Clone(),
		hosts: task.NewGate(limits.PerHost), shared: make(map[string]*exchange, 48),
		rate: opts.Rate, paces: map[string]*pace.Host{}, decoders: task.NewGate(maxWideDecoders),
	}
	if s.fetcher == nil {
		s.owned = NewHTTP(HTTPOptions{})
		s.fetcher = s.owned
	}
	outOfTime := &Error{Failure: ErrTimeout, Detail: "timed out at the limit of " + limits.Total.String() + prose.WholeAudit}
	var endAll, endNetwork func()
	s.ctx, endAll = context.WithTimeoutCause(ctx, limits.Total, outOfTime)
	s.network, endNetwork = context.WithTimeoutCause(s.ctx, limits.networkTime(), outOfTime)
	s.cancel = func() { endNetwork(); endAll() }
	return s, nil
}

// validateHeaders names a bad header but never its value, which may be a secret.
func validateHeaders(opts Options) error {
	if !httpguts.ValidHeaderFieldValue(opts.UserAgent) {
		return fmt.Errorf("%w: the user agent holds a control character", ErrOptions)
	}
	for name, value := range (Header{opts.Header}).All() {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%w: a header name is empty or holds a space, colon or other character that HTTP forbids", ErrOptions)
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("%w: the value of header %s holds a control character", ErrOptions, name)
		}
	}
	return nil
}

// URL returns the site's URL as it was given, normalised.
func (s *Session) URL() string { return s.root.String() }

// UserAgent returns the User-Agent that the session sends.
func (s *Session) UserAgent() string { return s.userAgent }

// Limits returns the session's limits, with the defaults filled in.
func (s *Session) Limits() Limits { return s.limits }

// Context returns a context that ends with the session. Requests time out a
// little earlier, which leaves time to judge what has arrived.
func (s *Session) Context() context.Context { return s.ctx }

// Go runs f in a goroutine that Close waits for, briefly. It is for work that
// several readers share, and f should stop when Context ends.
func (s *Session) Go(f func()) { s.running.Go(f) }

// Close ends the session's requests, and the connections of a Fetcher that it
// made itself. It does not wait long for a Fetcher that ignores its context. It
// always returns nil.
func (s *Session) Close() error {
	s.cancel()
	s.running.Wait()
	if s.owned != nil {
		return s.owned.Close()
	}
	return nil
}

// Root fetches the session's own URL as a page. A bare host is tried over
// HTTPS, and over HTTP only if that gives no response. If nothing answers, the
// error also matches [ErrUnreachable], unless it is an [ErrBlocked]. Redirects
// that lead nowhere and headers over the limit count as an answer.
func (s *Session) Root(ctx context.Context) (Reply, error) {
	reply, err := s.Do(ctx, Query{URL: s.root.String(), Page: true})
	if !unanswered(err) {
		return reply, err
	}
	if s.bare {
		plain := *s.root
		plain.Scheme = "http"
		reply, plainErr := s.Do(ctx, Query{URL: plain.String(), Page: true})
		if !unanswered(plainErr) && !errors.Is(plainErr, ErrBlocked) {
			return reply, plainErr
		}
		err = fmt.Errorf("%w; %s", err, plainErr.Error())
	}
	advice := "check the address and that the site is up"
	if errors.Is(err, ErrTimeout) {
		advice += ", or allow more time"
	}
	return Reply{}, fmt.Errorf("%w: %w; %s", ErrUnreachable, err, advice)
}

// unanswered reports whether a request was tried and nothing came, not even a
// redirect or headers over the limit.
func unanswered(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && len(failure.Via) == 0 && !slices.Contains([]Failure{ErrBlocked, ErrURL, ErrLimit}, failure.Failure)
}

// Do returns the reply to q, whatever its status. A body that ends early is
// still a Reply, with Cut set. The error is an [*Error], the error of q.Allow,
// or that of ctx, which ends only this caller's wait for a shared request.
func (s *Session) Do(ctx context.Context, q Query) (Reply, error) {
	return s.follow(q, func(h *hop) (Reply, error) { return s.buffered(ctx, h) })
}

// Open is Do for a body too large to hold: the Reply has none, and it is read
// from the stream, which must be closed. Where Do would set Cut, a Read returns
// that error. Streams are not shared.
func (s *Session) Open(ctx context.Context, q Query) (Reply, io.ReadCloser, error) {
	var body io.ReadCloser = http.NoBody
	reply, err := s.follow(q, func(h *hop) (reply Reply, err error) {
		_ = body.Close() // of the redirect before this hop
		reply, body, err = s.streamed(ctx, h)
		return reply, err
	})
	if err != nil {
		_ = body.Close()
		return Reply{}, nil, err
	}
	return reply, body, nil
}

// follow takes a Query through its redirects, sending each hop with send.
func (s *Session) follow(q Query, send func(*hop) (Reply, error)) (Reply, error) {
	target, failure := resolve(nil, q.URL)
	if failure != nil {
		return Reply{}, failure
	}
	h := &hop{q, target}
	h.URL, h.Method = target.String(), strings.ToUpper(cmp.Or(q.Method, http.MethodGet))
	if h.MaxBytes <= 0 {
		if h.MaxBytes = s.limits.FileBytes; q.Page {
			h.MaxBytes = s.limits.PageBytes
		}
	}
	limit := cmp.Or(q.MaxRedirects, defaultRedirects)
	var via []string
	for {
		if q.Allow != nil {
			view := *h.target
			if err := q.Allow(&view); err != nil {
				return Reply{}, err
			}
		}
		reply, err := send(h)
		if err != nil {
			return Reply{}, withVia(err, via)
		}
		location := reply.Header.Get("Location")
		if !isRedirect(reply.Status) || location == "" || limit < 0 {
			reply.via = via
			return reply, nil
		}
		via = append(via, h.URL)
		next, failure := resolve(h.target, location)
		if failure != nil {
			return Reply{}, withVia(failure, via)
		}
		if len(via) > limit {
			return Reply{}, redirectError(via, next.String(), limit)
		}
		h.redirect(reply.Status, next)
	}
}

// withVia gives the caller its own copy of a failure that others may share.
func withVia(err error, via []string) error {
	var failure *Error
	if !errors.As(err, &failure) {
		return err
	}
	own := *failure
	own.Via = via
	return &own
}

func redirectError(via []string, next string, limit int) *Error {
	detail := fmt.Sprintf("more than the limit of %d redirects: ", limit)
	chain := append(slices.Clone(via), next)
	for i, u := range chain {
		if slices.Contains(chain[:i], u) {
			detail, chain = fmt.Sprintf("a redirect loop, ended at the limit of %d redirects: ", limit), chain[:i+1]
			break
		}
	}
	for i, u := range chain {
		chain[i] = safetext.Clip(u, 80)
	}
	return &Error{Failure: ErrRedirects, URL: next, Via: via, Detail: detail + strings.Join(chain, " → ")}
}
