package oauthmeta

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	resourcePath = "/.well-known/oauth-protected-resource"
	serverPath   = "/.well-known/oauth-authorization-server"
	openIDPath   = "/.well-known/openid-configuration"

	maxServers = 3
)

// Get fetches the URLs together, and answers in their order.
type Get func(ctx context.Context, urls ...string) []Answer

// An Answer is the outcome of asking for one URL.
type Answer struct {
	Reply fetch.Reply
	Found bool // a real file: a 200 that is not HTML or a catch-all route's
	Err   error
}

// Discover reads the metadata of resource, an absolute URL. It follows the
// pointer in wwwAuthenticate, the header lines of a 401, if there is one, and
// otherwise tries the well-known paths. Where no server is named, the
// resource's own origin may be one. It asks for at most 14 URLs, each once.
func Discover(ctx context.Context, get Get, resource string, wwwAuthenticate []string) Metadata {
	asked, err := url.Parse(resource)
	if err != nil || !weburl.IsWeb(asked) {
		return Metadata{}
	}
	d := discovery{get: get, asked: asked, origin: weburl.Origin(asked)}
	own := []string{d.origin + serverPath, d.origin + openIDPath}

	var root jsondoc.Value
	if pointer := Pointer(wwwAuthenticate); pointer != "" {
		root = d.pointed(ctx, pointer)
	}
	if !root.Exists() {
		guesses := slices.Compact([]string{d.origin + resourcePath + issuerPath(asked), d.origin + resourcePath})
		d.fetch(ctx, slices.Concat(guesses, own))
		root, _ = d.first(guesses)
	}
	var issuers []issuer
	if root.Exists() {
		issuers = d.readResource(root)
	}
	if len(issuers) > 0 {
		d.followIssuers(ctx, issuers)
		return d.Metadata
	}
	d.fetch(ctx, own)
	if root, _ = d.first(own); root.Exists() && !onlySignsTokens(root) {
		d.readServer(root, "")
	}
	return d.Metadata
}

type discovery struct {
	Metadata
	get    Get
	asked  *url.URL
	origin string

	urls    []string
	answers []Answer // in the order of urls
}

// An issuer is an authorization server as a resource names it.
type issuer struct {
	at     jsondoc.Value
	places []string // where its metadata may be, in order
}

func issuerPath(u *url.URL) string { return strings.TrimSuffix(u.EscapedPath(), "/") }

func newIssuer(at jsondoc.Value, u *url.URL) issuer {
	origin, path := weburl.Origin(u), issuerPath(u)
	return issuer{at, slices.Compact([]string{origin + serverPath + path, origin + openIDPath + path, origin + path + openIDPath})}
}

func (d *discovery) pointed(ctx context.Context, pointer string) jsondoc.Value {
	complaint := "is not an absolute URL"
	if u, err := url.Parse(pointer); err == nil && weburl.IsWeb(u) {
		d.fetch(ctx, []string{pointer})
		root, absent := d.first([]string{pointer})
		if !absent {
			return root
		}
		complaint = "leads to no metadata"
	}
	d.Add(Problem{URL: d.asked.String(), Header: "WWW-Authenticate", Excerpt: pointer, Message: "resource_metadata in WWW-Authenticate " + complaint})
	return jsondoc.Value{}
}

// followIssuers asks at every server's first place, and then at the other
// places of those that had nothing there.
func (d *discovery) followIssuers(ctx context.Context, issuers []issuer) {
	var firsts, others []string
	for _, is := range issuers {
		firsts = append(firsts, is.places[0])
	}
	d.fetch(ctx, firsts)
	for _, is := range issuers {
		if a := d.answer(is.places[0]); !a.Found || isErrorReply(a.Reply) {
			others = append(others, is.places[1:]...)
		}
	}
	d.fetch(ctx, others)
	for _, is := range issuers {
		switch root, absent := d.first(is.places); {
		case root.Exists():
			d.readServer(root, is.at.Text())
		case absent:
			d.Fail(is.at, "names a server that publishes no metadata at "+is.places[0])
		}
	}
}

func isErrorReply(reply fetch.Reply) bool {
	root, _ := jsondoc.Parse(reply.URL, reply.Body)
	return root.IsErrorReply()
}

// fetch asks for those of urls that have not been asked for.
func (d *discovery) fetch(ctx context.Context, urls []string) {
	known := len(d.urls)
	d.urls = slices.Grow(d.urls, len(urls))
	for _, u := range urls {
		if !slices.Contains(d.urls, u) {
			d.urls = append(d.urls, u)
		}
	}
	if len(d.urls) > known {
		d.answers = append(d.answers, d.get(ctx, d.urls[known:]...)...)
	}
}

func (d *discovery) answer(u string) Answer {
	if i := slices.Index(d.urls, u); i >= 0 && i < len(d.answers) {
		return d.answers[i]
	}
	return Answer{}
}

// first returns the document at the first of urls that has one. absent means
// that there is surely none: neither a broken one nor an outage.
func (d *discovery) first(urls []string) (root jsondoc.Value, absent bool) {
	var unread []Problem
	for _, u := range urls {
		a := d.answer(u)
		why := outage(a)
		if why == "" && a.Found {
			root, err := jsondoc.Parse(a.Reply.URL, a.Reply.Body)
			switch {
			case errors.Is(err, jsondoc.ErrDepth):
				why = err.Error()
			case root.IsErrorReply():
			case d.Syntax(a.Reply.URL, err) || !d.Is(root, jsondoc.Object):
				return jsondoc.Value{}, false
			default:
				return root, false
			}
		}
		if why != "" {
			unread = append(unread, Problem{URL: u, Message: why})
		}
	}
	d.Unread = append(d.Unread, unread...)
	d.Inconclusive = len(d.Unread) > 0
	return jsondoc.Value{}, len(unread) == 0
}

// outage says what kept an answer from settling whether a document is there.
func outage(a Answer) string {
	err := a.Err
	if err == nil && a.Found {
		err = a.Reply.Cut
	}
	var failure *fetch.Error
	switch status := a.Reply.Status; {
	case errors.As(err, &failure):
		return failure.Detail
	case err != nil:
		return err.Error()
	case visit.IsBusy(status):
		return fmt.Sprintf("answered %d", status)
	}
	return ""
}
