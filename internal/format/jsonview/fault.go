package jsonview

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A SyntaxError says why a text was not read. It quotes one character at most.
type SyntaxError struct {
	Offset int // after any byte-order mark
	Line   int
	Want   Want
	Reason string
	// Limit is true if the text may be valid, but nests too deeply.
	Limit bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s on line %d", e.Reason, e.Line) }

// A Want is what the grammar asks for at the place of a fault.
type Want uint8

// What can be wanted.
const (
	WantValue Want = iota
	WantKey
	WantColon
	WantComma  // or the closing bracket
	WantText   // the rest of a string
	WantEscape // after a backslash
	WantDigit  // or, after a leading zero, none
	WantEnd
)

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.pos = len(p.text)
}

func (p *parser) fail(fault SyntaxError) {
	if p.err == nil {
		fault.Offset, fault.Line = p.pos, 1+strings.Count(p.text[:p.pos], "\n")
		p.stop(&fault)
	}
}

func (p *parser) unexpected(want Want, phrase string) {
	found := "the end of the text"
	if r, size := utf8.DecodeRuneInString(p.text[p.pos:]); r == utf8.RuneError && size == 1 {
		found = "a byte that is not UTF-8"
	} else if size > 0 {
		found = fmt.Sprintf("%q", r)
	}
	p.fail(SyntaxError{Want: want, Reason: found + " in place of " + phrase})
}
