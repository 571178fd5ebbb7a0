package discover

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"

	"github.com/readiness/readiness/axo/internal/gateway"
)

const (
	batchSize    = 6
	maxDepth     = 6
	maxOthers    = 8 // links of the root page that nothing marks as docs
	maxQueue     = 5000
	maxEndpoints = 4
	maxSpecs     = 8
	maxDocBytes  = 4 << 20
)

var errRobots = errors.New("robots.txt forbids it")

// A target is an address waiting to be read.
type target struct {
	url      *url.URL
	priority priority
	depth    int
	found    string
	from     string
	// typed means that a document declared it to be an MCP endpoint.
	typed bool
}

type crawler struct {
	Map
	gateway *gateway.Gateway
	conn    *gateway.Conn
	root    *url.URL

	queue     []target
	linked    map[string]target // every address met, as it was first met
	visited   map[string]bool
	texts     map[string]bool // digests, to tell copies and catch-all pages
	catchAll  string          // the title of the page that a missing path gets with a 200
	endpoints int
	policy    visit.Policy
}

func newCrawler(g *gateway.Gateway, conn *gateway.Conn, root string) *crawler {
	u, err := url.Parse(root)
	if err != nil {
		u = g.Root()
	}
	return &crawler{
		Map: Map{Root: root}, gateway: g, conn: conn, root: u,
		linked: map[string]target{}, visited: map[string]bool{root: true}, texts: map[string]bool{},
		policy: visit.Policy{Agent: visit.Token(g.UserAgent()), Get: func(ctx context.Context, origin string) (fetch.Reply, error) {
			return conn.Do(ctx, visit.RobotsQuery(origin, g.Limits()))
		}},
	}
}

// follow queues the links of a page. Those of docs are taken more freely.
func (c *crawler) follow(from target, links []Link, isDocs bool) {
	others := 0
	for _, link := range links {
		next := target{url: link.URL, priority: rank(link), depth: from.depth + 1, found: from.found, from: from.url.String(), typed: link.Rel == relEndpoint}
		if !c.gateway.InScope(link.URL) {
			if from.depth == 0 && isCalledDocs(link) || next.priority >= description {
				c.Elsewhere = true
				c.note("%s looks like part of the surface, but is not read unless %s is an allowed host", link.URL, link.URL.Host)
			}
			continue
		}
		if next.priority == other {
			switch {
			case isDocs && (sameSection(from.url, link.URL) || strings.HasSuffix(from.url.Path, "/llms.txt")):
				next.priority = section
			case from.depth == 0 && others < maxOthers && !c.visited[link.URL.String()]:
				others++
			default:
				next.priority = skip
			}
		}
		c.enqueue(next)
	}
}

func sameSection(a, b *url.URL) bool {
	first := func(u *url.URL) string {
		segment, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
		return segment
	}
	ownHost := rank(Link{URL: &url.URL{Host: a.Host}}) >= guide
	return a.Host == b.Host && b.RawQuery == "" && (ownHost || first(a) == first(b))
}

func (c *crawler) enqueue(t target) {
	address := t.url.String()
	first, known := c.linked[address]
	if known && first.found != t.found {
		t.found, t.from = first.found, first.from
	} else if !known && len(c.linked) < 10*maxQueue {
		c.linked[address] = t
	}
	wanted := t.priority > skip && t.depth <= maxDepth && !c.visited[address]
	if wanted && (len(c.queue) < maxQueue || t.priority >= description && len(c.queue) < 2*maxQueue) {
		c.queue = append(c.queue, t)
	}
}

// crawl reads the queue best first. Requests overlap within a batch, and the
// replies are taken in the queue's order, so timing changes nothing.
func (c *crawler) crawl(ctx context.Context, pages int) {
	for left := pages; ctx.Err() == nil; {
		batch := c.nextBatch(left)
		if len(batch) == 0 {
			break
		}
		left -= len(batch)
		replies, errs := make([]fetch.Reply, len(batch)), make([]error, len(batch))
		var fetching sync.WaitGroup
		for i, t := range batch {
			fetching.Go(func() { replies[i], errs[i] = c.fetch(ctx, t) })
		}
		fetching.Wait()
		for i, t := range batch {
			c.visit(ctx, t, replies[i], errs[i])
		}
	}
	if slices.ContainsFunc(c.queue, func(t target) bool { return t.priority > other && !c.visited[t.url.String()] }) {
		c.note("some pages of docs were left unread at the limit on pages")
	}
	c.queue = nil
}

// nextBatch lets descriptions run a little past the budget, since the last page
// read may be the one that links to them.
func (c *crawler) nextBatch(left int) []target {
	slices.SortStableFunc(c.queue, func(a, b target) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.depth, b.depth))
	})
	var batch []target
	for len(c.queue) > 0 && len(batch) < batchSize {
		t, room := c.queue[0], left-len(batch)
		if room <= 0 && (t.priority < description || room <= -batchSize) {
			break
		}
		c.queue = c.queue[1:]
		if address := t.url.String(); !c.visited[address] {
			c.visited[address] = true
			batch = append(batch, t)
		}
	}
	return batch
}

// fetch looks at an MCP endpoint's headers first, since its body may never end.
func (c *crawler) fetch(ctx context.Context, t target) (fetch.Reply, error) {
	if t.priority == endpoint {
		reply, body, err := c.conn.Stream(ctx, fetch.Query{URL: t.url.String(), Page: true, Allow: func(u *url.URL) error { return c.allowed(ctx, u) }})
		if err != nil {
			return reply, err
		}
		if _ = body.Close(); !isPage(reply) {
			return reply, nil
		}
	}
	return c.get(ctx, t.url.String(), t.priority == description)
}

func isPage(reply fetch.Reply) bool {
	return reply.Status == http.StatusOK && (reply.MediaType() == "text/html" || reply.MediaType() == "text/markdown")
}

func (c *crawler) get(ctx context.Context, address string, large bool) (fetch.Reply, error) {
	q := fetch.Query{URL: address, MaxBytes: c.gateway.Limits().PageBytes, Allow: func(u *url.URL) error { return c.allowed(ctx, u) }}
	if !large {
		q.MaxBytes = min(q.MaxBytes, maxDocBytes)
	}
	return c.conn.Do(ctx, q)
}

func (c *crawler) allowed(ctx context.Context, u *url.URL) error {
	switch decision, file := c.policy.Decide(ctx, u); {
	case file.Unreachable:
		return cmp.Or[error](file.Err, file.Reply.Cut, &fetch.Error{Failure: fetch.ErrFailed, Detail: "robots.txt answered with a server error"})
	case !decision.Allowed:
		return errRobots
	}
	return nil
}
