package render

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/safetext"
)

// A Format is a way to write a report. The zero value is Text.
type Format string

// The formats.
const (
	Text     Format = "text"     // for a terminal
	JSON     Format = "json"     // the whole report, which readiness.ReadReport reads
	HTML     Format = "html"     // one file that has no scripts and makes no requests
	Markdown Format = "markdown" // for a pull request
	SARIF    Format = "sarif"    // version 2.1.0, for code scanning
	JUnit    Format = "junit"    // XML, for the test view of a CI system
	CSV      Format = "csv"      // a row a result, or in a whole-site audit a row a page
	Badge    Format = "badge"    // SVG
	Prompt   Format = "prompt"   // a brief for a coding agent, in Markdown
)

// Options adjust the formats that people read. The zero value suits a file.
type Options struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// Verbose also shows passes, all evidence and every example. It adds the
	// index-ai level and the date to a Badge.
	Verbose bool
	// Color lets Text use ANSI colours.
	Color bool
	// Width is the column at which Text wraps, kept between 40 and 120. Zero means 100.
	Width int
}

// Report writes an audit's report. The error is that of w, or a
// [readiness.ErrOptions] for an unknown format or a nil report.
func Report(w io.Writer, r *readiness.Report, format Format, opts Options) error {
	if r == nil {
		return errNoReport
	}
	switch format {
	case Text, "":
		return write(w, auditText(newAudit(r), opts))
	case JSON:
		return writeJSON(w, r)
	case HTML:
		a := newAudit(r)
		return htmlPage[audit]{Title: "Agent readiness: " + a.Address, View: a, Verbose: opts.Verbose}.write(w, "audit")
	case Markdown:
		return write(w, auditMarkdown(newAudit(r), opts))
	case Badge:
		return write(w, auditBadge(newAudit(r), opts))
	case Prompt:
		return write(w, auditPrompt(newAudit(r)))
	case CSV:
		if r.Site != nil {
			return writePagesCSV(w, r.Site)
		}
	}
	return newAudit(r).listing().write(w, format)
}

// IndexAI writes an index-ai report. Its errors are those of [Report].
func IndexAI(w io.Writer, r *indexai.Report, format Format, opts Options) error {
	if r == nil {
		return errNoReport
	}
	switch format {
	case Text, "":
		return write(w, validationText(newValidation(r), opts))
	case JSON:
		return writeJSON(w, r)
	case HTML:
		return htmlPage[validation]{Title: "index-ai: " + r.URL, View: newValidation(r), Verbose: opts.Verbose}.write(w, "validation")
	case Markdown:
		return write(w, validationMarkdown(newValidation(r), opts))
	case Badge:
		return write(w, validationBadge(newValidation(r)))
	case Prompt:
		return write(w, validationPrompt(newValidation(r)))
	}
	return newValidation(r).listing().write(w, format)
}

// Diff writes the changes between two reports, as Text, JSON or Markdown. Its errors
// are those of [Report].
func Diff(w io.Writer, d *readiness.Diff, format Format, opts Options) error {
	if d == nil {
		return errNoReport
	}
	switch format {
	case Text, "":
		return write(w, diffText(d, opts))
	case JSON:
		return writeJSON(w, d)
	case Markdown:
		return write(w, diffMarkdown(d, opts))
	}
	return checkDiffFormat(format)
}

// Portfolio writes the results of a batch as Text, HTML, Markdown or CSV. It reads JSON
// Lines, each a [readiness.Report] or, for a site that could not be audited, an object
// with "url" and "error". Either may have "columns", an object of text to show beside the
// site. Of two lines for one URL the last counts.
//
// It keeps a small record a site, not its report. The HTML has one script, which sorts
// and filters the table. The error is that of w, says what is wrong with a line, or is a
// [readiness.ErrOptions] for another format.
func Portfolio(w io.Writer, lines io.Reader, format Format, opts Options) error {
	if !slices.Contains([]Format{"", Text, HTML, Markdown, CSV}, format) {
		return fmt.Errorf("%w: a batch's results are written as text, html, markdown or csv, not %q", readiness.ErrOptions, format)
	}
	p, err := readPortfolio(lines, (*siteRow).keepFaults)
	switch {
	case err != nil:
		return err
	case format == HTML:
		return htmlPage[portfolio]{Title: "Agent readiness: " + p.Count(), View: p, Verbose: opts.Verbose, Script: true}.write(w, "portfolio")
	case format == CSV:
		return p.writeCSV(w)
	}
	return write(w, outlined(format, opts, p.outline))
}

// PortfolioDiff writes which sites got better or worse between two batches, as Text, JSON
// or Markdown, and returns how many got worse. Sites are matched by URL. One with an outage
// on either side is listed apart. Its input and errors are those of [Portfolio].
func PortfolioDiff(w io.Writer, before, after io.Reader, format Format, opts Options) (worse int, err error) {
	if err := checkDiffFormat(format); err != nil {
		return 0, err
	}
	old, err := readPortfolio(before, (*siteRow).keepBaseline)
	if err != nil {
		return 0, fmt.Errorf("the old results: %w", err)
	}
	now, err := readPortfolio(after, (*siteRow).keepBaseline)
	if err != nil {
		return 0, fmt.Errorf("the new results: %w", err)
	}
	d := comparePortfolios(old, now)
	if format == JSON {
		return len(d.Worse), writeJSON(w, d)
	}
	return len(d.Worse), write(w, outlined(format, opts, d.outline))
}

func checkDiffFormat(format Format) error {
	if slices.Contains([]Format{"", Text, JSON, Markdown}, format) {
		return nil
	}
	return fmt.Errorf("%w: a diff is written as text, json or markdown, not %q", readiness.ErrOptions, format)
}

var errNoReport = fmt.Errorf("%w: the report is nil", readiness.ErrOptions)

func write(w io.Writer, document string) error {
	_, err := io.WriteString(w, document)
	return err
}

// writeJSON writes a file that is safe to print.
func writeJSON[T any](w io.Writer, value *T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return write(w, string(safetext.JSON(data))+"\n")
}
