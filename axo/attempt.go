package axo

import (
	"iter"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/llm"
)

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
	// failed, or that the attempt has an [Excuse]. It never counts against the service.
	NotRun Status = "not_run"
)

// A Rule is a ground on which code fails an [Attempt], whatever a judge might say.
type Rule string

// The rules.
const (
	RuleNoCall     Rule = "no_call"     // it made no programmatic call
	RuleRetried    Rule = "retried"     // it corrected a rejected call and sent it again
	RuleBudget     Rule = "budget"      // it ran out of steps, tokens or time
	RuleGuessedURL Rule = "guessed_url" // it went to a URL that nothing led to
	RuleLockedOut  Rule = "locked_out"  // it needed a credential, and could get none
	// RuleInefficient is for an efficient task: it made more than twice [Task.FewestCalls]
	// and one, or got a reply of more than 100,000 bytes.
	RuleInefficient Rule = "inefficient"
)

// An Excuse is why an [Attempt] that did not succeed is not charged to the service.
type Excuse string

// The excuses. The judge gives the first two.
const (
	ExcuseToolLimit  Excuse = "tool_limit"  // the evaluation's tools cannot do what was needed
	ExcuseFaultyTask Excuse = "faulty_task" // the task or its rubric is wrong
	ExcuseNoTools    Excuse = "no_tools"    // its model used no tool in any attempt
)

// An Ending says why the conversation of an [Attempt] stopped.
type Ending string

// The endings.
const (
	EndAnswered    Ending = "answered"
	EndOutOfSteps  Ending = "steps"  // at [Budget.TaskSteps]
	EndOutOfTokens Ending = "tokens" // at [Budget.TaskTokens]
	EndOutOfTime   Ending = "time"   // at [Budget.TaskTime]
)

// An Attempt is one conversation about one task, and its verdict.
type Attempt struct {
	// Task is the task's ID.
	Task   string `json:"task"`
	Status Status `json:"status"`
	// Category is the one cause of a failure, and otherwise "".
	Category Category `json:"category"`
	// Reason explains the Status, [NotRun] included.
	Reason string `json:"reason"`
	// Rule is the one that failed the attempt, or "".
	Rule Rule `json:"rule"`
	// Excuse is "" unless it is the cause of [NotRun].
	Excuse Excuse `json:"excuse"`
	// Blockers lists those that the judge saw in the trace.
	Blockers []BlockerID `json:"blockers"`

	// Steps is the trace, and Answer the agent's last words.
	Steps  []Step `json:"steps"`
	Answer string `json:"answer"`
	// End is "" if the conversation broke off or never began.
	End Ending `json:"end"`
	// Usage is that of the conversation, without its grading.
	Usage llm.Usage `json:"usage"`
	// Created lists what its calls made in the service.
	Created []Object `json:"created"`
}

// An Object is something that an attempt created. It is removed when the attempt
// ends, if the service offers a call that is sure to delete just that.
type Object struct {
	// Call is the method and URL, or "mcp tool", that made it.
	Call string `json:"call"`
	// Name holds its id and name as the reply gave them, or is "".
	Name    string `json:"name"`
	Removed bool   `json:"removed"`
	// Obstacle says why it was not removed.
	Obstacle string `json:"obstacle"`
}

// An Outcome is what came of a [Step].
type Outcome string

// The outcomes.
const (
	OutcomeOK       Outcome = "ok"
	OutcomeRejected Outcome = "rejected" // by the service
	OutcomeRefused  Outcome = "refused"  // by the evaluation's own rules
	OutcomeInvalid  Outcome = "invalid"  // the model misused the tool
	OutcomeFailed   Outcome = "failed"   // no reply came
)

// A Step is one use of a tool, with every secret masked.
type Step struct {
	// Said is what the model wrote before it.
	Said string `json:"said"`
	// Tool is "read_page", "http_request", "read_reply", "mcp_list", "mcp_call", "mcp_get",
	// "run_command" or "oauth_register", unless the model made one up.
	Tool string `json:"tool"`
	// Action is the HTTP method, the MCP tool, resource or prompt, or the subcommand.
	Action string `json:"action"`
	// Target is the URL or the program.
	Target string `json:"target"`
	// Input is the tool's arguments, as the model wrote them.
	Input   string  `json:"input"`
	Outcome Outcome `json:"outcome"`
	// Status is the HTTP status or the exit code, or 0.
	Status int `json:"status"`
	// Output is exactly what the model was shown.
	Output string `json:"output"`
	// Bytes is the size of a call's whole reply, of which Output may hold a part.
	Bytes int `json:"bytes"`
	// Call means that it used the service, and did not just read about it.
	Call bool `json:"call"`
	// OwnCredential means that it carried a credential that the agent had obtained.
	OwnCredential bool `json:"own_credential"`
}

func newStep(s agent.Step) Step {
	return Step{
		Said: s.Said, Tool: s.Tool, Action: s.Action, Target: s.Target, Input: s.Input,
		Outcome: Outcome(s.Outcome), Status: s.Status, Output: s.Output, Bytes: s.Bytes, Call: s.Call, OwnCredential: s.OwnCredential,
	}
}

// attemptsOf yields every attempt of the runs, each with its run.
func attemptsOf(runs []Run) iter.Seq2[*Run, *Attempt] {
	return func(yield func(*Run, *Attempt) bool) {
		for i := range runs {
			for j := range runs[i].Attempts {
				if !yield(&runs[i], &runs[i].Attempts[j]) {
					return
				}
			}
		}
	}
}
