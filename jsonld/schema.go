package jsonld

import (
	"slices"
	"strings"
)

// KnownType reports whether schema.org has a type of that name. The name may be
// in any case, and may start with "schema:" or schema.org's address.
func KnownType(name string) bool {
	_, known := findType(bare(name))
	return known
}

// IsSubtype reports whether typ is ancestor or descends from it in the
// schema.org hierarchy. Names are read as by [KnownType]. A type that
// schema.org lacks is a subtype of itself alone.
func IsSubtype(typ, ancestor string) bool {
	typ, ancestor = bare(typ), bare(ancestor)
	if i, known := findType(typ); known {
		return inLineage(lineages[i], ancestor)
	}
	return typ != "" && sameFold(typ, ancestor)
}

func inLineage(lineage []string, name string) bool {
	for _, ancestor := range lineage {
		if sameFold(ancestor, name) {
			return true
		}
	}
	return false
}

// findType returns the index in lineages of a bare name.
func findType(name string) (int, bool) {
	return slices.BinarySearchFunc(lineages[:], name, func(lineage []string, name string) int {
		known := lineage[0]
		for i := range min(len(known), len(name)) {
			if d := int(lower(known[i])) - int(lower(name[i])); d != 0 {
				return d
			}
		}
		return len(known) - len(name)
	})
}

// bare strips the prefixes that mean schema.org without any @context.
func bare(name string) string {
	if rest, ok := cutPrefixFold(name, "schema:"); ok {
		return rest
	}
	if rest, ok := cutSchemaOrg(name); ok && rest != "" {
		return rest
	}
	return name
}

// cutSchemaOrg returns what follows schema.org's address in iri.
func cutSchemaOrg(iri string) (rest string, ok bool) {
	for _, optional := range [...]string{"https:", "http:", "//", "www.", "pending.", "health-lifesci.", "bib.", "auto."} {
		iri, _ = cutPrefixFold(iri, optional)
	}
	rest, ok = cutPrefixFold(iri, "schema.org")
	if !ok || rest != "" && rest[0] != '/' && rest[0] != '#' {
		return "", false
	}
	return strings.TrimPrefix(strings.TrimPrefix(rest, "/"), "#"), true
}

func cutPrefixFold(s, prefix string) (string, bool) {
	if len(s) >= len(prefix) && sameFold(s[:len(prefix)], prefix) {
		return s[len(prefix):], true
	}
	return s, false
}

func sameFold(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
