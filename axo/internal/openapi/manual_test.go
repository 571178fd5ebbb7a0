package openapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func parsed(t *testing.T, body, at string) *Spec {
	t.Helper()
	spec, err := Parse(t.Context(), body, at, nothing)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestOfTwoSchemesTheOneThatServedTheDocumentIsUsed(t *testing.T) {
	for _, c := range [][3]string{
		{"http://shop.example/s", "schemes: [http, https]", "http://shop.example"},
		{"https://shop.example/s", "schemes: [http, https]", "https://shop.example"},
		{"http://shop.example/s", "schemes: [https]", "https://shop.example"},
		{"http://shop.example/s", "schemes: [https, http]\nhost: api.shop.example", "https://api.shop.example"},
	} {
		if got := parsed(t, "swagger: '2.0'\n"+c[1], c[0]).Servers[0]; got != c[2] {
			t.Errorf("%s at %s: got %s", c[1], c[0], got)
		}
	}
}

const library = `openapi: 3.2.0
paths:
  /books:
    additionalOperations: {COPY: {summary: Copy the shelf.}}
    query: {summary: Search books.}
    post:
      operationId: addBook
      summary: Add a book.
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}}
      responses: {201: {content: {application/json: {schema: {$ref: '#/components/schemas/Loan'}}}}}
  /books/{id}/loans: {post: {summary: Lend a book.}}
components:
  schemas:
    Book: {x-go-name: B, properties: {pages: {minimum: 1}, sequel: {$ref: '#/components/schemas/Book'}}}
    Loan: {properties: {reader: {$ref: '#/components/schemas/Reader'}}}
    Reader: {description: Has a card.}
`

func TestADocumentIsShownAnOperationAtATime(t *testing.T) {
	spec := parsed(t, library, address)
	if got, want := Index(spec.Operations), "POST /books: Add a book.\nQUERY /books: Search books.\nCOPY /books: Copy the shelf.\nPOST /books/{id}/loans: Lend a book.\n"; got != want {
		t.Errorf("index:\n%s", got)
	}
	for query, want := range map[string]string{"lend books": "POST /books/{id}/loans", "pages": "POST /books"} {
		if found, _ := spec.Search(query); len(found) == 0 || found[0].Name() != want {
			t.Errorf("%s: %v", query, found)
		}
	}
	detail := spec.Detail("post /books")
	for _, want := range []string{"POST https://shop.example/books", `{pages: minimum=1; sequel: schema Book}`, `reader: schema Reader`} {
		if !strings.Contains(detail, want) {
			t.Errorf("no %s in %s", want, detail)
		}
	}
	if got := fmt.Sprint(spec.Detail("addBook") == detail, spec.Detail("Reader"), spec.Detail("Nothing")); got != `true"Has a card."` {
		t.Error(got)
	}
}

func TestTheNotationLosesNothing(t *testing.T) {
	for source, want := range map[string]string{
		`{"type":"object","required":["a"],"properties":{"a":{"type":"integer","format":"int64","description":"Cents."},"b":true}}`: `{a: required integer int64 "Cents."; b: true}`,
		`{"required":["a","b"],"properties":{"a":{}}}`:                                                                                           `{a: required} required=["a","b"]`,
		`{"properties":{"type":{"type":"string"},"a; b":{"description":"x\"}\ny"}}}`:                                                             `{"a; b": "x\"}\ny"; type: string}`,
		`{"type":"array","items":{"type":["string","null"],"maxLength":3},"maxItems":5}`:                                                         `array of (maxLength=3 type=["string","null"]) maxItems=5`,
		`{"oneOf":[{"$ref":"Cat"},{"enum":[1,"1"]}],"additionalProperties":false}`:                                                               `oneOf (schema Cat) (enum=[1,"1"]) additionalProperties=false`,
		`{"example":{"type":"cat","required":true},"x-unit":"ms","description":7}`:                                                               `description=7 example={"required":true,"type":"cat"} x-unit="ms"`,
		`{"produces":["text/csv"],"consumes":["a/b","c/d"],"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}]}`: "produces text/csv consumes=[\"a/b\",\"c/d\"]\n- id in path required string",
	} {
		var tree any
		if err := json.Unmarshal([]byte(source), &tree); err != nil {
			t.Fatal(err)
		}
		if got := notate(tree); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}
