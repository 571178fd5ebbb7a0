package axo

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/readiness/readiness/internal/text/prose"
)

const maxExcuses = 5

// numbered matches the counts and request ids by which one cause's errors differ.
var numbered = regexp.MustCompile(`\w*\d\w*`)

// An excuse is one cause of attempts that were not run.
type excuse struct {
	reason   string // the first attempt's
	attempts int
	varies   bool
}

// excuses says why attempts were not run, commonest cause first.
func (r *Result) excuses() []string {
	var causes []*excuse
	byShape := map[string]*excuse{}
	for _, run := range r.Runs {
		for _, a := range run.Attempts {
			if a.isGraded() {
				continue
			}
			shape := numbered.ReplaceAllString(a.Reason, "0")
			cause := byShape[shape]
			if cause == nil {
				cause = &excuse{reason: a.Reason}
				byShape[shape], causes = cause, append(causes, cause)
			}
			cause.attempts++
			cause.varies = cause.varies || a.Reason != cause.reason
		}
	}
	slices.SortStableFunc(causes, func(a, b *excuse) int { return cmp.Compare(b.attempts, a.attempts) })
	if len(causes) > maxExcuses {
		rest := &excuse{reason: "The JSON result has their other reasons."}
		for _, cause := range causes[maxExcuses-1:] {
			rest.attempts += cause.attempts
		}
		causes = append(causes[:maxExcuses-1], rest)
	}
	return convert(causes, func(e *excuse) string {
		if e.varies {
			return prose.Count(e.attempts, "attempt") + " not run, for reasons like this. " + e.reason
		}
		return prose.Count(e.attempts, "attempt") + " not run. " + e.reason
	})
}

// modelsWithoutTools lists the models that were graded and never took a step. A
// server that lacks tool calling gives such turns, and reports no error.
func (r *Result) modelsWithoutTools() []string {
	var models []string
	stepped := map[string]bool{}
	for _, run := range r.Runs {
		for _, a := range run.Attempts {
			stepped[run.Model] = stepped[run.Model] || len(a.Steps) > 0
			if a.isGraded() && a.End == EndAnswered && !slices.Contains(models, run.Model) {
				models = append(models, run.Model)
			}
		}
	}
	return slices.DeleteFunc(models, func(model string) bool { return stepped[model] })
}
