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
	r, err := remembered(ctx, s, memoKey{name: visit.RobotsPath}, loadRobots)
	if err != nil {
		return Robots{File: newFile(s.Origin(ctx)+visit.RobotsPath, fetch.Reply{}, err), Rules: new(robots.File), Unavailable: true}
	}
	r.ownErrors()
	return r
}

func loadRobots(ctx context.Context, s *Site) (Robots, error) {
	s.startEarly(visit.RobotsQuery("", s.Limits()))
	origin := s.Origin(ctx)
	q := visit.RobotsQuery(origin, s.Limits())
	reply, err := s.do(ctx, q)
	read := visit.ReadRobots(origin, reply, err)
	r := Robots{File: newFile(q.URL, reply, err), Rules: new(robots.File), Unavailable: read.Unreachable || visit.IsBusy(reply.Status)}
	if r.Unavailable || !r.Found {
		r.Found = false
		return r, nil
	}
	if r.Rules = read.Rules; r.Rules.Recognized() {
		return r, nil
	}
	if r.judgeBody(); r.Found {
		// With no records, what the file is cannot change what it allows.
		judged := r.File
		if s.ruleOutCatchAll(ctx, &judged, q); !judged.Found {
			r.File = judged
		}
	}
	return r, nil
}
