package axo

import (
	"fmt"
	"strings"

	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/layout"
)

func (r *Result) outlineTraces(d *layout.HTML) {
	if len(r.Plan.Tasks) > 0 {
		d.Heading(2, "Traces")
	}
	for _, t := range r.Plan.Tasks {
		d.Heading(3, t.title())
		t.outline(d)
		for run, a := range attemptsOf(r.Runs) {
			if a.Task == t.ID {
				a.outline(d, run)
			}
		}
	}
}

func (a *Attempt) outline(d *layout.HTML, run *Run) {
	summary := fmt.Sprintf("%s, %s", run.Mode, run.Model)
	if run.Seed != 0 {
		summary += fmt.Sprintf(", seed %d", run.Seed)
	}
	summary += fmt.Sprintf(", %s, %d tokens. %s", prose.Count(len(a.Steps), "step"), ask.Tokens(a.Usage), a.Reason)
	tone := map[Status]layout.Tone{Pass: layout.Good, Fail: layout.Bad, NotRun: layout.Neither}[a.Status]
	verdict := strings.Join([]string{spaced(a.Status), string(a.Category), a.Category.Label()}, " ")
	d.Fold(tone, verdict, summary, a.Status == Fail, func() {
		for i, s := range a.Steps {
			s.outline(d, i+1)
		}
		if a.Answer != "" {
			d.Paragraph("The agent's answer:")
			d.Verbatim(a.Answer)
		}
		d.List(convert(a.Created, Object.words)...)
	})
}

func (s Step) outline(d *layout.HTML, number int) {
	tone, outcome := layout.Neither, string(s.Outcome)
	switch s.Outcome {
	case OutcomeOK:
		tone = layout.Good
	case OutcomeRejected:
		tone = layout.Bad
	}
	if s.Status != 0 {
		outcome += fmt.Sprintf(" (%d)", s.Status)
	}
	d.Fold(tone, fmt.Sprintf("%d. %s", number, outcome), s.Tool+" "+safetext.Excerpt(s.name(), 200), false, func() {
		d.Paragraph(s.Said)
		d.Verbatim(s.Input)
		d.Verbatim(s.Output)
	})
}
