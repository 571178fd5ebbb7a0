package publish

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/publish/internal/relay"
)

const (
	defaultRefresh = 10 * time.Minute
	// minRest is the least time between two builds that a failure or a changed page brings on.
	minRest = 5 * time.Second
	// maxWait is how long a request waits for the first view.
	maxWait = 10 * time.Second
)

// views builds a Handler's view, one at a time. Nothing runs while nobody asks.
type views struct {
	ctx     context.Context
	url     string
	opts    Options
	current atomic.Pointer[View]

	mu sync.Mutex
	// building is closed when the build under way ends. It is nil between builds.
	building chan struct{}
	err      error
	ended    time.Time
	took     time.Duration
	// outdated means that the last build failed, or that a page has changed since.
	outdated bool
}

// get returns the current view, and starts the next if one is due. It waits only for the first.
func (s *views) get(ctx context.Context) (*View, error) {
	building := s.refresh()
	if s.current.Load() == nil && building != nil {
		select {
		case <-building:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.current.Load(); v != nil {
		return v, nil
	}
	return nil, s.err
}

// refresh returns the build under way, if there is one or one is due.
func (s *views) refresh() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	rest := cmp.Or(s.opts.Refresh, defaultRefresh)
	if s.outdated {
		rest = min(rest, max(minRest, 20*s.took)) // so that building is a small part of the server's work
	}
	if s.building == nil && (s.ended.IsZero() || time.Since(s.ended) >= rest) {
		s.building, s.outdated = make(chan struct{}), false
		go s.build()
	}
	return s.building
}

func (s *views) build() {
	start, before := time.Now(), s.current.Load()
	g := &generation{opts: s.opts, live: true, before: before}
	task.Protect(func() (*View, error) { return g.run(s.ctx, s.url) }, func(v *View, err error) {
		logger := cmp.Or(s.opts.Logger, slog.Default())
		switch {
		case s.ctx.Err() != nil:
		case err != nil:
			logger.Warn("publish: the view for agents was not built", "error", err)
		case before == nil && !v.hasManifest() && v.usage.Training == "":
			logger.Warn("publish: there is no index-ai manifest; set Options.Usage.Training", "error", ErrTraining)
		case before == nil && !v.hasManifest():
			logger.Warn("publish: there is no index-ai manifest; set Options.Updated", "error", ErrUndated)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil {
			s.current.Store(v)
		}
		close(s.building)
		s.building, s.err, s.ended, s.took, s.outdated = nil, err, time.Now(), time.Since(start), s.outdated || err != nil
	})
}

// notice brings the next build forward if a page's Markdown is no longer what the index counts.
// The text itself never enters the view, since a client's request may have shaped it.
func (s *views) notice(address, text string) {
	v := s.current.Load()
	if v == nil {
		return
	}
	if p := v.page(address); p != nil && !p.restless && !p.own && p.Markdown != text {
		s.mu.Lock()
		s.outdated = true
		s.mu.Unlock()
		s.refresh()
	}
}

// serveRootFile answers with one of the view's files, unless the site has its own.
func (h *Handler) serveRootFile(w http.ResponseWriter, r *http.Request, name string) {
	// A site's own robots.txt must not wait for a crawl, nor be replaced by an old view.
	var original *relay.Reply
	if name == robotsPath || name == sitemapPath {
		if original = relay.Hold(h.next, w, r, h.pageBytes(), relay.JudgeFunc(isMissing)); original == nil {
			return
		}
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	v, err := h.View(ctx)
	if err == nil && v.serve(w, r, name) {
		return
	}
	switch {
	case original != nil:
		original.Send(w)
	case errors.Is(err, context.DeadlineExceeded):
		isGone := relay.JudgeFunc(func(status int, _ http.Header) bool { return visit.IsGone(status) })
		if relay.Hold(h.next, w, r, h.pageBytes(), isGone) != nil {
			w.Header().Set("Retry-After", "10")
			http.Error(w, "The list of pages is still being built.", http.StatusServiceUnavailable)
		}
	default:
		h.next.ServeHTTP(w, r)
	}
}

// serve answers with one of the view's files, and reports whether it has that file.
func (v *View) serve(w http.ResponseWriter, r *http.Request, name string) bool {
	// The standard wants an index of over 100 KB in pages, of at most 200 nodes.
	const maxUnpaged, maxLimit = 100 << 10, 200
	f, found := v.file(name)
	if !found {
		return false
	}
	etag := `"` + v.ledger.Files[name][0][:20] + `"`
	if query := r.URL.Query(); name == indexPath && (len(f.Content) > maxUnpaged || query.Has("limit") || query.Has("offset")) {
		offset, badOffset := strconv.Atoi(cmp.Or(query.Get("offset"), "0"))
		limit, badLimit := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(maxLimit)))
		if badOffset != nil || badLimit != nil || offset < 0 || limit < 1 {
			http.Error(w, "offset must be a number from 0, and limit one from 1.", http.StatusBadRequest)
			return true
		}
		f.Content = v.indexPage(offset, min(limit, maxLimit))
		etag = etagOf(f.Content)
	}
	if strings.HasSuffix(name, ".json") {
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}
	w.Header().Set("Cache-Control", "public, max-age=300")
	serveText(w, r, contentType(name), etag, f.Content)
	return true
}
