package visit

import (
	"context"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

// A Site is what every visit reads first, and a crawl starts from.
type Site struct {
	Session  *fetch.Session
	Now      time.Time
	Home     *Page
	Robots   Robots
	Sitemaps []*Sitemap
	// Alias is another origin whose addresses a crawl takes for the site's own, as those
	// of the public site are on a preview. Open leaves it empty.
	Alias string
}

// Open reads the session's page, its robots.txt and its first sitemaps. The error
// says why the page gave no reply, or is that of ctx.
func Open(ctx context.Context, session *fetch.Session, now time.Time) (*Site, error) {
	home, err := ReadHome(ctx, session)
	if err != nil {
		return nil, err
	}
	if home.Err != nil {
		return nil, home.Err
	}
	final, err := weburl.Parse(home.Reply.URL)
	if err != nil {
		return nil, err
	}
	origin := weburl.Origin(final)
	reply, err := session.Do(ctx, GuardRedirects(session, RobotsQuery(origin, session.Limits())))
	robots := ReadRobots(origin, reply, err)
	return &Site{Session: session, Now: now, Home: home, Robots: robots, Sitemaps: FirstSitemaps(ctx, session, origin, robots, now)}, ctx.Err()
}

// get makes a request, and follows no redirect to an address whose fetching could act.
func (s *Site) get(ctx context.Context, q fetch.Query) (fetch.Reply, error) {
	return s.Session.Do(ctx, GuardRedirects(s.Session, q))
}
