package content

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A census counts what a page's content says more than once.
type census struct {
	// echoed is how much of a node's text stands earlier too, in lines long enough to tell.
	echoed map[*Node]int
	// labels counts the short links and field labels by their text, and targets all links by their address.
	labels  map[uint64]int
	targets map[string]int
	// places has an address for each label, or "" if that text leads to several.
	places map[uint64]string
}

// maxControl is the length of the longest text that is taken for a control's.
const maxControl = 24

func takeCensus(root *Node) *census {
	c := &census{map[*Node]int{}, map[uint64]int{}, map[string]int{}, map[uint64]string{}}
	c.count(root, map[uint64]bool{})
	return c
}

func (c *census) count(n *Node, said map[uint64]bool) (echoed int) {
	if n.Tag == 0 {
		if n.chars > maxControl && said[n.digest] {
			return n.chars
		}
		said[n.digest] = true
		return 0
	}
	if n.Tag == atom.A {
		c.targets[n.Ref]++
	}
	if isLabel(n) {
		if c.labels[n.digest]++; c.labels[n.digest] == 1 {
			c.places[n.digest] = n.Ref
		} else if c.places[n.digest] != n.Ref {
			c.places[n.digest] = ""
		}
	}
	for child := range n.Children() {
		echoed += c.count(child, said)
	}
	if echoed > 0 {
		c.echoed[n] = echoed
	}
	return echoed
}

func isLabel(n *Node) bool {
	return (n.Tag == atom.A || n.Tag == atom.Label) && n.chars > 0 && n.chars <= maxControl && n.prices+n.headings == 0
}

// isItemControl recognises what each post or card has to act on it, such as "Reply" or
// "View details". An author's name differs in that it always leads to the same place.
func (t *tidier) isItemControl(n *Node) bool {
	inLine := n.Parent.prose > 0 && !n.Parent.holdsBlocks || n.Parent.Level() > 0
	if !isLabel(n) || t.labels[n.digest] < 3 || inLine {
		return false
	}
	leadsNowhere := n.Ref == "" || n.Ref == "#" || strings.HasPrefix(n.Ref, "javascript:")
	return leadsNowhere || t.places[n.digest] == "" && (t.Thread || t.targets[n.Ref] > 1)
}

// isEcho recognises a post's quotation of an earlier one, and a block that says again,
// in other markup, what the page has said.
func (t *tidier) isEcho(n *Node) bool {
	if !n.Block || n.prose == 0 || n.hints.has(post|article) {
		return false
	}
	share := 100 * t.echoed[n] / n.chars
	if t.Thread {
		isQuotation := n.Tag == atom.Blockquote || n.hints.has(quotation)
		return isQuotation && share >= 60 || share >= 85 && n.chars > maxLabel
	}
	return share >= 90 && n.chars > maxLabel && n.prices == 0 && t.root.listings == 0 && !n.hints.has(panel) && !within(n, panel)
}

// isRepeat recognises the second copy of a block, as pages have for narrow screens,
// screen readers and carousels.
func (t *tidier) isRepeat(n *Node) bool {
	first := t.seen[n.digest]
	if first == nil {
		t.seen[n.digest] = n
	}
	if first == nil || first.holds(n) {
		return false
	}
	t.seen[n.digest] = n
	const variant, near = responsive | spoken | unspoken, 10
	isTwin := (n.hints | first.hints).has(variant) && n.start-first.end < near
	// Two plans may list the same feature, and two tabs give the same step. Reference
	// pages and threads repeat themselves on purpose.
	isItem := n.Tag == atom.Li || n.Tag == atom.Ul || n.Tag == atom.Ol || n.Tag == atom.Dd || n.Parent.Tag == atom.Li
	if item := n.Parent.Parent; item != nil && (item.Tag == atom.Dd || item.Tag == atom.Li) && n.chars < maxLabel {
		isItem = true
	}
	mayRepeat := isItem || t.Thread || t.root.listings > 0 || n.hints.has(panel) || within(n, panel)
	isCopy := n.Block && n.chars > minProse && !mayRepeat && !t.standsInText(n)
	if (isTwin || isCopy) && !first.dropped {
		t.seen[n.digest] = first
		return true
	}
	return false
}
