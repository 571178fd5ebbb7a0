package timetext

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
	// starts has a bit for each three byte classes with which a term can start.
	starts [1 << 15 / 64]uint64
	// wide has a bit for each character of a script without spaces that starts a term.
	wide [1 << 16 / 64]uint64
}

// Byte classes. The ASCII letters, in either case, are 1 to 26.
const (
	separator = 0
	notable   = 27 // a digit, a line break, "%" or part of a longer character
)

var classes = func() (table [256]uint8) {
	for c := range table {
		switch letter := uint8(c|0x20) - 'a'; {
		case c >= utf8.RuneSelf, isDigit(byte(c)), c == '\n', c == '%':
			table[c] = notable
		case letter < 26:
			table[c] = letter + 1
		}
	}
	return table
}()

// skipPlain passes over the ASCII words and East Asian characters that can start
// no term, and returns where to look more closely. i is not inside a word.
func (l *lexicon) skipPlain(text string, i int) int {
	for i+3 <= len(text) {
		first := classes[text[i]]
		if first == separator {
			i++
			continue
		}
		// The three bytes of a kana, a Han character or a Hangul syllable.
		if c := text[i]; c >= 0xE3 && c <= 0xED {
			r := uint(c&0xF)<<12 | uint(text[i+1]&0x3F)<<6 | uint(text[i+2]&0x3F)
			if text[i+1]&0xC0 != 0x80 || text[i+2]&0xC0 != 0x80 || l.wide[r/64]&(1<<(r%64)) != 0 {
				break
			}
			i += 3
			continue
		}
		key := uint(first)<<10 | uint(classes[text[i+1]])<<5 | uint(classes[text[i+2]])
		if first == notable || l.starts[key/64%uint(len(l.starts))]&(1<<(key%64)) != 0 {
			break
		}
		end := i + 1
		for end < len(text) && classes[text[end]]-1 < 26 {
			end++
		}
		if end == len(text) || classes[text[end]] == notable && text[end] != '\n' {
			break // the word may go on
		}
		i = end
	}
	return i
}

// noteStart marks how a term starts. A letter outside ASCII has several bytes and
// may fold to one inside it, so anything may follow one.
func (l *lexicon) noteStart(term string) {
	if r, size := utf8.DecodeRuneInString(term); size == 3 {
		l.wide[r/64] |= 1 << (r % 64)
	}
	var known []uint
	for _, c := range term {
		if c = fold(c); c >= utf8.RuneSelf || len(known) == 3 {
			break
		}
		known = append(known, uint(classes[c]))
	}
	mark := func(prefix uint, free int) {
		for key := prefix << (5 * free); key < (prefix+1)<<(5*free); key++ {
			l.starts[key/64] |= 1 << (key % 64)
		}
	}
	var prefix uint
	for i, class := range known {
		if prefix = prefix<<5 | class; i < 2 {
			mark(prefix<<5|notable, 1-i)
		}
	}
	if len(known) == 3 {
		mark(prefix, 0)
	} else if len(known) == 2 && len(term) == 2 {
		mark(prefix<<5|separator, 0)
	}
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
	l.noteStart(term)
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
