package axo

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/probe"
)

// Evaluate scores the service at url, which is read by [fetch.ParseURL]. It needs
// [Options.Models], and can spend millions of tokens: see [Budget].
//
// With [Options.CacheDir] it does as little as it can. If the root page's outline
// is unchanged, it returns the stored result. If the surface is, it runs the stored
// tasks. After an interrupted or partial run, it does only what is left.
//
// A model or network failure during an attempt gives a partial Result. The error
// is one of those of [Inspect], or says why no tasks could be written or stored. It is
// a [fetch.ErrOptions], and nothing is stored, if the service refuses a credential or a
// model fails a short trial on a faultless sample service.
func Evaluate(ctx context.Context, url string, opts Options) (*Result, error) {
	e, stored, err := openEvaluation(ctx, url, opts)
	if err != nil {
		return nil, err
	}
	defer e.service.close()
	if stored != nil && !stored.Partial && stored.Surface.QuickHash == e.service.quickHash {
		stored.Reused = ReusedResult
		return stored, nil
	}
	if err := e.survey(e.opts.AllowRegistration); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if err := e.prepare(stored); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return e.finish(ctx, e.service.limited, StageRun)
}

// openEvaluation fetches the root URL, and finds the stored result if there is one. The
// caller closes the service.
func openEvaluation(ctx context.Context, url string, opts Options) (_ *evaluation, stored *Result, err error) {
	if len(opts.Models) == 0 {
		return nil, nil, optionError("no model is given; Inspect works without one")
	}
	if opts, err = opts.withModels(); err != nil {
		return nil, nil, err
	}
	s, err := connect(ctx, url, opts)
	if err != nil {
		return nil, nil, err
	}
	r := &Result{SchemaVersion: schemaVersion, Service: serviceName(s.gateway.Root()), EvaluatedAt: opts.Now, ReadOnly: !opts.AllowWrites}
	e := newEvaluation(opts, s.gateway.Secrets.Redact, r)
	e.service = s
	if opts.Draft != nil && opts.Draft.Service != r.Service {
		err = optionError("the plan is for the service %s, not %s", safetext.Terminal(safetext.Quote(opts.Draft.Service)), safetext.Quote(r.Service))
	} else {
		e.cache, err = openCache(s.gateway.Root(), opts)
	}
	if err != nil {
		s.close()
		return nil, nil, err
	}
	stored, r.Notes = e.cache.latest()
	return e, stored, nil
}

// survey finds the surface, and makes sure of the credentials, the draft and the models
// before anything is written to the service.
func (e *evaluation) survey(register bool) error {
	s := e.service
	if err := s.discover(min(e.opts.Limits.Total, 5*discoveryTime)); err != nil {
		return err
	}
	if s.found.Partial && len(s.found.Entries) == 0 {
		return fmt.Errorf("%w: %s", fetch.ErrUnreachable, safetext.Terminal(strings.Join(s.found.Notes, "; ")))
	}
	e.result.Notes = append(e.result.Notes, s.caveats()...)
	if e.opts.Draft != nil {
		if err := e.adopt(e.opts.Draft); err != nil {
			return err
		}
	}
	if len(s.found.Entries) > 0 {
		e.begin(StageCheck)
		if refusal := probe.Refusal(s.limited, s.gateway, s.found); refusal != "" {
			return credentialError(e.mask(refusal))
		}
		if err := e.tryModels(s.limited); err != nil {
			return err
		}
	}
	e.result.Surface = s.surface(register)
	return s.caller.Err()
}

func credentialError(refusal string) error {
	return optionError("the service refuses the credential: %s; check its value, its header and its rights", safetext.Terminal(refusal))
}

func serviceName(u *url.URL) string {
	name := weburl.Key(u.Hostname())
	if _, port, found := strings.Cut(strings.TrimPrefix(weburl.Authority(u), "["+u.Hostname()+"]"), ":"); found {
		name += ":" + port
	}
	return name + strings.TrimSuffix(u.EscapedPath(), "/")
}

// caveats lists the settings that may lower the score.
func (s *service) caveats() []string {
	var notes []string
	if !s.opts.AllowRegistration {
		notes = append(notes, "the registration mode was not run, since registering writes to the service and was not allowed")
	}
	for _, e := range s.found.Entries {
		address := e.URL
		if e.Spec != nil && len(e.Spec.Schemes) > 0 {
			address = e.Spec.Servers[0]
		} else if !e.Locked {
			continue
		}
		if u, err := url.Parse(address); err == nil && !s.gateway.HasCredential(u) {
			notes = append(notes, "no credential was given for "+weburl.Origin(u)+", which asks for one, so autonomous tasks there may fail for that alone")
		}
	}
	return slices.Compact(notes)
}

func (s *service) environment(mode Mode) agent.Env {
	budget := s.opts.Budget
	env := agent.Env{
		Gateway: s.gateway, Surface: s.found, Writes: s.opts.AllowWrites, Programs: s.opts.Programs, Shell: s.shell,
		Steps: budget.TaskSteps, Tokens: budget.TaskTokens, Time: budget.TaskTime,
	}
	if mode == Registration {
		env.Registrar = s.registrar
	} else {
		env.Credentials = len(s.opts.Credentials) > 0
	}
	return env
}

// choosePlan gives the result its tasks: the draft's, the stored ones or new ones.
func (e *evaluation) choosePlan(stored *Result) error {
	r := e.result
	switch {
	case e.opts.Draft != nil:
	case stored != nil && stored.Surface.Hash == r.Surface.Hash:
		r.Plan, r.Reused = stored.Plan, ReusedTasks
	default:
		if err := e.writePlan(e.service.limited); err != nil {
			return err
		}
		// The docs are on a host that we may not read, so a score of 0 would be our fault.
		if len(r.Plan.Tasks) == 0 && e.service.found.Elsewhere {
			return optionError("no call was found on the allowed hosts: %s", safetext.Terminal(strings.Join(r.Surface.Notes, "; ")))
		}
	}
	return nil
}

// prepare gives the result its tasks and runs, from the stored one if it can.
func (e *evaluation) prepare(stored *Result) error {
	if err := e.choosePlan(stored); err != nil {
		return err
	}
	r := e.result
	if stored != nil && stored.Partial && stored.Surface.Hash == r.Surface.Hash {
		r.Runs, r.Reused, e.paidBefore = stored.Runs, ReusedAttempts, stored.Usage
	}
	if fresh := e.newRuns(); !slices.EqualFunc(r.Runs, fresh, sameRun) {
		r.Runs = fresh
		sanitize(&r.Runs, e.mask)
	}
	return e.checkpoint()
}

func sameRun(a, b Run) bool {
	return a.Hash == b.Hash && a.Mode == b.Mode && a.Model == b.Model && slices.EqualFunc(a.Attempts, b.Attempts, func(x, y Attempt) bool { return x.Task == y.Task })
}

func (e *evaluation) newRuns() []Run {
	modes := []Mode{Autonomous}
	if e.opts.AllowRegistration {
		modes = append(modes, Registration)
	}
	var runs []Run
	for _, model := range e.opts.Models {
		for _, seed := range e.opts.Seeds {
			for _, mode := range modes {
				runs = append(runs, Run{
					Model: model.Name, Seed: seed, Mode: mode, Hash: discover.Hash(e.result.Surface.Hash, model.Name, strconv.FormatInt(seed, 10)),
					Attempts: convert(e.result.Plan.Tasks, func(t Task) Attempt { return Attempt{Task: t.ID, Status: NotRun, Reason: "It was not reached."} }),
				})
			}
		}
	}
	return runs
}

// writePlan runs the stages understand, ground and generate.
func (e *evaluation) writePlan(ctx context.Context) (err error) {
	found, planner := e.service.found, e.asker(e.opts.Models[0], e.opts.Seeds[0])
	if len(found.Entries) == 0 {
		return nil
	}
	e.begin(StageUnderstand)
	plan := &e.result.Plan
	if *plan, err = understand(ctx, planner, found); err != nil {
		return fmt.Errorf("understanding the service: %w", err)
	}
	if len(plan.Capabilities) == 0 {
		return nil
	}
	if len(plan.usable(e.opts.AllowWrites)) == 0 {
		return optionError("every call that the service offers may write, so it can be evaluated only with writes allowed")
	}
	if plan.Entities, err = e.ground(ctx, planner); err != nil {
		return err
	}
	e.begin(StageGenerate)
	request := taskRequest{surface: found, plan: plan, count: e.opts.Tasks, writes: e.opts.AllowWrites}
	if plan.Tasks, err = request.generate(ctx, planner); err != nil {
		return fmt.Errorf("writing the tasks: %w", err)
	}
	return nil
}
