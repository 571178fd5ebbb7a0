package indexai

import (
	"encoding/json"
	"fmt"
	"time"
)

// A Manifest is the file at /.well-known/index-ai.json, for encoding/json to read
// and write. Decoding one does not validate it: use [ValidateBytes].
type Manifest struct {
	Schema string `json:"$schema,omitempty"`
	// SpecVersion is required, such as "1.0".
	SpecVersion string `json:"spec_version"`
	// ManifestVersion counts the publisher's own revisions, from 1.
	ManifestVersion int          `json:"manifest_version,omitempty"`
	Identity        Identity     `json:"identity"`
	Publisher       Publisher    `json:"publisher,omitzero"`
	Freshness       Freshness    `json:"freshness"`
	Policy          Policy       `json:"policy,omitzero"`
	Entrypoints     []Entrypoint `json:"entrypoints,omitempty"`
	Access          Access       `json:"access,omitzero"`
	// LLMInstructions has at most 500 code points.
	LLMInstructions string `json:"llm_instructions,omitempty"`
}

// An Identity says what a site is. Name and Description are required.
type Identity struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Domain is the host that serves the manifest.
	Domain string `json:"domain,omitempty"`
	// Category holds lower-case slugs, such as "travel".
	Category []string `json:"category,omitempty"`
	// Language holds two-letter codes, such as "en".
	Language []string `json:"language,omitempty"`
	Geo      Geo      `json:"geo,omitzero"`
}

// Geo is the area that a site serves.
type Geo struct {
	Country string   `json:"country,omitempty"`
	Regions []string `json:"regions,omitempty"`
}

// A Publisher says who is behind a site.
type Publisher struct {
	Name string `json:"name,omitempty"`
	// Role is official-platform, official-docs, aggregator, news, blog, community,
	// ecommerce, government or research, or starts with "x-".
	Role    string `json:"role,omitempty"`
	Contact string `json:"contact,omitempty"`
	// VerificationHint, such as "dns-txt", proves nothing.
	VerificationHint string `json:"verification_hint,omitempty"`
}

// Freshness says how current a site is. ContentUpdatedAt is required.
type Freshness struct {
	// ContentUpdatedAt is the last real edit, not the time of the build.
	ContentUpdatedAt    time.Time `json:"content_updated_at,omitzero"`
	ManifestGeneratedAt time.Time `json:"manifest_generated_at,omitzero"`
	ValidUntil          time.Time `json:"valid_until,omitzero"`
	// RefreshFrequency is continuous, daily, weekly, monthly or static.
	RefreshFrequency   string `json:"refresh_frequency,omitempty"`
	CacheMaxAgeSeconds *int   `json:"cache_max_age_seconds,omitempty"`
}

// A Policy says what agents may do. It grants only what it states, and robots.txt
// outranks it.
type Policy struct {
	UsagePreferences UsagePreferences `json:"usage_preferences,omitzero"`
	Citation         Citation         `json:"citation,omitzero"`
	RateLimits       RateLimits       `json:"rate_limits,omitzero"`
}

// UsagePreferences holds a Permission for each use of the content.
type UsagePreferences struct {
	Search          Permission `json:"search,omitempty"`
	Summarization   Permission `json:"summarization,omitempty"`
	Citation        Permission `json:"citation,omitempty"`
	AgentNavigation Permission `json:"agent_navigation,omitempty"`
	Training        Permission `json:"training,omitempty"`
	CommercialReuse Permission `json:"commercial_reuse,omitempty"`
}

// A Permission is a publisher's answer about one use. The zero value is unstated.
type Permission string

// The permissions.
const (
	Allowed   Permission = "true"
	Denied    Permission = "false"
	OnRequest Permission = "requires_permission"
)

// MarshalJSON writes Allowed and Denied as booleans, and any other as a string.
func (p Permission) MarshalJSON() ([]byte, error) {
	if p == Allowed || p == Denied {
		return []byte(p), nil
	}
	return json.Marshal(string(p))
}

// UnmarshalJSON reads a boolean or "requires_permission". Any other value grants
// nothing, so it is read as unstated.
func (p *Permission) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return fmt.Errorf("indexai: reading a permission: %w", err)
	}
	switch value {
	case true:
		*p = Allowed
	case false:
		*p = Denied
	case string(OnRequest):
		*p = OnRequest
	default:
		*p = ""
	}
	return nil
}

// Citation says how a site wants to be credited.
type Citation struct {
	Required        bool   `json:"required,omitempty"`
	PreferredFormat string `json:"preferred_format,omitempty"`
}

// RateLimits are advice to agents. They enforce nothing.
type RateLimits struct {
	RequestsPerMinute float64 `json:"requests_per_minute,omitempty"`
	CrawlDelaySeconds float64 `json:"crawl_delay_seconds,omitempty"`
}

// An Entrypoint is a main area of a site. Only Params is optional.
type Entrypoint struct {
	Topic       string   `json:"topic"`
	Description string   `json:"description"`
	URL         string   `json:"url"`
	Params      []string `json:"params,omitempty"`
}

// Access says where the rest is. Its URLs may be relative to the manifest's.
type Access struct {
	// AgentIndex declares Level 2a.
	AgentIndex string `json:"agent_index,omitempty"`
	LLMsTxt    string `json:"llms_txt,omitempty"`
	// MCPServer declares Level 3.
	MCPServer  string `json:"mcp_server,omitempty"`
	MCPVersion string `json:"mcp_version,omitempty"`
	// MCPAuth is none, api-key or bearer.
	MCPAuth  string   `json:"mcp_auth,omitempty"`
	MCPTools []string `json:"mcp_tools,omitempty"`
	// FetchAllowlist holds further origins, such as "https://cdn.example".
	FetchAllowlist []string `json:"fetch_allowlist,omitempty"`
}

// An Index is the agent index, or one page of it, for encoding/json to read and
// write. Generated, SpecVersion and Nodes are required.
type Index struct {
	Schema      string    `json:"$schema,omitempty"`
	Generated   time.Time `json:"generated,omitzero"`
	SpecVersion string    `json:"spec_version"`
	// TotalNodes counts the nodes of all pages.
	TotalNodes int `json:"total_nodes,omitempty"`
	// Paging is nil unless this is one page of several.
	*Paging
	Nodes []Node `json:"nodes"`
}

// Paging places a page within its index.
type Paging struct {
	ReturnedNodes int `json:"returned_nodes"`
	Offset        int `json:"offset"`
	// Limit is 1 to 200.
	Limit int `json:"limit"`
	// NextOffset is nil on the last page.
	NextOffset *int `json:"next_offset"`
}

// A Node is one piece of content. ID, Type and Content.LLMSummary are required.
type Node struct {
	ID string `json:"id"`
	// Type is collection, page, article, product, category or dataset, or starts
	// with "x-".
	Type        string  `json:"type"`
	Label       string  `json:"label,omitempty"`
	Description string  `json:"description,omitempty"`
	Content     Content `json:"content"`
	// Meta is an object that the standard leaves open. Its usual keys are updated,
	// count and refresh_frequency.
	Meta json.RawMessage `json:"meta,omitempty"`
	// Relations is nil for a node outside the graph.
	Relations *Relations `json:"relations,omitempty"`
}

// Content describes a node's clean text. See [Measure] for the count and hash.
type Content struct {
	// LLMSummary has 20 to 300 words.
	LLMSummary   string `json:"llm_summary"`
	LLMURL       string `json:"llm_url,omitempty"`
	ContentChars int    `json:"content_chars,omitempty"`
	// ContentCharsMode is exact or max.
	ContentCharsMode string `json:"content_chars_mode,omitempty"`
	// ContentSHA256 goes with the mode exact only.
	ContentSHA256           string      `json:"content_sha256,omitempty"`
	ContentVersion          string      `json:"content_version,omitempty"`
	ContentCharsMeasurement Measurement `json:"content_chars_measurement,omitzero"`
	// SummaryMethod is manual, truncate or llm.
	SummaryMethod string `json:"summary_method,omitempty"`
	Language      string `json:"language,omitempty"`
}

// A Measurement says when, and for how long, a maximum length was observed.
type Measurement struct {
	WindowSeconds int       `json:"window_seconds,omitempty"`
	MeasuredAt    time.Time `json:"measured_at,omitzero"`
}

// Relations link a node to others by their ids.
type Relations struct {
	// Parent is nil for a root, and is written as null.
	Parent   *string  `json:"parent"`
	Children []string `json:"children,omitempty"`
	Related  []string `json:"related,omitempty"`
}
