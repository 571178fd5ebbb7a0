package axo

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/axo/internal/agent"
)

var (
	aboutAbsence = regexp.MustCompile(`(?i)exist|\bgone\b|\b404\b|not found|no longer|no such|absent|missing|unless|already`)
	quotedValue  = regexp.MustCompile(`"([^"\\]+)"\s*[,\]}]`)
)

// retried lists the rejected calls that were corrected and sent again.
func (c *gradingCase) retried() []Step {
	calls := slices.DeleteFunc(slices.Clone(c.Steps), func(s Step) bool { return !s.Call })
	var retried []Step
	// To a client without credentials, the first 401 is how OAuth says where to get some.
	expects401 := c.registration != ""
	for i, s := range calls {
		corrects := func(later Step) bool {
			return retries(later, s) && !isRepeat(later, s) && !c.asksWhetherItExists(s, later)
		}
		switch {
		case s.Outcome != OutcomeRejected || isExpectedAbsence(calls, i):
		case expects401 && isLocked(s) && !s.OwnCredential:
			expects401 = false
		case slices.ContainsFunc(calls[i+1:], corrects):
			retried = append(retried, s)
		}
	}
	return retried
}

func (s Step) isHTTP() bool { return s.Tool == agent.HTTPRequest || s.Tool == agent.ReadPage }

func (s Step) isHTTPWrite() bool {
	return s.isHTTP() && s.Action != http.MethodGet && s.Action != http.MethodHead
}

func (s Step) isAbsence() bool {
	if s.isHTTP() {
		return s.Status == http.StatusNotFound || s.Status == http.StatusGone
	}
	return aboutAbsence.MatchString(s.Output)
}

// isExpectedAbsence spots a look for something before creating it, or after deleting it.
func isExpectedAbsence(calls []Step, i int) bool {
	look := calls[i]
	if !look.isHTTP() || !look.isAbsence() || look.isHTTPWrite() {
		return false
	}
	if i+1 < len(calls) && calls[i+1].isHTTPWrite() {
		return true
	}
	missing := segments(look.Target)
	return slices.ContainsFunc(calls[:i], func(earlier Step) bool {
		changed := segments(earlier.Target)
		isBelow := len(changed) <= len(missing) && slices.Equal(changed, missing[:len(changed)])
		isDeleted := earlier.Action == http.MethodDelete && (isBelow || changed[len(changed)-1] == missing[len(missing)-1])
		return earlier.Outcome == OutcomeOK && (isDeleted || slices.Equal(changed, missing))
	})
}

// asksWhetherItExists reports whether the task names what was absent, speaks of
// absence, and the later call is about something else. A recoverable task is left
// out: there the absent thing is the planned error, which must be counted.
func (c *gradingCase) asksWhetherItExists(look, later Step) bool {
	if !look.isAbsence() || slices.Contains(c.task.Dimensions, Recoverable) || !aboutAbsence.MatchString(c.task.Prompt+strings.Join(c.task.Rubric, " ")) {
		return false
	}
	mine, theirs := look.subjects(), later.subjects()
	return slices.ContainsFunc(mine, func(subject string) bool {
		named, _ := regexp.MatchString(`(?:^|[^\w-])`+regexp.QuoteMeta(subject)+`(?:$|[^\w-])`, c.task.Prompt)
		return named && len(mine) == len(theirs) && !slices.Contains(theirs, subject)
	})
}

// subjects lists the texts by which a call says what it is about.
func (s Step) subjects() []string {
	if s.isHTTP() {
		return segments(s.Target)
	}
	return convert(quotedValue.FindAllStringSubmatch(s.Input, -1), func(match []string) string { return match[1] })
}

// isRepeat reports whether a call is the rejected one unchanged, so that nothing was
// corrected: the agent was waiting, or had created what was missing, or had first used
// the tool that sends no credential.
func isRepeat(later, rejected Step) bool {
	if later.Action != rejected.Action || later.Target != rejected.Target {
		return false
	}
	if rejected.Tool == agent.ReadPage {
		return true
	}
	return !isLocked(rejected) && sentBy(later) == sentBy(rejected)
}

// sentBy returns what a step sent besides its method and address, however it was spaced.
func sentBy(s Step) string {
	var input struct{ Headers, Body, Arguments, Args any }
	if json.Unmarshal([]byte(s.Input), &input) != nil {
		return s.Input
	}
	data, _ := json.Marshal(input) // it was decoded from JSON
	return string(data)
}

// retries reports whether a later call is another try at a rejected one.
func retries(later, rejected Step) bool {
	if !later.isHTTP() || !rejected.isHTTP() {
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
