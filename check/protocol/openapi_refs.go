package protocol

import (
	"iter"
	"strings"

	"github.com/readiness/readiness/internal/jsondoc"
)

// readReferences warns of each component that a $ref names and the document lacks.
// It is no failure, since an example may hold what looks like a reference.
func (r *apiReview) readReferences(root jsondoc.Value, version string) {
	prefix, components := "#/components/", root.Get("components")
	if version == "2.0" {
		prefix, components = "#/", root
	}
	type section struct {
		value jsondoc.Value
		names map[string]bool
	}
	sections, missing := map[string]section{}, 0
	for ref := range references(root.Raw()) {
		path, local := strings.CutPrefix(ref, prefix)
		kind, name, _ := strings.Cut(path, "/")
		name, _, _ = strings.Cut(name, "/")
		// Names that need escaping are not legal in version 3, and are left unjudged.
		if !local || !isComponentKind(kind) || !madeOf(name, alphanumeric+"._-", len(name)) {
			continue
		}
		s, indexed := sections[kind]
		if !indexed {
			s = section{components.Get(kind), map[string]bool{}}
			for declared := range s.value.Members() {
				s.names[declared] = true
			}
			sections[kind] = s
		}
		if !s.names[name] {
			s.names[name] = true
			r.Warn(s.value.Get(name), "is missing, and a $ref leads to it")
			if missing++; missing == jsondoc.MaxProblems {
				return
			}
		}
	}
}

func isComponentKind(kind string) bool {
	switch kind {
	case "schemas", "definitions", "parameters", "responses", "requestBodies", "headers", "examples", "links", "callbacks", "pathItems":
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
