package check

import (
	"context"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/robots"
)

// Robots is the site's robots.txt.
type Robots struct {
	File
	// Rules is never nil. It is empty, and so allows everything, if there is no file.
	Rules *robots.File
	// Unavailable means a 5xx, a 429 or no complete answer, so that the rules are
	// unknown. RFC 9309 tells crawlers to stay out of such a site.
	Unavailable bool
}

// Robots returns the robots.txt of the homepage's origin.
func (s *Site) Robots(ctx context.Context) Robots {
	r := s.Given().robots(ctx).Robots
	r.ownErrors()
	return r
}

// A robotsFile is robots.txt as checks see it, and as a crawl obeys it.
type robotsFile struct {
	Robots
	read visit.Robots
}

func (s *Site) robots(ctx context.Context) robotsFile {
	r, err := remembered(ctx, s, memoKey{name: visit.RobotsPath}, loadRobots)
	if err != nil {
		return s.judgeRobots(ctx, s.Origin(ctx), fetch.Reply{}, err)
	}
	return r
}

func loadRobots(ctx context.Context, s *Site) (robotsFile, error) {
	s.startEarly(visit.RobotsQuery("", s.Limits()))
	origin := s.Origin(ctx)
	reply, err := s.do(ctx, visit.RobotsQuery(origin, s.Limits()))
	return s.judgeRobots(ctx, origin, reply, err), nil
}

func (s *Site) judgeRobots(ctx context.Context, origin string, reply fetch.Reply, err error) robotsFile {
	q, read := visit.RobotsQuery(origin, s.Limits()), visit.ReadRobots(origin, reply, err)
	r := robotsFile{Robots{File: newFile(q.URL, reply, err), Rules: new(robots.File), Unavailable: read.Unreachable || visit.IsBusy(reply.Status)}, read}
	if r.Unavailable || !r.Found {
		r.Found = false
		return r
	}
	if r.Rules = read.Rules; r.Rules.Recognized() {
		return r
	}
	if r.judgeBody(); r.Found {
		// With no records, what the file is cannot change what it allows.
		judged := r.File
		if s.ruleOutCatchAll(ctx, &judged, q); !judged.Found {
			r.File = judged
		}
	}
	return r
}
