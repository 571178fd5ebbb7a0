// Package keyword finds what a link is about from the words of its text or
// path, in English and in the language of its page.
package keyword

import (
	"strings"
	"sync"
	"unicode"

	"github.com/readiness/readiness/internal/text/phrase"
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
	// The rest are English words that come close to a topic but are not in the
	// scoring method's lists. They score nothing, and a failed check names them.
	NearPricing
	NearAction
	NearPolicy

	topics = iota

	// Policies are the topics of FCT-04.
	Policies = Terms | Privacy | Refund | Cancellation
)

// Matcher holds the keywords of English and of a page's language. It is
// immutable and safe for concurrent use.
type Matcher struct {
	english, local *phrase.Matcher
	// otherScripts, if set, holds the keywords that are not in the Latin script.
	otherScripts func() *phrase.Matcher
}

// For returns the Matcher for a language tag as a page declares it, such as
// "de-AT" or "pt_BR". For a language that it lacks, only English matches. If
// the tag names no language, every language does.
func For(lang string) *Matcher {
	primary := primaryTag(lang)
	if primary == "" {
		return anyLanguage()
	}
	if matcher, ok := matchers()[primary]; ok {
		return matcher()
	}
	return englishOnly()
}

// Knows reports whether For has keywords for a language tag.
func Knows(lang string) bool {
	primary := primaryTag(lang)
	return primary == "" || primary == "en" || primary == "eng" || matchers()[primary] != nil
}

// primaryTag returns the "de" of "de-AT", or "" if lang names no one language.
func primaryTag(lang string) string {
	lang = strings.TrimSpace(lang)
	if i := strings.IndexAny(lang, "-_,;. "); i >= 0 {
		lang = lang[:i]
	}
	if len(lang) < 2 || len(lang) > 3 {
		return ""
	}
	if lang = strings.ToLower(lang); lang == "und" || lang == "mul" || lang == "zxx" {
		return ""
	}
	return lang
}

var englishOnly = sync.OnceValue(func() *Matcher {
	return &Matcher{english: phrase.Compile(spelling.FoldCase, englishWords.keywords())}
})

// matchers compiles each language when it is first asked for.
var matchers = sync.OnceValue(func() map[string]func() *Matcher {
	byTag := map[string]func() *Matcher{}
	for _, l := range languages {
		matcher := sync.OnceValue(func() *Matcher {
			return &Matcher{english: englishOnly().english, local: phrase.Compile(spelling.Fold, l.keywords())}
		})
		for tag := range strings.FieldsSeq(l.tags) {
			byTag[tag] = matcher
		}
	}
	return byTag
})

// anyLanguage keeps the scripts apart, since one table for all would take tens of
// megabytes. Most pages never need the second.
var anyLanguage = sync.OnceValue(func() *Matcher {
	return &Matcher{
		english:      englishOnly().english,
		local:        compileAll(false),
		otherScripts: sync.OnceValue(func() *phrase.Matcher { return compileAll(true) }),
	}
})

func compileAll(otherScripts bool) *phrase.Matcher {
	return phrase.Compile(spelling.Fold, func(yield func(string, phrase.Set) bool) {
		for _, l := range languages {
			for keyword, topic := range l.keywords() {
				if strings.ContainsFunc(keyword, isOtherScript) == otherScripts && !yield(keyword, topic) {
					return
				}
			}
		}
	})
}

// isOtherScript reports whether r is a letter that is not Latin.
func isOtherScript(r rune) bool {
	return r >= 0x370 && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
}

// Match returns the topics of a link's text or percent-decoded path, by English
// keywords and by those of the Matcher's language. Whatever is not a letter or
// a digit separates words. It takes linear time and does not allocate.
func (m *Matcher) Match(text string) (english, local Topic) {
	if m.local != nil {
		local = Topic(m.local.Match(text))
	}
	if m.otherScripts != nil && strings.ContainsFunc(text, isOtherScript) {
		local |= Topic(m.otherScripts().Match(text))
	}
	return Topic(m.english.Match(text)), local
}
