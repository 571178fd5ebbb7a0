package visit

import (
	"hash/maphash"
	"net/url"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// What a site's links can add to a crawl.
const (
	maxPageLinks     = 25_000
	maxHolders       = 5
	maxFacets        = 5      // of one path
	maxBarren        = 20     // pages of one calendar or list that show nothing new
	maxChain         = 1000   // numbered pages in a row, each found only from the last
	maxUnlisted      = 25_000 // of one section
	maxBesideSitemap = 1000   // the same, beyond the number that the sitemaps list
	// In bytes: the links of one page, all addresses, and all that the pages say of themselves.
	maxPageLinkTotal, maxAddressTotal, maxFactTotal = 2 << 20, 32 << 20, 32 << 20
)

// A link is an address on a page. One that was not known when the page was read has only a URL.
type link struct {
	known *Record
	url   string
	line  int32
}

// locate returns the address of the site that u stands for, or "" if it is none or must not be fetched.
func (c *crawl) locate(u *url.URL) string {
	if weburl.Normalize(u) != nil {
		return ""
	}
	if c.isAlias(u) {
		u.Scheme, u.Host = c.Scope.root.Scheme, c.Scope.root.Host
	}
	if Untrack(u); !c.Scope.Holds(u) || CouldAct(u) {
		return ""
	}
	return u.String()
}

func (c *crawl) isAlias(u *url.URL) bool {
	return c.site.Alias != "" && weburl.Origin(u) == c.site.Alias
}

// linksOf lists a page's links into the site, and reports whether a limit left some out.
// It runs beside other pages' reading.
func (c *crawl) linksOf(p *Page) (links []link, cut bool) {
	root, err := p.HTML.Resolve("/")
	rootIsOurs := err == nil && root.Host == c.Scope.root.Host && root.Scheme == c.Scope.root.Scheme
	links, seen, size := make([]link, 0, min(p.HTML.Count("a"), maxPageLinks)), 0, 0
	c.mu.RLock()
	defer c.mu.RUnlock()
	for a := range p.HTML.Links() {
		if seen++; seen > maxPageLinks || size > maxPageLinkTotal || c.ctx.Err() != nil {
			return links, c.ctx.Err() == nil
		}
		href, _, _ := strings.Cut(a.Href, "#")
		if href == "" || len(href) > maxAddressBytes {
			continue
		}
		// Most links are known as they are written, and need no parsing.
		if known := c.byKey[c.Scope.key(href)]; known != nil && rootIsOurs && c.Scope.key(href)[0] == '/' {
			links, size = append(links, link{known: known, line: int32(a.Line)}), size+len(href)
			continue
		}
		u, err := p.HTML.Resolve(href)
		if err != nil || !weburl.IsWeb(u) || !c.Scope.onHost(u) && !c.isAlias(u) {
			continue
		}
		u.Scheme, u.Host = c.Scope.root.Scheme, c.Scope.root.Host // its twins hold the same pages
		address := c.locate(u)
		if size += len(address); address == "" {
			continue
		}
		if known := c.Find(address); known != nil {
			links = append(links, link{known: known, line: int32(a.Line)})
		} else {
			links = append(links, link{url: address, line: int32(a.Line)})
		}
	}
	return links, false
}

func (l link) address() string {
	if l.known != nil {
		return l.known.URL
	}
	return l.url
}

// add returns the record of an address, which is new if there is room, and otherwise nil.
func (c *crawl) add(address string) *Record {
	if known := c.Find(address); known != nil {
		return known
	}
	if len(c.Records) >= c.capacity || c.addressBytes > maxAddressTotal || c.ruleWork.Spent() {
		c.overflowed = true
		return nil
	}
	r := &Record{URL: address, State: Unread, InLLMSTxt: len(c.llmsStems) > 0 && c.llmsStems[Stem(address)]}
	c.mu.Lock()
	c.byKey[c.Scope.key(address)] = r
	c.mu.Unlock()
	c.Records, c.addressBytes = append(c.Records, r), c.addressBytes+len(address)
	switch {
	case len(c.Records) > 1 && !c.mayFetch(address):
		r.State = Closed
	case r.IsPage():
		c.waiting = append(c.waiting, r)
		c.found++
	}
	return r
}

// mayFetch applies the given origin's robots.txt to its twins too, which lead there.
func (c *crawl) mayFetch(address string) bool {
	at, query := splitAddress(address)
	if query != "" {
		at += "?" + query
	}
	return c.pages.IgnoreRobots || !c.site.Robots.Unreachable && c.ruleWork.Decide(c.site.Robots.Rules, c.agent, at).Allowed
}

// follow takes in the links of a page.
func (c *crawl) follow(from *Record, links []link, copied bool) {
	series := newSeries(c, from, links)
	for _, l := range links {
		to := l.known
		if to == nil {
			// A copy's relative links lead to further copies.
			if to = c.Find(l.url); to == nil && !copied && c.ctx.Err() == nil {
				to = c.admit(l.url, series)
			}
		}
		if to == nil || to == from || to.lastHolder == from {
			continue
		}
		if to.lastHolder, to.Links = from, to.Links+1; len(to.LinkedFrom) < maxHolders && to.State != Read {
			to.LinkedFrom = append(to.LinkedFrom, Place{from.URL, int(l.line)})
		}
	}
}

// admit adds an address that only a link gives, unless it is part of something endless.
func (c *crawl) admit(address string, from series) *Record {
	at, _ := splitAddress(address)
	if isErrorDocument(address) {
		return nil
	}
	if repeats(at) {
		c.deepPaths = true
		return nil
	}
	if IsFacet(address) {
		if c.facets[at] == maxFacets {
			c.moreFacets = true
			return nil
		}
		c.facets[at]++
	}
	section, _, _ := strings.Cut(strings.TrimPrefix(at, c.Scope.dir), "/")
	if section == strings.Trim(strings.TrimPrefix(at, c.Scope.dir), "/") {
		section = ""
	}
	room := maxUnlisted
	if c.listedPages > 0 {
		room = min(room, c.listedPages+maxBesideSitemap)
	}
	if c.unlisted[section] > room {
		return nil
	}
	r := c.add(address)
	if r != nil {
		c.unlisted[section]++
		r.cut = from.endsAt(r) || c.unlisted[section] > room
	}
	return r
}

// A series is a page seen as one of a run whose addresses differ only in their numbers.
type series struct {
	page  *Record
	dated bool
	// exhausted means that too many pages of this calendar or list showed nothing new.
	exhausted bool
}

func newSeries(c *crawl, from *Record, links []link) series {
	s := series{page: from}
	if from.listed {
		return s
	}
	if s.dated = isDate(from.URL); !s.dated && !IsPagination(from.URL) {
		return s
	}
	// A page is barren if an earlier one had the same links, those of the series apart.
	shape := withoutNumbers(from.URL)
	signature := maphash.String(c.seed, shape)
	for _, l := range links {
		if !s.holds(l.address()) {
			signature += maphash.String(c.seed, l.address())
		}
	}
	if c.linkSets[signature] {
		c.barren[shape]++
	}
	c.linkSets[signature], s.exhausted = true, c.barren[shape] >= maxBarren
	return s
}

func (s series) holds(address string) bool {
	return hasDigit(address) && (withoutNumbers(address) == withoutNumbers(s.page.URL) || s.dated && isDate(address))
}

// endsAt reports whether a page found from this one would carry the series too far.
func (s series) endsAt(next *Record) bool {
	if !s.holds(next.URL) {
		return false
	}
	next.chain = s.page.chain + 1
	return s.exhausted || next.chain > maxChain
}
