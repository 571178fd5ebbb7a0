package date

import "time"

func parseISO(s string) (time.Time, bool) {
	c, m := cursor{text: s}, moment{month: 1, day: 1}
	if !c.isoDate(&m) || !c.done() && !c.isoTime(&m) || !c.done() {
		return time.Time{}, false
	}
	return m.time()
}

func (c *cursor) isoDate(m *moment) bool {
	if c.digits() < 4 {
		return false
	}
	m.year = c.number(4)
	if c.done() {
		return true
	}
	extended := c.take('-')
	if c.take('W') {
		return c.weekDate(m, extended)
	}
	switch n := c.digits(); {
	case n == 2 && extended:
		if m.month = c.number(2); c.done() {
			return true
		}
		m.day, _ = c.pair('-') // no day is day 0, which does not exist
		return true
	case n == 4 && !extended:
		m.month, m.day = c.number(2), c.number(2)
		return true
	case n == 3 && extended: // seven bare digits are more likely an id than an ordinal date
		t := time.Date(m.year, time.January, c.number(3), 0, 0, 0, 0, time.UTC)
		m.month, m.day = int(t.Month()), t.Day()
		return t.Year() == m.year
	}
	return false
}

func (c *cursor) weekDate(m *moment, extended bool) bool {
	if c.digits() < 2 {
		return false
	}
	week, weekday := c.number(2), 1
	if !c.done() {
		if c.take('-') != extended || c.digits() != 1 {
			return false
		}
		weekday = c.number(1)
	}
	// Week 1 is the one that holds 4 January, and weeks start on Monday.
	fourth := time.Date(m.year, time.January, 4, 0, 0, 0, 0, time.UTC)
	t := fourth.AddDate(0, 0, (week-1)*7+weekday-1-int(fourth.Weekday()+6)%7)
	year, found := t.ISOWeek()
	ok := year == m.year && found == week
	m.year, m.month, m.day = t.Year(), int(t.Month()), t.Day()
	return ok
}

// isoTime reads "T", a time and perhaps a zone. It takes +hhmm after hh:mm,
// which the standard does not mix but common libraries do.
func (c *cursor) isoTime(m *moment) (ok bool) {
	if !c.take('T') {
		return false
	}
	switch c.digits() {
	case 2:
		m.hour = c.number(2)
		if m.minute, ok = c.pair(':'); ok {
			if m.second, ok = c.pair(':'); ok {
				m.nano = c.fraction()
			}
		}
	case 4:
		m.hour, m.minute = c.number(2), c.number(2)
	case 6:
		m.hour, m.minute, m.second, m.nano = c.number(2), c.number(2), c.number(2), c.fraction()
	default:
		return false
	}
	if c.done() || c.take('Z') {
		return true
	}
	m.offset, ok = c.offset(false)
	return ok
}
