package jsonld

import (
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
)

// A builder makes nodes and entries of the tokens. It recurses over nesting,
// which the parser has bounded, and never over references.
type builder struct {
	*Graph
	work    *meter
	byID    map[string]int32
	idBytes int
	stopped bool // by a limit
}

// A holder is where a value stands: under a node's property, or on its own.
type holder struct {
	owner    int32
	prop     string
	reversed bool // under @reverse: the value holds the owner
	topLevel bool
}

func (g *Graph) build(work *meter, baseURL string) {
	objects, scalars := 0, 0
	for i := range g.tokens {
		switch t := &g.tokens[i]; {
		case t.kind == jsonview.Object:
			objects++
		case t.kind != jsonview.Array && t.key != "@type" && t.key != "@id" && t.key != "@context":
			scalars++
		}
	}
	g.nodes = make([]Node, 0, min(objects, maxNodes))
	g.order = make([]int32, 0, cap(g.nodes))
	g.entries = make([]entry, 0, objects+scalars)

	b := builder{Graph: g, work: work, byID: map[string]int32{}}
	outermost := &scope{base: &base{text: baseURL}}
	for root := int32(0); int(root) < len(g.tokens); root = g.tokens[root].end {
		b.value(root, holder{owner: none, topLevel: true}, outermost)
	}
	g.order = slices.DeleteFunc(g.order, func(i int32) bool { return !g.nodes[i].described })
}

// first returns the first child of a container.
func (b *builder) first(container int32) int32 { return b.child(container, container+1) }

// next returns the sibling after a token.
func (b *builder) next(at int32) int32 { return b.child(b.tokens[at].parent, b.after(at)) }

func (b *builder) child(container, at int32) int32 {
	for ; at < b.tokens[container].end && !b.stopped && b.work.spend(stepCost); at = b.after(at) {
		if !b.tokens[at].repeated {
			return at
		}
	}
	return none
}

func (b *builder) after(at int32) int32 {
	if b.tokens[at].kind >= jsonview.Array {
		return b.tokens[at].end
	}
	return at + 1
}

// text returns a scalar without surrounding white space, and "" for the rest.
func (b *builder) text(at int32) string {
	t := &b.tokens[at]
	if t.kind == jsonview.Null || t.kind >= jsonview.Array {
		return ""
	}
	text := b.sources[t.block].text[t.start:t.end]
	return strings.TrimSpace(jsonview.Unescape(b.work.ctx, text))
}

func (b *builder) value(at int32, h holder, s *scope) {
	switch b.tokens[at].kind {
	case jsonview.Array:
		for item := b.first(at); item != none; item = b.next(item) {
			b.value(item, h, s)
		}
	case jsonview.Object:
		b.object(at, h, s)
	default:
		if text := b.text(at); text != "" {
			b.add(h, entry{text: text, token: at, target: none})
		}
	}
}

func (b *builder) add(h holder, e entry) {
	if h.owner == none || h.reversed && e.target == none {
		return
	}
	e.owner, e.prop = h.owner, h.prop[:min(len(h.prop), maxName)]
	b.nodes[e.owner].described = true
	if h.reversed {
		e.owner, e.target, e.text, e.address = e.target, e.owner, "", false
		b.nodes[e.owner].described = true
		b.enlist(e.owner, e.token)
	}
	b.entries = append(b.entries, e)
}

// An outline holds the members that decide what an object is. They may come in
// any order, so they are found before the others are read.
type outline struct {
	id, typ int32
	wrapped int32 // @value, @list or @set
	others  bool  // it has members besides these and @context
}

func (b *builder) outline(object int32, s *scope) outline {
	o := outline{id: none, typ: none, wrapped: none}
	plainID, plainType := int32(none), int32(none)
	others := 0
	for member := b.first(object); member != none; member = b.next(member) {
		switch s.name(b.tokens[member].key) {
		case "@context":
		case "@id":
			o.id = member
		case "@type":
			o.typ = member
		case "@value", "@list", "@set":
			o.wrapped = member
		case "id":
			plainID = member
			others++
		case "type":
			plainType = member
			others++
		default:
			others++
		}
	}
	// schema.org's context makes "id" and "type" aliases of the keywords.
	if s.schemaOrg && o.id == none && plainID != none && b.tokens[plainID].kind != jsonview.Number {
		o.id = plainID
		others--
	}
	if s.schemaOrg && o.typ == none && plainType != none {
		o.typ = plainType
		others--
	}
	o.others = others > 0
	return o
}

func (b *builder) object(at int32, h holder, s *scope) {
	for member := b.first(at); member != none; member = b.next(member) {
		if b.tokens[member].key == "@context" {
			s = b.enter(s, member)
		}
	}
	o := b.outline(at, s)
	if o.wrapped != none {
		b.value(o.wrapped, h, s)
		return
	}
	var id string
	if o.id != none {
		id = b.text(o.id)
	}
	reference := o.typ == none && !o.others
	if reference && id == "" {
		return
	}
	self := b.node(id, at, s)
	if self == none {
		return
	}
	node := &b.nodes[self]
	if reference {
		b.add(h, entry{text: node.id, token: at, target: self, address: isAbsolute(id) && id[0] != '_'})
		return
	}
	b.enlist(self, at)
	node.topLevel = node.topLevel || h.topLevel
	if o.typ != none {
		b.addTypes(node, o.typ, s)
	}
	// An object that only wraps a @graph stands for the nodes in it.
	inGraph := holder{owner: none, topLevel: h.topLevel}
	if id == "" && o.typ == none {
		inGraph = h
	}
	b.members(at, self, o, inGraph, s)
	if node.described || id != "" {
		b.add(h, entry{token: at, target: self})
	}
}

func (b *builder) members(object, self int32, o outline, inGraph holder, s *scope) {
	for member := b.first(object); member != none; member = b.next(member) {
		switch name := s.name(b.tokens[member].key); {
		case member == o.id || member == o.typ || name == "@context":
		case name == "@graph":
			b.value(member, inGraph, s)
		case name == "@nest" && b.tokens[member].kind == jsonview.Object:
			b.members(member, self, o, inGraph, s)
		case name == "@reverse" && b.tokens[member].kind == jsonview.Object:
			for prop := b.first(member); prop != none; prop = b.next(prop) {
				b.value(prop, holder{owner: self, prop: s.name(b.tokens[prop].key), reversed: true}, s)
			}
		case strings.HasPrefix(name, "@"):
			b.value(member, holder{owner: none}, s)
		default:
			b.nodes[self].hasMembers = true
			b.value(member, holder{owner: self, prop: name}, s)
		}
	}
}

// node returns the node with that id, or a new one; none at a limit.
func (b *builder) node(id string, at int32, s *scope) int32 {
	if id != "" {
		resolved := s.base.resolve(id)
		b.work.spend(4 * len(resolved))
		if known, ok := b.byID[resolved]; ok {
			return known
		}
		if resolved != id {
			b.idBytes += len(resolved)
		}
		id = resolved
	}
	switch {
	case len(b.nodes) == maxNodes:
		return b.stop(nodeLimit)
	case b.idBytes > maxIDBytes:
		return b.stop(idLimit)
	}
	self := int32(len(b.nodes))
	b.nodes = append(b.nodes, Node{graph: b.Graph, self: self, id: id, token: at, firstProperty: none, firstReferrer: none})
	if id != "" {
		b.byID[id] = self
	}
	return self
}

func (b *builder) stop(limit string) int32 {
	b.hit(limit)
	b.stopped = true
	return none
}

// enlist places a node where it is first more than a reference.
func (b *builder) enlist(self, at int32) {
	if node := &b.nodes[self]; !node.enlisted {
		node.enlisted, node.token = true, at
		b.order = append(b.order, self)
	}
}

func (b *builder) addTypes(node *Node, at int32, s *scope) {
	switch b.tokens[at].kind {
	case jsonview.Array:
		for item := b.first(at); item != none; item = b.next(item) {
			b.addTypes(node, item, s)
		}
	case jsonview.String:
		if name := s.name(b.text(at)); name != "" && !isTODO(name) {
			b.addType(node, name)
		}
	}
}

func (b *builder) addType(node *Node, name string) {
	node.described = true
	if slices.ContainsFunc(node.types, func(lineage []string) bool { return sameFold(lineage[0], name) }) {
		return
	}
	switch i, known := findType(name); {
	case len(node.types) == maxTypes:
		b.hit(typeLimit)
	case !known:
		node.types = append(node.types, []string{name})
	case node.types == nil:
		node.types = lineages[i : i+1 : i+1] // the usual case allocates nothing
	default:
		node.types = append(node.types, lineages[i])
	}
}
