package cue

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A vocabulary gives a language's terms by kind, in lower case and separated by
// commas. A final "*" stands for any ending.
type vocabulary [masked + 1]string

// A lexicon is a trie of terms, whose edges are kept in one hash table.
type lexicon struct {
	edges []edge
	shift uint32
	nodes uint16
}

// An edge leads from a node over one folded character. The root is node 0.
type edge struct {
	char     rune
	from, to uint16 // to is 0 in a free slot
	whole    kind   // of the term that ends here
	stem     kind   // of the terms that start like this
}

var lexicons = func() map[string]func() *lexicon {
	byLanguage := make(map[string]func() *lexicon, len(vocabularies))
	for language, local := range vocabularies {
		byLanguage[language] = sync.OnceValue(func() *lexicon { return newLexicon(&english, local) })
	}
	return byLanguage
}()

func lexiconFor(lang string) *lexicon {
	if i := strings.IndexAny(lang, "-_"); i >= 0 {
		lang = lang[:i]
	}
	if len(lang) == 2 {
		if build, ok := lexicons[string([]byte{lang[0] | 0x20, lang[1] | 0x20})]; ok {
			return build()
		}
	}
	return lexicons["en"]()
}

// newLexicon lets a later vocabulary decide a term that two have.
func newLexicon(sources ...*vocabulary) *lexicon {
	var chars uint
	for _, source := range sources {
		for _, terms := range source {
			chars += uint(utf8.RuneCountInString(terms))
		}
	}
	width := bits.Len(chars) // shared beginnings and commas keep the table under half full
	l := &lexicon{edges: make([]edge, 1<<width), shift: uint32(32 - width)}
	for _, source := range sources {
		for k, terms := range source {
			for term := range strings.SplitSeq(terms, ",") {
				l.add(strings.TrimSpace(term), kind(k))
			}
		}
	}
	return l
}

func (l *lexicon) add(term string, k kind) {
	term, isStem := strings.CutSuffix(term, "*")
	last := new(edge)
	for _, c := range term {
		from := last.to
		if last = l.find(from, fold(c)); last.to == 0 {
			l.nodes++
			*last = edge{char: fold(c), from: from, to: l.nodes}
		}
	}
	if isStem {
		last.stem = k
	} else {
		last.whole = k
	}
}

// find returns the edge from a node over c, or the free slot where it would be.
func (l *lexicon) find(from uint16, c rune) *edge {
	for i := (uint32(from)<<16 ^ uint32(c)) * 0x9E3779B1 >> l.shift; ; i++ {
		if e := &l.edges[i&uint32(len(l.edges)-1)]; e.to == 0 || e.char == c && e.from == from {
			return e
		}
	}
}

// match returns the kind and the end of the longest term at i.
func (l *lexicon) match(text string, i int) (found kind, end int) {
	var node uint16
	for i < len(text) {
		c := rune(text[i])
		if c < utf8.RuneSelf {
			if i++; uint32(c-'A') < 26 {
				c |= 0x20
			}
		} else {
			r, size := utf8.DecodeRuneInString(text[i:])
			c, i = fold(r), i+size
		}
		e := l.find(node, c)
		if node = e.to; node == 0 {
			break
		}
		if e.whole != none && (!isSpacedLetter(c) || !letterAt(text, i)) {
			found, end = e.whole, i
		} else if e.stem != none {
			found, end = e.stem, wordEnd(text, i)
		}
	}
	return found, end
}

// fold returns c in lower case. Turkish has two i's, and capitals hide which is meant.
func fold(c rune) rune {
	switch {
	case c >= 'а' && c <= 'я', c >= 0x590 && c != '’':
		return c
	case c == '’':
		return '\''
	case c == 'ı':
		return 'i'
	}
	return unicode.ToLower(c)
}
