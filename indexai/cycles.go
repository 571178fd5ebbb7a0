package indexai

import (
	"context"
	"slices"
)

// findCycles returns one cycle for each set of nodes that can all reach each other:
// a shortest one through the set's first node. It takes linear time, does not
// recurse, and stops early if ctx ends.
func findCycles(ctx context.Context, edges [][]int32) (cycles [][]int32) {
	component := components(ctx, edges)
	from := slices.Repeat([]int32{-1}, len(edges))
	searched := make([]bool, len(edges))
	var queue []int32
	for start := range int32(len(edges)) {
		if searched[component[start]] {
			continue
		}
		searched[component[start]] = true
		queue = append(queue[:0], start)
		for next := 0; next < len(queue) && ctx.Err() == nil; next++ {
			at := queue[next]
			if slices.Contains(edges[at], start) {
				cycle := []int32{at}
				for ; at != start; at = from[at] {
					cycle = append(cycle, from[at])
				}
				slices.Reverse(cycle)
				cycles = append(cycles, cycle)
				break
			}
			for _, to := range edges[at] {
				if component[to] == component[start] && from[to] < 0 {
					from[to], queue = at, append(queue, to)
				}
			}
		}
	}
	return cycles
}

// components names each node's strongly connected component by one of its nodes,
// with Tarjan's algorithm.
func components(ctx context.Context, edges [][]int32) []int32 {
	type frame struct{ node, edge int32 }
	var (
		component = make([]int32, len(edges))
		number    = make([]int32, len(edges)) // in the order of discovery, from 1
		low       = make([]int32, len(edges))
		placed    = make([]bool, len(edges))
		open      []int32
		path      []frame
		seen      int32
	)
	enter := func(node int32) {
		seen++
		number[node], low[node] = seen, seen
		open, path = append(open, node), append(path, frame{node: node})
	}
	for root := range int32(len(edges)) {
		if number[root] == 0 {
			enter(root)
		}
		for len(path) > 0 && ctx.Err() == nil {
			top := &path[len(path)-1]
			node := top.node
			if int(top.edge) < len(edges[node]) {
				to := edges[node][top.edge]
				if top.edge++; number[to] == 0 {
					enter(to)
				} else if !placed[to] {
					low[node] = min(low[node], number[to])
				}
				continue
			}
			if path = path[:len(path)-1]; len(path) > 0 {
				above := path[len(path)-1].node
				low[above] = min(low[above], low[node])
			}
			for low[node] == number[node] && !placed[node] {
				member := open[len(open)-1]
				open, component[member], placed[member] = open[:len(open)-1], node, true
			}
		}
	}
	return component
}
