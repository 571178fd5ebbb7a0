package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
)

// An ownerPage is the first page of the HTML report, for a reader who is no engineer.
type ownerPage struct {
	Headline string
	// Untrue has the truth checks that fail.
	Untrue    []task
	Abilities []abilityState
	// First are the things to do before any other, and More counts the rest.
	First []task
	More  int
}

// An abilityState says how far agents can do one thing on the site, and why.
type abilityState struct {
	Name, Detail string
	Tone         tone
}

// Answer is the state in a word, and Mark as a sign.
func (s abilityState) Answer() string {
	return map[tone]string{good: "Yes", fair: "Partly", poor: "No", neutral: "Not known"}[s.Tone]
}

func (s abilityState) Mark() string {
	return map[tone]string{good: "✓", fair: "!", poor: "✕", neutral: "?"}[s.Tone]
}

// A task is a fault as something to ask a developer for.
type task struct {
	entry
	Do, Problem, Matters string
}

func (a *audit) task(e entry) task {
	return task{e, cmp.Or(plainWords[e.ID].do, e.Title, e.ID), a.plainProblem(e), cmp.Or(plainWhy[e.ID], e.Why())}
}

func (a *audit) Owner() ownerPage {
	const firstThings = 3
	var page ownerPage
	results := map[string]entry{}
	for _, e := range a.overAllPages() {
		results[e.ID] = e
	}
	for _, ability := range abilities {
		if state, applies := ability.state(a, results); applies {
			page.Abilities = append(page.Abilities, state)
		}
	}
	todo := a.Todo()
	for _, e := range todo {
		t := a.task(e)
		// Two checks may ask for one thing, as FCT-03 and TRU-02 do.
		repeated := slices.ContainsFunc(page.First, func(other task) bool { return other.Do == t.Do })
		if len(page.First) < firstThings && !repeated {
			page.First = append(page.First, t)
		}
	}
	for _, e := range a.Untrue() {
		page.Untrue = append(page.Untrue, a.task(e))
	}
	page.More = len(todo) - len(page.First)
	page.Headline = a.headline(page.Abilities)
	return page
}

func (a *audit) headline(states []abilityState) string {
	count := map[tone]int{}
	var cannot []string
	for _, s := range states {
		if count[s.Tone]++; s.Tone == poor {
			cannot = append(cannot, strings.ToLower(s.Name))
		}
	}
	switch {
	case a.NoHomepage():
		return "The site could not be read, so little can be said of it."
	case slices.ContainsFunc(a.entries, func(e entry) bool { return e.Critical && !e.Inconclusive }):
		return "AI agents are kept from using this site."
	case a.Score.Partial || len(states) == 0:
		return "This report covers only some of the checks."
	case len(cannot) > 2:
		return fmt.Sprintf("AI agents cannot do %d of the %d things that they need to do here.", len(cannot), len(states))
	case len(cannot) > 0:
		return "AI agents cannot " + strings.Join(cannot, ", or ") + "."
	case count[fair] > 0:
		return "AI agents can use this site, with some gaps."
	case count[neutral] > 0:
		return "AI agents can use this site, as far as could be seen."
	}
	return "AI agents can find, read and use this site."
}

// state judges an ability by its checks. It does not apply if its first check is
// irrelevant or did not run, unless another that it needs, or another page, has a fault.
func (b ability) state(a *audit, results map[string]entry) (state abilityState, applies bool) {
	first, ran := results[b.needs[0]]
	state, applies = abilityState{b.name, b.fine, good}, ran && !first.irrelevant()
	told := 0 // the weight of the fault that the state tells of
	for i, id := range slices.Concat(b.needs, b.helps) {
		e, needed := results[id], i < len(b.needs)
		weight := 2 * severity(e)
		if a.ofGivenPageAlone(e) {
			weight--
		}
		everywhere := e.Status == check.Fail && e.family != pages && !a.ofGivenPageAlone(e)
		switch {
		case weight > 0 && (e.Critical || needed && everywhere):
			return abilityState{b.name, a.plainProblem(e), poor}, true
		case weight > told && (applies || needed || e.family == pages):
			state.Detail, state.Tone, applies, told = a.plainProblem(e), fair, true, weight
		case needed && state.Tone == good && (e.Inconclusive || e.Status == check.Error):
			state.Detail, state.Tone = "An outage or a limit kept this from being checked.", neutral
		}
	}
	return state, applies
}

// ofGivenPageAlone reports whether a whole-site audit judged on one page what others may supply.
func (a *audit) ofGivenPageAlone(e entry) bool {
	return a.Site != nil && e.family != pages && slices.Contains(innerPagesMaySupply, e.ID)
}

// plainProblem says what is wrong without a technical word, if the check is a built-in one.
func (a *audit) plainProblem(e entry) string {
	problem := cmp.Or(plainWords[e.ID].problem, e.Message)
	switch {
	case e.family == pages || len(e.pageURLs()) > 1:
		return problem + " " + e.extent()
	case a.ofGivenPageAlone(e):
		return problem + " One page was tested."
	}
	return problem
}

// extent says how much of the site an entry's findings concern, as in "It concerns 401 pages,
// mostly under /products/."
func (e entry) extent() string {
	total, largest := 0, e.Findings[0]
	for _, f := range e.Findings {
		if total += f.Count; f.Count > largest.Count {
			largest = f
		}
	}
	text := "It concerns " + counted(total, "page")
	switch section, _, _ := strings.Cut(largest.Group, "*"); {
	case section == "/" || largest.Count <= total/2:
	case largest.Count == total:
		text += " under " + section
	default:
		text += ", mostly under " + section
	}
	return text + "."
}
