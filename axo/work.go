package axo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/grade"
	"github.com/readiness/readiness/axo/internal/plan"
)

const noNarrative = "no narrative was written"

// Regrade judges the traces of a result again, with [Options.Judge] or else the
// first of [Options.Models], and returns a new Result. It makes no request to the
// service, stores nothing, and leaves r as it is.
//
// An attempt that the judge fails on is [NotRun]. The error is a [fetch.ErrOptions]
// or that of ctx.
func Regrade(ctx context.Context, r *Result, opts Options) (*Result, error) {
	opts, err := opts.withModels()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(r)
	var own *Result
	if err == nil {
		own, err = decodeResult(data)
	}
	if err != nil {
		return nil, optionError("the result to regrade %v", err)
	}
	own.Reused, own.Narrative = "", ""
	own.Notes = slices.DeleteFunc(own.Notes, func(note string) bool { return strings.HasPrefix(note, noNarrative) })
	for _, run := range own.Runs {
		for i, a := range run.Attempts {
			if a.End != "" {
				run.Attempts[i] = Attempt{Task: a.Task, Status: NotRun, Reason: "It was not graded.", Steps: a.Steps, Answer: a.Answer, End: a.End, Usage: a.Usage}
			}
		}
	}
	limited, cancel := context.WithTimeout(ctx, opts.Limits.Total)
	defer cancel()
	w := newWork(opts, func(text string) string { return text }, own)
	w.paidBefore = own.Usage
	return w.finish(ctx, limited, StageGrade)
}

// A work takes a result's attempts from not run to graded.
type work struct {
	opts       Options
	mask       func(string) string
	meter      *ask.Meter
	paidBefore llm.Usage
	visit      *visit // nil when regrading
	cache      cache

	mu     sync.Mutex // while attempts run
	result *Result
	done   int
}

func newWork(opts Options, mask func(string) string, r *Result) *work {
	r.Judge, r.GradedAt = opts.Judge.Name, opts.Now
	return &work{opts: opts, mask: mask, meter: &ask.Meter{Limit: opts.Budget.Tokens}, result: r}
}

func (w *work) asker(m Model, seed int64) *ask.Asker {
	return &ask.Asker{Model: m.LLM, Seed: seed, Meter: w.meter, Mask: w.mask}
}

func (w *work) begin(stage Stage) { w.opts.report(Event{Stage: stage, Usage: w.meter.Used()}) }

func (w *work) note(format string, args ...any) {
	if text := safetext.Excerpt(w.mask(fmt.Sprintf(format, args...)), 600); !slices.Contains(w.result.Notes, text) {
		w.result.Notes = append(w.result.Notes, text)
	}
}

func (w *work) total() {
	w.result.Usage = ask.Sum(w.paidBefore, w.meter.Used())
	w.result.tally()
}

// checkpoint stores the work so far as unfinished.
func (w *work) checkpoint() error {
	if w.cache == (cache{}) {
		return nil
	}
	w.total()
	w.result.Partial = true
	// Attempts are settled as they end, and others may be reading them now.
	head := *w.result
	head.Runs = nil
	settle(&head, w.mask)
	head.Runs = append(head.Runs, w.result.Runs...)
	return w.cache.store(&head)
}

// finish does what is left to do. caller is the caller's context, and ctx also
// ends at the time limit.
func (w *work) finish(caller, ctx context.Context, stage Stage) (*Result, error) {
	w.runAll(ctx, stage)
	if err := caller.Err(); err != nil {
		return nil, err
	}
	for _, model := range w.result.modelsWithoutTools() {
		w.note("%s never used a tool, so its failures say nothing of the service; check that the model and its server support tool calls", model)
	}
	w.total()
	w.narrate(ctx)
	if err := caller.Err(); err != nil {
		return nil, err
	}
	w.result.Usage = ask.Sum(w.paidBefore, w.meter.Used())
	settle(w.result, w.mask)
	if err := w.cache.store(w.result); err != nil {
		w.note("%v", err)
	}
	return w.result, nil
}

func (w *work) runAll(ctx context.Context, stage Stage) {
	type job struct {
		run     *Run
		attempt *Attempt
	}
	var jobs []job
	total := 0
	for i := range w.result.Runs {
		run := &w.result.Runs[i]
		total += len(run.Attempts)
		for j, a := range run.Attempts {
			if a.Status == NotRun && (a.End != "" || w.visit != nil) {
				jobs = append(jobs, job{run, &run.Attempts[j]})
			}
		}
	}
	w.done = total - len(jobs)
	w.opts.report(Event{Stage: stage, Done: w.done, Total: total, Usage: w.meter.Used()})
	// The judge's facts are copied now: a checkpoint rewrites the result's.
	root, state := w.result.Surface.FinalURL, w.result.Surface.SelfRegistration.State
	tasks := map[string]plan.Task{}
	for _, t := range w.result.Plan.Tasks {
		tasks[t.ID] = plan.Task{
			Prompt: t.Prompt, Rubric: slices.Clone(t.Rubric), Calls: slices.Clone(t.Calls), Trap: t.Trap, Friction: t.Friction,
			Dimensions: convert(t.Dimensions, func(d Dimension) string { return string(d) }),
		}
	}
	var group errgroup.Group
	group.SetLimit(w.opts.Parallel)
	for _, j := range jobs {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			c := grade.Case{Root: root, Task: tasks[j.attempt.Task]}
			if j.run.Mode == Registration {
				c.Registration = string(state)
			}
			ended := w.attempt(ctx, j.run, *j.attempt, c)
			w.record(j.attempt, ended, Event{Stage: stage, Total: total, Model: j.run.Model, Mode: j.run.Mode})
			return nil
		})
	}
	_ = group.Wait() // no job returns an error
}

// attempt has the conversation, unless it has been had, and grades it.
func (w *work) attempt(ctx context.Context, run *Run, a Attempt, c grade.Case) Attempt {
	if a.End == "" {
		model := w.opts.Models[slices.IndexFunc(w.opts.Models, func(m Model) bool { return m.Name == run.Model })]
		runner := w.asker(model, run.Seed)
		trace, err := agent.Run(ctx, runner, w.visit.environment(run.Mode), c.Task.Prompt)
		a.Steps, a.Answer, a.End = convert(trace.Steps, newStep), trace.Answer, Ending(trace.End)
		if a.Usage = runner.Used; err != nil {
			a.Reason = w.excuse("It could not be run", err)
			return a
		}
	}
	c.Trace = a.trace()
	verdict, err := grade.Grade(ctx, w.asker(w.opts.Judge, run.Seed), c)
	if err != nil {
		a.Reason = w.excuse("It could not be graded", err)
		return a
	}
	a.Status, a.Category, a.Reason, a.Rule = Fail, Category(verdict.Category), verdict.Reason, Rule(verdict.Rule)
	a.Blockers = convert(verdict.Blockers, func(id string) BlockerID { return BlockerID(id) })
	if verdict.Passed {
		a.Status = Pass
	}
	return a
}

func (w *work) excuse(what string, err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return what + ": time ran out."
	}
	return what + ": " + strings.TrimSuffix(safetext.Excerpt(w.mask(err.Error()), 400), ".") + "."
}

func (w *work) record(place *Attempt, ended Attempt, event Event) {
	ended.Steps = slices.Clone(ended.Steps)
	settle(&ended, w.mask)
	w.mu.Lock()
	defer w.mu.Unlock()
	*place = ended
	if err := w.checkpoint(); err != nil {
		w.note("%v", err)
	}
	w.done++
	event.Done, event.Attempt, event.Usage = w.done, &ended, w.meter.Used()
	w.opts.report(event)
}

// narrate adds the only part of the synthesis that needs a model.
func (w *work) narrate(ctx context.Context) {
	r := w.result
	if r.Score == nil || len(r.Plan.Tasks) == 0 {
		return
	}
	w.begin(StageSynthesize)
	story, err := grade.Narrate(ctx, w.asker(w.opts.Judge, w.opts.Seeds[0]), map[string]any{
		"service": r.Plan.Summary, "score": r.Score, "registration_score": r.RegistrationScore, "read_only": r.ReadOnly,
		"self_registration": r.SelfRegistration.State, "findings": r.Findings, "static_findings": r.Surface.Findings, "tasks": r.Plan.Tasks,
	})
	if err != nil {
		w.note(noNarrative+": %v", err)
	}
	r.Narrative = story.Narrative
	for i, f := range r.Findings {
		r.Findings[i].Advice = story.Advice[string(f.Category)]
	}
}
