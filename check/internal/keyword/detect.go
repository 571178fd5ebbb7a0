package keyword

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/readiness/readiness/internal/text/phrase"
)

// A writing is how the text of some languages is known: by a script of their own, or
// in the Latin script by their commonest words.
type writing struct {
	tags    string
	scripts []*unicode.RangeTable
	words   string
}

var writings = [...]writing{
	{tags: "en eng", words: "the, and, of, to, with, for, you, your, our, that, this, is, are, from"},
	{tags: german.tags, words: "der, die, das, und, mit, für, ist, wir, sie, auf, dem, nicht, eine, von, aus"},
	{tags: french.tags, words: "le, les, des, et, pour, vous, nous, une, est, dans, du, sur, avec, votre"},
	{tags: spanish.tags, words: "el, los, las, y, para, una, con, del, que, por, esta, nuestro, tu"},
	{tags: italian.tags, words: "il, di, che, della, gli, sono, nel, delle, una, con, alla, più"},
	{tags: portuguese.tags, words: "não, uma, você, os, da, para, que, seu, sua, em, dos, mais"},
	{tags: dutch.tags, words: "het, een, van, voor, zijn, niet, wij, onze, naar, ook, bij"},
	{tags: polish.tags + " " + czech.tags, words: "się, nie, jest, dla, oraz, na, że, jak, nebo, jsou, pro, przez"},
	{tags: turkish.tags, words: "ve, bir, için, ile, bu, olarak, daha, çok, olan"},
	{tags: swedish.tags + " " + danish.tags + " " + norwegian.tags, words: "och, og, att, det, som, på, til, till, med, av, af"},
	{tags: indonesian.tags, words: "yang, dan, untuk, dengan, dari, ini, kami, anda"},
	{tags: vietnamese.tags, words: "của, và, các, những, được, với, không, một"},
	{tags: romanian.tags, words: "și, pentru, este, sau, din, cu, mai, sunt"},
	{tags: hungarian.tags + " " + finnish.tags, words: "hogy, egy, nem, az, vagy, ja, että, myös, ovat, kanssa"},
	{tags: russian.tags + " " + ukrainian.tags, scripts: []*unicode.RangeTable{unicode.Cyrillic}},
	{tags: arabic.tags, scripts: []*unicode.RangeTable{unicode.Arabic}},
	{tags: greek.tags, scripts: []*unicode.RangeTable{unicode.Greek}},
	{tags: hebrew.tags, scripts: []*unicode.RangeTable{unicode.Hebrew}},
	{tags: thai.tags, scripts: []*unicode.RangeTable{unicode.Thai}},
	{tags: korean.tags, scripts: []*unicode.RangeTable{unicode.Hangul}},
	{tags: japanese.tags, scripts: []*unicode.RangeTable{unicode.Hiragana, unicode.Katakana}},
	{tags: chinese.tags + " " + japanese.tags, scripts: []*unicode.RangeTable{unicode.Han}},
}

// commonWords gives a bit for each of the writings that a word is common in.
var commonWords = sync.OnceValue(func() map[string]uint32 {
	words := map[string]uint32{}
	for i, w := range writings {
		for word := range phrase.Split(w.words) {
			words[word] |= 1 << i
		}
	}
	return words
})

// IsInAnother reports whether a page's text is plainly not in the language that it
// declares, as where a theme's "en" was never changed.
func IsInAnother(lang, text string) bool {
	const sampleBytes, enoughWords, lettersPerWord, lead = 1500, 5, 4, 3
	// A page starts and ends with menus, which hold no sentences.
	start := max(len(text)-sampleBytes, 0) / 2
	sample := text[start:min(start+sampleBytes, len(text))]
	var letters [len(writings)]int
	for word := range strings.FieldsSeq(sample) {
		for i, in := 0, commonWords()[word]; in != 0; i, in = i+1, in>>1 {
			letters[i] += int(in&1) * lettersPerWord
		}
	}
	for _, r := range sample {
		if !isOtherScript(r) {
			continue
		}
		if i := slices.IndexFunc(writings[:], func(w writing) bool { return unicode.In(r, w.scripts...) }); i >= 0 {
			letters[i]++
		}
	}
	declared, other, primary := 0, 0, " "+primaryTag(lang)+" "
	for i, n := range letters {
		if n > 0 && strings.Contains(" "+writings[i].tags+" ", primary) {
			declared += n
		} else {
			other = max(other, n)
		}
	}
	return other >= enoughWords*lettersPerWord && other > lead*declared
}
