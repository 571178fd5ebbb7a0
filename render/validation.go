package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/prose"
)

// A validation is an index-ai report arranged for reading.
type validation struct {
	*indexai.Report
	Rules   group
	Caveats []caveat

	entries []entry // the findings, then the rules that were met
	// denied holds the levels that a failure rules out.
	denied map[indexai.Level]bool
}

func newValidation(r *indexai.Report) *validation {
	v := &validation{Report: r, denied: map[indexai.Level]bool{}}
	rules := map[string]indexai.Rule{}
	for _, rule := range indexai.Rules() {
		rules[rule.ID] = rule
	}
	origin, listed := originOf(r.URL), map[string]bool{}
	for _, f := range r.Findings {
		e := entry{family: indexAI, origin: origin}
		e.ID, e.Title, e.Result.Result = f.ID, rules[f.ID].Title, findingResult(f)
		if f.Count > 1 {
			e.Worth = prose.Count(f.Count, "place")
		}
		if f.Severity == indexai.Fail {
			v.denied[rules[f.ID].Denies] = true
		}
		v.entries, listed[f.ID] = append(v.entries, e), true
	}
	for _, id := range r.Evaluated {
		if !listed[id] {
			e := entry{family: indexAI}
			e.ID, e.Title, e.Status = id, rules[id].Title, check.Pass
			v.entries, listed[id] = append(v.entries, e), true
		}
	}
	for _, e := range v.entries {
		v.Rules.add(e)
	}
	if r.Inconclusive {
		v.Caveats = append(v.Caveats, caveat{"Inconclusive", "An outage or a limit kept something from being judged, so the site may deserve better.", causes(v.entries, indexAI)})
	}
	if r.Partial {
		v.Caveats = append(v.Caveats, caveat{Label: "Partial", Text: "Some rules were left out of this validation."})
	}
	return v
}

func findingResult(f indexai.Finding) check.Result {
	result := check.Result{Status: check.Status(f.Severity), Inconclusive: f.Inconclusive, Message: f.Message, Fix: f.Fix}
	for i, in := range f.Instances {
		var said []string
		for _, part := range []fact{{"node", in.Node}, {"found", in.Found}, {"expected", in.Expected}} {
			// A finding's message describes its first instance.
			if part.Value != "" && i > 0 {
				said = append(said, part.Name+" "+part.Value)
			}
		}
		result.Evidence = append(result.Evidence, check.Evidence{URL: in.URL, Line: in.Line, Pointer: in.Pointer, Note: strings.Join(said, "; ")})
	}
	if more := f.Count - len(f.Instances); more > 0 && len(f.Instances) > 0 {
		result.Evidence = append(result.Evidence, check.Evidence{Note: fmt.Sprintf("and %d more", more)})
	}
	return result
}

// The rules that a site can fail without having taken up index-ai.
const (
	ruleManifest = "IAI-L1-01"
	ruleRobots   = "IAI-L1-02"
)

// Absence is the one line that an audit gives a site that does not use index-ai.
func (v *validation) Absence() string {
	switch {
	case v.Inconclusive:
		return "no manifest could be read (inconclusive)"
	case slices.ContainsFunc(v.Findings, func(f indexai.Finding) bool { return f.ID == ruleRobots }):
		return "no manifest that robots.txt lets agents read (" + ruleRobots + ")"
	}
	return "no manifest, which is optional"
}

func (v *validation) LevelName() string {
	if v.Level == indexai.LevelNone || v.Level == "" {
		return "No level"
	}
	return "Level " + string(v.Level)
}

func (v *validation) Outcome() string {
	if v.Passed {
		return "passed"
	}
	return "not passed"
}

// Verdict sums up the validation, as in "Level 2a, passed, readiness 96%".
func (v *validation) Verdict() string {
	return fmt.Sprintf("%s, %s, readiness %d%%", v.LevelName(), v.Outcome(), v.Readiness) + doubtSuffix(v.Partial, v.Inconclusive)
}

func (v *validation) Tone() tone {
	switch {
	case v.Inconclusive || v.Partial:
		return neutral
	case v.Passed:
		return good
	case v.Level.AtLeast(indexai.Level1):
		return fair
	}
	return poor
}

// A levelState is one level of index-ai, and how the site stands to it.
type levelState struct {
	Level       indexai.Level
	Name, State string
	Tone        tone
}

func (v *validation) Ladder() []levelState {
	ladder := []levelState{{Level: indexai.Level1, Name: "Manifest"}, {Level: indexai.Level2a, Name: "Index"}, {Level: indexai.Level2b, Name: "Graph"}, {Level: indexai.Level3, Name: "MCP server"}}
	for i := range ladder {
		r := &ladder[i]
		// Level 3 needs no graph, so a site can reach it without level 2b.
		hasGraph := v.Graph != nil && v.Graph.Attempted && !v.denied[indexai.Level2b]
		passedOver := r.Level == indexai.Level2b && v.Level == indexai.Level3 && !hasGraph
		switch {
		case v.Level.AtLeast(r.Level) && !passedOver:
			r.State, r.Tone = "reached", good
		case v.denied[r.Level]:
			r.State, r.Tone = "fails", poor
		default:
			r.State, r.Tone = "not reached", neutral
		}
	}
	return ladder
}

// A fact is something that was measured, under a short name.
type fact struct{ Name, Value string }

func (v *validation) Facts() []fact {
	var facts []fact
	if m := v.Manifest; m != nil {
		facts = append(facts, fact{"Manifest", strings.TrimSuffix(m.URL+", "+m.Name, ", ")})
	}
	if x := v.Index; x != nil {
		value := prose.Count(x.Nodes, "node") + " on " + prose.Count(x.Pages, "page")
		if !x.Complete {
			value += ", not read whole"
		}
		facts = append(facts, fact{"Index", value})
	}
	if e := v.Endpoints; e != nil {
		facts = append(facts, fact{"Endpoints", fmt.Sprintf("%d of %d checked, %d measured", e.Checked, e.Total, e.Measured)})
	}
	if g := v.Graph; g != nil && g.Attempted {
		facts = append(facts, fact{"Graph", strings.Join([]string{prose.Count(g.Nodes, "node"), prose.Count(g.Roots, "root"),
			prose.Count(g.Pairs, "pair"), prose.Count(g.Cycles, "cycle"), prose.Count(g.Dangling, "dangling id")}, ", ")})
	}
	if m := v.MCP; m != nil {
		facts = append(facts, fact{"MCP", fmt.Sprintf("%s, protocol %s, %d of %s conforming", m.URL, cmp.Or(m.Protocol, "unknown"), m.Conforming, prose.Count(m.Tools, "tool"))})
	}
	return facts
}
