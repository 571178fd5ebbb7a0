package axo

import (
	"slices"
	"time"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/lint"
	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
	"github.com/readiness/readiness/axo/internal/register"
)

// A Surface is what a service offers to builders, as found from its root URL. It
// has no score.
type Surface struct {
	// SchemaVersion is 1. Later releases may add keys and values without changing it.
	SchemaVersion int `json:"schema_version"`
	// URL is the one given, normalised, and FinalURL where its redirects ended.
	URL         string    `json:"url"`
	FinalURL    string    `json:"final_url"`
	Title       string    `json:"title"`
	InspectedAt time.Time `json:"inspected_at"`
	// Partial means that an outage or a time limit may have hidden something. Notes
	// says what, and nothing is then reported as missing.
	Partial bool `json:"partial"`
	// Parts are in the order in which they were found.
	Parts            []Part           `json:"parts"`
	SelfRegistration SelfRegistration `json:"self_registration"`
	// Findings are the faults that show without running a task, by category.
	Findings []Finding `json:"findings"`
	// Notes say what was not read, and why.
	Notes []string `json:"notes"`
	// QuickHash digests the root page's title, description and links.
	QuickHash string `json:"quick_hash"`
	// Hash digests the content of every part.
	Hash string `json:"hash"`
}

// A PartKind says what a [Part] is.
type PartKind string

// The kinds of part.
const (
	PartDocs       PartKind = "docs"
	PartLLMSTxt    PartKind = "llms_txt"
	PartAPICatalog PartKind = "api_catalog"
	PartOpenAPI    PartKind = "openapi"
	PartMCP        PartKind = "mcp"
	PartCLI        PartKind = "cli"
)

// A Route is the way by which a [Part] was found.
type Route string

// The routes.
const (
	RouteNavigation Route = "navigation" // links lead to it from the root
	RouteWellKnown  Route = "well_known" // they do from an address that a standard fixes
	RouteGuess      Route = "guess"      // only a guess led to it
	RouteGiven      Route = "given"      // it is one of [Options.Programs]
)

// A Part is one page, document, server or program of a [Surface].
type Part struct {
	Kind PartKind `json:"kind"`
	// URL is empty for a program, whose name is its Title.
	URL   string `json:"url"`
	Title string `json:"title"`
	Found Route  `json:"found"`
	// From is the page that links to it, or "".
	From string `json:"from"`
	// Obstacle says why an agent cannot read it, or is "".
	Obstacle string `json:"obstacle"`
	// Version is an OpenAPI document's version of that standard.
	Version string `json:"version"`
	// Examples counts the requests that its text shows.
	Examples int `json:"examples"`
	// Calls lists its operations, as "GET /orders", or the names of its tools.
	Calls []string `json:"calls"`
	// Resources lists an MCP server's first URIs and templates, and Prompts its prompts.
	Resources []string `json:"resources"`
	Prompts   []string `json:"prompts"`
}

// A RegistrationState says how far an agent gets towards credentials of its own.
// It is a signal, not a grade.
type RegistrationState string

// The states, from the least to the best.
const (
	RegistrationNotSupported RegistrationState = "not_supported" // a person must issue them (D5)
	RegistrationPartial      RegistrationState = "partial"       // it can register, but not get access alone (D6)
	RegistrationAdvertised   RegistrationState = "advertised"    // metadata says that it can, which is not proven
	RegistrationReady        RegistrationState = "ready"         // it registered and made an authenticated call
)

// SelfRegistration is the indicator of whether an agent can sign itself up.
type SelfRegistration struct {
	State  RegistrationState `json:"state"`
	Detail string            `json:"detail"`
	// Tried means that the service was really asked to register a client. Otherwise
	// State rests on metadata alone.
	Tried bool `json:"tried"`
	// Inconclusive means that an outage kept State from being settled.
	Inconclusive bool `json:"inconclusive"`
	// Steps tells what was tried.
	Steps []string `json:"steps"`
}

func newPart(e discover.Entry) Part {
	p := Part{Kind: PartKind(e.Kind), URL: e.URL, Title: e.Title, Found: Route(e.Found), From: e.From, Obstacle: e.Obstacle, Examples: e.Examples}
	name := func(o mcpclient.Offer) string { return o.Name }
	p.Resources, p.Prompts = convert(e.Resources, name), convert(e.Prompts, name)
	if p.Calls = convert(e.Tools, func(t mcpclient.Tool) string { return t.Name }); e.Spec != nil {
		p.Version, p.Calls = e.Spec.Version, convert(e.Spec.Operations, openapi.Operation.Name)
	}
	return p
}

func newSurface(m *discover.Map, registration register.Outcome) Surface {
	findings := lint.Check(m, registration)
	return Surface{
		SchemaVersion: schemaVersion, FinalURL: m.Root, Title: m.Title, Partial: m.Partial, Hash: m.Hash(),
		Parts: convert(m.Entries, newPart), Notes: m.Notes,
		SelfRegistration: SelfRegistration{
			State: RegistrationState(registration.State), Detail: registration.Detail,
			Tried: registration.Tried, Inconclusive: registration.Inconclusive, Steps: registration.Steps,
		},
		Findings: convert(findings, func(f lint.Finding) Finding {
			finding := newFinding(f.Rule, Category(f.Category), f.Message, f.Count, f.Evidence)
			finding.Docs = slices.Clone(f.Docs)
			return finding
		}),
	}
}
