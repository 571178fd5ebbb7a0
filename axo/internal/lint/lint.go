// Package lint finds the faults of a developer surface that show without running
// anything against it.
package lint

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/register"
)

const (
	// About 50,000 tokens of prose, and 250,000 of a description.
	largePage = 200 << 10
	largeSpec = 1 << 20
)

// A Finding is one fault, with the places that have it.
type Finding struct {
	Rule, Category, Message string
	Count                   int
	Evidence                []string
	Docs                    []string // the service's own documents in which to mend it
}

type report struct {
	findings []Finding
	docs     []string // of the findings being added
}

// add records a rule's places, if it has any.
func (r *report) add(rule, category, message string, places []string) {
	if len(places) == 0 {
		return
	}
	f := Finding{Rule: rule, Category: category, Message: message, Count: len(places), Docs: r.docs}
	for _, place := range places {
		f.Evidence = append(f.Evidence, safetext.Excerpt(place, 300))
	}
	r.findings = append(r.findings, f)
}

// places lists what describe says of each item, leaving out "".
func places[T any](items []T, describe func(T) string) []string {
	var found []string
	for _, item := range items {
		if place := describe(item); place != "" {
			found = append(found, place)
		}
	}
	return found
}

func when(condition bool, place string) string {
	if condition {
		return place
	}
	return ""
}

// Check returns the findings, by category.
func Check(m *discover.Map, registration register.Outcome) []Finding {
	var r report
	r.checkReach(m)
	r.checkRegistration(m, registration)
	within := func(kinds ...string) { r.docs = places(m.Of(kinds...), func(e discover.Entry) string { return e.URL }) }
	within(discover.OpenAPI)
	r.checkOperations(m.Operations())
	r.checkAuthentication(m)
	within(discover.MCP)
	r.checkTools(m.Tools())
	within(discover.OpenAPI, discover.MCP)
	r.checkAgreement(m.Operations(), m.Tools())
	slices.SortStableFunc(r.findings, func(a, b Finding) int { return strings.Compare(a.Category, b.Category) })
	return r.findings
}

func (r *report) checkReach(m *discover.Map) {
	entries := func(describe func(discover.Entry) string) []string { return places(m.Entries, describe) }
	r.add("guessed", "A1", "Only a guess found these; no page that was read leads to them.", entries(func(e discover.Entry) string {
		return when(e.Found == discover.Guess && e.From == "", e.URL)
	}))
	r.add("gated-docs", "A3", "An agent cannot read these pages.", entries(func(e discover.Entry) string {
		return when(e.Kind == discover.Docs && e.Obstacle != "", e.URL+": "+e.Obstacle)
	}))
	r.add("oversized-docs", "F1", "These are too long to read in one go.", entries(func(e discover.Entry) string {
		return when(e.Bytes > largeSpec || e.Kind != discover.OpenAPI && e.Bytes > largePage, fmt.Sprintf("%s: %d KiB", e.URL, e.Bytes>>10))
	}))
	var faults []string
	for _, e := range m.Of(discover.OpenAPI) {
		if e.Spec == nil {
			faults = append(faults, e.URL+": "+e.Obstacle)
			continue
		}
		faults = append(faults, places(e.Spec.Problems, func(problem string) string { return e.URL + ": " + problem })...)
	}
	r.add("broken-openapi", "A2", "An OpenAPI document cannot be read whole.", faults)
	// What was not read may hold what seems to be missing.
	if m.Partial || len(m.Of(discover.OpenAPI, discover.MCP)) > 0 {
		return
	}
	r.add("no-description", "A2", "No OpenAPI document or MCP server was found.", []string{m.Root})
	if !m.Elsewhere && !slices.ContainsFunc(m.Entries, func(e discover.Entry) bool { return e.Examples > 0 || e.Obstacle != "" || e.Kind == discover.CLI }) {
		r.add("no-calls", "D1", "No page that was read shows a call that a program could make.", []string{m.Root})
	}
}

func (r *report) checkAuthentication(m *discover.Map) {
	explained := m.OAuth.Offered() || slices.ContainsFunc(m.Of(discover.Docs, discover.LLMSTxt), func(e discover.Entry) bool {
		return mentionsCredentials(e.Text)
	})
	var undescribed, undeclared []string
	for _, e := range m.Entries {
		if e.Locked && !explained {
			undescribed = append(undescribed, e.URL)
		}
		if e.Spec == nil {
			continue
		}
		for _, scheme := range e.Spec.Schemes {
			if scheme.Description == "" && !explained && !mentionsCredentials(e.Spec.Description) {
				undescribed = append(undescribed, scheme.Name+" ("+scheme.Type+")")
			}
		}
		for _, op := range e.Spec.Operations {
			if len(e.Spec.Schemes) == 0 && (op.Secured || op.Method != http.MethodGet && op.Method != http.MethodHead) {
				undeclared = append(undeclared, op.Name())
			}
		}
	}
	r.add("auth-undescribed", "D2", "Nothing says how to get a credential for these.", undescribed)
	r.add("auth-undeclared", "D2", "These write or demand a credential, but their document declares no security scheme.", undeclared)
}

// checkRegistration has nothing to say of a service that needs no credential.
func (r *report) checkRegistration(m *discover.Map, registration register.Outcome) {
	guarded := m.OAuth.Offered() || slices.ContainsFunc(m.Entries, func(e discover.Entry) bool {
		return e.Locked || e.Spec != nil && len(e.Spec.Schemes) > 0 || e.Examples > 0 && mentionsCredentials(e.Text)
	})
	switch {
	case !guarded || registration.Inconclusive:
	case registration.State == register.NotSupported:
		r.add("no-self-registration", "D5", "An agent cannot get a credential by itself.", []string{registration.Detail})
	case registration.State == register.Partial:
		r.add("consent-needed", "D6", "An agent can register, but cannot get access by itself.", []string{registration.Detail})
	}
}

func mentionsCredentials(text string) bool {
	return containsAny(strings.ToLower(text), "authorization:", "bearer", "api key", "api-key", "api_key", "access token", "oauth")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
