package score_test

import (
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/score"
)

var statuses = []score.Status{score.Pass, score.Warn, score.Fail, score.NA, score.Error}

// forAll runs a property on seeded outcomes, under the default model and under
// random weights.
func forAll(t *testing.T, rounds int, property func(m *score.Model, outcomes map[string]score.Outcome)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(2026, 10))
	for round := range rounds {
		m, outcomes := score.Default(), map[string]score.Outcome{}
		for i := range m.Layers {
			layer := &m.Layers[i]
			for j := range layer.Checks {
				if round%2 == 1 {
					layer.Weight, layer.Checks[j].Weight = 1+rng.IntN(1000), 1+rng.IntN(1000)
				}
				status := statuses[rng.IntN(len(statuses))]
				if rng.IntN(4) < round%4 {
					status = score.Pass
				}
				outcomes[layer.Checks[j].ID] = score.Outcome{Status: status, Severe: rng.IntN(2) == 0}
			}
		}
		if property(m, outcomes); t.Failed() {
			t.Fatalf("round %d: %v", round, outcomes)
		}
	}
}

func with(outcomes map[string]score.Outcome, status score.Status, ids ...string) map[string]score.Outcome {
	changed := maps.Clone(outcomes)
	for _, id := range ids {
		changed[id] = score.Outcome{Status: status}
	}
	return changed
}

func value(n *int) int {
	if n == nil {
		return -1
	}
	return *n
}

// meanHalfUp returns total/weight rounded half up, or -1 if there is no weight.
func meanHalfUp(total *big.Rat, weight int64) int {
	if weight == 0 {
		return -1
	}
	mean := new(big.Rat).Quo(total, big.NewRat(weight, 1))
	mean.Add(mean, big.NewRat(1, 2))
	return int(new(big.Int).Div(mean.Num(), mean.Denom()).Int64())
}

func TestScoreEqualsExactArithmetic(t *testing.T) {
	points := map[score.Status]int64{score.Pass: 100, score.Warn: 50, score.Fail: 0}
	forAll(t, 2000, func(m *score.Model, outcomes map[string]score.Outcome) {
		got := m.Score(outcomes)
		total, weight := new(big.Rat), int64(0)
		for i, layer := range m.Layers {
			earned, applicable := new(big.Rat), int64(0)
			for _, c := range layer.Checks {
				if p, applies := points[outcomes[c.ID].Status]; applies {
					earned.Add(earned, big.NewRat(p*int64(c.Weight), 1))
					applicable += int64(c.Weight)
				}
			}
			want := meanHalfUp(earned, applicable)
			if value(got.Layers[i].Score) != want {
				t.Errorf("layer %s = %d, want %d", layer.ID, value(got.Layers[i].Score), want)
			}
			if want >= 0 {
				total.Add(total, big.NewRat(int64(want*layer.Weight), 1))
				weight += int64(layer.Weight)
			}
		}
		if want := meanHalfUp(total, weight); value(got.Overall) != want {
			t.Errorf("overall = %d, want %d", value(got.Overall), want)
		}
	})
}

func TestImprovingNeverLowersAndGainIsTheRise(t *testing.T) {
	better := map[score.Status][]score.Status{score.Fail: {score.Warn, score.Pass}, score.Warn: {score.Pass}}
	forAll(t, 400, func(m *score.Model, outcomes map[string]score.Outcome) {
		before, effects := m.Score(outcomes), m.Effects(outcomes)
		for id, outcome := range outcomes {
			if _, has := effects[id]; has != (better[outcome.Status] != nil) {
				t.Errorf("%s is %s, and having an effect is %v", id, outcome.Status, has)
			}
			for _, status := range better[outcome.Status] {
				after := m.Score(with(outcomes, status, id))
				rise := *after.Overall - *before.Overall
				if rise < 0 || *after.Level < *before.Level {
					t.Errorf("%s to %s lowered the score or the level", id, status)
				}
				if status == score.Pass && effects[id].Gain != rise {
					t.Errorf("gain of %s = %d, want %d", id, effects[id].Gain, rise)
				}
			}
		}
	})
}

// reaches reports whether passing some n of the ids reaches the level.
func reaches(m *score.Model, outcomes map[string]score.Outcome, ids []string, n, level int) bool {
	if n == 0 {
		return *m.Score(outcomes).Level >= level
	}
	for i, id := range ids {
		if reaches(m, with(outcomes, score.Pass, id), ids[i+1:], n-1, level) {
			return true
		}
	}
	return false
}

func TestNextStepIsTheFewestFixes(t *testing.T) {
	searched := 0
	forAll(t, 400, func(m *score.Model, outcomes map[string]score.Outcome) {
		s := m.Score(outcomes)
		open := slices.Sorted(maps.Keys(m.Effects(outcomes)))
		if s.Next == nil {
			if *m.Score(with(outcomes, score.Pass, open...)).Level > *s.Level {
				t.Error("no step, though fixing everything raises the level")
			}
			return
		}
		fixed := m.Score(with(outcomes, score.Pass, s.Next.Fixes...))
		if *fixed.Level < s.Next.Level || *fixed.Overall != s.Next.Overall {
			t.Errorf("step %+v gives level %d and score %d", s.Next, *fixed.Level, *fixed.Overall)
		}
		if n := len(s.Next.Fixes); n <= 3 {
			if searched++; reaches(m, outcomes, open, n-1, s.Next.Level) {
				t.Errorf("fewer fixes than %v would do", s.Next.Fixes)
			}
		}
	})
	if searched < 100 {
		t.Errorf("only %d steps were searched", searched)
	}
}

func allPass() map[string]score.Outcome {
	outcomes := map[string]score.Outcome{}
	for _, layer := range score.Default().Layers {
		for _, c := range layer.Checks {
			outcomes[c.ID] = score.Outcome{Status: score.Pass}
		}
	}
	return outcomes
}

func TestLevelsAndFlags(t *testing.T) {
	type outcomes = map[string]score.Outcome
	na := score.Outcome{Status: score.NA}
	for name, tc := range map[string]struct {
		changes      outcomes
		level        int
		inconclusive bool
	}{
		"perfect":             {nil, 2, false},
		"no HTTPS":            {outcomes{"DSC-01": {Status: score.Fail}}, 0, false},
		"HTTPS warning":       {outcomes{"DSC-01": {Status: score.Warn}}, 2, false},
		"minor bot blocked":   {outcomes{"DSC-04": {Status: score.Fail}}, 2, false},
		"major bot blocked":   {outcomes{"DSC-04": {Status: score.Fail, Severe: true}}, 0, false},
		"severe, uncritical":  {outcomes{"DSC-02": {Status: score.Fail, Severe: true}}, 2, false},
		"layer with no score": {outcomes{"FCT-01": na, "FCT-02": na, "FCT-03": na, "FCT-04": na}, 1, false},
		"outage":              {outcomes{"DSC-04": {Status: score.NA, Inconclusive: true}}, 2, true},
		"broken check":        {outcomes{"AGI-01": {Status: score.Error}}, 2, true},
		"unscored outage":     {outcomes{"OWN-01": {Status: score.Fail, Inconclusive: true}}, 2, false},
	} {
		all := allPass()
		maps.Copy(all, tc.changes)
		if s := score.Default().Score(all); value(s.Level) != tc.level || s.Inconclusive != tc.inconclusive || s.Partial {
			t.Errorf("%s: level %d, inconclusive %v, partial %v", name, value(s.Level), s.Inconclusive, s.Partial)
		}
	}
}

func TestPartialScoreHasNoLevel(t *testing.T) {
	s := score.Default().Score(map[string]score.Outcome{"SEM-04": {Status: score.Warn}})
	if !s.Partial || s.Level != nil || s.Next != nil || value(s.Overall) != 50 || s.Layers[0].Score != nil {
		t.Errorf("got %+v", s)
	}
	unfinished := allPass()
	for id := range unfinished {
		unfinished[id] = score.Outcome{Status: score.NA, Inconclusive: true}
	}
	for want, outcomes := range map[string]map[string]score.Outcome{
		"no score, partial": nil, "no score, inconclusive": unfinished, "100 of 100, level 2 (Understandable)": allPass(),
	} {
		if got := score.Default().Score(outcomes).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestValidate(t *testing.T) {
	if err := score.Default().Validate(); err != nil || len(allPass()) != 31 {
		t.Fatalf("the default model has %d checks and the error %v", len(allPass()), err)
	}
	for want, change := range map[string]func(*score.Model){
		"no Version":          func(m *score.Model) { m.Version = " " },
		"Version of its own":  func(m *score.Model) { m.Version, m.Layers[0].Weight = score.DefaultVersion, 30 },
		"no layers":           func(m *score.Model) { m.Layers = nil },
		"layer DSC twice":     func(m *score.Model) { m.Layers[1].ID = "DSC" },
		"check DSC-01 twice":  func(m *score.Model) { m.Layers[1].Checks[0].ID = "DSC-01" },
		"has no id":           func(m *score.Model) { m.Layers[1].Checks[0].ID = "" },
		"weight 0":            func(m *score.Model) { m.Layers[1].Checks[0].Weight = 0 },
		"weight 1001":         func(m *score.Model) { m.Layers[1].Weight = 1001 },
		"unknown criticality": func(m *score.Model) { m.Layers[1].Checks[0].Critical = "yes" },
		"level 2":             func(m *score.Model) { m.Levels[2].Minimums["XYZ"] = 1 },
	} {
		m := score.Default()
		m.Version = "own-1"
		if change(m); m.Validate() == nil || !strings.Contains(m.Validate().Error(), want) {
			t.Errorf("got %v, want an error with %q", m.Validate(), want)
		}
	}
}
