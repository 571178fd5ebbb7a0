package timetext

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/text/phrase"
)

// An age says where a date lies from the day of the audit.
type age uint8

const (
	undated age = iota // it has no year, or too little else is known
	coming
	recent // past, but a page may have been left to announce it
	old
)

var monthStarts = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}

// ageOf reads the year of a date, and its month if that is named as in English.
func ageOf(date string, now time.Time) age {
	year, month := 0, 0
	s := scanner{text: date}
	for i := 0; i < len(date); i++ {
		n := s.number(i)
		switch {
		case n.isYear():
			year = n.value
			if i == 0 {
				month = s.number(min(n.end+1, len(date))).value
			}
		case n.digits == 2 && n.end == len(date) && year == 0 && strings.Count(date, "/") == 2:
			year = 2000 + n.value
		case n.digits == 0 && i+3 <= len(date) && (i == 0 || date[i-1] < 'A'): // the last counts, since "mardi" is no March
			month = cmp.Or(1+slices.IndexFunc(monthStarts, func(start string) bool { return strings.EqualFold(start, date[i:i+3]) }), month)
		}
		i = max(i, n.end-1)
	}
	switch {
	case year == 0, year == now.Year() && month == 0:
		return undated
	case year > now.Year(), year == now.Year() && month >= int(now.Month()):
		return coming
	case year >= now.Year()-1:
		return recent
	}
	return old
}

// The lists of sentenceWords, in its order.
const (
	pastTense phrase.Set = 1 << iota
	record               // when something was written, or somebody joined
	timetable            // of something other than a place's or an office's hours
	arrival              // of a parcel
)

var sentenceWords = phrase.Lists(
	`was, were, had, took place, attended, hosted, met, spoke, said, told, announced, presented, gathered, ended, expired, ago, last year, last week,
	last month, opened, began, drew, attracted, welcomed, concluded, loved, enjoyed, during the, recap, highlights from, outcomes, fand, fanden, wurde, wurden, a eu lieu, etait, tuvo lugar, se celebro, fue, si e svolt*, si e tenut*,
	aconteceu, foi, vond plaats, odbyl*, состоял*, прошел, прошла, 開催しました, 開催されました, 열렸, 举行了,
	!cancelled, !canceled, !postponed, !rescheduled, !called off, !abgesagt, !verschoben, !will, !join us`,

	`min read, minute read, wrote, says, replied, commented, comments, reply, posts, joined, registered, member since, registration date, join date,
	date of registration, posted, written by, schrieb, beitrage, registriert, mitglied seit, a ecrit, inscrit, date d inscription, fecha de registro,
	mensajes, сообщений, регистрация, !will, !join us, !register now`,

	`deliver*, dispatch*, ships, shipped, shuttle*, buses, trains, class, classes, lessons, meets, meetings, airs, lieferung, livraison,
	!open, !opening, !office, !call, !contact, !support, !business hours`,

	`get by, get it, arriv*, delivery by, delivered, deliver by, receive it, ships by, estimated delivery`,
)

var bylineStarts = []string{"By ", "by ", "BY ", "Von ", "Par ", "Por ", "Door "}

// standsAhead reports whether a date may be that of something still to come. A byline,
// a comment's date and a story about the past are not.
func (r *reader) standsAhead(date token) bool {
	switch ageOf(r.text[date.start:date.end], r.now) {
	case old:
		return false
	case coming:
		// This month's posts have such a date too.
		return !r.isByline(date) && r.lacks(record|arrival, date)
	}
	return !r.isByline(date) && r.lacks(pastTense|record|arrival, date)
}

// lacks reports whether t's sentence has none of the words of some lists. Past so many
// sentences it reads no more, and no cue is found.
func (r *reader) lacks(lists phrase.Set, t token) bool {
	const mostWeighed = 500
	r.weighed++
	return r.weighed <= mostWeighed && sentenceWords(r.sentence(t))&lists == 0
}

// announces reports whether a word for an event, or for registering, and a date near
// it announce one. A date that has passed must be plainly the event's: alone in a
// line or at its start, it is more often that of a post.
func (r *reader) announces(word, date token) bool {
	if ageOf(r.text[date.start:date.end], r.now) == recent {
		isRange := strings.Count(r.text[date.start:date.end], "-")+strings.Count(r.text[date.start:date.end], "–") == 1
		if !isRange && (word.start > date.start || strings.Contains(r.text[word.end:date.start], ". ") || word.line != date.line) {
			return false
		}
	}
	return r.standsAhead(date)
}

func (r *reader) isByline(date token) bool {
	before, _ := r.lineAround(date)
	return len(before) <= inPhrase && slices.ContainsFunc(bylineStarts, func(start string) bool { return len(before) > len(start) && strings.HasPrefix(before, start) })
}

// lineAround returns what stands near t on its line.
func (r *reader) lineAround(t token) (before, after string) {
	before = r.text[max(t.start-inLine, 0):t.start]
	after, _, _ = strings.Cut(r.text[t.end:min(t.end+inLine, len(r.text))], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}

// sentence returns the part of t's sentence that is near it.
func (r *reader) sentence(t token) string {
	before, after := r.lineAround(t)
	if i := strings.LastIndex(before, ". "); i >= 0 {
		before = before[i:]
	}
	after, _, _ = strings.Cut(after, ". ")
	return r.text[t.start-len(before) : t.end+len(after)]
}
