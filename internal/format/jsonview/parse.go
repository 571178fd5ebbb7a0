// Package jsonview checks a JSON text once and then reads it in place.
//
// It is for large and hostile documents, which encoding/json cannot be
// interrupted in and would turn into a tree many times their size. Keys are
// case-sensitive, and of a repeated key the last counts.
//
// A Value keeps the context that it was parsed with. Once that ends, loops stop
// and strings are cut short, so check the context before trusting what was read.
package jsonview

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// MaxDepth is the deepest nesting that is read.
	MaxDepth = 100
	// longSpan is the most that is scanned between looks at the context.
	longSpan = 16 << 10
)

// A SyntaxError says why a text was not read. It quotes one character at most.
type SyntaxError struct {
	Line   int
	Reason string
	// Limit is true if the text may be valid, but nests too deeply.
	Limit bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s on line %d", e.Reason, e.Line) }

type document struct {
	ctx  context.Context
	text string
	root Value
	// long maps the start of each value or run of space longer than longSpan to
	// its end, so that stepping over anything is quick.
	long map[int]int
}

// Parse checks that text is one JSON value in UTF-8, after an optional
// byte-order mark. The error is a [*SyntaxError] or that of ctx.
func Parse(ctx context.Context, text string) (Value, error) {
	p := parser{document: &document{ctx: ctx, text: strings.TrimPrefix(text, "\uFEFF")}}
	if len(text) >= 2 && (text[:2] == "\xff\xfe" || text[:2] == "\xfe\xff" || text[0] == 0 || text[1] == 0) {
		return Value{}, &SyntaxError{Line: 1, Reason: "UTF-16 or binary data in place of UTF-8"}
	}
	p.space()
	start := p.pos
	p.value(0)
	end := p.pos
	if p.space(); p.pos < len(p.text) {
		p.unexpected("the end of the text")
	}
	if p.err != nil {
		return Value{}, p.err
	}
	p.root = Value{doc: p.document, start: start, end: end}
	return p.root, nil
}

// A parser that has failed stands at the end of its text, which ends every loop.
type parser struct {
	*document
	pos        int
	checkpoint int
	err        error
}

type class uint8

const (
	spaces class = 1 << iota
	digits
	plain // ASCII that stands for itself in a string
)

var classes = func() (table [256]class) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		if c != '"' && c != '\\' {
			table[c] = plain
		}
	}
	for _, c := range " \t\r\n" {
		table[c] |= spaces
	}
	for c := '0'; c <= '9'; c++ {
		table[c] |= digits
	}
	return table
}()

// run steps over the bytes of a class, and reports whether there were any.
func (p *parser) run(of class) bool {
	start := p.pos
	for {
		i, window := p.pos, p.text[:min(p.checkpoint, len(p.text))]
		for i < len(window) && classes[window[i]]&of != 0 {
			i++
		}
		if p.pos = i; i < len(window) || i == len(p.text) {
			return i > start
		}
		p.checkpoint = i + longSpan
		if err := p.ctx.Err(); err != nil {
			p.stop(err)
		}
	}
}

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.pos = len(p.text)
}

func (p *parser) fail(reason string, limit bool) {
	if p.err == nil {
		p.stop(&SyntaxError{Line: 1 + strings.Count(p.text[:p.pos], "\n"), Reason: reason, Limit: limit})
	}
}

func (p *parser) unexpected(wanted string) {
	found := "the end of the text"
	if r, size := utf8.DecodeRuneInString(p.text[p.pos:]); r == utf8.RuneError && size == 1 {
		found = "a byte that is not UTF-8"
	} else if size > 0 {
		found = fmt.Sprintf("%q", r)
	}
	p.fail(found+" in place of "+wanted, false)
}

func (p *parser) take(c byte) bool {
	if p.pos < len(p.text) && p.text[p.pos] == c {
		p.pos++
		return true
	}
	return false
}

func (p *parser) takeWord(word string) bool {
	found := strings.HasPrefix(p.text[p.pos:], word)
	if found {
		p.pos += len(word)
	}
	return found
}

func (p *parser) remember(start int) {
	if p.pos-start > longSpan {
		if p.long == nil {
			p.long = map[int]int{}
		}
		p.long[start] = p.pos
	}
}

func (p *parser) space() {
	start := p.pos
	p.run(spaces)
	p.remember(start)
}

func (p *parser) value(depth int) {
	start := p.pos
	switch {
	case p.take('"'):
		p.restOfString()
	case p.take('{'):
		p.container('}', depth+1)
	case p.take('['):
		p.container(']', depth+1)
	case p.takeWord("true"), p.takeWord("false"), p.takeWord("null"):
	default:
		p.number()
	}
	p.remember(start)
}

func (p *parser) container(closer byte, depth int) {
	if depth > MaxDepth {
		p.fail(fmt.Sprintf("nesting deeper than the limit of %d levels", MaxDepth), true)
		return
	}
	if p.space(); p.take(closer) {
		return
	}
	for p.err == nil {
		if closer == '}' {
			p.key()
		}
		p.value(depth)
		if p.space(); p.take(closer) {
			return
		}
		if !p.take(',') {
			p.unexpected("',' or '" + string(closer) + "'")
		}
		p.space()
	}
}

func (p *parser) key() {
	start := p.pos
	if !p.take('"') {
		p.unexpected("a key in double quotes")
	}
	p.restOfString()
	p.remember(start)
	if p.space(); !p.take(':') {
		p.unexpected("':'")
	}
	p.space()
}

func (p *parser) restOfString() {
	for p.err == nil {
		if p.run(plain); p.take('"') {
			return
		}
		if p.take('\\') {
			p.escape()
			continue
		}
		_, size := utf8.DecodeRuneInString(p.text[p.pos:])
		if size < 2 {
			p.unexpected("the rest of a string")
			return
		}
		p.pos += size
	}
}

func (p *parser) escape() {
	_, size := Escape(p.text[p.pos:])
	if p.pos += size; size == 0 {
		p.unexpected("a valid escape")
	}
}

func (p *parser) number() {
	p.take('-')
	if !p.take('0') && !p.run(digits) {
		p.unexpected("a value")
	}
	if p.take('.') && !p.run(digits) {
		p.unexpected("a digit")
	}
	if p.take('e') || p.take('E') {
		if !p.take('+') {
			p.take('-')
		}
		if !p.run(digits) {
			p.unexpected("a digit")
		}
	}
}
