package sitelist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxColumns bounds the other columns that are kept, as every result repeats their names.
const maxColumns = 256

// A Column is a row's cell in a column other than that of the URLs.
type Column struct {
	// Name is the heading, or "column 3" if there is none. No two of a row are alike.
	Name  string
	Value string
}

// An otherColumn is where a table keeps a Column.
type otherColumn struct {
	name  string
	index int
}

// otherColumns names the columns of the sample that have a heading or any content.
func (l layout) otherColumns(sample []record) (others []otherColumn) {
	if l.delimiter == 0 {
		return nil
	}
	var headings []string
	filled := map[int]bool{}
	for _, rec := range sample {
		if rec.number == l.headerLine {
			headings = rec.cells
		} else if rec.number <= l.headingsEnd {
			continue
		}
		for i, cell := range rec.cells[:min(len(rec.cells), maxColumns+1)] {
			filled[i] = filled[i] || trim(cell) != ""
		}
	}
	for i := range len(filled) {
		if i == l.column || !filled[i] {
			continue
		}
		var name string
		if i < len(headings) {
			name = strings.Join(strings.Fields(trim(headings[i])), " ")
		}
		name = cmp.Or(name, fmt.Sprint("column ", i+1))
		for slices.ContainsFunc(others, func(c otherColumn) bool { return c.name == name }) {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		others = append(others, otherColumn{name, i})
	}
	return others
}

func columnsOf(rec record, others []otherColumn) (columns []Column) {
	for _, other := range others {
		column := Column{Name: other.name}
		if other.index < len(rec.cells) {
			column.Value = trim(rec.cells[other.index])
		}
		columns = append(columns, column)
	}
	return columns
}
