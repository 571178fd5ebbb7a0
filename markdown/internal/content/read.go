package content

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Read copies the part of a document that a reader can see, or open with a click.
// The only error is that of ctx.
func Read(ctx context.Context, document *html.Node) (*Node, error) {
	r := &reader{ctx: ctx, classes: map[string]hints{}, controlled: map[string]bool{}}
	root := r.node(atom.Body)
	root.Block = true
	r.children(root, document)
	root.end = r.count
	root.measure()
	return root, ctx.Err()
}

type reader struct {
	ctx   context.Context
	ended bool
	slab  []Node
	count int

	classes    map[string]hints // pages repeat their class attributes
	controlled map[string]bool  // the ids that a control opens
	tabs       []tab            // that wait for their panels
}

func (r *reader) node(tag atom.Atom) *Node {
	if len(r.slab) == 0 {
		r.slab = make([]Node, min(64+r.count/8, 1024))
		r.ended = r.ctx.Err() != nil
	}
	n := &r.slab[0]
	r.slab = r.slab[1:]
	r.count++
	n.Tag, n.start, n.end = tag, r.count, r.count
	return n
}

func (r *reader) children(parent *Node, source *html.Node) {
	var last *Node
	for c := source.FirstChild; c != nil && !r.ended; c = c.NextSibling {
		var n *Node
		spaceIsIdle := last == nil && parent.Block || last != nil && last.Block
		switch {
		case c.Type == html.ElementNode:
			n = r.element(parent, c)
		case c.Type == html.TextNode && (!spaceIsIdle || !isBlank(c.Data)):
			n = r.node(0)
			n.Text = c.Data
			n.weigh()
		}
		if n == nil {
			continue
		}
		if n.Parent = parent; last == nil {
			parent.first = n
		} else {
			last.next = n
		}
		last = n
	}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// element returns the copy of e, or nil if a reader cannot see it.
func (r *reader) element(parent *Node, e *html.Node) *Node {
	if neverShown(e) {
		return nil
	}
	a := r.attributes(e)
	if source, display := formula(e, a.class); source != "" {
		n := r.node(atom.Math)
		n.Text, n.Block = source, display
		n.weigh()
		return n
	}
	if e.DataAtom == atom.Script || a.hints.has(gutter) && isNumbers(e) || a.hidden && !r.opens(parent, a) {
		return nil
	}
	n := r.node(e.DataAtom)
	n.hints, n.Block = a.hints, isBlock(e.DataAtom)
	switch e.DataAtom {
	case 0:
		n.Tag = atom.Span
	case atom.Pre:
		n.Text, n.Ref, n.hints = code(e), language(e), 0
		n.weigh()
		return n
	case atom.Img:
		n.Ref, n.Text = imageAddress(e), attr(e, "alt")
		return n
	case atom.Input:
		// A box that cannot be ticked or sent marks a task in a list.
		if a.hints.has(checkbox) && hasAttr(e, "disabled") && !hasAttr(e, "name") {
			n.Tag, n.Text, n.hints = 0, "☐ ", 0
			if hasAttr(e, "checked") {
				n.Text = "☑ "
			}
			n.weigh()
		}
		return n
	case atom.Textarea:
		return n
	case atom.Select:
		n.Tag, n.Block = atom.Ul, true
		r.children(n, e)
		n.end = r.count
		if n.first == nil {
			n.Tag, n.Block = atom.Select, false
		}
		return n
	case atom.Option:
		n.Tag, n.Block = atom.Li, true
	case atom.A:
		n.Ref = strings.TrimSpace(attr(e, "href"))
	case atom.Ol:
		n.Number = number(e, "start")
	case atom.Td, atom.Th:
		n.Number, n.Rows = number(e, "colspan"), number(e, "rowspan")
	}
	if n.Tag == atom.P && n.hints.has(heads) && parent.hints.has(callout) {
		n.Tag = atom.Summary // both say what a box is, such as "Warning"
	}
	if a.hints.has(struck) && !n.Block && n.Tag != atom.A {
		n.Tag = atom.Del
	}
	if n.hints.has(panel) {
		r.panel(n, e, a)
	} else {
		r.children(n, e)
	}
	n.end = r.count
	r.noteTabs(n, a)
	if n.Tag == atom.Span && holdsBlock(n) {
		n.Tag, n.Block = atom.Div, true
	}
	return n
}

func holdsBlock(n *Node) bool {
	for c := range n.Children() {
		if c.Block {
			return true
		}
	}
	return false
}

func neverShown(e *html.Node) bool {
	switch e.DataAtom {
	case atom.Head, atom.Style, atom.Title, atom.Svg, atom.Iframe, atom.Object, atom.Embed, atom.Canvas, atom.Video, atom.Audio,
		atom.Datalist, atom.Noembed, atom.Noframes, atom.Link, atom.Meta, atom.Source, atom.Rp, atom.Rt, atom.Map:
		return true
	case atom.Template:
		return attr(e, "shadowrootmode") == ""
	case atom.Option: // a choice is content only if it has a price of its own
		text := textOf(e, maxLabel)
		return !hasCurrency(text) || !strings.ContainsAny(text, "0123456789")
	case atom.Input:
		return attr(e, "type") == "hidden"
	}
	return false
}

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Html, atom.Legend, atom.Li,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Search, atom.Section, atom.Summary,
		atom.Table, atom.Tbody, atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// attributes is what the attributes of an element say of it.
type attributes struct {
	id, class, role string
	opens           string // the id of what it controls
	hints           hints
	hidden          bool
}

func (r *reader) attributes(e *html.Node) attributes {
	a := attributes{hints: tagHints(e.DataAtom)}
	if e.DataAtom == atom.Html || e.DataAtom == atom.Body {
		return a // their classes describe the page, and scripts unhide them
	}
	for _, at := range e.Attr {
		switch at.Key {
		case "class":
			a.class = at.Val
		case "id":
			a.id = at.Val
		case "role":
			a.role = at.Val
			a.hints |= roleHints[at.Val]
		case "type":
			if at.Val == "checkbox" {
				a.hints |= checkbox
			}
		case "itemprop":
			a.hints |= hintsOfWords(at.Val) & (articleBody | priced)
		case "aria-controls":
			a.opens, r.controlled[at.Val] = at.Val, true
			if attr(e, "aria-haspopup") == "" && e.FirstChild != nil {
				a.hints |= opener
			}
		case "aria-hidden":
			if at.Val == "true" {
				a.hints |= unspoken
			}
		case "aria-modal":
			a.hints |= furniture
		case "hidden":
			a.hidden = a.hidden || at.Val != "until-found"
		case "style":
			style := strings.ToLower(strings.ReplaceAll(at.Val, " ", ""))
			a.hidden = a.hidden || strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
			if strings.Contains(style, "line-through") {
				a.hints |= struck
			}
		}
	}
	named, known := r.classes[a.class]
	if !known {
		named = nameHints(a.class)
		r.classes[a.class] = named
	}
	if a.id != "" && !isAnchor(e, a.id) {
		named |= nameHints(a.id) &^ unseen
	}
	a.hints |= named
	a.hidden = a.hidden || named.has(unseen)
	return a
}

// isAnchor reports whether an id only repeats a heading or a term, as that of a
// section about "Cookies" does. Its words then say nothing of the element.
func isAnchor(e *html.Node, id string) bool {
	switch e.DataAtom {
	case atom.Div, atom.Section:
		first := e.FirstChild
		for first != nil && (first.Type != html.ElementNode || first.FirstChild == nil) {
			first = first.NextSibling
		}
		if first == nil || (&Node{Tag: first.DataAtom}).Level() == 0 {
			return false
		}
		word, _, _ := strings.Cut(id, "-")
		return word != "comments" && strings.Contains(strings.ToLower(textOf(first, maxLabel)), word)
	case atom.Aside, atom.Ul, atom.Ol, atom.Form, atom.Header, atom.Footer, atom.Table:
		return false
	}
	return true
}

// opens reports whether a hidden element is content that a click or a script shows.
func (r *reader) opens(parent *Node, a attributes) bool {
	streamed := strings.HasPrefix(a.id, "S:") // by React, which moves it into place
	return streamed || (a.hints | parent.hints).has(panel|folded) || a.id != "" && r.controlled[a.id]
}

func attr(e *html.Node, key string) string {
	for _, a := range e.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasAttr(e *html.Node, key string) bool {
	return slices.ContainsFunc(e.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// number reads an attribute that is 1 unless it says otherwise.
func number(e *html.Node, key string) int {
	if n, err := strconv.Atoi(cmp.Or(attr(e, key), "1")); err == nil && n >= 0 && n < 1e8 {
		return n
	}
	return 1
}

// textOf returns the text in e, up to about so many bytes or nodes.
func textOf(e *html.Node, most int) string {
	var b strings.Builder
	visits := 0
	for d := range e.Descendants() {
		if d.Type == html.TextNode {
			b.WriteString(d.Data[:min(len(d.Data), most)])
		}
		if visits++; b.Len() >= most || visits >= most {
			break
		}
	}
	return strings.TrimSpace(strings.ToValidUTF8(b.String(), ""))
}
