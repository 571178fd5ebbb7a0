package discover

import (
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/format/llmstxt"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

const (
	maxLinks     = 2000
	maxLinkBytes = 1000
	// Addresses in prose and scripts are looked for in this much of a body.
	scanBytes = 512 << 10
)

// Content is a reply as an agent without scripts reads it.
type Content struct {
	Title, Text string
	Links       []Link
	// Document is the OpenAPI document that a viewer's page holds whole, or "".
	Document string

	page *page.Page // nil unless it is HTML
	base *url.URL
}

// IsHTML reports whether the reply was a web page.
func (c *Content) IsHTML() bool { return c.page != nil }

// A Link is an address that a reply leads to.
type Link struct {
	URL       *url.URL
	Text, Rel string
	// Mentioned means that it stands in prose or code, where it may be a call
	// and not a page.
	Mentioned bool
}

var mentionedURL = lazily(`https?://[^\s"'<>()\x60\\]+|(?:^|[\s"'(\x60])(/[\w./-]*(?:\.json|\.ya?ml|\.txt|/mcp)|/mcp)\b`)

// Read returns the text and links of a reply.
func Read(ctx context.Context, reply fetch.Reply) Content {
	var c Content
	var err error
	if c.base, err = url.Parse(reply.URL); err != nil {
		return c
	}
	for _, link := range linkheader.Parse(reply.Header.Values("Link"), reply.URL) {
		c.link(link.URL, Link{Rel: link.Rel})
	}
	switch {
	case !sniff.IsText(reply.Body):
	case sniff.IsHTML(reply.Body):
		c.readHTML(ctx, reply)
	default:
		c.readText(ctx, reply)
	}
	for _, match := range mentionedURL().FindAllStringSubmatch(c.Text[:min(len(c.Text), scanBytes)], maxLinks) {
		ref := match[1]
		if ref == "" {
			ref = strings.TrimRight(match[0], ".,;:!?]*")
		}
		c.link(ref, Link{Mentioned: true})
	}
	return c
}

func (c *Content) link(ref string, link Link) {
	if len(c.Links) == maxLinks || len(ref) > maxLinkBytes || ref == "" || ref[0] == '#' {
		return
	}
	resolve := c.base.Parse
	if c.page != nil {
		resolve = c.page.Resolve
	}
	u, err := resolve(ref)
	if err != nil || !weburl.IsWeb(u) || u.User != nil {
		return
	}
	u.Host, u.Fragment, u.RawFragment = weburl.Authority(u), "", ""
	if u.Path == "" {
		u.Path = "/"
	}
	link.URL = u
	c.Links = append(c.Links, link)
}

func (c *Content) readHTML(ctx context.Context, reply fetch.Reply) {
	p, err := page.Parse(ctx, reply.Body, reply.Header.Get("Content-Type"), reply.URL)
	if err != nil {
		return
	}
	title, _ := p.Title()
	c.page, c.Title, c.Text = p, title.Value, p.Text()
	for relation := range p.Relations() {
		if describes(relation.Rel) {
			c.link(relation.Href, Link{Rel: relation.Rel})
		}
	}
	if meta, ok := refresh(p); ok {
		c.link(meta, Link{Rel: "service-doc"})
	}
	c.linkViewer(reply.Body)
	for link := range p.Links() {
		c.link(link.Href, Link{Text: link.Text})
	}
}

// refresh returns where a page that only forwards its reader leads.
func refresh(p *page.Page) (string, bool) {
	for meta := range p.Metas() {
		if _, target, found := strings.Cut(meta.Content, "="); found && meta.HTTPEquiv == "refresh" {
			return strings.Trim(target, `'" `), true
		}
	}
	return "", false
}

func (c *Content) readText(ctx context.Context, reply fetch.Reply) {
	c.Text = strings.ToValidUTF8(textfile.Decode(reply.Body), "\uFFFD")
	var tree any
	if len(c.Text) <= scanBytes && json.Unmarshal([]byte(c.Text), &tree) == nil {
		c.readJSON(tree, "", 0)
		return
	}
	file := llmstxt.Parse(ctx, reply.Body, reply.URL)
	c.Title = file.Title
	for _, link := range file.Links {
		c.link(link.URL, Link{Text: link.Name})
	}
}

// readJSON finds the links of a linkset, a server card, a catalog of cards or an
// API's own index. Each takes the name of its member as its relation.
func (c *Content) readJSON(tree any, rel string, depth int) {
	if depth > 6 {
		return
	}
	switch value := tree.(type) {
	case string:
		if strings.HasPrefix(value, "http") || strings.HasPrefix(value, "/") {
			c.link(value, Link{Rel: rel, Text: rel, Mentioned: true})
		}
	case []any:
		for _, item := range value {
			c.readJSON(item, rel, depth+1)
		}
	case map[string]any:
		switch kind, _ := value["type"].(string); kind {
		case "application/mcp-server-card+json":
			rel = relCard
		case "streamable-http", "sse":
			rel = relEndpoint
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			inner := name
			switch {
			case rel == "mcpServers": // a client's configuration, with a server under each name
				inner = relEndpoint
			case name == "href" || name == "url" || name == "endpoint" && rel == relEndpoint:
				inner = rel
			case name == "endpoint" && (value["serverInfo"] != nil || depth == 0 && strings.HasPrefix(c.base.Path, "/.well-known/mcp")):
				inner = relEndpoint
			}
			c.readJSON(value[name], inner, depth+1)
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
