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

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/visit/wall"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/robots"
)

const maxRedirects = 3

// A visitor makes requests as the standard tells an agent to: never where
// robots.txt forbids. It is safe for concurrent use.
type visitor struct {
	Site
	ctx       context.Context
	page      *url.URL // the audited page, after redirects
	origin    string   // of page
	home      fetch.Reply
	homeErr   error
	trusted   []string // origins that the caller vouches for
	fileBytes int64    // bounds an endpoint or an MCP reply
	policy    visit.Policy
}

func newVisitor(ctx context.Context, site Site, trusted []string) (*visitor, error) {
	v := &visitor{Site: site, ctx: ctx, trusted: trusted, fileBytes: site.Session.Limits().FileBytes}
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
	v.policy = visit.Policy{Agent: visit.Token(site.Session.UserAgent()), Get: v.getRobots, Parsed: map[string]*robots.File{v.origin: site.Robots}}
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

func (v *visitor) statusCause(reply fetch.Reply) cause {
	c := cause{found: "status " + strconv.Itoa(reply.Status)}
	if visit.IsGone(reply.Status) {
		return c
	}
	c.inconclusive = visit.IsBusy(reply.Status) || reply.Status == http.StatusRequestTimeout
	if sign, ok := wall.Detect(v.ctx, reply.Status, reply.Header.Get, reply.Body, nil); ok {
		c = cause{c.found + " with a bot challenge (" + sign.Vendor + ")", true}
	}
	return c
}

// whyNot200 says what came in place of status 200, if something did.
func (v *visitor) whyNot200(reply fetch.Reply, err error) (c cause, failed bool) {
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

// allow applies the rules on addresses, links that act and robots.txt to one request.
func (v *visitor) allow(u *url.URL) error {
	origin := weburl.Origin(u)
	// Addresses are the Fetcher's business, but not every Fetcher minds them, and
	// the verdict must be the same under each.
	if origin != v.origin && weburl.IsInternal(u.Hostname()) && !weburl.IsInternal(v.page.Hostname()) && !slices.Contains(v.trusted, origin) {
		return refuse(quote(u.String()) + ", which is not a public address")
	}
	if err := visit.NeverAct(u); err != nil {
		return fmt.Errorf("%s, which was %w", quote(u.String()), err)
	}
	decision, file := v.policy.Decide(v.ctx, u)
	var failure *fetch.Error
	switch {
	case errors.As(file.Err, &failure) && failure.Failure == fetch.ErrBlocked && len(failure.Via) == 0:
		return refuse(quote(u.String()) + ", which is refused along with its robots.txt: " + failureCause(failure).found)
	case file.Unreachable:
		outage := v.whyNoRobots(file)
		return &refusal{cause{outage.found + " for robots.txt, which then allows nothing", outage.inconclusive}, true, place{url: file.URL}}
	case !decision.Allowed:
		found := quote(decision.Rule.String()) + ", which covers " + quote(u.RequestURI())
		return &refusal{cause{found: found}, true, place{url: file.URL, line: decision.Rule.Number}}
	}
	return nil
}

// getRobots reads little of a stranger's file, and takes one that is longer as unknown.
func (v *visitor) getRobots(ctx context.Context, origin string) (fetch.Reply, error) {
	q := visit.RobotsQuery(origin, v.Session.Limits())
	q.Unshared = origin != v.origin
	foreign := origin != v.origin && !slices.Contains(v.trusted, origin)
	if foreign {
		q.MaxBytes = sizelimit.ForeignRobots(v.Session.Limits())
	}
	reply, err := v.Session.Do(ctx, visit.GuardRedirects(v.Session, q))
	if foreign && reply.Status/100 == 2 && reply.Cut != nil {
		return fetch.Reply{}, reply.Cut
	}
	return reply, err
}

// whyNoRobots says what came in place of a robots.txt.
func (v *visitor) whyNoRobots(file visit.Robots) cause {
	if c, failed := v.whyNot200(file.Reply, file.Err); failed || file.Reply.Cut == nil {
		return c
	}
	return failureCause(file.Reply.Cut)
}
