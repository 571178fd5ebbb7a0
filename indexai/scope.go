package indexai

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	// maxOrigins bounds the robots.txt files that a manifest can make us hold.
	maxOrigins = 8

	expectedOrigin = "a public http or https URL on the manifest's origin, or on one in access.fetch_allowlist"
	expectedRobots = "a robots.txt that allows it"
)

// resolve reads a reference in the document at base. The error is a refusal.
func resolve(base *url.URL, ref string) (*url.URL, error) {
	switch u, err := weburl.BaseAt(base).Target(strings.TrimSpace(ref)); {
	case err == nil:
		return u, nil
	case errors.Is(err, weburl.ErrTooLong):
		return nil, &refusal{cause: cause{"a URL " + err.Error(), true}}
	case errors.Is(err, weburl.ErrUserinfo), errors.Is(err, weburl.ErrInvalid) && strings.Contains(ref, "@"):
		return nil, refuse(weburl.ErrUserinfo.Error())
	}
	return nil, refuse(quote(ref) + ", which is no http or https URL")
}

// A scope is where a manifest may send an agent. It is immutable.
type scope struct {
	*visitor
	// origins is false for those listed past maxOrigins.
	origins map[string]bool
}

func (v *validation) newScope(m *manifest) *scope {
	s := &scope{visitor: v.visitor, origins: map[string]bool{weburl.Origin(m.url): true}}
	for _, origin := range v.origins {
		s.origins[origin] = true
	}
	room := maxOrigins
	for _, origin := range m.allowlist {
		if _, known := s.origins[origin]; !known {
			s.origins[origin] = room > 0
			room--
		}
	}
	return s
}

func (s *scope) covers(u *url.URL) error {
	switch usable, listed := s.origins[weburl.Origin(u)]; {
	case !listed:
		return refuse(quote(u.String()) + ", which is on another origin")
	case !usable:
		return &refusal{cause: cause{fmt.Sprintf("%s, whose origin is past the limit of %d in access.fetch_allowlist", quote(u.String()), maxOrigins), true}}
	}
	return nil
}

func (s *scope) allow(u *url.URL) error {
	if err := s.covers(u); err != nil {
		return err
	}
	return s.visitor.allow(u)
}

func (s *scope) query(address string) fetch.Query {
	return fetch.Query{URL: address, MaxBytes: s.fileBytes, MaxRedirects: maxRedirects, Allow: s.allow, Unshared: true}
}

// served judges the request for an index page or an endpoint, which the value at
// declared names, and reports whether it gave status 200.
func (s *scope) served(l *findingLog, found rule, declared place, address string, reply fetch.Reply, err error) bool {
	if refused(l, declared, err) {
		return false
	}
	c, failed := s.whyNot200(reply, err)
	if l.judged(targetRobots, found); failed {
		l.addCause(found, place{url: address, node: declared.node}, c, "status 200")
	}
	return !failed
}

// refused records err if it is a refusal, and reports whether it is.
func refused(l *findingLog, declared place, err error) bool {
	l.judged(targetOrigin)
	switch r := refusalIn(err); {
	case r == nil:
		return false
	case r.byRobots:
		l.addCause(targetRobots, place{url: r.at.url, line: r.at.line, node: declared.node}, r.cause, expectedRobots)
	default:
		l.addCause(targetOrigin, declared, r.cause, expectedOrigin)
	}
	return true
}
