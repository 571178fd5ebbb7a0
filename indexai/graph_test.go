package indexai_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/indexai"
)

// links is one node's relations. Ids are numbers; the node count is a missing one.
type links struct {
	parent            int // or root, or unstated
	children, related []int
}

const root, unstated = -1, -2

// randomGraph starts from a valid forest, so that near misses are common.
func randomGraph(r *rand.Rand) []links {
	nodes := make([]links, 1+r.IntN(7))
	for i := range nodes {
		if nodes[i].parent = r.IntN(i+2) - 2; nodes[i].parent >= 0 {
			nodes[nodes[i].parent].children = append(nodes[nodes[i].parent].children, i)
		}
	}
	for range r.IntN(6) {
		switch n, id := &nodes[r.IntN(len(nodes))], r.IntN(len(nodes)+1); r.IntN(5) {
		case 0:
			n.parent = id
		case 1:
			n.children = nil
		case 2:
			n.related = append(n.related, id)
		default:
			n.children = append(n.children, id)
		}
	}
	return nodes
}

func graphIndex(nodes []links) []byte {
	names := func(ids []int) list {
		named := list{}
		for _, id := range ids {
			named = append(named, strconv.Itoa(id))
		}
		return named
	}
	var written list
	for i, n := range nodes {
		relations := object{"children": names(n.children), "related": names(n.related)}
		if n.parent == root {
			relations["parent"] = nil
		} else if n.parent >= 0 {
			relations["parent"] = strconv.Itoa(n.parent)
		}
		written = append(written, object{"id": strconv.Itoa(i), "type": "page", "content": object{"llm_summary": "s"}, "relations": relations})
	}
	return []byte(marshal(object{"generated": "2026-09-02T08:00:00Z", "spec_version": "1.0", "nodes": written}))
}

func isEdge(nodes []links, from, to int) bool {
	return nodes[to].parent == from || slices.Contains(nodes[from].children, to)
}

// oracle applies the definitions to every pair of nodes.
func oracle(nodes []links) (want indexai.GraphSummary, fails []string) {
	size, oneSided := len(nodes), false
	var reaches [8][8]bool
	for i, n := range nodes {
		want.Attempted = want.Attempted || n.parent >= 0 || len(n.children) > 0
		if want.Nodes++; n.parent == root {
			want.Roots++
		}
		for _, id := range slices.Concat(n.children, n.related, []int{n.parent}) {
			if id == size {
				want.Dangling++
			}
		}
		for j := range nodes {
			if reaches[i][j] = isEdge(nodes, i, j); nodes[j].parent == i && slices.Contains(n.children, j) {
				want.Pairs++
			} else if reaches[i][j] {
				oneSided = true
			}
		}
	}
	for via := range size {
		for pair := range size * size {
			i, j := pair/size, pair%size
			reaches[i][j] = reaches[i][j] || reaches[i][via] && reaches[via][j]
		}
	}
	for i := range size {
		first := reaches[i][i]
		for j := range i {
			first = first && (!reaches[i][j] || !reaches[j][i])
		}
		if first {
			want.Cycles++
		}
	}
	for i, broken := range []bool{want.Roots == 0, want.Pairs == 0, oneSided, want.Cycles > 0, want.Dangling > 0} {
		if broken && (want.Attempted || i == 4) {
			fails = append(fails, fmt.Sprint("L2B-0", i+1))
		}
	}
	return want, fails
}

func TestGraphAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	outcomes := map[string]bool{}
	for range 1000 {
		nodes := randomGraph(r)
		report, err := indexai.ValidateBytes(t.Context(), indexai.Files{Index: [][]byte{graphIndex(nodes)}}, indexai.Options{Only: []string{"IAI-L2B"}})
		if err != nil {
			t.Fatal(err)
		}
		got := *report.Graph
		want, fails := oracle(nodes)
		want.CyclePaths, want.DanglingIDs = got.CyclePaths, []string{strconv.Itoa(len(nodes))}[:min(want.Dangling, 1)]
		if diff := cmp.Diff(want, got) + cmp.Diff(fails, ids(report, indexai.Fail)); diff != "" || len(got.CyclePaths) != want.Cycles {
			t.Fatalf("%+v (-want +got):\n%s", nodes, diff)
		}
		if valid := want.Attempted && fails == nil; (report.Level == indexai.Level2b) != valid {
			t.Fatalf("%+v: level %s", nodes, report.Level)
		}
		for _, path := range got.CyclePaths {
			for i := range len(path) - 1 {
				from, _ := strconv.Atoi(path[i])
				to, _ := strconv.Atoi(path[i+1])
				if !isEdge(nodes, from, to) || path[0] != path[len(path)-1] || slices.Contains(path[:i], path[i]) {
					t.Fatalf("%+v: %v is no simple cycle", nodes, path)
				}
			}
		}
		outcomes[string(report.Level)+strings.Join(fails, " ")] = true
	}
	if len(outcomes) < 20 {
		t.Errorf("the graphs gave only %d different outcomes", len(outcomes))
	}
}

func ring(size int) []links {
	nodes := make([]links, size)
	for i := range nodes {
		nodes[i] = links{parent: (i + size - 1) % size, children: []int{(i + 1) % size}}
	}
	return nodes
}

func TestLongCycleIsCut(t *testing.T) {
	report, err := indexai.ValidateBytes(t.Context(), indexai.Files{Index: [][]byte{graphIndex(ring(5000))}}, indexai.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if path := report.Graph.CyclePaths[0]; report.Graph.Cycles != 1 || len(path) != 51 || path[49] != "49" || path[50] != "…" {
		t.Errorf("got %+v", report.Graph)
	}
	if found := finding(t, report, "L2B-04").Instances[0].Found; !strings.HasPrefix(found, "a loop of 5000 nodes, 0 → 1 → 2") {
		t.Errorf("found %q", found)
	}
}
