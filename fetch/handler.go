package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// Handler serves one origin, such as "https://shop.example", from h, with no
// socket. If the origin is https, its http and www twins redirect to it, as on
// most hosts. Every other origin is an [ErrRefused]. If origin is malformed, every
// request is an [ErrURL].
func Handler(origin string, h http.Handler) Fetcher {
	served, err := parseOrigin(origin)
	return Func(func(ctx context.Context, req *Request) (*Response, error) {
		switch {
		case err != nil:
			return nil, err
		case weburl.Origin(req.URL) == served.String():
			return serve(ctx, h, req)
		case served.Scheme == "https" && isTwin(req.URL, served):
			location := served.String() + req.URL.RequestURI()
			return &Response{Status: http.StatusPermanentRedirect, Header: http.Header{"Location": {location}}}, nil
		}
		return nil, &Error{Failure: ErrRefused, Detail: "not requested: only " + served.String() + " is served here"}
	})
}

// isTwin reports whether two URLs' origins differ at most in scheme and "www.".
func isTwin(a, b *url.URL) bool {
	return weburl.Same(a, b) && a.Port() == b.Port()
}

// serve runs the handler beside its reader, so that a body without end is cut
// by the reader's limits and never held in memory.
func serve(ctx context.Context, h http.Handler, req *Request) (*Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	return untilClosed(cancel, func() (*Response, error) {
		request, err := serverRequest(ctx, req)
		if err != nil {
			return nil, err
		}
		reader, writer := io.Pipe()
		context.AfterFunc(ctx, func() { _ = writer.CloseWithError(ctx.Err()) })
		w := &pipeWriter{header: http.Header{}, reader: reader, writer: writer, response: task.NewFuture[*Response](), bodiless: request.Method == http.MethodHead}
		go w.run(h, request)
		return w.response.Wait(ctx)
	})
}

// serverRequest returns the request as a server would hand it to a handler.
func serverRequest(ctx context.Context, req *Request) (*http.Request, error) {
	request, err := req.httpRequest(ctx)
	if err != nil {
		return nil, err
	}
	request.RequestURI = req.URL.RequestURI()
	request.RemoteAddr = "192.0.2.1:1234"
	request.URL.Scheme, request.URL.Host = "", ""
	if request.Body == nil {
		request.Body = http.NoBody
	}
	if req.URL.Scheme == "https" {
		request.TLS = &tls.ConnectionState{Version: tls.VersionTLS13, HandshakeComplete: true, ServerName: req.URL.Hostname()}
	}
	return request, nil
}

// sniffBytes is how much of a body net/http looks at to guess its type.
const sniffBytes = 512

// A pipeWriter is the http.ResponseWriter of a handler with no socket.
type pipeWriter struct {
	header   http.Header
	sent     http.Header // the header as it stood when the status was written
	status   int
	held     []byte // the start of the body, until its type can be guessed
	bodiless bool
	reader   *io.PipeReader
	writer   *io.PipeWriter
	response *task.Future[*Response]
}

func (w *pipeWriter) run(h http.Handler, request *http.Request) {
	failure := &Error{Failure: ErrFailed, Detail: "the handler did not return"}
	defer func() {
		if p := recover(); p == http.ErrAbortHandler { //nolint:errorlint // compared as net/http does
			failure.Detail = "the handler broke off its reply"
		} else if p != nil {
			failure.Detail = "the handler panicked: " + safetext.Excerpt(fmt.Sprint(p), 200)
		}
		w.response.Set(nil, failure)
		_ = w.writer.CloseWithError(failure) // no effect after a clean Close
	}()
	ctx := request.Context()
	h.ServeHTTP(w, request)
	// A handler that returns because the request has ended has not finished it.
	if err := ctx.Err(); err != nil {
		w.response.Set(nil, err)
	}
	w.Flush()
	_ = w.writer.CloseWithError(ctx.Err())
}

func (w *pipeWriter) Header() http.Header { return w.header }

func (w *pipeWriter) WriteHeader(status int) {
	if w.status == 0 && status >= http.StatusOK {
		w.status, w.sent = status, w.header.Clone()
	}
}

func (w *pipeWriter) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	if w.status == http.StatusNoContent || w.status == http.StatusNotModified {
		return 0, http.ErrBodyNotAllowed
	}
	held := 0
	if !w.response.Ready() {
		held = min(len(p), sniffBytes-len(w.held))
		if w.held = append(w.held, p[:held]...); len(w.held) < sniffBytes {
			return held, nil
		}
		w.Flush()
	}
	if w.bodiless {
		return len(p), nil
	}
	n, err := w.writer.Write(p[held:])
	return held + n, err
}

// Flush sends the status and headers, if they have not gone yet.
func (w *pipeWriter) Flush() {
	if w.response.Ready() {
		return
	}
	w.WriteHeader(http.StatusOK)
	if _, typed := w.sent["Content-Type"]; !typed && len(w.held) > 0 && w.sent.Get("Content-Encoding") == "" {
		w.sent.Set("Content-Type", http.DetectContentType(w.held))
	}
	w.response.Set(&Response{Status: w.status, Header: w.sent, Body: w.reader}, nil)
	if len(w.held) > 0 && !w.bodiless {
		_, _ = w.writer.Write(w.held) // if the reader has gone, the next Write says so
	}
}
