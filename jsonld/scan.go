package jsonld

import (
	"context"
	"errors"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/textfile"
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
	kind       jsonview.Kind
	repeated   bool // a later member of its object has the same key
}

// A recorder makes tokens of the values that [jsonview.Walk] finds.
type recorder struct {
	ctx        context.Context
	most       int // tokens
	tokens     []token
	overflowed bool // this block has values that were checked but not recorded

	text       string
	hasReturns bool
	next       token // where the next value stands
	lineEnd    int   // of the last value's line
}

// block records one block. One with a fault leaves no tokens.
func (r *recorder) block(index int, text string) *fault {
	switch {
	case len(text) >= maxText:
		return &fault{reason: textLimit, limit: true}
	case !hasPrefix(text, "{", "["):
		return &fault{reason: notAContainer(text)}
	}
	first := len(r.tokens)
	*r = recorder{ctx: r.ctx, most: r.most, tokens: r.tokens, text: text, hasReturns: strings.Contains(text, "\r"), next: token{parent: none, block: uint16(index)}}
	err := jsonview.Walk(r.ctx, text, r)
	if err != nil {
		r.tokens = r.tokens[:first]
	}
	if syntax, ok := errors.AsType[*jsonview.SyntaxError](err); ok {
		return explain(text, syntax)
	}
	return nil
}

func (r *recorder) Key(start, end int) {
	if !r.overflowed {
		r.next.key = jsonview.Unescape(r.ctx, r.text[start+1:end-1])
	}
}

func (r *recorder) Scalar(kind jsonview.Kind, start, end int) {
	if kind == jsonview.String {
		start, end = start+1, end-1
	}
	r.record(kind, start, end)
	r.next.position++
}

func (r *recorder) Open(kind jsonview.Kind, start int) {
	if r.record(kind, start, r.most); !r.overflowed {
		r.next.parent, r.next.position = int32(len(r.tokens)-1), 0
	}
}

// Close leaves a container that overflowed with the end that Open gave it: the last token.
func (r *recorder) Close() {
	if !r.overflowed {
		container := &r.tokens[r.next.parent]
		container.end = int32(len(r.tokens))
		r.next.parent, r.next.position = container.parent, container.position+1
	}
}

func (r *recorder) record(kind jsonview.Kind, start, end int) {
	if r.overflowed = len(r.tokens) == r.most; r.overflowed {
		return
	}
	if start > r.lineEnd {
		r.next.line += int32(textfile.LineBreaks(r.text[r.lineEnd:start]))
		r.lineEnd = start + lineLength(r.text[start:], r.hasReturns)
	}
	r.next.kind, r.next.start, r.next.end = kind, int32(start), int32(end)
	r.tokens = append(r.tokens, r.next)
	r.next.key = ""
}

// lineLength is quick for the usual text, which has no carriage return.
func lineLength(text string, hasReturns bool) int {
	var end int
	if hasReturns {
		end = strings.IndexAny(text, "\r\n")
	} else {
		end = strings.IndexByte(text, '\n')
	}
	if end < 0 {
		return len(text)
	}
	return end
}
