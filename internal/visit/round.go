package visit

import (
	"context"
	"errors"
	"hash/maphash"
	"net/http"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

const (
	// maxHeld bounds, in bytes, the outcomes that wait for a slower page before them.
	maxHeld = 24 << 20
	// A page over ordinaryBody is asked for again, and only two such are held at a time.
	ordinaryBody = 2 << 20
	// maxJudged bounds the bytes of the bodies that are being parsed and judged.
	maxJudged  = 4 << 20
	maxOutages = 100
)

// A result is what came of one address, without the body.
type result struct {
	Outcome
	record     *Record
	status     int
	audited    bool
	outage     bool
	late       bool // time ran out, so nothing is known
	moreLinks  bool
	requests   int
	weight     int
	reading    Reading
	facts      *Facts
	template   page.Template
	links      []link
	body, text uint64
}

// run asks for a round's addresses together, and takes in the outcomes in their order.
func (c *crawl) run(round []*Record, audit bool) {
	ctx, stop := context.WithCancel(c.ctx)
	defer stop()
	type arrival struct {
		index int
		*result
	}
	// A few more than may be in flight, so that judging a page never idles the network.
	width := c.site.Session.Limits().PerHost * 5 / 4
	arrivals, held := make(chan arrival, width), map[int]*result{}
	started, running, next, weight := 0, 0, 0, 0
	for next < len(round) && !c.Stopped {
		for ; started < len(round) && running < width && weight < maxHeld; started, running = started+1, running+1 {
			index, r := started, round[started]
			r.asked = true
			address, listed := r.URL, r.IsListed()
			c.site.Session.Go(func() {
				task.Protect(func() (*result, error) { return c.visit(ctx, address, listed, audit), nil }, func(got *result, err error) {
					if err != nil {
						got = &result{Outcome: Outcome{State: Failed, Problem: "could not be judged: " + err.Error()}}
					}
					got.record, got.audited = r, audit
					arrivals <- arrival{index, got}
				})
			})
		}
		select {
		case a := <-arrivals:
			held[a.index], running, weight = a.result, running-1, weight+a.weight
		case <-ctx.Done():
			c.Stopped = true
		}
		for ; held[next] != nil && !c.Stopped; next++ {
			c.commit(held[next])
			weight -= held[next].weight
			delete(held, next)
		}
	}
	for ; next < started && c.outages < maxOutages && c.factBytes <= maxFactTotal; next++ {
		if got := held[next]; got != nil {
			c.commit(got)
		}
	}
}

// IsListed reports whether a sitemap or llms.txt leads to the address.
func (r *Record) IsListed() bool { return r.Sitemap.URL != "" || r.InLLMSTxt || r.viaListed }

// visit fetches one address, and reads it if it is a page to audit.
func (c *crawl) visit(ctx context.Context, address string, listed, audit bool) *result {
	allowed := sizelimit.Page(c.site.Session.Limits(), 0)
	q := TryQuery(address)
	if q.MaxRedirects = -1; audit {
		q.MaxBytes = min(allowed, ordinaryBody)
	}
	got := &result{requests: 1, weight: 512}
	reply, err := c.site.Session.Do(ctx, q)
	if to := trackedForm(reply); to != "" {
		q.URL, got.requests = to, 2
		reply, err = c.site.Session.Do(ctx, q)
	}
	if len(reply.Body) == ordinaryBody && reply.Cut != nil && allowed > ordinaryBody && isHTML(reply) {
		reply, q.MaxBytes, got.requests = fetch.Reply{}, allowed, got.requests+1
		c.large <- struct{}{}
		defer func() { <-c.large }()
		reply, err = c.site.Session.Do(ctx, q)
	}
	size := min(int64(len(reply.Body)), maxJudged)
	if c.judging.Acquire(ctx, size) != nil {
		return &result{late: true}
	}
	defer c.judging.Release(size)
	got.Outcome, got.status = c.examiner.Examine(ctx, reply, err), reply.Status
	got.outage = isOutage(err) || errors.Is(err, fetch.ErrRefused) || IsBusy(reply.Status) && reply.Status < http.StatusInternalServerError
	if got.State == Read && audit {
		got.Page.Listed = listed
		c.digest(ctx, got)
	} else if got.State == Read {
		got.facts = got.Page.facts()
	}
	got.Page, got.late = nil, ctx.Err() != nil || OutOfTime(err) || OutOfTime(reply.Cut)
	return got
}

// trackedForm returns where a redirect leads that only adds tracking parameters, or "".
func trackedForm(reply fetch.Reply) string {
	if reply.Status/100 != 3 {
		return ""
	}
	to, err := weburl.NewBase(reply.URL).Target(reply.Header.Get("Location"))
	if err != nil {
		return ""
	}
	tracked := to.String()
	if Untrack(to); tracked == reply.URL || to.String() != reply.URL {
		return ""
	}
	return tracked
}

func (c *crawl) readHome(home *Record) *result {
	p := *c.site.Home
	got := &result{record: home, audited: true, status: p.Reply.Status}
	if p.Listed = home.IsListed(); p.HTML == nil {
		got.Outcome = c.examiner.Examine(c.ctx, p.Reply, p.Err)
		return got
	}
	got.Outcome = readOutcome(&p)
	c.digest(c.ctx, got)
	return got
}

// digest takes from a page all that outlives its body.
func (c *crawl) digest(ctx context.Context, got *result) {
	p := got.Page
	got.facts, got.template = p.facts(), p.HTML.Template()
	got.links, got.moreLinks = c.linksOf(p)
	got.body = maphash.String(c.seed, p.Reply.Body)
	got.text = maphash.Comparable(c.seed, [...]string{Stem(p.Reply.URL), got.facts.Title, p.HTML.Text()})
	got.reading = c.read(ctx, p)
	got.requests += got.reading.Requests
	got.weight += len(p.HTML.Text()) / 2
	for _, l := range got.links {
		got.weight += 32 + len(l.url)
	}
}

// commit writes a result into the crawl. Results come here in the order of their round.
func (c *crawl) commit(got *result) {
	if got.late {
		c.Stopped = true
		return
	}
	r, wasPage := got.record, got.record.IsPage()
	r.State, r.Status, r.Problem, r.Location = got.State, got.status, got.Problem, got.Location
	c.requests, c.pageRequests = c.requests+got.requests, c.pageRequests+got.requests
	if c.outages++; !got.outage {
		c.outages = 0
	}
	switch first := c.contents[got.text]; {
	case r.State == Redirect:
		c.commitRedirect(r)
	case r.State != Read:
	case !got.audited:
		r.State, r.Problem, r.Facts = Unread, "", got.facts
	case first != nil:
		r.State, r.Next, r.Location = Duplicate, first, first.URL
	default:
		c.commitPage(r, got)
	}
	r.Audited = got.audited && r.State != File && r.State != Duplicate
	if r.verdict = maphash.Comparable(c.seed, [...]string{string(r.State), r.standing(), got.reading.Verdict}); wasPage && !r.IsPage() {
		c.found--
	}
	if r.Audited && r.IsPage() {
		if c.audited++; c.pages.Progress != nil {
			c.pages.Progress(c.audited, c.found)
		}
	}
	c.factBytes, c.moreLinks = c.factBytes+r.factBytes(), c.moreLinks || got.moreLinks
	c.Stopped = c.Stopped || c.outages >= maxOutages || c.factBytes > maxFactTotal
}

// factBytes is the size of what the site has put into a record, beside its address.
func (r *Record) factBytes() int {
	size := len(r.Location)
	if r.Facts != nil {
		if size += len(r.Title); r.Canonical != r.URL {
			size += len(r.Canonical)
		}
	}
	return size
}

// standing says why an index would not keep the page, or is "".
func (r *Record) standing() string {
	switch {
	case r.Facts == nil:
	case r.Noindex:
		return "noindex"
	case r.Canonical != "" && r.Canonical != r.URL:
		return "canonical elsewhere"
	}
	return ""
}

func (c *crawl) commitPage(r *Record, got *result) {
	r.Facts, r.LinkedFrom, c.contents[got.text] = got.facts, nil, r
	if r.Canonical == r.URL {
		r.Canonical = r.URL // one copy of the text
	}
	if r.template = c.templates[got.template]; r.template == nil {
		template := got.template
		r.template, c.templates[template] = &template, &template
	}
	c.follow(r, got.links, c.bodies[got.body] && !r.listed)
	if c.bodies[got.body] = true; got.reading.Keep != nil {
		got.reading.Keep(r)
	}
}

func (c *crawl) commitRedirect(r *Record) {
	to, err := weburl.Parse(r.Location)
	if err != nil {
		return
	}
	address := c.locate(to)
	if address == "" {
		return
	}
	if isErrorDocument(address) {
		r.State, r.Problem = SoftMissing, "redirects to an error page"
		return
	}
	isNew := c.Find(address) == nil
	if r.Next = c.add(address); r.Next == nil || r.Next.asked {
		return
	}
	next := r.Next
	next.listed, next.viaListed = next.listed || r.listed, next.viaListed || r.IsListed()
	if isNew {
		next.hops, next.chain = r.hops+1, r.chain
	}
	if next.cut = next.hops > maxRedirects; !next.cut && next.State == Unread {
		c.redirected = append(c.redirected, next)
	}
}
