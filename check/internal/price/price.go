// Package price reads prices from structured data and from a page's visible
// text, as exact decimals. Text does not say which convention it follows, so a
// number that could be meant in several ways has several readings.
package price

import (
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/page"
)

// Amount is an exact decimal in canonical form: no grouping, a point before any
// fraction and no needless zeros, as in "1299", "19.9" and "0.5". Equal amounts
// are equal strings.
type Amount string

// Text is the visible text of a page.
type Text struct {
	Value string
	Edges []page.Edge // in order of offset
	// InCode, if set, tells the offsets of program text, where "$1" is no price.
	InCode func(offset int) bool
	// Rand makes "R 499" a price, as it is in South Africa.
	Rand bool
	// Done, if set, is a context's: once it is closed, reading ends early, and
	// the caller must discard the result.
	Done <-chan struct{}
}

// Match is a number with a currency beside it.
type Match struct {
	Text    string   // the number and the currency as written, but 29<sup>99</sup> is "29.99"
	Offset  int      // where it starts
	Amounts []Amount // its readings, the likeliest first; never empty
	End     int      // where it ends
	Sign    string   // its currency as written; of "$19 CAD", the code
}

// Visible yields the prices in t, in order: each number that has a currency
// symbol, an upper-case ISO 4217 code or a local sign directly before or after
// it. A code or sign that is also a word needs a number that looks like money.
func Visible(t Text) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		s := scanner{text: t.Value, edges: t.Edges, rand: t.Rand, done: t.Done}
		var amounts []Amount
		collect := func(amount []byte, _ int) {
			if !slices.Contains(amounts, Amount(amount)) {
				amounts = append(amounts, Amount(amount))
			}
		}
		for s.next() {
			start, end, ok := s.priceSpan()
			if !ok || t.InCode != nil && (t.InCode(start) || t.InCode(end-1)) {
				continue
			}
			amounts = nil
			if s.inCents() {
				s.exponent -= 2
			}
			s.read(collect)
			if len(amounts) > 0 && !yield(Match{s.written(start, end), start, amounts, end, s.writtenSign(start, end)}) {
				return
			}
		}
	}
}

// Shown returns the offset at which each wanted amount first shows in t, with or
// without a currency. It must be a whole number of the text: 19 is in neither
// 119 nor 19.99. 99¢ shows 0.99 too, and the word "free" shows 0. Amounts that do not show are left out.
func Shown(t Text, wanted []Amount) map[Amount]int {
	missing := make(map[Amount]bool, len(wanted))
	signed := false
	for _, amount := range wanted {
		missing[amount] = true
		signed = signed || strings.HasPrefix(string(amount), "-")
	}
	shown := map[Amount]int{}
	s := scanner{text: t.Value, edges: t.Edges, done: t.Done}
	note := func(amount []byte, offset int) {
		if missing[Amount(amount)] {
			delete(missing, Amount(amount))
			shown[Amount(amount)] = offset
		}
	}
	for len(missing) > 0 && s.next() {
		s.read(note)
		if signed && s.negative() {
			s.read(func(amount []byte, offset int) { note(append([]byte{'-'}, amount...), offset) })
		}
		if s.inCents() {
			s.exponent -= 2
			s.read(note)
		}
	}
	if zero, ok := shown["0"]; ok || missing["0"] {
		if !ok {
			zero = len(t.Value)
		}
		if at := s.findFree(zero); at >= 0 {
			shown["0"] = at
		}
	}
	return shown
}

// findFree returns the offset of the word "free" before limit, or -1.
func (s *scanner) findFree(limit int) int {
	const word = "free"
	for i := 0; i+len(word) <= limit; i++ {
		if s.text[i]|0x20 == 'f' && s.text[i+1]|0x20 == 'r' && strings.EqualFold(s.text[i:i+len(word)], word) &&
			!s.letterBefore(i) && !s.letterAt(i+len(word)) {
			return i
		}
	}
	return -1
}
