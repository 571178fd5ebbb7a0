package axo

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/llm"
)

// Options configure [Inspect], [Prepare], [Evaluate] and [Regrade]; each ignores what
// it has no use for. The zero value inspects a public service safely.
type Options struct {
	// Fetcher makes every exchange with the service, MCP and OAuth included. Nil
	// means the guarded [fetch.HTTP].
	Fetcher fetch.Fetcher
	// UserAgent is [fetch.DefaultUserAgent] if empty.
	UserAgent string
	// Header goes with every request to the root URL's origin, in both modes, as to
	// pass a staging gate. Its values are masked like those of Credentials.
	Header http.Header
	// Limits bound each request. Total bounds the whole call, and here defaults to
	// two minutes for Inspect and four hours for the others.
	Limits fetch.Limits
	// Logger gets a debug record for each exchange. Nil logs nothing.
	Logger *slog.Logger
	// Now dates the result. Zero means the clock.
	Now time.Time
	// Progress is told of each stage and each finished attempt. Calls to it never
	// overlap.
	Progress func(Event)

	// AllowHosts lists hosts outside the service's registrable domain that may be
	// reached too, as "docs.example" or "docs.example:8443". The Fetcher's address
	// guard still applies.
	AllowHosts []string
	// Credentials are added to the agent's calls in the autonomous mode, and are
	// used to list the tools of an MCP server that demands one.
	Credentials []Credential
	// AllowWrites lets tasks create, change and delete things in the service, so
	// use a workspace that you can spare. It implies AllowRegistration. Without it
	// only GET, HEAD and MCP tools marked read-only are used.
	AllowWrites bool
	// AllowRegistration consents to registering OAuth clients with the service, at
	// most two a call. Without it self-registration is judged from metadata alone,
	// and the registration mode is not run.
	AllowRegistration bool
	// Programs names the service's command-line tools, which need a Sandbox.
	Programs []string
	// Sandbox is the only place where Programs run.
	Sandbox Sandbox

	// Models each try every task. The first also writes the tasks. Evaluate needs
	// at least one.
	Models []Model
	// Judge grades the traces and writes the narrative. Zero means the first model.
	Judge Model
	// Seeds each give one run of every task by every model, and several give a
	// range for each dimension. Empty means one run, with no seed.
	Seeds []int64
	// Tasks is about how many to write, from 6 to 100. Default 20.
	Tasks int
	// Draft, if not nil, gives the tasks, and none is written. See [Prepare].
	Draft *Draft
	// Parallel is how many attempts run at once. Default 4, or 1 with AllowWrites,
	// where one task could disturb another.
	Parallel int
	// Budget bounds what an evaluation may cost.
	Budget Budget

	// CacheDir is the folder in which Evaluate keeps results, reuses them and
	// resumes from them. Empty stores nothing. Two evaluations of one service with
	// the same settings should not share it at the same time.
	CacheDir string
	// Force ignores what CacheDir holds. The new result is still stored.
	Force bool
}

// A Model is a language model and the name that results give it.
type Model struct {
	// Name, such as "provider/name", is also part of the cache's key.
	Name string
	LLM  llm.Model
}

// A Credential is a header that authenticates the agent. It never reaches a
// model, a sandbox, a trace or a stored file.
type Credential struct {
	// Origin, such as "https://api.example.com", is the only one that gets it.
	// Empty means the root URL's.
	Origin string
	// Header is "Authorization" if empty.
	Header string
	// Value is the header's whole value, such as "Bearer …". The secret in it must
	// have six characters or more, so that it can be found and masked.
	Value string
}

// A Budget bounds an evaluation. A zero field takes its default, and none may be
// negative. Tokens count input, output and cached ones alike, and a turn that has
// begun is finished. Where a server reports no usage, four bytes count as a token.
type Budget struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// Pages bounds the pages read by following links. Default 40.
	Pages int
	// TaskSteps bounds the tool calls of one attempt, which may page through long replies
	// as often again. Default 25.
	TaskSteps int
	// TaskTokens bounds the tokens of one attempt. Default 500,000.
	TaskTokens int
	// TaskTime bounds one attempt. Default 10 minutes.
	TaskTime time.Duration
	// Tokens bounds one call of Evaluate or Regrade. What is left undone is
	// [NotRun], and can be resumed. Default 10,000,000.
	Tokens int
}

const (
	discoveryTime  = 2 * time.Minute
	evaluationTime = 4 * time.Hour
	maxTasks       = 100
)

func optionError(format string, args ...any) error {
	return fmt.Errorf("%w: %s", fetch.ErrOptions, fmt.Sprintf(format, args...))
}

// withDefaults checks what every call needs.
func (o Options) withDefaults(total time.Duration) (Options, error) {
	b := &o.Budget
	switch {
	case min(b.Pages, b.TaskSteps, b.TaskTokens, b.Tokens, o.Parallel) < 0 || min(b.TaskTime, o.Limits.Total) < 0:
		return o, optionError("a budget, a time limit or the number of parallel attempts is negative; zero takes the default")
	case o.Tasks != 0 && (o.Tasks < minTasks || o.Tasks > maxTasks):
		return o, optionError("the number of tasks is %d; give one from %d to %d", o.Tasks, minTasks, maxTasks)
	case len(o.Programs) > 0 && o.Sandbox == nil:
		return o, optionError("programs run only in a sandbox, and none is given")
	case slices.ContainsFunc(o.Programs, func(name string) bool { return name == "" || strings.HasPrefix(name, "-") }):
		return o, optionError("a program's name is empty or starts with a dash")
	}
	*b = Budget{
		Pages: cmp.Or(b.Pages, 40), TaskSteps: cmp.Or(b.TaskSteps, 25), TaskTokens: cmp.Or(b.TaskTokens, 500_000),
		TaskTime: cmp.Or(b.TaskTime, 10*time.Minute), Tokens: cmp.Or(b.Tokens, 10_000_000),
	}
	if o.AllowWrites {
		o.AllowRegistration, o.Parallel = true, cmp.Or(o.Parallel, 1)
	}
	o.Tasks, o.Parallel, o.Limits.Total = cmp.Or(o.Tasks, 20), cmp.Or(o.Parallel, 4), cmp.Or(o.Limits.Total, total)
	if len(o.Seeds) == 0 {
		o.Seeds = []int64{0}
	}
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	o.Now = o.Now.UTC().Truncate(time.Second)
	return o, nil
}

// withModels also checks what a call that uses models needs.
func (o Options) withModels() (Options, error) {
	if o.Judge.Name == "" && o.Judge.LLM == nil {
		if len(o.Models) == 0 {
			return o, optionError("no model is given; Inspect works without one")
		}
		o.Judge = o.Models[0]
	}
	for i, m := range append(slices.Clone(o.Models), o.Judge) {
		if m.Name == "" || m.LLM == nil {
			return o, optionError("a model needs both a Name and an LLM")
		}
		if i < len(o.Models) && slices.ContainsFunc(o.Models[:i], func(earlier Model) bool { return earlier.Name == m.Name }) {
			return o, optionError("the model %s is given twice", safetext.Quote(m.Name))
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(o.Seeds)))) < len(o.Seeds) {
		return o, optionError("a seed is given twice")
	}
	if o.Draft != nil {
		if err := o.Draft.check(); err != nil {
			return o, err
		}
	}
	return o.withDefaults(evaluationTime)
}
