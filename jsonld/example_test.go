package jsonld_test

import (
	"context"
	"fmt"
	"log"

	"github.com/readiness/readiness/jsonld"
)

func Example() {
	graph, err := jsonld.Parse(context.Background(), "https://inn.example/", []jsonld.Block{
		{Line: 8, Text: `{"@type": "WebSite", "publisher": {"@id": "#inn"}}`},
		{Line: 9, Text: `{"@id": "https://inn.example/#inn", "@type": "schema:Hotel", "name": "The Heron"}`},
	})
	if err != nil {
		log.Fatal(err)
	}
	for org := range graph.OfType("Organization") {
		fmt.Println(org.Text("name"), org.Types(), "on line", org.Place().Line)
		for prop, holder := range org.Referrers() {
			fmt.Println("is the", prop, "of", holder.Types())
		}
	}
	// Output:
	// The Heron [Hotel] on line 9
	// is the publisher of [WebSite]
}

func ExampleGraph_Errors() {
	graph, err := jsonld.Parse(context.Background(), "", []jsonld.Block{{Line: 20, Text: `{
		"@type": "Product",
		"name": "Kettle",
	}`}})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range graph.Errors() {
		fmt.Printf("line %d: %s\n", e.Line, e.Reason)
	}
	// Output: line 22: a trailing comma before "}"
}

func ExampleGraph_Capabilities() {
	graph, err := jsonld.Parse(context.Background(), "", []jsonld.Block{{Text: `{
		"@type": "WebSite",
		"potentialAction": {
			"@type": "SearchAction",
			"target": "https://shop.example/find{?q,page}",
			"query-input": "required name=q"
		}
	}`}})
	if err != nil {
		log.Fatal(err)
	}
	list, _ := graph.Capabilities()
	for _, c := range list {
		fmt.Println(c.Type, c.Inputs, c.Place.Pointer)
		fmt.Println(c.Notes)
	}
	// Output:
	// SearchAction [{q true}] /potentialAction
	// [the template variable {page} has no -input annotation]
}

func ExampleIsSubtype() {
	fmt.Println(jsonld.IsSubtype("Dentist", "Organization"))
	fmt.Println(jsonld.IsSubtype("LegalService", "Service"))
	// Output:
	// true
	// false
}
