// Package discover finds a service's developer surface from its root URL alone.
package discover

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit/oauthmeta"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
)

// The kinds of Entry.
const (
	Docs    = "docs"
	LLMSTxt = "llms_txt"
	Catalog = "api_catalog"
	OpenAPI = "openapi"
	MCP     = "mcp"
	CLI     = "cli"
)

// The ways in which an Entry is found.
const (
	Navigation = "navigation"
	WellKnown  = "well_known"
	Guess      = "guess"
	Given      = "given"
)

const maxNotes = 20

// An Entry is one part of the surface.
type Entry struct {
	Kind, URL, Title string
	Found            string
	From             string // the page that led here; "" if none did
	Text             string // the start of what it says
	Bytes, Examples  int
	Obstacle         string // why an agent cannot read it
	Digest           string

	Spec               *openapi.Spec
	Tools              []mcpclient.Tool
	Resources, Prompts []mcpclient.Offer
	Locked             bool     // an MCP server that demands a credential
	Challenges         []string // its WWW-Authenticate lines
}

// A Map is all that was found.
type Map struct {
	Root    string // after redirects
	Title   string
	Entries []Entry
	// OAuth is the best metadata found, for Resource.
	OAuth     oauthmeta.Metadata
	Resource  string
	Elsewhere bool // docs are linked on a host that is out of scope
	Partial   bool // an outage or the deadline may have hidden something
	Notes     []string
}

// Options bound the search.
type Options struct {
	Pages int
	Time  time.Duration
	// Programs are the service's commands, and Help returns one's help text.
	Programs []string
	Help     func(ctx context.Context, program string) (string, error)
}

// Run explores from root, the reply to the service's own URL. The only error is
// that of ctx.
func Run(ctx context.Context, g *gateway.Gateway, root fetch.Reply, opts Options) (*Map, error) {
	limited, cancel := context.WithTimeout(ctx, opts.Time)
	defer cancel()
	conn, err := g.Open(limited, gateway.Access{Time: opts.Time})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	c := newCrawler(g, conn, root.URL)
	c.visitRoot(limited, root)
	c.crawl(limited, opts.Pages)
	c.tryWellKnown(limited, opts.Pages)
	c.tryGuesses(limited, opts.Pages)
	c.readOAuth(limited)
	if limited.Err() != nil {
		c.incomplete("discovery stopped at its time limit of %s", opts.Time)
	}
	for _, program := range opts.Programs {
		help, err := opts.Help(ctx, program)
		if err != nil {
			c.incomplete("the help of %s was not read: %v", program, err)
			continue
		}
		c.add(Entry{Kind: CLI, Title: program, Found: Given}, help)
	}
	c.noteServersOutOfScope()
	return &c.Map, ctx.Err()
}

func (c *crawler) note(format string, args ...any) {
	text := safetext.Excerpt(c.gateway.Secrets.Redact(fmt.Sprintf(format, args...)), 400)
	if len(c.Notes) < maxNotes && !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

func (c *crawler) incomplete(format string, args ...any) {
	c.Partial = true
	c.note(format, args...)
}

func (c *crawler) noteServersOutOfScope() {
	for _, e := range c.Of(OpenAPI) {
		if e.Spec == nil {
			continue
		}
		if u, err := url.Parse(e.Spec.Servers[0]); err == nil && !c.gateway.InScope(u) {
			c.note("the API is served from %s, which is not called unless it is an allowed host", u.Host)
		}
	}
}

// Of returns the entries of those kinds.
func (m *Map) Of(kinds ...string) []Entry {
	return slices.DeleteFunc(slices.Clone(m.Entries), func(e Entry) bool { return !slices.Contains(kinds, e.Kind) })
}

// Operations returns the operations of every OpenAPI document.
func (m *Map) Operations() []openapi.Operation {
	var all []openapi.Operation
	for _, e := range m.Entries {
		if e.Spec != nil {
			all = append(all, e.Spec.Operations...)
		}
	}
	return all
}

// Tools returns the tools of every MCP server.
func (m *Map) Tools() []mcpclient.Tool {
	var all []mcpclient.Tool
	for _, e := range m.Entries {
		all = append(all, e.Tools...)
	}
	return all
}

// Flagged returns the entries that are hard or impossible to reach from the root.
func (m *Map) Flagged() []Entry {
	return slices.DeleteFunc(slices.Clone(m.Entries), func(e Entry) bool {
		return e.Found != Guess && (e.Kind != Docs || e.Obstacle == "")
	})
}

// Origins returns those of the root, the API servers and the MCP servers.
func (m *Map) Origins() []string {
	urls := []string{m.Root}
	for _, e := range m.Entries {
		if e.Kind == MCP {
			urls = append(urls, e.URL)
		} else if e.Spec != nil {
			urls = append(urls, e.Spec.Servers...)
		}
	}
	var origins []string
	for _, address := range urls {
		if u, err := url.Parse(address); err == nil && !slices.Contains(origins, weburl.Origin(u)) {
			origins = append(origins, weburl.Origin(u))
		}
	}
	return origins
}

// Hash changes whenever what a builder would read changes, and not with the
// order of links or with pages that are not for builders.
func (m *Map) Hash() string {
	state, _ := m.OAuth.Registration()
	parts := []string{state.String()}
	for _, e := range m.Entries {
		parts = append(parts, Hash(e.Kind, e.URL, e.Found, e.Obstacle, e.Digest))
	}
	slices.Sort(parts)
	return Hash(parts...)
}

// Hash returns a digest of parts, in 32 hexadecimal digits.
func Hash(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// QuickHash digests the root page's title, description and links. A root that is
// not HTML has no such outline, and is digested whole.
func QuickHash(ctx context.Context, root fetch.Reply) string {
	content := Read(ctx, root)
	if content.page == nil {
		return Hash(fmt.Sprint(root.Status), root.Body)
	}
	var links []string
	for _, link := range content.Links {
		// Queries are left out: many hold a session or a campaign.
		links = append(links, link.URL.Host+link.URL.Path)
	}
	slices.Sort(links)
	description, _ := content.page.Meta("description")
	return Hash(append(slices.Compact(links), fmt.Sprint(root.Status), content.Title, description.Content)...)
}
