package readiness_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"strings"
	"testing/fstest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
)

var inStock = check.Func(check.Info{
	ID:    "ACME-02",
	Scope: check.EachPage,
	Fix:   "Give each Offer an availability.",
}, func(ctx context.Context, site *check.Site) (check.Result, error) {
	result := check.Result{Status: check.Pass, Message: "Every offer says whether it is in stock."}
	for offer := range site.Graph(ctx).OfType("Offer") {
		if !offer.Has("availability") {
			at := offer.Place()
			result.Status, result.Message = check.Warn, "An offer has no availability."
			result.Evidence = append(result.Evidence, check.Evidence{URL: site.Page(ctx).URL(), Line: at.Line, Pointer: at.Pointer})
		}
	}
	return result, nil
})

var noOrphans = check.Func(check.Info{
	ID:    "ACME-03",
	Scope: check.WholeSite,
	Fix:   "Link to the page, or take it out of the sitemap.",
}, func(_ context.Context, site *check.Site) (check.Result, error) {
	survey := site.Survey()
	if !survey.Coverage().Complete {
		return check.Result{Status: check.NA, Message: "This needs every page to be read."}, nil
	}
	result := check.Result{Status: check.Pass, Message: "Every page in the sitemap is linked to."}
	for page := range survey.Records() {
		if page.State == check.Read && page.Sitemap.URL != "" && page.Links == 0 {
			result.Status, result.Message = check.Warn, "Some pages are only in the sitemap."
			result.Faults = append(result.Faults, check.Fault{URL: page.URL, Status: check.Warn, Message: "No page links here."})
		}
	}
	return result, nil
})

var ownDescriptions = check.Gather(check.Info{ID: "ACME-04", Fix: "Write a description for each page."},
	func(ctx context.Context, page *check.Site) (string, error) {
		meta, _ := page.Page(ctx).Meta("description")
		return strings.Clone(meta.Content), nil // a slice of the page would keep all of it in memory
	},
	func(_ context.Context, _ *check.Site, pages iter.Seq2[check.Record, string]) (check.Result, error) {
		result, first := check.Result{Status: check.Pass, Message: "No description is used twice."}, map[string]string{}
		for page, description := range pages {
			if other, used := first[description]; !used {
				first[description] = page.URL
			} else if description != "" {
				result.Status, result.Message = check.Fail, "Some pages share a description."
				result.Faults = append(result.Faults, check.Fault{URL: page.URL, Status: check.Fail, Message: "Its description is that of " + other + "."})
			}
		}
		return result, nil
	})

// Checks of your own for each page, and for the site as a whole.
func Example_wholeSiteChecks() {
	const described = `<meta name="description" content="Stools, made by hand."><a href="/">Home</a>`
	folder := fstest.MapFS{
		"index.html":  {Data: []byte(`<!doctype html><h1>Alder</h1><a href="/stool.html">Our stool</a>`)},
		"stool.html":  {Data: []byte(`<!doctype html><h1>Stool</h1>` + described + `<script type="application/ld+json">{"@type": "Offer", "price": 49}</script>`)},
		"bench.html":  {Data: []byte(`<!doctype html><h1>Bench</h1>` + described)},
		"sitemap.xml": {Data: []byte(`<urlset><url><loc>https://shop.example/bench.html</loc></url></urlset>`)},
	}
	report, err := readiness.Audit(context.Background(), "https://shop.example/", readiness.Options{
		Fetcher: fetch.FS("https://shop.example", folder),
		Pages:   readiness.Pages{Max: readiness.AllPages},
		Checks:  []check.Check{inStock, noOrphans, ownDescriptions},
		Only:    []string{"ACME"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Site.Findings {
		fmt.Println(finding.ID, finding.Status, finding.URLs, finding.Message)
	}
	// Output:
	// ACME-04 fail [https://shop.example/stool.html] Its description is that of https://shop.example/bench.html.
	// ACME-02 warn [https://shop.example/stool.html] An offer has no availability.
	// ACME-03 warn [https://shop.example/bench.html] No page links here.
}
