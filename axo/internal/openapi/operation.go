package openapi

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/readiness/readiness/internal/text/safetext"
)

const maxFields = 100

// readOperation fills in op, and reports whether it could be read.
func (r *reader) readOperation(op *Operation, doc, item, raw object) bool {
	raw = r.inlined(item, raw)
	typed := r.typedOperation(doc, raw, op.Name())
	if typed == nil {
		return false
	}
	op.ID = safetext.Excerpt(typed.OperationID, maxName)
	op.Description = safetext.Excerpt(typed.Summary+" "+typed.Description, maxText)
	op.Description = cmp.Or(op.Description, safetext.Excerpt(asText(item["summary"])+" "+asText(item["description"]), maxText))
	if len(typed.Tags) > 0 {
		op.Tag = safetext.Excerpt(typed.Tags[0], 60)
	}
	op.HasExample = hasExample(raw)
	security, own := raw["security"]
	if !own {
		security = doc["security"]
	}
	// An empty requirement among the choices makes the credential optional.
	r.work += len(asList(security))
	op.Secured = len(asList(security)) > 0 && !slices.ContainsFunc(asList(security), func(v any) bool { return len(asObject(v)) == 0 })
	r.readInputs(op, typed)
	r.readReplies(op, typed)
	return true
}

// inlined returns the operation with its path's parameters, and with references
// to parameters, bodies and replies followed.
func (r *reader) inlined(item, raw object) object {
	r.work += 16 * len(raw)
	raw = maps.Clone(raw)
	delete(raw, "callbacks")
	var parameters []any
	own, shared := asList(raw["parameters"]), asList(item["parameters"])
	for _, listed := range slices.Concat(own[:min(len(own), maxFields)], shared[:min(len(shared), maxFields)]) {
		p := asObject(r.follow(listed))
		overridden := slices.ContainsFunc(parameters, func(v any) bool {
			return asText(asObject(v)["name"]) == asText(p["name"]) && asText(asObject(v)["in"]) == asText(p["in"])
		})
		if p != nil && !overridden {
			parameters = append(parameters, p)
		}
	}
	replies, declared := object{}, asObject(raw["responses"])
	r.work += 16 * len(declared)
	statuses := slices.Sorted(maps.Keys(declared))
	for _, status := range statuses[:min(len(statuses), maxFields)] {
		if reply := asObject(r.follow(declared[status])); reply != nil && !strings.HasPrefix(status, "x-") {
			replies[status] = reply
		}
	}
	raw["parameters"], raw["responses"], raw["requestBody"] = parameters, replies, r.follow(raw["requestBody"])
	return raw
}

func (r *reader) typedOperation(doc, raw object, name string) *openapi3.Operation {
	if doc["swagger"] == nil {
		return decode[openapi3.Operation](r, raw, name)
	}
	old := decode[openapi2.Operation](r, raw, name)
	if old == nil {
		return nil
	}
	// Only the schemas are read here, so one media type will do.
	old.Consumes, old.Produces = nil, nil
	typed, err := openapi2conv.ToV3Operation(&openapi3.Components{}, &openapi2.PathItem{}, old, []string{"application/json"})
	if err != nil {
		r.problem("%s is malformed: %v", name, err)
	}
	return typed
}

func (r *reader) readInputs(op *Operation, typed *openapi3.Operation) {
	for _, ref := range typed.Parameters {
		if p := ref.Value; p != nil {
			s := r.shapeOf(cmp.Or(p.Schema, schemaOf(p.Content)))
			op.HasExample = op.HasExample || s.example
			op.Inputs = append(op.Inputs, r.field(p.Name, p.In, cmp.Or(p.Description, s.description), s, p.Required))
		}
	}
	if body := typed.RequestBody; body != nil && body.Value != nil {
		fields, example := r.fields(r.shapeOf(schemaOf(body.Value.Content)), "body")
		op.Inputs, op.HasExample = append(op.Inputs, fields...), op.HasExample || example
	}
}

func (r *reader) readReplies(op *Operation, typed *openapi3.Operation) {
	replies := typed.Responses.Map()
	hasSuccess := false
	for _, status := range slices.Sorted(maps.Keys(replies)) {
		if replies[status] == nil || replies[status].Value == nil || status == "" {
			continue
		}
		content := replies[status].Value.Content
		switch class := status[0]; {
		case class == '2' || class == '3' || status == "default" && !hasSuccess:
			hasSuccess = true
			s := r.shapeOf(schemaOf(content))
			bodiless := class == '3' || status == "204" || status == "205" || op.Method == http.MethodHead
			op.TypedReply = op.TypedReply || bodiless || s.isTyped() || len(content) > 0 && jsonType(content) == ""
			if op.Outputs == nil {
				r.readOutputs(op, s)
			}
		default:
			op.HasErrorBody = op.HasErrorBody || len(content) > 0
		}
	}
}

func (r *reader) readOutputs(op *Operation, s shape) {
	fields, example := r.fields(s, "reply")
	op.Outputs, op.HasExample = fields, op.HasExample || example
	items := s.items
	// A wrapper around a list has one array and no identity of its own.
	arrays := slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Type != "array" })
	if len(arrays) == 1 && s.properties["id"] == nil && s.properties["name"] == nil {
		items = r.shapeOf(s.properties[arrays[0].Name]).items
	}
	if items != nil {
		fields, example = r.fields(r.shapeOf(items), "item")
		op.Outputs, op.HasExample, op.List = append(op.Outputs, fields...), op.HasExample || example, len(fields) > 0 || s.items != nil
	}
}

func jsonType(content openapi3.Content) string {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		if strings.Contains(name, "json") || name == "*/*" {
			return name
		}
	}
	return ""
}

func schemaOf(content openapi3.Content) *openapi3.SchemaRef {
	for _, name := range append([]string{jsonType(content)}, slices.Sorted(maps.Keys(content))...) {
		if media := content[name]; media != nil && media.Schema != nil {
			return media.Schema
		}
	}
	return nil
}

func hasExample(value any) bool {
	for key, child := range asObject(value) {
		switch strings.ToLower(key) {
		case "example", "examples", "x-example", "x-examples", "x-codesamples", "x-code-samples":
			return true
		}
		if hasExample(child) {
			return true
		}
	}
	return slices.ContainsFunc(asList(value), hasExample)
}
