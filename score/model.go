package score

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// DefaultVersion is the scoring version of [Default], in this and every later release.
const DefaultVersion = "2026.10-2"

// maxWeight keeps every sum far from overflow, on 32-bit machines too.
const maxWeight = 1000

// A Model says what each check is worth. Its methods do not change it, so it may
// be shared between goroutines.
type Model struct {
	// Version names the model in reports. Scores compare only within a version.
	Version string
	Layers  []Layer
	// Levels[n] describes level n. A level needs its own minimums, those of the
	// levels below, and no critical failure. Level 0 has no minimums.
	Levels []Level
	// NotAssessed names what the method has and the model leaves out.
	NotAssessed []string
}

// A Layer is a group of checks with a score of its own.
type Layer struct {
	ID, Name string
	// Weight is the layer's share of the overall score, from 1 to 1000.
	Weight int
	Checks []Check
}

// A Check is one check's place in a [Layer].
type Check struct {
	ID string
	// Weight is the check's share of its layer, from 1 to 1000.
	Weight   int
	Critical Criticality
}

// Criticality says when a check's failure forces level 0.
type Criticality string

// The criticalities.
const (
	Never      Criticality = ""
	OnFail     Criticality = "fail"
	WhenSevere Criticality = "severe" // only a failure that the check marks as severe
)

// A Level is one step of a model's ladder.
type Level struct {
	Name string
	// Minimums holds the least score that each layer needs, by layer id. A layer
	// with no score meets no minimum.
	Minimums map[string]int
}

// Default returns a new copy of scoring version 2026.10-2. To change it, also
// give it a Version of your own.
func Default() *Model {
	weights := func(layer string, weights ...int) []Check {
		checks := make([]Check, len(weights))
		for i, weight := range weights {
			checks[i] = Check{ID: fmt.Sprintf("%s-%02d", layer, i+1), Weight: weight}
		}
		return checks
	}
	discovery := weights("DSC", 3, 3, 1, 3, 1, 2, 3, 1, 1, 2)
	discovery[0].Critical, discovery[3].Critical, discovery[6].Critical = OnFail, WhenSevere, OnFail
	return &Model{
		Version: DefaultVersion,
		Layers: []Layer{
			{"DSC", "Discovery", 25, discovery},
			{"SEM", "Semantics", 20, weights("SEM", 3, 3, 3, 1)},
			{"ENT", "Entity", 15, weights("ENT", 2, 2, 2, 1, 1)},
			{"FCT", "Facts", 20, weights("FCT", 3, 2, 3, 1)},
			{"FRS", "Freshness", 5, weights("FRS", 1)},
			{"AGI", "Agent interfaces", 10, weights("AGI", 2, 2, 1, 1)},
			{"ACT", "Actionability", 5, weights("ACT", 2, 1, 1)},
		},
		Levels: []Level{
			{Name: "Invisible"},
			{Name: "Discoverable", Minimums: map[string]int{"DSC": 60}},
			{Name: "Understandable", Minimums: map[string]int{"SEM": 60, "ENT": 60, "FCT": 50}},
		},
		NotAssessed: []string{"Trust", "Reputation", "Transactions", "Levels 3 to 7"},
	}
}

// Validate reports the first thing that makes the model unusable, or lets it be
// mistaken for the published one.
func (m *Model) Validate() error {
	switch {
	case strings.TrimSpace(m.Version) == "":
		return errors.New("the scoring model has no Version")
	case strings.TrimSuffix(m.Version, "+localized") == DefaultVersion && !reflect.DeepEqual(m, Default()):
		return fmt.Errorf("the scoring model differs from version %s, so it needs a Version of its own", DefaultVersion)
	case len(m.Layers) == 0:
		return errors.New("the scoring model has no layers")
	}
	layers, checks := map[string]bool{}, map[string]bool{}
	for _, layer := range m.Layers {
		if err := claim(layers, "layer", layer.ID, layer.Weight); err != nil {
			return err
		}
		for _, check := range layer.Checks {
			if err := claim(checks, "check", check.ID, check.Weight); err != nil {
				return err
			}
			if c := check.Critical; c != Never && c != OnFail && c != WhenSevere {
				return fmt.Errorf("check %s of the scoring model has the unknown criticality %q", check.ID, c)
			}
		}
	}
	for n, level := range m.Levels {
		for id, least := range level.Minimums {
			if n == 0 || !layers[id] || least < 0 || least > 100 {
				return fmt.Errorf("level %d of the scoring model has a minimum that is not 0 to 100 for one of its layers (level 0 takes none)", n)
			}
		}
	}
	return nil
}

func claim(seen map[string]bool, kind, id string, weight int) error {
	switch {
	case id == "":
		return fmt.Errorf("a %s of the scoring model has no id", kind)
	case seen[id]:
		return fmt.Errorf("the scoring model names %s %s twice", kind, id)
	case weight < 1 || weight > maxWeight:
		return fmt.Errorf("%s %s of the scoring model has weight %d; use 1 to %d", kind, id, weight, maxWeight)
	}
	seen[id] = true
	return nil
}
