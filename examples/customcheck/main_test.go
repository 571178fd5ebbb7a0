package main

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/readinesstest"
)

func TestImageAlt(t *testing.T) {
	readinesstest.Check(t, imageAlt, "testdata/no-alt.txtar")
}

func TestTheCheckIsScored(t *testing.T) {
	result, _ := readinesstest.Fixture(t, "testdata/no-alt.txtar", options()).Check("ACME-01")
	if !result.Scored || result.Gain == 0 || len(result.Evidence) != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, "../site"); err != nil || !strings.Contains(out.String(), "ACME-01: pass") || !strings.Contains(out.String(), "acme-1") {
		t.Errorf("got %q, %v", &out, err)
	}
}
