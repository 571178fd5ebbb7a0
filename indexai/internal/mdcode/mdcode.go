// Package mdcode tells the code in a Markdown text from the rest.
//
// Code is what CommonMark calls a fenced code block or a code span, inside block
// quotes and list items too. An indented block is not code here: an HTML page is
// mostly indented lines.
package mdcode

import (
	"context"
	"iter"
	"strings"
)

// A Span is a run of a text that is all code, delimiters included, or all not.
type Span struct {
	Start, End int
	Code       bool
}

// Split yields spans that cover text, in order, in linear time. It stops early if
// ctx ends.
func Split(ctx context.Context, text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		s := splitter{ctx: ctx, text: text, yield: yield, paragraph: -1}
		if strings.Contains(text, "`") || strings.Contains(text, "~~~") {
			s.blocks()
		}
		s.emit(len(text), false)
	}
}

const (
	maxContainers = 32
	quoteBlock    = 0
)

type splitter struct {
	ctx     context.Context
	text    string
	yield   func(Span) bool
	emitted int
	stopped bool

	containers []int  // the open blocks: quoteBlock, or a list item's indent
	paragraph  int    // start of the open one, or -1
	fence      string // the run that opened the open block
	fenceStart int
}

func (s *splitter) going() bool { return !s.stopped && s.ctx.Err() == nil }

func (s *splitter) emit(end int, code bool) {
	if end > s.emitted && s.going() {
		s.stopped = !s.yield(Span{s.emitted, end, code})
		s.emitted = end
	}
}

func (s *splitter) code(start, end int) {
	s.emit(start, false)
	s.emit(end, true)
}

func (s *splitter) blocks() {
	for start := 0; start < len(s.text) && s.going(); {
		end := len(s.text)
		if i := strings.IndexAny(s.text[start:], "\r\n"); i >= 0 {
			end = start + i
		}
		s.line(start, end)
		if start = end + 1; strings.HasPrefix(s.text[end:], "\r\n") {
			start++
		}
	}
	s.endParagraph(len(s.text))
	s.endFence(len(s.text))
}

func (s *splitter) line(start, end int) {
	l := line{rest: s.text[start:end]}
	l.skipSpace()
	kept := 0
	for kept < len(s.containers) && l.continues(s.containers[kept]) {
		kept++
	}
	if s.fence != "" && kept == len(s.containers) {
		if l.closes(s.fence) {
			s.endFence(end)
		}
		return
	}
	s.endFence(start)
	for kept < maxContainers {
		container, ok := l.opensContainer()
		if !ok {
			break
		}
		s.endParagraph(start)
		s.containers = append(s.containers[:kept], container)
		kept++
	}
	fence, alone := l.opensFence(), l.standsAlone()
	if fence == "" && !alone && s.paragraph >= 0 {
		return // a paragraph goes on, even without its containers' marks
	}
	s.endParagraph(start)
	s.containers = s.containers[:kept]
	switch {
	case fence != "":
		s.fence, s.fenceStart = fence, start
	case alone:
		s.codeSpans(start, end)
	default:
		s.paragraph = start
	}
}

func (s *splitter) endFence(end int) {
	if s.fence != "" {
		s.code(s.fenceStart, end)
		s.fence = ""
	}
}

func (s *splitter) endParagraph(end int) {
	if s.paragraph >= 0 {
		s.codeSpans(s.paragraph, end)
		s.paragraph = -1
	}
}

// codeSpans pairs each run of backticks with the next of the same length.
func (s *splitter) codeSpans(start, end int) {
	text := s.text[:end]
	last := map[int]int{} // where the last run of each length starts
	for at, n := nextRun(text, start); n > 0 && s.going(); at, n = nextRun(text, at+n) {
		last[n] = at
	}
	for at, n := nextRun(text, start); n > 0 && s.going(); at, n = nextRun(text, start) {
		before := text[start:at]
		if slashes := len(before) - len(strings.TrimRight(before, `\`)); slashes%2 == 1 {
			at, n = at+1, n-1
		}
		if start = at + n; n == 0 || last[n] < start {
			continue
		}
		for size := 0; size != n && s.going(); {
			start, size = nextRun(text, start)
			start += size
		}
		s.code(at, start)
	}
}

func nextRun(text string, from int) (at, n int) {
	i := strings.IndexByte(text[from:], '`')
	if i < 0 {
		return len(text), 0
	}
	return from + i, leading(text[from+i:], "`")
}

func leading(s, chars string) int { return len(s) - len(strings.TrimLeft(s, chars)) }

// A line is what is left of one after the marks of its containers.
type line struct {
	rest   string // starts with no space or tab
	column int    // of rest
	indent int    // columns before rest that no container has claimed
}

func (l *line) skipSpace() {
	for ; l.rest != "" && (l.rest[0] == ' ' || l.rest[0] == '\t'); l.rest = l.rest[1:] {
		width := 1
		if l.rest[0] == '\t' {
			width = 4 - l.column%4
		}
		l.column, l.indent = l.column+width, l.indent+width
	}
}

func (l *line) skipMark(size int) {
	l.rest, l.column, l.indent = l.rest[size:], l.column+size, 0
	l.skipSpace()
}

func (l *line) continues(container int) bool {
	switch {
	case container == quoteBlock && l.indent < 4 && strings.HasPrefix(l.rest, ">"):
		l.skipMark(1)
		l.indent = max(l.indent-1, 0)
	case container != quoteBlock && (l.rest == "" || l.indent >= container):
		l.indent = max(l.indent-container, 0)
	default:
		return false
	}
	return true
}

func (l *line) opensContainer() (container int, ok bool) {
	if l.continues(quoteBlock) {
		return quoteBlock, true
	}
	size, marks := leading(l.rest, "0123456789")+1, "-+*"
	if size > 1 {
		marks = ".)"
	}
	if l.indent >= 4 || size > min(10, len(l.rest)) || strings.IndexByte(marks, l.rest[size-1]) < 0 || !spaceOrEnd(l.rest[size:]) {
		return 0, false
	}
	container = l.indent + size
	l.skipMark(size)
	gap := l.indent
	if gap > 4 || l.rest == "" {
		gap = 1
	}
	l.indent = max(l.indent-gap, 0)
	return container + gap, true
}

func spaceOrEnd(s string) bool { return s == "" || s[0] == ' ' || s[0] == '\t' }

func (l *line) opensFence() string {
	ticks, tildes := leading(l.rest, "`"), leading(l.rest, "~")
	if l.indent >= 4 || tildes < 3 && (ticks < 3 || strings.Contains(l.rest[ticks:], "`")) {
		return ""
	}
	return l.rest[:ticks+tildes]
}

func (l *line) closes(fence string) bool {
	n := leading(l.rest, fence[:1])
	return l.indent < 4 && n >= len(fence) && strings.Trim(l.rest[n:], " \t") == ""
}

// standsAlone reports whether the line is blank, a heading or a rule.
func (l *line) standsAlone() bool {
	if l.rest == "" || l.indent >= 4 {
		return l.rest == ""
	}
	switch mark := l.rest[:1]; mark {
	case "#":
		n := leading(l.rest, mark)
		return n <= 6 && spaceOrEnd(l.rest[n:])
	case "-", "=", "*", "_":
		return strings.Trim(l.rest[leading(l.rest, mark):], " \t") == ""
	}
	return false
}
