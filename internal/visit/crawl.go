package visit

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/page"
)

// A Reader is given each page of a crawl, several at a time. It must not keep the
// page, whose body is let go when it returns.
type Reader func(ctx context.Context, p *Page) Reading

// A Reading is what a Reader made of a page.
type Reading struct {
	// Verdict is equal for pages that agree. A sample reads more of a group that does not.
	Verdict string
	// Requests counts those that the Reader made, which a sample pays for.
	Requests int
	// Keep, if set, is called one page at a time and in a fixed order, unless the
	// page turns out to be a Duplicate.
	Keep func(*Record)
}

// A crawl is one search of a site. Only the goroutine of Crawl changes it.
type crawl struct {
	Survey
	ctx      context.Context
	site     *Site
	pages    Pages
	read     Reader
	agent    string
	language string // of the given page
	examiner *Examiner
	seed     maphash.Seed
	mu       sync.RWMutex        // guards byKey, in which pages being read look up their links
	large    chan struct{}       // admits the pages over ordinaryBody
	judging  *semaphore.Weighted // admits bodies, by their size, to be parsed and judged
	ruleWork RuleWork

	capacity, addressBytes           int
	factBytes, expectedBytes         int
	waiting, redirected              []*Record
	expected                         []string
	found, audited, requests         int
	pageRequests, tried, listedPages int
	outages                          int // in a row
	llmsStems                        map[string]bool
	bodies                           map[uint64]bool
	contents                         map[uint64]*Record // by stem and text
	templates                        map[page.Template]*page.Template

	// What keeps a crawl out of endless places.
	facets, unlisted, barren          map[string]int
	linkSets                          map[uint64]bool
	overflowed, deepPaths, moreFacets bool
	moreLinks                         bool
}

// Crawl finds the site's pages, reads those chosen, and groups them. It hands each
// to read, the given page first. When ctx or the session ends, it returns what it has.
func (s *Site) Crawl(ctx context.Context, pages Pages, read Reader) *Survey {
	address := s.Home.Reply.URL
	if address == "" {
		address = s.Session.URL()
	}
	c := &crawl{
		Survey: Survey{Scope: NewScope(s.Session.URL(), address, pages), byKey: map[string]*Record{}},
		ctx:    ctx, site: s, pages: pages, read: read, agent: Token(s.Session.UserAgent()),
		seed: maphash.MakeSeed(), large: make(chan struct{}, 2), judging: semaphore.NewWeighted(maxJudged), capacity: max(100_000, pages.Limit()*5/4),
		llmsStems: map[string]bool{}, bodies: map[uint64]bool{}, contents: map[uint64]*Record{}, templates: map[page.Template]*page.Template{},
		facets: map[string]int{}, unlisted: map[string]int{}, barren: map[string]int{}, linkSets: map[uint64]bool{},
	}
	if s.Home.HTML != nil {
		c.language = s.Home.HTML.Lang()
	}
	home := c.add(address)
	home.listed, home.asked = true, true
	c.gatherSources()
	c.commit(c.readHome(home))
	for more := true; more && !c.hasStopped(); more = c.addExpected() {
		c.runRounds(c.nextRound, true)
	}
	c.runRounds(c.linksToTry, false)
	c.settleRedirects()
	assignGroups(c.Scope, c.Records)
	c.explain()
	survey := c.Survey
	return &survey
}

// runRounds runs each round that next chooses, until one is empty.
func (c *crawl) runRounds(next func() []*Record, audit bool) {
	for !c.hasStopped() {
		round := next()
		if len(round) == 0 {
			return
		}
		c.run(round, audit)
	}
}

// hasStopped also notices an end that came while no request was out.
func (c *crawl) hasStopped() bool {
	c.Stopped = c.Stopped || c.ctx.Err() != nil
	return c.Stopped
}

func (c *crawl) note(format string, args ...any) {
	const maxNotes = 20
	if text := fmt.Sprintf(format, args...); len(c.Notes) < maxNotes && !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

// settleRedirects finds the redirects that lead nowhere.
func (c *crawl) settleRedirects() {
	var endless []*Record
	for _, r := range c.Records {
		hops, at := 0, r
		for ; at != nil && at.State == Redirect && hops <= maxRedirects; at = at.Next {
			hops++
		}
		if hops > maxRedirects && r.hops == 0 {
			endless = append(endless, r)
		}
	}
	for _, r := range endless {
		r.State, r.Next, r.Problem = Gone, nil, "redirects in a loop, or more than 5 times"
	}
}

// explain notes what the crawl left out, and why.
func (c *crawl) explain() {
	var cutShort []string
	for _, r := range c.Records {
		if r.cut && r.State == Unread && r.IsPage() && !slices.Contains(cutShort, r.Group) && len(cutShort) < 100 {
			cutShort = append(cutShort, r.Group)
		}
	}
	if len(cutShort) > 0 {
		c.note("%s %s cut short: the links there seem to have no end, as in a calendar. Pages that a sitemap lists are always read.",
			prose.List(cutShort), prose.Plural(len(cutShort), "was", "were"))
	}
	for i, p := range c.Scope.include {
		if !slices.ContainsFunc(c.Records, func(r *Record) bool { return p.matches(decoded(c.Scope.key(r.URL))) }) {
			c.note("The pattern %s matches no page that was found. A pattern is of the whole path, which here starts with %s.", c.pages.Include[i], c.Scope.dir)
		}
	}
	if c.moreFacets {
		c.note("Of the filtered or sorted forms of a page, only the first %d were read.", maxFacets)
	}
	if c.deepPaths {
		c.note("Links whose paths repeat themselves were not followed. A relative link that lacks its leading slash often causes these.")
	}
	if c.overflowed {
		c.Unlisted = true
		c.note("The site has more addresses than the %d that were kept, so there are more pages than were found.", len(c.Records))
	}
	if c.ruleWork.Spent() {
		c.note("No more addresses were taken in, since %s.", TooMuchRuleWork)
	}
	if c.moreLinks {
		c.Unlisted = true
		c.note("Of a page's links, only the first %s, or 2 MiB of addresses, were followed.", prose.Thousands(maxPageLinks))
	}
	if c.site.Robots.Unreachable && !c.pages.IgnoreRobots {
		c.Partial = true
		c.note("robots.txt could not be read, which closes every other page to a crawler.")
	}
	switch {
	case c.factBytes > maxFactTotal:
		c.note("The audit was stopped after %s, whose titles, canonicals and redirects had passed the limit of 32 MiB.", prose.Count(c.requests, "request"))
	case c.Stopped && c.outages < maxOutages:
		c.note("The audit was stopped by its deadline or an interrupt, after %s.", prose.Count(c.audited, "page"))
	case c.Stopped:
		c.note("The audit was stopped after %d requests in a row got no usable answer.", maxOutages)
	}
	if c.Scope.IsSubPath() {
		c.note("Only pages under %s were audited. Agents look for robots.txt, llms.txt and the sitemap at the root of %s, so copies under that path only help to find pages here.",
			c.Scope.dir, strings.TrimPrefix(c.Scope.origin, c.Scope.root.Scheme+"://"))
	}
}
