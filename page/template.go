package page

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A Template is a sketch of a page's upper structure, by which pages that come from
// one template can be told from others. Templates may be compared with ==. What
// they hold may change between releases, so do not store them.
//
// It sketches the set of paths, by tag and class, to the outer blocks of the page
// and of its main content. Text, ids, repetition, the insides of menus, and classes
// that name one page, such as "postid-12", leave no trace in it.
type Template struct {
	// A one-permutation MinHash: each path falls into one bin, which keeps the
	// greatest hash that it is given. An empty bin holds 0.
	bins [64]uint16
}

// Template returns the sketch of the page's structure.
func (p *Page) Template() Template { return p.template }

// Similarity estimates the share of their paths that two pages have in common, from
// 0 to 1. Two pages without any structure have 1.
func (t Template) Similarity(other Template) float64 {
	same, filled := 0, 0
	for i, hash := range t.bins {
		if hash == 0 && other.bins[i] == 0 {
			continue
		}
		filled++
		if hash == other.bins[i] {
			same++
		}
	}
	if filled == 0 {
		return 1
	}
	return float64(same) / float64(filled)
}

func (t *Template) add(hash uint32) {
	hash *= 0x9E3779B1 // FNV mixes its high bits poorly
	bin := &t.bins[hash>>26]
	*bin = max(*bin, uint16(hash>>10)|1)
}

// A blockPath stands for the tags and classes of the blocks around an element. Its
// lowest bits count those blocks.
type blockPath uint32

const (
	depthBits  blockPath = 7
	deepestDiv blockPath = 6 // below the body or the main content
)

// extendPath adds a block to the page's template, and returns the path inside it,
// or 0 if that is the path around it.
func (r *reader) extendPath(k *kind, countsAs atom.Atom, around blockPath) blockPath {
	depth := around & depthBits
	switch {
	case countsAs == atom.Main:
		around, depth = 0, 0
	case depth >= deepestDiv, !isLayout(k):
		return 0
	case countsAs == atom.Nav, countsAs == atom.Header, countsAs == atom.Footer:
		depth = deepestDiv // all templates of a site share what these hold
	}
	class, _ := nextStableClass(clip(r.scan.Attr("class"), maxClassBytes))
	if class == "" && countsAs == atom.Div {
		return 0
	}
	hash := hashOn(hashOn(uint32(around), k.name), class)
	r.page.template.add(hash)
	return blockPath(hash)&^depthBits | min(depth+1, deepestDiv)
}

const maxClassBytes = 512

// addBodyClasses adds the classes of <body>, where many platforms name the template.
func (r *reader) addBodyClasses() {
	for class, rest := nextStableClass(clip(r.scan.Attr("class"), maxClassBytes)); class != ""; class, rest = nextStableClass(rest) {
		r.page.template.add(hashOn(0, class))
	}
}

// isLayout reports whether templates are made of an element, as prose is not.
func isLayout(k *kind) bool {
	switch k.atom {
	case atom.Div, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Nav, atom.Form, atom.H1:
		return true
	}
	return k.atom == 0 && strings.Contains(k.name, "-") // a custom element
}

// nextStableClass returns the first of some classes that is unlikely to name one
// page, its subject or its state, and the classes after it.
func nextStableClass(classes string) (class, rest string) {
	for classes != "" {
		end, numbered := 0, false
		for ; end < len(classes) && classes[end] > ' '; end++ {
			numbered = numbered || classes[end]-'0' < 10
		}
		class, classes = classes[:end], classes[min(end+1, len(classes)):]
		if class != "" && !numbered && !namesSubjectOrState(class) {
			return class, classes
		}
	}
	return "", ""
}

func namesSubjectOrState(class string) bool {
	switch prefix, _, _ := strings.Cut(class, "-"); prefix {
	case "category", "tag", "term", "author", "product_cat", "product_tag", "path", "is", "has", "active", "current", "selected":
		return true
	}
	return false
}

// hashOn continues an FNV-1a hash. A seeded one would differ between runs.
func hashOn(hash uint32, text string) uint32 {
	const offset, prime = 2166136261, 16777619
	hash ^= offset
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * prime
	}
	return hash
}
