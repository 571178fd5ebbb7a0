package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	maxDepth = 100
	// A YAML file may grow by this much through its aliases.
	aliasAllowance = 4 << 20
	// The YAML parser keeps some hundred bytes for each byte of the densest input.
	maxYAMLBytes = 8 << 20
)

var (
	errDepth = fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	errAlias = errors.New("its YAML aliases expand beyond all proportion")
)

type object = map[string]any

// decodeTree reads JSON or YAML into plain values, with every $ref made absolute.
func decodeTree(body string, base *url.URL) (any, error) {
	text, _ := textfile.Decode(body)
	var tree any
	err := json.Unmarshal([]byte(text), &tree)
	if err != nil {
		jsonErr := err
		if tree, err = decodeYAML(text); err != nil && strings.HasPrefix(strings.TrimSpace(text), "{") {
			err = jsonErr
		}
	}
	if err != nil {
		return nil, err
	}
	return tree, prepare(tree, base, "", "", 0)
}

func decodeYAML(text string) (any, error) {
	if len(text) > maxYAMLBytes {
		return nil, fmt.Errorf("it is YAML of more than %d MiB", maxYAMLBytes>>20)
	}
	// Decoding into a Node expands no alias.
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, err
	}
	e := expander{left: 8*len(text) + aliasAllowance}
	return e.value(&root, 0)
}

type expander struct{ left int }

func (e *expander) value(n *yaml.Node, depth int) (any, error) {
	if e.left -= 8 + len(n.Value); e.left < 0 {
		return nil, errAlias
	}
	if depth > maxDepth {
		return nil, errDepth
	}
	switch n.Kind {
	case yaml.AliasNode:
		return e.value(n.Alias, depth+1)
	case yaml.MappingNode:
		return e.mapping(n, depth)
	case yaml.DocumentNode, yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, child := range n.Content {
			var err error
			if list[i], err = e.value(child, depth+1); err != nil {
				return nil, err
			}
		}
		if n.Kind == yaml.DocumentNode && len(list) > 0 {
			return list[0], nil
		}
		return list, nil
	}
	return scalar(n), nil
}

func (e *expander) mapping(n *yaml.Node, depth int) (any, error) {
	fields := make(object, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i].Value
		e.left -= len(key)
		value, err := e.value(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if key != "<<" {
			fields[key] = value
			continue
		}
		for _, merged := range append(asList(value), value) {
			for name, inherited := range asObject(merged) {
				if _, own := fields[name]; !own {
					fields[name] = inherited
				}
			}
		}
	}
	return fields, nil
}

func scalar(n *yaml.Node) any {
	switch n.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.Value, "true")
	case "!!int", "!!float":
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return f
		}
	}
	return n.Value
}

// prepare bounds the depth, makes references absolute, and drops the keywords
// that are not read here and whose form differs between versions or is often wrong.
func prepare(tree any, base *url.URL, key, parent string, depth int) error {
	if depth > maxDepth {
		return errDepth
	}
	for _, item := range asList(tree) {
		if err := prepare(item, base, "", key, depth+1); err != nil {
			return err
		}
	}
	fields := asObject(tree)
	if ref, ok := fields["$ref"].(string); ok {
		fields["$ref"] = absolute(base, ref)
	}
	if key != "properties" || parent == "properties" {
		_, flag := fields["required"].(bool)
		if flag && (parent == "properties" || key == "schema" || key == "items") {
			delete(fields, "required")
		}
		for _, unread := range []string{"discriminator", "exclusiveMinimum", "exclusiveMaximum", "minimum", "maximum", "minLength", "maxLength"} {
			if asObject(fields[unread])["type"] == nil {
				delete(fields, unread)
			}
		}
	}
	for name, value := range fields {
		if err := prepare(value, base, name, key, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// absolute leaves a reference into the main file, which has no base, as short as
// it was, but marks it so that the converter from version 2 does not rewrite it.
func absolute(base *url.URL, ref string) string {
	if base == nil {
		return mainFile + ref
	}
	file, pointer, _ := strings.Cut(ref, "#")
	if u, err := base.Parse(file); err == nil {
		file = u.String()
	}
	return file + "#" + pointer
}

func asObject(v any) object { o, _ := v.(object); return o }
func asList(v any) []any    { l, _ := v.([]any); return l }

func asText(v any) string {
	if f, ok := v.(float64); ok {
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	s, _ := v.(string)
	return s
}
