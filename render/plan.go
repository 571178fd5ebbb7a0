package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/score"
)

// A step is a fix in the plan.
type step struct {
	entry
	// Note says what else must pass once this does.
	Note string
	// Reaches names the level that is gained with this step, if one is.
	Reaches string
	// Overall is the score after this step and those before it, if that is known.
	Overall *int

	urgent bool // an agent is shut out or misled
}

// findSteps takes the report's plan. A report of the first release has none, only the
// fewest fixes for the next level.
func (a *audit) findSteps() {
	known := make(map[string]entry, len(a.entries))
	for _, e := range a.entries {
		known[e.ID] = e
	}
	level := a.Score.Level
	for _, planned := range a.plannedSteps() {
		s := step{entry: known[planned.ID], Note: planned.Note, Overall: planned.Overall, urgent: planned.Harm == "blocked" || planned.Harm == "untrue"}
		if _, judgedEmptyPage := evidence.NoHomepage(s.Evidence); judgedEmptyPage {
			a.Steps = nil // they would be advice about a page that nobody saw
			return
		}
		if rises := level != nil && planned.Level != nil && *planned.Level > *level; rises {
			level, s.Reaches = planned.Level, a.levelTitle(*planned.Level)
		}
		s.ID = planned.ID
		if a.toldByFindings(s.entry) {
			s.anchor = a.Pages.firstFault(s.ID).anchor
		}
		a.Steps = append(a.Steps, s)
	}
}

func (a *audit) plannedSteps() (steps []readiness.Step) {
	next := a.Score.Next
	if a.Plan != nil {
		return a.Plan.Steps
	}
	if next == nil || len(next.Fixes) == 0 {
		return nil
	}
	for _, id := range next.Fixes {
		steps = append(steps, readiness.Step{ID: id})
	}
	steps[len(steps)-1].Level, steps[len(steps)-1].Overall = &next.Level, &next.Overall
	return steps
}

// levelTitle words a level, with its name if the report has that.
func (a *audit) levelTitle(level int) string {
	name := ""
	if next := a.Score.Next; next != nil && next.Level == level {
		name = " (" + next.Name + ")"
	} else if a.Plan != nil && figure(a.Plan.Level) == figure(&level) {
		name = " (" + a.Plan.LevelName + ")"
	}
	return fmt.Sprint("Level ", level, name)
}

// firstSteps returns those up to the next level, or all if none reaches one.
func (a *audit) firstSteps() []step {
	if i := slices.IndexFunc(a.Steps, func(s step) bool { return s.Reaches != "" }); i >= 0 {
		return a.Steps[:i+1]
	}
	return a.Steps
}

func fixes(n int) string { return prose.Thousands(n) + prose.Plural(n, " fix", " fixes") }

// Goal words what the first steps achieve. There must be some.
func (a *audit) Goal() string {
	first := a.firstSteps()
	last, goal := first[len(first)-1], fixes(len(first))
	if len(first) < len(a.Steps) {
		goal = "the first " + strings.TrimPrefix(goal, "1 ")
	}
	if last.Reaches != "" {
		goal += prose.Plural(len(first), " reaches ", " reach ") + last.Reaches
	}
	switch {
	case a.Score.Inconclusive:
		return goal + ", as far as could be seen"
	case last.Overall != nil:
		return goal + ", for a score of " + figure(last.Overall)
	}
	return goal
}

// Promise says what the whole plan achieves, or is empty if Goal has said it.
func (a *audit) Promise() string {
	if a.Plan == nil || a.Plan.Overall == nil || len(a.firstSteps()) == len(a.Steps) {
		return ""
	}
	return "All " + fixes(len(a.Steps)) + " of the plan give " + scoreAndLevel(score.Score{Overall: a.Plan.Overall, Level: a.Plan.Level, LevelName: a.Plan.LevelName}) + "."
}

// Barrier says which level only irrelevant checks keep the site from, if any.
func (a *audit) Barrier() string {
	if a.Plan == nil || a.Plan.Barrier == nil {
		return ""
	}
	return a.Plan.Barrier.Message
}

const onePasteNote = "all the JSON-LD that the fixes ask for"

// OnePaste returns the plan's merged JSON-LD, if there is any.
func (a *audit) OnePaste() string {
	if a.Plan == nil || a.NoHomepage() {
		return ""
	}
	return a.Plan.JSONLD
}

// Todo returns every fault that is certain and relevant, once, in the order in which to
// fix them: the plan's urgent steps, failures across the site, the rest of the plan, and
// then the others. Each has the site's findings for its check.
func (a *audit) Todo() []entry {
	var urgent, planned, siteFailures, siteWarnings []entry
	for _, s := range a.Steps {
		// The site's findings have an order of their own, which weighs the pages concerned.
		if s.Critical || s.urgent && !a.toldByFindings(s.entry) {
			urgent = append(urgent, s.entry)
		} else {
			planned = append(planned, s.entry)
		}
	}
	if a.Pages != nil {
		siteWarnings = a.Pages.Faults.Attention
		siteFailures = slices.DeleteFunc(slices.Clone(siteWarnings), func(e entry) bool { return e.Status != check.Fail })
	}
	order := slices.Concat(urgent, siteFailures, planned, a.Truth.Attention, a.Scored.Attention, siteWarnings,
		a.Sitewide.Attention, a.Sight.Attention, a.Unscored.Attention, a.Protocols.Attention, a.Actions.Attention, a.Criteria.Attention)
	faults := map[string]entry{}
	for _, e := range a.overAllPages() {
		if e.Open() && !e.Inconclusive && !e.irrelevant() {
			faults[e.ID] = e
		}
	}
	var todo []entry
	for _, e := range order {
		if fault, pending := faults[e.ID]; pending {
			todo = append(todo, fault)
			delete(faults, e.ID)
		}
	}
	return todo
}
