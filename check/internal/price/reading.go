package price

import (
	"bytes"
	"strings"
	"unicode"
)

// A visitor receives one reading, valid only during the call, and its offset.
type visitor func(amount []byte, offset int)

// read visits the readings of the current figure, the likeliest first.
func (s *scanner) read(visit visitor) {
	shape := s.bytes()
	if len(shape) == 0 {
		return
	}
	if s.cents.marked {
		s.readLooseCents(visit)
	}
	if s.cents.certain {
		return
	}
	pieces := 0
	for start := 0; start < len(shape); pieces++ {
		start = s.readPiece(start, visit) + 1
	}
	// A reader does not see tags, so <b>1</b>299 is also 1299.
	if pieces > 1 && bytes.IndexByte(shape, superscript) < 0 {
		var buffer [maxShape]byte
		joined := buffer[:0]
		for _, c := range shape {
			if c != tagEdge {
				joined = append(joined, c)
			}
		}
		s.readNumber(joined, s.start, visit)
	}
	if !s.cents.marked {
		s.readLooseCents(visit)
	}
}

// pieceEnd returns where the next tag parts the shape.
func pieceEnd(shape []byte, start int) int {
	for start < len(shape) && shape[start] != tagEdge && shape[start] != superscript {
		start++
	}
	return start
}

// readPiece reads the shape from start to the next tag, with any superscript,
// and returns where that ends.
func (s *scanner) readPiece(start int, visit visitor) int {
	shape := s.bytes()
	end := pieceEnd(shape, start)
	piece, offset := shape[start:end], s.offsets[start]
	if end == len(shape) {
		s.readList(start, end, visit)
		return end
	}
	nextEnd := pieceEnd(shape, end+1)
	next := shape[end+1 : nextEnd]
	hasCents := len(next) == 2 && isInteger(piece)
	switch {
	case shape[end] == tagEdge:
		// <s>25</s><b>19</b> is two prices, and <b>29</b><i>99</i> is one.
		s.readList(start, end, visit)
		if hasCents {
			s.emit(decimal{piece, next}, offset, visit)
		}
		return end
	case hasCents:
		s.emit(decimal{piece, next}, offset, visit)
	default:
		// A footnote, or the thousandths of a dinar, or an old price set small.
		s.readList(start, end, visit)
		if len(next) == 3 && allDigits(next) && isInteger(piece) {
			s.emit(decimal{piece, next}, offset, visit)
		}
		if len(next) > 1 {
			s.readList(end+1, nextEnd, visit)
		}
	}
	return nextEnd
}

// readList reads a part of the shape that no tag divides: one number, numbers
// that may be neighbours, or a list with commas and no spaces.
func (s *scanner) readList(start, end int, visit visitor) {
	piece := s.shape[start:end]
	valid := s.readNumber(piece, s.offsets[start], visit)
	switch {
	case bytes.IndexByte(piece, softSpace) >= 0:
		s.readNeighbours(start, end, valid, visit)
	case !valid && bytes.IndexByte(piece, ',') >= 0:
		for item := range bytes.SplitSeq(piece, []byte{','}) {
			s.readNumber(item, s.offsets[min(start, end-1)], visit)
			start += len(item) + 1
		}
	}
}

// readNeighbours reads the parts of a number grouped by plain spaces, where
// they could well be numbers of their own: "$19 100 GB", "Phone 15 999 €". In
// "1 299 €" and "from 12 299 €" they could not.
func (s *scanner) readNeighbours(start, end int, valid bool, visit visitor) {
	piece := s.shape[start:end]
	before, after := s.before.sign != nil, s.after.sign != nil
	long := bytes.IndexByte(piece, softSpace) > 1
	all := before && after || !before && !after && long
	head := before && s.wordFollows()
	tail := !before && long && s.namePrecedes()
	for at := start; at < end; {
		stop := at + 1
		for stop < end && (s.shape[stop] != softSpace || s.shape[stop+1] == '0') {
			stop++
		}
		first, last := at == start, stop == end
		if !valid || all || first && head || last && tail {
			s.readNumber(s.shape[at:stop], s.offsets[at], visit)
		}
		at = stop + 1
	}
}

func (s *scanner) wordFollows() bool {
	return s.end < len(s.text) && s.letterAt(s.end+1) && s.text[s.end] == ' '
}

// namePrecedes reports whether the word before the figure has a capital, so
// that the figure's first digits may be part of a name.
func (s *scanner) namePrecedes() bool {
	const longestName = 24
	line := s.text[max(s.start-longestName, 0):s.start]
	line, spaced := strings.CutSuffix(line, " ")
	word := line[len(strings.TrimRightFunc(line, unicode.IsLetter)):]
	return spaced && strings.ContainsFunc(word, unicode.IsUpper)
}

// readNumber reads one number, and reports whether it is well formed.
func (s *scanner) readNumber(shape []byte, offset int, visit visitor) bool {
	// The 00 of 10:00 and the 007 of a code are no amounts, but $05 is.
	if len(shape) > 1 && shape[0] == '0' && isDigit(shape[1]) && s.before.sign == nil && s.after.sign == nil {
		return true
	}
	integer := isInteger(shape)
	d, isDecimal := asDecimal(shape)
	thousandths := s.before.is(hasThousandths) || s.after.is(hasThousandths)
	if integer && isDecimal && !thousandths {
		// 1.299 is either, but nobody writes 19 as 19.000, nor 1.5 as 1,500.
		isDecimal = d.fraction[2] != '0' || shape[len(d.whole)] == '.' && string(d.fraction) != "000"
	}
	if isDecimal && thousandths {
		s.emit(d, offset, visit)
	}
	if integer {
		s.emit(decimal{whole: shape}, offset, visit)
	}
	if isDecimal && !thousandths {
		s.emit(d, offset, visit)
	}
	return integer || isDecimal
}

func (s *scanner) readLooseCents(visit visitor) {
	if s.cents.end > 0 {
		s.emit(decimal{s.lastPiece(), s.cents.digits[:]}, s.offsets[s.size-len(s.lastPiece())], visit)
	}
}

func (s *scanner) lastPiece() []byte {
	shape := s.bytes()
	return shape[bytes.LastIndexByte(shape, tagEdge)+1:]
}

func (s *scanner) emit(d decimal, offset int, visit visitor) {
	visit(d.scaled(s.exponent).append(s.scratch[:0]), offset)
}
