package price

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A mention is a currency in the text. Its sign is nil if there is none.
type mention struct {
	sign       *sign
	start, end int
}

func (m mention) is(t trait) bool { return m.sign != nil && m.sign.traits&t != 0 }

// looseCents are two digits that stand apart from the figure and may be its
// cents: 29€99, "$29. 99", or 29 and 99 in boxes of their own.
type looseCents struct {
	digits  [2]byte
	end     int  // 0 if there are none
	marked  bool // they are the likelier reading
	certain bool // they can be nothing else
}

// How far apart two things stand.
const (
	touching = iota
	sameLine
	otherLine
)

func isGap(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	return unicode.IsSpace(r) || 0x200B <= r && r <= 0x200F || 0x202A <= r && r <= 0x202E || 0x2060 <= r && r <= 0x2069 ||
		r == '\u061C' || r == '\uFEFF'
}

// skipGap passes white space, and the direction marks of right-to-left prices.
func (s *scanner) skipGap(offset int) (end, distance int) {
	for range maxGap {
		r, size := s.runeAt(offset)
		if !isGap(r) {
			break
		}
		if offset, distance = offset+size, max(distance, sameLine); r == '\n' {
			distance = otherLine
		}
	}
	return offset, distance
}

func (s *scanner) skipGapBack(offset int) int {
	for range maxGap {
		r, size := utf8.DecodeLastRuneInString(s.text[:offset])
		if !isGap(r) {
			break
		}
		offset -= size
	}
	return offset
}

// skipDash passes the dash that stands for no cents: 19,- and 19.– and 19:-.
func (s *scanner) skipDash(offset int) int {
	if offset == len(s.text) || !strings.ContainsRune(".,:", rune(s.text[offset])) {
		return offset
	}
	mark, _ := s.skipGap(offset + 1)
	end := mark
	for range 2 {
		if r, size := s.runeAt(end); isDash(r) {
			end += size
		}
	}
	if end == mark {
		return offset
	}
	return end
}

func isDash(r rune) bool { return r == '-' || '‐' <= r && r <= '―' || r == '−' }

func (s *scanner) findCurrencies() {
	s.before = s.currencyBefore(s.start)
	s.after = s.currencyAfter(s.skipDash(s.end))
	if s.after.sign != nil && s.before.start < s.claimed {
		s.before = mention{} // the first € of "19 € 25 €" is the 19's
	}
	s.cents = s.findCents()
	if s.cents.certain {
		s.end = s.cents.end
	} else if s.after.sign != nil && s.leadsNext(s.after) {
		s.after = mention{}
	}
	if s.after.sign != nil {
		s.claimed = s.after.end
	}
}

// leadsNext reports whether the currency after the figure is rather the next
// number's, as in "Pack of 2 $19" and "€ 10 € 8".
func (s *scanner) leadsNext(m mention) bool {
	next, right := s.skipGap(m.end)
	_, left := s.skipGap(s.skipDash(s.end))
	if s.before.sign == &symbol && left == otherLine {
		return true
	}
	digit, _ := s.digitAt(next)
	return digit != 0 && m.is(leads) && (right < left || right == left && s.before.sign != nil)
}

func (s *scanner) findCents() looseCents {
	at, distance := s.skipGap(s.end)
	var c looseCents
	infix := s.after.sign == &symbol && s.before.sign == nil
	switch {
	case at == len(s.text) || s.exponent > 0:
		return c
	case infix:
		at, c.marked = s.after.end, true
	case s.text[at] == '.' || s.text[at] == ',':
		// In "$19. 14 days free" the point is more likely a full stop.
		digit, _ := s.digitAt(at + 1)
		at, c.marked = at+1, digit != 0 || distance != touching
	case distance == touching:
		return c
	}
	at, _ = s.skipGap(at)
	n, end := s.countDigits(at)
	twoDigits := n == 2 && !s.continues(end) && !strings.HasPrefix(s.text[end:], "%")
	if !twoDigits || !isInteger(s.lastPiece()) {
		return looseCents{}
	}
	closing := s.currencyAfter(end)
	// Exactly one currency goes with the two parts: "25€19€" is two prices.
	if infix && closing.sign != nil || !infix && s.before.sign == nil && closing.sign == nil {
		return looseCents{}
	}
	first, size := s.digitAt(at)
	second, _ := s.digitAt(at + size)
	c.digits, c.end = [2]byte{first, second}, end
	if infix {
		tight := distance == touching && at == s.after.end
		raised := s.edgeAt(s.end) == superscript || s.edgeAt(at) == superscript
		plain := s.edgeAt(s.end) == 0 && s.edgeAt(at) == 0 && s.text[s.after.start:s.after.end] == "€"
		c.certain = tight && (raised || plain)
		c.marked = c.certain
	} else if c.marked && s.before.sign == nil {
		s.after = closing
	}
	return c
}

// priceSpan returns the figure with its currency, if together they are a price.
func (s *scanner) priceSpan() (start, end int, ok bool) {
	before, after := s.before.sign != nil && s.suits(s.before), s.after.sign != nil && s.suits(s.after)
	if !before && !after || s.isPercentage() || s.isDateOrTime() {
		return 0, 0, false
	}
	start, end = s.start, s.skipDash(s.end)
	if s.cents.marked {
		end = max(end, s.cents.end)
	}
	if before {
		start = s.before.start
	}
	if after {
		end = max(end, s.after.end)
	}
	return start, end, true
}

// written returns a span of the text, with a point before each pair of cents
// that only a <sup> sets apart.
func (s *scanner) written(start, end int) string {
	shape := s.bytes()
	var pointed string
	for i, c := range shape {
		raisedPair := c == superscript && pieceEnd(shape, i+1) == i+3 && isDigit(s.text[s.offsets[i]])
		if raisedPair && isInteger(shape[bytes.LastIndexAny(shape[:i], "|^")+1:i]) {
			pointed += s.text[start:s.offsets[i]] + "."
			start = s.offsets[i]
		}
	}
	return pointed + s.text[start:end]
}

func (s *scanner) isPercentage() bool {
	at, distance := s.skipGap(s.end)
	r, _ := s.runeAt(at)
	return distance != otherLine && s.edgeAt(at) == 0 && (r == '%' || r == '％' || r == '٪' || r == '‰')
}

// isDateOrTime recognises the first or last part of 2024-05-12, 12/05/2024 or
// 10:30, and so of 555-010-0199 too.
func (s *scanner) isDateOrTime() bool {
	if !allDigits(s.bytes()) {
		return false
	}
	if s.joinedBefore(s.start, ':') && s.size == 2 || s.joinedAfter(s.end, ':') > 0 && s.size <= 2 {
		return true
	}
	for _, c := range [...]byte{'-', '/'} {
		if end := s.joinedAfter(s.end, c); end > 0 && s.joinedAfter(end, c) > 0 && s.before.sign != &symbol {
			return true
		}
		if s.joinedBefore(s.start, c) && s.after.sign != &symbol {
			middle := len(strings.TrimRight(s.text[:s.start-1], "0123456789"))
			if s.joinedBefore(middle, c) {
				return true
			}
		}
	}
	return false
}

// joinedAfter returns the end of the digits that follow c at offset, or 0.
func (s *scanner) joinedAfter(offset int, c byte) int {
	if offset < len(s.text) && s.text[offset] == c {
		if n, end := s.countDigits(offset + 1); n > 0 {
			return end
		}
	}
	return 0
}

// suits reports whether the figure looks enough like money for m's sign, which may
// also mean something else.
func (s *scanner) suits(m mention) bool {
	if m.sign == &symbol {
		return true
	}
	shape := s.bytes()
	d, isDecimal := asDecimal(shape)
	dashed := s.skipDash(s.end) > s.end
	hasCents := isDecimal && (len(d.fraction) == 2 || len(d.fraction) == 3 && m.is(hasThousandths)) ||
		dashed || len(shape) > 3 && shape[len(shape)-3] == superscript
	grouped := !allDigits(shape) && isInteger(shape)
	switch {
	case s.insideCode(m):
		return false
	case s.rand && m.sign.text == "R":
		return true
	case m.is(needsCents):
		hours := m.is(alsoWeekday) && !dashed && s.looksLikeHours(m)
		return hasCents && !hours
	case m.is(alsoWord):
		// 8.2 is a version, whatever the word before it.
		return hasCents || grouped || isDecimal && len(d.whole) > 1
	case m.is(alsoUnit):
		return hasCents || leadingDigits(shape) >= m.sign.minDigits || grouped
	case m.is(alsoYear):
		return len(shape) != 4 || !allDigits(shape) || !bytes.HasPrefix(shape, []byte("19")) && !bytes.HasPrefix(shape, []byte("20"))
	}
	return true
}

// insideCode recognises a reference such as X200USD, USD20X or SKU-USD20.
func (s *scanner) insideCode(m mention) bool {
	if !m.is(spelled) {
		return false
	}
	if m.start >= s.end {
		r, _ := utf8.DecodeLastRuneInString(s.text[:s.start])
		return 'A' <= r && r <= 'Z' && s.letterBefore(s.start) && s.before.sign == nil
	}
	hyphenated := m.start >= 2 && (s.text[m.start-1] == '-' || s.text[m.start-1] == '_') && s.letterBefore(m.start-1)
	if hyphenated && m.end == s.start {
		return true
	}
	r, size := s.runeAt(s.end)
	magnitude := strings.ContainsRune("KMB", r) && !s.letterAt(s.end+size)
	return 'A' <= r && r <= 'Z' && s.letterAt(s.end) && !magnitude && s.after.sign == nil
}

// looksLikeHours tells "Mo–Fr. 9.00 bis 17.00" from francs.
func (s *scanner) looksLikeHours(m mention) bool {
	previous, _ := utf8.DecodeLastRuneInString(s.text[:s.skipGapBack(min(m.start, s.start))])
	at, _ := s.skipGap(s.end)
	next, _ := s.runeAt(at)
	rest := s.text[at:]
	return isDash(previous) || isDash(next) || strings.HasPrefix(rest, "Uhr") || strings.HasPrefix(rest, "bis") || strings.HasPrefix(rest, "h ")
}

// negative reports whether a minus stands before the figure or its currency.
func (s *scanner) negative() bool {
	r, _ := utf8.DecodeLastRuneInString(s.text[:s.start])
	if !isDash(r) && s.before.sign != nil {
		r, _ = utf8.DecodeLastRuneInString(s.text[:s.before.start])
	}
	return isDash(r)
}
