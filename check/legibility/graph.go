package legibility

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// markup is a page together with its entities.
type markup struct {
	page  *page.Page
	graph *jsonld.Graph
	// scripts is the JSON-LD alone. Where graph is another, it has Microdata and RDFa too.
	scripts *jsonld.Graph
}

// readJSONLD is for the criteria for which the method names JSON-LD.
func readJSONLD(ctx context.Context, site *check.Site) markup {
	graph := site.Graph(ctx)
	return markup{site.Page(ctx), graph, graph}
}

// readMarkup is for those for which it names only schema.org's terms.
func readMarkup(ctx context.Context, site *check.Site) markup {
	return markup{site.Page(ctx), sitedata.AllEntities(ctx, site), site.Graph(ctx)}
}

func (m markup) at(place jsonld.Place, excerpt, note string) check.Evidence {
	if place.Block >= m.scripts.Blocks() {
		place.Pointer = "" // Microdata and RDFa have no JSON to point into
	}
	return check.Evidence{URL: m.page.URL(), Line: place.Line, Pointer: place.Pointer, Excerpt: excerpt, Note: note}
}

func (m markup) atNode(node *jsonld.Node) check.Evidence {
	return m.at(node.Place(), node.Text("name"), sitedata.TypeName(node))
}

// declared looks for one of the properties on any entity.
func (m markup) declared(properties ...string) observation {
	return m.declaredBy(m.graph.Nodes(), properties...)
}

// declaredBy looks for the properties on some entities, and names each that it finds.
func (m markup) declaredBy(nodes iter.Seq[*jsonld.Node], properties ...string) observation {
	var found []string
	var evidence []check.Evidence
	for _, property := range properties {
		for node := range nodes {
			if value, ok := firstValue(node, property); ok {
				found = append(found, property+" is "+describe(value))
				evidence = append(evidence, m.at(value.Place(), textOf(value), property+notInSchemaOrg[property]))
				break
			}
		}
	}
	if len(found) == 0 {
		// An owner must not be told to add a term that schema.org lacks.
		advisable := slices.DeleteFunc(slices.Clone(properties), func(p string) bool { return notInSchemaOrg[p] != "" })
		return observed(false, "there is no "+anyOf(advisable))
	}
	return observed(true, prose.List(found), evidence...)
}

// declaredOn is declaredBy for one entity, which it names if nothing is found.
func (m markup) declaredOn(node *jsonld.Node, properties ...string) observation {
	return m.declaredBy(slices.Values([]*jsonld.Node{node}), properties...).otherwise("the " + sitedata.TypeName(node) + " has no " + anyOf(properties))
}

// notInSchemaOrg has a remark for each property that the method names and schema.org lacks.
var notInSchemaOrg = map[string]string{
	"accreditedBy":   ": credited, but not in schema.org, which has hasCredential",
	"businessStatus": ": credited, but not in schema.org, which has availability on an Offer",
}

// otherwise replaces the wording of an observation that is not met.
func (o observation) otherwise(value string) observation {
	if !o.met {
		o.value = value
	}
	return o
}

func firstValue(node *jsonld.Node, property string) (jsonld.Value, bool) {
	for value := range node.Values(property) {
		return value, true
	}
	return jsonld.Value{}, false
}

func textOf(value jsonld.Value) string { return cmp.Or(value.Node().Text("name"), value.Text()) }

// describe words a value for a message.
func describe(value jsonld.Value) string {
	if text := textOf(value); text != "" {
		return safetext.Quote(text)
	}
	return "declared"
}

// anyOf gives "a", "a or b", "a, b or c".
func anyOf(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " or " + items[last]
}

// descends reports whether a type is one of the ancestors or a subtype of one.
func descends(name string, ancestors ...string) bool {
	return slices.ContainsFunc(ancestors, func(ancestor string) bool { return jsonld.IsSubtype(name, ancestor) })
}

func first(nodes iter.Seq[*jsonld.Node]) *jsonld.Node {
	for node := range nodes {
		return node
	}
	return nil
}

// best returns the first of the nodes with the highest merit, or nil.
func best(nodes iter.Seq[*jsonld.Node], merit func(*jsonld.Node) int) (winner *jsonld.Node) {
	top := 0
	for node := range nodes {
		if m := merit(node); winner == nil || m > top {
			winner, top = node, m
		}
	}
	return winner
}

func where(nodes iter.Seq[*jsonld.Node], keep func(*jsonld.Node) bool) iter.Seq[*jsonld.Node] {
	return func(yield func(*jsonld.Node) bool) {
		for node := range nodes {
			if keep(node) && !yield(node) {
				return
			}
		}
	}
}

func countTrue(conditions ...bool) (n int) {
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}

// explainGaps points out, where a signal is not met, markup that was not counted.
func (m markup) explainGaps(a *assessment) {
	if met, applying := a.tally(); met == applying {
		return
	}
	for _, e := range sitedata.Uncounted(m.page, m.scripts) {
		if isBrokenBlock := e.Line > 0; isBrokenBlock || m.graph == m.scripts {
			a.lacking = append(a.lacking, e)
		}
	}
}
