package safetytest

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/testing/cputime"
	"github.com/readiness/readiness/internal/testing/testsite"
)

const (
	childVariable = "READINESS_SAFETY_CHILD"
	promisedMiB   = 256
)

// An errand is one run of the product in a process of its own, with default limits.
type errand struct {
	Server   *testsite.Server
	Validate bool
	MaxPages int
	Sample   bool
}

type cost struct {
	PeakMiB, Seconds, CPUSeconds, Inconclusive float64
}

// runAsChild does the errand in the environment, if there is one, and exits.
func runAsChild() {
	var e errand
	if json.Unmarshal([]byte(os.Getenv(childVariable)), &e) != nil {
		return
	}
	var c cost
	guarded, began := fetch.NewHTTP(e.Server.Options()), time.Now()
	pages := readiness.Pages{Max: e.MaxPages, Sample: e.Sample}
	// An error is an outcome like any other: a site may never answer.
	if e.Validate {
		if report, err := indexai.Validate(context.Background(), origin, indexai.Options{Fetcher: guarded, Now: now}); err != nil || report.Inconclusive {
			c.Inconclusive = 1
		}
	} else if report, err := readiness.Audit(context.Background(), origin, readiness.Options{Fetcher: guarded, Now: now, Pages: pages}); err == nil {
		c.Inconclusive = float64(len(doubted(report)))
	}
	c.Seconds, c.CPUSeconds = time.Since(began).Seconds(), cputime.Used().Seconds()
	// getrusage would count the parent's peak too.
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(peak, &c.PeakMiB); err != nil {
		log.Fatal(err)
	}
	c.PeakMiB /= 1024
	fmt.Println(asText(c))
	os.Exit(0)
}

// BenchmarkPeakMemory gives the highest resident size of a process that reads each
// hostile site, and fails if that breaks the promise.
func BenchmarkPeakMemory(b *testing.B) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("peak memory is read from Linux's /proc")
	}
	run := func(name string, build func() http.Handler) {
		b.Run(name, func(b *testing.B) {
			server := serve(b, build(), !strings.HasSuffix(name, "HTTP1"))
			b.Run("Audit", func(b *testing.B) { measure(b, errand{Server: server}) })
			b.Run("Validate", func(b *testing.B) { measure(b, errand{Server: server, Validate: true}) })
		})
	}
	for _, s := range append(hostileTransfers(), hostileContent()...) {
		run(s.name, s.site)
	}
	for _, r := range recipes() {
		run(r.name, func() http.Handler { return r.build(1) })
	}
	for _, w := range worstCases() {
		run(w.name, w.site)
	}
	for _, r := range crawlRecipes() {
		b.Run("crawl of "+r.name, func(b *testing.B) {
			measure(b, errand{Server: serve(b, r.build(1), true), MaxPages: r.pages.Max, Sample: r.pages.Sample})
		})
	}
}

func measure(b *testing.B, e errand) {
	var worst cost
	for b.Loop() {
		child := exec.CommandContext(b.Context(), os.Args[0])
		child.Env, child.Stderr = append(os.Environ(), childVariable+"="+asText(e)), os.Stderr
		out, err := child.Output()
		var c cost
		if err != nil || json.Unmarshal(out, &c) != nil {
			b.Fatalf("%v: %s", err, out)
		}
		worst = cost{max(worst.PeakMiB, c.PeakMiB), max(worst.Seconds, c.Seconds), max(worst.CPUSeconds, c.CPUSeconds), c.Inconclusive}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(worst.PeakMiB, "peak-MiB")
	b.ReportMetric(worst.Seconds, "seconds")
	b.ReportMetric(worst.CPUSeconds, "CPU-seconds")
	b.ReportMetric(worst.Inconclusive, "inconclusive")
	if worst.PeakMiB > promisedMiB {
		b.Errorf("the peak is %.0f MiB after %.1f s, over the promised %d", worst.PeakMiB, worst.Seconds, promisedMiB)
	}
}
