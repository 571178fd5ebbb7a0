package readiness_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/readinesstest"
)

// cases returns the txtar files under testdata/cases that match a pattern.
func cases(tb testing.TB, pattern string) []string {
	tb.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", "cases", pattern+".txtar"))
	if err != nil || len(names) == 0 {
		tb.Fatalf("no case matches %s: %v", pattern, err)
	}
	return names
}

func TestCases(t *testing.T) {
	for _, name := range cases(t, "*/*") {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			readinesstest.Case(t, name, readiness.Options{})
		})
	}
}
