// Package taxonomy holds the vocabulary of the evaluation: six dimensions, 18
// failure categories and six blockers.
package taxonomy

import "slices"

// The dimensions.
const (
	Discoverable   = "discoverable"
	Comprehensible = "comprehensible"
	Composable     = "composable"
	Doable         = "doable"
	Recoverable    = "recoverable"
	Efficient      = "efficient"
)

// Dimensions lists the dimensions in the order of their categories' letters.
func Dimensions() []string {
	return []string{Discoverable, Comprehensible, Composable, Doable, Recoverable, Efficient}
}

// A Category is one cause of failure.
type Category struct{ ID, Dimension, Label, Remedy string }

var categories = []Category{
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

// Categories lists the categories in order.
func Categories() []Category { return slices.Clone(categories) }

// Find returns the category with that id.
func Find(id string) (Category, bool) {
	i := slices.IndexFunc(categories, func(c Category) bool { return c.ID == id })
	if i < 0 {
		return Category{}, false
	}
	return categories[i], true
}

// A Blocker is a fault that rules out a score of 100.
type Blocker struct {
	ID, Label  string
	Categories []string // a failure in one of these shows it
}

// Blockers lists the blockers in order.
func Blockers() []Blocker {
	return []Blocker{
		{"hidden_state", "Hidden state", []string{"C1"}},
		{"human_auth", "Human-in-the-loop authentication", []string{"D5", "D6"}},
		{"tribal_knowledge", "Tribal knowledge", []string{"B1"}},
		{"inconsistent_typing", "Inconsistent typing", []string{"B3"}},
		{"dead_end_errors", "Dead-end errors", []string{"E1"}},
		{"surface_drift", "Surface drift", []string{"D3"}},
	}
}
