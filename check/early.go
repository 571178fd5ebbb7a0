package check

import (
	"slices"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

// earlyPaths are fetched beside the homepage, on the guess that it stays on the
// origin given. A right guess saves a round trip. A wrong one wastes these
// requests, which is why they are few.
var earlyPaths = []string{
	visit.RobotsPath, MissingPath, "/llms.txt", "/index.md", "/.well-known/api-catalog",
	"/.well-known/ucp", "/.well-known/mcp", "/.well-known/agent-card.json", "/.well-known/agent.json",
}

// startEarly begins a request that a check is about to wait on the homepage for.
// Its reply is found in the session later, or is never used.
func (s *Site) startEarly(q fetch.Query) {
	plain := q.Method == "" && len(q.Header) == 0 && q.Attempt == 0 && !q.Page && q.Allow == nil && !q.Unshared
	// A public http:// URL nearly always redirects. Only robots.txt is worth asking
	// for even so, since the sitemaps wait on it.
	likely := q.URL == visit.RobotsPath || s.given.Scheme == "https" || weburl.IsLoopback(s.given.Hostname())
	if s.Inner() || !plain || !likely || !slices.Contains(earlyPaths, q.URL) || begin(s, homeKey, loadHome).Ready() {
		return
	}
	if _, again := s.started.LoadOrStore(q.URL, true); again {
		return
	}
	if q.URL != visit.RobotsPath {
		s.startEarly(fetch.Query{URL: MissingPath}) // any file that is there is compared with it
	}
	early := fetch.Query{URL: weburl.Origin(s.given) + q.URL, MaxBytes: q.MaxBytes}
	s.session.Go(func() { _, _ = s.do(s.session.Context(), early) })
}
