package page

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A mode is one of the standard's insertion modes that depend on the open elements.
type mode uint8

const (
	inFlow     mode = iota
	inTemplate      // until its first tag shows what it holds
	inCell
	inCaption
	inColumns
	inTable
	inRows
	inRow
)

// modeInside returns the mode in a special element.
func modeInside(e *element, around mode) mode {
	if e.space != htmlSpace {
		return around
	}
	switch e.kind.atom {
	case atom.Template:
		return inTemplate
	case atom.Td, atom.Th:
		return inCell
	case atom.Caption:
		return inCaption
	case atom.Colgroup:
		return inColumns
	case atom.Table:
		return inTable
	case atom.Tbody, atom.Thead, atom.Tfoot:
		return inRows
	case atom.Tr:
		return inRow
	}
	return around
}

// homeOf returns the mode in which a tag belongs.
func homeOf(k *kind) mode {
	switch k.atom {
	case atom.Td, atom.Th:
		return inRow
	case atom.Tr:
		return inRows
	case atom.Col:
		return inColumns
	case atom.Caption, atom.Colgroup, atom.Tbody, atom.Thead, atom.Tfoot:
		return inTable
	}
	return inFlow
}

// tableStartTag handles a start tag in a table or at the start of a template,
// and reports whether the tag is dealt with.
func (r *reader) tableStartTag(k *kind) bool {
	if top := r.top(); top.mode == inTemplate && !k.is(metadata) {
		top.mode = homeOf(k)
	}
	fitsColumns := k.atom == atom.Col || k.atom == atom.Template || k.atom == atom.Html
	if r.top().mode == inColumns && !fitsColumns && !r.leaveColumns() {
		// A template of columns ignores the tag.
		if k.is(rawText) || k.atom == atom.Noscript {
			r.cost.refuse("raw text among the columns of a table")
		}
		return true
	}
	switch {
	case r.top().mode == inFlow:
		return false
	case k.is(tablePart):
		r.openTablePart(k)
		return true
	case r.top().mode < inTable:
		return false
	}
	switch k.atom {
	case atom.Table:
		if r.popTo(r.find(k, tableScope)) {
			r.startTag(k)
		}
		return true
	case atom.Form: // holds nothing, but the controls that follow join it
		if !r.form.set && !r.inTemplate() {
			r.open(k)
			r.pop()
		}
		return true
	case atom.Input:
		if strings.EqualFold(r.scan.Attr("type"), "hidden") {
			r.open(k)
			return true
		}
	}
	return false
}

// openTablePart closes and implies parts of the table until k fits.
func (r *reader) openTablePart(k *kind) {
	for home := homeOf(k); ; {
		current := r.top().mode
		switch {
		case current == inCaption && k.atom == atom.Th:
			r.cost.refuse("a header cell in the caption of a table") // which html.Parse ignores
			r.closeTablePart()
		case current == home:
			r.popTo(r.tablePlace() + 1)
			r.open(k)
			return
		case current == inTable:
			r.popTo(r.tablePlace() + 1)
			if home == inColumns {
				r.imply("colgroup")
			} else {
				r.imply("tbody")
			}
		case current == inRows && home == inRow:
			r.popTo(r.tablePlace() + 1)
			r.imply("tr")
		case !r.closeTablePart():
			return
		}
	}
}

// tablePlace returns the place of the table, part or template that set the mode.
func (r *reader) tablePlace() int {
	edge := int(r.top().edges[tableScope])
	place := edge
	for place+1 < len(r.stack) && r.stack[place+1].traits&tablePart != 0 {
		place++
	}
	return place
}

// closeTablePart closes the innermost part of the table, if one is open.
func (r *reader) closeTablePart() bool {
	place := r.tablePlace()
	switch {
	case r.stack[place].traits&tablePart == 0:
		return false
	case r.stack[place].traits&scopeEdge != 0:
		r.popFenced(place)
	default:
		r.popTo(place)
	}
	return true
}

// leaveColumns closes a group of columns. A template of columns cannot be left.
func (r *reader) leaveColumns() bool {
	return r.top().is(atom.Colgroup) && r.popTo(len(r.stack)-1)
}

// tableEndTag handles an end tag in a table or at the start of a template, and
// reports whether the tag is dealt with.
func (r *reader) tableEndTag(k *kind) bool {
	switch current := r.top().mode; {
	case k.atom == atom.Template:
		return false
	case current == inTemplate, k.atom == atom.Col:
		return true
	case current == inColumns && !r.leaveColumns():
		return true
	case !k.is(tablePart) && k.atom != atom.Table:
		return false
	}
	place := r.find(k, tableScope)
	if place == 0 && k.atom == atom.Table && r.top().mode != inCell {
		for r.closeTablePart() { // in a template
		}
	}
	for place > 0 && len(r.stack) > place {
		if !r.closeTablePart() {
			r.popTo(place)
		}
	}
	return true
}
