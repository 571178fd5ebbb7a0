package readiness

import "encoding/json"

// Relevance says whether a check asks for something that the site could honestly
// provide. It changes no score. In JSON it is a boolean, true when missing.
type Relevance uint8

// The relevances. Only a warning or a failure is ever Irrelevant.
const (
	Relevant   Relevance = iota
	Irrelevant           // such as a price, where nothing is sold
)

// MarshalJSON writes true or false.
func (r Relevance) MarshalJSON() ([]byte, error) { return json.Marshal(r == Relevant) }

// UnmarshalJSON reads a boolean, and takes null for true.
func (r *Relevance) UnmarshalJSON(data []byte) error {
	relevant := true
	err := json.Unmarshal(data, &relevant)
	if *r = Relevant; !relevant {
		*r = Irrelevant
	}
	return err
}

// A Plan says what to mend and in which order, and what that comes to.
type Plan struct {
	// Steps has the relevant scored checks that do not pass, and the others that find
	// the site blocked or untrue: the most harmful first, then the greatest gain.
	Steps []Step `json:"steps"`
	// Overall and Level are the least that all the Steps reach. Both are nil if the
	// score is inconclusive, and Level is if the score has none.
	Overall   *int   `json:"overall"`
	Level     *int   `json:"level"`
	LevelName string `json:"level_name"`
	// Barrier is nil unless only irrelevant checks bar the level after that.
	Barrier *Barrier `json:"barrier"`
	// JSONLD is one script element with all the JSON-LD that the relevant fixes ask
	// for, or "". Its values that start with "TODO:" count once they are filled in.
	JSONLD string `json:"jsonld"`
}

// A Step is one check to make pass. Its [Result] has the fix and the example.
type Step struct {
	ID   string `json:"id"`
	Harm Harm   `json:"harm"`
	// Also names the checks that begin to apply with this step, and must pass too.
	Also []string `json:"also"`
	// Note says what else the step takes, or is "".
	Note string `json:"note"`
	// Overall and Level are as in [Plan], once this step and those before it are done.
	Overall *int `json:"overall"`
	Level   *int `json:"level"`
}

// A Harm is what a fault does to an agent's use of the site. Readers should accept
// values added later.
type Harm string

// The harms, from the worst.
const (
	HarmBlocked Harm = "blocked" // it cannot get or read the page
	HarmUntrue  Harm = "untrue"  // it is told something false
	HarmMissing Harm = "missing" // it is not told something
)

// A Barrier is a level that a site misses only for what it does not have.
type Barrier struct {
	Level int    `json:"level"`
	Name  string `json:"name"`
	// Checks are the irrelevant checks in the layers that fall short.
	Checks []string `json:"checks"`
	// Message says so, and names an honest way round if there is one.
	Message string `json:"message"`
}
