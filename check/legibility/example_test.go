package legibility_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/fetch"
)

const clinic = `<!doctype html><html lang="en"><title>Eastmere Legal Aid</title>
<script type="application/ld+json">
{"@type": "LegalService", "name": "Eastmere Legal Aid", "url": "https://clinic.example/", "areaServed": "Eastmere"}
</script>
<main><h1>Eastmere Legal Aid</h1><p>Walk in on Tuesdays 9–12.</p></main>`

// The checks can run on their own, without the rest of an audit.
func Example() {
	ctx := context.Background()
	files := fstest.MapFS{"index.html": {Data: []byte(clinic)}}
	session, err := fetch.NewSession(ctx, "https://clinic.example/", fetch.Options{Fetcher: fetch.FS("https://clinic.example", files)})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	site := check.NewSite(session, check.Options{})

	opts := legibility.Options{Skip: map[string]string{"R3": "Everyone we serve reads English."}}
	checks := legibility.Checks(opts)
	results := map[string]check.Result{}
	for i, result := range site.RunAll(ctx, checks) {
		results[checks[i].Info().ID] = result
	}
	summary := legibility.Summarize(ctx, site, opts, results)

	fmt.Printf("Total: %.1f of 5\n", float64(*summary.TotalTenths)/10)
	for _, finding := range summary.Findings[:3] {
		fmt.Printf("%s %s: %d of 5, stakes %s\n", finding.ID, finding.Name, finding.Score, finding.Stakes)
	}
	fmt.Println(results["MLI-C2"].Message)
	// Output:
	// Total: 1.8 of 5
	// R1 Agent contract: 1 of 5, stakes unstated
	// R2 Complete initial HTML: 1 of 5, stakes unstated
	// I3 Authority and credentials: 1 of 5, stakes very-high
	// Scores 1 of 5: the text gives opening hours ("Tuesdays 9–12") but the LegalService has no opening hours.
}

func ExampleOptions_Validate() {
	fmt.Println(legibility.Options{Skip: map[string]string{"R3": ""}}.Validate())
	// Output: legibility: skipping R3 needs a reason, which the report will show
}
