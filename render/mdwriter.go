package render

import (
	"strings"

	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	// maxMarkdown, in bytes, leaves room in a comment of 65,536 characters for whatever
	// the caller adds.
	maxMarkdown = 50_000
	// These, in characters, keep one field from taking it all.
	maxInline   = 1000
	maxExample  = 4000
	maxOnePaste = 16_000
)

// A markdown is a document that grows by whole blocks until it is full.
type markdown struct {
	Options
	// shortened leaves out examples and all evidence but the best.
	shortened bool
	full      bool
	b         strings.Builder
}

// boundedMarkdown builds a document. If that is too long it builds a shortened one, and
// cuts that where it must.
func boundedMarkdown(opts Options, build func(*markdown)) string {
	m := &markdown{Options: opts}
	build(m)
	if m.full {
		m = &markdown{Options: opts, shortened: true}
		build(m)
		m.b.WriteString("_Shortened to fit a comment. The JSON and HTML reports have everything._\n")
	}
	return strings.TrimRight(m.b.String(), "\n") + "\n"
}

// block adds lines, already escaped, unless the document is full.
func (m *markdown) block(lines ...string) {
	text := strings.Join(lines, "\n")
	m.full = m.full || m.b.Len()+len(text) > maxMarkdown
	if !m.full && text != "" {
		m.b.WriteString(text + "\n\n")
	}
}

// folded puts what body adds behind a summary, which must be our own words.
func (m *markdown) folded(summary string, body func()) {
	m.block("<details><summary>" + summary + "</summary>")
	if !m.full {
		body()
		m.b.WriteString("</details>\n\n")
	}
}

// bullets adds a list. It escapes the items.
func (m *markdown) bullets(items []string) {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + inline(item)
	}
	m.rows(lines)
}

// table adds a table. It escapes the cells.
func (m *markdown) table(head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := []string{tableRow(head) + "\n" + strings.Repeat("|---", len(head)) + "|"}
	for _, row := range rows {
		lines = append(lines, tableRow(row))
	}
	m.rows(lines)
}

func tableRow(cells []string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + inline(cell) + " |"
	}
	return line
}

// rows adds as many lines as fit, as one block.
func (m *markdown) rows(lines []string) {
	size := m.b.Len()
	for i, line := range lines {
		if size += len(line) + 1; size > maxMarkdown {
			m.block(lines[:i]...)
			m.full = true
			return
		}
	}
	m.block(lines...)
}

// fenced returns an example as a block of code.
func fenced(code string, limit int) string {
	code = printable(safetext.Clip(code, limit))
	language := "text"
	switch {
	case strings.HasPrefix(code, "<"):
		language = "html"
	case strings.HasPrefix(code, "{"):
		language = "json"
	}
	return mdsafe.Fence(code, language)
}

// inline returns text as one escaped line of bounded length.
func inline(text string) string { return mdsafe.Unlinked(safetext.Excerpt(text, maxInline)) }
