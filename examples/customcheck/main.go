// Customcheck adds a check of its own to an audit, and makes it count in the score.
//
//	go run ./examples/customcheck ./examples/site
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/score"
)

var imageAlt = check.Func(check.Info{
	ID:    "ACME-01",
	Title: "Images have alt text",
	Fix:   `Give each image an alt attribute; use alt="" for decoration.`,
}, func(ctx context.Context, site *check.Site) (check.Result, error) {
	home := site.Page(ctx)
	doc, err := home.Document() // a goquery document
	if err != nil {
		return check.Result{Status: check.NA, Inconclusive: true, Message: err.Error()}, nil
	}
	result := check.Result{Status: check.Pass, Message: "Every image has alt text."}
	for _, image := range doc.Find("img:not([alt])").EachIter() {
		result.Evidence = append(result.Evidence, check.Evidence{URL: home.URL(), Excerpt: image.AttrOr("src", "")})
		result.Status, result.Message = check.Fail, fmt.Sprintf("Images without alt text: %d.", len(result.Evidence))
	}
	return result, nil
})

func options() readiness.Options {
	model := score.Default()
	model.Version = "acme-1" // a changed model needs a version of its own
	model.Layers = append(model.Layers, score.Layer{
		ID: "ACME", Name: "House rules", Weight: 10,
		Checks: []score.Check{{ID: "ACME-01", Weight: 1}},
	})
	return readiness.Options{Checks: []check.Check{imageAlt}, Model: model}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: customcheck FOLDER")
	}
	if err := run(context.Background(), os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer, folder string) error {
	const url = "https://ropewalk.example/"
	opts := options()
	opts.Fetcher = fetch.FS(url, os.DirFS(folder))
	report, err := readiness.Audit(ctx, url, opts)
	if err != nil {
		return err
	}
	result, _ := report.Check("ACME-01")
	_, err = fmt.Fprintf(w, "%s: %s %s\nscore %d under %s\n", result.ID, result.Status, result.Message, *report.Score.Overall, report.Score.Version)
	return err
}
