package openapi

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/readiness/readiness/internal/text/safetext"
)

// maxParts bounds the schemas merged into one shape, which also ends cycles.
const maxParts = 32

// A shape is a schema with its allOf, oneOf and anyOf merged.
type shape struct {
	kind, format, description string
	properties                openapi3.Schemas
	required                  []string
	items                     *openapi3.SchemaRef
	open, example             bool
}

func (s shape) isTyped() bool {
	return len(s.properties) > 0 || s.items != nil || s.open || s.kind != "" && s.kind != "object" && s.kind != "array"
}

func (r *reader) shapeOf(ref *openapi3.SchemaRef) shape {
	var s shape
	parts := []*openapi3.SchemaRef{ref}
	for i := 0; i < min(len(parts), maxParts) && r.work <= maxWork; i++ {
		if parts[i] == nil {
			continue
		}
		schema := resolve(r, parts[i].Ref, parts[i].Value)
		if schema == nil {
			continue
		}
		more := slices.Concat(schema.AllOf, schema.OneOf, schema.AnyOf)
		parts = append(parts, more[:min(len(more), maxParts)]...)
		r.work += 16*(1+len(schema.Properties)) + len(schema.Required) + len(more) + len(schema.Type.Slice()) + len(parts[i].Ref)
		s.merge(schema, i == 0)
	}
	return s
}

func (s *shape) merge(schema *openapi3.Schema, first bool) {
	for _, kind := range schema.Type.Slice() {
		if s.kind == "" && kind != "null" {
			s.kind = kind
		}
	}
	s.format, s.description = cmp.Or(s.format, schema.Format), cmp.Or(s.description, schema.Description)
	s.items = cmp.Or(s.items, schema.Items)
	s.open = s.open || schema.AdditionalProperties.Schema != nil
	s.example = s.example || schema.Example != nil || len(schema.Examples) > 0
	if first {
		s.required = schema.Required
	}
	if s.properties == nil && len(schema.Properties) > 0 {
		s.properties = openapi3.Schemas{}
	}
	maps.Copy(s.properties, schema.Properties)
}

// fields lists a shape's properties, and reports whether it or one of them has
// an example.
func (r *reader) fields(s shape, in string) (fields []Field, example bool) {
	example = s.example
	names := slices.Sorted(maps.Keys(s.properties))
	for _, name := range names[:min(len(names), maxFields)] {
		property := r.shapeOf(s.properties[name])
		example = example || property.example
		fields = append(fields, r.field(name, in, property.description, property, slices.Contains(s.required, name)))
	}
	return fields, example
}

func (r *reader) field(name, in, description string, s shape, required bool) Field {
	f := Field{
		Name: safetext.Clip(name, maxName), In: safetext.Clip(in, 20), Type: safetext.Clip(s.kind, 20), Format: safetext.Clip(s.format, 20),
		Description: safetext.Excerpt(description[:min(len(description), 4*maxText)], maxText), Required: required,
	}
	r.work += len(f.Description) / 2
	return f
}

// Fields lists the top-level properties of a JSON Schema that stands alone, such
// as an MCP tool's. typed is false if it is missing or describes no object.
func Fields(schema string) (fields []Field, typed bool) {
	defer func() {
		if recover() != nil {
			fields, typed = nil, false
		}
	}()
	tree, err := decodeTree(context.Background(), schema, nil)
	if err != nil {
		return nil, false
	}
	r := standalone(tree)
	s := r.shapeOf(&openapi3.SchemaRef{Value: decode[openapi3.Schema](r, r.follow(tree), "")})
	fields, _ = r.fields(s, "input")
	return fields, s.kind == "object" || len(fields) > 0
}
