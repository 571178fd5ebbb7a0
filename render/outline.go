package render

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

// An outline is a document of plain blocks, for what reads the same in a terminal and in
// Markdown. Every method escapes what it is given.
type outline interface {
	heading(title, verdict string)
	paragraph(text string)
	caveats([]caveat)
	// table writes nothing if there are no rows.
	table(head []string, rows [][]string)
	verbose() bool
}

// outlined builds a document as Markdown, or else as text.
func outlined(format Format, opts Options, build func(outline)) string {
	if format == Markdown {
		return boundedMarkdown(opts, func(m *markdown) { build(m) })
	}
	t := newTerminal(opts)
	build(t)
	return t.String()
}

// firstRows writes a table, cut to so many rows unless the document is verbose.
func firstRows(o outline, limit int, head []string, rows [][]string) {
	if len(rows) <= limit+1 || o.verbose() {
		o.table(head, rows)
		return
	}
	o.table(head, rows[:limit])
	o.paragraph("and " + prose.Thousands(len(rows)-limit) + " more; --verbose lists them.")
}

func (m *markdown) verbose() bool { return m.Verbose && !m.shortened }

func (m *markdown) heading(title, verdict string) {
	mark := "### "
	if m.b.Len() == 0 {
		mark = "## "
	}
	m.block(mark + inline(strings.TrimSuffix(title+": "+verdict, ": ")))
}

func (m *markdown) paragraph(text string) { m.block(inline(text)) }

func (t *terminal) verbose() bool { return t.Verbose }

func (t *terminal) paragraph(text string) { t.say(2, 0, plain, text) }

// table aligns its columns. Unless the output is verbose, it cuts the widest to fit.
func (t *terminal) table(head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	rows = slices.Concat([][]string{head}, rows)
	widths, total := make([]int, len(head)), 0
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(safetext.Terminal(row[i])), longestWord))
		}
		total += widths[i] + 2
	}
	const narrowest = 8
	for ; total > t.Width && !t.Verbose && slices.Max(widths) > narrowest; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	style := faint
	for _, row := range rows {
		line := "  "
		for i, cell := range row {
			cell = safetext.Terminal(cell)
			if utf8.RuneCountInString(cell) > widths[i] {
				cell = safetext.Clip(cell, widths[i]-1)
			}
			line += padded(cell, widths[i]+2)
		}
		t.line(span{style, line})
		style = plain
	}
}
