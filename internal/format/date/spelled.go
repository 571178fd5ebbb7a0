package date

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A spelling collects the parts of a date in whatever order they come.
type spelling struct {
	cursor
	moment
	parts     [3]part
	count     int
	hasClock  bool
	hasOffset bool
	hasZone   bool
	hasHalf   bool // AM or PM
}

// A part is a year, month or day, not yet known to be which.
type part struct {
	value  int
	digits int // 0 for a month's name
}

func parseSpelled(text string) (time.Time, bool) {
	s := spelling{cursor: cursor{text: text}}
	for !s.done() {
		if !s.step() {
			return time.Time{}, false
		}
	}
	if !s.order() {
		return time.Time{}, false
	}
	return s.time()
}

// step reads one number, word or mark.
func (s *spelling) step() (ok bool) {
	r, size := utf8.DecodeRuneInString(s.text[s.at:])
	switch {
	case s.digits() > 0:
		return s.numeral()
	case r == '+', r == '-' && s.offsetFollows():
		if s.hasOffset || !s.hasClock && s.count < 3 {
			return false
		}
		s.moment.offset, s.hasOffset = s.cursor.offset(true)
		return s.hasOffset
	case s.hasClock && (r == '(' && strings.HasSuffix(s.text, ")") || r == '[' && strings.HasSuffix(s.text, "]")):
		s.at = len(s.text) // the zone's long name
	case unicode.IsSpace(r), strings.ContainsRune("-/.,年月日년월일", r):
		s.at += size
	default:
		return s.word()
	}
	return true
}

// offsetFollows tells the "-" of a zone from one between the parts of a date.
func (s *spelling) offsetFollows() bool {
	if s.hasClock {
		return s.count == 3 || s.count == 2 && s.text[s.at-1] == ' '
	}
	// XML Schema lets a date have a zone but no time: 2024-03-09-05:00.
	return s.count == 3 && len(s.text)-s.at == len("-05:00") && s.text[s.at+3] == ':'
}

func (s *spelling) numeral() bool {
	n := s.digits()
	if n > 4 {
		return false
	}
	value := s.number(n)
	minute, isClock := s.pair(':')
	if !isClock {
		return s.addPart(part{value, n})
	}
	if s.hasClock || n > 2 {
		return false
	}
	s.hasClock, s.hour, s.minute = true, value, minute
	if second, ok := s.pair(':'); ok {
		s.second, s.nano = second, s.fraction()
	}
	return true
}

func (s *spelling) addPart(p part) bool {
	if s.count == len(s.parts) {
		return false
	}
	s.parts[s.count] = p
	s.count++
	return true
}

func (s *spelling) word() bool {
	rest := s.text[s.at:]
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLetter))]
	if len(rest) >= 3 && (strings.EqualFold(rest[:3], "a.m") || strings.EqualFold(rest[:3], "p.m")) {
		word = rest[:3]
	}
	s.at += len(word)
	lower := strings.ToLower(word)
	if word == "" || isFiller(lower) {
		return word != ""
	}
	if month := monthOf(lower); month > 0 {
		return s.addPart(part{value: month})
	}
	if lower == "am" || lower == "pm" || lower == "a.m" || lower == "p.m" {
		ok := s.hasClock && !s.hasHalf && s.hour <= 12
		if s.hasHalf, s.hour = true, s.hour%12; lower[0] == 'p' {
			s.hour += 12
		}
		return ok
	}
	hours, ok := zoneOf(word)
	if !ok || s.hasZone || !s.hasClock && s.count < 3 {
		return false
	}
	if s.hasZone = true; !s.hasOffset {
		s.moment.offset = hours * 3600
	}
	return true
}

// order decides which part is which, if only one answer is possible.
func (s *spelling) order() bool {
	a, b, c := s.parts[0], s.parts[1], s.parts[2]
	short := func(p part) bool { return p.digits == 1 || p.digits == 2 }
	var year, month, day part
	switch {
	case s.count == 2 && !s.hasClock && a.digits == 0 && b.digits == 4:
		year, month, day = b, a, part{1, 1}
	case s.count < 3:
		return false
	case a.digits == 4:
		year, month, day = a, b, c
	case b.digits == 0 && c.digits == 2: // RFC 822 and RFC 850
		year, month, day = part{value: 1969 + (c.value+31)%100}, b, a
	case c.digits != 4:
		return false
	case a.digits == 0, short(b) && b.value > 12:
		year, month, day = c, a, b
	case b.digits == 0, a.value > 12, a.value == b.value:
		year, month, day = c, b, a
	default:
		return false
	}
	s.year, s.month, s.day = year.value, month.value, day.value
	return short(day) && month.digits <= 2
}
