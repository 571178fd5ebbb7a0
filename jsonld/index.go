package jsonld

import (
	"hash/maphash"

	"github.com/readiness/readiness/internal/format/jsonview"
)

// An index finds a token or an entry by its owner and name, in constant time
// however many names the owner has. It is an open-addressing table of positions
// in a slice, a tenth the size of the equivalent map.
type index struct {
	seed  maphash.Seed
	slots []int32 // position + 1, so that zero is free
}

func newIndex(capacity int) index {
	return index{maphash.MakeSeed(), make([]int32, 2*capacity+1)}
}

// slot returns the slot whose position matches, or else the free one for it.
func (x index) slot(owner int32, name string, matches func(position int32) bool) *int32 {
	hash := maphash.String(x.seed, name) + uint64(owner)*0x9E3779B97F4A7C15
	i := (hash >> 32) * uint64(len(x.slots)) >> 32
	for x.slots[i] != 0 && !matches(x.slots[i]-1) {
		if i++; i == uint64(len(x.slots)) {
			i = 0
		}
	}
	return &x.slots[i]
}

// dropRepeatedKeys keeps the last of an object's equal keys, as JSON.parse does.
func (g *Graph) dropRepeatedKeys(work *meter) {
	for i := range g.tokens {
		t := &g.tokens[i]
		if !work.spend(stepCost) {
			return
		}
		if t.parent == none || g.tokens[t.parent].kind != jsonview.Object {
			continue
		}
		slot := g.index.slot(t.parent, t.key, func(other int32) bool {
			return g.tokens[other].parent == t.parent && g.tokens[other].key == t.key
		})
		if *slot != 0 {
			g.tokens[*slot-1].repeated = true
		}
		*slot = int32(i) + 1
	}
	clear(g.index.slots)
}

func (g *Graph) propertySlot(owner int32, prop string) *int32 {
	return g.index.slot(owner, prop, func(i int32) bool {
		return g.entries[i].owner == owner && g.entries[i].prop == prop
	})
}

// link chains the entries by property, by owner and by target. It goes
// backwards, so that each chain runs in document order.
func (g *Graph) link(work *meter) {
	for i := g.present - 1; i >= 0 && work.spend(stepCost); i-- {
		e := &g.entries[i]
		slot := g.propertySlot(e.owner, e.prop)
		e.nextValue, e.firstText, e.leads, *slot = *slot-1, none, true, i+1
		if e.nextValue != none {
			next := &g.entries[e.nextValue]
			e.firstText, next.leads = next.firstText, false
		}
		if e.target == none || e.address && (e.firstText == none || g.entries[e.firstText].address) {
			e.firstText = i
		}
		if e.target != none {
			target := &g.nodes[e.target]
			e.nextReferrer, target.firstReferrer = target.firstReferrer, i
		}
	}
	for i := g.present - 1; i >= 0 && work.spend(1); i-- {
		if e := &g.entries[i]; e.leads {
			owner := &g.nodes[e.owner]
			e.nextProperty, owner.firstProperty = owner.firstProperty, i
		}
	}
}
