package page

import "strings"

// globalAttrs reads the attributes that matter on any element.
func (r *reader) globalAttrs() (own setting, id string) {
	var style string
	var hide bool
	attrs := r.scan.Attrs
	for i := len(attrs) - 1; i >= 0; i-- { // backwards, so that the first of a name wins
		switch attr := &attrs[i]; attr.Name {
		case "id":
			id = attr.Value()
		case "style":
			style = attr.Value()
		case "hidden":
			hide = true
		case "itemscope", "itemtype":
			r.page.microdata = true
		case "typeof", "vocab":
			r.page.rdfa = true
		}
	}
	if id != "" {
		add(r.page, &r.ids, idHolder{id: id, offset: int32(r.scan.Offset)}, idLimit)
	}
	if hide && !isStreamedSegment(id) || style != "" && styleHides(style) {
		own.flags = hidden
	}
	return own, id
}

// isStreamedSegment reports whether id is one that React gives to content which
// it sends hidden and then moves into place: "S:" and a hexadecimal number.
func isStreamedSegment(id string) bool {
	number, ok := strings.CutPrefix(id, "S:")
	return ok && number != "" && len(number) <= 16 && strings.Trim(number, "0123456789abcdef") == ""
}

// styleHides reports whether an inline style ends up with display:none or
// visibility:hidden.
func styleHides(style string) bool {
	const mostDeclarations, longestDeclaration = 1000, 512
	var display, visibility property
	for n := 0; style != "" && n < mostDeclarations; n++ {
		declaration, rest, _ := strings.Cut(style, ";")
		if len(declaration) > longestDeclaration { // an embedded image
			style = rest
			continue
		}
		if comment := strings.Index(declaration, "/*"); comment >= 0 {
			declaration = declaration[:comment]
			_, rest, _ = strings.Cut(style[comment+len("/*"):], "*/")
		}
		style = rest
		name, value, _ := strings.Cut(declaration, ":")
		switch name = strings.TrimSpace(name); {
		case strings.EqualFold(name, "display"):
			display.set(value)
		case strings.EqualFold(name, "visibility"):
			visibility.set(value)
		}
	}
	return strings.EqualFold(display.value, "none") || strings.EqualFold(visibility.value, "hidden")
}

// A property is the value that a style has given it so far.
type property struct {
	value     string
	important bool
}

func (p *property) set(value string) {
	value, _, important := strings.Cut(value, "!")
	if value = strings.TrimSpace(value); value != "" && (important || !p.important) {
		*p = property{value, important}
	}
}
