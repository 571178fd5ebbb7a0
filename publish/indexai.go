package publish

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/weburl"
)

const specVersion = "1.0"

func jsonText[T indexai.Manifest | indexai.Index](value T, indent string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // only a year past 9999 can fail, and no date is in the future
	return b.String()
}

func (v *View) manifest() string {
	const maxEntrypoints, maxLanguages = 10, 50 // the manifest should stay under 10 KB
	m := indexai.Manifest{
		SpecVersion: specVersion, ManifestVersion: 1,
		Identity:  indexai.Identity{Name: v.Name, Description: v.Description, Domain: weburl.ParseFull(v.URL).Hostname()},
		Freshness: indexai.Freshness{ContentUpdatedAt: v.Updated, ManifestGeneratedAt: v.Generated},
		Policy:    indexai.Policy{UsagePreferences: v.usage},
		Access:    indexai.Access{AgentIndex: v.rooted(v.URL + indexPath), LLMsTxt: v.rooted(v.URL + llmsPath)},
	}
	for _, p := range v.Pages {
		if p.Language != "" && !slices.Contains(m.Identity.Language, p.Language) && len(m.Identity.Language) < maxLanguages {
			m.Identity.Language = append(m.Identity.Language, p.Language)
		}
	}
	hubs := slices.DeleteFunc(slices.Clone(v.Pages), func(p Page) bool { return len(p.Children) == 0 })
	slices.SortStableFunc(hubs, func(a, b Page) int { return len(b.Children) - len(a.Children) })
	for _, p := range hubs[:min(len(hubs), maxEntrypoints)] {
		m.Entrypoints = append(m.Entrypoints, indexai.Entrypoint{Topic: p.Title, Description: p.Description, URL: p.URL})
	}
	if server := v.opts.MCP; server != nil {
		m.Access.MCPServer, m.Access.MCPAuth, m.Access.MCPTools = v.rooted(v.URL+server.Path), "none", server.Tools
	}
	return jsonText(m, "  ")
}

func (v *View) indexNodes() []indexai.Node {
	nodes := make([]indexai.Node, len(v.Pages))
	for i, p := range v.Pages {
		nodes[i] = indexai.Node{
			ID: p.ID, Type: p.Type, Label: p.Title, Description: p.Description,
			Content: v.contentOf(p), Relations: &indexai.Relations{Children: p.Children},
		}
		if p.Parent != "" {
			nodes[i].Relations.Parent = &p.Parent
		}
		nodes[i].Meta, _ = json.Marshal(struct {
			URL     string    `json:"url"`
			Updated time.Time `json:"updated,omitzero"`
		}{p.URL, p.Updated})
	}
	if slices.ContainsFunc(v.Pages, func(p Page) bool { return p.Parent != "" }) {
		return nodes
	}
	// Where no page stands above another, the site itself is the graph's root.
	root := indexai.Node{
		ID: "site", Type: "category", Label: v.Name, Relations: &indexai.Relations{},
		Content: indexai.Content{LLMSummary: v.Description, SummaryMethod: "truncate"},
	}
	for _, n := range nodes {
		n.Relations.Parent, root.Relations.Children = &root.ID, append(root.Relations.Children, n.ID)
	}
	return append([]indexai.Node{root}, nodes...)
}

func (v *View) contentOf(p Page) indexai.Content {
	c := indexai.Content{LLMSummary: p.Summary, SummaryMethod: "truncate", Language: p.Language}
	chars, hash, err := indexai.Measure([]byte(p.Markdown))
	switch {
	case err != nil || chars == 0: // the site's own file, which the standard does not admit
	case p.restless:
		c.LLMURL, c.ContentChars, c.ContentCharsMode = v.rooted(p.MarkdownURL), chars+chars/2, "max"
		c.ContentCharsMeasurement = indexai.Measurement{WindowSeconds: 1, MeasuredAt: v.Generated}
	default:
		c.LLMURL, c.ContentChars, c.ContentCharsMode, c.ContentSHA256 = v.rooted(p.MarkdownURL), chars, "exact", hash
	}
	return c
}

// indexPage returns limit nodes of the index from an offset, or all of them if limit is 0.
func (v *View) indexPage(offset, limit int) string {
	index := indexai.Index{Generated: v.Generated, SpecVersion: specVersion, TotalNodes: len(v.nodes)}
	start := min(offset, len(v.nodes))
	end := min(start+cmp.Or(limit, len(v.nodes)), len(v.nodes))
	if index.Nodes = v.nodes[start:end]; limit > 0 {
		index.Paging = &indexai.Paging{ReturnedNodes: end - start, Offset: offset, Limit: limit}
	}
	if end < len(v.nodes) {
		index.NextOffset = &end
	}
	return jsonText(index, "")
}

// rooted returns an address without its origin, so that the files hold on a preview too.
func (v *View) rooted(address string) string {
	_, rest, _ := strings.Cut(v.URL, "://")
	return address[len(v.URL)-len(rest)+strings.IndexByte(rest, '/'):]
}
