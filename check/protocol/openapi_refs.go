package protocol

import (
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsondoc"
)

// maxReferenced bounds the components that are looked for, and so the memory.
const maxReferenced = 10_000

// A component is a named part of a document, such as the schema "Order".
type component struct{ kind, name string }

// readReferences warns of each component that a $ref names and the document lacks.
// It is no failure, since an example may hold what looks like a reference.
func (r *apiReview) readReferences(root jsondoc.Value, version string) {
	prefix, components := "#/components/", root.Get("components")
	if version == "2.0" {
		prefix, components = "#/", root
	}
	var referenced []component
	missing, sections := map[component]bool{}, map[string]jsondoc.Value{}
	for ref := range references(root.Raw()) {
		path, local := strings.CutPrefix(ref, prefix)
		kind, name, _ := strings.Cut(path, "/")
		name, _, _ = strings.Cut(name, "/")
		// Names that need escaping are not legal in version 3, and are left unjudged.
		if c := (component{kind, name}); local && isComponentKind(kind) && madeOf(name, alphanumeric+"._-", len(name)) && !missing[c] {
			missing[c], sections[kind] = true, jsondoc.Value{}
			if referenced = append(referenced, c); len(referenced) == maxReferenced {
				break
			}
		}
	}
	for kind := range sections {
		sections[kind] = components.Get(kind)
		for name := range sections[kind].Members() {
			delete(missing, component{kind, name})
		}
	}
	referenced = slices.DeleteFunc(referenced, func(c component) bool { return !missing[c] })
	for _, c := range referenced[:min(len(referenced), jsondoc.MaxProblems)] {
		r.Warn(sections[c.kind].Get(c.name), "is missing, and a $ref leads to it")
	}
}

func isComponentKind(kind string) bool {
	switch kind {
	case "schemas", "definitions", "parameters", "responses", "requestBodies", "headers", "examples", "links", "callbacks", "pathItems", "mediaTypes":
		return true
	}
	return false
}

// references yields the value of every "$ref" in valid JSON, without walking its tree.
func references(text string) iter.Seq[string] {
	const space = " \t\r\n"
	return func(yield func(string) bool) {
		for found := true; found; {
			_, text, found = strings.Cut(text, `"$ref"`)
			value, isKey := strings.CutPrefix(strings.TrimLeft(text, space), ":")
			value, isString := strings.CutPrefix(strings.TrimLeft(value, space), `"`)
			if isKey && isString {
				value, text, _ = strings.Cut(value, `"`)
				if !yield(strings.ReplaceAll(value, `\/`, "/")) {
					return
				}
			}
		}
	}
}
