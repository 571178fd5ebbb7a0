package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
)

// checkAgreement compares each MCP tool with the operation that does the same.
// Fields of unrelated calls are not compared: two "id"s may well differ.
func (r *report) checkAgreement(ops []openapi.Operation, tools []mcpclient.Tool) {
	byAction := map[string]openapi.Operation{}
	for _, op := range slices.Backward(ops) {
		byAction[impliedAction(op)] = op
	}
	for _, op := range slices.Backward(ops) {
		byAction[action(words(op.ID))] = op
	}
	var renamed, retyped, missing []string
	for _, tool := range tools {
		op, paired := byAction[action(words(tool.Name))]
		fields, _ := openapi.Fields(tool.Schema)
		if !paired || len(fields) == 0 || len(words(tool.Name)) == 0 {
			continue
		}
		for _, input := range op.Inputs {
			twin, found := counterpart(input, fields)
			if !found {
				if input.Required && input.In != "header" && input.In != "cookie" && !slices.ContainsFunc(fields, isNested) {
					missing = append(missing, fmt.Sprintf("%s requires %s, which tool %s does not take", op.Name(), input.Name, tool.Name))
				}
				continue
			}
			// The name of a path parameter never goes over the wire.
			if twin.Name != input.Name && input.In != "path" && input.In != "header" {
				renamed = append(renamed, fmt.Sprintf("%s in %s is %s in tool %s", input.Name, op.Name(), twin.Name, tool.Name))
			}
			if differ(input.Type, twin.Type) {
				retyped = append(retyped, fmt.Sprintf("%s is %s in %s, but %s in tool %s", input.Name, input.Type, op.Name(), twin.Type, tool.Name))
			}
		}
	}
	r.add("name-mismatch", "B3", "OpenAPI and MCP name the same input differently.", renamed)
	r.add("type-mismatch", "B3", "OpenAPI and MCP give the same input different types.", retyped)
	r.add("input-mismatch", "D3", "An MCP tool lacks an input that its operation requires.", missing)
}

func isNested(f openapi.Field) bool { return f.Type == "object" }

// differ lets a number stand for an integer, as schemas made from JavaScript do.
func differ(a, b string) bool {
	numeric := func(kind string) bool { return kind == "integer" || kind == "number" }
	return a != "" && b != "" && a != b && (!numeric(a) || !numeric(b))
}

// counterpart finds the field of the same name in any case, or else the only one
// whose name has a word more or less, such as "order_id" for "id".
func counterpart(input openapi.Field, fields []openapi.Field) (openapi.Field, bool) {
	own := words(input.Name)
	var near []openapi.Field
	for _, f := range fields {
		other := words(f.Name)
		if strings.Join(own, "") == strings.Join(other, "") {
			return f, true
		}
		if input.Required && (extends(own, other) || extends(other, own)) {
			near = append(near, f)
		}
	}
	if len(near) != 1 {
		return openapi.Field{}, false
	}
	return near[0], true
}

func extends(long, short []string) bool {
	return len(long) == len(short)+1 && (slices.Equal(long[1:], short) || slices.Equal(long[:len(short)], short))
}

// action reduces a name to its verb and nouns, in any order and number.
func action(named []string) string {
	for i, word := range named {
		switch word {
		case "retrieve", "fetch", "read", "show":
			word = "get"
		case "add", "new":
			word = "create"
		case "remove":
			word = "delete"
		}
		named[i] = strings.TrimSuffix(word, "s")
	}
	slices.Sort(named)
	return strings.Join(named, " ")
}

// impliedAction names an operation as REST would.
func impliedAction(op openapi.Operation) string {
	segments := strings.Split(strings.Trim(op.Path, "/"), "/")
	noun := segments[len(segments)-1]
	verb := map[string]string{"GET": "list", "POST": "create"}[op.Method]
	if strings.HasPrefix(noun, "{") && len(segments) > 1 {
		noun = segments[len(segments)-2]
		verb = map[string]string{"GET": "get", "PUT": "update", "PATCH": "update", "DELETE": "delete"}[op.Method]
	}
	return action(append(words(noun), verb))
}
