// Package proxy is an HTTP proxy whose every request, HTTPS included, is made by
// a Fetcher. It lets a sandboxed program call the service under the same rules as
// any other tool.
package proxy

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/netutil"

	"github.com/readiness/readiness/fetch"

	"github.com/readiness/readiness/axo/internal/gateway"
)

const (
	maxRequestBytes = 8 << 20
	maxConnections  = 32
)

// A Proxy serves one command. It signs for any host with a key that is made for
// it and never leaves memory.
type Proxy struct {
	ctx       context.Context
	fetcher   fetch.Fetcher
	key       *ecdsa.PrivateKey
	authority *x509.Certificate
}

// New returns a Proxy that serves until ctx ends.
func New(ctx context.Context, fetcher fetch.Fetcher) (*Proxy, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	p := &Proxy{ctx: ctx, fetcher: fetcher, key: key}
	authority := certificate("axo sandbox")
	authority.IsCA, authority.BasicConstraintsValid, authority.KeyUsage = true, true, x509.KeyUsageCertSign
	signed, err := x509.CreateCertificate(rand.Reader, authority, authority, &key.PublicKey, key)
	if err == nil {
		p.authority, err = x509.ParseCertificate(signed)
	}
	return p, err
}

func certificate(name string) *x509.Certificate {
	now := time.Now()
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: now.Add(-time.Hour), NotAfter: now.Add(24 * time.Hour)}
}

// Authority returns the certificate that clients must trust, in PEM.
func (p *Proxy) Authority() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.authority.Raw})
}

// Serve takes connections until the Proxy's context ends.
func (p *Proxy) Serve(listener net.Listener) {
	server := p.server(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			p.tunnel(w, r)
		} else {
			p.forward(w, r, r.URL)
		}
	})
	context.AfterFunc(p.ctx, func() { _ = server.Close() })
	_ = server.Serve(netutil.LimitListener(listener, maxConnections)) // ends by Close
}

func (p *Proxy) server(handler http.HandlerFunc) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return p.ctx },
	}
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, target *url.URL) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	var resp *fetch.Response
	if err == nil {
		for _, hop := range []string{"Connection", "Proxy-Connection", "Proxy-Authorization", "Content-Length", "Expect", "Upgrade", "Range"} {
			r.Header.Del(hop)
		}
		resp, err = p.fetcher.Fetch(r.Context(), &fetch.Request{Method: r.Method, URL: target, Header: r.Header, Body: string(body)})
	}
	if err != nil {
		http.Error(w, gateway.Cause(err), http.StatusBadGateway)
		return
	}
	for name, values := range resp.Header {
		w.Header()[name] = values
	}
	w.WriteHeader(resp.Status)
	if resp.Body != nil {
		defer resp.Body.Close()
		_, _ = io.Copy(w, resp.Body) // the client may have gone
	}
}

// tunnel ends the client's TLS here, and opens no connection of its own.
func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	leaf := certificate("axo proxy")
	leaf.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	leaf.AuthorityKeyId = p.authority.SubjectKeyId
	if ip := net.ParseIP(r.URL.Hostname()); ip != nil {
		leaf.IPAddresses = []net.IP{ip}
	} else {
		leaf.DNSNames = []string{r.URL.Hostname()}
	}
	signed, err := x509.CreateCertificate(rand.Reader, leaf, p.authority, &p.key.PublicKey, p.key)
	var conn net.Conn
	if err == nil {
		conn, _, err = http.NewResponseController(w).Hijack()
	}
	if err != nil {
		http.Error(w, "no tunnel to that host", http.StatusBadGateway)
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n") // a failure shows in the handshake
	context.AfterFunc(p.ctx, func() { _ = conn.Close() })
	secured := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{signed}, PrivateKey: p.key}}})
	server := p.server(func(w http.ResponseWriter, inner *http.Request) {
		target := *inner.URL
		target.Scheme, target.Host = "https", r.URL.Host
		p.forward(w, inner, &target)
	})
	_ = server.Serve(&oneConn{conn: secured, addr: conn.LocalAddr()}) // returns at once; the connection lives on
}

// oneConn is a listener that has a single connection to give.
type oneConn struct {
	conn net.Conn
	addr net.Addr
}

func (l *oneConn) Accept() (net.Conn, error) {
	conn := l.conn
	if l.conn = nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l *oneConn) Close() error   { return nil }
func (l *oneConn) Addr() net.Addr { return l.addr }
