package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/readiness/readiness/internal/system/task"
)

// buffered returns a hop's reply with its body, from the one exchange that all
// who ask for it share. The outcome never depends on who asked first: a longer
// body is cut to the caller's size, and one cut shorter is fetched again.
func (s *Session) buffered(ctx context.Context, h *hop) (Reply, error) {
	if !h.shareable() {
		return s.start(ctx, h, nil).outcome.Wait(ctx)
	}
	for key := h.key(); ; {
		s.mu.Lock()
		e := s.shared[key]
		switch {
		case e != nil && !e.fallsShort(h.MaxBytes):
		case h.Unshared:
			e = s.start(ctx, h, nil)
		default:
			e = s.start(context.Background(), h, nil) // a shared exchange belongs to no caller
			s.shared[key] = e
		}
		s.mu.Unlock()
		reply, err := e.outcome.Wait(ctx)
		if err != nil || !e.fallsShort(h.MaxBytes) {
			return cutTo(reply, h.MaxBytes), err
		}
	}
}

// fallsShort reports whether the exchange is over and was cut by a size limit
// lower than the one now wanted.
func (e *exchange) fallsShort(wanted int64) bool {
	if e.maxBytes >= wanted || !e.outcome.Ready() {
		return false
	}
	reply, _ := e.outcome.Wait(context.Background())
	return errors.Is(reply.Cut, ErrLimit) && int64(len(reply.Body)) == e.maxBytes
}

func cutTo(reply Reply, limit int64) Reply {
	if int64(len(reply.Body)) > limit {
		reply.Body, reply.Cut = reply.Body[:limit], sizeLimit(reply.URL, limit)
	} else if reply.Cut != nil {
		reply.Cut = withVia(reply.Cut, nil)
	}
	return reply
}

// streamed returns a hop's reply and a stream of its body, which is never nil.
// It uses a shared reply where there is a whole one.
func (s *Session) streamed(ctx context.Context, h *hop) (Reply, io.ReadCloser, error) {
	s.mu.Lock()
	e := s.shared[h.key()]
	s.mu.Unlock()
	if e != nil {
		reply, err := e.outcome.Wait(ctx)
		if err != nil {
			return Reply{}, http.NoBody, err
		}
		if body := reply.Body; reply.Cut == nil && int64(len(body)) <= h.MaxBytes {
			reply.Body = ""
			return reply, io.NopCloser(strings.NewReader(body)), nil
		}
	}
	reader, writer := io.Pipe()
	e = s.start(ctx, h, writer)
	reply, err := e.outcome.Wait(ctx)
	// Closing the stream ends the exchange, after a moment in which a body that
	// is nearly over can finish and leave its connection fit for reuse.
	return reply, releasingBody{reader, func() {
		if !task.Within(e.ended, maxDrainTime) {
			e.cancel(context.Canceled)
		}
	}}, err
}
