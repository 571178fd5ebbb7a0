package check_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
)

var securityContact = check.Func(check.Info{
	ID:    "ACME-01",
	Title: "Security contact",
	Fix:   "Publish /.well-known/security.txt with a Contact line.",
}, func(ctx context.Context, site *check.Site) (check.Result, error) {
	file := site.File(ctx, "/.well-known/security.txt")
	result := check.Result{
		Status:       check.Pass,
		Inconclusive: file.Inconclusive,
		Message:      "There is a security.txt.",
		Evidence:     []check.Evidence{file.Evidence()},
	}
	if !file.Found {
		result.Status, result.Message = check.Fail, "There is no security.txt: "+file.Problem+"."
	}
	return result, nil
})

// A check can be run alone, with no audit around it.
func ExampleNewSite() {
	ctx := context.Background()
	files := fstest.MapFS{"index.html": {Data: []byte("<title>Shop</title>")}}
	session, err := fetch.NewSession(ctx, "shop.example", fetch.Options{Fetcher: fetch.FS("shop.example", files)})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	result := check.NewSite(session, check.Options{}).Run(ctx, securityContact)
	fmt.Println(result.Status, result.Message)
	fmt.Println(result.Fix)
	// Output:
	// fail There is no security.txt: answered 404.
	// Publish /.well-known/security.txt with a Contact line.
}
