package visit

import (
	"time"

	"github.com/readiness/readiness/page"
)

// A State is what is known to be at an address.
type State string

// The states. check.State has the same values.
const (
	Unread      State = "unread"       // not asked for, or only seen to answer
	Closed      State = "closed"       // robots.txt forbids us
	Read        State = "read"         // an HTML page
	File        State = "file"         // something else that exists
	Redirect    State = "redirect"     // by status or by meta refresh
	Duplicate   State = "duplicate"    // a second address of a page
	Gone        State = "gone"         // 404, 410 or a loop
	SoftMissing State = "soft-missing" // a 200 that stands for a 404
	Login       State = "login"        // open only to those who log in
	Failed      State = "failed"       // an outage, a wall or a limit hid it
)

// A Place is a line of a document.
type Place struct {
	URL  string
	Line int
}

// A Record is the little that a crawl keeps about an address.
type Record struct {
	URL   string
	State State
	// Status is that of the reply, or 0.
	Status int
	// Problem says why the page was not read, or not whole.
	Problem string
	// Location is where a Redirect or a Duplicate leads, and Next is the record of
	// that, if it is of the site.
	Location string
	Next     *Record
	// Group is the pattern of the page's template. Files have none.
	Group string

	// Sitemap and LLMSTxt say where the address itself is listed.
	Sitemap, LLMSTxt Place
	LastMod          time.Time
	// LinkedFrom has the first few of the Links pages that link to it.
	LinkedFrom []Place
	Links      int

	// Facts is nil unless the page was read, or its start was when it was tried.
	*Facts

	// Audited means that the page was one of those chosen, and not a link that was only tried.
	Audited bool
	// Relative means that the sitemap gave the address without its host.
	Relative bool
	// InLLMSTxt means that llms.txt links to the page or to its Markdown.
	InLLMSTxt bool

	listed    bool // in a sitemap, llms.txt or an agent index, or named by the caller
	viaListed bool // a listed address redirects here
	isStart   bool
	guessed   bool // only a file's name suggests it
	asked     bool
	cut       bool  // left unread as part of something endless
	chain     int16 // how many pages of its series led here
	hops      int8  // how many redirects led here
	verdict   uint64

	lastHolder *Record // so that a page counts once in Links
}

// Facts are what a page says of itself.
type Facts struct {
	Title string
	// Canonical is absolute, or "".
	Canonical string
	Language  string
	// Noindex is addressed to all bots or to a search bot.
	Noindex bool

	template *page.Template
}

// End returns the record at which r's redirects end, which may be r.
func (r *Record) End() *Record {
	for hops := 0; r.Next != nil && hops <= 2*maxRedirects; hops++ {
		r = r.Next
	}
	return r
}

// IsPage reports whether the address answers with HTML, or should have.
func (r *Record) IsPage() bool {
	switch r.State {
	case File, Redirect, Duplicate:
		return false
	case Read:
		return true
	}
	wrongGuess := r.guessed && r.Links == 0 && r.State != Unread && r.State != Failed && r.State != Closed
	return !namesFile(r.URL) && !wrongGuess
}

// A Survey is all that a crawl found.
type Survey struct {
	Scope Scope
	// Records has every address of the site that was met, the given page first.
	Records []*Record
	// Sitemaps and LLMSTxts are the files that were found, by URL.
	Sitemaps, LLMSTxts []string
	// Stopped means that the deadline, the caller or an outage ended the crawl.
	Stopped bool
	// Partial means that an outage or a limit may have hidden some pages, and PartialLLMSTxt
	// some links of llms.txt.
	Partial, PartialLLMSTxt bool
	// Unlisted means that the site lists more pages than there are Records.
	Unlisted bool
	// Notes are sentences for the site's owner.
	Notes []string

	byKey map[string]*Record
}

// Find returns the record of a normalised URL, or nil.
func (s *Survey) Find(address string) *Record { return s.byKey[s.Scope.key(address)] }
