package visit

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// ErrCouldAct is the error of [NeverAct].
var ErrCouldAct = errors.New("not requested, since fetching it could act")

// A shop may keep these beside its checkout, and they only ever describe.
var (
	documentNames      = strings.Fields("openapi.json swagger.json agent-card.json server-card.json server-card mcp a2a")
	documentExtensions = strings.Fields(".md .txt .yaml .yml .png .jpg .jpeg .gif .svg .webp .avif .ico")
)

// NeverAct is a fetch.Query's Allow for an address that a site gave as that of a
// document. It refuses what [CouldAct], unless that is plainly a static file.
func NeverAct(u *url.URL) error {
	name := strings.ToLower(path.Base(u.Path))
	isSitemap := strings.Contains(name, "sitemap") && strings.Contains(name, ".xml")
	if isSitemap || slices.Contains(documentNames, name) || slices.Contains(documentExtensions, path.Ext(name)) || strings.HasPrefix(u.Path, "/.well-known/") {
		u = &url.URL{RawQuery: u.RawQuery}
	}
	if CouldAct(u) {
		return ErrCouldAct
	}
	return nil
}

// GuardRedirects returns q, for one use, such that a redirect to an address that could
// act leads nowhere, as a loop does. What the user gave as the session's URL may redirect
// anywhere, and so may a query that has an Allow or itself names such an address.
func GuardRedirects(session *fetch.Session, q fetch.Query) fetch.Query {
	if q.Allow != nil {
		return q
	}
	var via []*url.URL
	q.Allow = func(u *url.URL) error {
		if via = append(via, u); len(via) == 1 || NeverAct(u) == nil || NeverAct(via[0]) != nil {
			return nil
		}
		given, err := weburl.Parse(session.URL())
		failure := &fetch.Error{Failure: fetch.ErrRedirects, URL: u.String(), Detail: "redirects to " + safetext.Clip(u.String(), 200) + ", which was " + ErrCouldAct.Error()}
		for _, hop := range via {
			if err == nil && weburl.Same(hop, given) && hop.RequestURI() == given.RequestURI() {
				return nil
			}
			failure.Via = append(failure.Via, hop.String())
		}
		failure.Via = failure.Via[:len(via)-1]
		return failure
	}
	return q
}
