package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

// maxMarkdown bounds the Markdown of a whole site, which is held in memory.
const maxMarkdown = 512 << 20

// Generate reads the site at url and returns its view for agents. It writes nothing.
// The same site and Options.Now give the same files, byte for byte.
//
// A URL that ends in a folder, such as https://example.com/docs/, is a site of its own.
//
// A few pages that cannot be read are left out, or stay as they were if Options.Out
// has them. More than that is [ErrUnread]. The other errors are [ErrTraining],
// [ErrUndated] and those of [readiness.Audit].
func Generate(ctx context.Context, url string, opts Options) (*View, error) {
	if opts.Usage.Training == "" {
		return nil, ErrTraining
	}
	opts.MCP = nil
	if err := opts.validate(); err != nil {
		return nil, err
	}
	view, err := (&generation{opts: opts}).run(ctx, url)
	if err == nil && view.Updated.IsZero() {
		return nil, ErrUndated
	}
	return view, err
}

// A generation is one reading of a site.
type generation struct {
	opts Options
	// live is set for a Handler, and before is then its last view, if it has one.
	live   bool
	before *View

	site    *visit.Site
	scope   visit.Scope
	preview preview
	files   *siteFiles
	bytes   atomic.Int64

	drafts map[*visit.Record]*draft
}

func (g *generation) run(ctx context.Context, address string) (*View, error) {
	fetcher := g.opts.Fetcher
	if fetcher == nil {
		guarded := fetch.NewHTTP(fetch.HTTPOptions{})
		defer guarded.Close()
		fetcher = guarded
	}
	g.files = &siteFiles{out: g.opts.Out, live: g.live, own: map[string]string{}}
	pages, limits := g.opts.pages(), g.opts.Limits
	limits.Total = cmp.Or(limits.Total, 2*pages.Deadline()) // each page's own Markdown is looked for too
	session, err := fetch.NewSession(ctx, address, fetch.Options{
		Fetcher: g.files.withoutGenerated(g.preview.over(fetcher, g.live)), UserAgent: g.opts.UserAgent, Header: g.opts.Header, Limits: limits, Logger: g.opts.Logger,
	})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	view, err := g.read(session, pages)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return view, err
}

func (g *generation) read(session *fetch.Session, pages visit.Pages) (*View, error) {
	ctx := session.Context()
	if err := g.open(ctx, session, pages); err != nil {
		return nil, err
	}
	// The only link to a page may be on one that is down.
	pages.Start = slices.Clone(pages.Start)
	for _, p := range g.files.pagesBefore() {
		pages.Start = append(pages.Start, p.URL)
	}
	g.drafts = map[*visit.Record]*draft{}
	survey := g.site.Crawl(ctx, pages, func(ctx context.Context, p *visit.Page) visit.Reading {
		if g.bytes.Load() > maxMarkdown {
			return visit.Reading{}
		}
		d := g.draft(ctx, p)
		g.bytes.Add(int64(len(d.Markdown)))
		return visit.Reading{Keep: func(r *visit.Record) { g.drafts[r] = d }}
	})
	switch {
	case g.bytes.Load() > maxMarkdown:
		return nil, fmt.Errorf("%w: its Markdown is over the limit of %d MiB; choose fewer pages", ErrUnread, maxMarkdown>>20)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%w within the time limit of %s", ErrUnread, session.Limits().Total)
	}
	view := &View{URL: g.scope.String(), opts: g.opts, given: session.URL(), robots: g.site.Robots.Rules, host: hostOf(g.site.Home.Reply.Header)}
	drafts, err := g.choose(ctx, view, survey)
	if err != nil {
		return nil, err
	}
	if g.site.Alias != "" && !g.live {
		view.Notes = append(view.Notes, "The site says that it is at "+g.site.Alias+", but the files link to "+g.origin()+", where it was read. If that is a preview, give the public address as the base URL.")
	}
	g.describe(ctx, view, drafts)
	view.sitemapURL = g.sitemapURL(survey)
	g.assemble(view, drafts)
	return view, nil
}

// open reads what the crawl rests on, and refuses a site that is down or walled.
func (g *generation) open(ctx context.Context, session *fetch.Session, pages visit.Pages) error {
	home, err := visit.ReadHome(ctx, session)
	switch {
	case err != nil || home.Err != nil:
		return cmp.Or(err, home.Err)
	case home.Wall != nil:
		return fmt.Errorf("%w: %s %s with a bot challenge from %s", ErrUnread, home.Reply.URL, visit.Answered(home.Reply.Status), home.Wall.Vendor)
	case home.HTML == nil:
		return fmt.Errorf("%w: %s %s, and gave no HTML page", ErrUnread, home.Reply.URL, visit.Answered(home.Reply.Status))
	}
	g.scope = visit.NewScope(session.URL(), home.Reply.URL, pages)
	g.preview.notice(home.HTML, g.origin())
	if err := g.files.open(ctx, session, g.scope.String(), g.before); err != nil {
		return err
	}
	if g.site, err = visit.Open(ctx, session, g.opts.now()); err != nil {
		return err
	}
	g.site.Sitemaps = append(g.site.Sitemaps, g.undeclaredSitemaps(ctx)...)
	isLocal := weburl.IsLoopback(weburl.ParseFull(g.origin()).Hostname())
	if g.site.Alias = g.preview.alias(); g.site.Alias == "" && (g.live || isLocal) {
		g.site.Alias = aliasInSitemaps(g.site.Sitemaps, g.origin())
	}
	if g.site.Robots.Unreachable {
		return fmt.Errorf("%w: %s gave no usable answer, so it is not known which pages are open", ErrUnread, g.site.Robots.URL)
	}
	return nil
}

// rebased returns the address of the same path on the origin that is being read.
func (g *generation) rebased(u *url.URL) string { return g.origin() + u.RequestURI() }

func (g *generation) origin() string { return weburl.Origin(weburl.ParseFull(g.scope.String())) }
