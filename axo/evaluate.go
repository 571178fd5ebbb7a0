package axo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/plan"
)

// Evaluate scores the service at url, which is read by [fetch.ParseURL]. It needs
// [Options.Models], and can spend millions of tokens: see [Budget].
//
// With [Options.CacheDir] it does as little as it can. If the root page's outline
// is unchanged, it returns the stored result. If the surface is, it runs the stored
// tasks. After an interrupted or partial run, it does only what is left.
//
// A model or network failure during an attempt gives a partial Result. The error
// is one of those of [Inspect], or says why no tasks could be written or stored.
func Evaluate(ctx context.Context, url string, opts Options) (*Result, error) {
	if len(opts.Models) == 0 {
		return nil, optionError("no model is given; Inspect works without one")
	}
	opts, err := opts.withModels()
	if err != nil {
		return nil, err
	}
	v, err := arrive(ctx, url, opts)
	if err != nil {
		return nil, err
	}
	defer v.leave()
	shelf, err := openCache(v.gateway.Root(), opts)
	if err != nil {
		return nil, err
	}
	stored, notes := shelf.latest()
	if stored != nil && !stored.Partial && stored.Surface.QuickHash == v.quickHash {
		stored.Reused = ReusedResult
		return stored, nil
	}
	surface, err := v.inspect(min(opts.Limits.Total, 5*discoveryTime))
	if err != nil {
		return nil, err
	}
	if surface.Partial && len(surface.Parts) == 0 {
		return nil, fmt.Errorf("%w: %s", fetch.ErrUnreachable, safetext.Terminal(strings.Join(surface.Notes, "; ")))
	}
	w := newWork(opts, v.gateway.Secrets.Redact, &Result{
		SchemaVersion: schemaVersion, Service: serviceName(v.gateway.Root()), EvaluatedAt: opts.Now,
		ReadOnly: !opts.AllowWrites, Surface: surface, Notes: slices.Concat(notes, v.caveats()),
	})
	w.visit, w.cache = v, shelf
	if err := w.prepare(stored); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return w.finish(ctx, v.limited, StageRun)
}

func serviceName(u *url.URL) string {
	name := weburl.Key(u.Hostname())
	if _, port, found := strings.Cut(strings.TrimPrefix(weburl.Authority(u), "["+u.Hostname()+"]"), ":"); found {
		name += ":" + port
	}
	return name + strings.TrimSuffix(u.EscapedPath(), "/")
}

// caveats warns of settings that will colour the score.
func (v *visit) caveats() []string {
	var notes []string
	if !v.opts.AllowRegistration {
		notes = append(notes, "the registration mode was not run, since registering writes to the service and was not allowed")
	}
	for _, e := range v.found.Entries {
		address := e.URL
		if e.Spec != nil && len(e.Spec.Schemes) > 0 {
			address = e.Spec.Servers[0]
		} else if !e.Locked {
			continue
		}
		if u, err := url.Parse(address); err == nil && !v.gateway.HasCredential(u) {
			notes = append(notes, "no credential was given for "+weburl.Origin(u)+", which asks for one, so autonomous tasks there may fail for that alone")
		}
	}
	return slices.Compact(notes)
}

func (v *visit) environment(mode Mode) agent.Env {
	budget := v.opts.Budget
	env := agent.Env{
		Gateway: v.gateway, Surface: v.found, Writes: v.opts.AllowWrites, Programs: v.opts.Programs, Shell: v.shell,
		Steps: budget.TaskSteps, Tokens: budget.TaskTokens, Time: budget.TaskTime,
	}
	if mode == Registration {
		env.Registrar = v.registrar
	} else {
		env.Credentials = len(v.opts.Credentials) > 0
	}
	return env
}

// prepare gives the result its tasks and runs, from the stored one if it can.
func (w *work) prepare(stored *Result) error {
	r := w.result
	switch {
	case stored == nil || stored.Surface.Hash != r.Surface.Hash:
		if err := w.writePlan(w.visit.limited); err != nil {
			return err
		}
		// A 0 would be the doing of our own scope.
		if len(r.Plan.Tasks) == 0 && w.visit.found.Elsewhere {
			return optionError("no call was found on the allowed hosts: %s", safetext.Terminal(strings.Join(r.Surface.Notes, "; ")))
		}
	case stored.Partial:
		r.Plan, r.Runs, r.Reused, w.paidBefore = stored.Plan, stored.Runs, ReusedAttempts, stored.Usage
	default:
		r.Plan, r.Reused = stored.Plan, ReusedTasks
	}
	if fresh := w.newRuns(); !slices.EqualFunc(r.Runs, fresh, sameRun) {
		r.Runs = fresh
		settle(&r.Runs, w.mask)
	}
	return w.checkpoint()
}

func sameRun(a, b Run) bool {
	return a.Hash == b.Hash && a.Mode == b.Mode && a.Model == b.Model && slices.EqualFunc(a.Attempts, b.Attempts, func(x, y Attempt) bool { return x.Task == y.Task })
}

func (w *work) newRuns() []Run {
	modes := []Mode{Autonomous}
	if w.opts.AllowRegistration {
		modes = append(modes, Registration)
	}
	var runs []Run
	for _, model := range w.opts.Models {
		for _, seed := range w.opts.Seeds {
			for _, mode := range modes {
				runs = append(runs, Run{
					Model: model.Name, Seed: seed, Mode: mode, Hash: discover.Hash(w.result.Surface.Hash, model.Name, strconv.FormatInt(seed, 10)),
					Attempts: convert(w.result.Plan.Tasks, func(t Task) Attempt { return Attempt{Task: t.ID, Status: NotRun, Reason: "It was not reached."} }),
				})
			}
		}
	}
	return runs
}

// writePlan runs the stages understand, ground and generate.
func (w *work) writePlan(ctx context.Context) error {
	found, planner := w.visit.found, w.asker(w.opts.Models[0], w.opts.Seeds[0])
	if len(found.Entries) == 0 {
		return nil
	}
	w.begin(StageUnderstand)
	understood, err := plan.Understand(ctx, planner, found)
	if err != nil {
		return fmt.Errorf("understanding the service: %w", err)
	}
	order := plan.Order{Surface: found, Understanding: understood, Count: w.opts.Tasks, Writes: w.opts.AllowWrites}
	var tasks []plan.Task
	if len(understood.Capabilities) > 0 {
		if len(understood.Usable(order.Writes)) == 0 {
			return optionError("every call that the service offers may write, so it can be evaluated only with writes allowed")
		}
		order.Entities = w.ground(ctx, planner, understood)
		w.begin(StageGenerate)
		if tasks, err = plan.Generate(ctx, planner, order); err != nil {
			return fmt.Errorf("writing the tasks: %w", err)
		}
	}
	w.result.Plan = Plan{
		Summary: understood.Summary, Conventions: understood.Conventions,
		Capabilities: convert(understood.Capabilities, func(c plan.Capability) Capability { return Capability(c) }),
		Entities:     convert(order.Entities, func(e plan.Entity) Entity { return Entity(e) }),
	}
	for i, t := range tasks {
		w.result.Plan.Tasks = append(w.result.Plan.Tasks, Task{
			ID: fmt.Sprintf("T%02d", i+1), Prompt: t.Prompt, Rubric: t.Rubric, Calls: t.Calls, Trap: t.Trap, Friction: t.Friction,
			Dimensions: convert(t.Dimensions, func(d string) Dimension { return Dimension(d) }),
		})
	}
	return nil
}

// ground may fail without harm: tasks then have the agent look objects up.
func (w *work) ground(ctx context.Context, planner *ask.Asker, understood plan.Understanding) []plan.Entity {
	if len(w.opts.Credentials) == 0 {
		return nil
	}
	w.begin(StageGround)
	entities, err := plan.Ground(ctx, planner, w.visit.environment(Autonomous), understood)
	if err != nil && !errors.Is(err, context.Canceled) {
		w.note("the tasks name no live objects: %v", err)
	}
	return entities
}
