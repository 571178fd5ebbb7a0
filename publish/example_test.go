package publish_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish"
)

func ExampleGenerate() {
	ctx := context.Background()
	out, err := os.MkdirTemp("", "agent-files")
	if err != nil {
		log.Fatal(err)
	}
	const public = "https://ropewalk.example"
	view, err := publish.Generate(ctx, public, publish.Options{
		Usage:   indexai.UsagePreferences{Training: indexai.Denied},
		Fetcher: fetch.FS(public, os.DirFS("../examples/site")), // nil reads the live site
		Out:     os.DirFS(out),
	})
	if err != nil {
		log.Fatal(err)
	}
	proof, err := view.Audit(ctx)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := view.Write(out); err != nil {
		log.Fatal(err)
	}
	fmt.Println("index-ai level:", proof.Before.IndexAI.Level, "before and", proof.After.IndexAI.Level, "after")
	_ = os.RemoveAll(out)
	// Output: index-ai level: none before and 2b after
}

func ExampleMiddleware() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /prices", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<html><nav><a href="/">Home</a></nav><h1>Prices</h1><p>A stool is <b>£80</b>.`)
	})
	handler := publish.Middleware("https://shop.example", publish.Options{Usage: indexai.UsagePreferences{Training: indexai.Denied}})(mux)

	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/prices.md", nil))
	fmt.Print(reply.Body)
	// Output:
	// # Prices
	//
	// > [This page](https://shop.example/prices) · [All pages](https://shop.example/llms.txt)
	//
	// A stool is **£80**.
}
