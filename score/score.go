package score

import "fmt"

// A Status is a check's verdict. Readers should accept values added later, which
// score as [NA].
type Status string

// The statuses.
const (
	Pass  Status = "pass"
	Warn  Status = "warn"
	Fail  Status = "fail"
	NA    Status = "na"    // the check does not apply
	Error Status = "error" // the check itself broke; scored as NA
)

// halfPoints returns what a status earns out of 2, and whether it counts at all.
func (s Status) halfPoints() (points int, applies bool) {
	switch s {
	case Pass:
		return 2, true
	case Warn:
		return 1, true
	case Fail:
		return 0, true
	}
	return 0, false
}

// An Outcome is as much of a check's result as scoring needs.
type Outcome struct {
	Status       Status
	Inconclusive bool
	// Severe marks a failure that is critical under [WhenSevere].
	Severe bool
}

// A Score is a site's standing under one [Model].
type Score struct {
	Version string `json:"version"`
	// Overall is from 0 to 100, or nil if no layer has a score.
	Overall *int `json:"overall"`
	// Level is nil if Overall is, or if the score is Partial.
	Level     *int   `json:"level"`
	LevelName string `json:"level_name"`
	// Partial means that some of the model's checks did not run.
	Partial bool `json:"partial"`
	// Inconclusive means that a scored check was inconclusive or broke. An outage
	// can raise a score as well as lower it, so do not gate on such a score.
	Inconclusive bool         `json:"inconclusive"`
	Layers       []LayerScore `json:"layers"`
	// Next is nil at the top level, with no level, or if no fixes would reach it.
	Next *Step `json:"next"`
	// NotAssessed names what the method has and this score leaves out.
	NotAssessed []string `json:"not_assessed"`
}

// String returns the score in a few words, such as "74 of 100, level 1 (Discoverable)".
func (s Score) String() string {
	text := "no score"
	if s.Overall != nil {
		text = fmt.Sprintf("%d of 100", *s.Overall)
	}
	if s.Level != nil {
		text += fmt.Sprintf(", level %d (%s)", *s.Level, s.LevelName)
	}
	if s.Partial {
		text += ", partial"
	}
	if s.Inconclusive {
		text += ", inconclusive"
	}
	return text
}

// A LayerScore is the score of one [Layer].
type LayerScore struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Weight int    `json:"weight"`
	// Score is from 0 to 100, or nil if none of the layer's checks applied.
	Score *int `json:"score"`
}

// A Step is the shortest way to the next level.
type Step struct {
	Level int    `json:"level"`
	Name  string `json:"name"`
	// Fixes holds the ids of the fewest checks that must come to pass.
	Fixes []string `json:"fixes"`
	// Overall is the score with just those fixed.
	Overall int `json:"overall"`
}

// An Effect is what one check's outcome does to a score.
type Effect struct {
	// Gain is how much the overall score would rise if only this check passed.
	Gain int
	// Critical means that the outcome forces level 0.
	Critical bool
}

// Score scores outcomes, given by check id. Ids that the model does not name are
// ignored. The model must be valid.
func (m *Model) Score(outcomes map[string]Outcome) Score {
	sums := m.tally(outcomes)
	s := Score{Version: m.Version, Layers: make([]LayerScore, len(m.Layers)), NotAssessed: append([]string{}, m.NotAssessed...)}
	critical := false
	for i, layer := range m.Layers {
		s.Layers[i] = LayerScore{ID: layer.ID, Name: layer.Name, Weight: layer.Weight, Score: optional(sums[i].score())}
		for _, check := range layer.Checks {
			outcome, ran := outcomes[check.ID]
			s.Partial = s.Partial || !ran
			s.Inconclusive = s.Inconclusive || outcome.Inconclusive || outcome.Status == Error
			critical = critical || check.forcesLevelZero(outcome)
		}
	}
	s.Overall = optional(m.overall(sums))
	if s.Partial || s.Overall == nil || len(m.Levels) == 0 {
		return s
	}
	level := 0
	for !critical && level+1 < len(m.Levels) && m.meets(m.Levels[level+1], sums) {
		level++
	}
	s.Level, s.LevelName, s.Next = &level, m.Levels[level].Name, m.stepTo(level+1, outcomes)
	return s
}

// Effects returns, by id, the effect of each warning or failure that the model
// scores.
func (m *Model) Effects(outcomes map[string]Outcome) map[string]Effect {
	sums := m.tally(outcomes)
	before, _ := m.overall(sums)
	effects := map[string]Effect{}
	for i, layer := range m.Layers {
		for _, check := range layer.Checks {
			outcome := outcomes[check.ID]
			if lost := check.lost(outcome); lost > 0 {
				sums[i].earned += lost
				after, _ := m.overall(sums)
				sums[i].earned -= lost
				effects[check.ID] = Effect{Gain: after - before, Critical: check.forcesLevelZero(outcome)}
			}
		}
	}
	return effects
}

// A sum is the weighted half points that a layer earned, and the weight of the
// checks that applied.
type sum struct{ earned, weight int }

func (s sum) score() (int, bool) {
	if s.weight == 0 {
		return 0, false
	}
	return (100*s.earned + s.weight) / (2 * s.weight), true
}

func (s sum) reaches(least int) bool {
	score, scored := s.score()
	return scored && score >= least
}

func (m *Model) tally(outcomes map[string]Outcome) []sum {
	sums := make([]sum, len(m.Layers))
	for i, layer := range m.Layers {
		for _, check := range layer.Checks {
			if points, applies := outcomes[check.ID].Status.halfPoints(); applies {
				sums[i].earned += check.Weight * points
				sums[i].weight += check.Weight
			}
		}
	}
	return sums
}

func (m *Model) overall(sums []sum) (int, bool) {
	total, weight := 0, 0
	for i, layer := range m.Layers {
		if score, scored := sums[i].score(); scored {
			total += layer.Weight * score
			weight += layer.Weight
		}
	}
	if weight == 0 {
		return 0, false
	}
	return (2*total + weight) / (2 * weight), true
}

func (m *Model) meets(level Level, sums []sum) bool {
	for i, layer := range m.Layers {
		if least, needed := level.Minimums[layer.ID]; needed && !sums[i].reaches(least) {
			return false
		}
	}
	return true
}

// lost returns the weighted half points that passing would add.
func (c Check) lost(outcome Outcome) int {
	if points, applies := outcome.Status.halfPoints(); applies {
		return c.Weight * (2 - points)
	}
	return 0
}

func (c Check) forcesLevelZero(outcome Outcome) bool {
	return outcome.Status == Fail && (c.Critical == OnFail || c.Critical == WhenSevere && outcome.Severe)
}

func optional(value int, present bool) *int {
	if !present {
		return nil
	}
	return &value
}
