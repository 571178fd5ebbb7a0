package jsonld

import (
	"iter"
	"slices"
	"strings"
)

// Absent yields, with its property, each value that the page writes but that says
// nothing, and that the rest of the Graph therefore leaves out. One whose Text is
// set is a TODO. One whose Node is set is a node with no value but absent ones.
func (g *Graph) Absent() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if g == nil {
			return
		}
		for i := g.present; int(i) < len(g.entries); i++ {
			if !yield(g.entries[i].prop, Value{g, i}) {
				return
			}
		}
	}
}

// isTODO reports whether text is the marker of an example that was not filled in.
func isTODO(text string) bool { return text == "TODO" || strings.HasPrefix(text, "TODO:") }

// setAbsentAside moves the absent values to the end of the entries, where link
// leaves them alone, and takes the hollow nodes out of the order.
func (g *Graph) setAbsentAside(work *meter) {
	for i := range g.entries {
		if e := &g.entries[i]; !isTODO(e.text) {
			g.nodes[e.owner].values++
		}
	}
	g.spreadHollowness(work)
	var absent []entry
	g.entries = slices.DeleteFunc(g.entries, func(e entry) bool {
		isAbsent := isTODO(e.text) || e.target != none && g.nodes[e.target].hollow
		if isAbsent {
			absent = append(absent, e)
		}
		return isAbsent
	})
	g.present, g.entries = int32(len(g.entries)), append(g.entries, absent...)
	g.order = slices.DeleteFunc(g.order, func(i int32) bool { return g.nodes[i].hollow })
}

// spreadHollowness marks the nodes without a value, then those that held only such nodes.
func (g *Graph) spreadHollowness(work *meter) {
	var queue []int32
	for i := range g.nodes {
		// A bare type still declares an action or an offering, but no address or image.
		if n := &g.nodes[i]; n.values == 0 && (n.hasMembers || !n.topLevel && n.Is("StructuredValue", "ImageObject")) {
			n.hollow, queue = true, append(queue, n.self)
		}
	}
	if len(queue) == 0 {
		return
	}
	holders := map[int32][]int32{}
	for _, e := range g.entries {
		if e.target != none && !isTODO(e.text) {
			holders[e.target] = append(holders[e.target], e.owner)
		}
	}
	for ; len(queue) > 0 && work.spend(stepCost); queue = queue[1:] {
		for _, holder := range holders[queue[0]] {
			n := &g.nodes[holder]
			if n.values--; n.values == 0 {
				n.hollow, queue = true, append(queue, holder)
			}
		}
	}
}
