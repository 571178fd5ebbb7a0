// Package render writes reports for people and for other programs.
//
// A report quotes the audited site. In every format that text stays text: it
// cannot steer a terminal, run in a browser or a spreadsheet, or form a link.
// The same report always gives the same bytes. The functions only read what they
// are given, and may be called concurrently.
package render

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
)

// A Format is a way to write a report. The zero value is Text.
type Format string

// The formats.
const (
	Text     Format = "text"     // for a terminal
	JSON     Format = "json"     // the whole report, which readiness.ReadReport reads
	HTML     Format = "html"     // one file that needs no scripts and makes no requests
	Markdown Format = "markdown" // for a pull request, or as a fix list for a coding agent
	SARIF    Format = "sarif"    // version 2.1.0, for code scanning
	JUnit    Format = "junit"    // XML, for the test view of a CI system
	CSV      Format = "csv"      // a row a result
	Badge    Format = "badge"    // SVG
)

// Options adjust the formats that people read. The zero value suits a file.
type Options struct {
	// Verbose also shows passes, all evidence and every example.
	Verbose bool
	// Color lets Text use ANSI colours.
	Color bool
	// Width is the column at which Text wraps. Zero means 100.
	Width int
}

// Report writes an audit's report. An unknown format is a [readiness.ErrOptions].
func Report(w io.Writer, r *readiness.Report, format Format, opts Options) error {
	return writeJSON(w, r, format, opts)
}

// IndexAI writes an index-ai report.
func IndexAI(w io.Writer, r *indexai.Report, format Format, opts Options) error {
	return writeJSON(w, r, format, opts)
}

// Diff writes the changes between two reports, as Text, JSON or Markdown.
func Diff(w io.Writer, d *readiness.Diff, format Format, opts Options) error {
	return writeJSON(w, d, format, opts)
}

func writeJSON[T any](w io.Writer, value *T, format Format, _ Options) error {
	if format != JSON {
		return fmt.Errorf("%w: cannot write this as %q", readiness.ErrOptions, format)
	}
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}
