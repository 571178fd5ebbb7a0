package page

import (
	"strings"

	"golang.org/x/net/html/atom"
)

type namespace uint8

const (
	htmlSpace namespace = iota
	svgSpace
	mathSpace
)

// takesHTML reports whether e's content follows the rules of HTML: it is an HTML
// element, or one of the integration points of SVG and MathML.
func (e *element) takesHTML() bool {
	return e.space == htmlSpace || e.traits&integration != 0
}

// foreignStartTag handles a start tag in SVG or MathML, and reports whether the tag is dealt with.
func (r *reader) foreignStartTag(k *kind) bool {
	top := r.top()
	annotation := top.space == mathSpace && top.kind.atom == atom.AnnotationXml
	mathText := top.space == mathSpace && !annotation
	switch {
	case mathText && (k.atom == atom.Mglyph || k.atom == atom.Malignmark):
	case top.takesHTML(), annotation && k.atom == atom.Svg:
		return false
	case k.is(breakout), k.atom == atom.Font && (r.hasAttr("color") || r.hasAttr("face") || r.hasAttr("size")):
		r.leaveForeign()
		return false
	}
	r.openForeign(k, top.space)
	return true
}

func (r *reader) openForeign(k *kind, space namespace) {
	r.cost.foreignElement(k)
	r.push(k, space, r.foreignTraits(k, space), r.collect(k, space))
	if r.scan.SelfClosing {
		r.pop()
	}
}

func (r *reader) foreignTraits(k *kind, space namespace) traits {
	const bridge = special | scopeEdge | integration
	if space == svgSpace {
		switch r.scan.Name {
		case "foreignobject":
			return bridge | block
		case "title", "desc":
			return bridge
		case "text":
			return block
		}
		return 0
	}
	switch k.atom {
	case atom.Mi, atom.Mn, atom.Mo, atom.Ms, atom.Mtext:
		return bridge
	case atom.AnnotationXml:
		encoding := r.scan.Attr("encoding")
		if strings.EqualFold(encoding, "text/html") || strings.EqualFold(encoding, "application/xhtml+xml") {
			return bridge
		}
		return special | scopeEdge
	}
	return 0
}

// foreignEndTag closes an element of SVG or MathML, and reports whether there was one.
func (r *reader) foreignEndTag(k *kind) bool {
	return k.innermostForeign > r.top().edges[foreignScope] && r.popTo(int(k.innermostForeign))
}

// leaveForeign closes elements until HTML may follow.
func (r *reader) leaveForeign() {
	for !r.top().takesHTML() {
		r.pop()
	}
}

// foreignOpen reports whether any element of SVG or MathML is open.
func (r *reader) foreignOpen() bool {
	svg, math := r.page.kinds["svg"], r.page.kinds["math"]
	return svg != nil && svg.innermostForeign > 0 || math != nil && math.innermostForeign > 0
}

func (r *reader) hasAttr(name string) bool {
	_, ok := r.scan.Lookup(name)
	return ok
}
