package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/internal/text/prose"
)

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

// SightVerdict sums up what an agent gets of the page, or is empty if that was not measured.
func (a *audit) SightVerdict() string {
	v := a.Visual
	switch {
	case v == nil || a.NoHomepage():
		return ""
	case v.Comparison != nil:
		return fmt.Sprintf("%d%% of the text needs scripts", v.Comparison.MissedPercent) + doubtSuffix(false, v.Comparison.Inconclusive)
	case v.HTMLTokens > 0:
		return fmt.Sprintf("about %s tokens as HTML, %s as text", prose.Thousands(v.HTMLTokens), prose.Thousands(v.TextTokens))
	}
	return ""
}

// Missed lists the prices and JSON-LD that exist only after scripts have run.
func (a *audit) Missed() (facts []fact) {
	if c := a.Visual.Comparison; c != nil {
		facts = []fact{{"Prices", prose.List(c.MissedPrices)}, {"JSON-LD", prose.List(c.MissedTypes)}}
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

// A tile is the verdict of a section below the score.
type tile struct{ Anchor, Title, Verdict string }

// Tiles returns those of the sections that have a verdict.
func (a *audit) Tiles() []tile {
	tiles := []tile{
		{"sight", "Without scripts", a.SightVerdict()},
		{"capabilities", "Capabilities", a.ActionsVerdict()},
		{"legibility", "Legibility", a.LegibilityVerdict()},
		{"protocols", "Agent protocols", a.Protocols.Tally()},
	}
	switch v := a.Validation; {
	case v == nil:
	case v.Absent():
		tiles = append(tiles, tile{"index-ai", "index-ai", v.Absence()})
	default:
		tiles = append(tiles, tile{"index-ai", "index-ai", v.Verdict()})
	}
	return slices.DeleteFunc(tiles, func(t tile) bool { return t.Verdict == "" })
}

const irrelevantNote = "these ask for what this site does not have, so need no fix"

func (a *audit) IrrelevantNote() string { return irrelevantNote }

// IrrelevantByReason gathers the irrelevant results under each reason.
func (a *audit) IrrelevantByReason() (folds []fold) {
	for _, e := range a.Irrelevant {
		i := slices.IndexFunc(folds, func(f fold) bool { return f.Label == e.Reason() })
		if i < 0 {
			i, folds = len(folds), append(folds, fold{Label: e.Reason()})
		}
		folds[i].Entries = append(folds[i].Entries, e)
	}
	return folds
}
