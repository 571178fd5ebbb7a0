package axo

import "github.com/readiness/readiness/axo/internal/taxonomy"

// A Dimension is one of the six parts of the score.
type Dimension string

// The dimensions. The method names four; Composable and Doable are our names.
const (
	Discoverable   Dimension = "discoverable"   // the right call can be found from the root
	Comprehensible Dimension = "comprehensible" // its description is enough to use it
	Composable     Dimension = "composable"     // one call's output feeds the next
	Doable         Dimension = "doable"         // the job can be done with no person
	Recoverable    Dimension = "recoverable"    // an error names its own fix
	Efficient      Dimension = "efficient"      // it takes few calls and tokens
)

// A Category is one of the 18 causes of failure, from "A1" to "F2". Its letter is
// that of its dimension. Its methods return "" for one that this release does not
// know.
type Category string

// Categories returns every category, in order.
func Categories() []Category {
	return convert(taxonomy.Categories(), func(c taxonomy.Category) Category { return Category(c.ID) })
}

func (c Category) facts() taxonomy.Category {
	facts, _ := taxonomy.Find(string(c))
	return facts
}

// Dimension returns the dimension that the category belongs to.
func (c Category) Dimension() Dimension { return Dimension(c.facts().Dimension) }

// Label returns the category's name in plain words.
func (c Category) Label() string { return c.facts().Label }

// Remedy returns the usual way to mend such a failure.
func (c Category) Remedy() string { return c.facts().Remedy }

// A Finding is one fault of the service.
type Finding struct {
	// Rule names the static rule that found it, such as "no-paging". It is
	// "failed-tasks" for one that comes from attempts.
	Rule      string    `json:"rule"`
	Dimension Dimension `json:"dimension"`
	Category  Category  `json:"category"`
	// Label is the category's.
	Label   string `json:"label"`
	Message string `json:"message"`
	// Count is how many places or attempts have the fault.
	Count int `json:"count"`
	// Evidence names the first ten of them.
	Evidence []string `json:"evidence"`
	// Remedy is the category's.
	Remedy string `json:"remedy"`
	// Advice is a model's remedy for this very service, or "".
	Advice string `json:"advice"`
}

func newFinding(rule string, c Category, message string, count int, evidence []string) Finding {
	return Finding{Rule: rule, Dimension: c.Dimension(), Category: c, Label: c.Label(), Message: message, Count: count, Evidence: evidence, Remedy: c.Remedy()}
}

// convert maps a list. The result is never nil.
func convert[From, To any](list []From, f func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = f(item)
	}
	return converted
}
