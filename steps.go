package readiness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/profile"
	"github.com/readiness/readiness/internal/advice"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/score"
)

func (r *Result) isFault() bool { return r.Status == check.Warn || r.Status == check.Fail }

// advise fits a report's fixes to the site, and gives it a plan.
func (a *audit) advise(ctx context.Context, report *Report, site profile.Profile) {
	report.Profile = &site
	seen := a.site.Homepage(ctx).Found
	var steps []*Result
	var examples []string
	for i := range report.Checks {
		r := &report.Checks[i]
		// Without the page, the rest is advice about an empty one.
		if !r.isFault() || !seen && r.Inconclusive && !advice.IsAboutReach(r.ID) {
			continue
		}
		if r.Aside = advice.Aside(r.ID, r.Status, site); r.Aside != "" {
			r.Relevance = Irrelevant
			continue
		}
		r.Fix = advice.WithPlace(r.Fix, r.ID, site.Platform)
		examples = append(examples, r.Example)
		if r.Scored || harmOf(r) != HarmMissing {
			steps = append(steps, r)
		}
	}
	slices.SortStableFunc(steps, func(x, y *Result) int {
		return cmp.Or(harmOf(x).rank()-harmOf(y).rank(), y.Gain-x.Gain)
	})
	report.Plan = planOf(a.model, report, steps)
	report.Plan.JSONLD = advice.Merge(ctx, examples, a.site.Graph(ctx))
	completeNext(a.model, report)
}

func (h Harm) rank() int { return slices.Index([]Harm{HarmBlocked, HarmUntrue, HarmMissing}, h) }

func harmOf(r *Result) Harm {
	switch {
	case r.Critical, advice.Blocks(r.ID, r.Status):
		return HarmBlocked
	case advice.Misleads(r.ID, r.Status):
		return HarmUntrue
	}
	return HarmMissing
}

// outcomes are the scored results, as they are or would be after some fixes.
type outcomes map[string]score.Outcome

func outcomesOf(results []Result) outcomes {
	o := make(outcomes, len(results))
	for _, r := range results {
		if r.Scored {
			o[r.ID] = score.Outcome{Status: r.Status, Inconclusive: r.Inconclusive, Severe: r.Severe}
		}
	}
	return o
}

// mend makes a check pass, with those that then begin to apply, which it returns.
func (o outcomes) mend(id string) (also []string, note string) {
	o[id], also = score.Outcome{Status: check.Pass}, []string{}
	sequel := advice.SequelOf(id)
	for _, next := range sequel.Checks {
		if o[next].Status != check.NA {
			continue
		}
		if note = sequel.Note; sequel.Certain {
			o[next], also = score.Outcome{Status: check.Pass}, append(also, next)
		}
	}
	return also, note
}

func planOf(model *score.Model, report *Report, steps []*Result) *Plan {
	plan := &Plan{Steps: make([]Step, len(steps))}
	after, reached := outcomesOf(report.Checks), report.Score
	promises := !report.Score.Inconclusive
	for i, r := range steps {
		step := Step{ID: r.ID, Harm: harmOf(r)}
		step.Also, step.Note = after.mend(r.ID)
		step.Note = strings.TrimSpace(advice.Proviso(r.ID, *report.Profile) + " " + step.Note)
		if promises {
			reached = model.Score(after)
			step.Overall, step.Level = reached.Overall, reached.Level
		}
		plan.Steps[i] = step
	}
	if promises {
		plan.Overall, plan.Level, plan.LevelName = reached.Overall, reached.Level, reached.LevelName
		plan.Barrier = barrierOf(model, reached, after, report.Profile.Kind)
	}
	return plan
}

// barrierOf looks at the score after a plan, when only irrelevant checks are left to mend.
func barrierOf(model *score.Model, reached score.Score, after outcomes, kind profile.Kind) *Barrier {
	next := reached.Next
	if next == nil {
		return nil
	}
	b := &Barrier{Level: next.Level, Name: next.Name, Checks: []string{}}
	for i, layer := range model.Layers {
		if got := reached.Layers[i].Score; got == nil || *got >= model.Levels[next.Level].Minimums[layer.ID] {
			continue
		}
		for _, c := range layer.Checks {
			if status := after[c.ID].Status; status == check.Warn || status == check.Fail {
				b.Checks = append(b.Checks, c.ID)
			}
		}
	}
	b.Message = fmt.Sprintf("Only %s, which %s for what this site does not have, then %s level %d (%s). Do not make it up. %s",
		prose.List(b.Checks), prose.Plural(len(b.Checks), "asks", "ask"), prose.Plural(len(b.Checks), "bars", "bar"), b.Level, b.Name, advice.HonestWay(b.Checks, kind))
	b.Message = strings.TrimSpace(b.Message)
	return b
}

// completeNext adds to the shortest way to the next level the checks that begin to
// apply along it, without which it may not get there.
func completeNext(model *score.Model, report *Report) {
	next := report.Score.Next
	if next == nil {
		return
	}
	after := outcomesOf(report.Checks)
	for _, id := range next.Fixes {
		also, _ := after.mend(id)
		next.Fixes = append(next.Fixes, also...)
	}
	next.Overall = *model.Score(after).Overall
}
