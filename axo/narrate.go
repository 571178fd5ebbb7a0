package axo

import (
	"context"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
)

// A story is the write-up of an evaluation.
type story struct {
	Narrative string            `json:"narrative"`
	Advice    map[string]string `json:"advice"` // by category
}

const narratePrompt = `You write up an evaluation for the developers of the service. The message holds its scores and findings, as JSON.
The numbers are settled: neither change them nor add any.

Reply with one JSON object:
{"narrative": "one paragraph: what an agent meets here, and what to mend first",
 "advice": {"B1": "for each category in findings, the change to make, naming this service's own calls and pages"}}`

// writeNarrative has a model put settled facts into words.
func writeNarrative(ctx context.Context, a *ask.Asker, facts any) (story, error) {
	return ask.Answer(ctx, a, ask.Question[story]{System: narratePrompt, Input: facts, Check: func(s *story) []string {
		for category, advice := range s.Advice {
			s.Advice[category] = safetext.Excerpt(advice, 800)
		}
		if s.Narrative = safetext.Excerpt(s.Narrative, 3000); s.Narrative == "" {
			return []string{"narrative is missing"}
		}
		return nil
	}})
}
