package grade

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/discover"
)

var writtenPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:https?://[^/\s"'<>]+)?(/[^\s"'\x60?#,;()\[\]\\]*)`)
})

// leads is what an agent has been shown so far.
type leads struct {
	texts []string
	paths [][]string
}

func (l *leads) add(text string) {
	text = strings.ReplaceAll(text, `\/`, "/")
	l.texts = append(l.texts, text)
	for _, match := range writtenPath().FindAllStringSubmatch(text, -1) {
		path := strings.TrimRight(match[1], ".:*")
		if !strings.Contains(path, "<") {
			path = strings.TrimRight(path, ">")
		}
		if unescaped, err := url.PathUnescape(path); err == nil {
			path = unescaped
		}
		l.paths = append(l.paths, pathSegments(path))
	}
}

func (l *leads) mention(text string) bool {
	return slices.ContainsFunc(l.texts, func(seen string) bool { return strings.Contains(seen, text) })
}

// firstGuess returns the first URL that the agent went to with nothing to lead
// it there, or "".
func firstGuess(root, task string, steps []agent.Step) string {
	var seen leads
	seen.add(root + " " + task)
	for _, step := range steps {
		u, err := url.Parse(step.Target)
		went := step.Outcome != agent.Refused && step.Outcome != agent.Invalid
		if err == nil && u.Host != "" && went && !seen.leadTo(u) {
			return step.Target
		}
		seen.add(step.Output)
	}
	return ""
}

// leadTo allows for what docs leave to the reader: joining a base URL to a path,
// and putting an id in the place of a parameter or of an example's id.
func (l *leads) leadTo(u *url.URL) bool {
	if !l.mention(u.Hostname()) {
		return false
	}
	wanted := pathSegments(u.Path)
	if len(wanted) == 0 || discover.IsWellKnown(u.Path) {
		return true
	}
	for split := range min(len(wanted), 8) {
		if (split == 0 || l.show(wanted[:split])) && l.show(wanted[split:]) {
			return true
		}
	}
	last := len(wanted) - 1
	return last > 0 && l.isID(wanted[last]) && l.show(wanted[:last])
}

func (l *leads) isID(segment string) bool { return hasDigit(segment) && l.mention(segment) }

func (l *leads) show(wanted []string) bool {
	return slices.ContainsFunc(l.paths, func(path []string) bool {
		anchored := false // a path of parameters alone would match anything
		return slices.EqualFunc(path, wanted, func(written, used string) bool {
			anchored = anchored || written == used
			return written == used || strings.ContainsAny(written[:1], "{:<$") || hasDigit(written) && l.isID(used)
		}) && anchored
	})
}
