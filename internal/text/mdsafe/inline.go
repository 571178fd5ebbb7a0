package mdsafe

import (
	"strings"
)

// Inline is [Text] for a piece of a line: it keeps the spaces at its edges, and leaves
// the start of the line to [LineStart]. s must hold no line break or other control.
func Inline(s string) string {
	if !strings.ContainsAny(s, "<>`&#\\|[]*_~") {
		return s
	}
	var b strings.Builder
	b.Grow(len(s) + len(s)/8)
	writeEscaped(&b, s)
	return b.String()
}

// LineStart keeps a line of escaped pieces from starting a list, a rule or a table.
func LineStart(line string) string {
	if line == "" || line[0] > '=' {
		return line
	}
	return escapeLineStart(line)
}

// Code returns one line of text as a code span, which may stand in a table's cell if inCell.
func Code(s string, inCell bool) string {
	if inCell {
		s = strings.ReplaceAll(s, "|", `\|`)
	}
	ticks := "`"
	for strings.Contains(s, ticks) {
		ticks += ticks
	}
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Destination returns an address as it may stand between the parentheses of a link.
// The caller judges its scheme.
func Destination(address string) string {
	const hex = "0123456789ABCDEF"
	var b strings.Builder
	b.Grow(len(address))
	for i := range len(address) {
		switch c := address[i]; {
		case c <= ' ', c > '~', strings.IndexByte("()<>`\\|\"", c) >= 0:
			b.Write([]byte{'%', hex[c>>4], hex[c&15]})
		case c == '&' && entity.MatchString(address[i:]):
			b.WriteString("&amp;")
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
