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

func ExampleFunc() {
	inStock := check.Func(check.Info{ID: "ACME-02"}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		result := check.Result{Status: check.Pass, Message: "Every offer says whether it is in stock."}
		for product := range site.Graph(ctx).OfType("Product") {
			for offer := range product.Values("offers") {
				if !offer.Node().Has("availability") {
					at := offer.Place()
					result.Status, result.Message = check.Warn, "An offer has no availability."
					result.Evidence = append(result.Evidence, check.Evidence{Line: at.Line, Pointer: at.Pointer, Excerpt: product.Text("name")})
				}
			}
		}
		return result, nil
	})

	result := runOn(`<script type="application/ld+json">{"@type": "Product", "name": "Stool", "offers": {"price": 49}}</script>`, inStock)
	fmt.Println(result.Status, result.Evidence[0].Pointer, result.Evidence[0].Excerpt)
	// Output: warn /offers Stool
}

// A Memo is made once. Made inside a check's Run, it would share nothing.
var linkCount = check.Memo(func(ctx context.Context, site *check.Site) (n int, err error) {
	fmt.Println("counting")
	for range site.Page(ctx).Links() {
		n++
	}
	return n, nil
})

func ExampleMemo() {
	twice := check.Func(check.Info{ID: "ACME-03"}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		first, _ := linkCount(ctx, site)
		again, err := linkCount(ctx, site)
		return check.Result{Status: check.Pass, Message: fmt.Sprint(first, again)}, err
	})
	fmt.Println(runOn(`<a href="/a">A</a> <a href="/b">B</a>`, twice).Message)
	// Output:
	// counting
	// 2 2
}

func runOn(homepage string, c check.Check) check.Result {
	files := fstest.MapFS{"index.html": {Data: []byte(homepage)}}
	session, err := fetch.NewSession(context.Background(), "shop.example", fetch.Options{Fetcher: fetch.FS("shop.example", files)})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	return check.NewSite(session, check.Options{}).Run(session.Context(), c)
}
