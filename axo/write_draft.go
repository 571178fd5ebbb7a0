package axo

import (
	"fmt"
	"strings"

	"github.com/readiness/readiness/internal/text/prose"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/layout"
)

func (d *Draft) outline(doc layout.Document) {
	doc.Heading(1, "Tasks for "+d.Service)
	doc.Paragraph(fmt.Sprintf("Nothing has been run. %s would make %s and take roughly %d tokens, cached ones included. Writing them took %d.",
		prose.Count(len(d.Plan.Tasks), "task"), prose.Count(d.Attempts, "attempt"), (d.EstimatedTokens+5000)/10_000*10_000, ask.Tokens(d.Usage)))
	doc.Paragraph(d.Plan.Summary)
	for _, t := range d.Plan.Tasks {
		doc.Heading(3, t.title())
		t.outline(doc)
	}
	outlineNotes(doc, d.Notes)
}

func (t Task) title() string {
	return t.ID + " (" + strings.Join(convert(t.Dimensions, spaced), ", ") + ")"
}

func (t Task) outline(d layout.Document) {
	d.Paragraph(t.Prompt)
	facts := convert(t.Rubric, func(point string) string { return "Rubric: " + point })
	facts = append(facts, "Calls: "+strings.Join(t.Calls, ", "))
	if t.Trap != "" {
		facts = append(facts, "Trap: "+t.Trap)
	}
	if t.Friction != "" {
		facts = append(facts, "Hard to reach: "+t.Friction)
	}
	if most := t.mostCalls(); most > 0 {
		facts = append(facts, fmt.Sprintf("Efficient: at most %d calls", most))
	}
	d.List(facts...)
}
