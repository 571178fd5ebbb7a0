package axo

import (
	"context"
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
	"github.com/readiness/readiness/axo/internal/cleanup"
)

// An evaluation takes a result's attempts from not run to graded.
type evaluation struct {
	opts       Options
	mask       func(string) string
	meter      *ask.Meter
	paidBefore llm.Usage
	service    *service // nil when regrading
	cache      cache

	mu     sync.Mutex // while attempts run
	result *Result
	done   int
}

func newEvaluation(opts Options, mask func(string) string, r *Result) *evaluation {
	r.Judge, r.GradedAt = opts.Judge.Name, opts.Now
	return &evaluation{opts: opts, mask: mask, meter: &ask.Meter{Limit: opts.Budget.Tokens}, result: r}
}

func (e *evaluation) asker(m Model, seed int64) *ask.Asker {
	return &ask.Asker{Model: m.LLM, Seed: seed, Meter: e.meter, Mask: e.mask}
}

func (e *evaluation) begin(stage Stage) { e.opts.report(Event{Stage: stage, Usage: e.meter.Used()}) }

func (e *evaluation) note(format string, args ...any) {
	if text := safetext.Excerpt(e.mask(fmt.Sprintf(format, args...)), 600); !slices.Contains(e.result.Notes, text) {
		e.result.Notes = append(e.result.Notes, text)
	}
}

func (e *evaluation) total() {
	e.result.Usage = ask.Sum(e.paidBefore, e.meter.Used())
	e.result.tally()
}

// checkpoint stores the work so far as unfinished.
func (e *evaluation) checkpoint() error {
	if e.cache == (cache{}) {
		return nil
	}
	e.total()
	e.result.Partial = true
	// Attempts are sanitized as they end, and others may be reading them now.
	head := *e.result
	head.Runs = nil
	sanitize(&head, e.mask)
	head.Runs = append(head.Runs, e.result.Runs...)
	return e.cache.store(&head)
}

// finish does what is left to do. caller is the caller's context, and ctx also
// ends at the time limit.
func (e *evaluation) finish(caller, ctx context.Context, stage Stage) (*Result, error) {
	e.runAll(ctx, stage)
	if err := caller.Err(); err != nil {
		return nil, err
	}
	e.result.excuseModelsWithoutTools()
	e.result.reconcileLockouts()
	if e.meter.Estimated() {
		e.note("a model's server reported no usage, so tokens were counted as four bytes each")
	}
	e.total()
	e.narrate(ctx)
	if err := caller.Err(); err != nil {
		return nil, err
	}
	e.result.Usage = ask.Sum(e.paidBefore, e.meter.Used())
	sanitize(e.result, e.mask)
	if err := e.cache.store(e.result); err != nil {
		e.note("%v", err)
	}
	return e.result, nil
}

func (e *evaluation) runAll(ctx context.Context, stage Stage) {
	type job struct {
		run     *Run
		attempt *Attempt
	}
	var jobs []job
	total := 0
	for run, a := range attemptsOf(e.result.Runs) {
		total++
		if a.Status == NotRun && (a.End != "" || e.service != nil) {
			jobs = append(jobs, job{run, a})
		}
	}
	e.done = total - len(jobs)
	e.opts.report(Event{Stage: stage, Done: e.done, Total: total, Usage: e.meter.Used()})
	// What the judge needs is copied now, since a checkpoint rewrites the result's.
	root, state := e.result.Surface.FinalURL, e.result.Surface.SelfRegistration.State
	tasks := map[string]Task{}
	for _, t := range e.result.Plan.Tasks {
		t.Rubric, t.Calls = slices.Clone(t.Rubric), slices.Clone(t.Calls)
		tasks[t.ID] = t
	}
	var group errgroup.Group
	group.SetLimit(e.opts.Parallel)
	for _, j := range jobs {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			c := gradingCase{root: root, task: tasks[j.attempt.Task], Attempt: *j.attempt}
			if j.run.Mode == Registration {
				c.registration = state
			}
			ended := e.attempt(ctx, j.run, c)
			e.record(j.attempt, ended, Event{Stage: stage, Total: total, Model: j.run.Model, Mode: j.run.Mode})
			return nil
		})
	}
	_ = group.Wait() // no job returns an error
}

// attempt has the conversation, unless it has been had, and grades it.
func (e *evaluation) attempt(ctx context.Context, run *Run, c gradingCase) Attempt {
	a := &c.Attempt
	// Judging an excused trace again would only excuse it again.
	if a.End == "" || a.Excuse != "" && e.service != nil {
		model := e.opts.Models[slices.IndexFunc(e.opts.Models, func(m Model) bool { return m.Name == run.Model })]
		runner := e.asker(model, run.Seed)
		trace, err := agent.Run(ctx, runner, e.service.environment(run.Mode), c.task.Prompt)
		a.Steps, a.Answer, a.End = convert(trace.Steps, newStep), trace.Answer, Ending(trace.End)
		left := slices.DeleteFunc(slices.Clone(a.Created), func(o Object) bool { return o.Removed })
		a.Excuse, a.Created = "", slices.Concat(left, convert(trace.Created, func(o cleanup.Object) Object { return Object(o) }))
		if a.Usage = runner.Used; err != nil {
			a.Reason = e.notRunReason("It could not be run", err)
			return *a
		}
	}
	if err := c.grade(ctx, e.asker(e.opts.Judge, run.Seed)); err != nil {
		a.Reason = e.notRunReason("It could not be graded", err)
	}
	return *a
}

func (e *evaluation) notRunReason(what string, err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return what + ": time ran out."
	}
	return what + ": " + strings.TrimSuffix(safetext.Excerpt(e.mask(err.Error()), 400), ".") + "."
}

func (e *evaluation) record(place *Attempt, ended Attempt, event Event) {
	ended.Steps = slices.Clone(ended.Steps)
	sanitize(&ended, e.mask)
	e.mu.Lock()
	defer e.mu.Unlock()
	*place = ended
	if err := e.checkpoint(); err != nil {
		e.note("%v", err)
	}
	e.done++
	event.Done, event.Attempt, event.Usage = e.done, &ended, e.meter.Used()
	e.opts.report(event)
}
