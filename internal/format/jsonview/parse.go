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

	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	// MaxDepth is the deepest nesting that is read.
	MaxDepth = 100
	// longSpan is the most that is scanned between looks at the context.
	longSpan = 16 << 10
)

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
	if textfile.IsUTF16(text) || len(text) >= 2 && (text[0] == 0 || text[1] == 0) {
		return Value{}, &SyntaxError{Line: 1, Reason: "UTF-16 or binary data in place of UTF-8"}
	}
	doc := &document{ctx: ctx, text: strings.TrimPrefix(text, "\uFEFF")}
	p := parser{document: *doc, inString: plain}
	start, end := p.whole()
	if p.err != nil {
		return Value{}, p.err
	}
	doc.long, doc.root = p.long, Value{doc: doc, start: start, end: end}
	return doc.root, nil
}

// A Visitor is told of a text's values in the order in which they are written.
// Positions are offsets into the text, and a string's span includes its quotes.
type Visitor interface {
	// Key comes before the value of an object's member.
	Key(start, end int)
	Scalar(kind Kind, start, end int)
	// Open and Close come around the values of an array or object.
	Open(kind Kind, start int)
	Close()
}

// Walk checks text as [Parse] does, for a reader that keeps its own record of the values.
// It takes the text to be decoded already, and so does not check that it is UTF-8.
// The visitor may have been told of values before an error.
func Walk(ctx context.Context, text string, v Visitor) error {
	p := parser{document: document{ctx: ctx, text: text}, inString: plain | beyondASCII, visitor: v}
	p.whole()
	return p.err
}

// A parser that has failed stands at the end of its text, which ends every loop.
type parser struct {
	document
	visitor    Visitor // or nil
	inString   class   // the bytes of a string that need no second look
	pos        int
	checkpoint int
	err        error
}

// whole reads the text's one value, and returns its span.
func (p *parser) whole() (start, end int) {
	p.space()
	start = p.pos
	p.value(0)
	end = p.pos
	if p.space(); p.pos < len(p.text) {
		p.unexpected(WantEnd, "the end of the text")
	}
	return start, end
}

type class uint8

const (
	spaces class = 1 << iota
	digits
	plain // ASCII that stands for itself in a string
	beyondASCII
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
	for c := utf8.RuneSelf; c < len(table); c++ {
		table[c] = beyondASCII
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
	if p.pos < len(p.text) && p.text[p.pos] > ' ' && p.pos < p.checkpoint {
		return
	}
	start := p.pos
	p.run(spaces)
	p.remember(start)
}

func (p *parser) value(depth int) {
	start, kind := p.pos, Number
	if start < len(p.text) {
		kind = kindAt(p.text[start])
	}
	switch {
	case kind >= Array:
		p.container(kind, depth+1)
	case p.take('"'):
		p.restOfString()
	case kind == Number:
		p.number()
	case !p.takeWord("true") && !p.takeWord("false") && !p.takeWord("null"):
		p.unexpected(WantValue, "a value")
	}
	p.remember(start)
	if kind < Array && p.visiting() {
		p.visitor.Scalar(kind, start, p.pos)
	}
}

func (p *parser) visiting() bool { return p.visitor != nil && p.err == nil }

func (p *parser) container(kind Kind, depth int) {
	if depth > MaxDepth {
		p.fail(SyntaxError{Reason: fmt.Sprintf("nesting deeper than the limit of %d levels", MaxDepth), Limit: true})
		return
	}
	if p.visiting() {
		p.visitor.Open(kind, p.pos)
	}
	closer := byte(']')
	if kind == Object {
		closer = '}'
	}
	p.pos++
	p.space()
	for first := true; p.err == nil && !p.take(closer); first = false {
		if !first && !p.take(',') {
			p.unexpected(WantComma, "',' or '"+string(closer)+"'")
		}
		if p.space(); kind == Object {
			p.key()
		}
		p.value(depth)
		p.space()
	}
	if p.visiting() {
		p.visitor.Close()
	}
}

func (p *parser) key() {
	start := p.pos
	if !p.take('"') {
		p.unexpected(WantKey, "a key in double quotes")
	}
	p.restOfString()
	p.remember(start)
	if p.visiting() {
		p.visitor.Key(start, p.pos)
	}
	if p.space(); !p.take(':') {
		p.unexpected(WantColon, "':'")
	}
	p.space()
}

func (p *parser) restOfString() {
	for p.err == nil {
		if p.run(p.inString); p.take('"') {
			return
		}
		if p.take('\\') {
			p.escape()
			continue
		}
		_, size := utf8.DecodeRuneInString(p.text[p.pos:])
		if size < 2 {
			p.unexpected(WantText, "the rest of a string")
			return
		}
		p.pos += size
	}
}

func (p *parser) escape() {
	_, size := readEscape(p.text[p.pos:])
	if p.pos += size; size == 0 {
		p.unexpected(WantEscape, "a valid escape")
	}
}

func (p *parser) number() {
	signed := p.take('-')
	switch {
	case p.take('0'):
		if p.pos < len(p.text) && classes[p.text[p.pos]]&digits != 0 {
			p.unexpected(WantDigit, "the end of a number that starts with 0")
		}
	case p.run(digits):
	case signed:
		p.unexpected(WantDigit, "a digit")
	default:
		p.unexpected(WantValue, "a value")
	}
	if p.take('.') && !p.run(digits) {
		p.unexpected(WantDigit, "a digit")
	}
	if p.take('e') || p.take('E') {
		if !p.take('+') {
			p.take('-')
		}
		if !p.run(digits) {
			p.unexpected(WantDigit, "a digit")
		}
	}
}
