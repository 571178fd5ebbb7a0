package render

import (
	"encoding/json"
	"fmt"
	"io"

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
	Markdown Format = "markdown" // for a pull request, or as a fix list for a coding agent
	SARIF    Format = "sarif"    // version 2.1.0, for code scanning
	JUnit    Format = "junit"    // XML, for the test view of a CI system
	CSV      Format = "csv"      // a row a result
	Badge    Format = "badge"    // SVG
)

// Options adjust the formats that people read. The zero value suits a file.
type Options struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// Verbose also shows passes, all evidence and every example.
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
		return writeHTML(w, "audit", newAudit(r), opts)
	case Markdown:
		return write(w, auditMarkdown(newAudit(r), opts))
	case Badge:
		return write(w, auditBadge(newAudit(r)))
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
		return writeHTML(w, "validation", newValidation(r), opts)
	case Markdown:
		return write(w, validationMarkdown(newValidation(r), opts))
	case Badge:
		return write(w, validationBadge(newValidation(r)))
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
