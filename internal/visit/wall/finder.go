package wall

import (
	"iter"
	"strings"
)

// A finder looks for many phrases at once, in any case. It samples four bytes in
// every five, which no phrase of eight bytes can slip between, so ordinary text
// costs less than a search for one phrase would.
type finder struct {
	phrases []string
	filter  [1 << 10]uint64 // a bit for the hash of each sample in starts
	starts  map[uint32][]start
}

const (
	sampleSize = 4
	step       = 5
	minPhrase  = sampleSize + step - 1
)

// A start says that a sample may lie so many bytes into a phrase.
type start struct{ phrase, lead int }

func newFinder(phrases ...string) *finder {
	f := &finder{phrases: phrases, starts: map[uint32][]start{}}
	for i, phrase := range phrases {
		for lead := range step {
			s := sample(phrase[lead:])
			f.filter[hash(s)/64] |= 1 << (hash(s) % 64)
			f.starts[s] = append(f.starts[s], start{i, lead})
		}
	}
	return f
}

// sample returns the first bytes of s, with letters in lower case.
func sample(s string) uint32 {
	_ = s[sampleSize-1]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24 | 0x20202020
}

func hash(sample uint32) uint32 { return sample * 2654435761 >> 16 }

// all yields the index of each phrase found in text, and its offset.
func (f *finder) all(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := f.skip(text, 0); i < len(text); i = f.skip(text, i+step) {
			for _, s := range f.starts[sample(text[i:])] {
				from := i - s.lead
				to := from + len(f.phrases[s.phrase])
				if from >= 0 && to <= len(text) && strings.EqualFold(text[from:to], f.phrases[s.phrase]) && !yield(s.phrase, from) {
					return
				}
			}
		}
	}
}

// skip returns the offset of the next sample that passes the filter, or len(text).
func (f *finder) skip(text string, i int) int {
	for ; i+sampleSize <= len(text); i += step {
		if h := hash(sample(text[i : i+sampleSize])); f.filter[h/64]&(1<<(h%64)) != 0 {
			return i
		}
	}
	return len(text)
}
