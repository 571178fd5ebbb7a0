package timetext

import (
	"strings"
	"unicode/utf8"
)

// A number is a run of digits. Only one of up to four has a value.
type number struct{ value, digits, end int }

func (n number) between(low, high int) bool {
	return n.digits > 0 && n.digits <= 2 && n.value >= low && n.value <= high
}

func (n number) isYear() bool { return n.digits == 4 && n.value >= 1900 && n.value < 2200 }

// number reads at most five digits, which is enough to tell that there are too many.
func (s *scanner) number(i int) number {
	n := number{end: i}
	for n.digits < 5 {
		r, size := utf8.DecodeRuneInString(s.text[n.end:])
		digit := digitValue(r)
		if digit < 0 {
			break
		}
		n = number{n.value*10 + digit, n.digits + 1, n.end + size}
	}
	return n
}

// numeric reads the date or time that starts with a digit. If there is none it
// returns the end of the whole figure, so that no part of 1,299.50 is read alone.
func (s *scanner) numeric(start int) (kind, int) {
	n := s.number(start)
	if n.between(0, 31) || n.isYear() {
		if k, end := s.dateOrTime(start, n); k != none {
			return k, end
		}
	}
	for n.digits > 0 {
		start = n.end
		n = s.number(s.skip(start, ".", ",", "-", "/", ":"))
	}
	return none, start
}

func (s *scanner) dateOrTime(start int, n number) (kind, int) {
	if end := s.dayFirst(n); end > 0 {
		return calendarDate, end
	}
	if k, end := s.figureDate(n); k != none {
		return k, end
	}
	if n.between(24, 24) {
		i := s.skip(n.end, " ", "-")
		if end := s.skipFolded(i, "hours", "hrs", "hr"); end > i {
			return allDay, end
		}
	}
	return s.hours(start)
}

// dayFirst returns the end of "7 November", "7th of Nov 2026", "7–8 November" or
// "11月7日", or 0.
func (s *scanner) dayFirst(day number) int {
	if !day.between(1, 31) {
		return 0
	}
	if i := s.skip(day.end, "月", "월"); i > day.end {
		second := s.number(s.skipSpace(i))
		if end := s.skip(second.end, "日", "일", "号", "號"); day.value <= 12 && second.between(1, 31) && end > second.end {
			return end
		}
		return 0
	}
	i := s.ordinal(day.end)
	if next := s.rangeWord(i); next > i {
		if last := s.number(s.skipSpace(next)); last.between(1, 31) {
			i = s.ordinal(last.end)
		}
	}
	i = s.skip(s.skip(i, " ", "-"), "of ", "de ")
	if k, end := s.lexicon.match(s.text, i); k == month || k == capitalMonth && s.capitalAt(i) {
		return s.year(end)
	}
	return 0
}

// monthFirst reads "November 7", "Nov. 7th, 2026" or "November 2026".
func (s *scanner) monthFirst(start, end int, k kind) (kind, int) {
	if k == capitalMonth && !s.capitalAt(start) {
		return none, end
	}
	n := s.number(s.skip(s.skipSpace(s.skip(end, ".")), "the ", "de "))
	if n.isYear() {
		return looseDate, n.end
	}
	i := s.ordinal(n.end)
	partOfFigure := s.number(s.skip(n.end, ":", ".", ",")).between(0, 99) // as in "May 9:30"
	if !n.between(1, 31) || letterAt(s.text, i) || partOfFigure {
		return none, end
	}
	if next := s.skip(i, "-", "–"); s.number(next).between(1, 31) {
		i = s.number(next).end
	}
	return calendarDate, s.year(i)
}

// figureDate reads 2026-11-07, 7.11.2026, 11/7/26, and the looser 30/11 and 30.11.
func (s *scanner) figureDate(first number) (kind, int) {
	i := s.skip(first.end, "-", "/", ".")
	second := s.number(i)
	if i == first.end || !second.between(1, 31) {
		return none, 0
	}
	mark := s.text[first.end:i]
	var third number
	if next := s.skip(second.end, mark); next > second.end {
		third = s.number(next)
	}
	dayAndMonth := first.between(1, 31) && min(first.value, second.value) <= 12
	shortYear := third.digits == 2 && (mark == "/" || mark == "." && first.digits+second.digits == 4)
	closingDot := mark == "." && third.end > 0 && second.value <= 12 // as in "30.11."
	noYear := third.digits == 0 && second.digits == 2 && (mark == "/" || closingDot)
	switch {
	case third.digits > 0 && s.number(s.skip(third.end, mark)).digits > 0:
		return none, 0 // a telephone number or an address
	case first.isYear() && second.value <= 12 && third.between(1, 31), dayAndMonth && (third.isYear() || shortYear):
		return calendarDate, third.end
	case dayAndMonth && noYear:
		return looseDate, second.end
	}
	return none, 0
}

// hours reads a time of day, or two of them as a range.
func (s *scanner) hours(start int) (kind, int) {
	end, sure := s.timeOfDay(start)
	if end == 0 {
		return none, 0
	}
	if i := s.rangeWord(end); i > end {
		switch last, lastSure := s.timeOfDay(s.skip(s.skipSpace(i), "las ", "午後", "午前", "下午", "晚上", "오후 ")); {
		case last > 0 && (sure || lastSure):
			return clockRange, last
		case last > 0 && !s.unitAt(s.skipSpace(last)):
			return bareRange, last
		}
	}
	if sure {
		return clock, end
	}
	return none, 0
}

// unitAt reports whether the word at i shows that a range counts something else.
func (s *scanner) unitAt(i int) bool {
	return s.skipFolded(i, "days", "business", "working", "weeks", "months", "years", "minutes", "mins", "hours", "times", "people", "guests",
		"tage", "werktage", "jours", "días", "dias", "giorni", "dagen", "werkdagen", "dni", "дня", "дней", "gün", "iş") > i
}

// timeOfDay returns the end of what could be a time, or 0, and whether it can be
// nothing else: 9:30, 9am and 9h30 are sure, and 9 and 9.30 are not.
func (s *scanner) timeOfDay(start int) (end int, sure bool) {
	hour := s.number(start)
	if !hour.between(0, 24) {
		if end := s.skipFolded(start, "noon", "midnight"); end > start {
			return end, true
		}
		return 0, false
	}
	end = hour.end
	if i := s.skip(end, ":", "：", ".", "h", "u", "時", "点"); i > end {
		if minutes := s.number(i); minutes.digits == 2 && minutes.value < 60 {
			end, sure = s.skip(minutes.end, "分"), s.text[hour.end] != '.'
		}
	}
	if i := s.hourWord(s.skipSpace(end)); i > 0 {
		return i, true
	}
	goesOn := letterAt(s.text, end) || s.number(s.skip(end, ".", ",", "-", "/")).digits > 2 || s.skip(end, "%") > end
	if !sure && goesOn {
		return 0, false
	}
	return end, sure
}

// hourWord returns the end of a word that makes a number a time of day, or 0.
func (s *scanner) hourWord(i int) int {
	if end := s.skip(i, "時間", "시간"); end > i {
		return 0 // a duration
	}
	if end := s.skip(i, "時", "时", "点", "點", "시", "صباح", "مساء"); end > i {
		return end
	}
	end := s.skipFolded(i, "am", "pm", "a.m.", "p.m.", "a.m", "p.m", "o'clock", "o’clock", "noon", "uhr", "uur", "heures", "hs", "h", "u")
	if end > i {
		return end
	}
	return 0
}

// rangeWord returns the end of a dash or of a word for "to" at i, or else i.
func (s *scanner) rangeWord(i int) int {
	next := s.skipSpace(i)
	if end := s.skip(next, "-", "–", "—", "−", "~", "〜", "～", "－", "から", "至", "到", "부터", "до", "по", "إلى", "حتى"); end > next {
		return end
	}
	if end := s.skipFolded(next, "to", "until", "till", "through", "thru", "bis", "a", "à", "às", "au", "al", "alle", "até", "hasta", "tot", "t/m", "do"); end > next {
		return end
	}
	return i
}

func (s *scanner) ordinal(i int) int {
	if end := s.skipFolded(i, "st", "nd", "rd", "th", "er"); end > i {
		return end
	}
	return s.skip(i, ".", "º", "°")
}

// year returns the end of a year that follows a day and month, or else i.
func (s *scanner) year(i int) int {
	if n := s.number(s.skip(s.skip(s.skip(i, ",", "."), " ", "-"), "de ")); n.isYear() {
		return n.end
	}
	return i
}

func (s *scanner) capitalAt(i int) bool { return s.text[i]-'A' < 26 }

func (s *scanner) skipSpace(i int) int {
	if i < len(s.text) && s.text[i] == ' ' {
		return i + 1
	}
	return i
}

// skip returns the end of the first of marks that stands at i, or else i.
func (s *scanner) skip(i int, marks ...string) int {
	if rest := s.text[i:]; rest != "" {
		for _, mark := range marks {
			if rest[0] == mark[0] && strings.HasPrefix(rest, mark) {
				return i + len(mark)
			}
		}
	}
	return i
}

// skipFolded is skip for whole words in any case.
func (s *scanner) skipFolded(i int, words ...string) int {
	if rest := s.text[i:]; rest != "" {
		for _, word := range words {
			if rest[0]|0x20 == word[0]|0x20 && len(rest) >= len(word) && strings.EqualFold(rest[:len(word)], word) && !letterAt(rest, len(word)) {
				return i + len(word)
			}
		}
	}
	return i
}
