package check

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/sitemap"
)

const (
	maxDeclaredSitemaps = 5
	maxSitemapChildren  = 3
)

// A Sitemap is the outcome of reading one sitemap. It is Found if it is a sitemap
// of any kind, well formed as far as it was read. It is streamed, so Body is empty.
type Sitemap struct {
	File
	// Summary leaves out dates more than a day after [Site.Now].
	Summary sitemap.Summary
	// DeclaredAt is the line of robots.txt that names the sitemap, or 0.
	DeclaredAt int
	// Parent is the URL of the index that lists it, or "".
	Parent string
}

// Sitemaps reads the first five sitemaps that robots.txt declares, then
// /sitemap.xml, then the first three children of each index that has no dates.
func (s *Site) Sitemaps(ctx context.Context) []Sitemap {
	list, err := remembered(ctx, s, memoKey{name: "sitemaps"}, loadSitemaps)
	if err != nil {
		return []Sitemap{{File: newFile(s.Origin(ctx)+"/sitemap.xml", fetch.Reply{}, err)}}
	}
	list = slices.Clone(list)
	for i := range list {
		list[i].ownErrors()
	}
	return list
}

// A sitemapWalk holds the URLs that are spoken for, so that none is read twice.
type sitemapWalk struct {
	site    *Site
	claimed map[string]bool
	queue   []Sitemap
}

// errClaimed ends a redirect to a sitemap that is read in its own right.
var errClaimed = errors.New("redirects to another of the sitemaps")

func loadSitemaps(ctx context.Context, s *Site) ([]Sitemap, error) {
	robots := s.Robots(ctx)
	walk := &sitemapWalk{site: s, claimed: map[string]bool{}}
	for line := range robots.Rules.Lines("sitemap") {
		if len(walk.queue) == maxDeclaredSitemaps {
			break
		}
		walk.add(robots.URL, line.Value, Sitemap{DeclaredAt: line.Number})
	}
	walk.add(s.Origin(ctx), "/sitemap.xml", Sitemap{})

	first, err := walk.readQueue(ctx)
	if err != nil {
		return nil, err
	}
	for _, read := range first {
		if read.Found && read.Summary.Kind == sitemap.Index && read.Summary.Dated == 0 {
			for _, loc := range read.children {
				walk.add(read.URL, loc, Sitemap{Parent: read.URL})
			}
		}
	}
	second, err := walk.readQueue(ctx)
	list := make([]Sitemap, 0, len(first)+len(second))
	for _, read := range append(first, second...) {
		list = append(list, read.Sitemap)
	}
	return list, err
}

func (w *sitemapWalk) add(base, ref string, entry Sitemap) {
	if entry.URL = strings.TrimSpace(ref); entry.URL == "" {
		return
	}
	if u, err := weburl.NewBase(base).Target(entry.URL); err == nil {
		entry.URL = u.String()
	}
	if !w.claimed[entry.URL] {
		w.claimed[entry.URL] = true
		w.queue = append(w.queue, entry)
	}
}

type sitemapRead struct {
	Sitemap
	children []string
}

// readQueue reads all that is queued, concurrently.
func (w *sitemapWalk) readQueue(ctx context.Context) ([]sitemapRead, error) {
	futures := make([]*task.Future[sitemapRead], len(w.queue))
	for i, entry := range w.queue {
		futures[i] = task.NewFuture[sitemapRead]()
		w.site.session.Go(func() {
			task.Protect(func() (sitemapRead, error) { return w.read(ctx, entry), nil }, futures[i].Set)
		})
	}
	w.queue = nil
	reads := make([]sitemapRead, len(futures))
	for i, future := range futures {
		var err error
		if reads[i], err = future.Wait(ctx); err != nil {
			return nil, err
		}
	}
	return reads, nil
}

func (w *sitemapWalk) read(ctx context.Context, entry Sitemap) sitemapRead {
	asked, limit := entry.URL, w.site.Limits().SitemapBytes
	reply, body, err := w.site.session.Open(ctx, fetch.Query{URL: asked, MaxBytes: limit, Allow: func(u *url.URL) error {
		if to := u.String(); to != asked && w.claimed[to] {
			return errClaimed
		}
		return nil
	}})
	read := sitemapRead{Sitemap: entry}
	if read.File = newFile(asked, reply, err); err != nil {
		var failure *fetch.Error
		if errors.Is(err, errClaimed) {
			read.reject(errClaimed.Error())
		} else if errors.As(err, &failure) && len(failure.Via) == 0 {
			read.URL = failure.URL // without any password that the site wrote into it
		}
		return read
	}
	defer body.Close()
	if !read.Found {
		return read
	}
	read.Summary, err = sitemap.Read(ctx, body, sitemap.Options{
		MaxBytes: limit,
		NotAfter: w.site.Now().Add(24 * time.Hour),
		Visit: func(e sitemap.Entry) bool {
			if len(read.children) < maxSitemapChildren {
				read.children = append(read.children, e.Loc)
			}
			return true
		},
	})
	read.judgeSummary(err)
	return read
}

func (m *Sitemap) judgeSummary(err error) {
	var syntax *sitemap.SyntaxError
	m.Found = m.Summary.Kind != sitemap.Unknown
	switch {
	case errors.As(err, &syntax):
		m.reject(fmt.Sprintf("is malformed XML at line %d: %s", syntax.Line, syntax.Msg))
	case err != nil:
		m.Cut, m.Inconclusive, m.Problem = err, true, "read in part: "+detail(err)
	case m.Summary.Limit != "":
		m.Inconclusive, m.Problem = true, "read in part: "+m.Summary.Limit
	case !m.Found:
		m.reject("answered 200 with something that is not a sitemap")
	}
}
