package htmlscan

import (
	"strings"

	"golang.org/x/net/html"
)

// maxReference is more than the length of the longest named reference.
const maxReference = 40

// Reference decodes the character reference that s starts with, and returns
// how many bytes it stands for. What is no reference stands for itself.
func Reference(s string) (text string, size int) {
	size = len("&")
	numeric := strings.HasPrefix(s, "&#")
	if numeric {
		size++
	}
	for size < min(len(s), maxReference-1) && (isLetter(s[size]) || isDigit(s[size])) {
		size++
	}
	if size < len(s) && s[size] == ';' {
		size++
	}
	switch ref := s[:size]; ref {
	case "&":
		return ref, size
	case "&amp;", "&#038;":
		return "&", size
	case "&nbsp;":
		return "\u00a0", size
	case "&quot;":
		return `"`, size
	case "&#39;", "&#039;", "&#x27;":
		return "'", size
	default:
		return html.UnescapeString(ref), size
	}
}

// unescapeAttr decodes an attribute's value. Only the first piece of a huge
// value is decoded: such values are embedded files, which nothing reads.
func unescapeAttr(value string) string {
	s := Piece(value)
	if strings.IndexByte(s, '&') < 0 && strings.IndexByte(s, '\r') < 0 && strings.IndexByte(s, 0) < 0 {
		return value
	}
	var b strings.Builder
	b.Grow(len(value))
	for i := 0; i < len(s); {
		size := 1
		for s[i] > '&' && i+size < len(s) && s[i+size] > '&' { // a run with nothing to change
			size++
		}
		text := s[i : i+size]
		switch {
		case s[i] == '&':
			text, size = attrReference(s[i:])
		case s[i] == 0:
			text = "\uFFFD"
		case strings.HasPrefix(s[i:], "\r\n"):
			text = ""
		case s[i] == '\r':
			text = "\n"
		}
		b.WriteString(text)
		i += size
	}
	b.WriteString(value[len(s):])
	return b.String()
}

// attrReference is Reference by the stricter rule for attributes, which keeps
// queries such as "?a=1&copy=2" and "&region" whole.
func attrReference(s string) (text string, size int) {
	text, size = Reference(s)
	if strings.HasPrefix(s, "&#") {
		return text, size
	}
	last := s[size-1]
	onlyPrefix := len(text) > 1 && text[len(text)-1] == last
	if onlyPrefix || last != ';' && strings.HasPrefix(s[size:], "=") {
		return s[:size], size
	}
	return text, size
}
