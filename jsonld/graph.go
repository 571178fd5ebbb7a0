package jsonld

import (
	"iter"
	"slices"
)

// Graph holds the entities of a page's blocks. It is immutable and safe for
// concurrent use, as are its nodes and values. A nil or zero Graph is empty.
type Graph struct {
	blocks int
	errors []BlockError
	limit  string

	sources []source
	tokens  []token
	nodes   []Node
	order   []int32 // the nodes that say something, in document order
	entries []entry
	present int32 // how many of the entries are not absent; those come first
	index   index // the first entry of each node's property
}

// A source is a block's JSON, with the line of the page that it starts on.
type source struct {
	text string
	line int
}

// An entry is one value of one node's property, and a link in three chains.
type entry struct {
	prop, text    string
	owner, target int32 // nodes; a scalar has no target
	token         int32
	nextValue     int32 // of the same property
	nextProperty  int32 // of the same owner, if this entry leads
	nextReferrer  int32 // of the same target
	firstText     int32 // the entry, from this one on, that Node.Text returns
	leads         bool  // it is its property's first value
	address       bool  // it is a reference written as an absolute IRI
}

// Blocks returns how many blocks were given, whether or not they parse.
func (g *Graph) Blocks() int {
	if g == nil {
		return 0
	}
	return g.blocks
}

// Errors returns a new slice with one error for each block that does not parse.
func (g *Graph) Errors() []BlockError {
	if g == nil {
		return nil
	}
	return slices.Clone(g.errors)
}

// Limit returns a phrase naming a limit that kept something from being read,
// such as "more than 50,000 JSON-LD nodes", or "" if there was none.
func (g *Graph) Limit() string {
	if g == nil {
		return ""
	}
	return g.limit
}

// Nodes yields every node once, at any depth, in the order in which the page
// first describes them. An @id that is referred to but never given a type or a
// property is not among them.
func (g *Graph) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if g == nil {
			return
		}
		for _, i := range g.order {
			if !yield(&g.nodes[i]) {
				return
			}
		}
	}
}

// OfType yields those of [Graph.Nodes] for which [Node.Is] holds.
func (g *Graph) OfType(types ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for n := range g.Nodes() {
			if n.Is(types...) && !yield(n) {
				return
			}
		}
	}
}
