package jsonld

import (
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
)

type kind uint8

const (
	kindNull kind = iota
	kindBool
	kindNumber
	kindString
	kindEscaped // a string with a backslash in it
	kindArray
	kindObject
)

// none stands for no token, entry or node where an index is expected.
const none = -1

// A token is one JSON value. Tokens lie in document order, so those inside an
// array or object follow it directly.
type token struct {
	key        string // its name in the object that holds it
	start, end int32  // a scalar's span in the source; for a container, end is the token after its last
	parent     int32
	position   int32 // among its parent's children
	line       int32 // line breaks before it in the source
	block      uint16
	kind       kind
	repeated   bool // a later member of its object has the same key
}

// A scanner checks RFC 8259 syntax and records tokens. encoding/json would give
// neither the order of keys nor positions, and cannot be cancelled.
type scanner struct {
	work       *meter
	tokens     []token
	overflowed bool // this block has values that were checked but not recorded

	text  string
	index uint16
	pos   int
	line  int32
	fault *fault
}

// block scans one block. One with a fault leaves no tokens.
func (s *scanner) block(index int, text string) *fault {
	*s = scanner{work: s.work, tokens: s.tokens, text: text, index: uint16(index)}
	first := len(s.tokens)
	switch {
	case len(text) >= maxText:
		s.exceed(textLimit)
	case s.peek() != '{' && s.peek() != '[':
		s.fail(wantBlock)
	case s.value(token{parent: none}, 1) && s.pos < len(text):
		s.space()
		s.fail(wantEnd)
	}
	if s.fault != nil {
		s.tokens = s.tokens[:first]
	}
	return s.fault
}

// peek returns the next byte, or at the end 0, which is valid nowhere.
func (s *scanner) peek() byte {
	if s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) space() {
	for s.pos < len(s.text) {
		switch s.text[s.pos] {
		case ' ', '\t':
		case '\n':
			s.line++
		case '\r':
			if !strings.HasPrefix(s.text[s.pos:], "\r\n") {
				s.line++
			}
		default:
			return
		}
		if s.pos++; s.pos%stretch == 0 && !s.work.spend(stretch) {
			return
		}
	}
}

// value scans the value at pos into t, which says where it stands.
func (s *scanner) value(t token, depth int) bool {
	if !s.work.spend(stepCost) {
		return false
	}
	t.start, t.line, t.block = int32(s.pos), s.line, s.index
	var ok bool
	switch c := s.peek(); {
	case c == '{':
		t.kind = kindObject
		return s.container(t, '}', depth)
	case c == '[':
		t.kind = kindArray
		return s.container(t, ']', depth)
	case c == '"':
		t.kind, ok = s.quoted()
		t.start, t.end = t.start+1, int32(s.pos-1)
	case c == '-' || isDigit(c):
		t.kind, ok = kindNumber, s.number()
		t.end = int32(s.pos)
	case s.word("true") || s.word("false"):
		t.kind, t.end, ok = kindBool, int32(s.pos), true
	default:
		ok = s.word("null") || s.fail(wantValue)
	}
	s.record(t)
	return ok
}

func (s *scanner) record(t token) int32 {
	if len(s.tokens) == maxValues {
		s.overflowed = true
		return none
	}
	s.tokens = append(s.tokens, t)
	return int32(len(s.tokens) - 1)
}

func (s *scanner) container(t token, closer byte, depth int) bool {
	if depth > maxDepth {
		return s.exceed(depthLimit)
	}
	self := s.record(t)
	s.pos++
	s.space()
	for child := (token{parent: self}); !s.accept(closer); child.position++ {
		if child.position > 0 {
			if !s.accept(',') {
				return s.fail(wantComma)
			}
			s.space()
		}
		if t.kind == kindObject && !s.key(&child) || !s.value(child, depth+1) {
			return false
		}
		s.space()
	}
	if self != none {
		s.tokens[self].end = int32(len(s.tokens))
	}
	return true
}

// key scans a member's name and its colon.
func (s *scanner) key(member *token) bool {
	if s.peek() != '"' {
		return s.fail(wantKey)
	}
	start := s.pos + 1
	kind, ok := s.quoted()
	if !ok {
		return false
	}
	member.key = s.text[start : s.pos-1]
	if kind == kindEscaped && !s.overflowed {
		member.key = unescape(s.work, member.key)
	}
	s.space()
	if !s.accept(':') {
		return s.fail(wantColon)
	}
	s.space()
	return true
}

func (s *scanner) quoted() (kind, bool) {
	result := kindString
	for s.pos++; ; {
		run := s.text[s.pos:min(s.pos+stretch, len(s.text))]
		n := 0
		for n < len(run) && run[n] != '"' && run[n] != '\\' && run[n] >= ' ' {
			n++
		}
		s.pos += n
		switch c := s.peek(); {
		case !s.work.spend(n + 2):
			return result, false
		case c == '"':
			s.pos++
			return result, true
		case c == '\\':
			_, size := jsonview.Escape(s.text[s.pos+1:])
			if size == 0 {
				return result, s.fail(wantEscape)
			}
			s.pos += 1 + size
			result = kindEscaped
		case c < ' ':
			return result, s.fail(wantText)
		}
	}
}

func (s *scanner) number() bool {
	s.accept('-')
	var ok bool
	if s.accept('0') {
		ok = !isDigit(s.peek())
	} else {
		ok = s.digits()
	}
	if ok && s.accept('.') {
		ok = s.digits()
	}
	if ok && (s.accept('e') || s.accept('E')) {
		if !s.accept('+') {
			s.accept('-')
		}
		ok = s.digits()
	}
	return ok || s.fail(wantDigit)
}

func (s *scanner) digits() bool {
	start := s.pos
	for isDigit(s.peek()) && s.work.spend(1) {
		s.pos++
	}
	return s.pos > start
}

func (s *scanner) word(literal string) bool {
	if !strings.HasPrefix(s.text[s.pos:], literal) {
		return false
	}
	s.pos += len(literal)
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// unescape decodes the inside of a string that the scanner has accepted.
func unescape(work *meter, s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for work.spend(8) {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			break
		}
		b.WriteString(s[:i])
		r, size := jsonview.Escape(s[i+1:])
		s = s[i+1+size:]
		b.WriteRune(r)
	}
	b.WriteString(s)
	return b.String()
}
