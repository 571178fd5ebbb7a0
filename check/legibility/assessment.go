package legibility

import (
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
)

// An assessment is what was measured for one criterion. Its signals hold copies of
// the page's text, so that a summary does not keep the page in memory.
type assessment struct {
	signals []Signal
	// skipReason is set if the criterion does not apply.
	skipReason   string
	inconclusive bool
	// The evidence of the signals that are not met, which a result lists first, and of the rest.
	lacking, supporting []check.Evidence
	fixes, examples     []string
}

// An observation is the outcome of looking for one signal.
type observation struct {
	met bool
	// value says what was found, as a clause that can stand alone.
	value    string
	evidence []check.Evidence
}

func observed(met bool, value string, evidence ...check.Evidence) observation {
	return observation{met, value, evidence}
}

// score notes a signal that counts. fix is the advice if it is not met.
func (a *assessment) score(id, name string, o observation, fix string) {
	if o.met {
		a.note(id, name, Met, o.value)
		a.supporting = append(a.supporting, o.evidence...)
		return
	}
	a.note(id, name, NotMet, o.value)
	a.lacking = append(a.lacking, o.evidence...)
	a.fixes = appendDistinct(a.fixes, fix)
}

func appendDistinct(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (a *assessment) note(id, name string, state State, value string) {
	a.signals = append(a.signals, Signal{ID: id, Name: name, State: state, Value: value})
}

// lacks reports whether one of the signals applies and is not met.
func (a *assessment) lacks(ids ...string) bool {
	return slices.ContainsFunc(a.signals, func(s Signal) bool { return s.State == NotMet && slices.Contains(ids, s.ID) })
}

func (a *assessment) suggest(example string) { a.examples = append(a.examples, example) }

func (a *assessment) tally() (met, applying int) {
	for _, s := range a.signals {
		if s.State == Met {
			met++
		}
		if s.State == Met || s.State == NotMet {
			applying++
		}
	}
	return met, applying
}

const lowest, highest = 1, 5

// grade returns the score, or 0 if no signal applies.
func (a *assessment) grade() int {
	met, applying := a.tally()
	if applying == 0 {
		return 0
	}
	return lowest + roundHalfUp((highest-lowest)*met, applying)
}

func roundHalfUp(numerator, denominator int) int {
	return (2*numerator + denominator) / (2 * denominator)
}

func (a *assessment) result() check.Result {
	r := check.Result{Status: check.Warn, Inconclusive: a.inconclusive, Evidence: slices.Concat(a.lacking, a.supporting)}
	grade, reported := a.grade(), NotMet
	switch grade {
	case 0:
		r.Status, r.Message = check.NA, "Skipped: "+a.skipReason+"."
		return r
	case highest:
		r.Status, reported = check.Pass, Met
	case lowest:
		r.Status = check.Fail
	}
	values := make([]string, 0, 8)
	for _, s := range a.signals {
		if s.State == reported {
			values = appendDistinct(values, s.Value)
		}
	}
	r.Message = "Scores " + strconv.Itoa(grade) + " of 5: " + joinClauses(values) + "."
	r.Fix, r.Example = strings.Join(a.fixes, " "), strings.Join(a.examples, "\n")
	return r
}

// joinClauses names a subject once where clauses in a row share it.
func joinClauses(clauses []string) string {
	previous := ""
	for i, clause := range clauses {
		subject, rest, ok := strings.Cut(clause, " has ")
		if ok && subject == previous {
			clauses[i] = "it has " + rest
		}
		previous = subject
	}
	return strings.Join(clauses, "; ")
}
