package axo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
)

// A gradingCase is an attempt with all that is needed to grade it.
type gradingCase struct {
	Attempt
	root string
	task Task
	// registration is the state of self-registration if the agent began without
	// credentials, and otherwise "".
	registration RegistrationState
}

var excuseWords = map[Excuse]string{
	ExcuseToolLimit:  "It was lost to a limit of the evaluation's tools.",
	ExcuseFaultyTask: "Its task is faulty.",
	ExcuseNoTools:    "The model never used a tool; check that it and its server support tool calls.",
}

type ruling struct {
	Passed   *bool       `json:"passed"`
	Reason   string      `json:"reason"`
	Category Category    `json:"category"`
	Blockers []BlockerID `json:"blockers"`
	Excuse   Excuse      `json:"excuse"`
}

// grade gives the attempt its verdict. Code first fails what needs no judge, and no
// model can make that a pass. An error means that the judge gave no verdict.
func (c *gradingCase) grade(ctx context.Context, judge *ask.Asker) error {
	broken, certain := c.brokenRule()
	failed := broken.rule != ""
	if !certain {
		answer, err := ask.Answer(ctx, judge, ask.Question[ruling]{
			System: judgePrompt(), Input: c.forJudge(broken.reason),
			Check: func(r *ruling) []string { return r.check(failed) },
		})
		switch {
		case err == nil && answer.Excuse != "":
			c.Status, c.Excuse, c.Reason = NotRun, answer.Excuse, excuseWords[answer.Excuse]+" "+answer.Reason
			return nil
		case err == nil:
			failed, c.Blockers = failed || !*answer.Passed, answer.Blockers
			broken.category, broken.reason = answer.Category, strings.TrimSpace(broken.reason+" "+answer.Reason)
		// Without a judge, a broken rule still fails the attempt, in its likeliest category.
		case !failed || ctx.Err() != nil:
			return err
		}
	}
	c.Status, c.Rule, c.Reason = Pass, broken.rule, broken.reason
	if failed {
		c.Status, c.Category = Fail, broken.category
	}
	return nil
}

func (r *ruling) check(alreadyFailed bool) (faults []string) {
	r.Reason, r.Category = safetext.Excerpt(r.Reason, 600), Category(strings.ToUpper(strings.TrimSpace(string(r.Category))))
	if r.Passed == nil || r.Reason == "" {
		return []string{"passed and reason are both needed"}
	}
	failed := alreadyFailed || !*r.Passed
	if !failed || r.Excuse != ExcuseToolLimit && r.Excuse != ExcuseFaultyTask {
		r.Excuse = ""
	}
	if r.Category.Label() == "" && failed && r.Excuse == "" {
		faults = append(faults, "the attempt failed, so category must be exactly one id from the list")
	}
	named := r.Blockers
	r.Blockers = nil
	for _, blocker := range blockerKinds {
		if slices.Contains(named, blocker.id) {
			r.Blockers = append(r.Blockers, blocker.id)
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
A 404 that the task set out to see, as before creating or after deleting, is no error.
Code has already counted an efficient task's calls and bytes; fail it for neither.
AXO_SECRET_n and AXO_PASSWORD stand for real values, which the tools hide from you and the agent, and swap back in its calls.
If already_failed is given, the attempt cannot pass: only say why it came about.

A failure must not be charged to the service if the service had no part in it. Then, and only then, set excuse to one of:
tool_limit: the evaluation's own tools could not do what the service plainly offers. They refuse writes in a read-only evaluation
  and other hosts always, cannot show images or send binary files, keep no cookies, and answer no request from an MCP server.
faulty_task: the task or its rubric is wrong about the service, names something that does not exist, needs rights that the given
  credential lacks, or cannot be done within its own limits.

Reply with one JSON object:
{"passed": false, "reason": "one or two sentences that cite the trace", "category": "B1", "blockers": [], "excuse": ""}

For a failure, category is the one cause that came first:
`)
	for _, c := range categories {
		fmt.Fprintf(&b, "%s %s\n", c.id, c.label)
	}
	b.WriteString("\nPass or fail, blockers lists any of these that the trace plainly shows of the service:\n")
	for _, blocker := range blockerKinds {
		fmt.Fprintf(&b, "%s: %s\n", blocker.id, blocker.label)
	}
	return strings.TrimSpace(b.String())
}

// forJudge shows the judge all that the agent saw, or it could not tell reading from guessing.
func (c *gradingCase) forJudge(failure string) map[string]any {
	input := map[string]any{"root": c.root, "task": c.task, "steps": convert(c.Steps, newExhibit), "answer": c.Answer, "began_without_credentials": c.registration != ""}
	if failure != "" {
		input["already_failed"] = failure
	}
	return input
}
