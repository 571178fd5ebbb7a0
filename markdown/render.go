package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/mdsafe"
)

// render returns runs as one line. It changes them.
func (w *writer) render(runs []run, inCell bool) string {
	if w.plain {
		var b strings.Builder
		for _, r := range runs {
			b.WriteString(r.text)
		}
		return strings.TrimSpace(collapse(b.String()))
	}
	placeLinks(runs)
	l := &w.scratch
	*l = line{out: l.out[:0], held: l.held[:0], inCell: inCell}
	l.links(merged(runs))
	text := strings.TrimSpace(string(l.out))
	if inCell || len(runs) > 0 && runs[0].inHeading {
		return text
	}
	return mdsafe.LineStart(text)
}

// placeLinks takes each link off the runs that should not carry it.
func placeLinks(runs []run) {
	var used []*link
	for i := range runs {
		r := &runs[i]
		if r.link == nil {
			continue
		}
		if r.link.written || r.link.wantsHeading && !r.inHeading || r.kind == image && r.link.hasText {
			r.link = nil
		} else if r.kind == image || strings.TrimSpace(r.text) != "" {
			used = append(used, r.link)
		}
	}
	for _, l := range used {
		l.written = true
	}
}

// merged joins the neighbours of one style, so that text is escaped as it will be read.
func merged(runs []run) []run {
	out := runs[:0]
	for i := 0; i < len(runs); {
		r := runs[i]
		end := i + 1
		for end < len(runs) && r.kind != image && runs[end].kind == r.kind && runs[end].marks == r.marks && runs[end].link == r.link {
			end++
		}
		if end > i+1 {
			var b strings.Builder
			for _, part := range runs[i:end] {
				b.WriteString(part.text)
			}
			r.text = b.String()
		}
		if r.text = collapse(r.text); r.text == " " && r.kind == codeSpan {
			r.kind = words
		}
		if r.text != "" || r.kind == image {
			out = append(out, r)
		}
		i = end
	}
	return out
}

// A line is Markdown being written. Text is held back until a mark follows it, so
// that pieces which are harmless apart cannot join into markup.
type line struct {
	out    []byte
	inCell bool
	held   []byte
	// heldCode reports that the held text is a code span.
	heldCode bool
	// closedAt is the length of out when a mark was last closed.
	closedAt int
}

func (l *line) links(runs []run) {
	for start, end := 0, 0; start < len(runs); start = end {
		target := runs[start].link
		for end < len(runs) && runs[end].link == target {
			end++
		}
		group := runs[start:end]
		// At the start of a line, "[`a]: b`](c)" would define a link and show nothing.
		defines := len(l.out) == 0 && slices.ContainsFunc(group, func(r run) bool { return r.kind == codeSpan && strings.Contains(r.text, "]") })
		if target == nil || isBlank(group) || defines {
			l.emphasis(group, struck, ' ')
			continue
		}
		l.wrap(group, "[", "]("+mdsafe.Destination(target.address)+")", func() { l.emphasis(group, struck, ' ') })
	}
	l.mark("")
}

// emphasis writes runs with the marks from m inwards. A mark that would not be read
// as one where it stands is left out. next is the character after the runs.
func (l *line) emphasis(runs []run, m marks, next rune) {
	if m > italic {
		for _, r := range runs {
			l.run(r)
		}
		return
	}
	delimiter := [...]string{struck: "~~", bold: "**", italic: "*"}[m]
	for start, end := 0, 0; start < len(runs); start = end {
		marked := runs[start].marks&m != 0
		for end < len(runs) && (runs[end].marks&m != 0) == marked {
			end++
		}
		group, after := runs[start:end], next
		if end < len(runs) {
			after = runs[end].first()
		}
		if !marked || isBlank(group) || !l.canEmphasize(group, after) {
			l.emphasis(group, m<<1, after)
			continue
		}
		l.wrap(group, delimiter, delimiter, func() { l.emphasis(group, m<<1, ' ') })
	}
}

// canEmphasize reports whether marks around runs would stand between words. Elsewhere,
// whether they count depends on the punctuation beside them.
func (l *line) canEmphasize(runs []run, after rune) bool {
	before := lastRune(string(l.held[max(0, len(l.held)-utf8.UTFMax):]))
	touchesMark := l.heldCode || len(l.held) == 0 && l.closedAt > 0 && l.closedAt == len(l.out)
	startsWord := runs[0].first() == ' ' || strings.ContainsRune(" (“‘", before) && !touchesMark
	last := runs[len(runs)-1]
	endsWord := last.kind != image && strings.HasSuffix(last.text, " ") || strings.ContainsRune(" .,:;!?)”’", after)
	return startsWord && endsWord
}

func (r run) first() rune {
	if r.kind == image || r.kind == codeSpan && firstRune(r.text) != ' ' {
		return '`'
	}
	return firstRune(r.text)
}

// wrap writes runs between two marks, and the spaces at their edges outside them.
func (l *line) wrap(runs []run, open, closing string, inner func()) {
	leading, trailing := false, false
	for i := range runs {
		if r := &runs[i]; r.kind != image && strings.HasPrefix(r.text, " ") {
			r.text, leading = r.text[1:], true
		}
		if runs[i].text != "" || runs[i].kind == image {
			break
		}
	}
	for i := len(runs) - 1; i >= 0; i-- {
		if r := &runs[i]; r.kind != image && strings.HasSuffix(r.text, " ") {
			r.text, trailing = r.text[:len(r.text)-1], true
		}
		if runs[i].text != "" || runs[i].kind == image {
			break
		}
	}
	if leading {
		l.hold(" ", false)
	}
	l.mark(open)
	inner()
	l.mark(closing)
	if open == closing {
		l.closedAt = len(l.out)
	}
	if trailing {
		l.hold(" ", false)
	}
}

func (l *line) run(r run) {
	switch r.kind {
	case image:
		l.mark("![" + mdsafe.Inline(strings.TrimSpace(r.text)) + "](" + mdsafe.Destination(r.address) + ")")
	case codeSpan:
		code := strings.TrimSpace(r.text)
		l.hold(r.text[:max(strings.Index(r.text, code), 0)], false)
		l.hold(code, true)
		if code != "" && strings.HasSuffix(r.text, " ") {
			l.hold(" ", false)
		}
	default:
		l.hold(r.text, false)
	}
}

func (l *line) hold(text string, code bool) {
	if text == "" {
		return
	}
	if code != l.heldCode {
		l.mark("")
	}
	if len(l.held) > 0 && l.held[len(l.held)-1] == ' ' {
		text = strings.TrimPrefix(text, " ")
	}
	l.held, l.heldCode = append(l.held, text...), code
}

// mark writes the held text, and then a mark.
func (l *line) mark(mark string) {
	switch text := string(l.held); {
	case l.heldCode:
		l.out = append(l.out, mdsafe.Code(text, l.inCell)...)
	case mark == "[" && strings.HasSuffix(text, "!"): // or the link would be an image
		l.out = append(append(l.out, mdsafe.Inline(text[:len(text)-1])...), `\!`...)
	case mark == "~~" && strings.HasSuffix(text, "~"): // some readers count an escaped one in
		l.out = append(append(l.out, mdsafe.Inline(text[:len(text)-1])...), "&#126;"...)
	default:
		l.out = append(l.out, mdsafe.Inline(text)...)
	}
	l.out, l.held, l.heldCode = append(l.out, mark...), l.held[:0], false
}

func isBlank(runs []run) bool {
	for _, r := range runs {
		if r.kind == image || strings.TrimSpace(r.text) != "" {
			return false
		}
	}
	return true
}

// collapse turns each stretch of white space into one space, and drops what does not print.
func collapse(text string) string {
	clean := true
	for i := 0; i < len(text) && clean; i++ {
		c := text[i]
		clean = c > ' ' && c < unicode.MaxASCII || c == ' ' && (i == 0 || text[i-1] != ' ')
	}
	if clean {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	spaced := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			if !spaced {
				b.WriteByte(' ')
			}
			spaced = true
		case !isInvisible(r):
			b.WriteRune(r)
			spaced = false
		}
	}
	return b.String()
}

// printable drops from code what does not print, and keeps its white space.
func printable(code string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && isInvisible(r) {
			return -1
		}
		return r
	}, code)
}

// isInvisible reports whether r could steer a terminal, reorder text or split a word unseen.
func isInvisible(r rune) bool {
	const softHyphen, zeroWidthSpace, byteOrderMark = '\u00ad', '\u200b', '\ufeff'
	return unicode.IsControl(r) || r > unicode.MaxASCII && (r == softHyphen || r == zeroWidthSpace || r == byteOrderMark || unicode.Is(unicode.Bidi_Control, r))
}
