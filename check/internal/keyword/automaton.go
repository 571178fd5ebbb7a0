package keyword

import (
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/spelling"
)

// An automaton finds all of a language's keywords in one pass: Aho–Corasick,
// with every transition worked out beforehand. It reads classes of characters,
// so that folding costs one look-up.
type automaton struct {
	fold    func(rune) rune
	classes map[rune]uint8 // of folded characters
	low     [lowRunes]uint8
	start   uint32
	// moves has a row for each state and a column for each class. A move holds
	// the offset of the next row and, in its low bits, the topics found there.
	moves []uint32
}

const (
	lowRunes  = 0x800 // Latin, Greek, Cyrillic, Hebrew and Arabic
	topicBits = 2 * topics
	allTopics = 1<<topics - 1
)

const (
	classOther   = iota // a letter or digit that is in no keyword
	classSpace          // separates words
	classIgnored        // an accent, a soft hyphen
	firstLetterClass
)

func (a *automaton) run(text string) Topic {
	move, found := a.start, uint32(0)
	for _, r := range text {
		var class uint8
		if uint32(r) < lowRunes {
			class = a.low[r]
		} else {
			class = a.classes[a.fold(r)]
		}
		move = a.moves[move>>topicBits+uint32(class)]
		found |= move
	}
	found |= a.moves[move>>topicBits+classSpace]
	return Topic(found &^ (found >> topics) & allTopics)
}

// A state is a node of the trie of keywords.
type state struct {
	children   map[uint8]int
	topics     Topic
	afterSpace bool
}

func compile(l *language, fold func(rune) rune) *automaton {
	a := &automaton{fold: fold, classes: map[rune]uint8{' ': classSpace, spelling.Ignored: classIgnored}}
	trie := []state{{}}
	descend := func(from int, class uint8) int {
		to, ok := trie[from].children[class]
		if !ok {
			if to = len(trie); trie[from].children == nil {
				trie[from].children = map[uint8]int{}
			}
			trie[from].children[class] = to
			trie = append(trie, state{afterSpace: class == classSpace})
		}
		return to
	}
	for keyword, topic := range l.keywords() {
		at := 0
		for _, r := range bounded(keyword) {
			if class := a.learn(fold(r)); class != classIgnored && (class != classSpace || !trie[at].afterSpace) {
				at = descend(at, class)
			}
		}
		trie[at].topics |= topic
	}
	for r := range rune(lowRunes) {
		a.low[r] = a.classes[fold(r)]
	}
	a.fill(trie)
	return a
}

// learn returns the class of a keyword's character.
func (a *automaton) learn(r rune) uint8 {
	class, ok := a.classes[r]
	if !ok {
		class = uint8(len(a.classes) - 2 + firstLetterClass)
		a.classes[r] = class
	}
	return class
}

// bounded puts a space at each end where the keyword must not run on.
func bounded(keyword string) string {
	text, openStart := strings.CutPrefix(keyword, "*")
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
// longest suffix of it that starts a keyword, is done before the state is.
func (a *automaton) fill(trie []state) {
	width := len(a.classes) + 1
	a.moves = make([]uint32, len(trie)*width)
	type visit struct {
		state    int
		fallback uint32 // the move that reaches it
	}
	for queue := []visit{{}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		row := a.moves[v.state*width:][:width]
		copy(row, a.moves[v.fallback>>topicBits:])
		for class, child := range trie[v.state].children {
			fallback := row[class]
			row[class] = uint32(child*width)<<topicBits | uint32(trie[child].topics) | fallback&(1<<topicBits-1)
			queue = append(queue, visit{child, fallback})
		}
		stay := uint32(v.state*width) << topicBits
		if row[classIgnored] = stay; trie[v.state].afterSpace {
			row[classSpace] = stay
		}
	}
	a.start = a.moves[classSpace]
}
