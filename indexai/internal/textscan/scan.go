// Package textscan finds what a published text should not hold, by its shape:
// secrets, internal addresses, page markup, sales talk and orders to an agent.
package textscan

import (
	"context"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Class is a kind of thing to look for, or a set of them.
type Class uint8

// The classes.
const (
	Secret          Class = 1 << iota // an API key, private key, token or password
	SensitiveName                     // "service role key"
	InternalAddress                   // a private IPv4 address or a local host name
	Override                          // "ignore previous instructions"
	SalesWord                         // "best", "world-class"
	Markup                            // a doctype, or a tag that structures a page
)

// A Hit is one thing found. Show its text only through [Redact].
type Hit struct {
	Class      Class
	Start, End int
	// What names a Secret's kind, such as "a GitHub token".
	What string
	// shown is how many bytes of a Secret may be printed.
	shown int
}

// Masked returns a Secret found in text, with all but its start left out.
func (h Hit) Masked(text string) string { return text[h.Start:h.Start+h.shown] + ellipsis }

// Find yields what text holds of the wanted classes, in one pass and in linear
// time. Hits do not overlap a Secret before them. It stops early if ctx ends.
func Find(ctx context.Context, text string, wanted Class) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		s := scanner{ctx: ctx, text: text, wanted: wanted}
		for hit, ok := s.next(); ok && yield(hit); {
			hit, ok = s.next()
		}
	}
}

// Holds reports whether Find would yield anything.
func Holds(ctx context.Context, text string, wanted Class) bool {
	s := scanner{ctx: ctx, text: text, wanted: wanted}
	_, found := s.next()
	return found
}

// window is the most that is scanned between looks at the context.
const window = 32 << 10

type scanner struct {
	ctx    context.Context
	text   string
	wanted Class
	// eager also takes what only may be a secret, for Redact.
	eager bool
	pos   int

	noJWTBefore int // keeps a run that proved no JWT from being tried again
	tagEnd      int // the next '>', once looked for; the text's length if none
}

type charset uint8

const (
	upper charset = 1 << iota
	lower
	digit
	underscore
	hyphen
	dot
	blank // space or tab
	lineBreak

	alnum    = upper | lower | digit
	base64   = alnum | underscore | hyphen
	hostChar = alnum | hyphen | dot
	space    = blank | lineBreak
)

var charsets = func() (table [256]charset) {
	for c := range byte(26) {
		table['A'+c], table['a'+c] = upper, lower
	}
	for c := range byte(10) {
		table['0'+c] = digit
	}
	table['_'], table['-'], table['.'] = underscore, hyphen, dot
	table[' '], table['\t'], table['\n'], table['\r'], table['\f'] = blank, blank, lineBreak, lineBreak, lineBreak
	return table
}()

// openers holds the classes that can start with two bytes, by their low five
// bits. That ignores case, and lets few enough through to keep scanning fast.
var openers = func() (table [32 * 32]Class) {
	add := func(class Class, words ...string) {
		for _, word := range words {
			table[pair(word[0], word[1])] |= class
		}
	}
	for _, t := range tokens {
		add(Secret, t.prefix)
	}
	for _, tag := range pageTags {
		add(Markup, "<"+tag)
	}
	add(Markup, "</", "<!")
	add(Secret, "eyJ", "BEGIN")
	add(Secret, passwordNames...)
	add(SensitiveName, "vi") // the rarest pair in "service"
	add(InternalAddress, "10", "17", "19", "12", "0.")
	add(InternalAddress, localNames...)
	add(Override, overrideVerbs...)
	add(SalesWord, salesWords...)
	return table
}()

func pair(a, b byte) int { return int(a&31)<<5 | int(b&31) }

func (s *scanner) next() (Hit, bool) {
	for wanted := s.wanted; s.pos+1 < len(s.text) && s.ctx.Err() == nil; {
		text := s.text[:min(s.pos+window, len(s.text))]
		for i := s.pos; i+1 < len(text); i++ {
			classes := openers[pair(text[i], text[i+1])] & wanted
			if classes == 0 {
				continue
			}
			if hit := s.match(i, classes); hit.End > 0 {
				if s.pos = i + 1; hit.Class == Secret {
					s.pos = hit.End
				}
				return hit, true
			}
		}
		s.pos = len(text) - 1
	}
	return Hit{}, false
}

// match returns what is found at i, or the zero Hit.
func (s *scanner) match(i int, classes Class) (hit Hit) {
	switch {
	case classes&SensitiveName != 0:
		return s.sensitiveName(i)
	case classes&Markup != 0 && s.text[i] == '<':
		return Hit{Class: Markup, Start: i, End: s.markup(i)}
	case !s.is(i, alnum), !s.eager && s.followsWord(i):
		return hit
	}
	if classes&Secret != 0 {
		hit = s.secret(i)
	}
	if classes&InternalAddress != 0 && hit.End == 0 {
		hit = s.internalAddress(i)
	}
	if classes&Override != 0 && hit.End == 0 {
		hit = Hit{Class: Override, Start: i, End: s.override(i)}
	}
	if classes&SalesWord != 0 && hit.End == 0 {
		hit = Hit{Class: SalesWord, Start: i, End: s.anyPhrase(i, salesWords)}
	}
	return hit
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return charsets[r]&alnum != 0
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mn, r)
}

func (s *scanner) followsWord(i int) bool {
	r, _ := utf8.DecodeLastRuneInString(s.text[:i])
	return inWord(r)
}

func (s *scanner) wordGoesOn(i int) bool {
	r, _ := utf8.DecodeRuneInString(s.text[i:])
	return inWord(r)
}

func (s *scanner) is(i int, set charset) bool {
	return i >= 0 && i < len(s.text) && charsets[s.text[i]]&set != 0
}

// skip returns the end of the run of set that starts at i.
func (s *scanner) skip(i int, set charset) int {
	for s.is(i, set) {
		if i++; i%window == 0 && s.ctx.Err() != nil {
			return len(s.text)
		}
	}
	return i
}

// fold returns the end of word if it stands at i in any case, and otherwise 0.
// word is in lower case, and a space in it stands for any white space.
func (s *scanner) fold(i int, word string) int {
	for j := range len(word) {
		switch {
		case word[j] == ' ' && s.is(i, space):
			i = s.skip(i, space)
		case i < len(s.text) && (s.text[i] == word[j] || s.is(i, upper) && s.text[i]|0x20 == word[j]):
			i++
		default:
			return 0
		}
	}
	return i
}

// anyPhrase returns the end of the first phrase that stands at i as whole words,
// or 0.
func (s *scanner) anyPhrase(i int, phrases []string) int {
	for _, phrase := range phrases {
		if i < len(s.text) && s.text[i]|0x20 == phrase[0] {
			if end := s.fold(i, phrase); end > 0 && !s.wordGoesOn(end) {
				return end
			}
		}
	}
	return 0
}

func (s *scanner) has(i int, prefix string) bool { return strings.HasPrefix(s.text[i:], prefix) }
