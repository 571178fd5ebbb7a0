package check

import (
	"context"
	"errors"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/page"
)

// A Browser runs a page's scripts. Package browser has one. It must be safe for concurrent use.
type Browser interface {
	// Render shows a page that the session has served, and makes all its further
	// requests through that session.
	Render(ctx context.Context, session *fetch.Session, served fetch.Reply) (page.Rendering, error)
}

// ErrNoBrowser is the error of [Site.Rendering] when [Options.Browser] is nil.
var ErrNoBrowser = errors.New("no browser was given")

// Rendering returns the homepage after its scripts have run, once for all checks, so its
// slices must not be changed. An error other than [ErrNoBrowser] says why there is none,
// and makes the calling check's result inconclusive.
func (s *Site) Rendering(ctx context.Context) (page.Rendering, error) {
	if s.opts.Browser == nil {
		return page.Rendering{}, ErrNoBrowser
	}
	rendering, err := remembered(ctx, s, memoKey{name: "rendering"}, func(ctx context.Context, s *Site) (page.Rendering, error) {
		home := s.home(ctx)
		if !home.Found {
			return page.Rendering{}, errors.New("there is no real page: " + home.Problem)
		}
		return s.opts.Browser.Render(ctx, s.session, home.Reply)
	})
	if err != nil {
		s.account.doubt(Evidence{Note: "not rendered: " + err.Error()})
	}
	return rendering, err
}
