package visit

import (
	"context"
	"errors"
	"net/http"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/visit/wall"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

const (
	maxRedirects = 5
	// A meta refresh counts as a redirect if it is this quick, on a page this short.
	maxRefreshSeconds = 5
	maxStubWords      = 49
)

// A Page is what came of asking for an HTML page.
type Page struct {
	Reply fetch.Reply
	Err   error
	// HTML is nil unless the reply is a 200 that is no wall.
	HTML *page.Page
	// Wall is set if bot protection answered in the page's place.
	Wall *wall.Sign
	// Listed means that a sitemap or llms.txt names the page. A crawl sets it.
	Listed bool
}

// ReadPage parses the outcome of a request. The error is that of ctx.
func ReadPage(ctx context.Context, reply fetch.Reply, failure error) (*Page, error) {
	p := &Page{Reply: reply, Err: failure}
	if failure != nil {
		return p, nil
	}
	if reply.Status == http.StatusOK {
		var err error
		if p.HTML, err = page.Parse(ctx, reply.Body, reply.Header.Get("Content-Type"), reply.URL); err != nil {
			return p, err
		}
	}
	if sign, ok := wall.Detect(ctx, reply.Status, reply.Header.Get, reply.Body, p.HTML); ok {
		p.HTML, p.Wall = nil, &sign
	}
	return p, nil
}

// ReadHome follows the session's URL to the page at which it ends. The error is that of ctx.
func ReadHome(ctx context.Context, session *fetch.Session) (*Page, error) {
	reply, failure := session.Root(ctx)
	for hops := 0; ; hops++ {
		p, err := ReadPage(ctx, reply, failure)
		hops += len(reply.Via())
		next := p.forwardsTo()
		if err != nil || next == "" {
			return p, err
		}
		if hops >= maxRedirects {
			const detail = "more than the limit of 5 redirects, meta refreshes included"
			return &Page{Err: &fetch.Error{Failure: fetch.ErrRedirects, URL: next, Via: []string{reply.URL}, Detail: detail}}, nil
		}
		q := fetch.Query{URL: next, Page: true, MaxRedirects: maxRedirects - hops - 1}
		if q.MaxRedirects == 0 {
			q.MaxRedirects = -1
		}
		reply, failure = session.Do(ctx, GuardRedirects(session, q))
		if errors.Is(failure, exchangeinfo.ErrNotRecorded) { // the first release judged the stub, and recorded no more
			return p, nil
		}
		if fault, ok := errors.AsType[*fetch.Error](failure); ok {
			fault.Via = append([]string{p.Reply.URL}, fault.Via...) // the site did answer
		}
	}
}

// forwardsTo returns the other page of its host to which a stub sends its visitors, or "".
func (p *Page) forwardsTo() string {
	if p.HTML == nil {
		return ""
	}
	refresh, ok := p.HTML.Refresh()
	if !ok || refresh.Noscript || refresh.Seconds > maxRefreshSeconds || p.HTML.Words() > maxStubWords {
		return ""
	}
	own, _ := weburl.Parse(p.Reply.URL)
	to, err := p.HTML.Resolve(refresh.Href)
	if own == nil || err != nil || weburl.Normalize(to) != nil {
		return ""
	}
	if refresh.Href == "" || !weburl.Same(own, to) || to.String() == p.Reply.URL || CouldAct(to) {
		return ""
	}
	return to.String()
}
