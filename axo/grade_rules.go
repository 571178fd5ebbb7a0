package axo

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/gateway"
)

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
	switch recoverable := slices.Contains(c.task.Dimensions, Recoverable); {
	case recoverable && len(retried) > 1:
		return fail(RuleRetried, "E1", "After the planned error, %s was rejected again and had to be retried.", retried[1].name()), false
	case !recoverable && len(retried) > 0:
		return fail(RuleRetried, "B2", "%s was rejected and had to be retried.", retried[0].name()), false
	case c.End == EndOutOfTokens:
		return fail(RuleBudget, "F1", "The task's budget of tokens ran out."), false
	case c.End != EndAnswered:
		return fail(RuleBudget, "F2", "The task's budget of %s ran out.", c.End), false
	case !slices.ContainsFunc(steps, func(s Step) bool { return s.Call }):
		return fail(RuleNoCall, "D1", "The agent made no programmatic call."), false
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

// retried lists the rejected calls that were tried again.
func (c *gradingCase) retried() []Step {
	var retried []Step
	// To a client without credentials, the first 401 is how OAuth says where to get some.
	expects401 := c.registration != ""
	for i, s := range c.Steps {
		switch {
		case !s.Call || s.Outcome != OutcomeRejected:
		case expects401 && isLocked(s) && !s.OwnCredential:
			expects401 = false
		case slices.ContainsFunc(c.Steps[i+1:], func(later Step) bool { return later.Call && retries(later, s) }):
			retried = append(retried, s)
		}
	}
	return retried
}

// retries reports whether a later call is another try at a rejected one.
func retries(later, rejected Step) bool {
	isHTTP := func(s Step) bool { return s.Tool == agent.HTTPRequest || s.Tool == agent.ReadPage }
	if !isHTTP(later) || !isHTTP(rejected) {
		return later.Tool == rejected.Tool && later.Target == rejected.Target && later.Action == rejected.Action
	}
	a, b := segments(later.Target), segments(rejected.Target)
	if slices.Equal(a, b) {
		// After a 404, another method on the path is creating what was not there.
		return later.Action == rejected.Action || rejected.Status == http.StatusMethodNotAllowed
	}
	if later.Action != rejected.Action {
		return false
	}
	// The same call with one segment changed, or under another prefix.
	differing := 0
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			differing++
		}
	}
	sameEnd := a[len(a)-1] == b[len(b)-1]
	return len(a) == len(b) && differing == 1 && (rejected.Status == http.StatusNotFound || sameEnd || hasDigit(b[len(b)-1]) || hasDigit(a[len(a)-1])) ||
		rejected.Status == http.StatusNotFound && sameEnd
}

// segments returns a URL's host and the parts of its path. It is never empty.
func segments(address string) []string {
	u, err := url.Parse(address)
	if err != nil {
		return []string{address}
	}
	return append([]string{u.Host}, pathSegments(u.Path)...)
}

func pathSegments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
