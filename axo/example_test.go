package axo_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/llm/anthropic"
)

func ExampleInspect() {
	site := fetch.FS("https://shop.example", fstest.MapFS{
		"index.html":   {Data: []byte(`<!doctype html><title>Shop</title><p>Welcome`)},
		"openapi.yaml": {Data: []byte("openapi: 3.1.0\npaths: {/ping: {head: {operationId: ping, responses: {204: {}}}}}")},
	})
	surface, err := axo.Inspect(context.Background(), "shop.example", axo.Options{Fetcher: site})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range surface.Findings {
		fmt.Println(f.Category, f.Rule, f.Evidence)
	}
	// Output:
	// A1 guessed [https://shop.example/openapi.yaml]
	// B2 operation-description [HEAD /ping]
}

func ExampleEvaluate() {
	name := os.Getenv("MODEL")
	model, err := anthropic.New(name, anthropic.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := axo.Evaluate(context.Background(), "https://shop.example", axo.Options{
		Models:      []axo.Model{{Name: "anthropic/" + name, LLM: model}},
		Credentials: []axo.Credential{{Origin: "https://api.shop.example", Value: "Bearer " + os.Getenv("SHOP_KEY")}},
		CacheDir:    ".axo",
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := result.Write(os.Stdout, axo.Markdown); err != nil {
		log.Fatal(err)
	}
}

func ExampleRank() {
	results := []*axo.Result{
		{Service: "shop.example", Score: &axo.Score{Overall: 60}},
		{Service: "mail.example", Score: &axo.Score{Overall: 80}},
	}
	field := []axo.FieldRecord{{Service: "shop.example", Succeeded: true}}
	for _, s := range axo.Rank(results, field).Standings {
		fmt.Println(s.Rank, s.Service, s.Total)
	}
	// Output:
	// 1 mail.example 80
	// 2 shop.example 60.4
}
