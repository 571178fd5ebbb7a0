package axo

import "slices"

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

var dimensions = []Dimension{Discoverable, Comprehensible, Composable, Doable, Recoverable, Efficient}

// A Category is one of the 18 causes of failure, from "A1" to "F2". Its letter is
// that of its dimension. Its methods return "" for one that this release does not
// know.
type Category string

type categoryFacts struct {
	id            Category
	dimension     Dimension
	label, remedy string
}

var categories = []categoryFacts{
	{"A1", Discoverable, "Not reachable by navigation", "Link it from the home page or the docs, and list it in llms.txt and the API catalog."},
	{"A2", Discoverable, "No machine-readable description", "Publish a valid OpenAPI document or an MCP server, and link to it with rel=\"service-desc\"."},
	{"A3", Discoverable, "Docs need scripts or a login", "Serve the reference as plain HTML or Markdown that anyone can read."},
	{"B1", Comprehensible, "Unwritten convention", "State units, formats, id prefixes and time zones on the very field that uses them."},
	{"B2", Comprehensible, "Missing or misleading description", "Give each operation, tool and parameter a name, a true description and an example."},
	{"B3", Comprehensible, "Inconsistent names or types", "Give a concept one name and one type on every surface, best by generating all from one schema."},
	{"C1", Composable, "Hidden state", "Offer a call that reads every piece of state that other calls set or depend on."},
	{"C2", Composable, "One call's output cannot feed the next", "Return typed replies whose ids and cursors the next call takes unchanged."},
	{"D1", Doable, "No programmatic way", "Expose the action through the API, an MCP tool or the command line."},
	{"D2", Doable, "Authentication unexplained", "Say how to get a credential, where to send it and which scopes each call needs."},
	{"D3", Doable, "Surfaces disagree", "Offer the same actions with the same inputs on every surface, and test the docs against them."},
	{"D4", Doable, "The flow leaves the surface", "Replace each step that needs a dashboard, an e-mail or a browser with a call."},
	{"D5", Doable, "No agent identity", "Let a program register itself: RFC 7591 registration with the client credentials grant, or a call that issues keys."},
	{"D6", Doable, "A human must consent", "Offer registered clients a grant with no approval page, such as client credentials with narrow scopes."},
	{"E1", Recoverable, "Dead-end error", "Make each error name the field at fault and a value that would be accepted."},
	{"E2", Recoverable, "Misleading error or status", "Use the status that fits the fault, and never report a failure as a success."},
	{"F1", Efficient, "Oversized replies or docs", "Page every list, let callers filter and pick fields, and split long documents."},
	{"F2", Efficient, "Needless calls", "Offer filters, batches and expanded replies, so that one intent is one call."},
}

// Categories returns every category, in order.
func Categories() []Category {
	return convert(categories, func(c categoryFacts) Category { return c.id })
}

func (c Category) facts() categoryFacts {
	if i := slices.IndexFunc(categories, func(facts categoryFacts) bool { return facts.id == c }); i >= 0 {
		return categories[i]
	}
	return categoryFacts{}
}

// Dimension returns the dimension that the category belongs to.
func (c Category) Dimension() Dimension { return c.facts().dimension }

// Label returns the category's name in plain words.
func (c Category) Label() string { return c.facts().label }

// Remedy returns the usual way to mend such a failure.
func (c Category) Remedy() string { return c.facts().remedy }

// A blockerKind is a blocker and the categories of failure that imply it.
type blockerKind struct {
	id         BlockerID
	label      string
	categories []Category
}

var blockerKinds = []blockerKind{
	{BlockerHiddenState, "Hidden state", []Category{"C1"}},
	{BlockerHumanAuth, "Human-in-the-loop authentication", []Category{"D5", "D6"}},
	{BlockerTribalKnowledge, "Tribal knowledge", []Category{"B1"}},
	{BlockerInconsistentTyping, "Inconsistent typing", []Category{"B3"}},
	{BlockerDeadEndErrors, "Dead-end errors", []Category{"E1"}},
	{BlockerSurfaceDrift, "Surface drift", []Category{"D3"}},
}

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
	// Evidence names each of them. A result of the first release holds at most ten.
	Evidence []string `json:"evidence"`
	// Remedy is the category's.
	Remedy string `json:"remedy"`
	// Advice is a model's remedy for this very service, or "".
	Advice string `json:"advice"`
	// Docs lists the service's own pages and documents in which to make the change: those
	// that have the fault, or that the failed attempts read last.
	Docs []string `json:"docs"`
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
