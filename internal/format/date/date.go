// Package date reads the dates that sites publish, and never guesses one.
package date

import (
	"strings"
	"time"
)

// maxLength is longer than any date; JavaScript's, with a zone's name, come nearest.
const maxLength = 100

// Parse reads an ISO 8601 date, an RFC 822 or RFC 850 date, or another
// spelling that has only one meaning, and returns it in UTC. A missing zone is
// UTC, and a missing month, day or time is the first.
//
// It refuses 01/02/2024, whose order is unknown, and years before 1000, which
// are the placeholders of programs that had no date.
func Parse(s string) (time.Time, bool) {
	if s = strings.TrimSpace(s); len(s) > maxLength {
		return time.Time{}, false
	}
	if t, ok := parseISO(s); ok {
		return t, true
	}
	return parseSpelled(s)
}

// IsISO reports whether s is a date that Parse reads and is written as
// ISO 8601 asks: a calendar, week or ordinal date, then perhaps "T" and a time.
func IsISO(s string) bool {
	s = strings.TrimSpace(s)
	_, ok := parseISO(s)
	return ok && len(s) <= maxLength
}

// A moment is a date and time as written, not yet known to exist.
type moment struct {
	year, month, day           int
	hour, minute, second, nano int
	offset                     int // seconds east of UTC
}

func (m *moment) time() (time.Time, bool) {
	endOfDay := m.hour == 24 && m.minute == 0 && m.second == 0 && m.nano == 0
	if m.year < 1000 || m.month < 1 || m.month > 12 || m.day < 1 || m.day > daysIn(m.year, m.month) ||
		m.hour > 23 && !endOfDay || m.minute > 59 || m.second > 60 {
		return time.Time{}, false
	}
	t := time.Date(m.year, time.Month(m.month), m.day, m.hour, m.minute, m.second-m.offset, m.nano, time.UTC)
	if m.year == 9999 && t.Year() > 9999 { // JSON could not hold it
		return time.Time{}, false
	}
	return t, true
}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// A cursor is a position in the text of a date.
type cursor struct {
	text string
	at   int
}

func (c *cursor) done() bool { return c.at == len(c.text) }

// take steps over b if it comes next.
func (c *cursor) take(b byte) bool {
	if c.at < len(c.text) && c.text[c.at] == b {
		c.at++
		return true
	}
	return false
}

// digits returns how many digits come next.
func (c *cursor) digits() (n int) {
	for c.at+n < len(c.text) && c.text[c.at+n]-'0' <= 9 {
		n++
	}
	return n
}

// number reads n digits, which the caller knows to be there.
func (c *cursor) number(n int) (value int) {
	for _, digit := range []byte(c.text[c.at : c.at+n]) {
		value = value*10 + int(digit-'0')
	}
	c.at += n
	return value
}

// pair reads sep and exactly two digits, or nothing.
func (c *cursor) pair(sep byte) (int, bool) {
	start := c.at
	if c.take(sep) && c.digits() == 2 {
		return c.number(2), true
	}
	c.at = start
	return 0, false
}

// fraction reads a decimal fraction, if one comes next, in billionths.
func (c *cursor) fraction() (billionths int) {
	start := c.at
	if !c.take('.') && !c.take(',') || c.digits() == 0 {
		c.at = start
		return 0
	}
	for n, scale := c.digits(), 100_000_000; n > 0; n, scale = n-1, scale/10 {
		billionths += c.number(1) * scale
	}
	return billionths
}

// offset reads +hh, +hhmm or +hh:mm, and +h or +h:mm too if lenient.
func (c *cursor) offset(lenient bool) (seconds int, ok bool) {
	sign := 1
	if c.take('-') {
		sign = -1
	} else if !c.take('+') {
		return 0, false
	}
	var hours, minutes int
	switch n := c.digits(); {
	case n == 4:
		hours, minutes = c.number(2), c.number(2)
	case n == 2, n == 1 && lenient:
		hours = c.number(n)
		minutes, _ = c.pair(':')
	default:
		return 0, false
	}
	return sign * (hours*3600 + minutes*60), hours < 24 && minutes < 60
}
