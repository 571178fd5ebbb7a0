package render_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/render"
)

var schemaFile = filepath.Join("..", "docs", "report.schema.json")

func validator(t *testing.T) func(document string) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	return func(document string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

// Every case is held to the schema, and some take a turn at one of the formats.
func TestRealReports(t *testing.T) {
	skipUnderRace(t)
	validate := validator(t)
	names, err := filepath.Glob(filepath.Join("..", "testdata", "cases", "*", "*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for i, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			site, err := fixture.Open(name)
			if err != nil {
				t.Fatal(err)
			}
			r, err := readiness.Audit(t.Context(), site.URL, readiness.Options{Fetcher: site, Now: site.Now})
			if err != nil && slices.Contains(site.Lines("want"), "error") {
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if err := validate(written(t, r, render.JSON, verbose)); err != nil {
				t.Error(err)
			}
			if format := formats[i%len(formats)]; i%5 == 0 {
				holdInert(t, format, written(t, r, format, render.Options{}))
			}
		})
	}
}

func TestSchemaIsOpenButNotEmpty(t *testing.T) {
	validate := validator(t)
	r := emptyShell(t, readiness.Options{Only: []string{"DSC-01"}})
	r.Snapshot = &readiness.Snapshot{Error: "no answer"}
	document := written(t, r, render.JSON, verbose)
	for _, c := range []struct {
		old, changed string
		valid        bool
	}{
		{`"id":`, `"later": [1], "id":`, true},
		{`"checks":`, `"later": {}, "checks":`, true},
		{`"status": "pass"`, `"status": "deferred"`, true},
		{`"overall": 100`, `"overall": 101`, false},
		{`"status":`, `"state":`, false},
		{`"checks":`, `"checks": null, "moved":`, false},
		{`"schema_version": 1`, `"schema_version": 2`, false},
	} {
		if err := validate(strings.ReplaceAll(document, c.old, c.changed)); (err == nil) != c.valid || !strings.Contains(document, c.old) {
			t.Errorf("with %s: %v", c.changed, err)
		}
	}
}

type schemaNode struct {
	Ref        string                `json:"$ref"`
	Defs       map[string]schemaNode `json:"$defs"`
	Properties map[string]schemaNode
	Items      *schemaNode
}

func TestSchemaHasTheKeysOfTheTypes(t *testing.T) {
	data, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	var root schemaNode
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	var walk func(path string, typ reflect.Type, node schemaNode)
	walk = func(path string, typ reflect.Type, node schemaNode) {
		if node.Ref != "" {
			node = root.Defs[strings.TrimPrefix(node.Ref, "#/$defs/")]
		}
		switch {
		case typ.Kind() == reflect.Pointer:
			walk(path, typ.Elem(), node)
		case typ == reflect.TypeFor[[]byte](): // a string, in base64
		case typ.Kind() == reflect.Slice && node.Items == nil:
			t.Errorf("%s is not a list in the schema", path)
		case typ.Kind() == reflect.Slice:
			walk(path+"[]", typ.Elem(), *node.Items)
		case typ.Kind() == reflect.Struct && typ != reflect.TypeFor[time.Time]():
			unused := maps.Clone(node.Properties)
			for _, field := range reflect.VisibleFields(typ) {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if property, ok := node.Properties[key]; ok {
					walk(path+"."+key, field.Type, property)
					delete(unused, key)
				} else if field.IsExported() && !field.Anonymous && key != "-" {
					t.Errorf("%s.%s (%s) is missing from %s", path, key, field.Name, schemaFile)
				}
			}
			for key := range unused {
				t.Errorf("%s.%s is in the schema, but not in %s", path, key, typ)
			}
		}
	}
	walk("report", reflect.TypeFor[readiness.Report](), root)
}
