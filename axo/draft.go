package axo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/discover"
)

// A Draft is the tasks of an evaluation that has not been run. Its owner may change,
// add and drop tasks, and then give it to [Evaluate] as [Options.Draft].
type Draft struct {
	// SchemaVersion is 1.
	SchemaVersion int `json:"schema_version"`
	// Service is as in a [Result]. The Draft runs against no other.
	Service string `json:"service"`
	// SurfaceHash and TasksHash tell later whether the surface or the tasks have changed.
	SurfaceHash string `json:"surface_hash"`
	TasksHash   string `json:"tasks_hash"`
	// Attempts is how many the same Options would make: one for each task, model, seed
	// and mode.
	Attempts int `json:"attempts"`
	// EstimatedTokens is a rough figure for them and their grading, cached tokens included.
	EstimatedTokens int `json:"estimated_tokens"`
	// Usage is what writing the tasks cost.
	Usage llm.Usage `json:"usage"`
	Notes []string  `json:"notes"`
	Plan  Plan      `json:"plan"`
}

// Prepare does what [Evaluate] does until the tasks are written, and stops. It writes
// nothing to the service, whatever the Options allow, and stores nothing. If
// [Options.CacheDir] has tasks for the same surface, it returns those.
func Prepare(ctx context.Context, url string, opts Options) (*Draft, error) {
	e, stored, err := openEvaluation(ctx, url, opts)
	if err != nil {
		return nil, err
	}
	defer e.service.close()
	if err := e.survey(false); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if err := e.choosePlan(stored); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	r := e.result
	d := &Draft{
		SchemaVersion: schemaVersion, Service: r.Service, SurfaceHash: r.Surface.Hash,
		Usage: e.meter.Used(), Notes: slices.Concat(r.Notes, r.Surface.Notes), Plan: r.Plan,
	}
	runs := len(e.newRuns())
	for _, t := range r.Plan.Tasks {
		d.Attempts, d.EstimatedTokens = d.Attempts+runs, d.EstimatedTokens+runs*min(t.estimatedTokens(), e.opts.Budget.TaskTokens)
	}
	if d.EstimatedTokens > e.opts.Budget.Tokens {
		d.Notes = append(d.Notes, fmt.Sprintf("the estimate is above the budget of %d tokens, so the run may stop early", e.opts.Budget.Tokens))
	}
	sanitize(d, e.mask)
	d.TasksHash = hashTasks(d.Plan.Tasks)
	return d, nil
}

// estimatedTokens supposes three steps to reach the docs, and one of reading for each
// call. Every turn pays again for all before it, and the judge reads the whole once.
func (t Task) estimatedTokens() int {
	const opening, perStep = 1200, 600
	steps := 3 + 2*max(t.FewestCalls, len(t.Calls))
	return (steps+2)*opening + perStep*(steps*(steps+1)/2+steps)
}

func hashTasks(tasks []Task) string { return discover.Hash(fmt.Sprintf("%+v", tasks)) }

// adopt takes the plan from a draft, whose tasks a person may have edited.
func (e *evaluation) adopt(d *Draft) error {
	r, found := e.result, e.service.found
	r.Plan = d.Plan
	r.Plan.Capabilities, r.Plan.Entities = slices.Clone(d.Plan.Capabilities), slices.Clone(d.Plan.Entities)
	r.Plan.Conventions, r.Plan.Tasks = slices.Clone(d.Plan.Conventions), ownTasks(d.Plan.Tasks)
	var faults []string
	for _, t := range r.Plan.Tasks {
		for _, call := range t.Calls {
			switch shown, writes := findCall(found, call); {
			case !shown:
				faults = append(faults, fmt.Sprintf("task %s needs %s, which the surface does not show", t.ID, safetext.Quote(call)))
			case writes && !e.opts.AllowWrites:
				faults = append(faults, fmt.Sprintf("task %s needs %s, which writes, and writes are not allowed", t.ID, safetext.Quote(call)))
			}
		}
	}
	if d.SurfaceHash != found.Hash() {
		e.note("the surface has changed since the tasks were written")
	}
	if d.TasksHash != hashTasks(r.Plan.Tasks) {
		e.note("the tasks were edited, so the score cannot be compared with that of another service")
	}
	if missing := r.Plan.unprobed(); len(missing) > 0 {
		e.note("no task is tagged %s, which counts as 0; the result is therefore partial", strings.Join(missing, " or "))
	}
	return draftError(faults)
}

// unprobed lists the dimensions that a plan with tasks has none for.
func (p *Plan) unprobed() (missing []string) {
	for _, dimension := range dimensions {
		if len(p.Tasks) > 0 && !slices.ContainsFunc(p.Tasks, func(t Task) bool { return slices.Contains(t.Dimensions, dimension) }) {
			missing = append(missing, string(dimension))
		}
	}
	return missing
}

// ownTasks copies a draft's tasks in their usual spelling, with an id for each that has none.
func ownTasks(given []Task) []Task {
	tasks, next := slices.Clone(given), 0
	for i := range tasks {
		t := &tasks[i]
		t.respell()
		t.ID, t.Prompt, t.Friction = strings.TrimSpace(t.ID), strings.TrimSpace(t.Prompt), strings.TrimSpace(t.Friction)
		t.Rubric = slices.DeleteFunc(convert(t.Rubric, strings.TrimSpace), func(point string) bool { return point == "" })
		for t.ID == "" {
			if next++; !slices.ContainsFunc(given, func(other Task) bool { return other.ID == taskID(next) }) {
				t.ID = taskID(next)
			}
		}
	}
	return tasks
}

// check finds what is wrong with a draft without asking the service.
func (d *Draft) check() error {
	const mostTasks = maxTasks + maxTasks/4
	if n := len(d.Plan.Tasks); n == 0 || n > mostTasks {
		return optionError("the plan has %d tasks, and must have from 1 to %d", n, mostTasks)
	}
	var faults []string
	tasks := ownTasks(d.Plan.Tasks)
	for i, t := range tasks {
		own := t.faults()
		if slices.ContainsFunc(tasks[:i], func(earlier Task) bool { return earlier.ID == t.ID }) {
			own = append(own, "has the id of an earlier task")
		}
		for _, fault := range own {
			faults = append(faults, "task "+t.ID+" "+fault)
		}
	}
	return draftError(faults)
}

func draftError(faults []string) error {
	if len(faults) == 0 {
		return nil
	}
	return optionError("the plan cannot be run: %s", safetext.Terminal(safetext.Excerpt(strings.Join(faults, "; "), 1500)))
}
