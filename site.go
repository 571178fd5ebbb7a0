package readiness

import "github.com/readiness/readiness/check"

// Pages chooses the pages of an audit. The zero value is the given page alone.
type Pages = check.Pages

// AllPages is the [check.Pages.Max] that asks for every page, up to 200,000.
const AllPages = check.AllPages

// A SiteReport is what an audit of many pages found. A group is the pages of one
// template, told from the shape of their paths and, where those are flat, of their markup.
type SiteReport struct {
	// Scope is the URL of the directory under which the pages lie.
	Scope string `json:"scope"`
	// Found counts the pages that are listed or linked and open to the audit, and
	// Audited those that were asked for and judged.
	Found   int `json:"found"`
	Audited int `json:"audited"`
	// Complete means that every page that was found was audited.
	Complete bool `json:"complete"`
	// Inconclusive means that an outage, a limit, a broken check, the end of the audit
	// or a given page that could not be read may have hidden findings.
	Inconclusive bool        `json:"inconclusive"`
	Closed       ClosedPages `json:"closed"`
	// Checks has the ids of those that judged pages.
	Checks []string `json:"checks"`
	// Groups are in the order of their patterns.
	Groups []Group `json:"groups"`
	// Findings has the most harmful first, and then those of the most pages.
	Findings []Finding `json:"findings"`
	// Pages has the audited pages: the given one, then the rest in the order of their URLs.
	Pages []PageResult `json:"pages"`
	// Notes say what was left out, and why.
	Notes []string `json:"notes"`
}

// ClosedPages are those that robots.txt forbids the audit to read.
type ClosedPages struct {
	Count int `json:"count"`
	// URLs has the first 20.
	URLs []string `json:"urls"`
}

// A Group is the pages of one template.
type Group struct {
	// Pattern is unique in a report, and reads like "/products/*" or "/* (like /oak-stool)".
	Pattern string `json:"pattern"`
	// Found, Audited and Closed are as in [SiteReport].
	Found   int `json:"found"`
	Audited int `json:"audited"`
	Closed  int `json:"closed"`
}

// A Finding is one check's warning or failure in one group.
type Finding struct {
	ID     string       `json:"id"`
	Title  string       `json:"title"`
	Status check.Status `json:"status"`
	// Inconclusive means that it rests only on pages that were read in part.
	Inconclusive bool `json:"inconclusive"`
	// Group is a [Group.Pattern].
	Group string `json:"group"`
	// Count is the number of pages concerned, or of the targets of dead links. URLs has
	// the first 20.
	Count int      `json:"count"`
	URLs  []string `json:"urls"`
	// Message and Evidence are those of the first few pages.
	Message  string           `json:"message"`
	Evidence []check.Evidence `json:"evidence"`
	Fix      string           `json:"fix"`
}

// A PageResult is one audited page.
type PageResult struct {
	URL string `json:"url"`
	// Status is that of the HTTP reply, or 0 if none came.
	Status int    `json:"status"`
	Group  string `json:"group"`
	// Failed and Warned have the ids of checks.
	Failed []string `json:"failed"`
	Warned []string `json:"warned"`
	// Problem says why the page was not read, or not whole.
	Problem string `json:"problem,omitempty"`
	// Inconclusive means that the Problem is an outage or a limit, and no verdict on the page.
	Inconclusive bool `json:"inconclusive,omitempty"`
}
