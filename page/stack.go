package page

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// An element is one that is still open. Place 0 of the stack stands for <html>
// and <body>, so a place of 0 also means "none".
//
// The standard answers most questions by walking down the stack, which a hostile
// page makes quadratic. Here each element carries the answers instead.
type element struct {
	kind   *kind
	space  namespace
	traits traits // those of kind, unless the element is foreign
	mode   mode   // the rules for the tags inside it
	serial int32
	outer  int32         // the next open element of the same kind
	edges  [scopes]int32 // the innermost element that ends each scope
	own    setting       // what it means for its content
	in     setting       // own, on top of what is around it
}

// A scope is a stretch at the top of the stack in which a tag looks for an element.
type scope uint8

const (
	defaultScope scope = iota
	listScope
	buttonScope
	tableScope
	inlineScope  // up to any special element
	itemScope    // likewise, but through address, div and p
	foreignScope // up to any HTML element
	headingScope // up to any heading
	scopes
)

func (r *reader) top() *element { return &r.stack[len(r.stack)-1] }

// is reports whether e is the HTML element a.
func (e *element) is(a atom.Atom) bool { return e.kind.atom == a && e.space == htmlSpace }

// innermost returns where the place of the innermost element like e is kept.
func (e *element) innermost() *int32 {
	if e.space == htmlSpace {
		return &e.kind.innermost
	}
	return &e.kind.innermostForeign
}

// find returns the place of the innermost HTML element of a kind, if it is in
// the scope, else 0.
func (r *reader) find(k *kind, s scope) int {
	if k == nil || k.innermost < r.top().edges[s] {
		return 0
	}
	return int(k.innermost)
}

// findAny is find for the innermost element with one of the names.
func (r *reader) findAny(s scope, names ...string) (place int) {
	for _, name := range names {
		place = max(place, r.find(r.page.kinds[name], s))
	}
	return place
}

// surroundings returns the setting of new content. What is misplaced in a table
// moves out in front of it, unless it is a part of the table.
func (r *reader) surroundings(t traits) setting {
	top := r.top()
	if t&(tablePart|anywhere) == 0 && top.holdsRows() {
		edge := top.edges[tableScope]
		if r.stack[edge].is(atom.Table) {
			edge--
		}
		return r.stack[edge].in
	}
	return top.in
}

// holdsRows reports whether e is a table, a group of rows or a row.
func (e *element) holdsRows() bool {
	return e.mode >= inTable && (e.traits&tablePart != 0 || e.is(atom.Table))
}

// push opens an element.
func (r *reader) push(k *kind, space namespace, t traits, own setting) {
	if len(r.stack) > depthLimit.most {
		r.page.hit(depthLimit.phrase)
		r.pop()
	}
	r.serial++
	e := r.place(k, space, t, own)
	e.serial = r.serial
	r.cost.element(len(r.stack))
	r.textEdge(e, true)
}

// place puts an element on the stack and works out what follows from its position.
// It fills the element in where it stays: a copy costs as much as all the rest.
func (r *reader) place(k *kind, space namespace, t traits, own setting) *element {
	at, in := len(r.stack), r.surroundings(t).with(own)
	r.stack = slices.Grow(r.stack, 1)[:at+1]
	parent, e := &r.stack[at-1], &r.stack[at]
	e.kind, e.space, e.traits, e.own, e.in = k, space, t, own, in
	e.edges = parent.edges
	innermost := e.innermost()
	e.outer, *innermost = *innermost, int32(at)
	if space == htmlSpace {
		e.edges[foreignScope] = int32(at)
	}
	if t&special == 0 {
		e.mode = parent.mode
	} else {
		e.mode = modeInside(e, parent.mode)
		e.endScopes(int32(at))
	}
	return e
}

// endScopes marks the scopes that a special element at a place ends.
func (e *element) endScopes(at int32) {
	e.edges[inlineScope] = at
	if e.traits&scopeEdge != 0 {
		e.edges[defaultScope], e.edges[listScope], e.edges[buttonScope] = at, at, at
	}
	if e.space == htmlSpace {
		switch e.kind.atom {
		case atom.Address, atom.Div, atom.P:
			return
		case atom.Ol, atom.Ul:
			e.edges[listScope] = at
		case atom.Button:
			e.edges[buttonScope] = at
		case atom.Table, atom.Template:
			e.edges[tableScope] = at
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			e.edges[headingScope] = at
		}
	}
	e.edges[itemScope] = at
}

// lift takes the top element off the stack without closing it.
func (r *reader) lift() {
	top := r.top()
	*top.innermost() = top.outer
	r.stack = r.stack[:len(r.stack)-1]
}

func (r *reader) pop() {
	r.closed(r.top())
	r.lift()
}

// popTo closes the element at a place and all inside it. It reports whether
// there was one.
func (r *reader) popTo(place int) bool {
	for place > 0 && len(r.stack) > place {
		r.pop()
	}
	return place > 0
}

// popImplied closes the elements at the top that need no end tag, up to one
// named except.
func (r *reader) popImplied(except atom.Atom) {
	for r.top().traits&impliedEnd != 0 && r.top().kind.atom != except {
		r.pop()
	}
}

// restack replaces the stack from a place upwards with moved, which must not
// share its memory.
func (r *reader) restack(place int, moved []element) {
	for len(r.stack) > place {
		r.lift()
	}
	for i := range moved {
		e := &moved[i]
		r.place(e.kind, e.space, e.traits, e.own).serial = e.serial
	}
	r.moved = moved
	r.spend(len(moved)*moveCost + len(r.active))
	for i := range r.active {
		if a := &r.active[i]; a.place >= place {
			r.spend(len(moved))
			a.place = 0
			for j := range moved {
				if moved[j].serial == a.serial {
					a.place = place + j
				}
			}
		}
	}
}
