package keyword

import (
	"iter"
	"strings"

	"github.com/readiness/readiness/internal/text/phrase"
)

// A language holds the keywords of each topic, as lists of package phrase.
type language struct {
	tags string // ISO 639 codes, and the country codes that sites use by mistake

	pricing, action, terms, privacy, refund, cancellation, accreditation string
	nearPricing, nearAction, nearPolicy                                  string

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
	nearPricing: `price, price list, pricelist, fee, fees, cost, costs, tariff, tuition, memberships, tickets, what it costs`,
	nearAction: `getting started, get in touch, get a demo, request a, request an, request demo, schedule, appointment, appointments, reservation, reservations,
		order online, order now, order here, place an order, add to cart, add to bag, add to basket, cart, basket, check out, purchase, shop now, apply, enrol, enroll,
		register, join, donate, enquire, enquiry, inquire, inquiry, free trial, try free, try for free, try it free, start free,
		start for free, start now, create account, create an account, talk to sales, install, tickets, !cancel*`,
	nearPolicy: `legal, policies, imprint, disclaimer, eula, user agreement, cookie policy, data protection, gdpr, return,
		exchanges, privacypolicy, termsofuse, termsofservice, termsandconditions, !return to`,
}

// keywords yields each spelling of each keyword, with its topic.
func (l *language) keywords() iter.Seq2[string, phrase.Set] {
	return func(yield func(string, phrase.Set) bool) {
		lists := [topics]string{
			l.pricing, l.action, l.terms, l.privacy, l.refund, l.cancellation, l.accreditation, l.nearPricing, l.nearAction, l.nearPolicy,
		}
		respell := strings.NewReplacer(l.respell...)
		for i, list := range lists {
			for keyword := range phrase.Split(list) {
				spellings := []string{keyword, respell.Replace(keyword)}
				for _, prefix := range l.prefixes {
					if keyword[0] >= 0x80 {
						spellings = append(spellings, prefix+keyword)
					}
				}
				for _, spelling := range spellings {
					if !yield(spelling, 1<<i) {
						return
					}
				}
			}
		}
	}
}
