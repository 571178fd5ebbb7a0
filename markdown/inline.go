package markdown

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/markdown/internal/content"
)

// marks are the kinds of emphasis, from the outermost to the innermost.
type marks uint8

const (
	struck marks = 1 << iota
	bold
	italic
)

// A style is what the elements around a text make of it.
type style struct {
	marks     marks
	code      bool
	inHeading bool
	link      *link
}

func (s style) with(m marks) style {
	if s.inHeading {
		m &^= bold
	}
	s.marks |= m
	return s
}

// A link is written once. One that wraps a whole card goes on its heading, or else
// on its first line of text.
type link struct {
	address               string
	hasText, wantsHeading bool
	written               bool
}

// A run is a piece of a line in one style.
type run struct {
	kind runKind
	text string
	// address is an image's.
	address string
	style
}

type runKind uint8

const (
	words runKind = iota
	codeSpan
	image
	lineBreak
)

func (w *writer) inline(n *content.Node, s style) {
	switch n.Tag {
	case 0:
		w.text(n.Text, s)
		return
	case atom.Br:
		w.lineBreak(s)
		return
	case atom.Img:
		w.image(n, s)
		return
	case atom.Math:
		w.formula(n.Text, s)
		return
	case atom.B, atom.Strong:
		s = s.with(bold)
	case atom.I, atom.Em:
		s = s.with(italic)
	case atom.Del:
		// An old price must not run into the new one.
		w.text(" ", s)
		defer w.text(" ", s)
		s = s.with(struck)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		s.code = true
	case atom.Sup:
		w.superscript(n, s)
	case atom.A:
		selfLink := s.inHeading && strings.HasPrefix(n.Ref, "#")
		if address := w.address(n.Ref); address != "" && !selfLink {
			s.link = &link{address: address, hasText: n.HasText(), wantsHeading: n.HasHeading()}
		}
	}
	w.children(n, s)
}

func (w *writer) text(text string, s style) {
	kind := words
	if s.code {
		kind = codeSpan
	}
	if len(w.runs) > 0 || strings.TrimSpace(text) != "" {
		w.runs = append(w.runs, run{kind: kind, text: text, style: s})
	}
}

func (w *writer) lineBreak(s style) {
	if w.flat {
		w.text(" ", s)
	} else if len(w.runs) > 0 {
		w.runs = append(w.runs, run{kind: lineBreak})
	}
}

// formula writes TeX as GitHub reads it, in a code span that keeps it from being markup.
func (w *writer) formula(source string, s style) {
	w.text(w.markup("$"), s)
	w.runs = append(w.runs, run{kind: codeSpan, text: source, style: s})
	w.text(w.markup("$"), s)
}

func (w *writer) image(n *content.Node, s style) {
	if w.plain || n.Ref == w.lastImage || s.inHeading {
		return
	}
	if address := w.address(n.Ref); address != "" {
		w.lastImage = n.Ref
		w.runs = append(w.runs, run{kind: image, text: n.Text, address: address, style: s})
	}
}

// superscript keeps 10<sup>3</sup> from reading as 103, and $29<sup>99</sup> as $2999.
func (w *writer) superscript(n *content.Node, s style) {
	raised := firstText(n)
	before := w.tail()
	whole := strings.TrimRight(before, "0123456789,")
	if whole == before || raised == "" || !unicode.IsDigit(firstRune(raised)) {
		return
	}
	if len(raised) == len("99") && (unicode.Is(unicode.Sc, lastRune(whole)) || n.InPrice()) {
		w.text(".", s)
	} else {
		w.text("^", s)
	}
}

// seam parts two elements that touch, where only a style sheet keeps their words apart.
func (w *writer) seam(left, right *content.Node, s style) {
	if s.code || len(w.runs) == 0 || left.Block || right.Block || right.Tag == atom.Sup || right.Tag == atom.Sub {
		return
	}
	before, after := lastRune(w.tail()), firstRune(firstText(right))
	controls := isControl(left.Tag) || isControl(right.Tag)
	endsWord := unicode.IsLetter(before) || unicode.IsDigit(before) || strings.ContainsRune(":%)!?", before)
	startsWord := unicode.IsUpper(after) && !unicode.IsUpper(before) || unicode.Is(unicode.Sc, after) ||
		unicode.IsDigit(after) && unicode.IsLower(before) || unicode.IsLetter(after) && unicode.IsDigit(before)
	// $29 and a raised 99 must not read as $2999.
	joinsAmounts := unicode.IsDigit(before) && unicode.IsDigit(after) && unicode.Is(unicode.Sc, lastRune(strings.TrimRight(w.tail(), "0123456789.,")))
	if joinsAmounts || endsWord && (startsWord || controls && (unicode.IsLetter(after) || unicode.IsDigit(after))) {
		w.text(" ", s)
	}
}

func isControl(tag atom.Atom) bool {
	return tag == atom.A || tag == atom.Button || tag == atom.Label || tag == atom.Time
}

// tail returns the end of the line so far.
func (w *writer) tail() string {
	var tail string
	for _, r := range w.runs[max(0, len(w.runs)-2):] {
		tail += r.text[max(0, len(r.text)-16):]
	}
	return tail
}

// firstText returns the first run of text in n.
func firstText(n *content.Node) string {
	for range maxNesting {
		if n.Tag == 0 {
			return n.Text
		}
		for c := range n.Children() {
			if c.HasText() {
				n = c
				break
			}
		}
	}
	return ""
}

// oneLine returns all that n holds as a single line.
func (w *writer) oneLine(n *content.Node, s style) string {
	w.flat = true
	w.children(n, s)
	line := w.render(w.runs, n.Tag == atom.Td || n.Tag == atom.Th)
	w.flat, w.runs = false, w.runs[:0]
	return line
}

// flatBlock adds a block to a line that cannot be broken.
func (w *writer) flatBlock(n *content.Node, s style) {
	w.text(" ", s)
	if n.Tag == atom.Li && len(w.runs) > 0 {
		w.text("• ", s)
	}
	inner := s
	inner.code = s.code || n.Tag == atom.Pre || n.Tag == atom.Math
	w.text(n.Text, inner)
	w.children(n, s)
	w.text(" ", s)
}

// address returns the absolute form of ref, or "" if it should not be linked.
func (w *writer) address(ref string) string {
	if w.plain || ref == "" || ref == "#" || w.spare <= 0 {
		return ""
	}
	u, err := w.page.Resolve(ref)
	if err != nil || !isLinkable(u) {
		return ""
	}
	address := u.String()
	w.spare -= len(address)
	return address
}

func isLinkable(u *url.URL) bool {
	switch u.Scheme {
	case "", "http", "https", "mailto", "tel":
		return true
	}
	return false
}

func firstRune(s string) rune {
	if s == "" {
		return ' '
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	if s == "" {
		return ' '
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}
