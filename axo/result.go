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
	// RegistrationScore is that of the registration mode, or nil if that was not run.
	RegistrationScore *Score `json:"registration_score"`
	// Models gives both for each model.
	Models []ModelScore `json:"models"`
	// Partial means that an attempt is [NotRun] or the Surface is partial. The scores
	// then cover only what was graded, and should not be trusted by a gate.
	Partial bool `json:"partial"`
	// ReadOnly means that no task could write, so only reading was measured.
	ReadOnly bool `json:"read_only"`
	// Reused says what came from [Options.CacheDir]: "" for nothing, "tasks",
	// "attempts" for a run that was resumed, or "result" for all of it.
	Reused string `json:"reused"`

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
	// Notes say what was left out, and why.
	Notes []string `json:"notes"`
	// Usage is what the result cost, over every call that contributed to it.
	Usage llm.Usage `json:"usage"`

	Surface Surface `json:"surface"`
	Plan    Plan    `json:"plan"`
	// Runs has one element for each model, seed and mode.
	Runs []Run `json:"runs"`
}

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

// A Blocker is one of the six faults that rule out a score of 100.
type Blocker struct {
	// ID is "hidden_state", "human_auth", "tribal_knowledge", "inconsistent_typing",
	// "dead_end_errors" or "surface_drift".
	ID    string `json:"id"`
	Label string `json:"label"`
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
	// Call is "METHOD /path", "mcp tool" or "cli program subcommand".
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
	// Trap is the convention that it turns on, or "".
	Trap string `json:"trap"`
	// Friction is the URL of the hard-to-reach part that it needs, or "".
	Friction string `json:"friction"`
}

// A Mode says what an agent starts with.
type Mode string

// The modes. Both run the same tasks.
const (
	Autonomous   Mode = "autonomous"   // the caller's credentials
	Registration Mode = "registration" // none: it must get its own
)

// A Run is one model's attempts at every task, with one seed, in one mode.
type Run struct {
	Model string `json:"model"`
	Seed  int64  `json:"seed"`
	Mode  Mode   `json:"mode"`
	// Hash digests the surface, the model and the seed.
	Hash string `json:"hash"`
	// Attempts are in the order of the tasks.
	Attempts []Attempt `json:"attempts"`
}

// A Status is the verdict on an [Attempt].
type Status string

// The statuses.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// NotRun means that a model, the network or a limit of the whole evaluation
	// failed. It never counts against the service.
	NotRun Status = "not_run"
)

// An Attempt is one conversation about one task, and its verdict.
type Attempt struct {
	// Task is the task's ID.
	Task   string `json:"task"`
	Status Status `json:"status"`
	// Category is the one cause of a failure, and otherwise "".
	Category Category `json:"category"`
	Reason   string   `json:"reason"`
	// Rule is set if code failed the attempt, whatever a judge might say: "no_call",
	// "retried", "budget", "guessed_url" or "locked_out".
	Rule string `json:"rule"`
	// Blockers lists the ids of those that the judge saw in the trace.
	Blockers []string `json:"blockers"`

	// Steps is the trace, and Answer the agent's last words.
	Steps  []Step `json:"steps"`
	Answer string `json:"answer"`
	// End is "answered", or the budget that ran out: "steps", "tokens" or "time". It
	// is "" if the conversation broke off or never began.
	End string `json:"end"`
	// Usage is that of the conversation, without its grading.
	Usage llm.Usage `json:"usage"`
}

// A Step is one use of a tool, with every secret masked.
type Step struct {
	// Said is what the model wrote before it.
	Said string `json:"said"`
	// Tool is "read_page", "http_request", "mcp_list", "mcp_call", "run_command" or
	// "oauth_register", unless the model made one up.
	Tool string `json:"tool"`
	// Action is the HTTP method, the MCP tool or the subcommand.
	Action string `json:"action"`
	// Target is the URL or the program.
	Target string `json:"target"`
	// Input is the tool's arguments, as the model wrote them.
	Input string `json:"input"`
	// Outcome is "ok", "rejected" by the service, "refused" by the evaluation's own
	// rules, "invalid" for a misuse of the tool, or "failed" if no reply came.
	Outcome string `json:"outcome"`
	// Status is the HTTP status or the exit code, or 0.
	Status int `json:"status"`
	// Output is exactly what the model was shown.
	Output string `json:"output"`
	// Call means that it used the service, and did not just read about it.
	Call bool `json:"call"`
	// OwnCredential means that it carried a credential that the agent had obtained.
	OwnCredential bool `json:"own_credential"`
}
