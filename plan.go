package readiness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/check/instant"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/check/protocol"
	"github.com/readiness/readiness/check/sitewide"
	"github.com/readiness/readiness/check/truth"
	"github.com/readiness/readiness/check/visual"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/idmatch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/score"
)

// Checks describes the built-in checks, in the order of a report, in a new slice.
// The rules of index-ai are in [indexai.Rules].
func Checks() []check.Info {
	checks := append(firstChecks(legibility.Options{}), laterChecks()...)
	infos := make([]check.Info, len(checks))
	for i, c := range checks {
		infos[i] = c.Info()
		infos[i].Statuses = slices.Clone(infos[i].Statuses)
	}
	return infos
}

// firstChecks are those of the first release. A caller's check cannot take their ids.
func firstChecks(opts legibility.Options) []check.Check {
	return slices.Concat(instant.Checks(), capability.Checks(), legibility.Checks(opts), protocol.Checks())
}

// laterChecks were added since. A program may already use one of their ids, so each
// gives way to a caller's check.
func laterChecks() []check.Check {
	return slices.Concat(truth.Checks(), sitewide.Checks(), visual.Checks())
}

// withoutDisplaced returns the later checks whose ids none of the caller's has.
func withoutDisplaced(later []check.Check, own []check.Info) []check.Check {
	return slices.DeleteFunc(later, func(c check.Check) bool {
		return slices.ContainsFunc(own, func(info check.Info) bool { return strings.EqualFold(info.ID, c.Info().ID) })
	})
}

// laterIDs returns the ids of the later checks that ran. A title tells one from a caller's.
func (r *Report) laterIDs() (ids []string) {
	for _, c := range laterChecks() {
		if result, ran := r.Check(c.Info().ID); ran && result.Title == c.Info().Title {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

// A plan is what a set of Options comes to, worked out before anything is fetched.
// It is not changed afterwards.
type plan struct {
	checks []check.Check
	infos  []check.Info // of checks
	model  *score.Model
	scored map[string]bool
	// runsIndexAI is set if any of its rules is chosen. Then skippedRules holds the rest.
	runsIndexAI  bool
	skippedRules []string
}

var defaultPlan = sync.OnceValues(func() (*plan, error) { return buildPlan(Options{}) })

// newPlan validates opts. The error is an ErrOptions.
func newPlan(opts Options) (*plan, error) {
	if err := cmp.Or(opts.Kind.Validate(), visit.Pages(opts.Pages).Validate()); err != nil {
		return nil, optionsError(err)
	}
	if len(opts.Checks)+len(opts.Only)+len(opts.Skip)+len(opts.Legibility.Skip) == 0 && opts.Model == nil && opts.Legibility.Audience == "" {
		return defaultPlan()
	}
	p, err := buildPlan(opts)
	if err != nil {
		return nil, optionsError(err)
	}
	return p, nil
}

func optionsError(err error) error {
	if errors.Is(err, ErrOptions) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrOptions, err)
}

func buildPlan(opts Options) (*plan, error) {
	if err := opts.Legibility.Validate(); err != nil {
		return nil, err
	}
	own, err := describe(opts.Checks)
	if err != nil {
		return nil, err
	}
	later := withoutDisplaced(laterChecks(), own)
	checks := append(firstChecks(opts.Legibility), later...)
	var infos []check.Info
	for _, c := range checks {
		infos = append(infos, c.Info())
	}
	checks, infos = append(checks, opts.Checks...), append(infos, own...)
	var ids []string
	for _, info := range infos {
		ids = append(ids, info.ID)
	}
	p := &plan{model: opts.Model, scored: map[string]bool{}}
	if err := p.settleModel(ids); err != nil {
		return nil, err
	}
	for _, rule := range indexai.Rules() {
		ids = append(ids, rule.ID)
	}
	chosen, err := choose(ids, later, opts.Only, opts.Skip)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		switch {
		case i < len(checks) && chosen[id]:
			p.checks, p.infos = append(p.checks, checks[i]), append(p.infos, infos[i])
		case i < len(checks):
		case chosen[id]:
			p.runsIndexAI = true
		default:
			p.skippedRules = append(p.skippedRules, id)
		}
	}
	return p, nil
}

// describe asks each check for its Info, which in a caller's check may panic.
func describe(checks []check.Check) (infos []check.Info, err error) {
	for _, c := range checks {
		if c == nil {
			return nil, errors.New("one of Checks is nil")
		}
		task.Protect(func() (check.Info, error) { return c.Info(), nil }, func(info check.Info, failure error) {
			infos, err = append(infos, info), failure
		})
		if err != nil {
			return nil, fmt.Errorf("the Info of a %T: %w", c, err)
		}
		id := infos[len(infos)-1].ID
		if id == "" || strings.ContainsFunc(id, func(r rune) bool { return r == ',' || r == ' ' || !unicode.IsPrint(r) }) {
			return nil, fmt.Errorf("a check has the id %q; give it one without spaces or commas, such as \"ACME-01\"", id)
		}
		if scope := infos[len(infos)-1].Scope; !slices.Contains([]check.Scope{"", check.EachPage, check.EachGroup, check.WholeSite}, scope) {
			return nil, fmt.Errorf("the check %s has the scope %q; use one of package check's constants", id, scope)
		}
	}
	return infos, nil
}

func (p *plan) settleModel(ids []string) error {
	if p.model == nil {
		p.model = score.Default()
	} else if err := p.model.Validate(); err != nil {
		return err
	}
	for _, layer := range p.model.Layers {
		for _, c := range layer.Checks {
			if !slices.Contains(ids, c.ID) {
				return fmt.Errorf("the scoring model names %q, which is not the id of a built-in check or of one in Checks; rules of index-ai cannot be scored", c.ID)
			}
			p.scored[c.ID] = true
		}
	}
	return nil
}

// choose returns the ids that only and skip leave.
func choose(ids []string, later []check.Check, only, skip []string) (map[string]bool, error) {
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[strings.ToUpper(id)] {
			return nil, fmt.Errorf("two checks have the id %s", id)
		}
		seen[strings.ToUpper(id)] = true
	}
	var laterIDs []string
	for _, c := range later {
		laterIDs = append(laterIDs, c.Info().ID)
	}
	chosen, err := idmatch.Expand(only, ids, laterIDs...)
	if err != nil {
		return nil, fmt.Errorf("of the checks to run, %w", err)
	}
	if len(only) == 0 {
		for _, id := range ids {
			chosen[id] = true
		}
	}
	skipped, err := idmatch.Expand(skip, ids, laterIDs...)
	if err != nil {
		return nil, fmt.Errorf("of the checks to skip, %w", err)
	}
	maps.DeleteFunc(chosen, func(id string, _ bool) bool { return skipped[id] })
	if len(chosen) == 0 {
		return nil, errors.New("no check is left: all that were chosen are also skipped")
	}
	return chosen, nil
}
