// Package htmlscan splits HTML into tokens that are substrings of the source.
//
// It is a front for the x/net/html Tokenizer, which copies every byte and
// allocates for every attribute. Text, comments, raw text and regular tags are
// found in place; whatever is irregular goes to the Tokenizer, and a fuzz test
// holds the two to the same tokens.
package htmlscan

import (
	"context"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// Bounds on one token. Scanner.Limit names the one that was hit.
const (
	MaxAttrs     = 512
	maxIrregular = 256 << 10
)

// stride is how many bytes are read between two looks at the context.
const stride = 32 << 10

// Kind is the kind of a token.
type Kind uint8

// The kinds of token.
const (
	Text  Kind = iota // character references are not decoded; a long run comes in pieces
	CDATA             // literal text in SVG or MathML
	StartTag
	EndTag
	Comment
	Doctype
)

// A Token is valid until its Scanner moves on.
type Token struct {
	Kind        Kind
	SelfClosing bool
	Offset      int    // where Raw starts in the source
	Raw         string // as written; of CDATA, what the brackets hold
	Name        string // of a tag, in lower case
	Attrs       []Attr // of a start tag, repeated names included
}

// An Attr is an attribute of a start tag.
type Attr struct {
	Name    string // in lower case
	value   string
	decoded bool
}

// Value returns the attribute's value with character references decoded.
func (a Attr) Value() string {
	if a.decoded {
		return a.value
	}
	return unescapeAttr(a.value)
}

// Lookup returns the value of the first attribute with a lower-case name.
func (t *Token) Lookup(name string) (string, bool) {
	for i := range t.Attrs {
		if t.Attrs[i].Name == name {
			return t.Attrs[i].Value(), true
		}
	}
	return "", false
}

// Attr is Lookup for when an absent attribute is as good as an empty one.
func (t *Token) Attr(name string) string {
	value, _ := t.Lookup(name)
	return value
}

// A Scanner reads one document. It is not safe for concurrent use.
type Scanner struct {
	Token
	// AllowCDATA is set by the caller while a foreign element is open.
	AllowCDATA bool
	// Limit names a bound that cut a token short, if any did.
	Limit string
	// Disputed reports a script that html.Parse ends earlier than browsers do.
	Disputed bool

	ctx       context.Context
	err       error
	src       string
	pos       int
	nextPoll  int
	tokenizer *html.Tokenizer
	fed       int // how far the tokenizer has read
}

// New returns a Scanner that stops early when ctx ends.
func New(ctx context.Context, src string) *Scanner {
	return &Scanner{ctx: ctx, src: src}
}

// Reset makes the Scanner start on another source, reusing its memory.
func (s *Scanner) Reset(src string) {
	*s = Scanner{Token: Token{Attrs: s.Attrs[:0]}, ctx: s.ctx, src: src, tokenizer: s.tokenizer}
}

// usualDoctype is the only markup for which most pages would need a Tokenizer.
const usualDoctype = "<!doctype html>"

// Next moves to the next token and reports whether there is one. After the
// start tag of an element that holds raw text, the caller calls RawText.
func (s *Scanner) Next() bool {
	if s.pos >= len(s.src) || s.stopped(s.pos) {
		return false
	}
	s.Offset, s.Attrs, s.SelfClosing = s.pos, s.Attrs[:0], false
	rest := s.src[s.pos:]
	switch {
	case !opensMarkup(rest):
		s.emit(Text, s.pos+textLen(rest))
	case isLetter(rest[1]):
		return s.tag(StartTag, s.pos+len("<"))
	case rest[1] == '/' && isLetter(rest[2]):
		return s.tag(EndTag, s.pos+len("</"))
	case strings.HasPrefix(rest, "<!--"):
		s.emit(Comment, s.commentEnd())
	case strings.HasPrefix(rest, "<!>"): // the Tokenizer would read past its end
		s.emit(Comment, s.pos+len("<!>"))
	case strings.EqualFold(rest[:min(len(rest), len(usualDoctype))], usualDoctype):
		s.emit(Doctype, s.pos+len(usualDoctype))
	case s.AllowCDATA && strings.HasPrefix(rest, "<![CDATA["):
		s.cdata()
	default:
		return s.irregular(s.pos)
	}
	return s.err == nil
}

func (s *Scanner) emit(kind Kind, end int) {
	s.Kind, s.Raw, s.pos = kind, s.src[s.Offset:end], end
}

// stopped reports whether the context has ended, looking once in a stride.
func (s *Scanner) stopped(at int) bool {
	return at >= s.nextPoll && s.poll(at)
}

func (s *Scanner) poll(at int) bool {
	if s.err = s.ctx.Err(); s.err != nil {
		s.nextPoll = 0
		return true
	}
	s.nextPoll = at + stride
	return false
}

// find returns the place of the next c, or the end of the source if there is
// none or the context has ended.
func (s *Scanner) find(from int, c byte) int {
	if i := strings.IndexByte(s.src[from:], c); i >= 0 && !s.stopped(from+i) {
		return from + i
	}
	return len(s.src)
}

func opensMarkup(s string) bool {
	if len(s) < 2 || s[0] != '<' {
		return false
	}
	return isLetter(s[1]) || s[1] == '!' || s[1] == '?' || s[1] == '/' && len(s) > 2
}

// textLen returns the length of the text that s starts with, or of a first
// piece of it.
func textLen(s string) int {
	near := s[:min(len(s), stride)]
	for i := 0; ; i++ {
		j := strings.IndexByte(near[i:], '<')
		if j < 0 {
			return len(Piece(s))
		}
		if i += j; opensMarkup(s[i:]) {
			return i
		}
	}
}

// Piece returns as much of s as can be worked through without a look at the
// context. It splits neither a character nor a character reference.
func Piece(s string) string {
	if len(s) <= stride {
		return s
	}
	end := stride
	if i := strings.LastIndexByte(s[end-maxReference:end], '&'); i >= 0 {
		return s[:end-maxReference+i]
	}
	for end > stride-utf8.UTFMax && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

func (s *Scanner) commentEnd() int {
	body := s.pos + len("<!--")
	for i := s.find(body, '>'); i < len(s.src); i = s.find(i+1, '>') {
		// The opening dashes may close the comment too, as in "<!-->".
		if s.src[i-2:i] == "--" || strings.HasSuffix(s.src[body:i], "--!") {
			return i + 1
		}
	}
	return len(s.src)
}

func (s *Scanner) cdata() {
	s.Offset += len("<![CDATA[")
	for i := s.find(s.Offset, '>'); i < len(s.src); i = s.find(i+1, '>') {
		if strings.HasSuffix(s.src[s.Offset:i], "]]") {
			s.emit(CDATA, i-len("]]"))
			s.pos = i + 1
			return
		}
	}
	s.emit(CDATA, len(s.src))
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

// IsSpace reports whether c is white space in HTML's syntax.
func IsSpace(c byte) bool { return classes[c]&space != 0 }
