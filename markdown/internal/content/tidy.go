package content

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// tidy drops from the content what only its text or shape shows to be furniture.
func (c *chooser) tidy(root *Node) {
	t := tidier{chooser: c, root: root, seen: map[uint64]*Node{}, inText: map[*Node]bool{}, census: takeCensus(root)}
	root.walk(func(n *Node) bool {
		n.dropped = n != root && n.Tag != 0 && !n.holds(c.heading) && t.isClutter(n)
		if n.Tag == atom.Table && !n.IsLayout() {
			dropPermalinks(n)
			return false
		}
		return !n.dropped
	})
	if c.heading != nil {
		dropPermalinks(c.heading)
	}
	root.measure()
}

type tidier struct {
	*chooser
	*census
	root   *Node
	seen   map[uint64]*Node // the last node with each text
	inText map[*Node]bool   // whether paragraphs stand in a node
}

func dropPermalinks(in *Node) {
	in.walk(func(n *Node) bool {
		n.dropped = isPermalink(n)
		return true
	})
}

func (t *tidier) isClutter(n *Node) bool {
	if isPermalink(n) {
		return true
	}
	if n.chars == 0 || n.listings > 0 || n.share(t.root) > 50 && n.Tag != atom.Button {
		return false
	}
	return t.isControl(n) || t.isItemControl(n) || t.isChoices(n) || t.isEcho(n) || t.isRepeat(n) || t.isLinkList(n) || t.isPreamble(n) ||
		isStockPhrase(n) || t.isMemberDetail(n) || t.isImprint(n) || t.isSuggestions(n) || t.isOtherProducts(n)
}

// isPermalink recognises the mark that links a heading to itself.
func isPermalink(n *Node) bool {
	if n.Tag != atom.A || !strings.Contains(n.Ref, "#") || n.images > 0 {
		return false
	}
	return n.chars <= len("🔗") && !strings.ContainsFunc(n.label(), isAlphanumeric)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var availability = regexp.MustCompile(`(?i)sold out|stock|unavailable|pre-?order`)

// isControl recognises a form or a button that only acts. One that states a price,
// or opens an answer, is content.
func (t *tidier) isControl(n *Node) bool {
	if n.prices > 0 {
		return false
	}
	switch n.Tag {
	case atom.Form:
		return n.fields > 0 && n.prose < paragraph && !t.Product
	case atom.Button:
		const longestVerb = 35
		label := n.label()
		asks := n.headings > 0 || n.Parent.Level() > 0 || n.chars > longestVerb || n.hints.has(folded|opener) || strings.HasSuffix(label, "?")
		inSentence := n.Parent.Tag == atom.P && n.Parent.prose > 0
		return !asks && !inSentence && !availability.MatchString(label)
	}
	return false
}

// standsInText reports whether the element around n holds paragraphs of its own.
func (t *tidier) standsInText(n *Node) bool {
	inText, known := t.inText[n.Parent]
	if !known {
		inText = n.Parent.paragraphs() > 1
		t.inText[n.Parent] = inText
	}
	return inText
}

// isLinkList recognises a table of contents, and a block of links on a page of prose.
func (t *tidier) isLinkList(n *Node) bool {
	if !n.Block || n.links < 3 || n.linkShare() <= 75 || n.prices > 0 || n.Tag == atom.P || n.Tag == atom.Table || n.Tag == atom.Li {
		return false
	}
	// In a page's own main element, a list of links is as a rule what its author wrote.
	isWritten := t.scope(n) != t.body && !t.Article && !t.Thread || t.root.listings > 0 || t.standsInText(n)
	return n.jumps == n.links && n.Parent.Tag != atom.Li || 2*t.root.prose > t.root.chars && !isWritten
}

var stockPhrase = regexp.MustCompile(`^(?:advertisement|sponsored|share(?: this.{0,12}| on \w+)?|tweet|copy link|` +
	`(?:read|learn|show|see|view|load) (?:more|less|all)|continue reading|back to top|skip to .{0,20}|edit (?:this )?page.{0,12}|was this .{0,12}helpful|` +
	`table of contents|on this page|add to (?:cart|bag|basket|wishlist)|quick (?:view|add|shop)|click to expand|loading|` +
	`reply|reply with quote.{0,4}|add a comment|you must (?:log in|be logged in).{0,40}|write a review|view (?:full )?details|(?:return|go|scroll) to top.{0,8}|\d+ min(?:ute)?s? read)$`)

// isStockPhrase recognises a line that is the label of a widget.
func isStockPhrase(n *Node) bool {
	const longest = 45
	standsAlone := n.Block && n.Tag != atom.Li && n.Tag != atom.Dt || n.Tag == atom.A && n.Parent.prose == 0
	if !standsAlone || n.chars > longest || n.headings > 0 || n.Parent.Level() > 0 {
		return false
	}
	return stockPhrase.MatchString(strings.TrimFunc(strings.ToLower(n.label()), func(r rune) bool { return !isAlphanumeric(r) }))
}

// isOtherProducts recognises a shelf of cards on the page of one product.
func (t *tidier) isOtherProducts(n *Node) bool {
	if !t.Product || !n.Block || t.heading == nil || n.start < t.heading.start || 2*n.chars > t.root.chars {
		return false
	}
	cards := 0
	for c := range n.Children() {
		if c.prices > 0 && c.images > 0 && c.links > c.jumps {
			cards++
		}
	}
	return cards > 2
}

var suggestionHeading = regexp.MustCompile(`^(?:related|similar|recommended|popular|trending|you (?:may|might) also|more (?:from|like|articles|posts|stories)|` +
	`(?:recent|latest) (?:posts|articles|blog)|read (?:next|more)|keep reading|customers also|frequently bought|recently viewed|share this|` +
	`about the author|leave a (?:reply|comment)|subscribe|sign up|table of contents)`)

// isSuggestions recognises a box that its heading announces as leading elsewhere.
func (t *tidier) isSuggestions(n *Node) bool {
	isAboutOneThing := (t.Article || t.Product || t.Thread) && t.root.listings == 0
	isBox := n.Block && n.headings > 0 && n.Level() == 0 && n.links+n.fields > 0 && n.share(t.root) <= 35
	return isAboutOneThing && isBox && suggestionHeading.MatchString(strings.ToLower(n.label()))
}

// isChoices recognises the boxes to tick by which a list is narrowed.
func (t *tidier) isChoices(n *Node) bool {
	return !t.Product && n.Block && n.checkboxes > 3 && n.chars < 2*maxControl*n.checkboxes && 4*n.prose < n.chars && n.images < n.checkboxes/2
}

// isPreamble recognises the links that stand before a page's heading.
func (t *tidier) isPreamble(n *Node) bool {
	return n.Block && t.isAboveHeading(n) && n.prices == 0 && n.prose == 0 && n.mostlyLinks()
}

var memberDetail = regexp.MustCompile(`^(?:(?:join date|joined|registered|member since|posts|threads|messages|reputation|location|sorted by) ?:|last edited\b)`)

// isMemberDetail recognises the lines of statistics beside a post.
func (t *tidier) isMemberDetail(n *Node) bool {
	return t.Thread && n.Block && n.Tag != atom.P && n.chars < maxLabel/2 && n.headings == 0 && memberDetail.MatchString(strings.ToLower(n.label()))
}

var imprint = regexp.MustCompile(`^(?:©|copyright (?:©|\(c\)|\d)|powered by |all times are )|all rights reserved\W*$`)

// isImprint recognises the small print at the foot of a page that does not mark its parts.
func (t *tidier) isImprint(n *Node) bool {
	const lastNodes = 40
	isLast := t.root.end-n.end < lastNodes && t.scope(n) == t.body && t.root.listings == 0
	return isLast && n.Block && !n.holdsBlocks && n.chars < maxLabel && imprint.MatchString(strings.ToLower(n.label()))
}
