package visit

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/sitemap"
)

const (
	maxDeclaredSitemaps = 5
	maxFirstChildren    = 3
	// entryBytes bounds what is kept of one sitemap's entries. 50,000 usual ones fit.
	entryBytes = 3 << 20
)

// ErrOtherSitemap ends a redirect to a sitemap that is read in its own right.
var ErrOtherSitemap = errors.New("redirects to another of the sitemaps")

// A Sitemap is what came of reading one.
type Sitemap struct {
	// URL is the one asked for.
	URL string
	// DeclaredAt is the line of robots.txt that names the sitemap, or 0.
	DeclaredAt int
	// Parent is the URL of the index that lists it, or "".
	Parent string

	Reply   fetch.Reply // without its body
	Err     error       // why no reply came
	ReadErr error       // why a 200 was not read to its end
	Summary sitemap.Summary
	Entries Entries
}

// A sitemapWalk reads sitemaps a batch at a time, and none twice.
type sitemapWalk struct {
	session *fetch.Session
	now     time.Time
	claimed map[string]bool
	queue   []*Sitemap
}

// FirstSitemaps reads the first five sitemaps that robots.txt declares, then
// /sitemap.xml, then the first three children of each index that has no dates.
func FirstSitemaps(ctx context.Context, session *fetch.Session, origin string, robots Robots, now time.Time) []*Sitemap {
	walk := &sitemapWalk{session: session, now: now, claimed: map[string]bool{}}
	for line := range robots.Rules.Lines("sitemap") {
		if len(walk.queue) == maxDeclaredSitemaps {
			break
		}
		walk.add(robots.URL, line.Value, Sitemap{DeclaredAt: line.Number})
	}
	walk.add(origin, "/sitemap.xml", Sitemap{})
	first := walk.read(ctx, len(walk.queue))
	for _, index := range first {
		if _, malformed := errors.AsType[*sitemap.SyntaxError](index.ReadErr); !malformed && index.Summary.Dated == 0 {
			walk.addChildren(index, maxFirstChildren)
		}
	}
	return append(first, walk.read(ctx, len(walk.queue))...)
}

func (w *sitemapWalk) add(base, ref string, entry Sitemap) {
	if entry.URL = strings.TrimSpace(ref); entry.URL == "" {
		return
	}
	if u, err := weburl.NewBase(base).Target(entry.URL); err == nil {
		if entry.URL = u.String(); NeverAct(u) != nil {
			return
		}
	}
	if !w.claimed[entry.URL] {
		w.claimed[entry.URL] = true
		w.queue = append(w.queue, &entry)
	}
}

func (w *sitemapWalk) addChildren(index *Sitemap, most int) {
	if index.Summary.Kind != sitemap.Index {
		return
	}
	for child := range index.Entries.All() {
		if most--; most < 0 {
			return
		}
		w.add(index.Reply.URL, child.Loc, Sitemap{Parent: index.Reply.URL})
	}
}

// read takes the first n of the queue, and reads them concurrently.
func (w *sitemapWalk) read(ctx context.Context, n int) []*Sitemap {
	batch := w.queue[:n:n]
	w.queue = append([]*Sitemap(nil), w.queue[n:]...) // so that the batch can be let go
	var readers task.Team
	for _, m := range batch {
		readers.Go(func() { w.fill(ctx, m) })
	}
	readers.Wait()
	return batch
}

func (w *sitemapWalk) fill(ctx context.Context, m *Sitemap) {
	limit := w.session.Limits().SitemapBytes
	reply, body, err := w.session.Open(ctx, fetch.Query{URL: m.URL, MaxBytes: limit, Allow: func(u *url.URL) error {
		if to := u.String(); to != m.URL && w.claimed[to] {
			return ErrOtherSitemap
		}
		return NeverAct(u)
	}})
	if m.Reply, m.Err = reply, err; err != nil {
		return
	}
	defer body.Close()
	if reply.Status != http.StatusOK {
		return
	}
	m.Summary, m.ReadErr = sitemap.Read(ctx, body, sitemap.Options{
		MaxBytes: limit,
		NotAfter: w.now.Add(24 * time.Hour),
		Visit:    func(e sitemap.Entry) bool { m.Entries.add(e, entryBytes); return true },
	})
}

// ListsPages reports whether the file is a sitemap whose entries are pages.
func (m *Sitemap) ListsPages() bool {
	return m.Summary.Kind != sitemap.Unknown && m.Summary.Kind != sitemap.Index
}

// Partial reports whether an outage or a limit hid some of the entries.
func (m *Sitemap) Partial() bool {
	_, malformed := errors.AsType[*sitemap.SyntaxError](m.ReadErr)
	return isOutage(m.Err) || IsBusy(m.Reply.Status) || m.ReadErr != nil && !malformed || m.Summary.Limit != "" || m.Entries.Dropped > 0
}
