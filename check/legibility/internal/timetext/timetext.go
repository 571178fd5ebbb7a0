// Package timetext finds the places where prose gives opening hours, the date of an
// event, a deadline or a cancellation.
//
// It knows English, and also the language that the page declares if that is
// Arabic, Chinese, Dutch, French, German, Italian, Japanese, Korean, Polish,
// Portuguese, Russian, Spanish or Turkish. A cue is a few known words and
// numbers that stand close together, so it is a sign and not a proof.
package timetext

import (
	"context"
	"strings"
	"time"
)

// A Span is a stretch of the text, in bytes. The zero Span is no stretch.
type Span struct{ Start, End int }

// Found reports whether s is a stretch.
func (s Span) Found() bool { return s.End > 0 }

// Cues holds the first cue of each kind.
type Cues struct {
	Hours     Span // weekdays with a span of times
	Event     Span // a date with a word for an event or for registering, which announces it
	Deadline  Span // a deadline or the end of an offer, with its day
	CalledOff Span // cancelled or postponed, said of an event or alone
}

// Scan reads text once and allocates nothing. The text is a page's visible text:
// single spaces, and "\n" between blocks. lang is the tag that the page declares.
// now tells the dates that have passed. If ctx ends, the rest of the text is left unread.
func Scan(ctx context.Context, text, lang string, now time.Time) Cues {
	s := scanner{text: text, lexicon: lexiconFor(lang)}
	r := reader{text: text, now: now}
	held := s.next(ctx)
	for held.kind != none {
		t := s.next(ctx)
		if !r.absorb(&held, t) {
			r.relate(held)
			held = t
		}
	}
	return r.cues
}

// How far apart the parts of a cue may stand, in bytes.
const (
	touching = 3
	beside   = 12
	inPhrase = 60
	inLine   = 120
)

// A reader relates each token to the last one of every other kind.
type reader struct {
	text    string
	now     time.Time
	cues    Cues
	weighed int // how many sentences have been read

	day, time, date          token
	event, register, opening token
	deadline, offer, end     token
	ending                   token // an end word together with its day
	stamp, calledOff         token
}

// absorb joins t to held where the two are one thing.
func (r *reader) absorb(held *token, t token) bool {
	gap := t.start - held.end
	if t.kind == none || gap > beside {
		return false
	}
	sameLine := t.line == held.line
	dayThenDate := held.kind.isOneDay() && t.kind == calendarDate && isFiller(r.text[held.end:t.start])
	dateThenDay := held.kind == calendarDate && t.kind.isOneDay() && sameLine && gap <= touching
	twoDays := held.kind.isDay() && t.kind.isDay() && sameLine
	// A short name such as "sun" may be a plain word, so it must be close or joined by "to".
	linked := held.kind != shortDay || gap <= touching+2 || t.joined
	switch {
	case dayThenDate, dateThenDay:
		held.kind = calendarDate // "Saturday 7 November" is one day, not every week's
	case held.kind == clock && t.kind == clock && gap == 1 && !sameLine:
		held.kind = clockRange // the columns of a table
	case twoDays && linked, held.kind == every && t.kind == weekday && gap <= touching:
		held.kind = recurringDay
	case held.kind.isDay() && t.kind == until && gap == 1 && r.dayFollows(t):
		return true // the "until" of "Monday until Friday"
	default:
		return false
	}
	held.end, held.line = t.end, t.line
	return true
}

// dayFollows reports whether what follows t could be a weekday and not a number.
func (r *reader) dayFollows(t token) bool {
	return t.end+1 < len(r.text) && !isDigit(r.text[t.end+1])
}

// isFiller reports whether s can stand between a weekday and its date.
func isFiller(s string) bool {
	switch strings.Trim(s, " \n,.") {
	case "", "the", "den", "dem", "der", "le", "dia", "día", "-", "–", "|":
		return true
	}
	return false
}

func (r *reader) relate(t token) {
	switch t.kind {
	case weekday, shortDay, recurringDay:
		r.day = t
		r.findHours(r.time, t)
		if t.kind == weekday {
			r.findEnd(t)
		}
	case clock, clockRange, bareRange, allDay:
		r.time = t
		r.findHours(r.day, t)
	case calendarDate:
		if near(r.stamp, t, beside+touching, 1) {
			return // the date on which the page was written or changed
		}
		r.date = t
		r.findEvent(r.event, t, 1)
		r.findEvent(r.register, t, 0)
		note(&r.cues.CalledOff, near(r.calledOff, t, inPhrase, 1), r.calledOff, r.calledOff)
		r.findEnd(t)
	case looseDate:
		r.findEnd(t)
	case event:
		r.event = t
		r.findEvent(t, r.date, 1)
		note(&r.cues.CalledOff, near(r.calledOff, t, inPhrase, 1), r.calledOff, r.calledOff)
	case register:
		r.register, r.offer = t, t
		r.findEvent(t, r.date, 1)
	case deadline:
		r.deadline = t
		r.noteDeadline(near(r.date, t, inPhrase/2, 0), r.date, t)
	case offer:
		r.offer = t
		r.noteDeadline(near(r.ending, t, inPhrase, 0), r.ending, t)
	case until, by:
		r.end = t
	case untilAfter:
		if near(r.date, t, beside, 0) {
			r.noteEnding(r.date, t)
		}
	case calledOff:
		r.calledOff = t
		before, after := r.lineAround(t)
		note(&r.cues.CalledOff, len(before)+len(after) <= inPhrase || near(r.event, t, inLine, 1) || near(r.date, t, inLine, 1), t, t)
	case opening:
		r.opening = t
	case stamp:
		r.stamp = t
	}
}

// findHours judges a day and a time, which come in either order.
func (r *reader) findHours(first, second token) {
	if r.cues.Hours.Found() || !near(first, second, inPhrase, 0) && !near(first, second, beside, 2) {
		return
	}
	gap, dayFirst := second.start-first.end, first.kind.isDay()
	var hours bool
	switch day := r.day.kind; {
	case r.time.kind == allDay: // not "Monday, within 24 hours"
		hours = dayFirst && (gap <= touching || near(r.opening, second, 1, 0))
	case day == shortDay: // "sun" and "so" are also words
		hours = dayFirst && gap <= touching && (r.time.kind != clock || near(r.opening, first, inPhrase, 1))
	case r.time.kind == bareRange:
		hours = dayFirst && gap <= beside || day == recurringDay && gap <= touching // not "2-5 calls every day"
	case r.time.kind == clockRange: // "down on Monday from 9:00 to 11:00" is one occasion
		before, _ := r.lineAround(first)
		hours = day == recurringDay || len(before) <= 2*beside || near(r.opening, second, inLine, 1)
	default: // "Monday, 10:30" is a timestamp
		hours = near(r.opening, second, inPhrase/2, 0) || day == recurringDay && (near(r.opening, second, inPhrase, 1) || startsSpan(r.text[first.end:second.start]))
	}
	note(&r.cues.Hours, hours && r.lacks(timetable, second), first, second)
}

// startsSpan reports whether the words before a time leave its end unsaid, or join it by "and".
func startsSpan(words string) bool { return words == " from " || strings.HasPrefix(words, " between ") }

func (r *reader) findEvent(word, date token, breaks int) {
	first, second := word, date
	if date.start < word.start {
		first, second = date, word
	}
	if r.cues.Event.Found() || word.kind == none || date.kind == none {
		return
	}
	note(&r.cues.Event, (near(first, second, inLine, 0) || near(first, second, inPhrase, breaks)) && r.announces(word, date), first, second)
}

// noteDeadline keeps a cue unless it tells of a day gone by.
func (r *reader) noteDeadline(found bool, first, second token) {
	if found && !r.cues.Deadline.Found() {
		note(&r.cues.Deadline, r.standsAhead(token{start: first.start, end: second.end}), first, second)
	}
}

// findEnd looks for a word that makes day the last one for something.
func (r *reader) findEnd(day token) {
	reach := beside * 2
	if day.kind == calendarDate {
		reach = inPhrase
	}
	r.noteDeadline(near(r.deadline, day, reach, 1), r.deadline, day)
	if near(r.end, day, beside, 0) {
		r.noteDeadline(r.end.kind == until && day.kind == calendarDate && r.startsLine(r.end), r.end, day)
		r.noteEnding(r.end, day)
	}
}

func (r *reader) noteEnding(first, second token) {
	r.ending = token{kind: until, start: first.start, end: second.end, line: second.line}
	r.noteDeadline(near(r.offer, r.ending, inPhrase, 0), r.offer, r.ending)
}

func (r *reader) startsLine(t token) bool { return t.start == 0 || r.text[t.start-1] == '\n' }

// near reports whether second follows first within so many bytes and line breaks.
func near(first, second token, bytes, breaks int) bool {
	return first.kind != none && second.start-first.end <= bytes && second.line-first.line <= breaks
}

// note keeps the first cue of its kind.
func note(cue *Span, found bool, first, second token) {
	if found && !cue.Found() {
		*cue = Span{min(first.start, second.start), max(first.end, second.end)}
	}
}
