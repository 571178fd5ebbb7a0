package readiness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/idmatch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

// ErrInconclusive is matched by the error of a [Gate] that would rest on an
// inconclusive score or check.
var ErrInconclusive = errors.New("inconclusive")

// A Gate is what a report must meet, as in CI. The zero value is met by any. One
// value may judge many reports at once.
type Gate struct {
	// MinScore is the least overall score, from 0 to 100. It applies to a partial
	// score too, which is that of the checks that ran.
	MinScore int
	// MinLevel is the least level. A partial score has none.
	MinLevel int
	// FailOn names checks that must not fail, by id or the start of one. A check
	// whose worst status is warn must not warn either, if its whole id is given. In a
	// whole-site audit this holds on every page.
	FailOn []string
	// Baseline, if set, is a report from which no check may regress. See [Compare].
	Baseline *Report
	// Waive names checks that FailOn and Baseline spare. It never changes the score
	// or the level.
	Waive []string
}

// A Miss is one way in which a report falls short of a [Gate].
type Miss struct {
	// Requirement names the field of the Gate: "MinScore", "MinLevel", "FailOn" or
	// "Baseline".
	Requirement string
	// ID is that of the check at fault, or "" for a score or a level.
	ID string
	// Group is set for a [Finding] of a whole-site audit.
	Group string
	// Message says what was found. It may quote the site.
	Message string
}

// String returns the Message, safe to print on a terminal.
func (m Miss) String() string { return safetext.Terminal(m.Message) }

// Missed returns each way in which r, which must not be nil, misses the gate, and
// none if it meets it.
//
// An outage can raise a score as well as lower it, so a gate that rests on one is
// not met or missed: the error is [ErrInconclusive], beside any certain misses. For
// a gate that cannot be applied to r the error is [ErrOptions].
func (g Gate) Missed(r *Report) ([]Miss, error) {
	verdicts := r.verdicts()
	var ran []string
	for _, s := range verdicts {
		ran = append(ran, s.ID)
	}
	watched, err := idmatch.Expand(g.FailOn, ran, r.laterIDs()...)
	if err != nil {
		return nil, fmt.Errorf("%w: of the checks to fail on, which must have run, %w", ErrOptions, err)
	}
	waived, err := idmatch.Expand(g.Waive, append(ran, knownIDs(g.Baseline)...))
	if err != nil {
		return nil, fmt.Errorf("%w: of the checks to waive, %w", ErrOptions, err)
	}
	if err := g.appliesTo(r); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOptions, err)
	}

	missed, doubts := g.judgeScore(r)
	for _, s := range verdicts {
		switch {
		case waived[s.ID]:
		case s.doubtful() && (watched[s.ID] || g.Baseline != nil && s.Scored):
			doubts = append(doubts, s.ID)
		case watched[s.ID] && g.forbids(s.ID, s.Status) && !r.Site.has(s.ID, s.Status):
			missed = append(missed, Miss{Requirement: "FailOn", ID: s.ID, Message: fmt.Sprintf("%s is %s: %s", s.ID, s.Status, s.Message)})
		}
	}
	if r.Site != nil {
		maps.DeleteFunc(watched, func(id string, _ bool) bool { return waived[id] })
		siteMissed, siteDoubts := g.judgeSite(r.Site, watched)
		missed, doubts = append(missed, siteMissed...), append(doubts, siteDoubts...)
	}
	if g.Baseline != nil {
		diff := Compare(g.Baseline, r)
		for _, c := range diff.Regressions {
			if !waived[c.ID] {
				message := fmt.Sprintf("%s regressed (%s): %s", inGroup(c.ID, c.Group), cmp.Or(c.Detail, string(c.Old+" → "+c.New)), c.Message)
				missed = append(missed, Miss{"Baseline", c.ID, c.Group, strings.TrimSuffix(message, ": ")})
			}
		}
		for _, c := range diff.Inconclusive {
			if !waived[c.ID] && (c.New != check.Pass || slices.ContainsFunc(verdicts, func(s verdict) bool { return s.ID == c.ID && s.doubtful() })) {
				doubts = append(doubts, c.ID)
			}
		}
	}
	if len(doubts) > 0 {
		slices.Sort(doubts)
		return missed, fmt.Errorf("the gate is %w, since an outage, a limit or a broken check left %s open; the report says why", ErrInconclusive, prose.List(slices.Compact(doubts)))
	}
	return missed, nil
}

func (g Gate) appliesTo(r *Report) error {
	switch {
	case g.MinScore < 0 || g.MinScore > 100:
		return fmt.Errorf("the minimum score %d is not from 0 to 100", g.MinScore)
	case g.MinLevel < 0:
		return fmt.Errorf("the minimum level %d is negative", g.MinLevel)
	case g.MinLevel > 0 && r.Score.Level == nil && (r.Score.Partial || !r.Score.Inconclusive):
		return errors.New("a minimum level needs every scored check to run, and some were left out")
	case g.MinScore > 0 && r.Score.Overall == nil && !r.Score.Inconclusive:
		return errors.New("a minimum score needs a scored check that applies, and there was none")
	}
	return nil
}

func (g Gate) judgeScore(r *Report) (missed []Miss, doubts []string) {
	if g.MinScore == 0 && g.MinLevel == 0 {
		return nil, nil
	}
	if r.Score.Inconclusive {
		doubts = []string{"the score"}
		for _, result := range r.Checks {
			if result.Scored && (verdict{Result: result}).doubtful() {
				doubts = append(doubts, result.ID)
			}
		}
		return nil, doubts
	}
	if g.MinScore > 0 && *r.Score.Overall < g.MinScore {
		missed = append(missed, Miss{Requirement: "MinScore", Message: fmt.Sprintf("the score is %d, below the minimum of %d", *r.Score.Overall, g.MinScore)})
	}
	if g.MinLevel > 0 && *r.Score.Level < g.MinLevel {
		missed = append(missed, Miss{Requirement: "MinLevel", Message: fmt.Sprintf("the level is %d, below the minimum of %d", *r.Score.Level, g.MinLevel)})
	}
	return missed, nil
}

// judgeSite holds the findings to FailOn. Pages that were hidden may have had more.
func (g Gate) judgeSite(site *SiteReport, watched map[string]bool) (missed []Miss, doubts []string) {
	for _, f := range site.Findings {
		switch {
		case !watched[f.ID] || !g.forbids(f.ID, f.Status):
		case f.Inconclusive:
			doubts = append(doubts, f.ID)
		default:
			missed = append(missed, Miss{"FailOn", f.ID, f.Group, fmt.Sprintf("%s is %s: %s", inGroup(f.ID, f.Group), f.Status, f.Message)})
		}
	}
	judgesPages := g.Baseline != nil && g.Baseline.Site != nil || slices.ContainsFunc(site.Checks, func(id string) bool { return watched[id] })
	if site.Inconclusive && judgesPages && len(missed) == 0 {
		doubts = append(doubts, "some pages")
	}
	return missed, doubts
}

func (s *SiteReport) has(id string, status check.Status) bool {
	return s != nil && slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.ID == id && f.Status == status && !f.Inconclusive })
}

func inGroup(id, group string) string {
	if group == "" {
		return id
	}
	return id + " in " + group
}

func (g Gate) forbids(id string, status check.Status) bool {
	return status == check.Fail || status == check.Warn && g.forbidsWarning(id)
}

// forbidsWarning reports whether FailOn names a check outright that can do no
// worse than warn. Naming it would otherwise have no effect at all.
func (g Gate) forbidsWarning(id string) bool {
	if !slices.ContainsFunc(g.FailOn, func(named string) bool { return strings.EqualFold(strings.TrimSpace(named), id) }) {
		return false
	}
	return slices.ContainsFunc(Checks(), func(info check.Info) bool { return info.ID == id && !slices.Contains(info.Statuses, check.Fail) }) ||
		slices.ContainsFunc(indexai.Rules(), func(rule indexai.Rule) bool { return rule.ID == id && rule.Severity == indexai.Warn })
}

// knownIDs lists what may be waived although it did not run this time.
func knownIDs(baseline *Report) (ids []string) {
	for _, info := range Checks() {
		ids = append(ids, info.ID)
	}
	for _, rule := range indexai.Rules() {
		ids = append(ids, rule.ID)
	}
	if baseline != nil {
		for _, result := range baseline.Checks {
			ids = append(ids, result.ID)
		}
	}
	return ids
}
