package axo

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/internal/text/prose"
)

// blockedScore is the most that a service with a blocker can get.
const blockedScore = 99

// tally works out everything that follows from the verdicts.
func (r *Result) tally() {
	r.Blockers = convert(blockerKinds, r.blocker)
	r.Score, r.RegistrationScore = r.score(Autonomous, ""), r.score(Registration, "")
	r.Findings, r.SelfRegistration = r.findings(), r.selfRegistration()
	r.Models, r.Partial = nil, r.Surface.Partial || len(r.Plan.unprobed()) > 0
	for _, run := range r.Runs {
		i := slices.IndexFunc(r.Models, func(m ModelScore) bool { return m.Model == run.Model })
		if i < 0 {
			i = len(r.Models)
			r.Models = append(r.Models, ModelScore{Model: run.Model, Score: r.score(Autonomous, run.Model), RegistrationScore: r.score(Registration, run.Model)})
		}
		for _, a := range run.Attempts {
			r.Models[i].Usage = ask.Sum(r.Models[i].Usage, a.Usage)
			r.Partial = r.Partial || !a.isGraded()
		}
	}
}

func (a Attempt) isGraded() bool { return a.Status == Pass || a.Status == Fail }

func (r *Result) showsNoCall() bool { return len(r.Plan.Tasks) == 0 && !r.Surface.Partial }

// score covers one mode, and one model or, for "", all of them.
func (r *Result) score(mode Mode, model string) *Score {
	runs := slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return run.Mode != mode || model != "" && run.Model != model })
	var s Score
	for _, a := range attemptsOf(runs) {
		switch a.Status {
		case Pass:
			s.Passed++
		case Fail:
			s.Failed++
		default:
			s.NotRun++
		}
	}
	// With nothing graded there is no score, unless the service shows no call: that is a 0.
	if len(runs) == 0 || s.Passed+s.Failed == 0 && !r.showsNoCall() {
		return nil
	}
	var sum float64
	for _, name := range dimensions {
		d := r.dimension(name, runs)
		s.Dimensions, sum = append(s.Dimensions, d), sum+share(d.Passed, d.Graded)
	}
	s.Overall, s.PassRate = percent(sum/float64(len(s.Dimensions))), percent(share(s.Passed, s.Passed+s.Failed))
	if slices.ContainsFunc(r.Blockers, func(b Blocker) bool { return b.Present }) {
		s.Overall = min(s.Overall, blockedScore)
	}
	return &s
}

func (r *Result) dimension(name Dimension, runs []Run) DimensionScore {
	tagged := map[string]bool{}
	for _, t := range r.Plan.Tasks {
		tagged[t.ID] = slices.Contains(t.Dimensions, name)
	}
	d := DimensionScore{Dimension: name}
	passed, graded := map[int64]int{}, map[int64]int{}
	for run, a := range attemptsOf(runs) {
		if !tagged[a.Task] || !a.isGraded() {
			continue
		}
		d.Graded++
		if graded[run.Seed]++; a.Status == Pass {
			d.Passed++
			passed[run.Seed]++
		}
	}
	d.Score = percent(share(d.Passed, d.Graded))
	d.Low, d.High = d.Score, d.Score
	for seed, count := range graded {
		own := percent(share(passed[seed], count))
		d.Low, d.High = min(d.Low, own), max(d.High, own)
	}
	return d
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// percent rounds a share to tenths of a percent, halves up, but never up to 100.
func percent(share float64) float64 {
	const slack = 1e-9
	if share < 1-slack {
		share = min(share, 0.999)
	}
	return math.Floor(float64(share*1000)+0.5+slack) / 10
}

func (r *Result) blocker(kind blockerKind) Blocker {
	b := Blocker{ID: kind.id, Label: kind.label}
	for _, a := range attemptsOf(r.Runs) {
		if slices.Contains(a.Blockers, b.ID) || a.Status == Fail && slices.Contains(kind.categories, a.Category) {
			b.Tasks = append(b.Tasks, a.Task)
		}
	}
	slices.Sort(b.Tasks)
	b.Tasks, b.Present = slices.Compact(b.Tasks), len(b.Tasks) > 0
	return b
}

func (r *Result) findings() []Finding {
	var findings []Finding
	if r.showsNoCall() {
		findings = append(findings, newFinding("no-calls", "D1", "The surface shows no call, so there is no task to try.", 1, []string{r.Surface.FinalURL}))
	}
	for _, category := range Categories() {
		var evidence, docs []string
		for run, a := range attemptsOf(r.Runs) {
			if a.Status != Fail || a.Category != category {
				continue
			}
			evidence = append(evidence, fmt.Sprintf("%s (%s): %s", a.Task, run.Mode, a.Reason))
			if read, found := r.lastRead(a); found && !slices.Contains(docs, read.Target) {
				docs = append(docs, read.Target)
			}
		}
		if count := len(evidence); count > 0 {
			f := newFinding("failed-tasks", category, prose.Count(count, "attempt")+" failed for this reason.", count, evidence)
			f.Docs = docs
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Count, a.Count) })
	return findings
}

// lastRead returns the step in which an attempt last read a part of the surface.
func (r *Result) lastRead(a *Attempt) (Step, bool) {
	for _, s := range slices.Backward(a.Steps) {
		// A missing link belongs on the page before the guess.
		isRead := func(p Part) bool { return p.URL == s.Target && (a.Rule != RuleGuessedURL || p.Found != RouteGuess) }
		if !s.Call && s.Outcome == OutcomeOK && s.Target != "" && slices.ContainsFunc(r.Surface.Parts, isRead) {
			return s, true
		}
	}
	return Step{}, false
}
