package price

import (
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/page"
)

const (
	maxShape = 96 // a longer run of digits is no amount
	maxJoin  = 32 // past this, a space or a tag ends the figure
	maxGap   = 16 // white-space characters between a number and its currency
)

// A figure is a run of digits and separators: one number, or several that only
// spaces or tags keep apart.
type figure struct {
	start, end int
	size       int // of the shape; past maxShape it has no readings
	shape      [maxShape]byte
	offsets    [maxShape]int // where in the text each byte of the shape is

	exponent      int // of a word such as 万 after the digits
	before, after mention
	cents         looseCents
}

// A scanner moves through the figures of a text.
type scanner struct {
	figure
	text    string
	edges   []page.Edge
	edge    int // a cursor in edges, which follows the offsets asked about
	claimed int // the end of the last currency found after a figure
	rand    bool
	scratch [2 * maxShape]byte

	done    <-chan struct{}
	pushed  int
	stopped bool
}

// next moves to the next figure and finds what stands around it.
func (s *scanner) next() bool {
	start := nextDigit(s.text, s.end)
	if start < 0 || s.stopped {
		return false
	}
	s.size, s.exponent = 0, 0
	leadingPoint := s.startsWithPoint(start)
	s.start, s.end = start, start
	if leadingPoint {
		s.start--
		s.push('.', s.start)
	}
	for s.digits(); !s.stopped && s.separator(); {
		s.digits()
	}
	s.raisedDigits()
	s.multiplier()
	s.findCurrencies()
	return !s.stopped
}

func nextDigit(text string, from int) int {
	for i := from; i < len(text); i++ {
		c := text[i]
		if isDigit(c) {
			return i
		}
		// Only these bytes start the digits of other scripts.
		if c >= 0xD9 && (c == 0xD9 || c == 0xDB || c == 0xE0 || c == 0xE1 || c == 0xEF) {
			if r, _ := utf8.DecodeRuneInString(text[i:]); digitOf(r) != 0 {
				return i
			}
		}
	}
	return -1
}

// startsWithPoint tells $.75 from No.75 and from an ellipsis.
func (s *scanner) startsWithPoint(digit int) bool {
	if digit == s.end || s.text[digit-1] != '.' {
		return false
	}
	r, size := utf8.DecodeLastRuneInString(s.text[:digit-1])
	if size > 0 && !unicode.IsSpace(r) && !isSymbol(r) {
		return false
	}
	// In "19 €.<b>25" and "€.1,299" the point ends a sentence or an abbreviation.
	n, end := s.countDigits(digit)
	return n <= 2 && !s.continues(end) && (digit-1 != s.claimed || size == 0)
}

func (s *scanner) push(c byte, offset int) {
	if s.size < maxShape {
		s.shape[s.size], s.offsets[s.size] = c, offset
	}
	s.size++
	if s.pushed++; s.pushed%1024 == 0 {
		select {
		case <-s.done:
			s.stopped = true
		default:
		}
	}
}

// bytes returns the shape, which is empty for a figure that is too long.
func (f *figure) bytes() []byte {
	if f.size > maxShape {
		return nil
	}
	return f.shape[:f.size]
}

func (s *scanner) runeAt(offset int) (rune, int) {
	if offset < len(s.text) && s.text[offset] < utf8.RuneSelf {
		return rune(s.text[offset]), 1
	}
	return utf8.DecodeRuneInString(s.text[offset:])
}

func (s *scanner) digitAt(offset int) (digit byte, size int) {
	r, size := s.runeAt(offset)
	return digitOf(r), size
}

// digits takes the digits up to the next tag.
func (s *scanner) digits() {
	for first := s.end; !s.stopped; {
		digit, size := s.digitAt(s.end)
		if digit == 0 || s.end > first && s.edgeAt(s.end) != 0 {
			return
		}
		s.push(digit, s.end)
		s.end += size
	}
}

// countDigits looks at the digits up to the next tag, and stops counting at 5.
func (s *scanner) countDigits(offset int) (n, end int) {
	for ; n < 5; n++ {
		digit, size := s.digitAt(offset)
		if digit == 0 || n > 0 && s.edgeAt(offset) != 0 {
			break
		}
		offset += size
	}
	return n, offset
}

// continues reports whether a point or comma at offset leads to more digits.
func (s *scanner) continues(offset int) bool {
	if offset == len(s.text) || s.text[offset] != '.' && s.text[offset] != ',' {
		return false
	}
	digit, _ := s.digitAt(offset + 1)
	return digit != 0
}

// separator takes what parts the figure's digits from more of them.
func (s *scanner) separator() bool {
	r, size := s.runeAt(s.end)
	c := separatorOf(r)
	switch {
	case digitOf(r) != 0:
		if c, size = s.edgeAt(s.end), 0; c == tagEdge && s.size > maxJoin {
			return false
		}
	case c == 0:
		return false
	case c == '.' || c == ',':
		if digit, _ := s.digitAt(s.end + size); digit == 0 {
			return false
		}
	default:
		if n, _ := s.countDigits(s.end + size); n != 3 || !s.canGroup(c) {
			return false
		}
	}
	s.push(c, s.end)
	s.end += size
	return true
}

// canGroup reports whether the digits so far can lead a group of three.
func (s *scanner) canGroup(c byte) bool {
	shape := s.bytes()
	if len(shape) == 0 || len(shape) > maxJoin {
		return false
	}
	n := trailingDigits(shape)
	first := len(shape) - n
	if first > 0 && sameSeparator(shape[first-1], c) {
		return true
	}
	startsNumber := first == 0 || shape[first-1] == tagEdge
	if n > 3 || shape[first] == '0' || !startsNumber {
		return false
	}
	// In "A4 199 €" and "24/7 199 €" the first digits belong to something else.
	if first == 0 && c == softSpace && s.start > 0 {
		attached := s.letterBefore(s.start) && s.currencyBefore(s.start).sign == nil
		inReference := s.joinedBefore(s.start, '/') || s.joinedBefore(s.start, ':') || s.text[s.start-1] == '#'
		return !attached && !inReference
	}
	return true
}

// joinedBefore reports whether a digit and then c stand directly before offset.
func (s *scanner) joinedBefore(offset int, c byte) bool {
	return offset >= 2 && s.text[offset-1] == c && isDigit(s.text[offset-2])
}

// raisedDigits takes the cents of 29⁹⁹.
func (s *scanner) raisedDigits() {
	for first := s.end; !s.stopped; {
		r, size := s.runeAt(s.end)
		digit := raisedDigitOf(r)
		if digit == 0 {
			return
		}
		if s.end == first {
			s.push(superscript, s.end)
		}
		s.push(digit, s.end)
		s.end += size
	}
}

// multiplier takes the word for ten thousand, or a hundred million, in 3万円,
// and then the rest of 1万2800円.
func (s *scanner) multiplier() {
	r, size := s.runeAt(s.end)
	switch r {
	case '千', '천':
		s.exponent = 3
	case '万', '萬', '만':
		s.exponent = 4
	case '億', '亿', '억':
		s.exponent = 8
	default:
		return
	}
	s.end += size
	rest, end := make([]byte, 0, 4), s.end
	for len(rest) <= s.exponent {
		if s.continues(end) && s.text[end] == ',' && len(rest) == 1 {
			end++
		}
		digit, size := s.digitAt(end)
		if digit == 0 {
			break
		}
		rest, end = append(rest, digit), end+size
	}
	if r, size := s.runeAt(end); len(rest) == 1 && (r == '千' || r == '천') {
		rest, end = append(rest, "000"...), end+size
	}
	restFits := s.exponent == 4 && len(rest) > 0 && len(rest) <= s.exponent
	if !restFits || !allDigits(s.bytes()) {
		return
	}
	for _, digit := range append([]byte("0000")[len(rest):], rest...) {
		s.push(digit, s.end)
	}
	s.exponent, s.end = 0, end
}

// edgeAt returns superscript or tagEdge if an inline tag is at offset, else 0.
func (s *scanner) edgeAt(offset int) byte {
	for s.edge > 0 && s.edges[s.edge-1].Offset >= offset {
		s.edge--
	}
	for s.edge < len(s.edges) && s.edges[s.edge].Offset < offset {
		s.edge++
	}
	var found byte
	for _, e := range s.edges[s.edge:] {
		if e.Offset != offset {
			break
		}
		if e.Superscript {
			return superscript
		}
		found = tagEdge
	}
	return found
}

// letterBefore reports whether a word runs up to offset, with no tag between.
func (s *scanner) letterBefore(offset int) bool {
	r, _ := utf8.DecodeLastRuneInString(s.text[:offset])
	return isWordLetter(r) && s.edgeAt(offset) == 0
}

// letterAt reports whether a word runs on from offset, with no tag between.
func (s *scanner) letterAt(offset int) bool {
	r, _ := s.runeAt(offset)
	return isWordLetter(r) && s.edgeAt(offset) == 0
}

// isWordLetter is false in the scripts that put no space after a word.
func isWordLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	spacedScript := r < 0xE00 || 0x10A0 <= r && r < 0x1100 || 0x1E00 <= r && r < 0x2000
	return spacedScript && (unicode.IsLetter(r) || unicode.IsMark(r))
}
