package score

import (
	"cmp"
	"slices"
)

// stepTo finds the fewest fixes that reach a level from the one below it. Layers
// do not affect each other, so the greedy choice is the best: every critical
// failure, then in each layer that falls short whatever has lost the most.
func (m *Model) stepTo(target int, outcomes map[string]Outcome) *Step {
	if target >= len(m.Levels) {
		return nil
	}
	sums := m.tally(outcomes)
	var critical, others []string
	for i, layer := range m.Layers {
		var open []Check
		for _, check := range layer.Checks {
			if outcome := outcomes[check.ID]; check.forcesLevelZero(outcome) {
				sums[i].earned += check.lost(outcome)
				critical = append(critical, check.ID)
			} else if check.lost(outcome) > 0 {
				open = append(open, check)
			}
		}
		slices.SortStableFunc(open, func(a, b Check) int { return cmp.Compare(b.lost(outcomes[b.ID]), a.lost(outcomes[a.ID])) })
		least, needed := m.Levels[target].Minimums[layer.ID]
		for ; needed && !sums[i].reaches(least); open = open[1:] {
			if len(open) == 0 {
				return nil
			}
			sums[i].earned += open[0].lost(outcomes[open[0].ID])
			others = append(others, open[0].ID)
		}
	}
	overall, _ := m.overall(sums)
	return &Step{Level: target, Name: m.Levels[target].Name, Fixes: append(critical, others...), Overall: overall}
}
