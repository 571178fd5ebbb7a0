package check

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/weburl"
)

// Options configure a [Site].
type Options struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// Now is the time that dates are judged against. Zero means the clock.
	Now time.Time
	// Localized lets the English-only keyword rules accept the page's language.
	Localized bool
	// Kind is the kind of site, one of those in package profile. Empty means that it
	// is told from the page.
	Kind string
	// Browser, if set, lets checks ask for [Site.Rendering].
	Browser Browser
}

// A Site is a lazy, read-only view of one page together with its origin, safe for
// concurrent use. Work is shared between checks and runs for as long as the session
// does: the context given to a method ends only that caller's wait, which then gets
// an empty, inconclusive value.
//
// Its methods call the page in view the homepage. That is the page at the audited URL,
// unless the Site is [Site.Inner].
type Site struct {
	*origin
	// values holds what was worked out about this page, and goes when the page does.
	values        *memoTable
	account       *account
	inner         *innerPage // nil for the given page
	survey        *Survey    // set for a WholeSite check
	ignoresRobots bool
	// unawaited is the Done of a context after whose end nobody waits for this view's
	// goroutine, which may therefore do shared work itself.
	unawaited <-chan struct{}
}

// An origin is what all the pages of one audit have in common.
type origin struct {
	session *fetch.Session
	given   *url.URL
	opts    Options
	// givenValues are those of the given page, and of the root files, which follow it.
	givenValues memoTable
	started     sync.Map // of URLs asked for ahead of need
	shared      sharedURLs
}

// NewSite returns the view of a session's site. It makes no request, and is of no
// use once the session is closed.
func NewSite(session *fetch.Session, opts Options) *Site {
	if opts.Now.IsZero() {
		opts.Now = time.Now()
	}
	opts.Now = opts.Now.UTC().Truncate(time.Second)
	given, _ := weburl.Parse(session.URL()) // the session has parsed it before
	o := &origin{session: session, given: given, opts: opts}
	o.givenValues.entries = make(map[memoKey]memoEntry, 56) // what the built-in checks share
	return &Site{origin: o, values: &o.givenValues, account: new(account)}
}

// newView returns the same page with a new account.
func (s *Site) newView() *Site {
	both := &struct {
		view    Site
		account account
	}{view: *s}
	both.view.account = &both.account
	return &both.view
}

// URL returns the URL that the audit was given, normalised.
func (s *Site) URL() string { return s.session.URL() }

// Now returns the audit's time, in UTC and whole seconds. Use it in place of the
// clock, so that a replay gives the same verdict.
func (s *Site) Now() time.Time { return s.opts.Now }

// Localized reports whether [Options.Localized] is set.
func (s *Site) Localized() bool { return s.opts.Localized }

// Kind returns [Options.Kind].
func (s *Site) Kind() string { return s.opts.Kind }

// Limits returns the audit's limits, with the defaults filled in.
func (s *Site) Limits() fetch.Limits { return s.session.Limits() }

// Origin returns the homepage's "scheme://host[:port]", where root files are.
func (s *Site) Origin(ctx context.Context) string { return s.home(ctx).origin }

// SameHost reports whether u is on the homepage's host, whatever its letter case,
// port and leading "www.".
func (s *Site) SameHost(ctx context.Context, u *url.URL) bool {
	return weburl.Same(s.home(ctx).url, u)
}

// Fetch makes any request, within the check's budget. q.URL may be relative to
// the homepage. See [fetch.Session.Do]; a spent budget is a [fetch.ErrLimit].
// Sizes default as for [Site.Files]. Unless q has an Allow, no request of a Site follows
// a redirect to a cart, an order, a subscription or a logout: that is a [fetch.ErrRedirects].
func (s *Site) Fetch(ctx context.Context, q fetch.Query) (fetch.Reply, error) {
	q = s.sized(q)
	q.URL = s.home(ctx).resolve(q.URL)
	if err := s.chargeRequest(q.URL); err != nil {
		return fetch.Reply{}, err
	}
	return s.chargeReply(s.do(ctx, q))
}

// sized gives a well-known file the smaller default: every audit asks for many.
func (s *Site) sized(q fetch.Query) fetch.Query {
	if q.MaxBytes <= 0 && !q.Page && strings.Contains(q.URL, "/.well-known/") {
		q.MaxBytes = sizelimit.Card(s.Limits())
	}
	return q
}
