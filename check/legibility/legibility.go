package legibility

import (
	"context"

	"github.com/readiness/readiness/check"
)

const idPrefix = "MLI-"

// A criterion is one of the method's twelve.
type criterion struct {
	id, title string
	// signals, why and fix go into its check's Info.
	signals, why, fix string
	// The method's stakes for each audience.
	publicInterest, commercial Stakes
	// assess is memoised, so that the summary reads what the check found.
	assess func(context.Context, *check.Site) (*assessment, error)
}

// criteria are in the method's order.
var criteria = []*criterion{
	&identity, &serviceType, &authority,
	&agentContract, &initialHTML, &languages,
	&pageType, &outline, &landmarks,
	&dates, &timeSensitive, &eligibility,
}

// assessor memoises a function that notes a criterion's signals in a.
func assessor(measure func(ctx context.Context, site *check.Site, a *assessment)) func(context.Context, *check.Site) (*assessment, error) {
	return check.Memo(func(ctx context.Context, site *check.Site) (*assessment, error) {
		a := &assessment{signals: make([]Signal, 0, 8)}
		measure(ctx, site, a)
		return a, ctx.Err()
	})
}

// Checks returns the checks MLI-I1 to MLI-C3 in the method's order, in a new
// slice. They may serve many audits at once. What [Options.Validate] would refuse
// is passed over.
func Checks(opts Options) []check.Check {
	skips := opts.skips()
	checks := make([]check.Check, len(criteria))
	for i, c := range criteria {
		reason, skipped := skips[c.id]
		checks[i] = &criterionCheck{c, skipped, reason}
	}
	return checks
}

type criterionCheck struct {
	*criterion
	skipped bool
	reason  string
}

func (c *criterionCheck) Info() check.Info {
	return check.Info{
		ID: idPrefix + c.id, Title: c.title, Why: c.why, Fix: c.fix,
		Rule:     "Scores 1 to 5 by the share of its signals that are met: 5 passes, 2 to 4 warn and 1 fails. " + c.signals,
		Source:   "MLI method by MX for Good, criterion " + c.id + "; the rubric is ours",
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail, check.NA},
	}
}

func (c *criterionCheck) Run(ctx context.Context, site *check.Site) (check.Result, error) {
	if c.skipped {
		return check.Result{Status: check.NA, Message: "Skipped on request: " + c.reason}, nil
	}
	a, err := c.assess(ctx, site)
	if err != nil {
		return check.Result{}, err
	}
	return a.result(), nil
}
