package jsonld

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/cases"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/safetext"
)

// Capability is one thing that a page declares an agent can do. Its strings are
// copies of the site's text, cut to 2,000 characters, and untrusted.
type Capability struct {
	Type   string // without a prefix, such as "SearchAction"; may be empty
	Name   string // may be empty
	Target string // a URL or an RFC 6570 template, as written; may be empty
	Method string // the entry point's httpMethod in upper case; empty if it gives none
	Inputs []Input
	// Notes are phrases that name what would hinder an agent: no target, a
	// template variable with no input, a type that schema.org lacks.
	Notes []string
	Place Place
}

// Input is a parameter that a "-input" annotation declares.
type Input struct {
	Name     string // its valueName, or else the property that is annotated
	Required bool
}

const (
	maxCapabilities = 1000
	maxField        = 2000
)

// Capabilities returns the distinct actions that the graph declares, in
// document order, in a new slice.
//
// The candidates are the nodes under potentialAction or action, and any other
// node whose type ends in "Action", unless it is an interactionType. One counts
// if it has such a type, a name or a target. Of those with the same type and
// name, ignoring case and spacing, the first is listed; those with neither
// differ by target. The list ends at 1,000, with a note on the last.
//
// vague reports that nothing counts although those two properties hold something.
func (g *Graph) Capabilities() (list []Capability, vague bool) {
	var labels map[[3]string]bool
	declared := false
	targets := targetCache{}
	for n := range g.Nodes() {
		declared = declared || n.Has("potentialAction", "action")
		typ, isAction := actionType(n)
		if !isCandidate(n, isAction) {
			continue
		}
		name, to := n.Text("name"), targets.of(n)
		if !isAction && name == "" && to.address == "" {
			continue
		}
		label := [3]string{fold(typ), fold(name)}
		if typ == "" && name == "" {
			label[2] = to.address
		}
		if labels[label] {
			continue
		}
		if len(list) == maxCapabilities {
			last := &list[len(list)-1]
			last.Notes = append(last.Notes, "further capabilities follow and are not listed")
			break
		}
		if labels == nil {
			labels = map[[3]string]bool{}
		}
		labels[label] = true
		list = append(list, describe(n, typ, to))
	}
	return list, declared && len(list) == 0
}

// actionType returns the first type that ends in Action, or else the first.
func actionType(n *Node) (name string, isAction bool) {
	for _, lineage := range n.types {
		name := lineage[0]
		if strings.HasSuffix(name, "Action") || endsInActionByCase(lineage) {
			return localName(name), true
		}
	}
	if len(n.types) == 0 {
		return "", false
	}
	return localName(n.types[0][0]), false
}

// endsInActionByCase accepts "bookaction" and "BOOKACTION": types that
// schema.org lacks, and whose case does not show where their words begin. A
// Transaction or a TouristAttraction is no action.
func endsInActionByCase(lineage []string) bool {
	name := lineage[0]
	if len(lineage) > 1 || !hasSuffixFold(name, "action") {
		return false
	}
	for _, noun := range [...]string{"transaction", "traction", "interaction", "reaction", "faction", "fraction", "redaction"} {
		if hasSuffixFold(name, noun) {
			return false
		}
	}
	return true
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && sameFold(s[len(s)-len(suffix):], suffix)
}

// localName drops the prefix of a type from another vocabulary.
func localName(name string) string { return name[strings.LastIndexAny(name, "/#:")+1:] }

func isCandidate(n *Node, isAction bool) bool {
	statistic := false
	for prop := range n.Referrers() {
		switch prop {
		case "potentialAction", "action":
			return true
		case "interactionType":
			statistic = true
		}
	}
	return isAction && !statistic
}

func fold(s string) string {
	s = safetext.Excerpt(s, maxField)
	for i := range len(s) {
		if s[i] >= 0x80 {
			return cases.Fold().String(s)
		}
	}
	return strings.ToLower(s)
}

func field(s string) string { return strings.Clone(safetext.Clip(s, maxField)) }

type target struct{ address, method string }

// A targetCache reads each entry point once, however many actions share it.
type targetCache map[*Node]target

func (c targetCache) of(action *Node) target {
	var found target
	for v := range action.Values("target") {
		to := c.read(v)
		if to.address != "" {
			return to
		}
		found.method = cmp.Or(found.method, to.method)
	}
	return found
}

func (c targetCache) read(v Value) target {
	entry := v.Node()
	if entry == nil {
		if kind := v.graph.tokens[v.graph.entries[v.entry].token].kind; kind == jsonview.Bool || kind == jsonview.Number {
			return target{}
		}
		return target{address: field(v.Text())}
	}
	to, known := c[entry]
	if !known {
		to = target{
			address: field(cmp.Or(entry.Text("urlTemplate"), entry.Text("url"))),
			method:  strings.ToUpper(field(entry.Text("httpMethod"))),
		}
		// A reference is itself a URL, unless it names a part of a page.
		if id := entry.ID(); to.address == "" && !entry.Is("EntryPoint") && hasPrefix(id, "http://", "https://") && !strings.Contains(id, "#") {
			to.address = field(id)
		}
		c[entry] = to
	}
	return to
}

func describe(n *Node, typ string, to target) Capability {
	c := Capability{
		Type:   field(typ),
		Name:   safetext.Excerpt(n.Text("name"), maxField),
		Target: to.address,
		Method: to.method,
		Inputs: inputsOf(n),
		Place:  n.Place(),
	}
	if c.Target == "" {
		c.Notes = append(c.Notes, "no target, so an agent cannot tell where to perform it")
	}
	for _, variable := range unfilledVariables(c.Target, c.Inputs) {
		c.Notes = append(c.Notes, fmt.Sprintf("the template variable {%s} has no -input annotation", variable))
	}
	if typ != "" && !hasKnownType(n, typ) {
		c.Notes = append(c.Notes, fmt.Sprintf("schema.org has no type %s%s", safetext.Quote(typ), suggestion(c.Type)))
	}
	return c
}

func hasKnownType(n *Node, local string) bool { return KnownType(local) && n.Is(local) }

// suggestion names the real type for those that sites often invent.
func suggestion(typ string) string {
	switch strings.ToLower(typ) {
	case "bookaction", "bookingaction", "reservationaction":
		return "; it has ReserveAction"
	case "contactaction", "callaction", "emailaction":
		return "; it has CommunicateAction"
	case "purchaseaction", "checkoutaction":
		return "; it has BuyAction"
	case "signupaction":
		return "; it has RegisterAction"
	}
	return ""
}
