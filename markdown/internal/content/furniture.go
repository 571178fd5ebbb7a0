package content

import (
	"regexp"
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
			if n.Tag == 0 || n.isCell() || vital || !isFurniture(n) {
				return true
			}
			n.dropped = !c.Thread || !n.hints.has(profile) || !reduceToName(n)
			return false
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
		return n.prices == 0 || settleSpokenPrice(n)
	case n.Tag == atom.Noscript:
		return n.chars < paragraph && strings.Contains(strings.ToLower(n.label()), "javascript")
	case n.hints.has(furniture):
		return n.listings == 0 && !c.isFrame(n, 60)
	case n.Tag == atom.Footer && c.scope(n) == c.body && !within(n, article):
		return !c.isFrame(n, 85)
	case c.isSiteFooter(n), c.isFilters(n):
		return true
	case c.answered && n.hints.has(comments) && n.Block && !n.hints.has(answer|question) && within(n, answer|question):
		return true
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

// isSiteFooter recognises a footer that only its class names, at the end of the page.
func (c *chooser) isSiteFooter(n *Node) bool {
	isLast := c.body.end-n.end < c.body.end/5
	return n.hints.has(colophon) && n.Block && isLast && n.links > 3 && c.scope(n) == c.body && !within(n, article) && !c.isFrame(n, 45)
}

// isFilters recognises the controls that narrow or sort a list, whose name the list itself may share.
func (c *chooser) isFilters(n *Node) bool {
	if !n.hints.has(filters) || !n.Block || n.fields+n.links < 2 {
		return false
	}
	holdsResults := n.listings > 0 || 4*n.prose >= n.chars || n.prices > 0 && n.images > 2
	return !holdsResults && !c.isFrame(n, 45)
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
		// Layouts give the name to any two columns.
		isColumn := n.Tag != atom.Aside && n.headings > 0 && n.prose > 0 && n.links+n.fields < 2 && !c.Article && !c.Thread && c.scope(n) != c.body
		return !isColumn && (!offers || n.mostlyLinks())
	case n.hints.has(byline) && c.Article && !c.Thread:
		return n.prices == 0 && n.headings == 0 && n.chars < maxLabel
	case n.hints.has(suspect):
		isMenu := n.prose == 0 && n.prices == 0 && c.isAboveHeading(n)
		return n.Block && (isMenu || n.linkShare() > 35 && n.prose < 2*minProse && !offers)
	case n.hints.has(masthead):
		ofSite := c.scope(n) == c.body && !within(n, article)
		return ofSite && (n.Tag == atom.Header || n.links > 3) && n.mostlyLinks()
	}
	return false
}

func (c *chooser) isAboveHeading(n *Node) bool { return c.heading != nil && n.end < c.heading.start }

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
	isTitledCode := table.listings > 0 && rows <= 2 && headers < 2
	if headers > 0 && !nested && !isTitledCode {
		return false
	}
	return nested || rows < 2 || cells <= rows || table.listings > 0 || table.chars > paragraph*cells
}

var amount = regexp.MustCompile(`\d(?:[\d.,]*\d)?`)

// settleSpokenPrice reports whether the amount in a text for screen readers is also on
// the screen. Where the screen's form lacks the decimal point, as it is only drawn, that
// form is dropped instead.
func settleSpokenPrice(n *Node) (isShown bool) {
	spoken := amount.FindString(n.label())
	if spoken == "" || n.Parent.end-n.Parent.start > maxLabel {
		return false
	}
	digits := strings.ReplaceAll(strings.ReplaceAll(spoken, ".", ""), ",", "")
	for sibling := range n.Parent.Children() {
		if sibling == n || sibling.prices == 0 {
			continue
		}
		switch amount.FindString(strings.ReplaceAll(sibling.label(), " ", "")) {
		case spoken:
			return true
		case digits:
			sibling.dropped = true
		}
	}
	return false
}

// reduceToName drops from the profile beside a post all but its author's name, and
// reports whether it found one.
func reduceToName(profile *Node) bool {
	var name *Node
	profile.walk(func(n *Node) bool {
		if name == nil && n.Tag == atom.A && n.chars > 1 && n.chars <= maxControl && n.images == 0 && !n.hints.has(furniture) {
			name = n
		}
		return name == nil && !n.hints.has(spoken)
	})
	if name != nil {
		profile.first, profile.hints, name.next, name.Parent = name, 0, nil, profile
	}
	return name != nil
}
