package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"sync"
	"sync/atomic"
	"time"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
)

// Client adapts an [http.Client]; nil means [http.DefaultClient]. Its transport
// and timeout are used, its redirect policy and cookies are not.
//
// Nothing guards the addresses: the client goes wherever the audited site points
// it. For URLs from strangers use [NewHTTP], or a transport or proxy that
// refuses inner addresses itself.
func Client(client *http.Client) Fetcher {
	if client == nil {
		client = http.DefaultClient
	}
	transport, timeout := client.Transport, client.Timeout
	if transport == nil {
		transport = http.DefaultTransport
	}
	return Func(func(ctx context.Context, req *Request) (*Response, error) {
		if timeout <= 0 {
			return roundTrip(ctx, transport, req)
		}
		ctx, cancel := context.WithTimeout(ctx, timeout)
		return untilClosed(cancel, func() (*Response, error) { return roundTrip(ctx, transport, req) })
	})
}

func roundTrip(ctx context.Context, transport http.RoundTripper, req *Request) (*Response, error) {
	var noTLS atomic.Pointer[Error]
	var conn atomic.Pointer[net.Conn]
	ctx, cancel := context.WithCancel(ctx)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		TLSHandshakeDone: func(_ tls.ConnectionState, err error) { noTLS.Store(handshakeFailure(err)) },
		GotConn:          func(got httptrace.GotConnInfo) { conn.Store(&got.Conn) },
		Got1xxResponse:   limitInterimResponses(),
	})
	return untilClosed(cancel, func() (*Response, error) {
		request, err := req.httpRequest(ctx)
		if err != nil {
			return nil, err
		}
		resp, err := transport.RoundTrip(request)
		if err != nil {
			if failure := noTLS.Load(); failure != nil {
				return nil, failure
			}
			return nil, err
		}
		body := resp.Body
		switch {
		case body == nil, body == http.NoBody:
			body = http.NoBody
		case resp.StatusCode == http.StatusSwitchingProtocols:
			// This body is the connection itself, which no context can end.
			_ = body.Close()
			body = http.NoBody
		case resp.ProtoMajor == 1 && !resp.Close && resp.ContentLength <= maxDrainBytes:
			body = &drainingBody{ReadCloser: body, abort: cancel}
		case resp.ProtoMajor > 1:
			body = multiplexedBody{body}
		}
		response := &Response{Status: resp.StatusCode, Header: resp.Header, Body: body}
		if used := conn.Load(); used != nil && (resp.TLS == nil || resp.TLS.Version < tls.VersionTLS13) {
			response.OldTLS = oldTLS(*used)
		}
		return response, nil
	})
}

// limitInterimResponses holds a flood of 1xx responses to the header limit,
// whatever the transport's own limit is.
func limitInterimResponses() func(int, textproto.MIMEHeader) error {
	const statusLineBytes = 32
	size := 0
	return func(_ int, header textproto.MIMEHeader) error {
		if size += statusLineBytes + exchangeinfo.HeaderBytes(http.Header(header)); size > exchangeinfo.MaxHeaderBytes {
			return &Error{Failure: ErrLimit, Detail: exchangeinfo.HeadersTooLarge}
		}
		return nil
	}
}

// handshakeFailure returns the error of a handshake that failed for a reason
// other than the certificate or the clock, or nil.
func handshakeFailure(err error) *Error {
	var (
		cert   *tls.CertificateVerificationError
		record tls.RecordHeaderError
		netErr net.Error
	)
	switch {
	case err == nil, errors.As(err, &cert), errors.Is(err, context.Canceled), errors.As(err, &netErr) && netErr.Timeout():
		return nil
	case errors.As(err, &record):
		return &Error{Failure: ErrRefused, Detail: "the server does not speak TLS on this port", Err: err}
	}
	return &Error{Failure: ErrRefused, Detail: "the TLS handshake failed", Err: err}
}

const (
	maxDrainBytes = 256 << 10
	maxDrainTime  = 20 * time.Millisecond
)

// A drainingBody reads a short remainder when closed, since HTTP/1 can use a
// connection again only after the whole body.
type drainingBody struct {
	io.ReadCloser
	abort func()
	ended atomic.Bool
}

func (b *drainingBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		b.ended.Store(true)
	}
	return n, err
}

func (b *drainingBody) Close() error {
	if b.ended.Load() {
		return b.ReadCloser.Close()
	}
	closeOnce := sync.OnceValue(b.ReadCloser.Close)
	defer time.AfterFunc(maxDrainTime, func() {
		defer func() { _ = recover() }() // the call below gets the same panic
		b.abort()
		_ = closeOnce() // for a transport that ignores its context
	}).Stop()
	_, _ = io.CopyN(io.Discard, b.ReadCloser, maxDrainBytes) // failing costs only the connection
	return closeOnce()
}

// A multiplexedBody ends with its connection when another reply's headers are over
// the limit. That is an outage here, and must not pass for a body cut at its size.
type multiplexedBody struct{ io.ReadCloser }

func (b multiplexedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF { // only a bare EOF is a clean end
		if failure, _ := describe(err); failure == ErrLimit {
			return n, io.ErrUnexpectedEOF
		}
	}
	return n, err
}

// untilClosed calls release once the exchange is over: when its body is closed,
// or at once if there is none. release may be called more than once.
func untilClosed(release func(), exchange func() (*Response, error)) (*Response, error) {
	handedOver := false
	defer func() {
		if !handedOver {
			release()
		}
	}()
	resp, err := exchange()
	if err != nil || resp == nil || resp.Body == nil {
		return resp, err
	}
	handedOver = true
	wrapped := *resp
	wrapped.Body = releasingBody{resp.Body, release}
	return &wrapped, nil
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
