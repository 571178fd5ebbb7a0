package readiness_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

// The zero Options audit a public site safely.
func Example() {
	ctx := context.Background()
	report, err := readiness.Audit(ctx, "https://example.com", readiness.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Score)
}

func auditFolder(skip ...string) *readiness.Report {
	const url = "https://ropewalk.example/"
	report, err := readiness.Audit(context.Background(), url, readiness.Options{
		Fetcher: fetch.FS(url, os.DirFS("examples/site")),
		Now:     time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC),
		Skip:    skip,
	})
	if err != nil {
		log.Fatal(err)
	}
	return report
}

// A Fetcher can stand in for the network: here, a static site's folder.
func ExampleAudit() {
	const url = "https://ropewalk.example/"
	report, err := readiness.Audit(context.Background(), url, readiness.Options{
		Fetcher: fetch.FS(url, os.DirFS("examples/site")),
		Now:     time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Score)
	for _, result := range report.Checks {
		if result.Gain >= 4 {
			fmt.Printf("%s %s +%d\n", result.ID, result.Status, result.Gain)
		}
	}
	// Output:
	// 74 of 100, level 1 (Discoverable)
	// ENT-03 fail +4
	// FCT-03 fail +7
	// AGI-01 fail +4
	// AGI-02 fail +4
}

func ExampleGate_Missed() {
	report := auditFolder()
	gate := readiness.Gate{MinScore: 80, FailOn: []string{"DSC", "SEM"}}
	missed, err := gate.Missed(report)
	if err != nil {
		log.Fatal(err) // an outage left the answer open, or the gate names no check
	}
	fmt.Println(missed)
	// Output: [the score is 74, below the minimum of 80]
}

func ExampleCompare() {
	diff := readiness.Compare(auditFolder(), auditFolder("ACT-03"))
	fmt.Println(len(diff.Regressions), "regressions; no longer run:", diff.Other[0].ID)
	// Output: 0 regressions; no longer run: ACT-03
}
