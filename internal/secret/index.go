package secret

import (
	"iter"
	"slices"
	"strings"
)

const filterBits = 16

// An index finds many pieces in a text at once. Unlike a strings.Replacer it finds
// all of two that overlap.
type index struct {
	pieces  []string              // sorted
	shorter []int                 // for each piece, the longest other that it starts with, or -1
	starts  [1 << filterBits]bool // by startHash, so that most of a text needs no search
}

func newIndex(sorted []string) *index {
	x := &index{pieces: sorted}
	for i, piece := range sorted {
		x.shorter = append(x.shorter, x.longestPrefix(piece, i-1))
		x.starts[startHash(piece)] = true
	}
	return x
}

// startHash hashes the first MinLength bytes of s.
func startHash(s string) uint64 {
	start := uint64(s[5])<<40 | uint64(s[4])<<32 | uint64(s[3])<<24 | uint64(s[2])<<16 | uint64(s[1])<<8 | uint64(s[0])
	return start * 0x9e3779b97f4a7c15 >> (64 - filterBits)
}

// longestPrefix returns the longest piece that s starts with, or -1, given the last
// piece that sorts before s.
func (x *index) longestPrefix(s string, before int) int {
	for before >= 0 && !strings.HasPrefix(s, x.pieces[before]) {
		before = x.shorter[before]
	}
	return before
}

// runs yields the start and end of each stretch of text that pieces cover. A nil
// index finds none.
func (x *index) runs(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, end := 0, 0
		for at := 0; x != nil && at+MinLength <= len(text); at++ {
			if !x.starts[startHash(text[at:])] {
				continue
			}
			i, equal := slices.BinarySearch(x.pieces, text[at:])
			if !equal {
				i = x.longestPrefix(text[at:], i-1)
			}
			if i < 0 {
				continue
			}
			if at > end {
				if end > 0 && !yield(start, end) {
					return
				}
				start = at
			}
			end = max(end, at+len(x.pieces[i]))
		}
		if end > 0 {
			yield(start, end)
		}
	}
}
