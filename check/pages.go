package check

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
)

// AllPages is the most pages that one audit reads: 200,000.
const AllPages = visit.MaxPages

// Pages chooses the pages of an audit. The zero value is the given page alone.
//
// Pages are found from sitemaps, llms.txt, the agent index and links, and in a folder
// from its files. They lie on the host at which the audited URL ends, and under its
// directory if it names one, as in "https://example.com/docs/".
type Pages struct {
	// Max is how many to read, up to [AllPages]. They are spread over the groups.
	Max int
	// Sample reads a few pages of every group, and more of a group whose pages disagree:
	// at most 100, or Max if that is set and lower, within 250 requests.
	Sample bool
	// Include, if not empty, and Exclude choose by path and query. In a pattern, * stands
	// for any text, and "/blog" covers all that lies below it. The given page is always read.
	Include, Exclude []string
	// Start names further pages, by path or URL, to which nothing may link.
	Start []string
	// Rate bounds the requests a second. Zero leaves only [fetch.Limits.PerHost].
	Rate float64
	// IgnoreRobots reads the pages that robots.txt closes to this audit. It is for the
	// site's owner.
	IgnoreRobots bool
	// Progress, if set, is called as each page is done, one call at a time. found grows
	// as links are read.
	Progress func(done, found int)
}

// An innerPage is one of the further pages of a whole-site audit, while it is judged.
type innerPage struct {
	*homepage
	ctx      context.Context
	requests atomic.Int32
}

func (s *Site) innerView(ctx context.Context, p *visit.Page) *Site {
	return &Site{origin: s.origin, values: new(memoTable), ignoresRobots: s.ignoresRobots, inner: &innerPage{homepage: s.newHomepage(p), ctx: ctx}}
}

// Inner reports whether the page in view is one of the further pages of a whole-site
// audit. Such a Site must not be kept, since its page is let go once it is judged.
func (s *Site) Inner() bool { return s.inner != nil }

// Listed reports whether the page in view is meant to be found: it is the given page,
// or a sitemap or llms.txt lists it.
func (s *Site) Listed() bool { return !s.Inner() || s.inner.read.Listed }

// Given returns the view of the page at the audited URL, on the same budget.
func (s *Site) Given() *Site {
	if !s.Inner() {
		return s
	}
	return &Site{origin: s.origin, values: &s.givenValues, account: s.account}
}

// MayCrawl reports whether robots.txt lets this audit read u, an address on the site's
// host, or [Pages.IgnoreRobots] does. A check that follows links should ask first.
func (s *Site) MayCrawl(ctx context.Context, u *url.URL) bool {
	return s.ignoresRobots || s.Given().robots(ctx).read.Allows(visit.Token(s.session.UserAgent()), u.RequestURI())
}

// do makes a request, and follows no redirect to an address whose fetching could act.
// Most of what inner pages ask for stays out of the session's memory.
func (s *Site) do(ctx context.Context, q fetch.Query) (fetch.Reply, error) {
	if s.Inner() {
		s.inner.requests.Add(1)
		q.Unshared = q.Unshared || !s.shared.admit(q.URL)
	}
	return s.session.Do(ctx, visit.GuardRedirects(s.session, q))
}

// sharedURLs chooses what is worth keeping of all that inner pages ask for: the first
// few URLs, and a few more that are asked for again.
type sharedURLs struct {
	mu   sync.Mutex
	kept map[string]bool
	seen map[string]bool
}

func (s *sharedURLs) admit(address string) bool {
	const atFirstSight, maxKept, maxSeen = 24, 48, 1024
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept == nil {
		s.kept, s.seen = map[string]bool{}, map[string]bool{}
	}
	if len(s.kept) < atFirstSight || s.seen[address] && len(s.kept) < maxKept {
		s.kept[strings.Clone(address)] = true
	}
	if len(s.seen) == maxSeen {
		clear(s.seen)
	}
	s.seen[strings.Clone(address)] = true
	return s.kept[address]
}
