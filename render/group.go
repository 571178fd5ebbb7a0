package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

// A group sorts the entries of one section by what a reader should do about them.
type group struct {
	// Attention has failures and warnings, the most urgent first, and then broken
	// checks, notes and statuses that this release does not know.
	Attention []entry
	// Inconclusive ones passed or did not apply, but inconclusively.
	Inconclusive, Passed, NotApplicable []entry
}

func (g *group) add(e entry) {
	switch {
	case e.Status != check.Pass && e.Status != check.NA:
		g.Attention = append(g.Attention, e)
	case e.Inconclusive:
		g.Inconclusive = append(g.Inconclusive, e)
	case e.Status == check.Pass:
		g.Passed = append(g.Passed, e)
	default:
		g.NotApplicable = append(g.NotApplicable, e)
	}
}

func (g *group) sort() {
	slices.SortStableFunc(g.Attention, func(a, b entry) int {
		return cmp.Or(trueFirst(a.Critical, b.Critical), trueFirst(a.Open(), b.Open()), cmp.Compare(b.Gain, a.Gain),
			trueFirst(a.Status == check.Fail, b.Status == check.Fail))
	})
}

// trueFirst compares two flags so that true sorts first.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A fold is a list of entries that need no more than a mention.
type fold struct {
	Label   string
	Entries []entry
}

// Folds returns those of the group's quiet lists that are not empty.
func (g group) Folds() []fold {
	folds := []fold{{"Inconclusive", g.Inconclusive}, {"Passed", g.Passed}, {"Not applicable", g.NotApplicable}}
	return slices.DeleteFunc(folds, func(f fold) bool { return len(f.Entries) == 0 })
}

func (g group) Empty() bool { return len(g.Attention) == 0 && len(g.Folds()) == 0 }

// Tally counts the entries, as in "2 failed, 1 warning, 20 passed".
func (g group) Tally() string {
	of := map[check.Status]int{}
	for _, e := range g.Attention {
		of[e.Status]++
	}
	var parts []string
	count := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, strconv.Itoa(n)+" "+prose.Plural(n, one, many))
		}
	}
	count(of[check.Fail], "failed", "failed")
	count(of[check.Warn], "warning", "warnings")
	count(of[check.Error], "broke", "broke")
	count(of[note], "note", "notes")
	count(len(g.Attention)-of[check.Fail]-of[check.Warn]-of[check.Error]-of[note], "other", "others")
	count(len(g.Inconclusive), "inconclusive", "inconclusive")
	count(len(g.Passed), "passed", "passed")
	count(len(g.NotApplicable), "not applicable", "not applicable")
	return strings.Join(parts, ", ")
}

// names lists the entries' ids and titles.
func names(entries []entry) string {
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = e.Name()
	}
	return strings.Join(list, "; ")
}

// ids lists the entries' ids, with a run of three or more as in "DSC-05–10".
func ids(entries []entry) string {
	var list []string
	for i := 0; i < len(entries); i++ {
		id := entries[i].ID
		stem := strings.TrimRight(id, "0123456789")
		n, err := strconv.Atoi(id[len(stem):])
		run := 1
		for err == nil && i+run < len(entries) && entries[i+run].ID == fmt.Sprintf("%s%0*d", stem, len(id)-len(stem), n+run) {
			run++
		}
		if run >= 3 {
			i += run - 1
			id += "–" + entries[i].ID[len(stem):]
		}
		list = append(list, id)
	}
	return strings.Join(list, ", ")
}
