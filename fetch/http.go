package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/weburl"
)

// HTTPOptions configure [NewHTTP]. The zero value reaches public sites only.
type HTTPOptions struct {
	// Policy says which addresses may be reached.
	Policy Policy
	// TLS is the client's TLS configuration. Nil trusts the system's roots. Unless it
	// names its cipher suites, RSA key exchange and renegotiation are accepted, as in
	// browsers, and told in [Response.OldTLS].
	TLS *tls.Config
	// LookupIP resolves names. Nil means [net.Resolver.LookupNetIP].
	LookupIP func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// Dial connects to an "ip:port" that the Policy has allowed. Nil means
	// [net.Dialer.DialContext].
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Wrap, if set, wraps the guarded transport, as for tracing or metrics. It is
	// called once more, with a second transport, if a site sends malformed headers.
	Wrap func(http.RoundTripper) http.RoundTripper
}

// HTTP is the guarded [Fetcher]. It judges every address after resolving it and
// dials that very address, so DNS rebinding gets nowhere. It ignores the
// environment's proxies and keeps no cookies. Like a browser, it passes over a
// malformed header line. It is safe for concurrent use, and may serve many audits.
type HTTP struct {
	dialer    *dialer
	transport *http.Transport
	wrapped   http.RoundTripper

	mu       sync.Mutex
	pioneers map[string]chan struct{} // first connections being made, by "host:port"
}

// NewHTTP returns a guarded Fetcher. Close it to end its connections.
func NewHTTP(opts HTTPOptions) *HTTP {
	d := &dialer{policy: opts.Policy, lookup: contained(opts.LookupIP), connect: contained(opts.Dial), open: map[string]map[*trackedConn]struct{}{}}
	if d.lookup == nil {
		d.lookup = net.DefaultResolver.LookupNetIP
	}
	if d.connect == nil {
		d.connect = new(net.Dialer).DialContext
	}
	transport := &http.Transport{
		DialContext:            d.dial,
		TLSClientConfig:        browserTLS(opts.TLS),
		TLSHandshakeTimeout:    connectTimeout,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxResponseHeaderBytes: exchangeinfo.MaxHeaderBytes,
		ReadBufferSize:         chunkBytes, // most pages in one system call
		MaxIdleConns:           maxIdleConns,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        30 * time.Second,
		// The default lets a server push 4 MiB a stream before anything is read.
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 20},
	}
	return &HTTP{dialer: d, transport: transport, wrapped: newLenientTransport(transport, opts.Wrap), pioneers: map[string]chan struct{}{}}
}

// Fetch makes one exchange. An address that the Policy refuses is an [ErrBlocked].
func (h *HTTP) Fetch(ctx context.Context, req *Request) (*Response, error) {
	if err := h.dialer.policy.checkRequest(req); err != nil {
		return nil, err
	}
	if req.URL.Scheme == "https" {
		connected, err := h.awaitPioneer(ctx, net.JoinHostPort(req.URL.Hostname(), weburl.Port(req.URL)))
		if err != nil {
			return nil, err
		}
		if connected != nil {
			defer connected()
			if h.dialer.crowded() {
				h.transport.CloseIdleConnections()
			}
			ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected() }})
		}
	}
	for tries := 1; ; tries++ {
		// Closing idle connections can catch a new one before its first request,
		// which is then unsent. net/http has no type for that.
		resp, err := roundTrip(ctx, h.wrapped, req)
		if err == nil || tries == 3 || !strings.Contains(err.Error(), "client conn could not be established") {
			return resp, err
		}
	}
}

// awaitPioneer holds a request while another makes the first connection to its
// host, so that HTTP/2 needs one handshake and not one a request. If there is no
// connection yet the caller is the pioneer, and must call connected.
func (h *HTTP) awaitPioneer(ctx context.Context, hostPort string) (connected func(), err error) {
	h.mu.Lock()
	done := h.pioneers[hostPort]
	if done == nil {
		defer h.mu.Unlock()
		if h.dialer.connected(hostPort) {
			return nil, nil
		}
		done = make(chan struct{})
		h.pioneers[hostPort] = done
		return sync.OnceFunc(func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.pioneers, hostPort)
			close(done)
		}), nil
	}
	h.mu.Unlock()
	select {
	case <-done:
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close ends every connection, in use, idle or being made. It always returns nil.
func (h *HTTP) Close() error {
	h.transport.CloseIdleConnections()
	h.dialer.closeAll()
	return nil
}
