package indexai

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/visit/wall"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/robots"
)

const maxRedirects = 3

// A visit makes requests as the standard tells an agent to: never where
// robots.txt forbids. It is safe for concurrent use.
type visit struct {
	Site
	ctx       context.Context
	agent     string
	page      *url.URL // the audited page, after redirects
	origin    string   // of page
	home      fetch.Reply
	homeErr   error
	trusted   []string // origins that the caller vouches for
	fileBytes int64    // bounds an endpoint or an MCP reply

	mu      sync.Mutex
	robots  map[string]func() *robotsFile // by origin
	parsing sync.Mutex
}

func newVisit(ctx context.Context, site Site, trusted []string) (*visit, error) {
	v := &visit{Site: site, ctx: ctx, trusted: trusted, fileBytes: site.Session.Limits().FileBytes, robots: map[string]func() *robotsFile{}}
	v.agent = site.Session.UserAgent()
	if end := strings.IndexAny(v.agent, "/ "); end >= 0 {
		v.agent = v.agent[:end]
	}
	address := site.Session.URL()
	switch v.home, v.homeErr = site.Session.Root(ctx); {
	case v.homeErr == nil:
		address = v.home.URL
	case ctx.Err() != nil, errors.Is(v.homeErr, fetch.ErrUnreachable), errors.Is(v.homeErr, fetch.ErrBlocked):
		return nil, v.homeErr
	}
	var err error
	if v.page, err = url.Parse(address); err != nil {
		return nil, fmt.Errorf("%w: %w", fetch.ErrURL, err)
	}
	v.origin = weburl.Origin(v.page)
	return v, nil
}

// A cause says why there is no usable reply.
type cause struct {
	found        string
	inconclusive bool // an outage or a limit, which says nothing of the site's files
}

// A refusal is the error for a URL that is not requested.
type refusal struct {
	cause
	byRobots bool // and otherwise by the rules on origins and addresses
	at       place
}

func (r *refusal) Error() string { return r.found }

func refuse(found string) error { return &refusal{cause: cause{found: found}} }

// refusalIn returns the refusal that err is or amounts to, or nil.
func refusalIn(err error) *refusal {
	if err == nil {
		return nil
	}
	var r *refusal
	if !errors.As(err, &r) && errors.Is(err, fetch.ErrBlocked) {
		return &refusal{cause: failureCause(err)}
	}
	return r
}

func failureCause(err error) cause {
	var r *refusal
	var failure *fetch.Error
	switch {
	case errors.As(err, &r):
		return r.cause
	case !errors.As(err, &failure):
		return cause{err.Error(), true}
	}
	settled := []fetch.Failure{fetch.ErrURL, fetch.ErrBlocked, fetch.ErrCertificate, fetch.ErrRedirects}
	c := cause{"a failed request (" + failure.Detail + ")", !slices.Contains(settled, failure.Failure)}
	if failure.Failure == fetch.ErrBlocked {
		c.found = quote(failure.URL) + " (" + failure.Detail + ")"
	}
	return c
}

// outOfTime reports whether err is the end of the session's time, after which
// every request fails.
func outOfTime(err error) bool {
	var failure *fetch.Error
	return errors.As(err, &failure) && failure.Failure == fetch.ErrTimeout && strings.HasSuffix(failure.Detail, prose.WholeAudit)
}

func (v *visit) statusCause(reply fetch.Reply) cause {
	c := cause{found: "status " + strconv.Itoa(reply.Status)}
	if isGone(reply.Status) {
		return c
	}
	c.inconclusive = reply.Status >= 500 || reply.Status == http.StatusTooManyRequests || reply.Status == http.StatusRequestTimeout
	if sign, ok := wall.Detect(v.ctx, reply.Status, reply.Header.Get, reply.Body, nil); ok {
		c = cause{c.found + " with a bot challenge (" + sign.Vendor + ")", true}
	}
	return c
}

func isGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// whyNot200 says what came in place of status 200, if something did.
func (v *visit) whyNot200(reply fetch.Reply, err error) (c cause, failed bool) {
	switch {
	case err != nil:
		return failureCause(err), true
	case reply.Status != http.StatusOK:
		return v.statusCause(reply), true
	}
	return cause{}, false
}

func cutCause(cut error) cause {
	var failure *fetch.Error
	if errors.As(cut, &failure) {
		return cause{"only part of the body, which is not measured (" + failure.Detail + ")", true}
	}
	return failureCause(cut)
}

// overflowed reports whether a body was cut for being larger than limit.
func overflowed(reply fetch.Reply, limit int) bool {
	return errors.Is(reply.Cut, fetch.ErrLimit) && len(reply.Body) == limit
}

// allow applies the address and robots rules to one request.
func (v *visit) allow(u *url.URL) error {
	origin := weburl.Origin(u)
	// Addresses are the Fetcher's business, but not every Fetcher minds them, and
	// the verdict must be the same under each.
	if origin != v.origin && weburl.IsInternal(u.Hostname()) && !weburl.IsInternal(v.page.Hostname()) && !slices.Contains(v.trusted, origin) {
		return refuse(quote(u.String()) + ", which is not a public address")
	}
	f := v.robotsOf(origin)
	switch {
	case f.blocked:
		return refuse(quote(u.String()) + ", which is refused along with its robots.txt: " + f.outage.found)
	case f.outage != nil:
		return &refusal{cause{f.outage.found + " for robots.txt, which then allows nothing", f.outage.inconclusive}, true, place{url: f.url}}
	}
	if decision := f.Decide(v.agent, u.RequestURI()); !decision.Allowed {
		found := quote(decision.Rule.String()) + ", which covers " + quote(u.RequestURI())
		return &refusal{cause{found: found}, true, place{url: f.url, line: decision.Rule.Number}}
	}
	return nil
}

// A robotsFile is what an origin's robots.txt came to.
type robotsFile struct {
	*robots.File // nil allows everything
	url          string
	absence      cause  // why there is no file, which may be a 429
	outage       *cause // forbids everything
	blocked      bool   // the outage is the Fetcher's refusal of the origin
}

func (v *visit) robotsOf(origin string) *robotsFile {
	v.mu.Lock()
	read := v.robots[origin]
	if read == nil {
		read = sync.OnceValue(func() *robotsFile { return v.readRobots(origin) })
		v.robots[origin] = read
	}
	v.mu.Unlock()
	return read()
}

// readRobots gives statuses the meaning that RFC 9309 gives them.
func (v *visit) readRobots(origin string) *robotsFile {
	f := &robotsFile{url: origin + "/robots.txt"}
	q := fetch.Query{URL: f.url, MaxBytes: v.Session.Limits().RobotsBytes, Unshared: origin != v.origin}
	foreign := origin != v.origin && !slices.Contains(v.trusted, origin)
	if foreign {
		q.MaxBytes = sizelimit.ForeignRobots(v.Session.Limits())
	}
	reply, err := v.Session.Do(v.ctx, q)
	var outage cause
	switch {
	case errors.Is(err, fetch.ErrRedirects):
	case err != nil:
		var failure *fetch.Error
		outage, f.blocked = failureCause(err), errors.As(err, &failure) && failure.Failure == fetch.ErrBlocked && len(failure.Via) == 0
	case reply.Status >= http.StatusInternalServerError:
		outage = v.statusCause(reply)
	case reply.Status >= http.StatusMultipleChoices:
		f.absence = v.statusCause(reply)
	case reply.Cut != nil && (foreign || !errors.Is(reply.Cut, fetch.ErrLimit)):
		outage = failureCause(reply.Cut)
	case origin == v.origin && v.Robots != nil:
		f.File, f.url = v.Robots, reply.URL
	default:
		f.url = reply.URL
		if f.File, err = v.parseRobots(reply); err != nil {
			outage = failureCause(err)
		}
	}
	if outage.found != "" {
		f.outage = &outage
	}
	return f
}

// parseRobots takes files one at a time, because a parse cannot be interrupted.
func (v *visit) parseRobots(reply fetch.Reply) (*robots.File, error) {
	v.parsing.Lock()
	defer v.parsing.Unlock()
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	if reply.Cut != nil {
		reply.Body = textfile.WholeLines(reply.Body)
	}
	file := robots.Parse(reply.Body)
	file.Decide(v.agent, "/") // a large file is indexed on first use
	return file, nil
}
