package safetytest

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/internal/testing/cputime"
	"github.com/readiness/readiness/render"
)

const promisedReportBytes = 1 << 20

// An effort is what one audit used. The clock is no part of it, so a busy machine changes it little.
type effort struct {
	cpu       time.Duration
	allocated uint64
	// written is the size of a one-page report, as the command writes it.
	written int
	report  *readiness.Report
}

func (e effort) String() string {
	return fmt.Sprintf("%v of CPU, %d KiB allocated, a report of %d KiB", e.cpu.Round(time.Millisecond), e.allocated>>10, e.written>>10)
}

// effortOf reads counters of the whole process, so its test must not be parallel.
// An audit that finds no site has an effort too, and no report.
func effortOf(tb testing.TB, url string, opts readiness.Options) effort {
	tb.Helper()
	opts.Now, opts.Limits = now, unhurried
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	began := cputime.Used()
	report, err := readiness.Audit(tb.Context(), url, opts)
	e := effort{cpu: cputime.Used() - began, report: report}
	runtime.ReadMemStats(&after)
	e.allocated = after.TotalAlloc - before.TotalAlloc
	if err == nil && report.Site == nil {
		e.written = writtenSize(tb, report)
	}
	return e
}

func writtenSize(tb testing.TB, report *readiness.Report) int {
	tb.Helper()
	var out bytes.Buffer
	if err := render.Report(&out, report, render.JSON, render.Options{}); err != nil {
		tb.Fatal(err)
	}
	return out.Len()
}
