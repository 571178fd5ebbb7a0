package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
)

// A changeList is one of a diff's lists.
type changeList struct {
	title, note string
	tone        tone
	changes     []readiness.Change
}

// listed returns the changes that are worth a line each, and a sentence for the rest: one new
// file can make dozens of rules apply and pass.
func (l changeList) listed(verbose bool) (changes []readiness.Change, rest string) {
	const few = 3
	newlyPasses := func(c readiness.Change) bool { return l.tone == neutral && c.New == check.Pass }
	changes = slices.DeleteFunc(slices.Clone(l.changes), newlyPasses)
	if passes := len(l.changes) - len(changes); passes > few && !verbose {
		return changes, counted(passes, "check") + " now run and pass; --verbose lists them."
	}
	return l.changes, ""
}

// changeLists returns the lists that are not empty.
func changeLists(d *readiness.Diff) []changeList {
	lists := []changeList{
		{"Regressions", "", poor, d.Regressions},
		{"Improvements", "", good, d.Improvements},
		{"Inconclusive changes", "These rest on an outage, a limit or a broken check, and may be no change at all.", fair, d.Inconclusive},
		{"Other changes", "These ran on one side only, or began or ceased to apply.", neutral, d.Other},
	}
	return slices.DeleteFunc(lists, func(l changeList) bool { return len(l.changes) == 0 })
}

// subject names the check that changed, and the group of pages if it is a finding.
func subject(c readiness.Change) string {
	name := strings.TrimSpace(c.ID + " " + c.Title)
	if c.Group != "" {
		name += " in " + c.Group
	}
	return name
}

// situation is the new message, with a page at which to see it.
func situation(c readiness.Change) string {
	if c.URL == "" {
		return c.Message
	}
	return c.Message + " See " + c.URL
}

// movement says how one result changed, as in "pass → fail".
func movement(c readiness.Change) string {
	name := func(s check.Status) string { return cmp.Or(string(s), "not run") }
	if c.Old == c.New && c.Detail != "" {
		return c.Detail
	}
	return name(c.Old) + " → " + name(c.New)
}

// scoreMovement says how the score changed, or why that cannot be said.
func scoreMovement(d *readiness.Diff) string {
	was, now := d.Old.Score, d.New.Score
	switch {
	case d.Comparable && was.Overall != nil && now.Overall != nil:
		return "Score " + shift(was.Overall, now.Overall) + "."
	case was.Version != now.Version:
		return "The scores do not compare: they are of versions " + was.Version + " and " + now.Version + "."
	}
	return "The scores do not compare: one is partial, inconclusive or absent."
}

func shift(was, now *int) string {
	switch {
	case was == nil || now == nil:
		return figure(was) + " → " + figure(now)
	case *was == *now:
		return "unchanged at " + figure(now)
	}
	return fmt.Sprintf("%d → %d (%+d)", *was, *now, *now-*was)
}

// layerMovements has a fact for each layer whose score changed.
func layerMovements(d *readiness.Diff) (moved []fact) {
	if !d.Comparable {
		return nil
	}
	before := map[string]*int{}
	for _, layer := range d.Old.Score.Layers {
		before[layer.ID] = layer.Score
	}
	for _, layer := range d.New.Score.Layers {
		if was := before[layer.ID]; figure(was) != figure(layer.Score) {
			moved = append(moved, fact{layerName(layer), shift(was, layer.Score)})
		}
	}
	return moved
}

const noChanges = "No result changed."

func diffText(d *readiness.Diff, opts Options) string {
	t := newTerminal(opts)
	t.wrap(0, span{plain, d.Old.URL + " " + scoreAndLevel(d.Old.Score)}, span{faint, "Old  "})
	t.wrap(0, span{plain, d.New.URL + " " + scoreAndLevel(d.New.Score)}, span{faint, "New  "})
	t.gap()
	t.say(0, 0, bold, scoreMovement(d))
	for _, layer := range layerMovements(d) {
		t.say(2, 0, plain, layer.Name+" "+layer.Value)
	}
	lists := changeLists(d)
	if len(lists) == 0 {
		t.say(0, 0, plain, noChanges)
	}
	for _, list := range lists {
		t.gap()
		t.line(span{list.tone.strong(), list.title}, margin(2), span{plain, strconv.Itoa(len(list.changes))})
		t.say(2, 0, faint, list.note)
		changes, rest := list.listed(t.Verbose)
		for _, c := range changes {
			t.say(2, 2, list.tone.style(), subject(c)+": "+movement(c))
			if list.tone == poor || t.Verbose {
				t.say(4, 3, plain, situation(c))
				if c.Fix != "" {
					t.wrap(4, span{plain, c.Fix}, margin(4), span{bold, "Fix: "})
				}
			}
		}
		t.say(2, 0, plain, rest)
	}
	return t.String()
}
