package openapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/format/yamljson"
	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	maxDepth     = 100
	maxYAMLBytes = 8 << 20
)

var errDepth = fmt.Errorf("it is nested more than %d levels deep", maxDepth)

type object = map[string]any

// decodeTree reads JSON or YAML into plain values, with every $ref made absolute.
func decodeTree(ctx context.Context, body string, base *url.URL) (any, error) {
	text := textfile.Decode(body)
	var tree any
	if jsonErr := json.Unmarshal([]byte(text), &tree); jsonErr != nil {
		converted, err := yamljson.Convert(ctx, text, maxYAMLBytes)
		if err == nil {
			err = json.Unmarshal([]byte(converted), &tree)
		} else if strings.HasPrefix(strings.TrimSpace(text), "{") {
			err = jsonErr
		}
		if err != nil {
			return nil, err
		}
	}
	return tree, prepare(tree, base, "", "", 0)
}

// prepare bounds the depth, makes references absolute, and sets aside the keywords
// that the library need not read and whose form differs between versions or is often wrong.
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
			setAside(fields, "required")
		}
		for _, unread := range []string{"discriminator", "exclusiveMinimum", "exclusiveMaximum", "minimum", "maximum", "minLength", "maxLength"} {
			if asObject(fields[unread])["type"] == nil {
				setAside(fields, unread)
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

// asidePrefix makes a keyword an extension, which only [Spec.Detail] reads.
const asidePrefix = "x-aside-"

func setAside(fields object, keyword string) {
	if value, ok := fields[keyword]; ok {
		delete(fields, keyword)
		fields[asidePrefix+keyword] = value
	}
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
