package openapi

import (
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
	for _, want := range []string{"POST https://shop.example/books", `{"properties":{"pages":{"minimum":1},"sequel":{"$ref":"Book"}}}`, `"reader":{"$ref":"Reader"}`} {
		if !strings.Contains(detail, want) {
			t.Errorf("no %s in %s", want, detail)
		}
	}
	if got := fmt.Sprint(spec.Detail("addBook") == detail, spec.Detail("Reader"), spec.Detail("Nothing")); got != `true{"description":"Has a card."}` {
		t.Error(got)
	}
}
