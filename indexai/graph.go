package indexai

import (
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/prose"
)

// What stands for a parent that is no node.
const (
	noParent        = -1 // absent, null or dangling
	malformedParent = -2
)

const maxCyclePath = 50

// A graph holds the links from parent to child, whichever side declares them.
type graph struct {
	*index
	summary  *GraphSummary
	parents  []int32
	children [][]int32
	// unreadable marks the nodes whose list of children is malformed.
	unreadable []bool
	// doubtful is true if a malformed field may hide a root or a pair.
	doubtful bool
}

func (x *index) judgeGraph() *GraphSummary {
	size := len(x.nodes)
	g := graph{
		index: x, summary: &GraphSummary{Nodes: len(x.byID), CyclePaths: [][]string{}, DanglingIDs: []string{}},
		parents: make([]int32, size), children: make([][]int32, size), unreadable: make([]bool, size),
	}
	x.l.judged(noDangling)
	for i := 0; i < size && x.v.ctx.Err() == nil; i++ {
		g.readParent(i)
	}
	listedBy := slices.Repeat([]int32{noParent}, size)
	paired := make([]bool, size)
	for i := 0; i < size && x.v.ctx.Err() == nil; i++ {
		g.readLists(int32(i), listedBy, paired)
	}
	if !g.summary.Attempted || x.v.ctx.Err() != nil {
		return g.summary
	}
	x.l.judged(mutualLinks, noCycle)
	for child, parent := range g.parents {
		if parent >= 0 && !paired[child] {
			g.addUnlistedChild(parent, int32(child))
		}
	}
	at := place{url: x.pages[0].address}
	if g.summary.Roots > 0 || !g.doubtful {
		x.l.check(someRoot, g.summary.Roots > 0, at, "no node whose relations.parent is null", "at least one")
	}
	if g.summary.Pairs > 0 || !g.doubtful {
		x.l.check(somePair, g.summary.Pairs > 0, at, "no link that both sides declare", "at least one")
	}
	for _, cycle := range findCycles(x.v.ctx, g.children) {
		g.addCycle(cycle)
	}
	return g.summary
}

func (g *graph) readParent(i int) {
	n := &g.nodes[i]
	parent := n.relations.Get("parent")
	g.parents[i] = noParent
	switch broken := n.relations.Exists() && !anObject.fits(n.relations); {
	case n.id == "", broken, parent.Exists() && !anID.fits(parent):
		g.parents[i], g.unreadable[i], g.doubtful = malformedParent, broken, true
	case parent.Kind() == jsonview.Null:
		g.summary.Roots++
	case parent.Exists():
		g.summary.Attempted = true
		if target, ok := g.find(n, parent); ok {
			g.parents[i] = target
		}
	}
}

// readLists reads a node's children and related nodes. listedBy has the last node
// to list each as a child, so that a repeat counts once.
func (g *graph) readLists(i int32, listedBy []int32, paired []bool) {
	n := &g.nodes[i]
	if n.id == "" {
		return
	}
	relations := n.relations.Fields()
	children := relations.Get("children")
	if children.Exists() && !anArray.fits(children) {
		g.unreadable[i], g.doubtful = true, true
	}
	for id := range children.Elements() {
		if g.summary.Attempted = true; !aString.fits(id) {
			g.unreadable[i], g.doubtful = true, true
		}
		child, ok := g.find(n, id)
		if !ok || listedBy[child] == i {
			continue
		}
		listedBy[child], g.children[i] = i, append(g.children[i], child)
		if g.parents[child] == i {
			paired[child] = true
			g.summary.Pairs++
		} else if g.parents[child] != malformedParent {
			g.l.add(mutualLinks, n.at(id), "", "a node whose relations.parent is this one")
		}
	}
	for id := range relations.Get("related").Elements() {
		g.find(n, id)
	}
}

// find returns the node that a string names, and reports one that names none.
func (g *graph) find(from *node, id jsonview.Value) (int32, bool) {
	if !aString.fits(id) {
		return 0, false
	}
	target, ok := g.byID[id.Text()]
	if ok {
		return target, true
	}
	g.summary.Dangling++
	g.l.add(noDangling, from.at(id), "", "the id of a node")
	if ids := g.summary.DanglingIDs; len(ids) < maxListed {
		if name := cleanName(id.Text()); !slices.Contains(ids, name) {
			g.summary.DanglingIDs = append(g.summary.DanglingIDs, name)
		}
	}
	return 0, false
}

func (g *graph) addUnlistedChild(parent, child int32) {
	g.children[parent] = append(g.children[parent], child)
	if n := &g.nodes[child]; !g.unreadable[parent] {
		g.l.add(mutualLinks, n.at(n.relations.Get("parent")), "", "a node that lists this one in relations.children")
	}
}

func (g *graph) addCycle(cycle []int32) {
	first := &g.nodes[cycle[0]]
	var path []string
	if g.summary.Cycles++; g.summary.Cycles <= maxListed {
		for _, i := range cycle[:min(len(cycle), maxCyclePath)] {
			path = append(path, cleanName(g.nodes[i].id))
		}
		if path = append(path, path[0]); len(cycle) > maxCyclePath {
			path[maxCyclePath] = "…"
		}
		g.summary.CyclePaths = append(g.summary.CyclePaths, path)
	}
	g.l.add(noCycle, first.at(first.value), "a loop of "+prose.Count(len(cycle), "node")+", "+strings.Join(path, " → "), "no node to be its own ancestor")
}
