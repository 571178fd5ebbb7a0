package axo

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/readiness/readiness/internal/text/prose"
)

const maxCauses = 5

// numbered matches the counts and request ids by which one cause's errors differ.
var numbered = regexp.MustCompile(`\w*\d\w*`)

// A notRunCause is one cause of attempts that were not run.
type notRunCause struct {
	reason   string // the first attempt's
	attempts int
	varies   bool
}

// notRunNotes says why attempts were not run, commonest cause first.
func (r *Result) notRunNotes() []string {
	var causes []*notRunCause
	byShape := map[string]*notRunCause{}
	for _, a := range attemptsOf(r.Runs) {
		if a.isGraded() {
			continue
		}
		shape := numbered.ReplaceAllString(a.Reason, "0")
		cause := byShape[shape]
		if cause == nil {
			cause = &notRunCause{reason: a.Reason}
			byShape[shape], causes = cause, append(causes, cause)
		}
		cause.attempts++
		cause.varies = cause.varies || a.Reason != cause.reason
	}
	slices.SortStableFunc(causes, func(a, b *notRunCause) int { return cmp.Compare(b.attempts, a.attempts) })
	if len(causes) > maxCauses {
		rest := &notRunCause{reason: "The JSON result has their other reasons."}
		for _, cause := range causes[maxCauses-1:] {
			rest.attempts += cause.attempts
		}
		causes = append(causes[:maxCauses-1], rest)
	}
	return convert(causes, func(e *notRunCause) string {
		if e.varies {
			return prose.Count(e.attempts, "attempt") + " not run, for reasons like this. " + e.reason
		}
		return prose.Count(e.attempts, "attempt") + " not run. " + e.reason
	})
}

// excuseModelsWithoutTools takes out of the score each model that never took a step.
// A server that lacks tool calling gives such turns, and reports no error.
func (r *Result) excuseModelsWithoutTools() {
	stepped := map[string]bool{}
	for run, a := range attemptsOf(r.Runs) {
		stepped[run.Model] = stepped[run.Model] || len(a.Steps) > 0
	}
	for run, a := range attemptsOf(r.Runs) {
		if a.isGraded() && a.End == EndAnswered && !stepped[run.Model] {
			a.Status, a.Category, a.Rule, a.Blockers = NotRun, "", "", []BlockerID{}
			a.Excuse, a.Reason = ExcuseNoTools, excuseWords[ExcuseNoTools]
		}
	}
}
