package axo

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

// seenText is what an agent has been shown so far.
type seenText struct {
	texts []string
	paths [][]string
}

func (s *seenText) add(text string) {
	text = strings.ReplaceAll(text, `\/`, "/")
	s.texts = append(s.texts, text)
	for _, match := range writtenPath().FindAllStringSubmatch(text, -1) {
		path := strings.TrimRight(match[1], ".:*")
		if !strings.Contains(path, "<") {
			path = strings.TrimRight(path, ">")
		}
		if unescaped, err := url.PathUnescape(path); err == nil {
			path = unescaped
		}
		s.paths = append(s.paths, pathSegments(path))
	}
}

func (s *seenText) mentions(text string) bool {
	return slices.ContainsFunc(s.texts, func(seen string) bool { return strings.Contains(seen, text) })
}

// firstGuess returns the first URL that the agent went to with nothing to lead
// it there, or "".
func firstGuess(root, task string, steps []Step) string {
	var seen seenText
	seen.add(root + " " + task)
	for _, step := range steps {
		u, err := url.Parse(step.Target)
		went := step.Outcome != OutcomeRefused && step.Outcome != OutcomeInvalid
		if err == nil && u.Host != "" && went && !seen.leadsTo(u) {
			return step.Target
		}
		if seen.add(step.Output); step.Tool == agent.ReadPage && step.Status != 0 {
			seen.add(step.Target)
		}
	}
	return ""
}

// leadsTo allows for what docs leave to the reader: joining a base URL to a path,
// and putting an id in the place of a parameter or of an example's id.
func (s *seenText) leadsTo(u *url.URL) bool {
	if !s.mentions(u.Hostname()) {
		return false
	}
	wanted := pathSegments(u.Path)
	if len(wanted) == 0 || discover.IsWellKnown(u.Path) {
		return true
	}
	for split := range min(len(wanted), 8) {
		if (split == 0 || s.showsPath(wanted[:split])) && s.showsPath(wanted[split:]) {
			return true
		}
	}
	last := len(wanted) - 1
	return last > 0 && s.isID(wanted[last]) && s.showsPath(wanted[:last])
}

func (s *seenText) isID(segment string) bool { return hasDigit(segment) && s.mentions(segment) }

func (s *seenText) showsPath(wanted []string) bool {
	return slices.ContainsFunc(s.paths, func(path []string) bool {
		anchored := false // a path of parameters alone would match anything
		return slices.EqualFunc(path, wanted, func(written, used string) bool {
			anchored = anchored || written == used
			return written == used || strings.ContainsAny(written[:1], "{:<$") || hasDigit(written) && s.isID(used)
		}) && anchored
	})
}
