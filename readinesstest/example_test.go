package readinesstest_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/readinesstest"
)

// This function stands for the body of a test, which has a *testing.T of its own.
func Example() {
	t := exampleT{}
	report := readinesstest.FS(t, "https://ropewalk.example/", os.DirFS("../examples/site"), readiness.Options{})
	readinesstest.MinScore(t, report, 70)
	readinesstest.Status(t, report, check.Pass, "DSC-01", "DSC-07")
	fmt.Println(report.AuditedAt)
	// Output: 2026-10-01 00:00:00 +0000 UTC
}

// exampleT prints failures, which would spoil the example's output.
type exampleT struct{ testing.TB }

func (exampleT) Helper()                           {}
func (exampleT) Context() context.Context          { return context.Background() }
func (exampleT) Error(args ...any)                 { fmt.Println(args...) }
func (exampleT) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
