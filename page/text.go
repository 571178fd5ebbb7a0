package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/page/internal/words"
)

// A gap is what separates text from the text before it.
type gap uint8

const (
	noGap gap = iota
	wordGap
	blockGap
)

// A textBuffer is text being put together, with white space collapsed.
type textBuffer struct {
	text []byte
	gap  gap // owed before whatever comes next
}

func (p *textBuffer) separate(g gap) { p.gap = max(p.gap, g) }

// add appends a piece, and reports whether it fitted within most bytes.
func (p *textBuffer) add(piece []byte, most int) bool {
	if len(p.text)+len(piece) >= most {
		return false
	}
	p.text = grown(p.text, len(piece)+1, most)
	if p.gap != noGap && len(p.text) > 0 {
		p.text = append(p.text, "  \n"[p.gap])
	}
	p.text, p.gap = append(p.text, piece...), noGap
	return true
}

// A span is a stretch of some text. Nested links and headings share their text, so
// nesting costs nothing.
type span struct{ start, end int32 }

func (p *textBuffer) here() span { return span{int32(len(p.text)), int32(len(p.text))} }

// extend adds a piece to the caption s, unless that is long enough already.
func (p *textBuffer) extend(s *span, piece []byte, most int) bool {
	if len(p.text)-int(s.start) > maxCaption {
		return true
	}
	fitted := p.add(clip(piece, maxCaption), most)
	s.end = int32(len(p.text))
	return fitted
}

func (s span) in(text string) string {
	return strings.TrimSuffix(clip(strings.TrimPrefix(text[s.start:s.end], " "), maxCaption), " ")
}

// clip cuts UTF-8 to at most n bytes, between two characters.
func clip[T string | []byte](text T, n int) T {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// inlineState is what has happened since the last visible text.
type inlineState struct {
	edge        bool // an inline element has opened or closed
	superscript bool // a <sup> has opened
	words       words.Counter
}

// textEdge notes that an element opens or closes in the text.
func (r *reader) textEdge(e *element, opens bool) {
	if e.traits&block != 0 {
		r.separateCaptions()
	}
	switch {
	case e.traits&endsBlock != 0:
		r.visible.separate(blockGap)
	case e.in.has(hidden):
	case e.traits&block != 0:
		r.visible.separate(blockGap)
	case e.kind.atom == atom.Sup:
		r.inline.edge, r.inline.superscript = true, opens
	case e.kind.atom != atom.Wbr:
		r.inline.edge = true
	}
}

// write adds the text at an offset in the source to all that it is part of.
func (r *reader) write(in setting, text string, offset int, literal bool) {
	if in.has(notText) || in.has(hidden) && !in.captioned() {
		return
	}
	for end := offset + len(text); text != ""; {
		if htmlscan.IsSpace(text[0]) {
			r.space(in)
			n := 1
			for n < len(text) && n < 1<<15 && htmlscan.IsSpace(text[n]) {
				n++
			}
			text = text[n:]
		}
		// A line at a time, so that LineAt can tell them apart.
		line, _, _ := strings.Cut(htmlscan.Piece(text), r.newline)
		r.writeLine(in, line, end-len(text), literal)
		text = text[len(line):]
		if literal && r.ctx.Err() != nil { // only literal text can be long: the scanner splits the rest
			return
		}
	}
}

func (r *reader) writeLine(in setting, line string, offset int, literal bool) {
	if line == "" {
		return
	}
	piece, before, after := r.collapseEdges(line, literal)
	if before {
		r.space(in)
	}
	if len(piece) > 0 {
		if !in.has(hidden) {
			r.show(in, piece, offset)
		}
		r.caption(in, piece)
	}
	if after {
		r.space(in)
	}
}

func (r *reader) space(in setting) {
	if !in.has(hidden) {
		r.visible.separate(wordGap)
	}
	r.separateCaptions()
}

func (r *reader) separateCaptions() {
	r.linkText.separate(wordGap)
	r.headingText.separate(wordGap)
}

// show adds a piece to the visible text.
func (r *reader) show(in setting, piece []byte, offset int) {
	p, v := r.page, &r.visible
	start := len(v.text)
	joined := start > 0 && v.gap == noGap
	if r.inline.edge && joined && touchesWord(v.text, piece) {
		e := edge(start << 1)
		if r.inline.superscript {
			e++
		}
		add(p, &r.edges, e, edgeLimit)
	}
	r.inline.edge, r.inline.superscript = false, false
	if !v.add(piece, textLimit.most) {
		p.hit(textLimit.phrase)
		return
	}
	n := r.inline.words.Add(v.text[start:])
	p.words += n
	if in.has(noscript) {
		p.noscriptWords += n
	}
	shown := span{int32(len(v.text) - len(piece)), int32(len(v.text))}
	r.markStretches(in, shown, int32(start))
	r.markLine(lineMark{offset: shown.start, line: int32(r.lineOf(offset))})
}

func (r *reader) markLine(mark lineMark) {
	if n := len(r.lines); n > 0 {
		const sample = 256 // bytes of text
		last := r.lines[n-1]
		tooDense := n >= maxLineMarks && mark.offset-last.offset < sample
		if last.line == mark.line || tooDense {
			return
		}
	}
	r.lines = append(r.lines, mark)
}

func touchesWord(before, after []byte) bool {
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRune(after)
	return unicode.IsLetter(last) || unicode.IsDigit(last) || unicode.IsLetter(first) || unicode.IsDigit(first)
}

// caption adds a piece to the link and the heading that it is in. A visible
// heading leaves out what is hidden.
func (r *reader) caption(in setting, piece []byte) {
	if in.link != 0 && !r.linkText.extend(&r.links[in.link-1].text, piece, linkTextLimit.most) {
		r.page.hit(linkTextLimit.phrase)
	}
	if in.heading == 0 || in.has(hidden) && in.has(inHeading) || in.link != 0 && isPermalinkSign(piece) {
		return
	}
	if !r.headingText.extend(&r.headings[in.heading-1].text, piece, headingTextLimit.most) {
		r.page.hit(headingTextLimit.phrase)
	}
}

// isPermalinkSign reports whether the text of a link in a heading is only the mark
// that generators of manuals put there. Some use a blank or a font's private glyph.
func isPermalinkSign(piece []byte) bool {
	sign, size := utf8.DecodeRune(piece)
	return size == len(piece) && (strings.ContainsRune("¶#§🔗⚓\u200b", sign) || unicode.Is(unicode.Co, sign))
}

// describe adds an attribute of the current tag to the captions that it is in,
// as words of their own.
func (r *reader) describe(in setting, attr string) {
	if in.has(notText) || !in.captioned() {
		return
	}
	if piece := r.collapse(htmlscan.Piece(r.scan.Attr(attr)), true); len(piece) > 0 {
		r.separateCaptions()
		r.caption(in, piece)
		r.separateCaptions()
	}
}

// collapse returns text with references decoded, unless it is literal, and with
// white space collapsed and trimmed. The result is valid until the next call.
func (r *reader) collapse(text string, literal bool) []byte {
	piece, _, _ := r.collapseEdges(text, literal)
	return piece
}

// collapseEdges is collapse, and tells where white space was trimmed.
func (r *reader) collapseEdges(text string, literal bool) (piece []byte, before, after bool) {
	r.piece = appendCollapsed(r.piece[:0], text, literal)
	piece = r.piece
	if before = len(piece) > 0 && piece[0] == ' '; before {
		piece = piece[1:]
	}
	if after = len(piece) > 0 && piece[len(piece)-1] == ' '; after {
		piece = piece[:len(piece)-1]
	}
	return piece, before, after
}

// care weighs the bytes that may start white space, a reference or a NUL. A lone space
// needs none, so only two bytes that weigh 2 together stop the copying. That spares a
// branch a word.
var care = [256]uint8{
	' ': 1, 0: 2, '\t': 2, '\n': 2, '\v': 2, '\f': 2, '\r': 2, '&': 2, 0xC2: 2, 0xE1: 2, 0xE2: 2, 0xE3: 2,
}

func appendCollapsed(dst []byte, text string, literal bool) []byte {
	done := 0
	for i := 0; i < len(text); {
		var last uint8
		if i == done { // dst may end in a space
			last = 1
		}
		for ; i < len(text) && last+care[text[i]] < 2; i++ {
			last = care[text[i]]
		}
		if i == len(text) {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		isSpace := unicode.IsSpace(r)
		if !isSpace && r != 0 && (r != '&' || literal) {
			i += size
			continue
		}
		dst = append(dst, text[done:i]...)
		switch {
		case r == '&':
			var decoded string
			decoded, size = htmlscan.Reference(text[i:])
			dst = appendCollapsed(dst, decoded, true)
		case isSpace && (len(dst) == 0 || dst[len(dst)-1] != ' '):
			dst = append(dst, ' ')
		}
		i += size
		done = i
	}
	return append(dst, text[done:]...)
}
