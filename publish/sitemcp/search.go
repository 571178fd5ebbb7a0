package sitemcp

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/publish"
)

// An index finds the pages of one view.
type index struct {
	view      *publish.View
	byAddress map[string]*publish.Page
	// words is built for the first search.
	words func() *wordIndex
}

type wordIndex struct {
	postings map[string][]posting
	lengths  []float64 // of each page, as a share of the mean
}

// A posting says how often a page has a term.
type posting struct{ page, count int32 }

func newIndex(v *publish.View) *index {
	x := &index{view: v, byAddress: map[string]*publish.Page{}, words: sync.OnceValue(func() *wordIndex { return indexWords(v.Pages) })}
	for i := range v.Pages {
		p := &v.Pages[i]
		x.byAddress[p.ID], x.byAddress[p.URL], x.byAddress[p.MarkdownURL] = p, p, p
	}
	return x
}

// destination matches the address of a link, whose words are not the page's.
var destination = regexp.MustCompile(`\]\([^)\s]*\)`)

// lines yields the text of a page, without the line that leads to the others.
func lines(p *publish.Page) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(p.Markdown) {
			if !strings.HasPrefix(line, "> [This page](") && !yield(destination.ReplaceAllLiteralString(line, "]")) {
				return
			}
		}
	}
}

func indexWords(pages []publish.Page) *wordIndex {
	const titleWeight, headingWeight = 8, 3
	w := &wordIndex{postings: map[string][]posting{}, lengths: make([]float64, len(pages))}
	total := 1.0
	for i := range pages {
		counts := map[string]int32{}
		add := func(text string, weight int32) {
			for term := range terms(text) {
				counts[term] += weight
				w.lengths[i]++
			}
		}
		add(pages[i].Title, titleWeight)
		add(pages[i].Description+" "+pages[i].ID, headingWeight)
		for line := range lines(&pages[i]) {
			if strings.HasPrefix(line, "##") {
				add(line, headingWeight)
			} else {
				add(line, 1)
			}
		}
		for term, count := range counts {
			w.postings[term] = append(w.postings[term], posting{int32(i), count})
		}
		total += w.lengths[i]
	}
	for i := range w.lengths {
		w.lengths[i] *= float64(len(pages)) / total
	}
	return w
}

// rarity is BM25's weight for a term.
func (w *wordIndex) rarity(term string) float64 {
	with := float64(len(w.postings[term]))
	return math.Log(1 + (float64(len(w.lengths))-with+0.5)/(with+0.5))
}

// search ranks by BM25 the pages that have any of the terms.
func (x *index) search(terms []string) []*publish.Page {
	const saturation, lengthEffect = 1.2, 0.75
	w, scores := x.words(), map[int32]float64{}
	for _, term := range terms {
		rarity := w.rarity(term)
		for _, p := range w.postings[term] {
			count := float64(p.count)
			scores[p.page] += rarity * count / (count + saturation*(1-lengthEffect+lengthEffect*w.lengths[p.page]))
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	pages := make([]*publish.Page, len(ranked))
	for i, at := range ranked {
		pages[i] = &x.view.Pages[at]
	}
	return pages
}

// excerpt returns the line of a page that has the rarest of the terms.
func (x *index) excerpt(p *publish.Page, wanted []string) string {
	const maxChars, maxScanned = 300, 200 << 10
	best, bestScore, scanned := "", 0.0, 0
	for line := range lines(p) {
		if scanned += len(line); scanned > maxScanned {
			break
		}
		score, left := 0.0, slices.Clone(wanted)
		for term := range terms(line) {
			if i := slices.Index(left, term); i >= 0 {
				score, left = score+x.words().rarity(term), slices.Delete(left, i, i+1)
			}
		}
		if score > bestScore && !strings.HasPrefix(line, "# ") {
			best, bestScore = line, score
		}
	}
	return safetext.Excerpt(best, maxChars)
}

// termsOf returns the first few distinct terms of a query, without those that only make
// it an English question, unless it has no others.
func termsOf(query string) (distinct []string) {
	const maxTerms = 32
	for term := range terms(query) {
		if len(distinct) < maxTerms && !slices.Contains(distinct, term) {
			distinct = append(distinct, term)
		}
	}
	if telling := slices.DeleteFunc(slices.Clone(distinct), func(term string) bool { return slices.Contains(fillers, term) }); len(telling) > 0 {
		return telling
	}
	return distinct
}

var fillers = slices.Collect(terms("a an and are can do does for how i in is it my of on the to what when where which with you your"))

// terms yields the words of a text without case, accents or common English endings.
// Scripts that put no spaces between words give each character, and each pair.
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var word []byte
		previous := rune(0)
		for _, r := range norm.NFKD.String(text) + " " {
			if r >= '\u0300' && r <= '\u036f' {
				continue
			}
			unspaced := r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
			if !unspaced && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) {
				word, previous = utf8.AppendRune(word, unicode.ToLower(r)), 0
				continue
			}
			if len(word) > 0 && !yield(stem(string(word))) {
				return
			}
			if unspaced && (!yield(string(r)) || previous != 0 && !yield(string(previous)+string(r))) {
				return
			}
			if word, previous = word[:0], 0; unspaced {
				previous = r
			}
		}
	}
}

func stem(word string) string {
	const shortest = 3
	for _, ending := range [...]string{"ations", "ation", "ing", "ies", "ed", "es", "s", "e", "y"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= shortest && !strings.HasSuffix(word, "ss") {
			return root
		}
	}
	return word
}
