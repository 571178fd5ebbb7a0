package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/markdown/internal/content"
	"github.com/readiness/readiness/page"
)

const (
	// maxNesting bounds lists and quotes within one another, since each indents every line.
	maxNesting = 10
	// spareBytes bounds what a page can multiply: resolved addresses and empty cells.
	spareBytes = 8 << 20
)

// A writer turns nodes into lines.
type writer struct {
	page  *page.Page
	plain bool
	out   []byte
	spare int

	margins []margin
	gap     gap
	// runs is the line being gathered. While flat, blocks join it and do not end it.
	runs []run
	flat bool
	// scratch lends its buffers to each line in turn.
	scratch line
	// lastImage keeps an image from being written again for readers without scripts.
	lastImage string
}

// A margin is what a list item or a quote puts before its lines.
type margin struct {
	first, rest string
	used        bool
}

// A gap is what must come before the next line.
type gap int

const (
	blankLine gap = iota
	noGap
)

func newWriter(p *page.Page, plain bool) *writer {
	return &writer{page: p, plain: plain, spare: spareBytes}
}

func (w *writer) finish() string {
	w.endParagraph()
	return string(w.out)
}

func (w *writer) children(n *content.Node, s style) {
	var previous *content.Node
	for c := range n.Children() {
		if previous != nil && previous.Tag != 0 && c.Tag != 0 {
			w.seam(previous, c, s)
		}
		w.node(c, s)
		previous = c
	}
}

func (w *writer) node(n *content.Node, s style) {
	switch {
	case !n.Block:
		w.inline(n, s)
	case w.flat:
		w.flatBlock(n, s)
	default:
		w.endParagraph()
		w.block(n, s)
		w.endParagraph()
	}
}

func (w *writer) block(n *content.Node, s style) {
	switch n.Tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.heading(n, s)
	case atom.Ul, atom.Ol, atom.Menu:
		w.list(n, s)
	case atom.Blockquote:
		w.indented(w.markup("> "), w.markup("> "), n, s)
	case atom.Pre:
		w.code(n.Text, n.Ref)
	case atom.Math:
		w.code(n.Text, "math")
	case atom.Table:
		w.table(n, s)
	case atom.Hr:
		if !w.plain && len(w.out) > 0 && len(w.margins) == 0 {
			w.lines("---")
		}
	case atom.Dt, atom.Summary:
		w.children(n, s.with(bold))
	default:
		if n.Text != "" {
			w.paragraph(n.Text, s.with(bold))
		}
		w.children(n, s)
	}
}

// markup returns a mark, or nothing in plain text.
func (w *writer) markup(mark string) string {
	if w.plain {
		return ""
	}
	return mark
}

func (w *writer) heading(n *content.Node, s style) {
	if !n.HasText() {
		w.children(n, s)
		return
	}
	s.marks, s.inHeading = 0, true
	if text := w.oneLine(n, s); text != "" {
		w.lines(w.markup("######"[:n.Level()]+" ") + text)
	}
}

func (w *writer) list(n *content.Node, s style) {
	number := n.Number
	// Only a list that starts at 1 may follow a line of its parent item directly.
	if n.Parent.Tag == atom.Li && number <= 1 && (n.Tag != atom.Ol || number == 1) && w.endsInParagraph() {
		w.gap = noGap
	}
	for item := range n.Children() {
		if item.Tag != atom.Li {
			w.node(item, s)
			continue
		}
		w.endParagraph()
		marker := "- "
		if n.Tag == atom.Ol {
			marker = strconv.Itoa(number) + ". "
		}
		before := len(w.out)
		w.indented(w.markup(marker), w.markup(strings.Repeat(" ", len(marker))), item, s)
		if len(w.out) > before {
			number++
			w.gap = noGap
		}
	}
	w.endParagraph()
	w.gap = blankLine
}

// endsInParagraph reports whether the last line is not a table's, which the next could join.
func (w *writer) endsInParagraph() bool {
	return len(w.out) < 2 || w.out[len(w.out)-2] != '|'
}

func (w *writer) indented(first, rest string, n *content.Node, s style) {
	if len(w.margins) < maxNesting {
		w.margins = append(w.margins, margin{first: first, rest: rest})
		defer func() { w.margins = w.margins[:len(w.margins)-1] }()
	}
	if n.Text != "" {
		w.paragraph(n.Text, s.with(bold))
	}
	w.children(n, s)
	w.endParagraph()
}

func (w *writer) code(text, language string) {
	if text = printable(text); strings.TrimSpace(text) == "" {
		return
	}
	if !w.plain {
		text = mdsafe.Fence(text, language)
	}
	w.lines(text)
}

// paragraph writes text that is not in the tree.
func (w *writer) paragraph(text string, s style) {
	w.text(text, s)
	w.endParagraph()
}

func (w *writer) endParagraph() {
	if len(w.runs) == 0 {
		return
	}
	runs := w.runs
	w.runs = w.runs[:0]
	var lines []string
	for start, i := 0, 0; i <= len(runs); i++ {
		if i < len(runs) && runs[i].kind != lineBreak {
			continue
		}
		line := w.render(runs[start:i], false)
		if line != "" {
			lines = append(lines, line)
		}
		// Two breaks in a row part paragraphs.
		if (line == "" || i == len(runs)) && len(lines) > 0 {
			w.lines(strings.Join(lines, w.markup("  ")+"\n"))
			lines = lines[:0]
		}
		start = i + 1
	}
}

// lines writes a block within the open margins.
func (w *writer) lines(block string) {
	if len(w.out) > 0 && w.gap == blankLine {
		w.line("")
	}
	w.gap = blankLine
	for line := range strings.SplitSeq(block, "\n") {
		w.line(line)
	}
}

func (w *writer) line(text string) {
	start := len(w.out)
	for i := range w.margins {
		if m := &w.margins[i]; m.used {
			w.out = append(w.out, m.rest...)
		} else if text != "" {
			w.out, m.used = append(w.out, m.first...), true
		}
	}
	for text == "" && len(w.out) > start && w.out[len(w.out)-1] == ' ' {
		w.out = w.out[:len(w.out)-1]
	}
	w.out = append(append(w.out, text...), '\n')
}
