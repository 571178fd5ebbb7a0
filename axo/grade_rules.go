package axo

import (
	"fmt"
	"slices"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/gateway"
)

// efficientBytes bounds one reply in an efficient task. It is about 25,000 tokens.
const efficientBytes = 100_000

// mostCalls returns how many calls an efficient task may take, or 0 if there is no bound.
func (t Task) mostCalls() int {
	if t.FewestCalls <= 0 || !slices.Contains(t.Dimensions, Efficient) {
		return 0
	}
	return 2*t.FewestCalls + 1
}

// A ruleBreach is a failure that code can see.
type ruleBreach struct {
	rule     Rule
	category Category
	reason   string
}

// brokenRule returns the first rule that the attempt broke, if any. Unless certain,
// the category is only the likeliest, and a judge should choose.
func (c *gradingCase) brokenRule() (_ ruleBreach, certain bool) {
	steps := c.Steps
	fail := func(rule Rule, category Category, format string, args ...any) ruleBreach {
		return ruleBreach{rule, category, safetext.Excerpt(fmt.Sprintf(format, args...), 400)}
	}
	switch {
	case c.registration == RegistrationNotSupported && lockedOut(steps):
		return fail(RuleLockedOut, "D5", "The task needs a credential, and the service gave the agent no way to get one."), true
	case c.registration == RegistrationPartial && lockedOut(steps):
		return fail(RuleLockedOut, "D6", "The task needs a credential, and the agent cannot get one without a person."), true
	}
	if c.task.Friction != "" {
		if address := firstGuess(c.root, c.task.Prompt, steps); address != "" {
			return fail(RuleGuessedURL, "A1", "The agent went to %s, to which nothing that it had seen leads.", address), true
		}
	}
	retried := c.retried()
	calls := slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return !s.Call })
	oversized := slices.IndexFunc(calls, func(s Step) bool { return s.Bytes > efficientBytes })
	switch recoverable := slices.Contains(c.task.Dimensions, Recoverable); {
	case recoverable && len(retried) > 1:
		return fail(RuleRetried, "E1", "After the planned error, %s was rejected again and had to be retried.", retried[1].name()), false
	case !recoverable && len(retried) > 0:
		return fail(RuleRetried, "B2", "%s was rejected and had to be retried.", retried[0].name()), false
	case c.End == EndOutOfTokens:
		return fail(RuleBudget, "F1", "The task's budget of tokens ran out."), false
	case c.End != EndAnswered:
		return fail(RuleBudget, "F2", "The task's budget of %s ran out.", c.End), false
	case len(calls) == 0:
		return fail(RuleNoCall, "D1", "The agent made no programmatic call."), false
	// Getting a credential takes calls that the task did not count.
	case c.task.mostCalls() > 0 && len(calls) > c.task.mostCalls() && c.registration == "":
		return fail(RuleInefficient, "F2", "It took %d calls, where %d would do and %d are allowed.", len(calls), c.task.FewestCalls, c.task.mostCalls()), false
	case slices.Contains(c.task.Dimensions, Efficient) && oversized >= 0:
		return fail(RuleInefficient, "F1", "%s returned %d bytes, and %d are allowed.", calls[oversized].name(), calls[oversized].Bytes, efficientBytes), false
	}
	return ruleBreach{}, false
}

func (s Step) name() string {
	if s.Tool == agent.RunCommand {
		return s.Target + " " + s.Action
	}
	return s.Action + " " + s.Target
}

func isLocked(s Step) bool {
	return s.Tool != agent.RunCommand && gateway.IsDenial(s.Status)
}

// lockedOut reports whether the agent never had a credential of its own, and its
// last call was denied for lack of one.
func lockedOut(steps []Step) bool {
	if slices.ContainsFunc(steps, func(s Step) bool { return s.OwnCredential && s.Outcome == OutcomeOK }) {
		return false
	}
	called := slices.ContainsFunc(steps, func(s Step) bool { return s.Call })
	for _, s := range slices.Backward(steps) {
		switch {
		case s.Call:
			return isLocked(s)
		case !called && (s.Tool == agent.Register && s.Outcome == OutcomeRejected || s.Tool == agent.MCPList && isLocked(s)):
			return true
		}
	}
	return false
}
