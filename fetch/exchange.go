package fetch

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/readiness/readiness/fetch/internal/pace"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// An exchange is one request to the Fetcher, in a goroutine of its own so that a
// Fetcher that panics or never returns costs only this outcome.
type exchange struct {
	session  *Session
	url      string
	host     string
	maxBytes int64
	shared   bool
	page     bool
	info     exchangeinfo.Info
	feedback exchangeinfo.Feedback
	pipe     *io.PipeWriter // takes the body of a stream; nil if it is buffered
	outcome  *task.Future[Reply]
	ctx      context.Context
	cancel   context.CancelCauseFunc
	ended    chan struct{}

	gathered gatherer

	mu     sync.Mutex
	head   Reply     // of a buffered body that is being read
	placed bool      // holds a place at the session's gate
	body   io.Closer // open, and not yet closed
}

// start begins an exchange. It ends with the session, and with owner.
func (s *Session) start(owner context.Context, h *hop, pipe *io.PipeWriter) *exchange {
	e := &exchange{
		session: s, url: h.URL, host: weburl.Key(h.target.Hostname()), maxBytes: h.MaxBytes, pipe: pipe,
		shared: h.shareable() && !h.Unshared, page: h.Page, outcome: task.NewFuture[Reply](), ended: make(chan struct{}),
	}
	e.ctx, e.cancel = context.WithCancelCause(s.network)
	e.info = exchangeinfo.Info{MaxBytes: h.MaxBytes, Header: h.Header.Clone(), Tally: &s.tally, Feedback: &e.feedback}
	sent := *h // the caller may change its own before this one is sent
	sent.Header = e.info.Header
	s.running.Go(func() {
		defer e.cancel(nil)
		if owner.Done() != nil {
			defer context.AfterFunc(owner, func() { e.cancel(owner.Err()) })()
		}
		defer context.AfterFunc(e.ctx, e.abandonIfStuck)()
		defer close(e.ended)
		e.run(&sent)
	})
	return e
}

func (e *exchange) run(h *hop) {
	returned := false
	defer func() {
		if !returned {
			e.fail(&Error{Failure: ErrFailed, Detail: exchangeinfo.Crashed(recover())})
		}
		e.release()
	}()
	if err := e.perform(h); err != nil {
		e.fail(err)
	}
	returned = true
}

func (e *exchange) perform(h *hop) error {
	s := e.session
	switch err := s.hosts.Enter(e.ctx, e.host); {
	case err == nil:
		e.mu.Lock()
		e.placed = true
		e.mu.Unlock()
	// Past the deadline the Fetcher is still told, with a context that has ended:
	// it sends nothing, and a recorder learns what became of the request.
	case !errors.Is(context.Cause(e.ctx), ErrTimeout):
		return err
	}
	for turn := (pace.Request{Host: s.paceOf(e.host)}); ; {
		turn.Wait(e.ctx)
		if again, err := e.send(h, &turn); !again {
			return err
		}
		e.feedback.Repeat()
	}
}

// send calls the Fetcher once, and delivers its response unless the request is to
// be made again.
func (e *exchange) send(h *hop, turn *pace.Request) (again bool, err error) {
	s := e.session
	timeout := &requestTimeout{limit: s.limits.Request, timer: time.AfterFunc(s.limits.Request, e.timeOut)}
	defer timeout.timer.Stop()

	began := time.Now()
	resp, err := s.fetcher.Fetch(context.WithValue(exchangeinfo.With(e.ctx, &e.info), timeoutKey{}, timeout), s.request(h))
	if resp != nil && resp.Body != nil {
		e.mu.Lock()
		e.body = resp.Body
		e.mu.Unlock()
	}
	e.log(h.Method, resp, err, began)
	switch {
	case err != nil:
		return false, err
	case e.ctx.Err() != nil:
		return false, e.ctx.Err()
	case resp == nil || resp.Status == 0:
		return false, &Error{Failure: ErrFailed, Detail: exchangeinfo.NoResponse}
	case e.asksAgain(turn, h.Method, resp):
		e.closeBody()
		return true, nil
	}
	header, err := keptHeader(resp, e.page)
	if err != nil {
		return false, err
	}
	var raw io.Reader = http.NoBody
	if resp.Body != nil {
		raw = resp.Body
	}
	e.deliver(Reply{URL: e.url, Status: resp.Status, Header: header, OldTLS: resp.OldTLS}, raw)
	return false, nil
}

// deliver hands the reply to those who wait for it.
func (e *exchange) deliver(reply Reply, raw io.Reader) {
	limit := e.maxBytes
	if isStub(reply.Status) {
		limit = min(limit, stubBytes)
	}
	body := newBodyReader(e.ctx, raw, reply.Header, limit, e.session.decoders)
	defer body.recycle()
	if e.pipe != nil {
		e.outcome.Set(reply, nil)
		_ = e.pipe.CloseWithError(e.explain(copyChunks(e.pipe, body)))
		return
	}
	e.mu.Lock()
	e.head = reply
	e.mu.Unlock()
	defer e.gathered.recycle()
	err := e.gathered.fill(body)
	reply.Body, err = e.gathered.text(&e.session.bodies, e.shared), e.explain(err)
	// Closing first frees the connection before the next request looks for one.
	e.release()
	e.settle(reply, err)
}

// settle gives a buffered exchange its outcome. cut comes from explain.
func (e *exchange) settle(reply Reply, cut error) {
	if _, worded := cut.(*Error); cut != nil && !worded { //nolint:errorlint // explain never wraps
		e.outcome.Set(Reply{}, cut)
		return
	}
	reply.Cut = cut
	e.outcome.Set(reply, nil)
}

// explain words an error for a report. Cancellation by the caller stays as it is.
func (e *exchange) explain(err error) error {
	if err == nil {
		return nil
	}
	if ended := e.ctx.Err(); ended != nil && !errors.Is(context.Cause(e.ctx), ErrTimeout) {
		return ended
	}
	failure := Classify(e.ctx, err)
	failure.URL = e.url
	return failure
}

func (e *exchange) fail(err error) {
	err = e.explain(err)
	e.outcome.Set(Reply{}, err)
	if e.pipe != nil {
		_ = e.pipe.CloseWithError(err)
	}
}

func (e *exchange) timeOut() {
	e.cancel(&Error{Failure: ErrTimeout, Detail: "timed out at the limit of " + e.session.limits.Request.String() + " for one request"})
}

// abandonIfStuck runs when the exchange's context ends. A Fetcher that heeds it
// gets a moment to hand over what has arrived.
func (e *exchange) abandonIfStuck() {
	if e.pipe != nil {
		_ = e.pipe.CloseWithError(e.explain(e.ctx.Err()))
	}
	if task.Within(e.ended, task.Grace) {
		return
	}
	e.mu.Lock()
	reply := e.head
	e.mu.Unlock()
	if reply.Status == 0 {
		e.fail(e.ctx.Err())
	} else {
		reply.Body = e.gathered.text(nil, false)
		e.settle(reply, e.explain(e.ctx.Err()))
	}
	e.leave() // first, since Close may be stuck too
	e.release()
}

// release closes the body and gives up the place at the gate, each at most once.
func (e *exchange) release() {
	defer e.leave()
	e.closeBody()
}

func (e *exchange) closeBody() {
	e.mu.Lock()
	body := e.body
	e.body = nil
	e.mu.Unlock()
	if body != nil {
		defer func() { _ = recover() }() // a Fetcher's Close is no more trusted than its Fetch
		_ = body.Close()
	}
}

func (e *exchange) leave() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.placed {
		e.placed = false
		e.session.hosts.Leave(e.host)
	}
}

func (e *exchange) log(method string, resp *Response, err error, began time.Time) {
	logger := e.session.logger
	if logger == nil || !logger.Enabled(e.ctx, slog.LevelDebug) {
		return
	}
	attrs := []slog.Attr{slog.String("method", method), slog.String("url", safetext.Terminal(e.url)), slog.Duration("took", time.Since(began))}
	if err != nil {
		attrs = append(attrs, slog.String("error", safetext.Terminal(Classify(e.ctx, err).Detail)))
	} else if resp != nil {
		attrs = append(attrs, slog.Int("status", resp.Status))
	}
	logger.LogAttrs(e.ctx, slog.LevelDebug, "fetch", attrs...)
}

// A requestTimeout travels in a request's context, so that [Limit] can stop the
// clock while the request waits in its queue.
type requestTimeout struct {
	limit time.Duration
	timer *time.Timer
}

type timeoutKey struct{}

// pauseTimeout stops the request's clock until restart is called.
func pauseTimeout(ctx context.Context) (restart func()) {
	timeout, ok := ctx.Value(timeoutKey{}).(*requestTimeout)
	if !ok || !timeout.timer.Stop() {
		return func() {}
	}
	return func() { timeout.timer.Reset(timeout.limit) }
}
