package readiness_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

func ExampleAuditAll() {
	ctx := context.Background()
	opts := readiness.BatchOptions{Concurrency: 32}
	// This serves one site from a folder. Leave it out to audit the real web.
	opts.Fetcher = fetch.FS("https://ropewalk.example", os.DirFS("examples/site"))

	urls := slices.Values([]string{"ropewalk.example", "gone.example"})
	for outcome, err := range readiness.AuditAll(ctx, urls, opts) {
		switch {
		case err != nil: // bad options, or ctx has ended
			log.Fatal(err)
		case errors.Is(outcome.Err, readiness.ErrUnreachable):
			fmt.Println(outcome.Index, outcome.URL, "is down")
		case outcome.Err != nil:
			fmt.Println(outcome.Index, outcome.Err)
		default:
			fmt.Println(outcome.Index, outcome.URL, "is", outcome.Report.Score.LevelName)
		}
	}
	// Unordered output:
	// 0 ropewalk.example is Discoverable
	// 1 gone.example is down
}
