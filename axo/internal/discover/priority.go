package discover

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A priority says how likely a link is to lead to the developer surface.
type priority int

const (
	skip        priority = iota
	other                // any link of the root page, whose language may not be known
	section              // a neighbour of a page of docs
	guide                // named as docs
	reference            // named as an API's reference, or about authentication
	description          // a machine-readable description
	endpoint             // an MCP server
)

// Relations of our own, for addresses that a JSON document has typed.
const (
	relCard     = "mcp server card"
	relEndpoint = "mcp endpoint"
)

func describes(rel string) bool {
	return slices.ContainsFunc(strings.Fields(rel), func(r string) bool {
		return slices.Contains([]string{"service-desc", "service-doc", "api-catalog", "describedby", "ard", "ai-catalog"}, r)
	})
}

// rank judges a link by its relation, address and text.
func rank(link Link) priority {
	address := strings.ToLower(link.URL.Path)
	extension := path.Ext(address)
	label, _, _ := strings.Cut(link.URL.Hostname(), ".")
	named := words(label + " " + address + " " + link.Text)
	data := slices.Contains(dataFiles, extension)
	switch {
	case isViewerSettings(address):
		return description
	case slices.Contains(assets, extension) || strings.ContainsAny(address, "{}"):
		return skip
	case link.Rel == relEndpoint && link.URL.RawQuery == "" || LooksLikeMCP(link.URL):
		return endpoint
	case link.Rel == "service-doc":
		return reference
	case describes(link.Rel) || link.Rel == relCard || strings.HasSuffix(address, "/llms.txt") || strings.HasSuffix(address, "api-docs"),
		(data || extension == "" && !link.Mentioned) && hasWord(named, "openapi", "swagger", "oas"),
		data && hasWord(named, "api", "spec", "schema") && !link.Mentioned:
		return description
	case isAction(named, link.URL):
		return skip
	case !link.Mentioned && hasWord(named, "api", "apis", "reference", "mcp", "authentication", "errors", "pagination", "quickstart"):
		return reference
	case hasWord(named, "docs", "doc", "documentation", "developer", "developers", "dev", "dokumentation", "documentación", "documentação"),
		!link.Mentioned && hasWord(named, "sdk", "sdks", "cli", "webhooks", "guides", "swagger", "redoc"),
		containsAny(link.Text, "文档", "开发者", "ドキュメント", "開発者", "문서"):
		return guide
	case link.Mentioned:
		return skip
	}
	return other
}

// isCalledDocs goes by a link's text alone: other sites' addresses are full of "api".
func isCalledDocs(link Link) bool {
	named := words(link.Text)
	return len(named) <= 3 && hasWord(named, "docs", "documentation", "developer", "developers", "api", "reference")
}

// LooksLikeMCP reports whether u is named as an MCP endpoint. It is strict, since
// a handshake is a POST.
func LooksLikeMCP(u *url.URL) bool {
	address := strings.TrimSuffix(u.Path, "/")
	ownHost := strings.HasPrefix(u.Hostname(), "mcp.")
	return u.RawQuery == "" && (strings.HasSuffix(address, "/mcp") || strings.HasSuffix(address, "/mcp/sse") ||
		ownHost && (address == "" || strings.HasSuffix(address, "/sse")))
}

// isAction spots the links that do something when followed, and those that only
// lead to a form. A page of docs may well be about deleting.
func isAction(named []string, u *url.URL) bool {
	acts := hasWord(named, "logout", "signout", "unsubscribe", "delete", "remove", "cancel", "login", "signin", "signup", "cart", "checkout")
	return acts && (u.RawQuery != "" || !hasWord(named, "docs", "doc", "documentation", "reference", "developer", "developers"))
}

var dataFiles = []string{".json", ".yaml", ".yml"}

var assets = []string{
	".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".css", ".js", ".mjs", ".map", ".woff", ".woff2", ".ttf",
	".zip", ".gz", ".tgz", ".pdf", ".mp4", ".webm", ".mp3", ".dmg", ".exe", ".xml", ".rss",
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasWord(named []string, wanted ...string) bool {
	return slices.ContainsFunc(named, func(word string) bool { return slices.Contains(wanted, word) })
}

var example = lazily(`\bcurl +(?:-|["']?http)|\b(?:GET|POST|PUT|PATCH|DELETE) +(?:/|https?://)`)

// countExamples counts the requests that a text shows.
func countExamples(text string) int {
	return len(example().FindAllStringIndex(text[:min(len(text), scanBytes)], -1))
}
