package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"syscall"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/text/safetext"
)

// A Failure is the kind of an [Error]. Test for one with [errors.Is]. A
// [Fetcher] may return a Failure as it is.
type Failure string

// The kinds of failure. Recordings store these values.
const (
	ErrURL         Failure = "url"       // the URL cannot be requested
	ErrBlocked     Failure = "blocked"   // policy forbids the address
	ErrRefused     Failure = "refused"   // no such host, a closed port, or no TLS on it
	ErrCertificate Failure = "tls"       // the certificate is not valid
	ErrTimeout     Failure = "timeout"   // a time limit ran out
	ErrLimit       Failure = "limit"     // a size limit or a budget ran out
	ErrRedirects   Failure = "redirects" // too many redirects, or a loop
	ErrFailed      Failure = "failed"    // anything else, such as a reset
)

// Error describes the failure in a few words.
func (f Failure) Error() string {
	switch f {
	case ErrURL:
		return "not a usable URL"
	case ErrBlocked:
		return "the address is not allowed"
	case ErrRefused:
		return "the connection was refused"
	case ErrCertificate:
		return "the TLS certificate is not valid"
	case ErrTimeout:
		return "timed out"
	case ErrLimit:
		return "a limit was reached"
	case ErrRedirects:
		return "too many redirects"
	}
	return "the request failed"
}

// An Error says why a reply, or the rest of its body, did not arrive.
type Error struct {
	Failure Failure
	// URL is the one that failed: after redirects, not the one first asked for.
	URL string
	// Via lists the URLs that answered with a redirect on the way there.
	Via []string
	// Detail is the cause in words, free of whatever differs from run to run.
	Detail string
	// Err is the underlying error, if any.
	Err error
}

// Error returns the URL and the cause, safe to print on a terminal.
func (e *Error) Error() string {
	text := e.Detail
	if text == "" {
		text = e.Failure.Error()
	}
	if e.URL != "" {
		text = safetext.Clip(e.URL, 200) + ": " + text
	}
	return safetext.Terminal(text)
}

// Unwrap returns the Failure and the underlying error.
func (e *Error) Unwrap() []error {
	if e.Err == nil {
		return []error{e.Failure}
	}
	return []error{e.Failure, e.Err}
}

// Classify turns the error of a [Fetcher] or a body into a new Error with a
// Failure and a Detail. ctx is the context that the request ran under, and
// err must not be nil.
func Classify(ctx context.Context, err error) *Error {
	var known *Error
	if errors.As(context.Cause(ctx), &known) || errors.As(err, &known) {
		clone := *known
		clone.Failure = cmp.Or(clone.Failure, ErrFailed)
		clone.Detail = cmp.Or(clone.Detail, clone.Failure.Error())
		return &clone
	}
	failure, detail := describe(err)
	return &Error{Failure: failure, Detail: cmp.Or(detail, failure.Error()), Err: err}
}

// describe words an error without the ports, addresses and times that net and
// crypto/tls put in theirs, so that one fault always gives one report.
func describe(err error) (Failure, string) {
	var (
		failure Failure
		cert    *tls.CertificateVerificationError
		dns     *net.DNSError
		netErr  net.Error
		op      *net.OpError
		request *url.Error
	)
	if errors.As(err, &request) && request.Err != nil {
		err = request.Err
	}
	switch text := err.Error(); {
	case errors.As(err, &failure):
		return cmp.Or(failure, ErrFailed), safetext.Excerpt(text, 200)
	case errors.As(err, &cert):
		return ErrCertificate, ErrCertificate.Error() + ": " + certificateFault(cert.Err)
	case errors.As(err, &dns) && dns.IsNotFound:
		return ErrRefused, "no such host"
	case errors.As(err, &netErr) && netErr.Timeout():
		return ErrTimeout, ErrTimeout.Error()
	case dns != nil:
		return ErrFailed, "the DNS look-up failed"
	case errors.Is(err, syscall.ECONNREFUSED):
		return ErrRefused, ErrRefused.Error()
	// net/http has no types for these, and its HTTP/2 client turns ours into text.
	case strings.Contains(text, "headers exceeded"), strings.Contains(text, "header list"), strings.Contains(text, exchangeinfo.HeadersTooLarge):
		return ErrLimit, exchangeinfo.HeadersTooLarge
	// Far over the limit, its HTTP/2 client ends the connection and gives no reason.
	case strings.HasSuffix(text, "connection error: PROTOCOL_ERROR"), strings.HasSuffix(text, "connection error: COMPRESSION_ERROR"):
		return ErrLimit, "the HTTP/2 reply is malformed, or " + exchangeinfo.HeadersTooLarge
	case errors.As(err, &op) && op.Op == "dial":
		return ErrRefused, "no connection could be made"
	case op != nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		strings.Contains(text, "stream error"), strings.Contains(text, "GOAWAY"), strings.Contains(text, "server closed idle connection"):
		return ErrFailed, "the connection broke before the reply was complete"
	default:
		return ErrFailed, safetext.Excerpt(text, 200)
	}
}

func certificateFault(err error) string {
	text := strings.TrimPrefix(err.Error(), "x509: ")
	text, _, _ = strings.Cut(text, ": current time")
	return safetext.Excerpt(text, 160)
}
