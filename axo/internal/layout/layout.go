// Package layout writes one outline as plain text, Markdown or HTML. Everything
// that it is given is text: none of it can become a control sequence or markup.
package layout

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	width      = 96
	shownItems = 5
)

// A Document is built from the top down.
type Document interface {
	// Heading starts a part, at level 1 to 3.
	Heading(level int, text string)
	// Paragraph adds running text, unless it is empty.
	Paragraph(text string)
	// List adds items, unless there are none.
	List(items ...string)
	// LongList adds a few items of that many in all, and a way to the rest.
	LongList(items []string, total int)
	// Table adds rows under a header, unless there are none.
	Table(header []string, rows [][]string)
	// Flush writes the document to w.
	Flush(w io.Writer) error
}

// A Text is a Document in plain text, or in Markdown.
type Text struct {
	Markdown bool
	out      strings.Builder
}

// Flush is that of [Document].
func (d *Text) Flush(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimPrefix(d.out.String(), "\n"))
	return err
}

func (d *Text) escape(text string) string {
	if d.Markdown {
		return mdsafe.Unlinked(text)
	}
	return safetext.Terminal(strings.Join(strings.Fields(text), " "))
}

// Heading is that of [Document].
func (d *Text) Heading(level int, text string) {
	text = d.escape(text)
	switch {
	case d.Markdown:
		text = strings.Repeat("#", level) + " " + text
	case level < 3:
		text += "\n" + strings.Repeat("=-"[level-1:level], min(utf8.RuneCountInString(text), width))
	}
	d.out.WriteString("\n" + text + "\n")
}

// Paragraph is that of [Document].
func (d *Text) Paragraph(text string) {
	if text = d.escape(text); text != "" {
		d.out.WriteString("\n")
		d.wrap("", text)
	}
}

// List is that of [Document].
func (d *Text) List(items ...string) {
	if len(items) > 0 && d.Markdown {
		d.out.WriteString("\n")
	}
	for _, item := range items {
		marker := "  - "
		if d.Markdown {
			marker = "- "
		}
		d.wrap(marker, d.escape(item))
	}
}

// LongList is that of [Document].
func (d *Text) LongList(items []string, total int) {
	shown := slices.Clone(items[:min(len(items), shownItems)])
	switch more := total - len(shown); {
	case len(items) > len(shown):
		shown = append(shown, fmt.Sprintf("and %d more, which the HTML and JSON formats list", more))
	case more > 0:
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	d.List(shown...)
}

func (d *Text) wrap(marker, text string) {
	lines := []string{text}
	if !d.Markdown {
		lines = prose.Wrap(text, width-len(marker))
	}
	d.out.WriteString(marker + strings.Join(lines, "\n"+strings.Repeat(" ", len(marker))) + "\n")
}

// Table is that of [Document].
func (d *Text) Table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var table strings.Builder
	aligned := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for i, row := range append([][]string{header}, rows...) {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = d.escape(cell)
		}
		line := strings.Join(cells, "\t")
		if d.Markdown {
			if line = "| " + strings.Join(cells, " | ") + " |"; i == 0 {
				line += "\n|" + strings.Repeat(" --- |", len(cells))
			}
		}
		_, _ = io.WriteString(aligned, line+"\n") // a Builder takes everything
	}
	_ = aligned.Flush()
	d.out.WriteString("\n")
	for line := range strings.Lines(table.String()) {
		d.out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}
