package fetch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"go.uber.org/goleak"

	"github.com/readiness/readiness/fetch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The certificate of package httptest names this host.
const (
	origin = "https://example.com"
	home   = origin + "/"
)

// publicIP is only ever handed to fake dialers.
var publicIP = netip.MustParseAddr("93.184.215.14")

func open(t testing.TB, url string, opts fetch.Options) *fetch.Session {
	t.Helper()
	s, err := fetch.NewSession(t.Context(), url, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func get(t testing.TB, f fetch.Fetcher, url string) (fetch.Reply, error) {
	t.Helper()
	return open(t, home, fetch.Options{Fetcher: f}).Do(t.Context(), fetch.Query{URL: url})
}

// wantFailure holds err to a kind and to some words of its message.
func wantFailure(t testing.TB, err error, failure fetch.Failure, words string) {
	t.Helper()
	var got *fetch.Error
	if !errors.As(err, &got) || got.Failure != failure || !errors.Is(err, failure) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %s with %q", err, string(failure), words)
	}
}

func respond(status int, body io.Reader, fields ...string) (*fetch.Response, error) {
	header := http.Header{}
	for i := 0; i < len(fields); i += 2 {
		header.Add(fields[i], fields[i+1])
	}
	return &fetch.Response{Status: status, Header: header, Body: io.NopCloser(body)}, nil
}

func serving(body string, fields ...string) fetch.Func {
	return func(context.Context, *fetch.Request) (*fetch.Response, error) {
		return respond(http.StatusOK, strings.NewReader(body), fields...)
	}
}

func counted(calls *atomic.Int32, next fetch.Fetcher) fetch.Func {
	return func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		calls.Add(1)
		return next.Fetch(ctx, req)
	}
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type closerFunc func() error

func (f closerFunc) Close() error { return f() }

type body struct {
	io.Reader
	io.Closer
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func gzipped(text string) string {
	var buf bytes.Buffer
	w, _ := gzip.NewWriterLevel(&buf, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return buf.String()
}

func send(w http.ResponseWriter, text string) bool {
	_, err := io.WriteString(w, text)
	return err == nil && http.NewResponseController(w).Flush() == nil
}

// A network is a fake internet. Every name resolves to publicIP, and every
// connection goes to the loopback listener of the test, or nowhere.
type network struct {
	listener net.Listener
	roots    *x509.CertPool
	lookup   func(host string) []netip.Addr

	mu     sync.Mutex
	dialed []string
	open   atomic.Int32
}

var errNoRoute = errors.New("dialed")

func (n *network) dial(ctx context.Context, _, address string) (net.Conn, error) {
	n.mu.Lock()
	n.dialed = append(n.dialed, address)
	n.mu.Unlock()
	if n.listener == nil {
		return nil, errNoRoute
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", n.listener.Addr().String())
	if err != nil {
		return nil, err
	}
	n.open.Add(1)
	return countedConn{conn, sync.OnceFunc(func() { n.open.Add(-1) })}, nil
}

type countedConn struct {
	net.Conn
	closed func()
}

func (c countedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

func (n *network) dials() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return append([]string(nil), n.dialed...)
}

func (n *network) guarded(t testing.TB, policy fetch.Policy) *fetch.HTTP {
	f := fetch.NewHTTP(fetch.HTTPOptions{
		Policy: policy, Dial: n.dial, TLS: &tls.Config{RootCAs: n.roots},
		LookupIP: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			if n.lookup != nil {
				return n.lookup(host), nil
			}
			return []netip.Addr{publicIP}, nil
		},
	})
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func (n *network) client(t testing.TB) *http.Client {
	transport := &http.Transport{DialContext: n.dial, TLSClientConfig: &tls.Config{RootCAs: n.roots}, ForceAttemptHTTP2: true}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

// How a test's server speaks.
const (
	plain = iota
	http1
	http2
)

func serve(t testing.TB, protocol int, h http.HandlerFunc) *network {
	server := httptest.NewUnstartedServer(h)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	n := &network{listener: server.Listener, roots: x509.NewCertPool()}
	if server.EnableHTTP2 = protocol == http2; protocol == plain {
		server.Start()
	} else {
		server.StartTLS()
		n.roots.AddCert(server.Certificate())
	}
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return n
}

// serveRaw lets speak misbehave on each connection, which then stays open until
// the client closes it.
func serveRaw(t testing.TB, speak func(net.Conn)) *network {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				_, _ = conn.Read(make([]byte, 16<<10))
				speak(conn)
				_, _ = io.Copy(io.Discard, conn)
			}()
		}
	}()
	return &network{listener: listener}
}

// overSockets runs a test with both Fetchers that dial.
func overSockets(t *testing.T, start func(t *testing.T) *network, test func(t *testing.T, f fetch.Fetcher)) {
	t.Run("HTTP", func(t *testing.T) { t.Parallel(); test(t, start(t).guarded(t, fetch.Policy{})) })
	t.Run("Client", func(t *testing.T) { t.Parallel(); test(t, fetch.Client(start(t).client(t))) })
}

// overEveryAdapter runs a test with h served at origin in every way but FS.
func overEveryAdapter(t *testing.T, h http.HandlerFunc, test func(t *testing.T, f fetch.Fetcher)) {
	t.Parallel()
	for name, protocol := range map[string]int{"HTTP1": http1, "HTTP2": http2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			overSockets(t, func(t *testing.T) *network { return serve(t, protocol, h) }, test)
		})
	}
	const preview = "http://localhost:3000"
	for name, f := range map[string]fetch.Fetcher{
		"Handler": fetch.Handler(origin, h),
		"Func":    fetch.Func(fetch.Handler(origin, h).Fetch),
		"Limit":   fetch.Limit(fetch.Handler(origin, h), 1, 1),
		"Preview": fetch.Preview(fetch.Handler(preview, h), origin, preview),
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, f) })
	}
}

func brotlied(text string) string {
	var buf strings.Builder
	w := brotli.NewWriterOptions(&buf, brotli.WriterOptions{Quality: 2, LGWin: 24})
	_, _ = io.WriteString(w, text)
	_ = errors.Join(w.Flush(), w.Close())
	return buf.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	return string(w.EncodeAll([]byte(text), nil))
}
