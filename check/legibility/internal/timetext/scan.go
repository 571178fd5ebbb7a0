package timetext

import (
	"context"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	none kind = iota

	weekday      // Monday
	shortDay     // Mon, or another name for a day that is also a common word
	recurringDay // Mondays, Monday to Friday, every Monday
	month        // November
	capitalMonth // May: a month only with its capital
	every        // every
	opening      // open, hours
	event        // workshop
	register     // register
	deadline     // deadline: enough with a day near it
	offer        // sale: needs an end word and a day
	until        // until, ends
	by           // by, before
	untilAfter   // an "until" that follows its day
	calledOff    // cancelled
	stamp        // updated
	looseDate    // tomorrow, November 2026, 30/11: a day only after an end word
	masked       // "in the event of": a phrase that hides a shorter term

	calendarDate // 7 November
	clock        // 9:00, 9am
	clockRange   // 9:00 to 17:00
	bareRange    // 9-12
	allDay       // 24 hours
)

func (k kind) isOneDay() bool { return k == weekday || k == shortDay }

func (k kind) isDay() bool { return k.isOneDay() || k == recurringDay }

type token struct {
	kind       kind
	joined     bool // "to" or a dash stands before it
	start, end int
	line       int
}

// A scanner yields the known words, dates and times of a text.
type scanner struct {
	text    string
	lexicon *lexicon
	at      int
	line    int
	lastEnd int
	pollAt  int // where to look at the context next
}

// next returns the next token, whose kind is none at the end of the text.
func (s *scanner) next(ctx context.Context) token {
	const pollBytes = 64 << 10
	for text := s.text; s.at < len(text); {
		if s.at >= s.pollAt {
			if ctx.Err() != nil {
				break
			}
			s.pollAt = s.at + pollBytes
		}
		start := s.lexicon.skipPlain(text[:min(s.pollAt, len(text))], s.at)
		if s.at = start; start == len(text) {
			break
		}
		c, size := rune(text[start]), 1
		if c >= utf8.RuneSelf {
			c, size = utf8.DecodeRuneInString(text[start:])
		}
		var k kind
		var end int
		switch {
		case c <= ' ':
			if s.at++; c == '\n' {
				s.line++
			}
			continue
		case digitValue(c) >= 0:
			k, end = s.numeric(start)
		default:
			k, end = s.word(start)
		}
		switch {
		case k != none:
			t := token{kind: k, start: start, end: end, line: s.line}
			t.joined = k.isDay() && s.lastEnd > 0 && s.skipSpace(s.rangeWord(s.lastEnd)) == start
			s.at, s.lastEnd = end, end
			return t
		case end > start:
			s.at = end
		case isSpacedLetter(c):
			s.at = wordEnd(text, start+size)
		default:
			s.at += size
		}
	}
	return token{}
}

// word reads the term at start. A month is a token only as part of a date.
func (s *scanner) word(start int) (kind, int) {
	k, end := s.lexicon.match(s.text, start)
	if k == month || k == capitalMonth {
		return s.monthFirst(start, end, k)
	}
	return k, end
}

// wordEnd returns the end of the letters and digits at i.
func wordEnd(text string, i int) int {
	for i < len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			if (c|0x20)-'a' >= 26 && !isDigit(c) {
				break
			}
			i++
		} else if r, size := utf8.DecodeRuneInString(text[i:]); isSpacedLetter(r) {
			i += size
		} else {
			break
		}
	}
	return i
}

// letterAt reports whether a word of a script with spaces goes on at i.
func letterAt(text string, i int) bool {
	r, _ := utf8.DecodeRuneInString(text[i:])
	return isSpacedLetter(r)
}

// isSpacedLetter reports whether r is a letter of a script in which a term must
// be a word of its own. Korean is not one, since its particles attach.
func isSpacedLetter(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return uint32(r|0x20)-'a' < 26
	case r < 0x530: // Latin, combining marks, Greek, Cyrillic
		return r >= 0xC0 && r != '×' && r != '÷'
	case r >= 0x621 && r <= 0x65F: // Arabic
		return true
	}
	return r < 0x2000 && unicode.IsLetter(r)
}

func isDigit(c byte) bool { return c-'0' < 10 }

// digitValue reads ASCII, Arabic-Indic and full-width digits, and is -1 otherwise.
func digitValue(r rune) int {
	switch {
	case r <= '9':
		return max(int(r-'0'), -1)
	case r >= '٠' && r <= '٩':
		return int(r - '٠')
	case r >= '０' && r <= '９':
		return int(r - '０')
	}
	return -1
}
