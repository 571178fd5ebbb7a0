package axo

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/discover"
)

const (
	perDimension = 3
	// maxTags keeps a set from covering the dimensions by tagging every task with all.
	maxTags = 3
	// minTasks is the fewest that can cover every dimension.
	minTasks       = 6
	maxFewestCalls = 100
)

// A taskRequest says what tasks are wanted.
type taskRequest struct {
	surface *discover.Map
	plan    *Plan // all but its tasks
	count   int
	writes  bool
}

const generatePrompt = `You write tasks that test whether a service's developer surface lets an agent build on it at the first attempt.
The agent will know only the root URL and one task's prompt. The message describes the service, as JSON.

Reply with one JSON object:
{"tasks": [{"prompt": "what a developer wants done", "rubric": ["what the trace must show"], "dimensions": ["doable"],
            "calls": ["from usable_calls, copied exactly"], "fewest_calls": 1, "trap": "", "friction": ""}]}

Rules:
- Write task_count different tasks. Each needs a real call from usable_calls, with an outcome that the trace can prove.
  No task may be satisfiable by reading a page or from memory. Say what is wanted, not how to get it.
- Tag each with one to three dimensions. Every dimension needs three tasks or more:
  discoverable: finding the right call from the root. comprehensible: using it correctly from its description.
  composable: feeding one call's output into another, or paging. doable: completing it with no person.
  recoverable: the prompt has the agent send one given faulty value first, and then correct the call once, going by the error alone.
  efficient: doing it in at most twice fewest_calls and one, with no reply above 100,000 bytes.
- fewest_calls is the fewest requests in which the task can be done, counting each page and each look-up, but no reading of docs.
- The agent's tools send text, and cannot show images, upload binary files or answer a request from an MCP server. Need none of that.
- Never write a password or a key. Where a task needs a new password, write AXO_PASSWORD.
- At least one task turns on a convention that is easy to miss. Name it in "trap", and keep it out of the prompt.
- If hard_to_reach is not empty, at least one task must need one of those. Copy its URL into "friction", tag the task
  discoverable, and keep every address and path out of its prompt.
- Name only objects that are in entities, or have the agent look them up. Invent none, but for a recoverable task's faulty value.
- Tasks run in any order and more than once. None may change or delete an object that it did not create, spend money or contact a person.`

// generate asks for tasks until a set keeps every rule, or the tries are spent.
func (r taskRequest) generate(ctx context.Context, a *ask.Asker) ([]Task, error) {
	type set struct{ Tasks []Task }
	hard := []string{}
	for _, e := range r.surface.Flagged() {
		hard = append(hard, e.URL)
	}
	answer, err := ask.Answer(ctx, a, ask.Question[set]{
		System: generatePrompt, MaxTokens: min(6000+500*r.count, 16_000),
		Input: map[string]any{
			"root": r.surface.Root, "summary": r.plan.Summary, "conventions": r.plan.Conventions, "surface": describeSurface(r.surface, r.plan.usable(r.writes), surfaceBytes/2),
			"usable_calls": r.plan.usable(r.writes), "entities": r.plan.Entities, "hard_to_reach": hard, "task_count": r.count, "read_only": !r.writes,
		},
		Check: func(s *set) []string { return r.check(s.Tasks) },
	})
	return answer.Tasks, err
}

// check tidies the tasks, and lists the rules that they break.
func (r taskRequest) check(tasks []Task) (faults []string) {
	if least, most := r.count-r.count/4, r.count+r.count/4; len(tasks) < least || len(tasks) > most {
		return []string{fmt.Sprintf("there are %d tasks, and there must be about %d", len(tasks), r.count)}
	}
	tagged := map[Dimension]int{}
	var traps, frictions int
	for i := range tasks {
		t := &tasks[i]
		t.ID = taskID(i + 1)
		t.tidy()
		own := r.checkTask(t)
		if slices.ContainsFunc(tasks[:i], func(earlier Task) bool { return strings.EqualFold(earlier.Prompt, t.Prompt) }) {
			own = append(own, "repeats an earlier task")
		}
		for _, fault := range own {
			faults = append(faults, fmt.Sprintf("task %d %s", i+1, fault))
		}
		for _, dimension := range t.Dimensions {
			tagged[dimension]++
		}
		traps, frictions = traps+len(t.Trap), frictions+len(t.Friction)
	}
	for _, dimension := range dimensions {
		if tagged[dimension] < perDimension {
			faults = append(faults, fmt.Sprintf("%s has %d tasks, and needs %d", dimension, tagged[dimension], perDimension))
		}
	}
	if traps == 0 {
		faults = append(faults, "no task has a convention trap")
	}
	if frictions == 0 && len(r.surface.Flagged()) > 0 {
		faults = append(faults, "no task needs a surface from hard_to_reach")
	}
	return faults
}

func taskID(number int) string { return fmt.Sprintf("T%02d", number) }

func (t *Task) respell() {
	t.Dimensions = convert(t.Dimensions, func(d Dimension) Dimension { return Dimension(strings.ToLower(strings.TrimSpace(string(d)))) })
	t.Calls = convert(t.Calls, canonicalCall)
}

func (t *Task) tidy() {
	t.respell()
	t.FewestCalls = min(max(t.FewestCalls, 0), maxFewestCalls)
	t.Prompt, t.Trap, t.Friction = safetext.Excerpt(t.Prompt, 2000), safetext.Excerpt(t.Trap, 400), strings.TrimSpace(t.Friction)
	t.Rubric, t.Dimensions, t.Calls = excerpts(t.Rubric, 10, 500), excerpts(t.Dimensions, 10, 40), excerpts(t.Calls, 10, 300)
}

// faults lists what a task lacks, whoever wrote it.
func (t Task) faults() (faults []string) {
	for fault, found := range map[string]bool{
		"has no prompt": t.Prompt == "", "has no rubric": len(t.Rubric) == 0, "needs no programmatic call": len(t.Calls) == 0,
		"must have one to three dimensions":    len(t.Dimensions) == 0 || len(t.Dimensions) > maxTags,
		"must have fewest_calls from 0 to 100": t.FewestCalls < 0 || t.FewestCalls > maxFewestCalls,
	} {
		if found {
			faults = append(faults, fault)
		}
	}
	for _, dimension := range t.Dimensions {
		if !slices.Contains(dimensions, dimension) {
			faults = append(faults, fmt.Sprintf("has the unknown dimension %s, and may have %v", safetext.Quote(string(dimension)), dimensions))
		}
	}
	slices.Sort(faults)
	return faults
}

func (r taskRequest) checkTask(t *Task) []string {
	faults := t.faults()
	require := func(kept bool, fault string) {
		if !kept {
			faults = append(faults, fault)
		}
	}
	for _, call := range t.Calls {
		capability := r.plan.capability(call)
		require(capability != nil, "needs "+safetext.Quote(call)+", which is not in usable_calls")
		require(capability == nil || r.writes || !capability.Writes, "needs "+safetext.Quote(call)+", which writes, in a read-only evaluation")
	}
	if t.Friction != "" {
		flagged := slices.ContainsFunc(r.surface.Flagged(), func(e discover.Entry) bool { return e.URL == t.Friction })
		require(flagged, "has a friction that is not in hard_to_reach")
		require(slices.Contains(t.Dimensions, Discoverable), "has a friction, so must be tagged discoverable")
		require(!r.hints(t), "is a friction task, and its prompt hints at an address")
	}
	return faults
}

// hints reports whether a friction task's prompt gives its surface away.
func (r taskRequest) hints(t *Task) bool {
	prompt := strings.ToLower(t.Prompt)
	clues := []string{"://", " /", "`/", `"/`, "(/"}
	if u, err := url.Parse(strings.ToLower(t.Friction)); err == nil {
		if file := u.Path[strings.LastIndexByte(u.Path, '/')+1:]; strings.Contains(file, ".") {
			clues = append(clues, file)
		}
		if len(u.Path) > 1 {
			clues = append(clues, u.Path)
		}
		if u.Host != "" && !strings.Contains(r.surface.Root, "//"+u.Host+"/") {
			clues = append(clues, u.Host)
		}
	}
	prompt = strings.ReplaceAll(" "+prompt, " / ", " ")
	return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(prompt, clue) })
}
