package score_test

import (
	"fmt"

	"github.com/readiness/readiness/score"
)

func ExampleModel_Score() {
	model := &score.Model{
		Version: "docs-1",
		Layers: []score.Layer{{ID: "DOC", Name: "Documentation", Weight: 1, Checks: []score.Check{
			{ID: "DOC-01", Weight: 3}, {ID: "DOC-02", Weight: 1},
		}}},
		Levels: []score.Level{{Name: "Thin"}, {Name: "Useful", Minimums: map[string]int{"DOC": 70}}},
	}
	outcomes := map[string]score.Outcome{"DOC-01": {Status: score.Warn}, "DOC-02": {Status: score.Fail}}

	s := model.Score(outcomes)
	fmt.Println(*s.Overall, s.LevelName)
	fmt.Println("fix", s.Next.Fixes, "to gain", model.Effects(outcomes)["DOC-01"].Gain)
	// Output:
	// 38 Thin
	// fix [DOC-01] to gain 37
}
