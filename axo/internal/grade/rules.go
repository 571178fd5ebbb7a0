package grade

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/register"
	"github.com/readiness/readiness/axo/internal/taxonomy"
)

// The rules by which code fails an attempt.
const (
	NoCall     = "no_call"
	Retried    = "retried"
	Budget     = "budget"
	GuessedURL = "guessed_url"
	LockedOut  = "locked_out"
)

// byRule returns the failure that code can see, or the zero Verdict. Unless
// settled, the category is only the likeliest, and a judge should choose.
func byRule(c Case) (v Verdict, settled bool) {
	steps := c.Trace.Steps
	fail := func(rule, category, format string, args ...any) Verdict {
		return Verdict{Rule: rule, Category: category, Reason: safetext.Excerpt(fmt.Sprintf(format, args...), 400)}
	}
	switch {
	case c.Registration == register.NotSupported && lockedOut(steps):
		return fail(LockedOut, "D5", "The task needs a credential, and the service gave the agent no way to get one."), true
	case c.Registration == register.Partial && lockedOut(steps):
		return fail(LockedOut, "D6", "The task needs a credential, and the agent cannot get one without a person."), true
	}
	if c.Task.Friction != "" {
		if address := firstGuess(c.Root, c.Task.Prompt, steps); address != "" {
			return fail(GuessedURL, "A1", "The agent went to %s, to which nothing that it had seen leads.", address), true
		}
	}
	retried := c.retried()
	switch recoverable := slices.Contains(c.Task.Dimensions, taxonomy.Recoverable); {
	case recoverable && len(retried) > 1:
		return fail(Retried, "E1", "After the planned error, %s was rejected again and had to be retried.", name(retried[1])), false
	case !recoverable && len(retried) > 0:
		return fail(Retried, "B2", "%s was rejected and had to be retried.", name(retried[0])), false
	case c.Trace.End == agent.OutOfTokens:
		return fail(Budget, "F1", "The task's budget of tokens ran out."), false
	case c.Trace.End != agent.Answered:
		return fail(Budget, "F2", "The task's budget of %s ran out.", c.Trace.End), false
	case !slices.ContainsFunc(steps, func(s agent.Step) bool { return s.Call }):
		return fail(NoCall, "D1", "The agent made no programmatic call."), false
	}
	return Verdict{}, false
}

func name(s agent.Step) string {
	if s.Tool == agent.RunCommand {
		return s.Target + " " + s.Action
	}
	return s.Action + " " + s.Target
}

func isLocked(s agent.Step) bool {
	return s.Tool != agent.RunCommand && (s.Status == http.StatusUnauthorized || s.Status == http.StatusForbidden)
}

// lockedOut reports whether the agent never had a credential of its own, and the
// want of one is the last thing that its calls met.
func lockedOut(steps []agent.Step) bool {
	if slices.ContainsFunc(steps, func(s agent.Step) bool { return s.OwnCredential && s.Outcome == agent.OK }) {
		return false
	}
	called := slices.ContainsFunc(steps, func(s agent.Step) bool { return s.Call })
	for _, s := range slices.Backward(steps) {
		switch {
		case s.Call:
			return isLocked(s)
		case !called && (s.Tool == agent.Register && s.Outcome == agent.Rejected || s.Tool == agent.MCPList && isLocked(s)):
			return true
		}
	}
	return false
}

// retried lists the rejected calls that were tried again.
func (c Case) retried() []agent.Step {
	var retried []agent.Step
	// To a client without credentials, the first 401 is how OAuth says where to get some.
	mayKnock := c.Registration != ""
	for i, s := range c.Trace.Steps {
		switch {
		case !s.Call || s.Outcome != agent.Rejected:
		case mayKnock && isLocked(s) && !s.OwnCredential:
			mayKnock = false
		case slices.ContainsFunc(c.Trace.Steps[i+1:], func(later agent.Step) bool { return later.Call && retries(later, s) }):
			retried = append(retried, s)
		}
	}
	return retried
}

// retries reports whether a later call is another try at a rejected one.
func retries(later, rejected agent.Step) bool {
	isHTTP := func(s agent.Step) bool { return s.Tool == agent.HTTPRequest || s.Tool == agent.ReadPage }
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
