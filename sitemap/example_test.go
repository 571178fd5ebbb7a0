package sitemap_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/readiness/readiness/sitemap"
)

func ExampleRead() {
	body := strings.NewReader(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://site.example/</loc><lastmod>2026-09-28</lastmod></url>
  <url><loc>https://site.example/pricing</loc></url>
</urlset>`)

	summary, err := sitemap.Read(context.Background(), body, sitemap.Options{
		Visit: func(entry sitemap.Entry) bool {
			fmt.Println(entry.Line, entry.Loc)
			return true
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Kind, summary.Count, summary.Newest.Format(time.DateOnly))
	// Output:
	// 2 https://site.example/
	// 3 https://site.example/pricing
	// urlset 2 2026-09-28
}

func ExampleSyntaxError() {
	body := strings.NewReader("<urlset>\n<url><loc>https://site.example/?a=1&b=2</loc></url></urlset>")
	_, err := sitemap.Read(context.Background(), body, sitemap.Options{})
	if syntax, ok := errors.AsType[*sitemap.SyntaxError](err); ok {
		fmt.Println(syntax)
	}
	// Output: line 2: a bare "&" must be written "&amp;"
}
