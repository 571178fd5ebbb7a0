package page

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// characters handles a text token.
func (r *reader) characters() {
	s := r.scan
	top := r.top()
	literal := s.Kind == htmlscan.CDATA
	switch {
	case !top.takesHTML():
	case r.phase != inBody && !r.inTemplate():
		if isBlank(s.Raw, false) {
			return
		}
		r.popTo(1)
		r.phase = inBody
	case top.holdsRows() || top.mode == inColumns:
		if isBlank(s.Raw, top.mode != inColumns) || top.mode == inColumns && !r.leaveColumns() {
			return
		}
		r.reopenFormatting()
	case len(r.active) > 0 && r.addsText(literal):
		r.reopenFormatting()
	}
	if top = r.top(); top.kind.atom == atom.Script {
		r.scriptBody(top.in, s.Raw, s.Offset) // in SVG, where a script is no raw text
		return
	}
	r.write(r.surroundings(0), s.Raw, s.Offset, literal)
}

// addsText reports whether anything is left of the current text once the parser
// has dropped NULs, and the line break that may follow <pre>.
func (r *reader) addsText(literal bool) bool {
	text := r.scan.Raw
	if literal {
		return text != ""
	}
	if top := r.top(); (top.is(atom.Pre) || top.is(atom.Listing)) && isBlank(text, true) {
		switch {
		case r.scan.Offset == r.preEnd && !strings.Contains(text, "&"):
			text = strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
		case top.serial == r.serial && r.mustReopen():
			r.cost.refuse("white space in <pre> that the tree builder may drop")
		}
	}
	return strings.TrimLeft(text, "\x00") != ""
}

// isBlank reports whether text is only HTML's white space, however it is spelled.
func isBlank(text string, orNULs bool) bool {
	for text != "" {
		next, size := text[:1], 1
		if next == "&" {
			next, size = htmlscan.Reference(text)
		}
		if !htmlscan.IsSpace(next[0]) && (next[0] != 0 || !orNULs) {
			return false
		}
		text = text[size:]
	}
	return true
}
