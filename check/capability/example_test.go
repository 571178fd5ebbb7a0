package capability_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

func Example() {
	files := fstest.MapFS{"index.html": {Data: []byte(`<script type="application/ld+json">
{"@type": "WebSite", "potentialAction": {"@type": "SearchAction", "target": "/search?q={q}", "query-input": "required name=q"}}
</script>`)}}
	report, err := readiness.Audit(context.Background(), "shop.example", readiness.Options{
		Fetcher: fetch.FS("shop.example", files),
		Only:    []string{"CAP"},
	})
	if err != nil {
		log.Fatal(err)
	}
	item := report.Capabilities.Items[0]
	fmt.Println(report.Capabilities.Score, item.Type, item.Target, item.Inputs)
	// Output: 50 SearchAction /search?q={q} [{q true}]
}
