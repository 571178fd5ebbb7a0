package visual

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/page"
)

// A word is a run of letters and digits, or one character of a script without spaces.
type word struct {
	hash uint64 // of its letters, whatever their case
	// quarters is how much of a word it counts for, as in page.Page.Words.
	quarters int
}

// wordsOf yields the words of a text, until ctx ends.
func wordsOf(ctx context.Context, text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		var current word
		flush := func() bool {
			w := current
			current = word{}
			return w.quarters == 0 || yield(w)
		}
		seen := 0
		for _, r := range text {
			if seen++; seen%(1<<14) == 0 && ctx.Err() != nil {
				return
			}
			switch quarters := weightOf(r); {
			case quarters == 4:
				current = word{mix(current.hash, uint64(unicode.ToLower(r))), quarters}
			case r > unicode.MaxASCII && unicode.In(r, unicode.M, unicode.Cf): // accents, soft hyphens
			case !flush():
				return
			case quarters > 0 && !yield(word{uint64(r), quarters}):
				return
			}
		}
		flush()
	}
}

func weightOf(r rune) (quarters int) {
	switch {
	case !unicode.IsLetter(r) && !unicode.IsDigit(r):
		return 0
	case r < '\u0E00':
		return 4
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return 2
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return 1
	}
	return 4
}

func mix(hash, value uint64) uint64 {
	hash = (hash + value + 1) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

// phraseWords is how many words in a row must match. Any page has most single words of any other.
const phraseWords = 3

// A block is one line of the rendered text.
type block struct {
	text  string
	words []word
}

// phrases yields the place and hash of each run of phraseWords, or the whole of a shorter block.
func (b block) phrases(yield func(int, uint64) bool) {
	length := min(phraseWords, len(b.words))
	for start := 0; length > 0 && start+length <= len(b.words); start++ {
		if !yield(start, hashOf(b.words[start:start+length])) {
			return
		}
	}
}

func hashOf(words []word) (hash uint64) {
	for _, w := range words {
		hash = mix(hash, w.hash)
	}
	return hash
}

// A textGap is how much of a rendered text is missing from a served one, in quarters of a word.
type textGap struct {
	all, missed int
	// passages are the blocks that are mostly missed.
	passages []string
}

// gapBetween looks for rendered anywhere in served, so text that a script only moves is not missed.
func gapBetween(ctx context.Context, rendered string, served ...string) (gap textGap) {
	var blocks []block
	isServed := map[uint64]bool{}
	for line := range strings.Lines(rendered) {
		b := block{strings.TrimSpace(line), slices.Collect(wordsOf(ctx, line))}
		for _, hash := range b.phrases {
			isServed[hash] = false
		}
		if len(b.words) > 0 {
			blocks = append(blocks, b)
		}
	}
	for _, text := range served {
		markPhrases(ctx, text, isServed)
	}
	for _, b := range blocks {
		all, found, covered := 0, 0, 0
		for _, w := range b.words {
			all += w.quarters
		}
		for start, hash := range b.phrases {
			for i := max(start, covered); isServed[hash] && i < min(start+phraseWords, len(b.words)); i++ {
				found, covered = found+b.words[i].quarters, i+1
			}
		}
		if gap.all, gap.missed = gap.all+all, gap.missed+all-found; 2*found < all {
			gap.passages = append(gap.passages, b.text)
		}
	}
	return gap
}

// markPhrases sets those of the wanted hashes that are of up to phraseWords words of text in a row.
func markPhrases(ctx context.Context, text string, wanted map[uint64]bool) {
	var last [phraseWords]word
	for w := range wordsOf(ctx, text) {
		copy(last[:], last[1:])
		last[phraseWords-1] = w
		for start := range last {
			hash := hashOf(last[start:])
			if found, isWanted := wanted[hash]; isWanted && !found {
				wanted[hash] = true
			}
		}
	}
}

// readingsOf returns a page's text, and that text with a space between neighbouring inline
// elements. Only a style sheet says whether <b>Oak</b><i>stool</i> is one word or two.
func readingsOf(p *page.Page) []string {
	var spaced strings.Builder
	text, done := p.Text(), 0
	for edge := range p.InlineEdges() {
		spaced.WriteString(text[done:edge.Offset])
		spaced.WriteByte(' ')
		done = edge.Offset
	}
	spaced.WriteString(text[done:])
	return []string{text, spaced.String()}
}

// countWords counts as gapBetween does.
func countWords(ctx context.Context, text string) int {
	quarters := 0
	for w := range wordsOf(ctx, text) {
		quarters += w.quarters
	}
	return whole(quarters)
}

func whole(quarters int) int { return (quarters + 3) / 4 }
