package content

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// A size says how much a node holds. Text is counted in bytes other than white
// space, which weighs a Han character as three letters.
type size struct {
	start, end int // places in document order, of the node and after all that it holds

	chars  int
	linked int // of chars, in links and controls
	prose  int // of chars, in lines long enough to be sentences, and in code

	headings, links, images, prices, fields, listings int
	checkboxes                                        int // of fields
	jumps                                             int // of links, those within the page
	holdsBlocks                                       bool
	// digest is equal for nodes with the same text.
	digest uint64
}

const (
	// minProse is the length from which a line is taken for a sentence.
	minProse = 45
	// paragraph is the length of a usual one.
	paragraph = 500
)

// weigh fills in the size of a node that holds no others.
func (n *Node) weigh() {
	for i := range len(n.Text) {
		if c := n.Text[i]; c > ' ' {
			n.chars++
			n.digest = n.digest*1099511628211 + uint64(c)
		}
	}
	if n.Tag == 0 && n.chars > 0 && hasCurrency(n.Text) {
		n.prices = 1
	}
}

func hasCurrency(text string) bool {
	for _, r := range text {
		if r == '$' || r > unicode.MaxASCII && unicode.Is(unicode.Sc, r) {
			return true
		}
	}
	return strings.Contains(text, "USD") || strings.Contains(text, "EUR") || strings.Contains(text, "CHF")
}

// measure sums up the nodes in n that are not dropped. It returns the length of
// the text outside links that n adds to the line around it.
func (n *Node) measure() (line int) {
	switch n.Tag {
	case 0, atom.Math:
		return n.chars
	case atom.Pre:
		n.prose, n.listings = n.chars, 1
		return 0
	case atom.Img:
		n.images = 1
		return 0
	}
	n.size = size{start: n.start, end: n.end}
	for c := range n.Children() {
		line += c.measure()
		n.add(&c.size)
		n.holdsBlocks = n.holdsBlocks || c.Block
	}
	switch {
	case n.Level() > 0:
		n.headings++
	case n.hints.has(field):
		if n.fields++; n.hints.has(checkbox) {
			n.checkboxes++
		}
	case n.Tag == atom.Button, n.Tag == atom.A && n.Ref != "":
		n.links++
		if strings.HasPrefix(n.Ref, "#") {
			n.jumps++
		}
		n.linked, line = n.chars-n.prose, 0
	}
	if n.hints.has(priced) && n.chars > 0 && n.chars <= maxControl && n.links == 0 {
		n.prices = max(n.prices, 1)
	}
	if !n.Block {
		return line
	}
	if line >= minProse {
		n.prose += line
	}
	return 0
}

func (s *size) add(part *size) {
	s.chars += part.chars
	s.linked += part.linked
	s.prose += part.prose
	s.headings += part.headings
	s.links += part.links
	s.jumps += part.jumps
	s.images += part.images
	s.prices += part.prices
	s.fields += part.fields
	s.checkboxes += part.checkboxes
	s.listings += part.listings
	if s.digest == 0 {
		s.digest = part.digest
	} else if part.chars > 0 {
		s.digest = s.digest*0x9e3779b97f4a7c15 + part.digest
	}
}

// weight is how much a node says: its prose, and a little for its other text.
func (s *size) weight() int { return s.prose + (s.chars-s.prose-s.linked)/3 + s.linked/10 }

// mostlyLinks reports whether over half of the text is in links.
func (s *size) mostlyLinks() bool { return s.linkShare() > 50 }

// linkShare is the percentage of the text that is in links.
func (s *size) linkShare() int { return 100 * s.linked / max(s.chars, 1) }

// share is the weight of n as a percentage of that of whole.
func (n *Node) share(whole *Node) int { return 100 * n.weight() / max(whole.weight(), 1) }
