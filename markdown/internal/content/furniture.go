package content

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// dropFurniture drops what the markup itself sets apart from the content.
func (c *chooser) dropFurniture() {
	c.body.walk(func(n *Node) bool {
		if n.Tag == atom.Table && arrangesBlocks(n) {
			n.hints |= layout
		}
		return true
	})
	// Comments and consent notices can outweigh a short article, so the second round
	// judges shares without what the first has dropped.
	for _, isFurniture := range []func(*Node) bool{c.isPlainFurniture, c.isLikelyFurniture} {
		c.body.walk(func(n *Node) bool {
			vital := n.holds(c.landmark) || n.holds(c.heading)
			n.dropped = n.Tag != 0 && !n.isCell() && !vital && isFurniture(n)
			return !n.dropped
		})
		c.body.measure()
	}
}

// isCell reports whether n is a cell or row of a table of data, which must keep its place.
func (n *Node) isCell() bool {
	if n.Tag != atom.Td && n.Tag != atom.Th && n.Tag != atom.Tr {
		return false
	}
	for n != nil && n.Tag != atom.Table {
		n = n.Parent
	}
	return n != nil && !n.IsLayout()
}

// scope returns the element against which the share of n is judged.
func (c *chooser) scope(n *Node) *Node {
	if c.landmark != nil && c.landmark.holds(n) {
		return c.landmark
	}
	return c.body
}

// isFrame reports whether n is too much of the page to be what its name says.
func (c *chooser) isFrame(n *Node, percent int) bool {
	scope := c.scope(n)
	besideContent := scope == c.body && c.landmark != nil && c.landmark.prose > paragraph
	return !besideContent && n.share(scope) > percent
}

func (c *chooser) isPlainFurniture(n *Node) bool {
	switch {
	case n.hints.has(spoken):
		return n.prices == 0
	case n.Tag == atom.Noscript:
		return n.chars < paragraph && strings.Contains(strings.ToLower(n.label()), "javascript")
	case n.hints.has(furniture):
		return n.listings == 0 && !c.isFrame(n, 60)
	case n.Tag == atom.Footer && c.scope(n) == c.body && !within(n, article):
		return !c.isFrame(n, 85)
	case n.hints.has(contents):
		// A chapter's list of other pages is its content.
		return n.mostlyLinks() && (2*n.jumps > n.links || !c.isFrame(n, 20))
	case c.Thread:
		return n.hints.has(profile) && !c.isFrame(n, 30)
	case n.hints.has(comments) && n.Block:
		return c.scope(n).prose-n.prose > 2*minProse && (n.listings == 0 || n.fields > 0 || c.Article)
	case n.hints.has(reviews) && c.Product:
		return n.chars > maxLabel // more than a rating
	}
	return false
}

func (c *chooser) isLikelyFurniture(n *Node) bool {
	const named = aside | related | suspect | masthead | byline
	if !n.hints.has(named) || n.listings > 0 || n.Level() > 0 || (n.hints | n.Parent.hints).has(callout) || c.isFrame(n, 45) {
		return false
	}
	offers := n.prices > 0 && !c.Article && (c.landmark == nil || c.landmark.holds(n))
	switch {
	case n.hints.has(related):
		return n.links > 0
	case n.hints.has(aside):
		return !offers || n.mostlyLinks()
	case n.hints.has(byline) && c.Article && !c.Thread:
		return n.prices == 0 && n.headings == 0 && n.chars < maxLabel
	case n.hints.has(suspect):
		return n.Block && n.linkShare() > 35 && n.prose < 2*minProse && !offers
	case n.hints.has(masthead):
		ofSite := c.scope(n) == c.body && !within(n, article)
		return ofSite && (n.Tag == atom.Header || n.links > 3) && n.mostlyLinks()
	}
	return false
}

// within reports whether one of the nearest elements around n has a hint.
func within(n *Node, h hints) bool {
	const nearest = 12
	for range nearest {
		if n = n.Parent; n == nil {
			return false
		}
		if n.hints.has(h) {
			return true
		}
	}
	return false
}

// arrangesBlocks reports whether a table's cells hold more than a line of Markdown can.
func arrangesBlocks(table *Node) bool {
	rows, cells, headers, nested := 0, 0, 0, false
	table.walk(func(n *Node) bool {
		switch n.Tag {
		case atom.Tr:
			rows++
		case atom.Th:
			headers++
			cells++
		case atom.Td:
			cells++
		case atom.Table:
			nested = nested || n != table
			return n == table
		}
		return true
	})
	if headers > 0 && !nested {
		return false
	}
	return nested || rows < 2 || cells <= rows || table.listings > 0 || table.chars > paragraph*cells
}
