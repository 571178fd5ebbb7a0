// Package layout writes one outline as plain text or as Markdown. Everything that
// it is given is text: none of it can become a control sequence or markup.
package layout

import (
	"io"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

const width = 96

// A Document is built from the top down. The zero value is plain text.
type Document struct {
	Markdown bool
	out      strings.Builder
}

// Flush writes the document to w.
func (d *Document) Flush(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimPrefix(d.out.String(), "\n"))
	return err
}

func (d *Document) escape(text string) string {
	if d.Markdown {
		return mdsafe.Unlinked(text)
	}
	return safetext.Terminal(strings.Join(strings.Fields(text), " "))
}

// Heading starts a part, at level 1 to 3.
func (d *Document) Heading(level int, text string) {
	text = d.escape(text)
	switch {
	case d.Markdown:
		text = strings.Repeat("#", level) + " " + text
	case level < 3:
		text += "\n" + strings.Repeat("=-"[level-1:level], min(utf8.RuneCountInString(text), width))
	}
	d.out.WriteString("\n" + text + "\n")
}

// Paragraph adds running text, unless it is empty.
func (d *Document) Paragraph(text string) {
	if text = d.escape(text); text != "" {
		d.out.WriteString("\n")
		d.wrap("", text)
	}
}

// List adds items, unless there are none.
func (d *Document) List(items ...string) {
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

func (d *Document) wrap(marker, text string) {
	lines := []string{text}
	if !d.Markdown {
		lines = prose.Wrap(text, width-len(marker))
	}
	d.out.WriteString(marker + strings.Join(lines, "\n"+strings.Repeat(" ", len(marker))) + "\n")
}

// Table adds rows under a header, unless there are none.
func (d *Document) Table(header []string, rows [][]string) {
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
