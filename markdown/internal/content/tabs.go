package content

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tab is a label in a bar. On screen it stands apart from its panel; in the
// content it goes before it.
type tab struct {
	node      *Node
	id, opens string
}

// maxTabs bounds the search for a panel's tab.
const maxTabs = 64

// noteTabs queues a tab that has just been read, or the tabs of a bar that does
// not mark them one by one.
func (r *reader) noteTabs(n *Node, a attributes) {
	switch {
	case a.role == "tab" && len(r.tabs) < maxTabs:
		r.tabs = append(r.tabs, tab{n, a.id, a.opens})
	case n.hints.has(tabBar):
		r.tabs = slices.DeleteFunc(r.tabs, func(t tab) bool { return !n.holds(t.node) })
		if len(r.tabs) > 0 {
			return
		}
		for c := range n.Children() {
			if (c.Tag == atom.Label || c.Tag == atom.Li || c.Tag == atom.Button) && len(r.tabs) < maxTabs {
				r.tabs = append(r.tabs, tab{node: c})
			}
		}
	}
}

// panel reads a panel, and names it after the tab that points at it, or else
// after the next in line.
func (r *reader) panel(n *Node, e *html.Node, a attributes) {
	if len(r.tabs) > 0 {
		labelledBy := attr(e, "aria-labelledby")
		at := max(0, slices.IndexFunc(r.tabs, func(t tab) bool {
			return t.id != "" && t.id == labelledBy || t.opens != "" && t.opens == a.id
		}))
		own := r.tabs[at].node
		r.tabs = slices.Delete(r.tabs, at, at+1)
		if label := own.label(); len(label) < maxLabel {
			n.Text, own.dropped = label, true
		}
	}
	n.Tag, n.Block = atom.Div, true
	waiting := r.tabs
	r.tabs = nil // a panel may hold tabs of its own
	r.children(n, e)
	r.tabs = waiting
}
