package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/score"
)

// An audit is a report arranged for reading.
type audit struct {
	*readiness.Report
	// Address is where the audit ended up.
	Address string
	Caveats []caveat
	// Steps are the checks that stand before the next level.
	Steps []entry

	Scored, Actions, Criteria, Protocols, Unscored group
	// NotJudged has the results that rest on a homepage that never came. They are in
	// no group, since their advice is about an empty page.
	NotJudged []entry
	// Validation is nil if index-ai was not checked.
	Validation *validation

	entries []entry // every check, in the report's order
}

// A caveat says why a verdict is not to be relied on.
type caveat struct {
	Label, Text string
	Causes      []string
}

func newAudit(r *readiness.Report) *audit {
	a := &audit{Report: r, Address: cmp.Or(r.FinalURL, r.URL)}
	origin := originOf(a.Address)
	for _, result := range r.Checks {
		e := entry{Result: result, family: familyOf(result), origin: origin}
		if e.Gain > 0 {
			e.Worth = "+" + prose.Count(e.Gain, "point")
		}
		a.entries = append(a.entries, e)
	}
	instead, noHomepage := a.missingHomepage()
	groups := map[family]*group{scored: &a.Scored, capabilities: &a.Actions, criteria: &a.Criteria, protocols: &a.Protocols, unscored: &a.Unscored}
	for _, e := range a.entries {
		if noHomepage && e.needsHomepage() {
			a.NotJudged = append(a.NotJudged, e)
		} else {
			groups[e.family].add(e)
		}
	}
	for _, g := range groups {
		g.sort()
	}
	a.rankCriteria()
	a.findSteps()
	switch {
	case noHomepage:
		a.Caveats = append(a.Caveats, caveat{Label: "Inconclusive", Text: "The homepage was never seen, so an empty page was scored. Do not rely on the score.",
			Causes: []string{"What happened: " + instead}})
	case r.Score.Inconclusive:
		a.Caveats = append(a.Caveats, caveat{"Inconclusive", "Some checks could not see all that they needed, so the true score may be higher or lower.", causes(a.entries, scored)})
	}
	if r.Score.Partial {
		ran := slices.DeleteFunc(slices.Clone(a.entries), func(e entry) bool { return !e.Scored })
		a.Caveats = append(a.Caveats, caveat{Label: "Partial", Text: "Some scored checks were left out and " + strconv.Itoa(len(ran)) +
			" ran, so there is no level, and the score does not compare with a full one."})
	}
	if r.IndexAI != nil {
		a.Validation = newValidation(r.IndexAI)
		if r.IndexAI.Absent() {
			clear(a.Validation.denied) // a site without index-ai fails no level
		}
	}
	return a
}

// needsHomepage reports whether a result says nothing in an audit that had no homepage.
// An inconclusive fault that was found elsewhere, as in robots.txt, still counts.
func (e entry) needsHomepage() bool {
	_, judgedEmptyPage := evidence.NoHomepage(e.Evidence)
	inDoubt := e.Inconclusive && e.Status != check.Error
	return inDoubt && (judgedEmptyPage || !e.Open())
}

// missingHomepage returns what came instead of the homepage, if it never came.
func (a *audit) missingHomepage() (instead string, missing bool) {
	for _, e := range a.entries {
		if instead, ok := evidence.NoHomepage(e.Evidence); ok && e.Inconclusive {
			return instead, true
		}
	}
	return "", false
}

// causes says why entries of a family are in doubt: a line for each of the first
// few reasons, with the checks that it touches.
func causes(entries []entry, of family) []string {
	const most = 3
	var reasons []string
	touched := map[string][]entry{}
	for _, e := range entries {
		if inDoubt := e.Inconclusive || e.Status == check.Error; e.family != of || !inDoubt {
			continue
		}
		reason := e.cause()
		if touched[reason] == nil {
			reasons = append(reasons, reason)
		}
		touched[reason] = append(touched[reason], e)
	}
	var lines []string
	for i, reason := range reasons {
		if i == most {
			return append(lines, "and "+prose.Count(len(reasons)-most, "other cause"))
		}
		who := ids(touched[reason])
		if n := len(touched[reason]); n > most {
			who = strconv.Itoa(n) + " checks"
		}
		lines = append(lines, who+": "+reason)
	}
	return lines
}

// cause says what left an entry in doubt. An outage or a limit is evidence with a
// note and no excerpt, and a plain 200 or 404 is neither.
func (e entry) cause() string {
	for _, piece := range e.Evidence {
		answered := strings.HasSuffix(piece.Note, "answered 404") || strings.HasSuffix(piece.Note, "answered 200")
		remark := piece.Note != "" && piece.Excerpt == ""
		if remark && !answered && e.family != indexAI {
			return evidence.Line(piece, e.origin)
		}
	}
	return e.Message
}

// findSteps leaves Steps empty where they would be advice about an unseen page.
func (a *audit) findSteps() {
	if a.Score.Next == nil {
		return
	}
	known := make(map[string]entry, len(a.entries))
	for _, e := range a.entries {
		known[e.ID] = e
	}
	for _, id := range a.Score.Next.Fixes {
		step := known[id]
		if _, unseen := evidence.NoHomepage(step.Evidence); unseen {
			a.Steps = nil
			return
		}
		step.ID = id
		a.Steps = append(a.Steps, step)
	}
}

// rankCriteria puts the legibility results in the order of the summary's findings.
func (a *audit) rankCriteria() {
	if a.Legibility == nil {
		return
	}
	ranks := map[string]int{}
	for i, f := range a.Legibility.Findings {
		ranks["MLI-"+f.ID] = i - len(a.Legibility.Findings) // before any that has no rank
	}
	for i, e := range a.Criteria.Attention {
		if rank, ok := ranks[e.ID]; ok {
			f := a.Legibility.Findings[rank+len(a.Legibility.Findings)]
			a.Criteria.Attention[i].Worth = "+" + tenths(&f.GainTenths) + " legibility"
		}
	}
	slices.SortStableFunc(a.Criteria.Attention, func(x, y entry) int { return cmp.Compare(ranks[x.ID], ranks[y.ID]) })
}

// NoHomepage reports whether the homepage was never seen, so that the figures for
// capabilities and legibility say nothing.
func (a *audit) NoHomepage() bool { return len(a.NotJudged) > 0 }

func (a *audit) NotJudgedVerdict() string {
	return prose.Count(len(a.NotJudged), "check") + " inconclusive without the homepage"
}

// Level words the level, or the lack of one.
func (a *audit) Level() string { return levelName(a.Score) }

// Tone is neutral for a score that is not to be relied on.
func (a *audit) Tone() tone {
	switch s := a.Score; {
	case s.Partial || s.Inconclusive:
		return neutral
	case s.Level != nil && *s.Level == 0 && s.Next != nil: // Next shows that the model has higher levels
		return poor
	}
	return percentTone(a.Score.Overall)
}

// Goal words the next level and what it takes.
func (a *audit) Goal() string {
	next := a.Score.Next
	goal := fmt.Sprintf("Level %d (%s) takes %d %s", next.Level, next.Name, len(a.Steps), prose.Plural(len(a.Steps), "fix", "fixes"))
	if a.Score.Inconclusive {
		return goal + ", as far as could be seen"
	}
	return goal + ", for a score of " + strconv.Itoa(next.Overall)
}

// Stamp says when and by which rules the site was scored.
func (a *audit) Stamp() string {
	var parts []string
	if !a.AuditedAt.IsZero() {
		parts = append(parts, "audited "+a.AuditedAt.UTC().Format("2006-01-02 15:04 UTC"))
	}
	if a.Score.Version != "" {
		parts = append(parts, "scoring "+a.Score.Version)
	}
	if a.URL != a.Address && a.URL != "" {
		parts = append(parts, "redirected from "+a.URL)
	}
	return strings.Join(parts, ", ")
}

// HasLayers reports whether any layer has a score to draw.
func (a *audit) HasLayers() bool {
	return slices.ContainsFunc(a.Score.Layers, func(l score.LayerScore) bool { return l.Score != nil })
}

// ActionsVerdict sums up the capabilities, or is empty if there is nothing to say.
func (a *audit) ActionsVerdict() string {
	c := a.Capabilities
	if c == nil || a.NoHomepage() {
		return ""
	}
	return fmt.Sprintf("%d/100, %s declared", c.Score, prose.Count(len(c.Items), "action")) + doubtSuffix(false, c.Inconclusive)
}

// LegibilityVerdict sums up legibility, or is empty if there is nothing to say.
func (a *audit) LegibilityVerdict() string {
	l := a.Legibility
	switch {
	case l == nil || a.NoHomepage():
		return ""
	case l.TotalTenths == nil:
		return "no score" + doubtSuffix(l.Partial, l.Inconclusive)
	}
	return tenths(l.TotalTenths) + "/5" + doubtSuffix(l.Partial, l.Inconclusive)
}

// skips has a line for each legibility criterion that was skipped, with the reason.
func (a *audit) skips() (lines []string) {
	for _, c := range a.Legibility.Criteria {
		if c.SkipReason != "" {
			lines = append(lines, "Skipped MLI-"+c.ID+" "+c.Name+": "+c.SkipReason)
		}
	}
	return lines
}

// Mentions says what the snapshot's answer named.
func (a *audit) Mentions() string {
	words := map[bool]string{true: "mentioned", false: "not mentioned"}
	return "Name " + words[a.Snapshot.NameMentioned] + "; domain " + words[a.Snapshot.DomainMentioned] + "."
}

// Asked says which model gave the snapshot, and when.
func (a *audit) Asked() string {
	return "Asked " + cmp.Or(a.Snapshot.Engine, "a model") + " on " + a.Snapshot.AskedAt.UTC().Format("2006-01-02 15:04 UTC")
}

// sampleLabel does not come from the report, so that a stored one cannot drop it.
const sampleLabel = "a single sample, not part of the score"

// inputs lists an action's parameters.
func inputs(item capability.Item) string {
	names := make([]string, len(item.Inputs))
	for i, input := range item.Inputs {
		if names[i] = input.Name; input.Required {
			names[i] += " (required)"
		}
	}
	return strings.Join(names, ", ")
}

// action words a capability on one line.
func action(item capability.Item) string {
	line := item.Type
	if item.Name != "" {
		line += ` "` + item.Name + `"`
	}
	if item.Target != "" {
		line += " → " + strings.TrimSpace(item.Method+" "+item.Target)
	}
	if len(item.Inputs) > 0 {
		line += ", with " + inputs(item)
	}
	return line
}
