package keyword

import (
	"iter"
	"strings"
)

// A language holds a list of keywords for each topic, parted by commas.
//
// A keyword is whole words, unless a star lets the word run on at that end:
// "datenschutz*", "*bedingungen". In a script without spaces, and in Korean,
// it matches anywhere. After "!" it rules the topic out: "!gift certificate*".
// Case and accents do not matter.
type language struct {
	tags string // ISO 639 codes, and the country codes that sites use by mistake

	pricing, action, terms, privacy, refund, cancellation, accreditation string

	respell  []string // pairs of a letter and how addresses also spell it
	prefixes []string // particles that are written onto the start of a word
}

var languages = [...]*language{
	&german, &dutch, &swedish, &danish, &norwegian,
	&french, &spanish, &italian, &portuguese,
	&polish, &czech, &russian, &ukrainian,
	&turkish, &arabic, &indonesian, &vietnamese, &japanese, &korean, &chinese,
	&romanian, &hungarian, &finnish, &greek, &hebrew, &thai,
}

// The lists for pricing and action are the scoring method's, and closed.
var englishWords = language{
	pricing: `pricing, prices, plans, rates, tariffs`,
	action: `book*, reserve*, buy*, checkout*, subscribe*, sign up*, signup*, get started*, getstarted*,
		start trial*, starttrial*, contact*, quote*, download*, app store*, appstore*, google play*, googleplay*`,
	terms:        `terms, tos, conditions`,
	privacy:      `privacy`,
	refund:       `refund, refunds, returns, return policy`,
	cancellation: `cancellation, cancellations`,
	accreditation: `accredit*, certif*, licens*, licenc*, !gift certificate*, !ssl certificate*, !creative commons,
		!cc by, !mit licen*, !apache licen*, !bsd licen*, !public licen*, !open source licen*, !government licence*,
		!license agreement*, !licence agreement*`,
}

// keywords yields each spelling of each keyword with its topic, which for one
// that rules the topic out is shifted left by the number of topics.
func (l *language) keywords() iter.Seq2[string, Topic] {
	return func(yield func(string, Topic) bool) {
		lists := [topics]string{l.pricing, l.action, l.terms, l.privacy, l.refund, l.cancellation, l.accreditation}
		respell := strings.NewReplacer(l.respell...)
		for i, list := range lists {
			for keyword := range strings.SplitSeq(list, ",") {
				keyword, veto := strings.CutPrefix(strings.TrimSpace(keyword), "!")
				topic := Topic(1) << i
				if veto {
					topic <<= topics
				}
				spellings := []string{keyword, respell.Replace(keyword)}
				for _, prefix := range l.prefixes {
					if keyword[0] >= 0x80 {
						spellings = append(spellings, prefix+keyword)
					}
				}
				for _, spelling := range spellings {
					if !yield(spelling, topic) {
						return
					}
				}
			}
		}
	}
}
