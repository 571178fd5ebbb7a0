package robots

import (
	"slices"
	"strings"

	"github.com/temoto/robotstxt"
)

// An Ambiguity is a line that leads some crawlers to another verdict on "/".
type Ambiguity struct {
	Agent  string // as given to Ambiguities; empty if the file is rejected as a whole
	Line   Line   // the cause
	Reason string // a sentence for people, without its full stop; its wording may change
}

// Ambiguities compares this package's verdict on "/" for each agent with that
// of github.com/temoto/robotstxt, which many Go crawlers use, and returns the
// differences in the order of agents. If that library rejects the file, the
// result is the first line that makes it do so. A file that is not
// [File.Recognized] has none.
//
// The cost is linear in the file's size. To keep it so, only 32 distinct rules
// of up to 64 bytes that could cover "/" are compared for each group.
func (f *File) Ambiguities(agents ...string) []Ambiguity {
	if !f.Recognized() {
		return nil
	}
	d := digestOf(f.body, agents)
	if d.rejection != "" {
		return []Ambiguity{{Line: f.line(d.rejected), Reason: "some crawlers reject the whole file because " + d.rejection}}
	}
	var found []Ambiguity
	for _, agent := range agents {
		ours, group := f.Decide(agent, "/"), d.groupFor(agent)
		if group.allowsRoot() == ours.Allowed {
			continue
		}
		verdict := "some crawlers take " + agent + ` to be allowed on "/", because they `
		if ours.Allowed {
			verdict = "some crawlers take " + agent + ` to be disallowed on "/", because they `
		}
		line, cause := f.explain(agent, ours, group)
		found = append(found, Ambiguity{agent, line, verdict + cause})
	}
	return found
}

// explain finds the line at which the two readings part.
func (f *File) explain(agent string, ours Decision, theirs *digestGroup) (Line, string) {
	applied := func(r digestRule) bool { return r.line == ours.Rule.Number }
	sameName := equalFold(theirs.name, productToken(ours.Group.Value))
	switch {
	case f.wide && !ours.Allowed:
		return ours.Rule, "cannot read a file saved as UTF-16"
	case !sameName && theirs.name != "" && theirs.name != "*" && !equalFold(theirs.name, agent):
		return f.line(theirs.line), "apply this group to every agent whose name starts with its name"
	case !sameName && ours.Group.Number > 0 && (theirs.name == "" || theirs.name == "*"):
		return ours.Group, "pass over a User-agent line that is not spelled exactly so, or that has no rules"
	case !sameName:
		return f.line(theirs.line), "find a User-agent record in this line, where the standard finds none"
	case ours.Rule.Number == 0 || slices.ContainsFunc(theirs.rules, applied):
		return f.explainRule(ours, theirs)
	case theirs.endedAt > ours.Group.Number && theirs.endedAt < ours.Rule.Number:
		return f.line(theirs.endedAt), "end the group at this line, so that the rules below it do not apply"
	}
	return ours.Rule, "do not apply this rule, as it or its User-agent line is written"
}

// explainRule is explain for two readers that chose the same group.
func (f *File) explainRule(ours Decision, theirs *digestGroup) (Line, string) {
	// The deciding rule is the last one whose arrival changes the verdict.
	for n := len(theirs.rules) - 1; n >= 0; n-- {
		if allowsRoot(theirs.rules[:n]) != ours.Allowed {
			continue
		}
		line := f.line(theirs.rules[n].line)
		switch k, _ := kindOf(line.Key); {
		case k != allow && k != disallow:
			return line, "read more than one record on a line"
		case line.Value != theirs.rules[n].value:
			return line, "end a path at its first space"
		case !isPattern(line.Value) || !matches(canonicalPattern(line.Value), "/"):
			return line, `read this rule as covering "/"`
		case ours.Rule.Number == 0:
			return line, "count this rule in another group than the standard does"
		}
		return line, "rank this rule first, where the standard takes the longest match and lets Allow win a tie"
	}
	if !allowsRoot([]digestRule{{value: ours.Rule.Value}}) {
		return ours.Rule, "rank this rule below an Allow, where the standard takes the longest match"
	}
	return ours.Rule, `do not read this rule as covering "/"`
}

// line returns the line with that number, whether or not it is a record.
func (f *File) line(number int) Line {
	for n, text := range numberedLines(strings.TrimPrefix(f.body, byteOrderMark)) {
		if n == number {
			line, _ := splitLine(n, strings.ToValidUTF8(text, "\uFFFD"))
			return line
		}
	}
	return Line{}
}

// allowsRoot asks the other library for its verdict on one group's rules.
func allowsRoot(rules []digestRule) bool {
	if !slices.ContainsFunc(rules, func(r digestRule) bool { return !r.allow }) {
		return true
	}
	if len(rules) == 1 && rules[0].value == "/" { // the usual block
		return false
	}
	text := append(make([]byte, 0, 64), "user-agent:*"...)
	for _, r := range rules {
		key := "\ndisallow:"
		if r.allow {
			key = "\nallow:"
		}
		text = append(append(text, key...), r.value...)
	}
	data, err := robotstxt.FromBytes(text)
	return err != nil || data.TestAgent("/", "")
}
