package safetytest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A pump makes one place in the text of a case as large as it is told to.
type pump struct {
	start, end int
	name       string
	grow       func(size int) string
}

// fillers are costly to escape, fold, split or read as numbers.
var fillers = []string{"a", "%", "&", "\uFDFA", "é", "1", "a ", "a/", "a.", "€1 ", "a,", "A-"}

var (
	valueEnd     = regexp.MustCompile(`[^"\s=:,{\[]"[\s,:>}\]/]|[^>\s]</|[^>\s{}\[\],]\n`)
	wholeLine    = regexp.MustCompile(`(?m)^.+\n`)
	leafElement  = regexp.MustCompile(`<[a-z][^<>]*>(?:[^<>]*</\w+>)?`)
	stringMember = regexp.MustCompile(`("[^"\n]*")\s*:\s*("[^"\n]*")`)
	objectStart  = regexp.MustCompile(`([:\[,]\s*)\{\s*"`)
	firstValue   = regexp.MustCompile(`[^"\s=:,{\[]"|[^>\s]</|\S\n`)
)

// pumpsIn lists the ways to grow the replies of a case: any value made long, and any
// line, element, JSON member, JSON string or JSON object made many.
func pumpsIn(text string, random *rand.Rand) (pumps []pump) {
	add := func(start, end int, how string, grow func(int) string) {
		lineStart := strings.LastIndexByte(text[:start], '\n') + 1
		inReply := strings.Contains(text[:lineStart], "\n-- ") && !strings.HasPrefix(text[lineStart:], "-- ")
		if inReply && !strings.Contains(text[start:end], "\n-- ") {
			shown := text[max(lineStart, start-30):min(end+1, start+60, len(text))]
			pumps = append(pumps, pump{start, end, fmt.Sprintf("%s at %q", how, shown), grow})
		}
	}
	for _, at := range valueEnd.FindAllStringIndex(text, -1) {
		filler := fillers[random.IntN(len(fillers))]
		add(at[0]+1, at[0]+1, fmt.Sprintf("a run of %q", filler), func(size int) string { return strings.Repeat(filler, size/len(filler)) })
	}
	for _, at := range slices.Concat(wholeLine.FindAllStringIndex(text, -1), leafElement.FindAllStringIndex(text, -1)) {
		add(at[0], at[1], "copies", copies(text[at[0]:at[1]], "", random))
	}
	for _, at := range stringMember.FindAllStringSubmatchIndex(text, -1) {
		add(at[0], at[1], "members", copies(text[at[0]:at[1]], ",", random))
		add(at[4], at[5], "an array", inArray(copies(text[at[4]:at[5]], ",", random)))
	}
	for _, at := range objectStart.FindAllStringSubmatchIndex(text, -1) {
		start := at[3]
		end := start + objectLength(text[start:])
		grow := copies(text[start:end], ",", random)
		if text[at[2]] == ':' {
			grow = inArray(grow)
		}
		add(start, end, "objects", grow)
	}
	return pumps
}

// copies repeats item. Mostly it numbers one of the item's values, so that no two are the same.
func copies(item, separator string, random *rand.Rand) func(size int) string {
	places := firstValue.FindAllStringIndex(item, -1)
	choice := random.IntN(len(places) + 1)
	return func(size int) string {
		var b strings.Builder
		for i := 0; b.Len() < size; i++ {
			if choice < len(places) {
				at := places[choice][0] + 1
				b.WriteString(item[:at] + strconv.Itoa(i) + item[at:] + separator)
			} else {
				b.WriteString(item + separator)
			}
		}
		return b.String() + item
	}
}

func inArray(grow func(int) string) func(int) string {
	return func(size int) string { return "[" + grow(size) + "]" }
}

func objectLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// pumped returns text with each pump grown to size. Of pumps that overlap, one is used.
func pumped(text string, pumps []pump, size int) string {
	limit := len(text)
	for _, p := range slices.SortedFunc(slices.Values(pumps), func(a, b pump) int { return b.start - a.start }) {
		if p.end <= limit {
			text, limit = text[:p.start]+p.grow(size)+text[p.end:], p.start
		}
	}
	return text
}
