package axo

import (
	"context"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
)

const noNarrative = "no narrative was written"

// A story is the write-up of an evaluation.
type story struct {
	Narrative string            `json:"narrative"`
	Advice    map[string]string `json:"advice"` // by category
}

const narratePrompt = `You write up an evaluation for the developers of the service. The message holds its scores and findings, as JSON.
The numbers are settled: neither change them nor add any.
Write advice against what_the_docs_said: name the page or operation, and quote the words to change or say what they lack. Cite nothing else.

Reply with one JSON object:
{"narrative": "one paragraph: what an agent meets here, and what to mend first",
 "advice": {"B1": "for each category in findings, the change to make, naming this service's own calls and pages"}}`

// narrate adds the only part of the synthesis that needs a model.
func (e *evaluation) narrate(ctx context.Context) {
	r := e.result
	if r.Score == nil || len(r.Plan.Tasks) == 0 {
		return
	}
	e.begin(StageSynthesize)
	brief := func(f Finding) Finding {
		f.Evidence = f.Evidence[:min(len(f.Evidence), 10)]
		return f
	}
	facts := map[string]any{
		"service": r.Plan.Summary, "score": r.Score, "registration_score": r.RegistrationScore, "read_only": r.ReadOnly, "tasks": r.Plan.Tasks,
		"self_registration": r.SelfRegistration.State, "findings": convert(r.Findings, brief), "static_findings": convert(r.staticFindings(), brief),
		"what_the_docs_said": r.passagesRead(),
	}
	told, err := ask.Answer(ctx, e.asker(e.opts.Judge, e.opts.Seeds[0]), ask.Question[story]{System: narratePrompt, Input: facts, Check: (*story).check})
	if err != nil {
		e.note(noNarrative+": %v", err)
	}
	r.Narrative = told.Narrative
	for i, f := range r.Findings {
		r.Findings[i].Advice = told.Advice[string(f.Category)]
	}
}

func (s *story) check() []string {
	for category, advice := range s.Advice {
		s.Advice[category] = safetext.Excerpt(advice, 800)
	}
	if s.Narrative = safetext.Excerpt(s.Narrative, 3000); s.Narrative == "" {
		return []string{"narrative is missing"}
	}
	return nil
}

// passagesRead returns, by task, the docs that a failed attempt saw last.
func (r *Result) passagesRead() map[string]string {
	const most = 12
	passages := map[string]string{}
	for _, a := range attemptsOf(r.Runs) {
		if step, found := r.lastRead(a); found && a.Status == Fail && passages[a.Task] == "" && len(passages) < most {
			passages[a.Task] = step.Target + "\n" + safetext.Clip(step.Output, 3000)
		}
	}
	return passages
}
