package check

import (
	"iter"
	"slices"
	"time"

	"github.com/readiness/readiness/internal/visit"
)

// A Survey is what a whole-site audit found: a small [Record] for each address. It is
// read-only, and safe for concurrent use. A nil Survey has no records and is not complete.
type Survey struct {
	found    *visit.Survey
	gathered map[*gatherCheck]*gathered
}

// Survey returns the records of the pages, to a [WholeSite] check. It is nil in a one-page
// audit, and for checks of the other scopes, which run while pages are still being read.
func (s *Site) Survey() *Survey { return s.survey }

// Coverage says how much of a site a [Survey] has.
type Coverage struct {
	// Scope is the URL of the directory under which the pages lie.
	Scope string
	// Complete means that every page that was found was audited.
	Complete bool
	// Inconclusive means that an outage, a limit or the end of the audit hid some pages.
	Inconclusive bool
	// Sitemaps has the URLs of those that list pages, and LLMSTxts of the llms.txt files.
	Sitemaps, LLMSTxts []string
	// MoreLLMSTxt means that some of llms.txt's links were not read.
	MoreLLMSTxt bool
	// Notes tell the site's owner what was left out, and why.
	Notes []string
}

// Coverage returns how much of the site was read.
func (s *Survey) Coverage() Coverage {
	if s == nil {
		return Coverage{}
	}
	found := s.found
	c := Coverage{
		Scope: found.Scope.String(), Complete: !found.Stopped && !found.Partial && !found.Unlisted, Inconclusive: found.Stopped || found.Partial,
		Sitemaps: slices.Clone(found.Sitemaps), LLMSTxts: slices.Clone(found.LLMSTxts), MoreLLMSTxt: found.PartialLLMSTxt, Notes: slices.Clone(found.Notes),
	}
	for _, r := range found.Records {
		if r.State != visit.Closed && r.IsPage() {
			c.Complete = c.Complete && r.Audited
			c.Inconclusive = c.Inconclusive || r.Audited && r.State == visit.Failed
		}
	}
	return c
}

// Records yields every address of the site that was met, the given page first.
func (s *Survey) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		if s == nil {
			return
		}
		for _, r := range s.found.Records {
			if !yield(newRecord(r)) {
				return
			}
		}
	}
}

// Find returns the record whose URL is url, and whether there is one.
func (s *Survey) Find(url string) (Record, bool) {
	if s == nil {
		return Record{}, false
	}
	if r := s.found.Find(url); r != nil {
		return newRecord(r), true
	}
	return Record{}, false
}

// Follow returns the record at which r's redirects end, which may be r.
func (s *Survey) Follow(r Record) Record {
	if s == nil {
		return r
	}
	if found := s.found.Find(r.URL); found != nil && found.Next != nil {
		return newRecord(found.End())
	}
	return r
}

// A State is what is known to be at an address.
type State string

// The states. Later releases may add more.
const (
	Unread      State = "unread"       // not asked for, or only seen to answer
	Closed      State = "closed"       // robots.txt forbids this audit to ask
	Read        State = "read"         // an HTML page, which was judged
	OtherFile   State = "file"         // something else that exists
	Redirect    State = "redirect"     // by status or by meta refresh
	Duplicate   State = "duplicate"    // a second address of a page, as /a/index.html is of /a/
	Gone        State = "gone"         // a 404, a 410 or a redirect loop
	SoftMissing State = "soft-missing" // a 200 that stands for a 404
	LoginWall   State = "login"        // open only to those who log in
	Unavailable State = "failed"       // an outage, bot protection or a limit hid it
)

// A Record is what is kept of one address. Its text is the site's own.
type Record struct {
	URL   string
	State State
	// Status is that of the reply, or 0 if none came or none was asked for.
	Status int
	// Problem says why the page was not read, or not whole.
	Problem string
	// Location is where a Redirect or a Duplicate leads.
	Location string
	// Page means that the address answers with HTML, or should have.
	Page bool
	// Audited means that it was chosen to be judged, and not only asked whether it answers.
	Audited bool
	// Group is the pattern of the page's template, as in "/products/*". A file has none.
	Group string

	// Sitemap and LLMSTxt give the line that lists this address, or have no URL.
	Sitemap, LLMSTxt Evidence
	// LastMod is the sitemap's date, or zero.
	LastMod time.Time
	// Relative means that the sitemap gives the address without its host.
	Relative bool
	// InLLMSTxt means that llms.txt links to the page or to its Markdown.
	InLLMSTxt bool
	// Links counts the audited pages that link here. Unless the State is Read,
	// LinkedFrom has the first five.
	Links      int
	LinkedFrom []Evidence

	// The rest is set if the page was read, or its start was. Canonical is absolute, or "".
	Title, Canonical, Language string
	// Noindex is addressed to all bots or to a search bot.
	Noindex bool
}

func newRecord(r *visit.Record) Record {
	place := func(p visit.Place) Evidence { return Evidence{URL: p.URL, Line: p.Line} }
	record := Record{
		URL: r.URL, State: State(r.State), Status: r.Status, Problem: r.Problem, Location: r.Location, Group: r.Group,
		Page: r.IsPage(), Audited: r.Audited,
		Sitemap: place(r.Sitemap), LLMSTxt: place(r.LLMSTxt), LastMod: r.LastMod, Relative: r.Relative, InLLMSTxt: r.InLLMSTxt, Links: r.Links,
	}
	for _, holder := range r.LinkedFrom {
		record.LinkedFrom = append(record.LinkedFrom, place(holder))
	}
	if r.Facts != nil {
		record.Title, record.Canonical, record.Language, record.Noindex = r.Title, r.Canonical, r.Language, r.Noindex
	}
	return record
}
