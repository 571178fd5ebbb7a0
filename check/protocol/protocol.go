package protocol

import (
	"context"

	"github.com/readiness/readiness/check"
)

// Checks returns the checks in the order of their ids, in a new slice.
func Checks() []check.Check {
	return []check.Check{
		policyCheck(), signalsCheck(), licenceCheck(), missingCheck(), llmsCheck(), markdownCheck(),
		catalogCheck(), openAPICheck(), pluginCheck(), mcpCheck(), a2aCheck(), ucpCheck(), acpCheck(),
		ardCheck(), skillsCheck(), webMCPCheck(), paymentCheck(), botAuthCheck(), oauthCheck(), registrationCheck(),
	}
}

const (
	pass = check.Pass
	warn = check.Warn
	fail = check.Fail
	na   = check.NA
)

type rule func(ctx context.Context, site *check.Site) (check.Result, error)

// An example writes what a site could paste. It runs only for a warning or a failure.
// What it does not read from the site is a TODO, which no check accepts.
type example func(ctx context.Context, site *check.Site) string

// fixed is an example that holds nothing of the site's.
func fixed(text string) example {
	return func(context.Context, *check.Site) string { return text }
}

// define makes a check that can give every status, unless info lists fewer.
func define(info check.Info, judge rule, show example) check.Check {
	if info.Statuses == nil {
		info.Statuses = []check.Status{pass, warn, fail, na}
	}
	return check.Func(info, func(ctx context.Context, site *check.Site) (check.Result, error) {
		result, err := judge(ctx, site)
		if show != nil && (result.Status == warn || result.Status == fail) {
			result.Example = show(ctx, site)
		}
		return result, err
	})
}

// A finding is a check's result, with the places that it found for other checks.
type finding struct {
	result check.Result
	leads  []lead
	unread []check.Evidence // what may have hidden further leads
}

// resultOf makes a rule of a finding that several checks share.
func resultOf(find func(context.Context, *check.Site) (finding, error)) rule {
	return func(ctx context.Context, site *check.Site) (check.Result, error) {
		found, err := find(ctx, site)
		return found.result, err
	}
}
