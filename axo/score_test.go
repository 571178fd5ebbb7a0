package axo

import "testing"

func TestScoreIsTheMeanOfSixWithUnprobedAsZero(t *testing.T) {
	r := Result{
		Plan: Plan{Tasks: []Task{
			{ID: "a", Dimensions: []Dimension{Doable, Efficient}}, {ID: "b", Dimensions: []Dimension{Doable}}, {ID: "c", Dimensions: []Dimension{Doable, Composable}},
		}},
		Runs: []Run{{Mode: Autonomous, Attempts: []Attempt{{Task: "a", Status: Pass}, {Task: "b", Status: Fail, Category: "D1"}, {Task: "c", Status: NotRun}}}},
	}
	r.tally()
	if s := r.Score; s.Overall != 25 || s.PassRate != 50 || s.NotRun != 1 || !r.Partial || r.RegistrationScore != nil {
		t.Errorf("%+v, partial %t", s, r.Partial)
	}
}

func TestPercent(t *testing.T) {
	for share, want := range map[float64]float64{0: 0, 1.0 / 16: 6.3, 2.0 / 3: 66.7, 0.9999: 99.9, 1: 100} {
		if got := percent(share); got != want {
			t.Errorf("percent(%v) = %v, want %v", share, got, want)
		}
	}
}

func TestEveryCategoryIsExplained(t *testing.T) {
	dimensions := map[byte]Dimension{'A': Discoverable, 'B': Comprehensible, 'C': Composable, 'D': Doable, 'E': Recoverable, 'F': Efficient}
	for _, c := range Categories() {
		if c.Label() == "" || c.Remedy() == "" || c.Dimension() != dimensions[c[0]] {
			t.Errorf("%s: %+v", c, c.facts())
		}
	}
	if n := len(Categories()); n != 18 {
		t.Errorf("%d categories", n)
	}
}
