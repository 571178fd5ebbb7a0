package markdown

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/markdown/internal/content"
)

// maxSpan bounds the columns that one cell can take.
const maxSpan = 50

// A grid is a table's cells in their columns.
type grid struct {
	rows [][]string
	// headed reports that the first row names the columns.
	headed bool
	// covered holds, for each column, the first row that no cell above takes.
	covered []int
}

func (w *writer) table(n *content.Node, s style) {
	if n.IsLayout() {
		w.children(n, s)
		return
	}
	var g grid
	w.gather(&g, n, s)
	if len(g.rows) == 0 {
		return
	}
	lines := make([]string, 0, len(g.rows)+2)
	if w.plain {
		for _, row := range g.rows {
			lines = append(lines, strings.TrimRight(strings.Join(row, "\t"), "\t"))
		}
		w.lines(strings.Join(lines, "\n"))
		return
	}
	// GitHub's tables must have a header, and take their width from it.
	header, body := make([]string, len(g.covered)), g.rows
	if g.headed {
		copy(header, body[0])
		body = body[1:]
	}
	lines = append(lines, tableRow(header), "|"+strings.Repeat(" --- |", len(header)))
	for _, row := range body {
		lines = append(lines, tableRow(row))
	}
	w.lines(strings.Join(lines, "\n"))
}

func tableRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

// gather adds the rows in a table or a section of one, and writes the caption.
func (w *writer) gather(g *grid, n *content.Node, s style) {
	for c := range n.Children() {
		switch c.Tag {
		case atom.Thead, atom.Tbody, atom.Tfoot:
			w.gather(g, c, s)
		case atom.Tr:
			w.row(g, c, s)
		case atom.Caption:
			w.node(c, s)
		}
	}
}

func (w *writer) row(g *grid, tr *content.Node, s style) {
	var cells []string
	names, filled := true, false
	for cell := range tr.Children() {
		if cell.Tag != atom.Td && cell.Tag != atom.Th {
			continue
		}
		for len(cells) < len(g.covered) && g.covered[len(cells)] > len(g.rows) && w.spend() {
			cells = append(cells, "")
		}
		text := w.oneLine(cell, s)
		filled = filled || text != ""
		allBold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
		names = names && (cell.Tag == atom.Th || text == "" || allBold)
		for i := 0; i == 0 || i < min(cell.Number, maxSpan) && w.spend(); i++ {
			if len(cells) == len(g.covered) {
				g.covered = append(g.covered, 0)
			}
			g.covered[len(cells)] = len(g.rows) + cell.Rows
			cells, text = append(cells, text), ""
		}
	}
	if !filled {
		clear(g.covered[:len(cells)])
		return
	}
	if len(g.rows) == 0 {
		g.headed = names || tr.Parent.Tag == atom.Thead
	}
	g.rows = append(g.rows, cells)
}

// spend reports whether there is room for one more empty cell.
func (w *writer) spend() bool {
	const cellBytes = 32 // in memory and in the output
	w.spare -= cellBytes
	return w.spare > 0
}
