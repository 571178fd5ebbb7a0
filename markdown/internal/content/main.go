package content

import (
	"cmp"

	"golang.org/x/net/html/atom"
)

// Facts are what a page says of itself outside its body.
type Facts struct {
	// Thread reports a discussion, whose comments are its content.
	Thread bool
	// Product reports a page that sells one thing.
	Product bool
	// Article reports an article or a post.
	Article bool
}

// A Part is the main content of a page.
type Part struct {
	Root *Node
	// Heading is the page's own h1, or nil.
	Heading *Node
	// Lead is what belongs before Root though it lies outside: the Heading, a product's price.
	Lead []*Node
}

// A chooser holds what is known of the page while its content is chosen.
type chooser struct {
	Facts
	body, landmark, heading *Node
	// answered reports a thread with answers, in which comments are only remarks on those.
	answered bool
}

// Main returns the main content of the tree that [Read] made, which it changes.
//
// It drops what the markup names as furniture, narrows the rest to the element that
// holds nearly all of its weight, and drops from that what reads as clutter.
func Main(body *Node, facts Facts) Part {
	c := &chooser{Facts: facts, body: body}
	c.landmark = c.findLandmark()
	c.heading = c.findHeading()
	c.Thread = c.Thread || c.isMostlyComments()
	c.answered = c.Thread && c.hasAnswer()
	c.dropFurniture()
	part := Part{Root: c.findRoot(), Heading: c.heading}
	if c.heading != nil && !part.Root.holds(c.heading) {
		part.Lead = append(part.Lead, c.introduction(part.Root))
	}
	if c.Product && part.Root.prices == 0 {
		if offer := c.findOffer(); offer != nil && !offer.holds(part.Root) && (part.Lead == nil || !part.Lead[0].holds(offer)) {
			part.Lead = append(part.Lead, offer)
		}
	}
	c.tidy(part.Root)
	return part
}

// findLandmark returns the heaviest main element with any text, or nil.
func (c *chooser) findLandmark() (best *Node) {
	c.body.walk(func(n *Node) bool {
		if n.hints.has(mainLandmark) && n.chars > 0 && (best == nil || n.weight() > best.weight()) {
			best = n
		}
		return true
	})
	return best
}

// The places of an h1, from the least likely for the page's own to the most.
const (
	inFurniture = iota + 1
	inHeader
	inBody
	inLandmark
)

// findHeading returns the first h1 with text in the likeliest place, or nil.
func (c *chooser) findHeading() (best *Node) {
	bestPlace := 0
	var search func(n *Node, place int)
	search = func(n *Node, place int) {
		switch {
		case n == c.landmark:
			place = inLandmark
		case n.hints.has(furniture | aside):
			place = inFurniture
		case n.Tag == atom.Header && place == inBody:
			place = inHeader
		case n.hints.has(article):
			place = max(place, inBody)
		}
		isLogo := place <= inHeader && n.mostlyLinks()
		if n.Tag == atom.H1 && n.chars > 0 && place > bestPlace && !isLogo {
			best, bestPlace = n, place
		}
		for child := range n.Children() {
			if child.headings > 0 {
				search(child, place)
			}
		}
	}
	search(c.body, inBody)
	return best
}

// isMostlyComments reports whether the page says little besides its comments.
func (c *chooser) isMostlyComments() bool {
	scope, said := cmp.Or(c.landmark, c.body), 0
	scope.walk(func(n *Node) bool {
		isComments := n.hints.has(comments) && !n.holds(c.heading)
		if isComments {
			said += n.prose
		}
		return !isComments
	})
	rest := scope.prose - said
	return said > rest && (rest < paragraph || !c.Article && rest < 5*paragraph)
}

// introduction returns the heading that stands before root, with the paragraphs that go with it.
func (c *chooser) introduction(root *Node) *Node {
	around := c.heading
	for around.Parent != nil && !around.Parent.holds(root) {
		around = around.Parent
	}
	if around.start > root.start || around.prose < 2*minProse || 2*around.prose < around.chars {
		return c.heading
	}
	c.tidy(around)
	return around
}

func (c *chooser) hasAnswer() (found bool) {
	c.body.walk(func(n *Node) bool {
		found = found || n.hints.has(answer) && !n.hints.has(comments) && n.prose > 0
		return !found
	})
	return found
}

// findOffer returns the first short block that states a price, or nil.
func (c *chooser) findOffer() (offer *Node) {
	c.body.walk(func(n *Node) bool {
		if offer == nil && n.Block && n.prices > 0 && n.chars < maxLabel && !n.holds(c.heading) {
			offer = n
		}
		return offer == nil && n.prices > 0
	})
	return offer
}

// findRoot returns the smallest element that holds nearly all that the page says.
func (c *chooser) findRoot() *Node {
	root := c.body
	if c.landmark != nil && c.landmark.share(root) >= 35 {
		root = c.landmark
	}
	for whole, at := root, root; !at.isText(); {
		var heaviest *Node
		for child := range at.Children() {
			if heaviest == nil || child.weight() > heaviest.weight() {
				heaviest = child
			}
		}
		if heaviest == nil || !isContainer(heaviest) || heaviest.share(whole) < 50 {
			break
		}
		if at = heaviest; c.mayNarrow(root, at) {
			root = at
		}
	}
	return root
}

// mayNarrow reports whether what lies in root but outside inner can be left out. The
// more the markup vouches for inner, the smaller its share may be.
func (c *chooser) mayNarrow(root, inner *Node) bool {
	losesOffer := inner.prices < root.prices && !c.Article
	losesHeading := root.holds(c.heading) && !inner.holds(c.heading)
	losesPosts := c.Thread && (inner.hints.has(post|comments|article) || within(inner, post|comments|article))
	if inner.listings < root.listings || losesPosts || losesHeading && (losesOffer || c.Product) || inner.Parent.paragraphs() > 0 {
		return false
	}
	switch share := inner.share(root); {
	case c.Thread:
		return share >= 90
	case inner.hints.has(articleBody):
		return share >= 55
	case root.hints.has(articleBody), root.hints.has(article) && !c.Article:
		return share >= 99
	case inner.hints.has(article) && !losesHeading:
		return share >= 60
	case c.Article:
		return share >= 65
	case losesHeading:
		return share >= 93
	default:
		return share >= 88
	}
}

// paragraphs counts the sentences that stand directly in n.
func (n *Node) paragraphs() (count int) {
	for c := range n.Children() {
		if (c.Tag == atom.P || c.Tag == 0) && c.chars >= minProse {
			count++
		}
	}
	return count
}

// isText reports whether n is a text, and not a frame around one.
func (n *Node) isText() bool { return n.paragraphs() > 2 }

func isContainer(n *Node) bool {
	switch n.Tag {
	case 0, atom.P, atom.Pre, atom.Ul, atom.Ol, atom.Dl, atom.Blockquote, atom.Details, atom.Math, atom.A:
		return false
	case atom.Table:
		return n.IsLayout()
	}
	return n.Level() == 0 && n.Text == ""
}
