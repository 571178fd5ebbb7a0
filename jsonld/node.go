package jsonld

import (
	"iter"

	"github.com/readiness/readiness/internal/format/jsonview"
)

// Node is one entity: an object, merged with all others of the same @id. Each
// entity has one *Node, so pointers can be compared. The methods of a nil or
// zero Node report nothing. Finding a property takes constant time.
type Node struct {
	graph         *Graph
	id            string
	types         [][]string // a lineage for each type
	self, token   int32
	firstProperty int32
	firstReferrer int32
	values        int32 // how many it has that are not absent
	hasMembers    bool  // the page writes properties for it, be they blank
	hollow        bool  // it is absent
	topLevel      bool
	enlisted      bool // it is in Graph.order
	described     bool // it has a type or a value
}

func (n *Node) absent() bool { return n == nil || n.graph == nil }

// ID returns the node's @id, resolved against the base, or "".
func (n *Node) ID() string {
	if n == nil {
		return ""
	}
	return n.id
}

// Types returns a new slice of the node's distinct types. Those of schema.org
// are bare and in its spelling; those of other vocabularies keep their prefix.
func (n *Node) Types() []string {
	if n == nil || len(n.types) == 0 {
		return nil
	}
	names := make([]string, len(n.types))
	for i, lineage := range n.types {
		names[i] = lineage[0]
	}
	return names
}

// Is reports whether the node has one of the types, or a subtype of one. Give
// names as [Node.Types] does, in any case.
func (n *Node) Is(types ...string) bool {
	if n == nil {
		return false
	}
	for _, lineage := range n.types {
		for _, name := range types {
			if inLineage(lineage, name) {
				return true
			}
		}
	}
	return false
}

// TopLevel reports whether some block describes the node outside any property:
// as the block itself, or as an item of its array or @graph.
func (n *Node) TopLevel() bool { return n != nil && n.topLevel }

// Place returns where the page first describes the node, or failing that, where
// it first refers to it.
func (n *Node) Place() Place {
	if n.absent() {
		return Place{}
	}
	return n.graph.place(n.token)
}

// first returns the entry of a property's first value.
func (n *Node) first(prop string) int32 {
	if n.absent() || n.firstProperty == none {
		return none
	}
	return *n.graph.propertySlot(n.self, prop) - 1
}

// Has reports whether one of the properties has a value.
func (n *Node) Has(props ...string) bool {
	for _, prop := range props {
		if n.first(prop) != none {
			return true
		}
	}
	return false
}

// Values yields a property's values in document order, with lists flattened. A
// value that the page gives twice is yielded twice.
func (n *Node) Values(prop string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := n.first(prop); i != none; i = n.graph.entries[i].nextValue {
			if !yield(Value{n.graph, i}) {
				return
			}
		}
	}
}

// Text returns the text of a property's first scalar. Without one it returns
// the first reference that is written as an absolute address, as in
// "url": {"@id": "https://shop.example/"}, or else "".
func (n *Node) Text(prop string) string {
	i := n.first(prop)
	if i == none || n.graph.entries[i].firstText == none {
		return ""
	}
	return n.graph.entries[n.graph.entries[i].firstText].text
}

// Properties yields the name of each property that has a value, once, in
// document order. Keywords such as @type are not properties, and a name is cut
// at 256 bytes.
func (n *Node) Properties() iter.Seq[string] {
	return func(yield func(string) bool) {
		if n.absent() {
			return
		}
		for i := n.firstProperty; i != none; i = n.graph.entries[i].nextProperty {
			if !yield(n.graph.entries[i].prop) {
				return
			}
		}
	}
}

// Referrers yields the property and the node of each value that is this node,
// whether nested there or named by @id.
func (n *Node) Referrers() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if n.absent() {
			return
		}
		for i := n.firstReferrer; i != none; i = n.graph.entries[i].nextReferrer {
			if e := &n.graph.entries[i]; !yield(e.prop, &n.graph.nodes[e.owner]) {
				return
			}
		}
	}
}

// Value is one value of a property: a scalar or a node. The methods of the zero
// Value report nothing.
type Value struct {
	graph *Graph
	entry int32
}

// Text returns a string without its surrounding white space, a number or a
// boolean as it is written, or the resolved @id of an object that holds nothing
// else. For any other object it returns "".
func (v Value) Text() string {
	if v.graph == nil {
		return ""
	}
	return v.graph.entries[v.entry].text
}

// Node returns the node that the value is or refers to, or nil for a scalar. A
// reference to something that the page never describes gives a node with only
// an ID.
func (v Value) Node() *Node {
	if v.graph == nil || v.graph.entries[v.entry].target == none {
		return nil
	}
	return &v.graph.nodes[v.graph.entries[v.entry].target]
}

// IsNumber reports whether the value is a JSON number: 19, but not "19".
func (v Value) IsNumber() bool {
	return v.graph != nil && v.graph.tokens[v.graph.entries[v.entry].token].kind == jsonview.Number
}

// Place returns where the value is written.
func (v Value) Place() Place {
	if v.graph == nil {
		return Place{}
	}
	return v.graph.place(v.graph.entries[v.entry].token)
}
