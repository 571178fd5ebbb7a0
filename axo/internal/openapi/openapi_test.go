package openapi

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const address = "https://shop.example/spec/api.yaml"

func nothing(context.Context, string) (string, error) { return "", errors.ErrUnsupported }

func TestEveryVersionReadsAlike(t *testing.T) {
	want := []Operation{{
		Method: "GET", Path: "/orders", ID: "list", Description: "List.", Secured: true, TypedReply: true, HasErrorBody: true, List: true,
		Inputs:  []Field{{Name: "limit", In: "query", Type: "integer", Description: "Most."}},
		Outputs: []Field{{Name: "id", In: "item", Type: "string"}},
	}}
	const order = "Order: {discriminator: id, properties: {id: {type: string, required: true}}}"
	const head = "security: [{key: []}]\npaths:\n  /orders:\n    parameters: [{$ref: '#/x-shared/limit'}]\n    get:\n      <<: {operationId: list, summary: List.}\n"
	for name, body := range map[string]string{
		"2.0": "swagger: 2.0\nbasePath: /v1\n" + head + `      responses: {200: {schema: {type: array, items: {$ref: '#/definitions/Order'}}}, default: {schema: {type: object}}}
x-shared: {limit: {name: limit, in: query, type: integer, description: Most.}}
definitions: {` + order + "}",
		"3.0 in two files": "openapi: 3.0.3\nservers: [{url: '/{v}', variables: {v: {default: v1}}}]\n" + head + `      responses:
        200: {content: {application/json: {schema: {type: array, items: {$ref: 'parts.yaml#/Alias'}}}}}
        4XX: {content: {text/plain: {}}}
x-shared: {limit: {name: limit, in: query, schema: {type: integer}, description: Most.}}`,
		"3.1 JSON with a BOM": "\uFEFF" + `{"openapi":"3.1.0","servers":[{"url":"https://shop.example/v1/"}],"paths":{"/orders":{"get":{"operationId":"list","summary":"List.",
			"security":[{"key":[]}],"parameters":[{"name":"limit","in":"query","description":"Most.","schema":{"type":["null","integer"],"exclusiveMinimum":0}}],
			"responses":{"200":{"content":{"application/json":{"schema":{"items":{"allOf":[{"properties":{"id":{"type":"string"}}}]}}}}},"400":{"content":{"text/plain":{}}}}}}}}`,
	} {
		spec, err := Parse(t.Context(), body, address, func(_ context.Context, url string) (string, error) {
			return map[string]string{"https://shop.example/spec/parts.yaml": "Alias: {$ref: '#/Order'}\n" + order}[url], nil
		})
		if err != nil || !Resembles(body) {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want, spec.Operations); diff != "" || len(spec.Problems) > 0 || spec.Servers[0] != "https://shop.example/v1" {
			t.Errorf("%s: %q %q\n%s", name, spec.Servers, spec.Problems, diff)
		}
	}
}

func replying(ref, rest string) string {
	return "openapi: 3.0.0\npaths: {/a: {get: {responses: {200: {content: {application/json: {schema: {$ref: '" + ref + "'}}}}}}}}\n" + rest
}

func TestHostileDocuments(t *testing.T) {
	laughs, doubling := "a0: &a0 [x, x]\n", "s40: {type: string}\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		doubling += fmt.Sprintf("s%d: {allOf: [{$ref: '#/s%d'}, {$ref: '#/s%[2]d'}]}\n", i, i+1)
	}
	for name, c := range map[string]struct{ body, want string }{
		"alias bomb":      {replying("#/a40", laughs), "aliases"},
		"alias cycle":     {replying("#/a", "a: &a [*a]"), "levels deep"},
		"deep":            {`{"openapi":"3.0.0","x":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}", "levels deep"},
		"reference cycle": {replying("#/a", "a: {$ref: '#/b'}\nb: {$ref: '#/a'}"), "circle"},
		"recursive":       {replying("#/a", "a: {allOf: [{$ref: '#/a'}], properties: {a: {$ref: '#/a'}}}"), "1 operations"},
		"doubling":        {replying("#/s0", doubling), "1 operations"},
		"dangling":        {replying("#/gone", ""), "leads nowhere"},
		"endless files":   {replying("next", ""), "circle"},
		"one bad part":    {"openapi: 3.0.0\npaths: {/a: {get: {parameters: [{name: []}]}}, /b: {get: {}}}", "1 operations"},
	} {
		spec, err := Parse(t.Context(), c.body, address, func(_ context.Context, url string) (string, error) { return "$ref: " + url + "x", nil })
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(len(spec.Operations), " operations ", spec.Problems)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestEveryOtherFileIsAskedOfGet(t *testing.T) {
	var asked []string
	_, err := Parse(t.Context(), replying("file:///parts.yaml#/a", ""), address, func(_ context.Context, url string) (string, error) {
		asked = append(asked, url)
		return "", errors.ErrUnsupported
	})
	if err != nil || !cmp.Equal(asked, []string{"file:///parts.yaml"}) {
		t.Errorf("asked for %q: %v", asked, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(replying("#/a", "a: &a {properties: {b: {items: {$ref: '#/a'}}}}\nc: {<<: *a}"))
	f.Add(`{"swagger":"2.0","paths":{"/a":{"post":{"parameters":[{"in":"formData","name":"a"},{"in":"body","schema":{}}]}}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		Fields(body)
		if spec, err := Parse(t.Context(), body, address, nothing); err == nil && len(spec.Servers) == 0 {
			t.Error("no server")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{100, 1000} {
		body := "openapi: 3.0.0\nitem: {properties: {id: {type: string}}}\npaths:\n"
		for i := range n {
			body += fmt.Sprintf("  /a%d: {get: {summary: Read., responses: {200: {content: {application/json: {schema: {$ref: '#/item'}}}}}}}\n", i)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse(b.Context(), body, address, nothing); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
