package render_test

import (
	"context"
	"log"
	"os"
	"testing/fstest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/render"
	"github.com/readiness/readiness/score"
)

func ExampleReport() {
	site := fstest.MapFS{
		"index.html": {Data: []byte("<h1>Shop</h1>")},
		"robots.txt": {Data: []byte("User-agent: *\nAllow: /\n")},
	}
	report, err := readiness.Audit(context.Background(), "https://shop.example/", readiness.Options{
		Fetcher: fetch.FS("https://shop.example", site),
		Only:    []string{"DSC-05"},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := render.Report(os.Stdout, report, render.CSV, render.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// url,id,title,section,status,inconclusive,critical,gain,message,evidence,fix
	// https://shop.example/,DSC-05,Google-Extended,score,pass,false,false,0,Google-Extended may use the site.,/robots.txt: answered 200,
}

func ExampleIndexAI() {
	report := &indexai.Report{
		URL: "https://shop.example/", Level: indexai.Level2a, Passed: true, Readiness: 100,
		Endpoints: &indexai.EndpointSummary{Total: 120, Checked: 50, Measured: 50},
	}
	if err := render.IndexAI(os.Stdout, report, render.Text, render.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// https://shop.example/
	// index-ai  Level 2a, passed, readiness 100%
	//
	//   Level 1    Manifest    reached
	//   Level 2a   Index       reached
	//   Level 2b   Graph       not reached
	//   Level 3    MCP server  not reached
	//
	//   Endpoints  50 of 120 checked, 50 measured
}

func ExampleDiff() {
	diff := &readiness.Diff{
		Old: readiness.Side{URL: "https://shop.example/", Score: score.Score{Overall: new(81), Level: new(2)}},
		New: readiness.Side{URL: "https://preview.example/", Score: score.Score{Overall: new(79), Level: new(2)}},

		Comparable: true,
		Regressions: []readiness.Change{{
			ID: "DSC-06", Title: "Sitemap", Old: check.Pass, New: check.Fail,
			Message: "No XML sitemap was found.", Fix: "Publish one.",
		}},
	}
	if err := render.Diff(os.Stdout, diff, render.Text, render.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Old  https://shop.example/ 81/100, Level 2
	// New  https://preview.example/ 79/100, Level 2
	//
	// Score 81 → 79 (-2).
	//
	// Regressions  1
	//   DSC-06 Sitemap: pass → fail
	//     No XML sitemap was found.
	//     Fix: Publish one.
}
