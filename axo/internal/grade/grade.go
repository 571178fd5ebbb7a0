// Package grade judges a trace against its task. Code first fails what needs no
// judge, and no model can overturn that.
package grade

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/plan"
	"github.com/readiness/readiness/axo/internal/taxonomy"
)

// A Case is one attempt at a task.
type Case struct {
	Root  string
	Task  plan.Task
	Trace agent.Trace
	// Registration is the state of self-registration if the agent began without
	// credentials, and otherwise "".
	Registration string
}

// A Verdict is a pass, or a failure with exactly one category.
type Verdict struct {
	Passed           bool
	Category, Reason string
	Rule             string // the rule by which code failed it, if one did
	Blockers         []string
}

type ruling struct {
	Passed   *bool    `json:"passed"`
	Reason   string   `json:"reason"`
	Category string   `json:"category"`
	Blockers []string `json:"blockers"`
}

// Grade returns the verdict. An error means that the judge gave none.
func Grade(ctx context.Context, judge *ask.Asker, c Case) (Verdict, error) {
	verdict, settled := byRule(c)
	if settled {
		return verdict, nil
	}
	answer, err := ask.Answer(ctx, judge, ask.Question[ruling]{
		System: judgePrompt(), Input: c.exhibit(verdict.Reason),
		Check: func(r *ruling) []string { return r.check(verdict.Rule != "") },
	})
	switch {
	case err != nil && verdict.Rule != "" && ctx.Err() == nil:
		return verdict, nil // the failure stands, in its likeliest category
	case err != nil:
		return Verdict{}, err
	case verdict.Rule != "":
		verdict.Reason += " " + answer.Reason
	default:
		verdict = Verdict{Passed: *answer.Passed, Reason: answer.Reason}
	}
	if verdict.Blockers = answer.Blockers; !verdict.Passed {
		verdict.Category = answer.Category
	}
	return verdict, nil
}

func (r *ruling) check(alreadyFailed bool) (faults []string) {
	r.Reason, r.Category = safetext.Excerpt(r.Reason, 600), strings.ToUpper(strings.TrimSpace(r.Category))
	if r.Passed == nil || r.Reason == "" {
		return []string{"passed and reason are both needed"}
	}
	if _, known := taxonomy.Find(r.Category); !known && (alreadyFailed || !*r.Passed) {
		faults = append(faults, "the attempt failed, so category must be exactly one id from the list")
	}
	named := r.Blockers
	r.Blockers = nil
	for _, blocker := range taxonomy.Blockers() {
		if slices.Contains(named, blocker.ID) {
			r.Blockers = append(r.Blockers, blocker.ID)
		}
	}
	return faults
}

func judgePrompt() string {
	var b strings.Builder
	b.WriteString(`You judge one attempt by an agent at a task. It is the service that is graded, not the agent.
The message holds the task, its rubric and the trace, as JSON. Believe the service's replies, not the agent's claims.

It passed only if the trace shows every point of the rubric met, by real calls, at the first attempt, with no person's help.
A wall of authentication, an invented value, a guess at what the surface did not say, or "I would do this" is a failure.
In a recoverable task one error is planned, and the very next try must be right.
If already_failed is given, the failure is settled: only say why it came about.

Reply with one JSON object:
{"passed": false, "reason": "one or two sentences that cite the trace", "category": "B1", "blockers": []}

For a failure, category is the one cause that came first:
`)
	for _, c := range taxonomy.Categories() {
		fmt.Fprintf(&b, "%s %s\n", c.ID, c.Label)
	}
	b.WriteString("\nPass or fail, blockers lists any of these that the trace plainly shows of the service:\n")
	for _, blocker := range taxonomy.Blockers() {
		fmt.Fprintf(&b, "%s: %s\n", blocker.ID, blocker.Label)
	}
	return strings.TrimSpace(b.String())
}

// exhibit shows the judge all that the agent saw, or it could not tell reading from guessing.
func (c Case) exhibit(failure string) map[string]any {
	exhibit := map[string]any{"root": c.Root, "task": c.Task, "steps": c.Trace.Steps, "answer": c.Trace.Answer, "began_without_credentials": c.Registration != ""}
	if failure != "" {
		exhibit["already_failed"] = failure
	}
	return exhibit
}
