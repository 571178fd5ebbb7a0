package indexai

import "slices"

// A Report is the verdict on one site. The same replies and the same
// [Options.Now] give the same Report, and it survives a round trip through JSON.
// Its lists are never nil; a section that was not reached is.
//
// Much of its text comes from the site, so is untrusted. None of it holds more
// than the first four characters of a secret.
type Report struct {
	// URL is the audited page, after redirects. [ValidateBytes] leaves it empty.
	URL   string `json:"url"`
	Level Level  `json:"level"`
	// Passed is true if no rule failed. Not declaring a level is no failure.
	Passed bool `json:"passed"`
	// Readiness is the percentage of evaluated rules without a finding, notes
	// aside. It is 0 at [LevelNone].
	Readiness int `json:"readiness"`
	// Inconclusive is true if an outage or a limit kept something from being
	// judged. The site may deserve a better verdict.
	Inconclusive bool `json:"inconclusive"`
	// Partial is true if rules were left out, by [Options.Only] or
	// [Options.Skip] or because [ValidateBytes] makes no request.
	Partial bool `json:"partial"`
	// Findings has one entry for each rule that is not met: failures, then
	// warnings, then notes, each in the order of [Rules].
	Findings []Finding `json:"findings"`
	// Evaluated lists the ids of the rules that were judged, met or not.
	Evaluated []string `json:"evaluated"`

	// Manifest is nil if none was found.
	Manifest  *ManifestSummary `json:"manifest"`
	Index     *IndexSummary    `json:"index"`
	Endpoints *EndpointSummary `json:"endpoints"`
	Graph     *GraphSummary    `json:"graph"`
	MCP       *MCPSummary      `json:"mcp"`

	// Files maps the URLs that findings name to files of a repository, for SARIF and
	// prompts. The command sets it when it validates a build folder.
	Files map[string]string `json:"files,omitempty"`
}

// Absent reports whether the site shows no sign of using index-ai: no manifest was
// found, or robots.txt forbids looking for one, and nothing else is amiss. Passed is
// false for such a site, so use Absent to tell it from one whose files are broken.
func (r *Report) Absent() bool {
	return r.Manifest == nil && !r.Level.AtLeast(Level1) && !slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.ID != catalog[manifestFound].id && f.ID != catalog[manifestRobots].id && f.Severity != Note
	})
}

// A Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Fail Severity = "fail" // the site does not pass
	Warn Severity = "warn" // the site passes, unless [Options.Strict] is set
	Note Severity = "note" // for information only
)

// A Finding is one rule that is not met, with the places that break it.
type Finding struct {
	// ID is the rule's, such as "IAI-L2A-13".
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Message describes the first instance. Its wording may change.
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Inconclusive is true if every instance is.
	Inconclusive bool `json:"inconclusive"`
	// Count is the number of instances, of which Instances holds the first 20.
	Count     int        `json:"count"`
	Instances []Instance `json:"instances"`
}

// An Instance is one place where a rule is not met.
type Instance struct {
	// URL is the document's or the request's, if there is one. [ValidateBytes]
	// gives "manifest", "index" or "index page 2" in its place.
	URL string `json:"url,omitempty"`
	// Pointer is an RFC 6901 JSON pointer into that document.
	Pointer string `json:"pointer,omitempty"`
	// Line is a line of that document, from 1.
	Line int `json:"line,omitempty"`
	// Node is the id of the index node concerned.
	Node     string `json:"node,omitempty"`
	Found    string `json:"found"`
	Expected string `json:"expected"`
	// Inconclusive is true if the cause is an outage or a limit, which Found names.
	Inconclusive bool `json:"inconclusive,omitempty"`
}

// A Profile is the way in which a manifest is published.
type Profile string

// The profiles.
const (
	Canonical Profile = "canonical" // at /.well-known/index-ai.json
	Alias     Profile = "alias"     // at /index-ai.json alone
	Scoped    Profile = "scoped"    // elsewhere, named by a link tag or Link header
)

// A ManifestSummary says which manifest was judged.
type ManifestSummary struct {
	// URL is where it was served, after redirects.
	URL         string  `json:"url"`
	Profile     Profile `json:"profile"`
	Name        string  `json:"name"`
	SpecVersion string  `json:"spec_version"`
}

// An IndexSummary says how much of the index was read.
type IndexSummary struct {
	// URL is where its first page was served, after redirects.
	URL   string `json:"url"`
	Pages int    `json:"pages"`
	Nodes int    `json:"nodes"`
	// Complete is true if every page and node was read.
	Complete bool `json:"complete"`
	// Generated lists the first 20 distinct "generated" times of the pages.
	Generated []string `json:"generated"`
}

// An EndpointSummary counts the distinct llm_url targets of the index.
type EndpointSummary struct {
	Total int `json:"total"`
	// Checked is less than Total under [Options.Sample], or if time ran out.
	Checked int `json:"checked"`
	// Measured counts those that gave a whole body in UTF-8.
	Measured int `json:"measured"`
}

// A GraphSummary describes the relations between the nodes.
type GraphSummary struct {
	// Attempted is true if some node names a parent or a child.
	Attempted bool `json:"attempted"`
	Nodes     int  `json:"nodes"`
	Roots     int  `json:"roots"`
	// Pairs counts the parent and child links that both sides declare.
	Pairs int `json:"pairs"`
	// Cycles counts the loops. Those that share a node count as one.
	Cycles int `json:"cycles"`
	// CyclePaths has the ids around each of the first 20, from parent to child
	// and back to the first. A path of over 50 is cut, and ends in "…".
	CyclePaths [][]string `json:"cycle_paths"`
	// Dangling counts the references to ids that no node has.
	Dangling int `json:"dangling"`
	// DanglingIDs lists the first 20 such ids.
	DanglingIDs []string `json:"dangling_ids"`
}

// An MCPSummary says what the declared MCP server offered.
type MCPSummary struct {
	URL string `json:"url"`
	// Protocol is the version that it spoke, or empty if it did not answer.
	Protocol   string `json:"protocol"`
	Tools      int    `json:"tools"`
	Conforming int    `json:"conforming"`
	// Called is the tool that was called, if one was safe to call.
	Called string `json:"called"`
}
