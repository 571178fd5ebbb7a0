package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// schema is the vocabulary, under schema.org's own names.
type schema struct {
	types   map[string]bool
	parents relation // type: its direct supertypes
	domains relation // property: the types that declare it
	ranges  relation // property: the types of its values
	members relation // enumeration member: its enumerations
}

type relation map[string][]string

func (r relation) add(from, to string) {
	if !slices.Contains(r[from], to) {
		r[from] = append(r[from], to)
	}
}

var (
	unionLine     = regexp.MustCompile(`^export type (\w+)(?:<[^>]*>)? = (.*);$`)
	interfaceLine = regexp.MustCompile(`^(?:export )?interface (\w+)(?:Base|Leaf) extends (.*) \{$`)
	propertyLine  = regexp.MustCompile(`^    "(\w+)"\?: SchemaValue<(.*), "\w+">;$`)
	memberTerm    = regexp.MustCompile(`^"https://schema\.org/(\w+)"$`)
	typeArguments = regexp.MustCompile(`<[^>]*>`)
)

// readSchema reads the declarations. Each type is a union of its subtypes and
// enumeration members, and an interface that extends those of its supertypes.
// A union leaves out superseded subtypes and an interface skips supertypes that
// add no property, so the hierarchy needs both.
func readSchema(declarations string) schema {
	s := schema{map[string]bool{}, relation{}, relation{}, relation{}, relation{}}
	lines := strings.Split(strings.ReplaceAll(declarations, "\r\n", "\n"), "\n")
	for _, line := range lines {
		if m := unionLine.FindStringSubmatch(line); m != nil && isSchemaType(m[1]) {
			s.types[typeName(m[1])] = true
		}
	}
	var owner string
	for _, line := range lines {
		if m := unionLine.FindStringSubmatch(line); m != nil {
			s.readUnion(typeName(m[1]), m[2])
		} else if m := interfaceLine.FindStringSubmatch(line); m != nil {
			owner = typeName(m[1])
			for base := range strings.SplitSeq(m[2], ", ") {
				s.derive(owner, typeName(strings.TrimSuffix(base, "Base")))
			}
		} else if m := propertyLine.FindStringSubmatch(line); m != nil && s.types[owner] {
			s.domains.add(m[1], owner)
			for term := range strings.SplitSeq(m[2], " | ") {
				if s.types[typeName(term)] {
					s.ranges.add(m[1], typeName(term))
				}
			}
		}
	}
	return s
}

func (s schema) readUnion(name, terms string) {
	for term := range strings.SplitSeq(typeArguments.ReplaceAllString(terms, ""), " | ") {
		if m := memberTerm.FindStringSubmatch(term); m != nil && s.types[name] {
			s.members.add(m[1], name)
		} else if name != "DataType" { // Text and Number are its instances, not its subtypes.
			s.derive(typeName(term), name)
		}
	}
}

func (s schema) derive(child, parent string) {
	if child != parent && s.types[child] && s.types[parent] {
		s.parents.add(child, parent)
	}
}

// isSchemaType is false for the package's own helpers, for schema.org's test
// type, and for other vocabularies' classes, named like www_w3_org_ns_dcat_Catalog.
func isSchemaType(identifier string) bool {
	return identifier != "StupidType" && !strings.HasPrefix(identifier, "With") && !strings.Contains(typeName(identifier), "_")
}

// typeName undoes the underscore that makes an identifier of 3DModel.
func typeName(identifier string) string { return strings.TrimPrefix(identifier, "_") }

// lineage returns a type followed by all its supertypes, sorted.
func (s schema) lineage(name string) []string {
	line := []string{name}
	for i := 0; i < len(line); i++ {
		for _, parent := range s.parents[line[i]] {
			if !slices.Contains(line, parent) {
				line = append(line, parent)
			}
		}
	}
	slices.Sort(line[1:])
	return line
}

func (s schema) hierarchySource() string {
	var b strings.Builder
	b.WriteString("package jsonld\n\n// lineages holds each type followed by all its supertypes, sorted by lower-case name.\nvar lineages = [...][]string{\n")
	byLowerCase := func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
	for _, name := range slices.SortedFunc(maps.Keys(s.types), byLowerCase) {
		fmt.Fprintf(&b, "{\"%s\"},\n", strings.Join(s.lineage(name), `", "`))
	}
	b.WriteString("}\n")
	return b.String()
}

func (s schema) vocabularySource() string {
	var b strings.Builder
	b.WriteString("package vocabulary\n\nvar properties = map[string]property{\n")
	for _, name := range slices.Sorted(maps.Keys(s.domains)) {
		fmt.Fprintf(&b, "%q: {%q, %q},\n", name, sortedWords(s.domains[name]), sortedWords(s.ranges[name]))
	}
	b.WriteString("}\n\n// members maps each enumeration member to its enumerations.\nvar members = map[string]string{\n")
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		fmt.Fprintf(&b, "%q: %q,\n", name, sortedWords(s.members[name]))
	}
	b.WriteString("}\n\nvar types = map[string]bool{\n")
	for _, name := range slices.Sorted(maps.Keys(s.types)) {
		fmt.Fprintf(&b, "%q: true,\n", name)
	}
	b.WriteString("}\n")
	return b.String()
}

func sortedWords(words []string) string {
	return strings.Join(slices.Sorted(slices.Values(words)), " ")
}
