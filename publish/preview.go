package publish

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// A preview knows of a site that is read at one origin while its canonical links and
// sitemaps name another, as on a developer's machine or behind a proxy.
type preview struct {
	origins atomic.Pointer[origins]
}

type origins struct {
	actual *url.URL
	// named is "" unless the homepage names another origin as its own.
	named string
}

// notice takes note of where the homepage is, and of where it says that it is.
func (p *preview) notice(home *page.Page, origin string) {
	o := &origins{actual: weburl.ParseFull(origin)}
	for link := range home.Relations() {
		if !link.Has("canonical") {
			continue
		}
		u, err := home.Resolve(link.Href)
		if err == nil && weburl.IsWeb(u) && visit.Stem(u.String()) == visit.Stem(home.URL()) && (!weburl.Same(u, o.actual) || u.Port() != o.actual.Port()) {
			o.named = weburl.Origin(u)
		}
	}
	p.origins.Store(o)
}

func (p *preview) alias() string { return p.origins.Load().named }

// over returns a Fetcher that asks the site itself for the sitemaps that it declares
// under its alias or, if it can reach no other origin, under any.
func (p *preview) over(next fetch.Fetcher, alone bool) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		o := p.origins.Load()
		if o == nil || !strings.Contains(req.URL.Path, "sitemap") || !alone && weburl.Origin(req.URL) != o.named {
			return next.Fetch(ctx, req)
		}
		moved, target := *req, *req.URL
		target.Scheme, target.Host, moved.URL = o.actual.Scheme, o.actual.Host, &target
		return next.Fetch(ctx, &moved)
	})
}

// aliasInSitemaps returns the origin of the first entry of the sitemaps, unless it is the site's.
func aliasInSitemaps(sitemaps []*visit.Sitemap, origin string) string {
	for _, m := range sitemaps {
		for entry := range m.Entries.All() {
			if u := weburl.ParseFull(entry.Loc); u != nil && weburl.Origin(u) != origin {
				return weburl.Origin(u)
			}
			return ""
		}
	}
	return ""
}
