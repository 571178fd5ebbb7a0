package openapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/text/safetext"
)

// A document that is too long to read is shown as a viewer shows it to a person:
// an overview, an index, and one operation at a time.

const (
	maxMatches = 8
	// maxReplySchemas bounds the bytes in which an operation's replies are spelled out.
	maxReplySchemas = 1000
	// maxDetail bounds the values that one operation's references expand to.
	maxDetail = 20_000
)

// Overview returns what the document says of the whole API.
func (s *Spec) Overview() string {
	lines := []string{fmt.Sprintf("%s (OpenAPI %s)", s.Title, s.Version), s.Description, "Paths are relative to: " + strings.Join(s.Servers, ", ")}
	lines = append(lines, s.authentication()...)
	counts := map[string]int{}
	for _, op := range s.Operations {
		counts[op.group()]++
	}
	var groups []string
	for _, group := range slices.Sorted(maps.Keys(counts)) {
		groups = append(groups, fmt.Sprintf("%s (%d)", group, counts[group]))
	}
	return strings.Join(append(lines, fmt.Sprintf("%d operations: %s", len(s.Operations), strings.Join(groups, ", "))), "\n")
}

// authentication lists the schemes. Those that share a description share a line.
func (s *Spec) authentication() []string {
	if len(s.Schemes) == 0 {
		return nil
	}
	var descriptions []string
	named := map[string][]string{}
	for _, scheme := range s.Schemes {
		if named[scheme.Description] == nil {
			descriptions = append(descriptions, scheme.Description)
		}
		named[scheme.Description] = append(named[scheme.Description], scheme.Name+": "+scheme.Type)
	}
	lines := []string{"Authentication:"}
	for _, description := range descriptions {
		lines = append(lines, strings.TrimSpace(strings.Join(named[description], "; ")+". "+description))
	}
	return lines
}

func (o Operation) group() string {
	first, _, _ := strings.Cut(strings.TrimPrefix(o.Path, "/"), "/")
	return cmp.Or(o.Tag, "/"+first)
}

// Index returns a line for each operation.
func Index(operations []Operation) string {
	var b strings.Builder
	for _, op := range operations {
		fmt.Fprintf(&b, "%s: %s\n", op.Name(), safetext.Clip(cmp.Or(op.Description, op.ID), 100))
	}
	return b.String()
}

// Search returns the operations that hold the most of a query's words, the shortest
// path first, and how many more hold as many.
func (s *Spec) Search(query string) (found []Operation, more int) {
	wanted := strings.FieldsFunc(strings.ToLower(safetext.Clip(query, maxName)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	hits := map[string]int{}
	for _, op := range s.Operations {
		text := strings.ToLower(strings.Join([]string{op.Name(), op.ID, op.Tag, op.Description}, " "))
		for _, word := range wanted {
			switch stem := cmp.Or(strings.TrimSuffix(word, "s"), word); {
			case strings.Contains(text, stem):
				hits[op.Name()] += 2
			case slices.ContainsFunc(op.Inputs, func(f Field) bool { return strings.Contains(strings.ToLower(f.Name), stem) }):
				hits[op.Name()]++
			}
		}
		if hits[op.Name()] > 0 {
			found = append(found, op)
		}
	}
	slices.SortStableFunc(found, func(a, b Operation) int {
		return cmp.Or(cmp.Compare(hits[b.Name()], hits[a.Name()]), cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")))
	})
	for _, op := range found[min(len(found), maxMatches):] {
		if hits[op.Name()] == hits[found[0].Name()] {
			more++
		}
	}
	return found[:min(len(found), maxMatches)], more
}

// Detail returns all that the document says of the operation with that name
// or id, or else of the schema of that name. It is "" if there is neither.
func (s *Spec) Detail(name string) string {
	r := &reader{
		ctx: context.Background(), base: s.base, files: maps.Clone(s.files),
		get: func(context.Context, string) (string, error) { return "", errors.ErrUnsupported },
	}
	doc, x := asObject(r.file("")), expansion{reader: r, shown: map[string]bool{}}
	name = strings.TrimSpace(name)
	i := slices.IndexFunc(s.Operations, func(op Operation) bool { return strings.EqualFold(op.Name(), name) || op.ID == name })
	if i < 0 {
		schema := cmp.Or(asObject(doc["definitions"])[name], asObject(asObject(doc["components"])["schemas"])[name])
		if schema == nil {
			return ""
		}
		return notate(x.expand(schema, "", 1))
	}
	op := s.Operations[i]
	item := asObject(r.follow(asObject(r.follow(doc["paths"]))[op.Path]))
	raw := r.inlined(item, asObject(r.follow(operationsOf(item)[op.Method])))
	replies := raw["responses"]
	delete(raw, "responses")
	delete(raw, "tags") // they serve only to find it
	// What is sent must be right to the last field. A reply will be seen.
	request := notate(x.expand(raw, "", 4))
	responses := x.expand(replies, "", 1)
	if len(compact(responses)) > maxReplySchemas {
		responses = x.expand(replies, "", 0)
	}
	return fmt.Sprintf("%s %s%s\n%s\nResponses:\n%s", op.Method, s.Servers[0], op.Path, request, notateNamed(asObject(responses), nil, "\n"))
}

// An expansion puts each schema in the place of the first reference to it.
type expansion struct {
	*reader
	shown  map[string]bool
	values int
}

// expand follows references to that depth, and leaves the names of those beyond.
func (x *expansion) expand(value any, key string, depth int) any {
	if x.values++; x.values > maxDetail {
		return "…"
	}
	if ref, ok := asObject(value)["$ref"].(string); ok {
		target := any(object{"$ref": ref[strings.LastIndexByte(ref, '/')+1:]})
		if depth > 0 && !x.shown[ref] {
			x.shown[ref] = true
			target = x.expand(x.follow(value), key, depth-1)
		}
		if description := asObject(value)["description"]; description != nil && asObject(target) != nil {
			asObject(target)["description"] = description
		}
		return target
	}
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = x.expand(item, "", depth)
		}
		return items
	case object:
		fields := object{}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			// These are written for code generators.
			if forTools := strings.HasPrefix(name, "x-go-") && key != "properties"; value[name] != nil && !forTools {
				fields[strings.TrimPrefix(name, asidePrefix)] = x.expand(value[name], name, depth)
			}
		}
		return fields
	}
	return value
}

func compact(value any) string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSpace(b.String())
}
