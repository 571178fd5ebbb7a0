package legibility

import (
	"cmp"
	"context"
	"sync/atomic"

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
	// assess notes the criterion's signals in a.
	assess func(ctx context.Context, site *check.Site, a *assessment)
}

// criteria are in the method's order.
var criteria = [...]*criterion{
	&identity, &serviceType, &authority,
	&agentContract, &initialHTML, &languages,
	&pageType, &outline, &landmarks,
	&dates, &timeSensitive, &eligibility,
}

// A ledger is where a site's checks leave what they measured, for its summary. An
// entry is only ever replaced by an equal one. One memo for all twelve, each filled
// in by its own check, spares an audit eleven goroutines.
type ledger [len(criteria)]atomic.Pointer[assessment]

var ledgerOf = check.Memo(func(context.Context, *check.Site) (*ledger, error) { return new(ledger), nil })

// Checks returns the checks MLI-I1 to MLI-C3 in the method's order, in a new
// slice. They may serve many audits at once. What [Options.Validate] would refuse
// is passed over.
func Checks(opts Options) []check.Check {
	skips := opts.skips()
	checks := make([]check.Check, len(criteria))
	for i, c := range criteria {
		reason, skipped := skips[c.id]
		checks[i] = &criterionCheck{c, i, skipped, reason}
	}
	return checks
}

type criterionCheck struct {
	*criterion
	index   int
	skipped bool
	reason  string
}

func (c *criterionCheck) Info() check.Info {
	return check.Info{
		ID: idPrefix + c.id, Title: c.title, Why: c.why, Fix: c.fix,
		Rule:     "Scores 1 to 5 by the share of its signals that are met: 5 passes, 2 to 4 warn and 1 fails. " + c.signals,
		Source:   "MLI method of mxforgood.tech, criterion " + c.id + "; the rubric is ours",
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail, check.NA},
	}
}

func (c *criterionCheck) Run(ctx context.Context, site *check.Site) (check.Result, error) {
	if c.skipped {
		return check.Result{Status: check.NA, Message: "Skipped on request: " + c.reason}, nil
	}
	a := &assessment{signals: make([]Signal, 0, 8)}
	c.assess(ctx, site, a)
	entries, err := ledgerOf(ctx, site)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return check.Result{}, err
	}
	entries[c.index].Store(a)
	return a.result(), nil
}
