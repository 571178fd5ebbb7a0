package visit

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/robots"
)

// RobotsPath is where an origin keeps its robots.txt.
const RobotsPath = "/robots.txt"

// Robots is what the request for a robots.txt came to, under RFC 9309.
type Robots struct {
	// URL is where the file came from, or else where it was asked for.
	URL   string
	Reply fetch.Reply
	Err   error
	// Rules is nil, which allows everything, unless a file came.
	Rules *robots.File
	// Unreachable means a server error or no whole answer, which allows nothing.
	Unreachable bool
}

// RobotsQuery asks for an origin's robots.txt.
func RobotsQuery(origin string, limits fetch.Limits) fetch.Query {
	return fetch.Query{URL: origin + RobotsPath, MaxBytes: limits.RobotsBytes}
}

// ReadRobots gives the outcome of a RobotsQuery its meaning.
func ReadRobots(origin string, reply fetch.Reply, err error) Robots {
	r := classifyRobots(origin, reply, err)
	if r.hasFile() {
		r.parse()
	}
	return r
}

func classifyRobots(origin string, reply fetch.Reply, err error) Robots {
	r := Robots{URL: origin + RobotsPath, Reply: reply, Err: err}
	leadsNowhere := errors.Is(err, fetch.ErrRedirects) || errors.Is(err, fetch.ErrURL)
	r.Unreachable = err != nil && !leadsNowhere || reply.Status >= http.StatusInternalServerError || reply.Status/100 == 2 && BrokeOff(reply)
	if r.hasFile() {
		r.URL = reply.URL
	}
	return r
}

// Allows reports whether an agent may fetch a path and query.
func (r Robots) Allows(agent, target string) bool {
	return !r.Unreachable && r.Rules.Allowed(agent, target)
}

func (r *Robots) hasFile() bool { return r.Reply.Status/100 == 2 && !r.Unreachable }

func (r *Robots) parse() {
	body := r.Reply.Body
	if r.Reply.Cut != nil {
		body = textfile.WholeLines(body)
	}
	r.Rules = robots.Parse(body)
}

// A Policy tells where robots.txt lets one visitor go. It asks each origin once,
// and is safe for concurrent use.
type Policy struct {
	// Agent is the visitor's product token.
	Agent string
	// Get makes the request for an origin's file.
	Get func(ctx context.Context, origin string) (fetch.Reply, error)
	// Parsed holds, by origin, files that need not be parsed again.
	Parsed map[string]*robots.File

	mu      sync.Mutex
	origins map[string]func() Robots
	parsing sync.Mutex // one file at a time, because a parse cannot be interrupted
}

// Token returns the name by which robots.txt addresses a User-Agent.
func Token(userAgent string) string {
	if end := strings.IndexAny(userAgent, "/ "); end >= 0 {
		return userAgent[:end]
	}
	return userAgent
}

// Of returns an origin's robots.txt.
func (p *Policy) Of(ctx context.Context, origin string) Robots {
	p.mu.Lock()
	read := p.origins[origin]
	if read == nil {
		if p.origins == nil {
			p.origins = map[string]func() Robots{}
		}
		read = sync.OnceValue(func() Robots { return p.read(ctx, origin) })
		p.origins[origin] = read
	}
	p.mu.Unlock()
	return read()
}

func (p *Policy) read(ctx context.Context, origin string) Robots {
	reply, err := p.Get(ctx, origin)
	r := classifyRobots(origin, reply, err)
	if !r.hasFile() {
		return r
	}
	if r.Rules = p.Parsed[origin]; r.Rules != nil {
		return r
	}
	p.parsing.Lock()
	defer p.parsing.Unlock()
	if err := ctx.Err(); err != nil {
		return Robots{URL: r.URL, Err: err, Unreachable: true}
	}
	r.parse()
	r.Rules.Decide(p.Agent, "/") // a large file is indexed on first use
	return r
}

// Decide returns the verdict on a URL, and the file that gives it.
func (p *Policy) Decide(ctx context.Context, u *url.URL) (robots.Decision, Robots) {
	r := p.Of(ctx, weburl.Origin(u))
	if r.Unreachable {
		return robots.Decision{}, r
	}
	return r.Rules.Decide(p.Agent, u.RequestURI()), r
}
