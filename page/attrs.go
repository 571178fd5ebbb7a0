package page

import "strings"

// globalAttrs is what the attributes that any element may have say of one.
type globalAttrs struct {
	flags       flags
	id, role    string
	transparent bool // its inline style has opacity:0
	labelled    bool // it has an aria-label
	item        bool // it has an attribute of Microdata or RDFa
}

func (r *reader) readGlobalAttrs(g *globalAttrs) {
	var style string
	var hide bool
	attrs := r.scan.Attrs
	for i := len(attrs) - 1; i >= 0; i-- { // backwards, so that the first of a name wins
		switch attr := &attrs[i]; attr.Name {
		case "id":
			g.id = attr.Value()
		case "role":
			g.role = attr.Value()
		case "style":
			style = attr.Value()
		case "aria-label":
			g.labelled = true
		case "hidden":
			hide = true
		case "inert":
			g.flags |= outOfReach
		case "aria-hidden":
			if strings.EqualFold(attr.Value(), "true") {
				g.flags |= ariaHidden
			}
		case "itemscope", "itemtype":
			r.page.microdata, g.item = true, true
		case "typeof", "vocab":
			r.page.rdfa, g.item = true, true
		case "itemprop", "property":
			g.item = true
		}
	}
	if g.id != "" {
		add(r.page, &r.ids, idHolder{id: g.id, offset: int32(r.scan.Offset)}, idLimit)
	}
	if hide && !isStreamedSegment(g.id) {
		g.flags |= hidden
	}
	if style != "" {
		var s inlineStyle
		s.read(style)
		g.flags, g.transparent = g.flags|s.flags(), isZero(s.opacity.value)
	}
}

// isStreamedSegment reports whether id is one that React gives to content which
// it sends hidden and then moves into place: "S:" and a hexadecimal number.
func isStreamedSegment(id string) bool {
	number, ok := strings.CutPrefix(id, "S:")
	return ok && number != "" && len(number) <= 16 && strings.Trim(number, "0123456789abcdef") == ""
}
