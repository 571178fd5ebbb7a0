package check

import (
	"context"

	"github.com/readiness/readiness/score"
)

// A Check judges one thing about a site. One value may serve many audits at once.
type Check interface {
	// Info describes the check, and is the same on every call.
	Info() Info
	// Run judges the site, and should return soon after ctx ends. An error means
	// that the check broke, not that the site is at fault: like a panic, it gives
	// the status [Error] and costs no other check anything.
	Run(ctx context.Context, site *Site) (Result, error)
}

// Func returns a Check that is described by info and judges with run.
func Func(info Info, run func(ctx context.Context, site *Site) (Result, error)) Check {
	return &funcCheck{info, run}
}

type funcCheck struct {
	info Info
	run  func(context.Context, *Site) (Result, error)
}

func (c *funcCheck) Info() Info { return c.info }

func (c *funcCheck) Run(ctx context.Context, site *Site) (Result, error) { return c.run(ctx, site) }

// Info describes a check. Only ID is needed.
type Info struct {
	// ID is unique in an audit, and has no spaces or commas. By custom it is a
	// prefix for the family and a number, as in "DSC-04".
	ID string `json:"id"`
	// Title names the subject in a few words.
	Title string `json:"title"`
	// Rule says what gives each status.
	Rule string `json:"rule"`
	// Why says what an agent loses when the check fails.
	Why string `json:"why"`
	// Fix is the advice for a warning or failure that has none of its own.
	Fix string `json:"fix"`
	// Source credits the method or standard behind the rule.
	Source string `json:"source"`
	// Statuses lists those that the check can give, apart from Error.
	Statuses []Status `json:"statuses"`
	// Scope says what the check judges when an audit reads many pages.
	Scope Scope `json:"scope,omitempty"`
}

// A Scope is what a check judges in a whole-site audit. The zero value is the given
// page with its origin, once. In a one-page audit every check is run in that way.
type Scope string

// The scopes.
const (
	// EachPage also runs the check on every other audited page. Its faults become findings.
	EachPage Scope = "page"
	// EachGroup is EachPage for a costly check: it gets one page of each of the 50 largest groups.
	EachGroup Scope = "group"
	// WholeSite runs the check once, when the pages have been read and [Site.Survey]
	// has their records. See [Result.Faults] and [Gather].
	WholeSite Scope = "site"
)

// A Status is a check's verdict.
type Status = score.Status

// The statuses.
const (
	Pass  = score.Pass
	Warn  = score.Warn
	Fail  = score.Fail
	NA    = score.NA    // the check does not apply
	Error = score.Error // the check panicked or returned an error
)

// A Result is a verdict with its grounds. Its text may quote the site, so it is
// untrusted wherever it is shown. Overlong text and lists are cut for the report.
type Result struct {
	Status Status `json:"status"`
	// Inconclusive means that an outage or a limit hid something that could have
	// changed the Status.
	Inconclusive bool `json:"inconclusive"`
	// Severe marks a failure as critical, under a model that leaves that to the
	// check.
	Severe bool `json:"severe,omitempty"`
	// Message says what was found, with the values.
	Message  string     `json:"message"`
	Evidence []Evidence `json:"evidence"`
	// Fix says what to change.
	Fix string `json:"fix"`
	// Example is markup or configuration to paste, fitted to the site.
	Example string `json:"example,omitempty"`
	// Faults are the pages that a [WholeSite] check holds at fault. A report has them as
	// findings, by group, and not here.
	Faults []Fault `json:"-"`
}

// A Fault is a warning or a failure on one page of many.
type Fault struct {
	// URL is that of the page's [Record].
	URL string
	// The rest is as in a [Result], and [Info.Fix] stands in for an empty Fix.
	Status       Status
	Inconclusive bool
	Message      string
	Evidence     []Evidence
	Fix          string
}

// Evidence points at something that a verdict rests on. Every field is optional.
type Evidence struct {
	URL string `json:"url,omitempty"`
	// Line counts from 1 in the body at URL.
	Line int `json:"line,omitempty"`
	// Pointer is a JSON pointer (RFC 6901) into that body, or into the JSON-LD
	// block around Line.
	Pointer string `json:"pointer,omitempty"`
	// Header names a response header.
	Header string `json:"header,omitempty"`
	// Excerpt is the site's own text at that place.
	Excerpt string `json:"excerpt,omitempty"`
	// Note says what it shows.
	Note string `json:"note,omitempty"`
}
