// Package phrase finds the phrases of several lists in a text, in one pass.
//
// A list is phrases parted by commas. Whatever is not a letter or a digit separates
// words. A phrase is whole words, unless a star lets the word run on at that end:
// "datenschutz*", "*bedingungen". In a script without spaces, and in Korean, it
// matches anywhere. After "!" it rules its list out: "!gift certificate*".
package phrase

import (
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/spelling"
)

// A Set has a bit for each list, the lowest for the first.
type Set uint16

// Lists returns a function that tells which lists have a phrase in a text, whatever
// its case and accents. They are compiled at its first call.
func Lists(lists ...string) func(text string) Set {
	matcher := sync.OnceValue(func() *Matcher {
		return Compile(spelling.Fold, func(yield func(string, Set) bool) {
			for i, list := range lists {
				for phrase := range Split(list) {
					if !yield(phrase, 1<<i) {
						return
					}
				}
			}
		})
	})
	return func(text string) Set { return matcher().Match(text) }
}

// List is Lists for one list.
func List(list string) func(text string) bool {
	match := Lists(list)
	return func(text string) bool { return match(text) != 0 }
}

// Split yields the phrases of a list.
func Split(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for phrase := range strings.SplitSeq(list, ",") {
			if phrase = strings.TrimSpace(phrase); phrase != "" && !yield(phrase) {
				return
			}
		}
	}
}

// A Matcher is an Aho–Corasick automaton with every transition worked out
// beforehand. It reads classes of characters, so that folding costs one look-up.
// It is immutable.
type Matcher struct {
	fold    func(rune) rune
	classes map[rune]uint16 // of folded characters
	low     [lowRunes]uint16
	// moves has a row for each state: the offset of the next row for each class,
	// and last the lists that are found or ruled out in that state.
	moves []uint32
	found uint32 // the last column
}

const (
	lowRunes  = 0x800 // Latin, Greek, Cyrillic, Hebrew and Arabic
	vetoShift = 16
)

const (
	classOther   = iota // a letter or digit that is in no phrase
	classSpace          // separates words
	classIgnored        // an accent, a soft hyphen
	firstLetterClass
)

// Match returns the lists that have a phrase in text. It takes linear time and does
// not allocate.
func (m *Matcher) Match(text string) Set {
	row, found := m.moves[classSpace], uint32(0)
	for _, r := range text {
		var class uint16
		if uint32(r) < lowRunes {
			class = m.low[r]
		} else {
			class = m.classes[m.fold(r)]
		}
		row = m.moves[row+uint32(class)]
		found |= m.moves[row+m.found]
	}
	found |= m.moves[m.moves[row+classSpace]+m.found]
	return Set(found &^ (found >> vetoShift))
}

// A state is a node of the trie of phrases.
type state struct {
	class      uint16 // that leads here
	children   []int
	found      uint32
	afterSpace bool
}

// Compile returns the Matcher for some phrases, each with the lists that it is in.
// fold is spelling.Fold or spelling.FoldCase.
func Compile(fold func(rune) rune, phrases iter.Seq2[string, Set]) *Matcher {
	m := &Matcher{fold: fold, classes: map[rune]uint16{' ': classSpace, spelling.Ignored: classIgnored}}
	trie := []state{{}}
	descend := func(from int, class uint16) int {
		for _, child := range trie[from].children {
			if trie[child].class == class {
				return child
			}
		}
		trie[from].children = append(trie[from].children, len(trie))
		trie = append(trie, state{class: class, afterSpace: class == classSpace})
		return len(trie) - 1
	}
	for phrase, lists := range phrases {
		found := uint32(lists)
		phrase, veto := strings.CutPrefix(phrase, "!")
		if veto {
			found <<= vetoShift
		}
		at := 0
		for _, r := range bounded(phrase) {
			class := m.learn(fold(r))
			if repeatedSpace := class == classSpace && trie[at].afterSpace; class != classIgnored && !repeatedSpace {
				at = descend(at, class)
			}
		}
		trie[at].found |= found
	}
	for r := range rune(lowRunes) {
		m.low[r] = m.classes[fold(r)]
	}
	m.fill(trie)
	return m
}

// learn returns the class of a phrase's character.
func (m *Matcher) learn(r rune) uint16 {
	class, ok := m.classes[r]
	if !ok {
		class = uint16(len(m.classes) - 2 + firstLetterClass)
		m.classes[r] = class
	}
	return class
}

// bounded puts a space at each end where the phrase must not run on.
func bounded(phrase string) string {
	text, openStart := strings.CutPrefix(phrase, "*")
	text, openEnd := strings.CutSuffix(text, "*")
	if r, _ := utf8.DecodeRuneInString(text); spelling.IsUnspaced(r) || spelling.IsHangul(r) {
		return text
	}
	if !openStart {
		text = " " + text
	}
	if !openEnd {
		text += " "
	}
	return text
}

// fill works out the moves breadth first, so that a state's fallback, the
// longest suffix of it that starts a phrase, is done before the state is.
func (m *Matcher) fill(trie []state) {
	width := len(m.classes) + 2
	m.moves, m.found = make([]uint32, len(trie)*width), uint32(width-1)
	type visit struct {
		state    int
		fallback uint32 // its row
	}
	for queue := []visit{{}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		row := m.moves[v.state*width:][:width]
		copy(row, m.moves[v.fallback:])
		row[m.found] |= trie[v.state].found
		for _, child := range trie[v.state].children {
			class := trie[child].class
			queue = append(queue, visit{child, row[class]})
			row[class] = uint32(child * width)
		}
		stay := uint32(v.state * width)
		row[classIgnored] = stay
		if trie[v.state].afterSpace {
			row[classSpace] = stay
		}
	}
}
