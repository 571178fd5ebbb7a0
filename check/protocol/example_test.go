package protocol_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/protocol"
	"github.com/readiness/readiness/fetch"
)

// The protocol checks alone, on a site's build folder.
func ExampleChecks() {
	folder := fstest.MapFS{
		"index.html":           {Data: []byte("<!doctype html><title>Shop</title>")},
		".well-known/ard.json": {Data: []byte(`{"entries": [{"identifier": "urn:air:shop.example:docs", "displayName": "Docs", "url": "/docs"}]}`)},
	}
	ctx := context.Background()
	session, err := fetch.NewSession(ctx, "https://shop.example", fetch.Options{Fetcher: fetch.FS("https://shop.example", folder)})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	site := check.NewSite(session, check.Options{})
	for _, c := range protocol.Checks() {
		if result := site.Run(ctx, c); result.Status == check.Fail {
			fmt.Println(c.Info().ID, result.Message)
		}
	}
	// Output: PRO-14 The resource catalog has 1 error: /entries/0/type is missing.
}
