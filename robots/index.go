package robots

import (
	"slices"
	"strings"
	"sync"
)

// gramSize is the most bytes of a rule under which it is filed.
const gramSize = 4

// A ruleIndex files each rule of one agent under a few bytes that every path
// it covers must hold, so that a path is tried against few of the rules.
type ruleIndex struct {
	names []*name // one for each of the agent's groups

	once    sync.Once
	grams   map[uint32]int // to an index in buckets
	buckets [][]choice     // the first holds the rules with no literal to file them under
	sizes   [gramSize + 1]bool
}

// lookUp gives the result of scan from the agent's index.
func (f *File) lookUp(agent, path string) search {
	f.indexOnce.Do(f.indexNames)
	index := f.indexes[strings.ToLower(agent)]
	if index == nil || len(agent) != len(index.names[0].token) {
		if index = f.indexes["*"]; index == nil {
			return search{}
		}
	}
	index.once.Do(func() { index.build(f.records) })
	return index.find(path)
}

func (f *File) indexNames() {
	f.indexes = make(map[string]*ruleIndex)
	for i := range f.names {
		n := &f.names[i]
		token := strings.ToLower(n.token)
		if index := f.indexes[token]; index == nil {
			f.indexes[token] = &ruleIndex{names: []*name{n}}
		} else if index.names[len(index.names)-1].end != n.end {
			index.names = append(index.names, n)
		}
	}
}

func (x *ruleIndex) build(records []record) {
	x.grams = make(map[uint32]int)
	x.buckets = make([][]choice, 1)
	for _, n := range x.names {
		for i := n.start; i < n.end; i++ {
			if r := &records[i]; r.pattern != "" {
				bucket := x.bucketFor(r.pattern)
				x.buckets[bucket] = append(x.buckets[bucket], choice{n, r})
			}
		}
	}
}

// bucketFor picks the pattern's least used gram. Of equals it takes the last,
// since paths differ most at their ends.
func (x *ruleIndex) bucketFor(pattern string) int {
	gram, least := "", 0
	for literal := range strings.SplitSeq(strings.TrimSuffix(pattern, "$"), "*") {
		size := min(len(literal), gramSize)
		for i := 0; size > 0 && size >= len(gram) && i+size <= len(literal); i++ {
			load := 0
			if bucket, ok := x.grams[pack(literal[i:i+size])]; ok {
				load = len(x.buckets[bucket])
			}
			if size > len(gram) || load <= least {
				gram, least = literal[i:i+size], load
			}
		}
	}
	if gram == "" {
		return 0
	}
	if least == 0 {
		x.sizes[len(gram)] = true
		x.grams[pack(gram)] = len(x.buckets)
		x.buckets = append(x.buckets, nil)
	}
	return x.grams[pack(gram)]
}

func (x *ruleIndex) find(path string) search {
	hits := make([]int, 1, 32)
	for size, used := range x.sizes {
		for i := 0; used && i+size <= len(path); i++ {
			if bucket, ok := x.grams[pack(path[i:i+size])]; ok {
				hits = append(hits, bucket)
			}
		}
	}
	slices.Sort(hits)
	best := search{choice: choice{name: x.names[0]}}
	for _, bucket := range slices.Compact(hits) {
		for _, c := range x.buckets[bucket] {
			best.consider(c, path)
		}
	}
	return best
}

// pack is one to one, because canonical text holds no zero byte.
func pack(gram string) (key uint32) {
	for i := range len(gram) {
		key = key<<8 | uint32(gram[i])
	}
	return key
}
