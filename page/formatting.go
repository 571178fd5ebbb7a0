package page

import (
	"hash/maphash"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// What repairs cost against repairLimit.
const (
	moveCost  = 32 // steps to reopen or move an element
	freeSteps = 8  // so that the tags of a well-formed page cost nothing
)

// An activeElement is a formatting element, such as <b> or <a>, that lacks its
// end tag so far. One without a kind is a fence: a cell or the like, which
// formatting neither enters nor leaves.
type activeElement struct {
	kind   *kind
	own    setting
	serial int32
	place  int
	attrs  int
	tag    string
	hash   uint64 // of the attributes; 0 until needed
}

func (r *reader) spend(steps int) {
	const stride = 64 << 10 // steps between two looks at the context
	before := r.repairs
	r.repairs -= steps
	if before/stride != r.repairs/stride && r.ctx.Err() != nil {
		r.repairs = 0
	}
	if r.repairs <= 0 {
		r.giveUp(repairLimit.phrase)
	}
}

// spendSearch pays for a search of the active elements that went back to index i.
func (r *reader) spendSearch(i int) { r.spend(max(len(r.active)-i-freeSteps, 0)) }

func (r *reader) isOpen(a *activeElement) bool {
	return a.place > 0 && a.place < len(r.stack) && r.stack[a.place].serial == a.serial
}

// findActive returns the index of the last active element of a kind, or -1.
func (r *reader) findActive(k *kind) int {
	i := len(r.active) - 1
	for i >= 0 && r.active[i].kind != nil && r.active[i].kind != k {
		i--
	}
	r.spendSearch(i)
	if i < 0 || r.active[i].kind == nil {
		return -1
	}
	return i
}

// activeIndex returns the index of the active element with a serial, or -1.
func (r *reader) activeIndex(serial int32) int {
	i := len(r.active) - 1
	for i >= 0 && r.active[i].serial != serial {
		i--
	}
	r.spendSearch(i)
	return i
}

func (r *reader) deactivate(i int) { r.active = slices.Delete(r.active, i, i+1) }

func (r *reader) activate(a activeElement) {
	if len(r.active) >= depthLimit.most {
		r.spend(r.repairs)
	}
	if r.repairs > 0 {
		r.active = append(r.active, a)
	}
}

func (r *reader) fenceFormatting() { r.activate(activeElement{}) }

// popFenced is popTo for an element that put up a fence.
func (r *reader) popFenced(place int) {
	if !r.popTo(place) {
		return
	}
	i := len(r.active) - 1
	for i > 0 && r.active[i].kind != nil {
		i--
	}
	r.active = r.active[:max(i, 0)]
}

func (r *reader) openFormatting(k *kind) {
	switch {
	case r.repairs <= 0:
		if k.atom == atom.A {
			r.closeFormatting(k)
		}
		r.open(k)
		return
	case k.atom == atom.A:
		r.closeUnclosedLink(k)
	case k.atom == atom.Nobr:
		if r.reopenFormatting(); r.find(k, defaultScope) > 0 {
			r.closeFormatting(k)
		}
	}
	r.reopenFormatting()
	r.open(k)
	s := r.scan
	a := activeElement{kind: k, own: r.top().own, serial: r.serial, place: len(r.stack) - 1, attrs: len(s.Attrs), tag: s.Raw}
	r.cost.formatting(&s.Token, len(r.active))
	r.dropFourthEqual(&a)
	r.activate(a)
}

// closeUnclosedLink ends a link where the next one starts.
func (r *reader) closeUnclosedLink(k *kind) {
	i := r.findActive(k)
	if i < 0 {
		return
	}
	serial := r.active[i].serial
	r.closeFormatting(k)
	if i = r.activeIndex(serial); i >= 0 { // the link is outside the open table, so its end tag did not reach it
		a := r.active[i]
		r.deactivate(i)
		if r.isOpen(&a) {
			r.remove(a.place)
		}
	}
}

// dropFourthEqual keeps at most three equal elements active, as the standard asks.
func (r *reader) dropFourthEqual(a *activeElement) {
	equals, i := 0, len(r.active)-1
	for ; i >= 0 && r.active[i].kind != nil && equals < 3; i-- {
		other := &r.active[i]
		if other.kind == a.kind && (other.tag == a.tag || r.attrHash(other) == r.attrHash(a)) {
			equals++
		}
	}
	r.spendSearch(i)
	if equals == 3 {
		r.deactivate(i + 1)
	}
}

var hashSeed = maphash.MakeSeed()

// attrHash sums up an element's attributes, whatever their order and quoting.
func (r *reader) attrHash(a *activeElement) uint64 {
	if a.hash != 0 {
		return a.hash
	}
	s := r.rescan
	s.Reset(a.tag)
	s.Next()
	r.spend(len(s.Attrs) * len(s.Attrs) / 8)
	a.hash = 1
	for i, attr := range s.Attrs {
		if !slices.ContainsFunc(s.Attrs[:i], func(earlier htmlscan.Attr) bool { return earlier.Name == attr.Name }) {
			a.hash += maphash.Comparable(hashSeed, [2]string{attr.Name, attr.Value()})
		}
	}
	return a.hash
}

// mustReopen reports whether a block's end has closed formatting that is still active.
func (r *reader) mustReopen() bool {
	last := len(r.active) - 1
	return last >= 0 && r.active[last].kind != nil && !r.isOpen(&r.active[last])
}

// reopenFormatting opens again the formatting that a block's end has closed.
func (r *reader) reopenFormatting() {
	if r.repairs <= 0 || !r.mustReopen() {
		return
	}
	i := len(r.active)
	for i > 0 && r.active[i-1].kind != nil && !r.isOpen(&r.active[i-1]) {
		i--
	}
	for ; i < len(r.active); i++ {
		a := &r.active[i]
		a.own.link = r.resumeLink(a.own.link)
		r.push(a.kind, htmlSpace, a.kind.traits, a.own)
		a.serial, a.place = r.serial, len(r.stack)-1
		r.cost.clone(a.attrs, len(r.stack))
		r.spend(moveCost)
	}
}

// closeFormatting is the standard's adoption agency algorithm. It ends a
// formatting element, and leaves open the blocks that were started in it.
func (r *reader) closeFormatting(k *kind) {
	if top := r.top(); r.repairs <= 0 || top.kind == k && r.activeIndex(top.serial) < 0 {
		r.popTo(r.find(k, inlineScope))
		return
	}
	for round := 0; round < 8 && r.repairs > 0; round++ {
		i := r.findActive(k)
		switch {
		case i < 0:
			r.popTo(r.find(k, inlineScope))
			return
		case !r.isOpen(&r.active[i]):
			r.deactivate(i)
			return
		case r.find(k, defaultScope) == 0:
			return
		case int(r.top().edges[inlineScope]) < r.active[i].place:
			r.popTo(r.active[i].place)
			r.deactivate(i)
			return
		}
		r.adopt(r.active[i])
	}
}

// adopt moves the first block inside a out of it, and a copy of a into the block.
func (r *reader) adopt(a activeElement) {
	first := a.place + 1
	for r.stack[first].traits&special == 0 {
		first++
	}
	r.spend(first - a.place)
	moved := r.moved[:0]
	var follows int32 // the active element after which the copy is listed
	for place := first - 1; place > a.place && r.repairs > 0; place-- {
		e := r.stack[place]
		switch i := r.activeIndex(e.serial); {
		case i < 0:
			continue
		case first-place > 3:
			r.deactivate(i)
			e.own = setting{} // html.Parse keeps it open, though the block has left it
		default:
			r.cost.clone(r.active[i].attrs, len(r.stack))
			r.cost.element(0)
			if follows == 0 {
				follows = e.serial
			}
		}
		moved = append(moved, e)
	}
	slices.Reverse(moved)
	moved = append(moved, r.stack[first], r.stack[a.place])
	moved = append(moved, r.stack[first+1:]...)
	r.cost.clone(a.attrs, len(r.stack))
	r.cost.element(0)

	// The copy has a new serial, so that it is not taken for the original.
	i := r.activeIndex(a.serial)
	r.serial++
	a.serial = r.serial
	moved[len(moved)-len(r.stack)+first].serial = a.serial
	r.deactivate(i)
	if follows != 0 {
		i = r.activeIndex(follows) + 1
	}
	r.active = slices.Insert(r.active, i, a)
	r.restack(a.place, moved)
}
