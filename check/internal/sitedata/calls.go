package sitedata

import (
	"path"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/phrase"
)

// The lists of callWords, in its order. "start" stands for the beginning of the label.
const (
	// call is one of ACT-01's keywords in the sense of doing something.
	call phrase.Set = 1 << iota
	// opensWithCall makes a call even of a long label.
	opensWithCall
)

var callWords = phrase.Lists(
	`0start book, to book, and book, or book, book now, book online, book a, book an, book your, booking, bookings, booknow, bookonline,
	0start reserve, to reserve, and reserve, reserve now, reserve a, reserve your, 0start buy, to buy, and buy, buy now, buynow, checkout,
	subscribe, sign up, signup, get started, getstarted, start trial, starttrial, contact, contacts, contactus, contactform, contacto, contacte*,
	0start quote, a quote, free quote, get quote, get quotes, instant quote, my quote, your quote, request quote, quote request, download, downloads,
	app store, appstore, google play, googleplay,
	!book review*, !book club*, !book of, !book list*, !book summar*, !book store*, !book shop*, !book fair*, !book launch, !book award*,
	!book edit*, !book cover*, !book design*, !book publish*, !book recommend*,
	!booking terms, !booking conditions, !booking polic*, !contact lens*, !eye contact, !contact sport*, !contact tracing, !quote of, !reserve bank,
	!buy guide, !what to buy`,

	`0start book a, 0start book an, 0start book your, 0start book now, 0start book online, 0start start trial, 0start reserve your, 0start reserve a, 0start buy, 0start subscribe,
	0start sign up, 0start get started, 0start contact, 0start download, contact us, get a quote, request a quote, free quote`,
)

// isCall reports whether a label that holds one of ACT-01's keywords calls to action,
// as "Book a table" does and "How we dust our bookcases" does not.
func isCall(label string) bool {
	const longestLabel, mostWords = 200, 6
	if len(label) > longestLabel {
		return false
	}
	said := callWords("0start " + label)
	return said&call != 0 && (said&opensWithCall != 0 || len(wordsOf(label)) <= mostWords)
}

// pathCalls reports whether one of the last two segments of a path is a short call to action.
func pathCalls(linkPath string) bool {
	const mostWords = 4
	parent, last := path.Split(strings.TrimRight(linkPath, "/"))
	folder := path.Base(parent)
	// "/book/the-silt-years" is a title, and "/book/table" a call; only the text can tell.
	isCallFolder := !strings.EqualFold(folder, "book") && isOneWord(folder) && isCall(folder)
	return isCallFolder || isCall(last) && len(wordsOf(last)) <= mostWords
}

func leadsNowhere(href string) bool {
	href = strings.TrimSpace(href)
	return href == "" || href == "#" || href == "#!" || len(href) > 10 && strings.EqualFold(href[:11], "javascript:")
}

// isPlainCall reports whether a label is a few words that start with a call to action.
func isPlainCall(label string) bool {
	const mostWords = 4
	words := wordsOf(label)
	return isCall(label) && len(words) <= mostWords && !slices.Contains(words[1:], words[0]) &&
		(len(words) == 1 || callWords("0start "+label)&opensWithCall != 0)
}
