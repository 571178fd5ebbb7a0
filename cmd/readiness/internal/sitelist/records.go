package sitelist

import (
	"iter"
	"slices"
	"strings"
)

// delimiters are those of a table, the least likely to be part of a cell first.
const delimiters = "\t;,|"

// maxCellLines bounds the search for a closing quote.
const maxCellLines = 100

// A record is a row's cells, and its first line.
type record struct {
	line
	cells []string
}

// records yields the rows that are neither blank nor comments. With no delimiter a
// row is one cell.
//
// It does not use encoding/csv, where one stray quote swallows the rest of a file.
func (l *lines) records(delimiter byte) iter.Seq[record] {
	return func(yield func(record) bool) {
		for {
			first, ok := l.peek(0)
			if !ok {
				return
			}
			rec, last := record{first, []string{first.text}}, 0
			if delimiter != 0 && !first.tooLong && !isComment(first.text) {
				rec.cells, last = l.split(first.text, delimiter)
			}
			l.skip(last + 1)
			if rec.tooLong || !isComment(rec.cells[0]) && slices.ContainsFunc(rec.cells, isFilled) {
				if !yield(rec) {
					return
				}
			}
		}
	}
}

// isFilled reports whether text holds more than delimiters, quotes and ruled lines.
func isFilled(text string) bool { return trim(strings.Trim(text, delimiters+`" -=:`)) != "" }

// isComment tells "# note" and "// note" from a column headed "#", a spreadsheet's
// "#N/A" and the URL "//host". A Markdown fence is as good as a comment.
func isComment(text string) bool {
	text = trim(text)
	if rest, ok := strings.CutPrefix(text, "#"); ok {
		return rest != "" && !strings.Contains(delimiters, rest[:1]) && !startsWithCellError(rest)
	}
	return strings.HasPrefix(text, "// ") || strings.HasPrefix(text, "```") && !strings.Contains(text, ".")
}

// startsWithCellError knows what follows the # of "#N/A", "#DIV/0!" and "#NAME?".
func startsWithCellError(text string) bool {
	if end := strings.IndexAny(text, delimiters); end >= 0 {
		text = text[:end]
	}
	name := strings.TrimRight(text, "!?")
	return name == "N/A" || name == "NV" || name != text && name == strings.ToUpper(name) && !strings.ContainsAny(name, " .")
}

// split returns the cells of the record that starts with text, and how many lines
// ahead it ends.
func (l *lines) split(text string, delimiter byte) (cells []string, last int) {
	for more := true; more; {
		var cell string
		if inner, opens := strings.CutPrefix(strings.TrimLeft(text, " "), `"`); opens {
			if value, rest, end, closed := l.quoted(inner, last, delimiter); closed {
				cells, last = append(cells, value), end
				_, text, more = strings.Cut(rest, string(delimiter))
				continue
			}
		}
		cell, text, more = strings.Cut(text, string(delimiter))
		cells = append(cells, cell)
	}
	return cells, last
}

// quoted reads a cell from after its opening quote, at a line that is at lines
// ahead. Unless the next lone quote ends a cell, the first was no opening quote.
func (l *lines) quoted(text string, at int, delimiter byte) (value, rest string, end int, closed bool) {
	var parts []string
	for {
		before, after, found := strings.Cut(text, `"`)
		switch {
		case !found:
			at++
			if at > maxCellLines {
				return "", "", 0, false
			}
			next, ok := l.peek(at)
			if !ok || next.tooLong {
				return "", "", 0, false
			}
			parts, text = append(parts, before, "\n"), next.text
		case strings.HasPrefix(after, `"`):
			parts, text = append(parts, before, `"`), after[1:]
		default:
			if rest = strings.TrimLeft(after, " "); rest != "" && rest[0] != delimiter {
				return "", "", 0, false
			}
			return strings.Join(append(parts, before), ""), rest, at, true
		}
	}
}
