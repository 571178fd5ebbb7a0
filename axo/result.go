package axo

import (
	"time"

	"github.com/readiness/readiness/llm"
)

// A Result is one evaluation, with all that is needed to grade it again. It
// survives a round trip through JSON, in which no list is null.
type Result struct {
	// SchemaVersion is 1. Later releases may add keys and values without changing it.
	SchemaVersion int `json:"schema_version"`
	// Service names the service on a leaderboard: its host without "www.", and the
	// root URL's path if it has one.
	Service     string    `json:"service"`
	EvaluatedAt time.Time `json:"evaluated_at"`
	// GradedAt differs from EvaluatedAt after [Regrade].
	GradedAt time.Time `json:"graded_at"`
	// Judge names the model that graded.
	Judge string `json:"judge"`

	// Score is the headline: the autonomous mode, over every model and seed. It is
	// nil if no attempt could be graded.
	Score *Score `json:"score"`
	// RegistrationScore is that of the registration mode. It is nil if that was not
	// run, or if none of its attempts could be graded.
	RegistrationScore *Score `json:"registration_score"`
	// Models gives both for each model.
	Models []ModelScore `json:"models"`
	// Partial means that an attempt is [NotRun], the Surface is partial, or a [Draft] has
	// no task for some dimension. The scores then
	// cover only what was graded, and should not be trusted by a gate.
	Partial bool `json:"partial"`
	// ReadOnly means that no task could write, so only reading was measured.
	ReadOnly bool `json:"read_only"`
	// Reused says what came from [Options.CacheDir], and is "" if nothing did.
	Reused Reuse `json:"reused"`

	// SelfRegistration is the Surface's, unless an agent got further by other means,
	// such as a call that issues keys.
	SelfRegistration SelfRegistration `json:"self_registration"`
	// Blockers lists all six, present or not.
	Blockers []Blocker `json:"blockers"`
	// Findings groups the failed attempts by category, the most frequent first. The
	// static ones are the Surface's.
	Findings []Finding `json:"findings"`
	// Narrative is the judge's write-up, or "" if it gave none.
	Narrative string `json:"narrative"`
	// Notes say what was left out, and warn of what may colour the score.
	Notes []string `json:"notes"`
	// Usage is what the result cost, over every call that contributed to it.
	Usage llm.Usage `json:"usage"`

	Surface Surface `json:"surface"`
	Plan    Plan    `json:"plan"`
	// Runs has one element for each model, seed and mode.
	Runs []Run `json:"runs"`
}

// A Reuse is how much of a stored result an evaluation took over.
type Reuse string

// The extents of reuse.
const (
	ReusedTasks    Reuse = "tasks"    // the surface is unchanged, so its tasks were run again
	ReusedAttempts Reuse = "attempts" // an unfinished run was resumed
	ReusedResult   Reuse = "result"   // the root page is unchanged, so nothing was run
)

// A Score is the outcome of one mode. Its figures go from 0 to 100, in tenths.
type Score struct {
	// Overall is the mean of the six dimensions, in which one with no graded attempt
	// counts as 0. It is at most 99 while a blocker is present.
	Overall float64 `json:"overall"`
	// PassRate is the plain share of graded attempts that passed.
	PassRate float64 `json:"pass_rate"`
	// Passed, Failed and NotRun count attempts.
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	NotRun int `json:"not_run"`
	// Dimensions lists all six.
	Dimensions []DimensionScore `json:"dimensions"`
}

// A DimensionScore is the pass rate of the tasks tagged with one dimension.
type DimensionScore struct {
	Dimension Dimension `json:"dimension"`
	Score     float64   `json:"score"`
	// Passed and Graded count attempts.
	Passed int `json:"passed"`
	Graded int `json:"graded"`
	// Low and High are the least and the best Score of any one seed.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A ModelScore is one model's share of a [Result].
type ModelScore struct {
	Model string `json:"model"`
	// Score and RegistrationScore are nil as in a Result.
	Score             *Score `json:"score"`
	RegistrationScore *Score `json:"registration_score"`
	// Usage is that of its attempts, without their grading.
	Usage llm.Usage `json:"usage"`
}

// A BlockerID names a [Blocker].
type BlockerID string

// The blockers, with the categories of failure that imply each.
const (
	BlockerHiddenState        BlockerID = "hidden_state"        // C1
	BlockerHumanAuth          BlockerID = "human_auth"          // D5 and D6
	BlockerTribalKnowledge    BlockerID = "tribal_knowledge"    // B1
	BlockerInconsistentTyping BlockerID = "inconsistent_typing" // B3
	BlockerDeadEndErrors      BlockerID = "dead_end_errors"     // E1
	BlockerSurfaceDrift       BlockerID = "surface_drift"       // D3
)

// A Blocker is one of the six faults that rule out a score of 100.
type Blocker struct {
	ID    BlockerID `json:"id"`
	Label string    `json:"label"`
	// Present means that a trace of either mode shows it.
	Present bool `json:"present"`
	// Tasks lists the ids of the tasks whose traces do.
	Tasks []string `json:"tasks"`
}

// A Plan is what the first model made of the surface.
type Plan struct {
	// Summary is one paragraph on what the service does.
	Summary string `json:"summary"`
	// Conventions are the rules that a newcomer could get wrong.
	Conventions []string `json:"conventions"`
	// Capabilities is the graph of calls.
	Capabilities []Capability `json:"capabilities"`
	// Entities were found in the live workspace, if there were credentials.
	Entities []Entity `json:"entities"`
	// Tasks is empty if the surface shows no call at all.
	Tasks []Task `json:"tasks"`
}

// A Capability is a call that the surface shows.
type Capability struct {
	// Call is "METHOD /path", "mcp tool", "mcp resource URI", "mcp prompt name" or
	// "cli program subcommand".
	Call        string `json:"call"`
	Description string `json:"description"`
	// Writes means that it is off limits without [Options.AllowWrites].
	Writes bool `json:"writes"`
	// Needs lists the calls whose output it takes.
	Needs []string `json:"needs"`
}

// An Entity is an object whose ID the service really returned.
type Entity struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Facts is what the model noted of it.
	Facts string `json:"facts"`
}

// A Task is one thing that a builder would want done.
type Task struct {
	// ID, such as "T01", is unique in its Plan.
	ID string `json:"id"`
	// Prompt is all that the agent is told, but for the root URL.
	Prompt string `json:"prompt"`
	// Rubric lists what the trace must show.
	Rubric     []string    `json:"rubric"`
	Dimensions []Dimension `json:"dimensions"`
	// Calls lists the capabilities that it needs.
	Calls []string `json:"calls"`
	// FewestCalls is how many calls it must take at the least, or 0 if that is not known.
	// See [RuleInefficient].
	FewestCalls int `json:"fewest_calls"`
	// Trap is the convention that it turns on, or "".
	Trap string `json:"trap"`
	// Friction is the URL of the hard-to-reach part that it needs, or "".
	Friction string `json:"friction"`
}
