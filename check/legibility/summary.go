package legibility

import (
	"cmp"
	"context"
	"slices"

	"github.com/readiness/readiness/check"
)

// A Summary gathers the legibility checks of one audit. Its lists are never nil,
// and its text may quote the site, so is untrusted.
type Summary struct {
	Audience Audience `json:"audience"`
	// TotalTenths is the mean of the pillars that have a score, from 10 to 50, or
	// nil if none has.
	TotalTenths *int `json:"total_tenths"`
	// Partial means that some of the twelve checks were not run.
	Partial bool `json:"partial"`
	// Inconclusive means that one of the Criteria is.
	Inconclusive bool `json:"inconclusive"`
	// Pillars always holds all four.
	Pillars []Pillar `json:"pillars"`
	// Criteria holds those that were run, in the method's order.
	Criteria []Criterion `json:"criteria"`
	// Findings holds each criterion that scored under 5: the greatest gain first,
	// then the highest stakes, then in the method's order.
	Findings []Finding `json:"findings"`
}

// A Pillar is a group of three criteria.
type Pillar struct {
	// ID is the letter with which its criteria start: "I", "R", "S" or "C".
	ID   string `json:"id"`
	Name string `json:"name"`
	// ScoreTenths is the mean of its criteria that have a score, from 10 to 50, or
	// nil if none has.
	ScoreTenths *int `json:"score_tenths"`
}

// A Criterion is the outcome of one check.
type Criterion struct {
	// ID is the method's, as in "I1". Its check is "MLI-I1".
	ID   string `json:"id"`
	Name string `json:"name"`
	// Score is from 1 to 5. It is nil if the criterion was skipped, or if its check
	// broke or did not finish.
	Score *int `json:"score"`
	// Inconclusive means that an outage, a limit or a broken check hid something
	// that could have changed the Score.
	Inconclusive bool `json:"inconclusive"`
	// SkipReason is the caller's reason, or says why the criterion does not apply.
	// It is "" unless the criterion was skipped.
	SkipReason string   `json:"skip_reason"`
	Signals    []Signal `json:"signals"`
}

// A Signal is one thing that the method looks for.
type Signal struct {
	// ID is stable, and unique within its criterion.
	ID string `json:"id"`
	// Name says what is looked for, and Value what was found. Their wording may change.
	Name  string `json:"name"`
	State State  `json:"state"`
	Value string `json:"value"`
}

// A State says how a [Signal] bears on its criterion's score.
type State string

// The states. Only Met and NotMet count.
const (
	Met           State = "met"
	NotMet        State = "not-met"
	NotApplicable State = "not-applicable" // the page has nothing that calls for it
	Unscored      State = "unscored"       // measured, but no part of the rubric
	NotCheckable  State = "not-checkable"  // it takes a person to judge
)

// A Finding is a criterion with room to improve. Its check's result has the fix.
type Finding struct {
	// ID, Name and Score are the criterion's.
	ID    string `json:"id"`
	Name  string `json:"name"`
	Score int    `json:"score"`
	// GainTenths is what a 5 would add to the total, rounded half up. Findings are
	// ranked by the exact figure.
	GainTenths int    `json:"gain_tenths"`
	Stakes     Stakes `json:"stakes"`
}

// Stakes are the weight that the method gives a criterion for an [Audience].
type Stakes string

// The stakes, from the highest.
const (
	VeryHigh Stakes = "very-high"
	High     Stakes = "high"
	Medium   Stakes = "medium"
	Unstated Stakes = "unstated" // the method gives none
)

func (s Stakes) rank() int { return slices.Index([]Stakes{VeryHigh, High, Medium, Unstated}, s) }

// Summarize gathers the results of [Checks], which are keyed by check id and come
// from the same site and options. Other results are passed over, and it returns
// nil if there are only those. It reads what the checks have measured and fetches
// nothing, so it works after ctx or the site's session has ended. The caller owns
// the Summary.
func Summarize(ctx context.Context, site *check.Site, opts Options, results map[string]check.Result) *Summary {
	s := &Summary{
		Audience: cmp.Or(opts.Audience, PublicInterest),
		Pillars:  []Pillar{{ID: "I", Name: "Identity"}, {ID: "R", Name: "Reach"}, {ID: "S", Name: "Structure"}, {ID: "C", Name: "Currency"}},
		Criteria: make([]Criterion, 0, len(criteria)),
		Findings: make([]Finding, 0, len(criteria)),
	}
	skips := opts.skips()
	for _, c := range criteria {
		result, ran := results[idPrefix+c.id]
		if !ran {
			s.Partial = true
			continue
		}
		outcome := Criterion{ID: c.id, Name: c.title, Signals: []Signal{}}
		if reason, skipped := skips[c.id]; skipped {
			outcome.SkipReason = reason
		} else {
			outcome.fill(ctx, site, c, result)
		}
		s.Criteria, s.Inconclusive = append(s.Criteria, outcome), s.Inconclusive || outcome.Inconclusive
		if outcome.Score != nil && *outcome.Score < highest {
			s.Findings = append(s.Findings, Finding{ID: c.id, Name: c.title, Score: *outcome.Score, Stakes: c.stakes(s.Audience)})
		}
	}
	if len(s.Criteria) == 0 {
		return nil
	}
	s.rank(s.average())
	return s
}

func (c *criterion) stakes(audience Audience) Stakes {
	if audience == Commercial {
		return cmp.Or(c.commercial, Unstated)
	}
	return cmp.Or(c.publicInterest, Unstated)
}

func (o *Criterion) fill(ctx context.Context, site *check.Site, c *criterion, result check.Result) {
	// A check that ran out of time may have finished since. Its measurements are
	// left out, so that the summary does not depend on timing.
	unfinished := result.Status == check.NA && result.Inconclusive
	if result.Status == check.Error || unfinished {
		o.Inconclusive = true
		return
	}
	a, err := assessments[c](ctx, site)
	if err != nil {
		o.Inconclusive = true
		return
	}
	o.Inconclusive, o.SkipReason, o.Signals = result.Inconclusive, a.skipReason, slices.Clone(a.signals)
	if grade := a.grade(); grade > 0 {
		o.Score = &grade
	}
}

// average fills in the means, and returns how many scores each scored pillar has.
func (s *Summary) average() map[string]int {
	sizes, total := map[string]int{}, 0
	for i, pillar := range s.Pillars {
		sum := 0
		for _, c := range s.Criteria {
			if c.Score != nil && c.ID[:1] == pillar.ID {
				sum += *c.Score
				sizes[pillar.ID]++
			}
		}
		if sum > 0 {
			mean := roundHalfUp(10*sum, sizes[pillar.ID])
			s.Pillars[i].ScoreTenths, total = &mean, total+mean
		}
	}
	if total > 0 {
		s.TotalTenths = new(roundHalfUp(total, len(sizes)))
	}
	return sizes
}

func (s *Summary) rank(pillarSizes map[string]int) {
	// A pillar has one to three scores, so gains counted in sixths are whole numbers.
	sixths := func(f Finding) int { return 6 * (highest - f.Score) / pillarSizes[f.ID[:1]] }
	for i, f := range s.Findings {
		s.Findings[i].GainTenths = roundHalfUp(10*sixths(f), 6*len(pillarSizes))
	}
	slices.SortStableFunc(s.Findings, func(a, b Finding) int {
		return cmp.Or(sixths(b)-sixths(a), a.Stakes.rank()-b.Stakes.rank())
	})
}
