package axo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/layout"
)

func (r *Result) outline(d layout.Document) {
	d.Heading(1, "Agent experience of "+r.Service)
	r.outlineScores(d)
	d.Paragraph(r.Narrative)
	r.SelfRegistration.outline(d)
	var blockers []string
	for _, b := range r.Blockers {
		if b.Present {
			blockers = append(blockers, b.Label+": "+strings.Join(b.Tasks, ", "))
		}
	}
	if len(blockers) > 0 {
		d.Heading(2, "What rules out 100")
		d.List(blockers...)
	}
	if len(r.Findings) > 0 {
		d.Heading(2, "Why tasks failed")
		outlineFindings(d, r.Findings)
	}
	if len(r.Plan.Tasks) > 0 {
		d.Heading(2, "Tasks")
		d.Table([]string{"Task", "Autonomous", "Registration", "Prompt"}, convert(r.Plan.Tasks, func(t Task) []string {
			return []string{t.ID, r.verdicts(t.ID, Autonomous), r.verdicts(t.ID, Registration), safetext.Excerpt(t.Prompt, 64)}
		}))
	}
	r.outlineCreated(d)
	if findings := r.staticFindings(); len(findings) > 0 {
		d.Heading(2, "Static findings")
		outlineFindings(d, findings)
	}
	outlineNotes(d, slices.Concat(r.notRunNotes(), r.Notes, r.Surface.Notes))
	if page, ok := d.(*layout.HTML); ok {
		r.outlineTraces(page)
	}
}

func (r *Result) outlineCreated(d layout.Document) {
	var left, removed []string
	for _, a := range attemptsOf(r.Runs) {
		for _, o := range a.Created {
			if o.Removed {
				removed = append(removed, a.Task+": "+o.words())
			} else {
				left = append(left, a.Task+": "+o.words())
			}
		}
	}
	if len(left)+len(removed) > 0 {
		d.Heading(2, fmt.Sprintf("What the run created: %d left behind, %d removed", len(left), len(removed)))
		d.List(left...)
		d.LongList(removed, len(removed))
	}
}

func (o Object) words() string {
	made := o.Call
	if o.Name != "" {
		made += " (" + o.Name + ")"
	}
	if o.Removed {
		return made + ": removed"
	}
	return made + ": left behind, since " + o.Obstacle
}

func (s *Score) words() string {
	if s == nil {
		return "none"
	}
	return tenths(s.Overall)
}

func (r *Result) outlineScores(d layout.Document) {
	headline := "No AXO score: no attempt could be graded."
	if s := r.Score; s != nil {
		headline = fmt.Sprintf("AXO score %s of 100. %d of %s passed (%s%%).", s.words(), s.Passed, prose.Count(s.Passed+s.Failed, "attempt"), tenths(s.PassRate))
	}
	if r.RegistrationScore != nil {
		headline += " Starting with no credentials: " + r.RegistrationScore.words() + "."
	}
	d.Paragraph(headline)
	var facts []string
	if r.Partial {
		facts = append(facts, "Partial: not everything could be run, and the scores cover only what was. See the notes.")
	}
	if r.ReadOnly {
		facts = append(facts, "Read-only: no task could write, so only reading was measured.")
	}
	if slices.Contains(r.Notes, lenient) {
		facts = append(facts, "The judge proved lenient. See the notes.")
	}
	if reuse := reuseInWords(r.Reused); reuse != "" {
		facts = append(facts, reuse)
	}
	d.List(append(facts, fmt.Sprintf("Evaluated on %s, judged by %s. %d tokens: %d in, %d out, %d cached.", r.EvaluatedAt.Format(time.DateOnly),
		r.Judge, ask.Tokens(r.Usage), r.Usage.Input+r.Usage.CacheWrite, r.Usage.Output, r.Usage.CacheRead))...)
	if r.Score != nil {
		r.outlineDimensions(d)
	}
	d.Table([]string{"Model", "Autonomous", "Registration", "Tokens"}, convert(r.Models, func(m ModelScore) []string {
		return []string{m.Model, m.Score.words(), m.RegistrationScore.words(), strconv.Itoa(ask.Tokens(m.Usage))}
	}))
}

func reuseInWords(reused Reuse) string {
	switch reused {
	case ReusedResult:
		return "This is the stored result: the root page has not changed. Force a run to measure again."
	case ReusedTasks:
		return "The surface has not changed, so the stored tasks were run again."
	case ReusedAttempts:
		return "An unfinished run was resumed."
	}
	return ""
}

func (r *Result) outlineDimensions(d layout.Document) {
	header := []string{"Dimension", "Score", "Passed"}
	seeded := slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Seed != r.Runs[0].Seed })
	if seeded {
		header = append(header, "Range of seeds")
	}
	d.Table(header, convert(r.Score.Dimensions, func(s DimensionScore) []string {
		row := []string{string(s.Dimension), tenths(s.Score), fmt.Sprintf("%d of %d", s.Passed, s.Graded), tenths(s.Low) + " to " + tenths(s.High)}
		return row[:len(header)]
	}))
}

// verdicts sums up every attempt at a task in one mode.
func (r *Result) verdicts(task string, mode Mode) string {
	var words []string
	for run, a := range attemptsOf(r.Runs) {
		if a.Task == task && run.Mode == mode {
			words = append(words, strings.TrimSpace(spaced(a.Status)+" "+string(a.Category)))
		}
	}
	if len(words) == 0 {
		return "-"
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), ", ")
}
