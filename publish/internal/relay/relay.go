// Package relay stands between a handler and its client. It looks at a reply's status
// and headers, and then either holds the reply or lets it through as it is written.
package relay

import (
	"bufio"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
)

// A Judge is asked once, when a reply's status and type are known, whether to hold it.
// It may change the headers.
type Judge interface {
	Holds(status int, header http.Header) bool
}

// JudgeFunc adapts a function to a Judge.
type JudgeFunc func(status int, header http.Header) bool

// Holds calls f.
func (f JudgeFunc) Holds(status int, header http.Header) bool { return f(status, header) }

// A Reply is one that was held. Nothing of it has reached the client.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Whole reports whether the body is as long as its handler said.
func (r *Reply) Whole() bool {
	length, err := strconv.Atoi(r.Header.Get("Content-Length"))
	return err != nil || length == len(r.Body)
}

// Send gives the reply to the client after all.
func (r *Reply) Send(w http.ResponseWriter) {
	ReplaceHeader(w, r.Header)
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // a client that has gone needs no telling
}

// ReplaceHeader makes header the whole header of w.
func ReplaceHeader(w http.ResponseWriter, header http.Header) {
	clear(w.Header())
	maps.Copy(w.Header(), header)
}

// Pass serves a request with nothing held, whatever the judge says.
func Pass(next http.Handler, w http.ResponseWriter, r *http.Request, judge Judge) {
	relay := &writer{client: w, judge: judge}
	next.ServeHTTP(relay, r)
	relay.finish()
}

// Hold serves a request, and returns the reply if the judge holds it. Otherwise, or if
// its body passes limit bytes, the client has had it, and the result is nil.
func Hold(next http.Handler, w http.ResponseWriter, r *http.Request, limit int, judge Judge) *Reply {
	relay := &writer{client: w, judge: judge, limit: limit, held: &Reply{Header: w.Header().Clone()}}
	next.ServeHTTP(relay, r)
	if relay.held != nil {
		relay.WriteHeader(http.StatusOK)
	}
	relay.finish()
	return relay.held
}

type writer struct {
	client http.ResponseWriter
	judge  Judge
	limit  int
	status int
	judged bool
	// held is nil once the reply is the client's.
	held *Reply
}

func (w *writer) Header() http.Header {
	if w.held != nil {
		return w.held.Header
	}
	return w.client.Header()
}

func (w *writer) WriteHeader(status int) {
	switch {
	case w.status != 0:
	case status < http.StatusOK && status != http.StatusSwitchingProtocols:
		if w.held == nil {
			w.client.WriteHeader(status)
		}
	default:
		// Without a type, the first bytes tell.
		if w.status = status; status != http.StatusOK || !isUntyped(w.Header()) {
			w.decide(nil)
		}
	}
}

func isUntyped(header http.Header) bool {
	_, typed := header["Content-Type"]
	return !typed
}

func (w *writer) decide(start []byte) {
	header := w.Header()
	if w.judged = true; w.status == 0 {
		w.status = http.StatusOK
	}
	if len(start) > 0 && isUntyped(header) && header.Get("Content-Encoding") == "" {
		header.Set("Content-Type", http.DetectContentType(start))
	}
	switch holds := w.judge.Holds(w.status, header); {
	case w.held == nil:
		w.client.WriteHeader(w.status)
	case holds:
		w.held.Status = w.status
	default:
		w.release()
	}
}

// release gives the client what has been held, and all that follows.
func (w *writer) release() {
	ReplaceHeader(w.client, w.held.Header)
	w.client.WriteHeader(w.status)
	if len(w.held.Body) > 0 {
		_, _ = w.client.Write(w.held.Body) // the next write reports a client that has gone
	}
	w.held = nil
}

func (w *writer) finish() {
	if !w.judged && w.status != 0 {
		w.decide(nil)
	}
}

func (w *writer) Write(p []byte) (int, error) {
	if !w.judged {
		if len(p) == 0 {
			w.WriteHeader(http.StatusOK)
			return 0, nil
		}
		w.decide(p)
	}
	if w.held != nil && len(w.held.Body)+len(p) > w.limit {
		w.release()
	}
	if w.held == nil {
		return w.client.Write(p)
	}
	w.held.Body = append(w.held.Body, p...)
	return len(p), nil
}

// WriteString spares a page that passes through a copy.
func (w *writer) WriteString(s string) (int, error) {
	if !w.judged && s != "" {
		const sniffed = 512
		if isUntyped(w.Header()) {
			w.decide([]byte(s[:min(len(s), sniffed)]))
		} else {
			w.decide(nil)
		}
	}
	if w.judged && w.held == nil {
		return io.WriteString(w.client, s)
	}
	return w.Write([]byte(s))
}

// ReadFrom keeps sendfile for a file that passes through.
func (w *writer) ReadFrom(source io.Reader) (int64, error) {
	if w.judged && w.held == nil {
		return io.Copy(w.client, source)
	}
	return io.Copy(struct{ io.Writer }{w}, source)
}

func (w *writer) Flush() { _ = w.FlushError() }

func (w *writer) FlushError() error {
	if !w.judged {
		w.decide(nil)
	}
	if w.held != nil {
		return nil
	}
	return http.NewResponseController(w.client).Flush()
}

func (w *writer) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.finish()
	conn, buffer, err := http.NewResponseController(w.client).Hijack()
	if err == nil {
		w.judged, w.held = true, nil
	}
	return conn, buffer, err
}

// Unwrap lets an [http.ResponseController] set deadlines.
func (w *writer) Unwrap() http.ResponseWriter { return w.client }
