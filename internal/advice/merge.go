package advice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/jsonld"
)

const scriptStart, scriptEnd = `<script type="application/ld+json">`, "</script>"

// A node is an object of the examples, with its members in order.
type node struct {
	types   []string // as they are written, without their quotes
	members []member
}

// A member has a node for its value, or else JSON as an example wrote it.
type member struct {
	key, raw string
	node     *node
}

// Merge returns the JSON-LD of all the examples as one script element, in which
// objects with the same @id are one node, or "" if they have none. own is the site's graph.
func Merge(ctx context.Context, examples []string, own *jsonld.Graph) string {
	var graph []*node
	for _, example := range examples {
		for _, after, found := strings.Cut(example, scriptStart); found; _, after, found = strings.Cut(after, scriptStart) {
			text, _, _ := strings.Cut(after, scriptEnd)
			object, err := jsonview.Parse(ctx, text)
			if err != nil || object.Kind() != jsonview.Object {
				continue // a caller's check may give anything
			}
			graph = addTo(graph, newNode(object))
		}
	}
	if len(graph) == 0 {
		return ""
	}
	var b strings.Builder
	for _, n := range graph {
		b.WriteString(n.idAdvice(own))
	}
	b.WriteString(scriptStart + "\n{\n  \"@context\": \"https://schema.org\",\n  \"@graph\": [")
	for i, n := range graph {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString("\n    ")
		n.write(&b, "\n    ")
	}
	b.WriteString("\n  ]\n}\n" + scriptEnd)
	return b.String()
}

func newNode(object jsonview.Value) *node {
	n := &node{members: make([]member, 0, 8)}
	for key, value := range object.Members() {
		switch {
		case key == "@context" || strings.ContainsAny(key, "\"\\<"):
		case key == "@type" && value.Kind() == jsonview.Array:
			for item := range value.Elements() {
				n.addType(item)
			}
		case key == "@type":
			n.addType(value)
		case value.Kind() == jsonview.Object:
			n.members = append(n.members, member{key: key, node: newNode(value)})
		default:
			n.members = append(n.members, member{key: key, raw: value.Raw()})
		}
	}
	return n
}

// addTo merges n into the node with its @id, or without one into that of its type.
func addTo(graph []*node, n *node) []*node {
	for _, known := range graph {
		if id := n.text("@id"); id == known.text("@id") && (id != "" || slices.Equal(n.types, known.types)) {
			known.absorb(n)
			return graph
		}
	}
	return append(graph, n)
}

// text returns a string member as it is written, without its quotes.
func (n *node) text(key string) string {
	for _, m := range n.members {
		if m.key == key {
			return strings.Trim(m.raw, `"`)
		}
	}
	return ""
}

// absorb keeps the first value of each member, unless the other is real where that is a TODO.
func (n *node) absorb(other *node) {
	for _, name := range other.types {
		n.include(name)
	}
	for _, m := range other.members {
		i := slices.IndexFunc(n.members, func(known member) bool { return known.key == m.key })
		if i < 0 {
			n.members = append(n.members, m)
			continue
		}
		switch known := &n.members[i]; {
		case known.node != nil && m.node != nil:
			known.node.absorb(m.node)
		case m.node == nil && isTODO(known.raw) && !isTODO(m.raw):
			*known = m
		}
	}
}

func (n *node) addType(value jsonview.Value) {
	if raw := value.Raw(); value.Kind() == jsonview.String {
		n.include(raw[1 : len(raw)-1])
	}
}

// include gives n a type, in place of those that it descends from.
func (n *node) include(name string) {
	if slices.ContainsFunc(n.types, func(known string) bool { return known == name || jsonld.IsSubtype(known, name) }) {
		return
	}
	n.types = append(slices.DeleteFunc(n.types, func(known string) bool { return jsonld.IsSubtype(name, known) }), name)
}

func isTODO(raw string) bool { return strings.Contains(raw, `"TODO:`) }

// write starts each line after the first with newline, which holds its indent.
func (n *node) write(b *strings.Builder, newline string) {
	inner := newline + "  "
	b.WriteByte('{')
	if list := `"` + strings.Join(n.types, `", "`) + `"`; len(n.types) == 1 {
		b.WriteString(inner + `"@type": ` + list)
	} else if len(n.types) > 1 {
		b.WriteString(inner + `"@type": [` + list + "]")
	}
	for i, m := range n.members {
		if i > 0 || len(n.types) > 0 {
			b.WriteByte(',')
		}
		b.WriteString(inner)
		b.WriteString(`"` + m.key + `": `)
		if m.node != nil {
			m.node.write(b, inner)
		} else {
			b.WriteString(strings.ReplaceAll(m.raw, "\n", newline))
		}
	}
	b.WriteString(newline + "}")
}

// idAdvice returns a comment for a node that stands for one of the site's own which
// has no @id, since pasting it would otherwise make a second entity.
func (n *node) idAdvice(own *jsonld.Graph) string {
	id, name := n.text("@id"), n.text("name")
	if id == "" || len(n.types) == 0 || !jsonld.KnownType(n.types[0]) {
		return ""
	}
	typ := n.types[0]
	var twin *jsonld.Node
	for existing := range own.OfType(typ) {
		if existing.ID() == id {
			return ""
		}
		same := existing.TopLevel() || name != "" && existing.Text("name") == name
		if twin == nil && same && existing.ID() == "" {
			twin = existing
		}
	}
	if twin == nil {
		return ""
	}
	// The id is left out, since a site's text could end the comment.
	return fmt.Sprintf("<!-- Give your %s on line %d the @id of the %[1]s below, so that this extends it. -->\n", typ, twin.Place().Line)
}
