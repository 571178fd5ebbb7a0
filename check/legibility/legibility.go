package legibility

import (
	"context"

	"github.com/readiness/readiness/check"
)

const idPrefix = "MLI-"

// A criterion is one of the method's twelve.
type criterion struct {
	id, title string
	scope     check.Scope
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

// assessments holds, for each criterion, what measures it once for a site. Its
// check and the summary both read that value, and neither changes it.
var assessments = func() map[*criterion]assessor {
	memos := make(map[*criterion]assessor, len(criteria))
	for _, c := range criteria {
		memos[c] = check.Memo(func(ctx context.Context, site *check.Site) (*assessment, error) {
			a := &assessment{signals: make([]Signal, 0, 8)}
			c.assess(ctx, site, a)
			return a, ctx.Err()
		})
	}
	return memos
}()

type assessor = func(context.Context, *check.Site) (*assessment, error)

// Checks returns the checks MLI-I1 to MLI-C3 in the method's order, in a new
// slice. They may serve many audits at once. What [Options.Validate] would refuse
// is passed over.
func Checks(opts Options) []check.Check {
	skips := opts.skips()
	checks := make([]check.Check, len(criteria))
	for i, c := range criteria {
		checks[i] = check.Func(c.info(), func(ctx context.Context, site *check.Site) (check.Result, error) {
			if reason, skipped := skips[c.id]; skipped {
				return check.Result{Status: check.NA, Message: "Skipped on request: " + reason}, nil
			}
			a, err := assessments[c](ctx, site)
			if err != nil {
				return check.Result{}, err
			}
			return a.result(), nil
		})
	}
	return checks
}

func (c *criterion) info() check.Info {
	return check.Info{
		ID: idPrefix + c.id, Title: c.title, Scope: c.scope, Why: c.why, Fix: c.fix,
		Rule:     "Scores 1 to 5 by the share of its signals that are met: 5 passes, 2 to 4 warn and 1 fails. " + c.signals,
		Source:   "MLI method of mxforgood.tech, criterion " + c.id + "; the rubric is ours",
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail, check.NA},
	}
}
