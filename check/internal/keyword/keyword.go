// Package keyword finds what a link is about from the words of its text or
// path, in English and in the language of its page, and compares names.
package keyword

import (
	"strings"
	"sync"

	"github.com/readiness/readiness/internal/text/spelling"
)

// Topic is a set of things that a link can be about.
type Topic uint16

// The topics. In English, Action and Accreditation match at the start of a
// word, and the others as whole words.
const (
	Pricing Topic = 1 << iota
	Action
	Terms
	Privacy
	Refund
	Cancellation
	Accreditation

	topics = iota
)

// Matcher holds the keywords of English and of one other language. It is
// immutable and safe for concurrent use.
type Matcher struct{ english, local *automaton }

// For returns the Matcher for a language tag as a page declares it, such as
// "de-AT" or "pt_BR". For a language that it lacks, only English matches.
func For(lang string) *Matcher {
	if matcher, ok := matchers()[primaryTag(lang)]; ok {
		return matcher()
	}
	return englishOnly()
}

// Knows reports whether a language tag is English or has keywords of its own.
func Knows(lang string) bool {
	primary := primaryTag(lang)
	return primary == "en" || primary == "eng" || matchers()[primary] != nil
}

func primaryTag(lang string) string {
	lang = strings.TrimSpace(lang)
	if i := strings.IndexAny(lang, "-_,;. "); i >= 0 {
		lang = lang[:i]
	}
	if len(lang) > 3 {
		return ""
	}
	return strings.ToLower(lang)
}

var englishOnly = sync.OnceValue(func() *Matcher {
	return &Matcher{english: compile(&englishWords, spelling.FoldCase)}
})

// matchers compiles each language when it is first asked for.
var matchers = sync.OnceValue(func() map[string]func() *Matcher {
	byTag := map[string]func() *Matcher{}
	for _, l := range languages {
		matcher := sync.OnceValue(func() *Matcher {
			return &Matcher{english: englishOnly().english, local: compile(l, spelling.Fold)}
		})
		for tag := range strings.FieldsSeq(l.tags) {
			byTag[tag] = matcher
		}
	}
	return byTag
})

// Match returns the topics of a link's text or percent-decoded path, by English
// keywords and by those of the Matcher's language. Whatever is not a letter or
// a digit separates words. It takes linear time and does not allocate.
func (m *Matcher) Match(text string) (english, local Topic) {
	if m.local != nil {
		local = m.local.run(text)
	}
	return m.english.run(text), local
}
