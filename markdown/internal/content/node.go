// Package content reduces a page's tree to its main content.
//
// [Read] copies what a reader can see or open into a tree of plain nodes, and
// [Main] takes from that tree the part that the page is about. Both take time
// linear in the size of the page.
package content

import (
	"iter"
	"strings"

	"golang.org/x/net/html/atom"
)

// A Node is an element or, if its Tag is zero, a run of text.
type Node struct {
	// Tag is span or div for an unknown element, and del for any struck text.
	Tag atom.Atom
	// Text is the run of text, the code of a pre, the source of a math, the alt
	// of an img, or the name of the tab that opens a panel.
	Text string
	// Ref is the address of an a or img as written, or the language of a pre.
	Ref string
	// Number is where an ol starts, or how many columns a cell spans.
	Number int
	// Rows is how many rows a cell spans.
	Rows int
	// Block reports that the element starts a line of its own.
	Block bool

	Parent, first, next *Node
	hints               hints
	dropped             bool
	size
}

// Children yields the nodes directly inside n.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.first; c != nil; c = c.next {
			if !c.dropped && !yield(c) {
				return
			}
		}
	}
}

// Level returns 1 to 6 for a heading, and 0 for any other node.
func (n *Node) Level() int {
	switch n.Tag {
	case atom.H1:
		return 1
	case atom.H2:
		return 2
	case atom.H3:
		return 3
	case atom.H4:
		return 4
	case atom.H5:
		return 5
	case atom.H6:
		return 6
	}
	return 0
}

// HasText reports whether n holds more than white space and images.
func (n *Node) HasText() bool { return n.chars > 0 }

// Chars returns the bytes of text in n, without white space.
func (n *Node) Chars() int { return n.chars }

// HasHeading reports whether n is or holds a heading.
func (n *Node) HasHeading() bool { return n.headings > 0 }

// InPrice reports whether n is part of a short text that states a price.
func (n *Node) InPrice() bool { return n.Parent.prices > 0 && n.Parent.chars <= maxControl }

// IsLayout reports whether a table only arranges blocks on the screen.
func (n *Node) IsLayout() bool { return n.hints.has(layout) }

// Paragraphs yields the innermost blocks of text in n: those that hold sentences, or if
// there are none, all. Headings, captions, code and tables of data are left out.
func (n *Node) Paragraphs() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more, wantsProse := true, false
		visit := func(found func(*Node)) {
			n.walk(func(c *Node) bool {
				isText := more && c.chars > 0 && c.Level() == 0 && c.Tag != atom.Pre && c.Tag != atom.Summary && c.Tag != atom.Figcaption && (c.Tag != atom.Table || c.IsLayout()) && !c.hints.has(byline)
				if isText && c.Block && !holdsBlock(c) {
					found(c)
					return false
				}
				return isText
			})
		}
		visit(func(c *Node) { wantsProse = wantsProse || c.prose > 0 })
		visit(func(c *Node) { more = wantsProse && c.prose == 0 && c.Tag != atom.P || yield(c) })
	}
}

// walk visits n and what it holds in order, going into a node if visit says so.
func (n *Node) walk(visit func(*Node) bool) {
	if n.dropped || !visit(n) {
		return
	}
	for c := n.first; c != nil; c = c.next {
		c.walk(visit)
	}
}

// holds reports whether inner is n or lies inside it.
func (n *Node) holds(inner *Node) bool {
	return inner != nil && n.start <= inner.start && inner.end <= n.end
}

// maxLabel bounds, in bytes, the text that is read to recognise a node.
const maxLabel = 160

// label returns the start of n's text, on one line.
func (n *Node) label() string {
	var b strings.Builder
	visits := 0
	n.walk(func(c *Node) bool {
		if c.Tag == 0 && c.chars > 0 && b.Len() < maxLabel {
			text := strings.TrimSpace(c.Text)
			b.WriteString(text[:min(len(text), maxLabel)] + " ")
		}
		visits++
		return b.Len() < maxLabel && visits < maxLabel
	})
	return strings.Join(strings.Fields(strings.ToValidUTF8(b.String(), "")), " ")
}
