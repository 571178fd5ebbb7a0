// Package instant holds the 31 checks of the instant check that AgentsReadable
// publishes, scoring version 2026.10-2. An audit runs them by default; their
// weights are in package score.
package instant

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
)

const source = "AgentsReadable instant check, 2026.10-2"

// Checks returns the 31 checks in the method's order, in a new slice.
func Checks() []check.Check {
	return slices.Concat(discoveryChecks(), semanticsChecks(), entityChecks(), factsChecks(),
		freshnessChecks(), interfaceChecks(), actionChecks())
}

// A rule judges a site. It returns no error, since only a panic can break one.
type rule func(ctx context.Context, site *check.Site) check.Result

func define(info check.Info, judge rule, statuses ...check.Status) check.Check {
	info.Source, info.Statuses = source, statuses
	return check.Func(info, func(ctx context.Context, site *check.Site) (check.Result, error) {
		return judge(ctx, site), nil
	})
}

const (
	pass = check.Pass
	warn = check.Warn
	fail = check.Fail
	na   = check.NA
)

func verdict(status check.Status, message string, evidence ...check.Evidence) check.Result {
	return check.Result{Status: status, Message: message, Evidence: evidence}
}

// maxListed bounds the places that a result points at; its message has the count.
const maxListed = 10

func hasText(text string) bool { return strings.TrimSpace(text) != "" }
