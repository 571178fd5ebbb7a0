// Package testsite serves sites to tests over real loopback sockets, under any
// host name.
package testsite

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"maps"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness/fetch"
)

// A Server is one handler behind a TLS listener and a plain one. Encoded as JSON,
// it lets another process reach them.
type Server struct {
	Secure, Plain netip.AddrPort
	Certificate   []byte // in DER
}

// Start serves h until the test ends, with a certificate for the hosts given. A
// host whose name starts with "http1" is never offered HTTP/2.
func Start(tb testing.TB, h http.Handler, http2 bool, hosts ...string) *Server {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		tb.Fatal(err)
	}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: hosts, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		tb.Fatal(err)
	}
	secure, plain := httptest.NewUnstartedServer(h), httptest.NewUnstartedServer(h)
	older := &tls.Config{
		Certificates:     []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		CurvePreferences: []tls.CurveID{tls.X25519}, // the quickest handshake
	}
	secure.TLS, secure.EnableHTTP2 = older.Clone(), http2
	secure.TLS.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if strings.HasPrefix(hello.ServerName, "http1") {
			return older, nil
		}
		return nil, nil
	}
	// Clients that hang up in mid-handshake are expected.
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	plain.Config.ErrorLog = secure.Config.ErrorLog
	secure.StartTLS()
	plain.Start()
	tb.Cleanup(func() {
		for _, server := range []*httptest.Server{secure, plain} {
			server.CloseClientConnections()
			server.Close()
		}
	})
	return &Server{AddressOf(secure.Listener), AddressOf(plain.Listener), der}
}

// AddressOf returns where a TCP listener listens.
func AddressOf(l net.Listener) netip.AddrPort { return netip.MustParseAddrPort(l.Addr().String()) }

// Options returns what makes the guarded fetcher reach this server for every
// host. Names resolve to a public address, which is never dialled: ports 443 and
// 80 lead to the server's listeners, and nothing else leads anywhere.
func (s *Server) Options() fetch.HTTPOptions {
	roots := x509.NewCertPool()
	if cert, err := x509.ParseCertificate(s.Certificate); err == nil {
		roots.AddCert(cert)
	}
	return fetch.HTTPOptions{
		TLS: &tls.Config{RootCAs: roots},
		LookupIP: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.AddrFrom4([4]byte{100, 128, 0, 1})}, nil
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			_, port, _ := net.SplitHostPort(address)
			listener := map[string]netip.AddrPort{"443": s.Secure, "80": s.Plain}[port]
			if !listener.Addr().IsLoopback() {
				return nil, fmt.Errorf("%w: nothing is served on port %s", fetch.ErrRefused, port)
			}
			return new(net.Dialer).DialContext(ctx, network, listener.String())
		},
	}
}

// Fetcher returns a guarded fetcher with Options, closed when the test ends.
func (s *Server) Fetcher(tb testing.TB) *fetch.HTTP {
	guarded := fetch.NewHTTP(s.Options())
	tb.Cleanup(func() { _ = guarded.Close() })
	return guarded
}

// Serve returns a handler that answers as f does. A failure drops the connection.
func Serve(f fetch.Fetcher) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := *r.URL
		if target.Scheme, target.Host = "https", r.Host; r.TLS == nil {
			target.Scheme = "http"
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		resp, err := f.Fetch(r.Context(), &fetch.Request{Method: r.Method, URL: &target, Header: r.Header, Body: string(body)})
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		w.Header()["Content-Type"] = nil // no guess where the site gives none
		maps.Copy(w.Header(), resp.Header)
		w.WriteHeader(resp.Status)
		if resp.Body != nil {
			defer resp.Body.Close()
			_, _ = io.Copy(w, resp.Body) // the client may have read enough
		}
	})
}
