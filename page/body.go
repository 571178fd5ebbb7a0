package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A phase is how far the document has got.
type phase uint8

const (
	beforeMarkup phase = iota
	inHead
	afterHead
	inBody
)

// A formPointer is the form that new controls join, open or not.
type formPointer struct {
	set    bool
	number int32 // in Page.forms, from 1
	serial int32
}

func (r *reader) startTag(k *kind) {
	if r.top().space != htmlSpace && r.foreignStartTag(k) {
		return
	}
	if r.phase != inBody && !r.inTemplate() && r.headStartTag(k) {
		return
	}
	if r.top().mode != inFlow && r.tableStartTag(k) {
		return
	}
	r.flowStartTag(k)
}

func (r *reader) endTag(k *kind) {
	if r.top().space != htmlSpace && r.foreignEndTag(k) {
		return
	}
	if r.phase != inBody && !r.inTemplate() && r.headEndTag(k) {
		return
	}
	if r.top().mode != inFlow && r.tableEndTag(k) {
		return
	}
	r.flowEndTag(k)
}

func (r *reader) inTemplate() bool {
	k := r.page.kinds["template"]
	return k != nil && k.innermost > 0
}

// headStartTag handles a tag before the body, and reports whether the tag is dealt with.
// The only element that can be open is a <noscript> in the head.
func (r *reader) headStartTag(k *kind) bool {
	r.phase = max(r.phase, inHead)
	switch k.atom {
	case atom.Html, atom.Head, atom.Link, atom.Meta, atom.Style, atom.Noframes, atom.Basefont, atom.Bgsound:
		return false
	case atom.Noscript:
		if r.phase == inHead {
			if len(r.stack) == 1 {
				r.open(k)
			}
			return true
		}
	}
	r.popTo(1)
	if !k.is(metadata) {
		r.phase = inBody
	}
	return false
}

func (r *reader) headEndTag(k *kind) bool {
	r.phase = max(r.phase, inHead)
	switch {
	case k.atom == atom.Noscript:
		r.popTo(1)
	case k.atom == atom.Br:
		r.popTo(1)
		r.phase = inBody
		return false
	case len(r.stack) > 1:
	case k.atom == atom.Head:
		r.phase = afterHead
	case k.atom == atom.Body, k.atom == atom.Html:
		r.phase = inBody
	}
	return true
}

// flowStartTag applies the standard's rules for a start tag "in body".
func (r *reader) flowStartTag(k *kind) {
	switch {
	case k.is(container), k == r.paragraph:
		r.closeParagraph()
	case k.is(formatting):
		r.openFormatting(k)
		return
	case k.is(tablePart):
		return
	case k.is(metadata):
	default:
		if k.atom == atom.Image {
			k = r.kindOf("img")
		}
		if !r.closeBefore(k) {
			return
		}
	}
	r.open(k)
}

// closeBefore closes and reopens what a start tag implies, and reports whether
// the tag opens an element.
func (r *reader) closeBefore(k *kind) bool {
	switch k.atom {
	case atom.Html, atom.Body, atom.Head, atom.Frameset:
		r.rootTag(k)
		return false
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.closeParagraph()
		if top := r.top(); int(top.edges[headingScope]) == len(r.stack)-1 {
			r.popTo(len(r.stack) - 1)
		}
	case atom.Li:
		r.popTo(r.find(k, itemScope))
		r.closeParagraph()
	case atom.Dd, atom.Dt:
		r.popTo(r.findAny(itemScope, "dd", "dt"))
		r.closeParagraph()
	case atom.Form:
		if r.form.set && !r.inTemplate() {
			return false
		}
		r.closeParagraph()
	case atom.Table:
		if r.find(r.paragraph, buttonScope) > 0 && !r.quirks() {
			r.closeParagraph()
		}
	case atom.Hr:
		r.closeParagraph()
		if r.findAny(defaultScope, "select") > 0 {
			r.popImplied(0)
		}
	case atom.Plaintext:
		r.closeParagraph()
	case atom.Rb, atom.Rtc, atom.Rp, atom.Rt:
		r.closeRubyPart(k)
	case atom.Param, atom.Source, atom.Track, atom.Frame, atom.Textarea, atom.Iframe, atom.Noembed:
	default:
		return r.closeBeforeInline(k)
	}
	return true
}

func (r *reader) closeBeforeInline(k *kind) bool {
	switch k.atom {
	case atom.Button:
		r.popTo(r.find(k, defaultScope))
	case atom.Xmp:
		r.closeParagraph()
	case atom.Input:
		r.popTo(r.findAny(defaultScope, "select"))
	case atom.Select:
		if r.popTo(r.find(k, defaultScope)) {
			return false
		}
	case atom.Option, atom.Optgroup:
		r.closeOption(k)
	}
	r.reopenFormatting()
	return true
}

func (r *reader) closeParagraph() { r.popTo(r.find(r.paragraph, buttonScope)) }

func (r *reader) closeOption(next *kind) {
	switch {
	case r.findAny(defaultScope, "select") == 0:
		if r.top().is(atom.Option) {
			r.pop()
		}
	case next.atom == atom.Option:
		r.popImplied(atom.Optgroup)
	default:
		r.popImplied(0)
	}
}

func (r *reader) closeRubyPart(next *kind) {
	switch {
	case r.findAny(defaultScope, "ruby") == 0:
	case next.atom == atom.Rp, next.atom == atom.Rt:
		r.popImplied(atom.Rtc)
	default:
		r.popImplied(0)
	}
}

// open starts the HTML element of the current tag.
func (r *reader) open(k *kind) {
	switch k.atom {
	case atom.Svg:
		r.openForeign(k, svgSpace)
		return
	case atom.Math:
		r.openForeign(k, mathSpace)
		return
	}
	r.push(k, htmlSpace, k.traits, r.collect(k, htmlSpace))
	switch {
	case k.is(void):
		r.pop()
	case k.is(rawText):
		r.rawContent(k)
		r.pop()
	case k.atom == atom.Pre, k.atom == atom.Listing:
		r.preEnd = r.scan.Offset + len(r.scan.Raw)
	case k.atom == atom.Form && !r.inTemplate():
		r.form = formPointer{set: true, number: r.top().own.form, serial: r.serial}
	case k.is(scopeEdge) && k.atom != atom.Table && k.atom != atom.Select:
		r.fenceFormatting()
	}
}

// imply starts an element that the source has no tag for.
func (r *reader) imply(name string) {
	k := r.kindOf(name)
	r.push(k, htmlSpace, k.traits, setting{})
}

// flowEndTag applies the standard's rules for an end tag "in body".
func (r *reader) flowEndTag(k *kind) {
	switch {
	case k.is(container):
		r.popTo(r.find(k, defaultScope))
		return
	case k.is(formatting):
		r.closeFormatting(k)
		return
	}
	switch k.atom {
	case atom.P:
		if r.find(k, buttonScope) == 0 {
			r.leaveForeign()
			r.imply("p")
		}
		r.closeParagraph()
	case atom.Li:
		r.popTo(r.find(k, listScope))
	case atom.Dd, atom.Dt, atom.Button, atom.Select:
		r.popTo(r.find(k, defaultScope))
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if edges := r.top().edges; edges[headingScope] > edges[defaultScope] {
			r.popTo(int(edges[headingScope]))
		}
	case atom.Applet, atom.Marquee, atom.Object:
		r.popFenced(r.find(k, defaultScope))
	case atom.Template:
		r.popFenced(int(k.innermost))
	case atom.Form:
		r.closeForm(k)
	case atom.Br:
		r.leaveForeign()
		r.flowStartTag(k)
	default:
		r.popTo(r.find(k, inlineScope))
	}
}

// closeForm ends a form, but leaves open what is unclosed inside it.
func (r *reader) closeForm(k *kind) {
	place := r.find(k, defaultScope)
	if r.inTemplate() {
		r.popTo(place)
		return
	}
	serial := r.form.serial
	r.form = formPointer{}
	if place == 0 || r.stack[place].serial != serial {
		return
	}
	r.popImplied(0)
	r.remove(place)
}

// remove takes one element off the stack. Those above stay inside it.
func (r *reader) remove(place int) {
	if place == len(r.stack)-1 || r.repairs <= 0 {
		r.popTo(place)
		return
	}
	r.moved = append(r.moved[:0], r.stack[place+1:]...)
	moved := r.moved
	gone := &r.stack[place]
	moved[0].own = gone.own.with(moved[0].own)
	if gone.traits&(block|endsBlock) != 0 && !gone.in.has(hidden) {
		moved[0].traits |= endsBlock
	}
	r.restack(place, moved)
}

// isQuirky reports whether a doctype, or the lack of one, lets a table sit in a
// paragraph. The tree builder knows the long list of those that do.
func isQuirky(doctype string) bool {
	doc, err := html.Parse(strings.NewReader(doctype + "<p><table>"))
	if err != nil {
		return true
	}
	for n := range doc.Descendants() {
		if n.DataAtom == atom.Table {
			return n.Parent.DataAtom == atom.P
		}
	}
	return true
}
