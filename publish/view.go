package publish

import (
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish/internal/ledger"
	"github.com/readiness/readiness/robots"
)

// A View is a site as agents are to see it. Do not change it: a [Handler] shares one
// between requests. Its text is the site's own, so is untrusted.
type View struct {
	// URL is the folder of the site under which the files stand. It ends in a slash.
	URL               string
	Name, Description string
	// Updated is when the content last changed, and Generated when the view was made.
	Updated, Generated time.Time

	// Pages are those that are published, in the order of their URLs.
	Pages []Page
	// Files are what the site lacks, in the order of their paths.
	Files []File
	// Kept has the paths at which the site has a file of its own, which is used instead.
	Kept []string
	// LeftOut has the pages that were found and are not published.
	LeftOut []Omission
	// Notes are sentences for the site's owner.
	Notes []string

	opts   Options
	given  string // the URL that was asked for
	usage  indexai.UsagePreferences
	robots *robots.File
	host   Host
	// sitemapURL is the site's own sitemap, or else ours.
	sitemapURL string
	own        map[string]string // the content of Kept
	ledger     *ledger.Ledger
	nodes      []indexai.Node
}

// A Page is one published page, and a node of the agent index.
type Page struct {
	// ID is the node's: the page's path and query.
	ID               string
	URL, MarkdownURL string
	// Type is page, article, product or collection.
	Type string
	// Description is one line, and Summary a paragraph. Both are in the page's own words.
	Title, Description, Summary string
	// Language has two letters, or is "".
	Language string
	// Section is the heading under which llms.txt lists the page.
	Section string
	// Updated is zero if neither the page nor [Options.Updated] gives a date.
	Updated time.Time
	// Parent and Children are ids, from breadcrumbs and paths. A root has no Parent.
	Parent   string
	Children []string
	// Markdown is what MarkdownURL serves.
	Markdown string

	// restless means that the page changes between readings, so no count is exact.
	restless bool
	// own means that the Markdown is the site's own file.
	own bool
}

// A File is one file to publish.
type File struct {
	// Path is relative to the view's URL, with forward slashes and no escapes.
	Path    string
	Content string
}

// An Omission is a page that is not published.
type Omission struct {
	URL    string
	Reason Reason
	// Detail says more, or is "".
	Detail string
}

// A Reason says why a page is left out. More may be added.
type Reason string

// The reasons.
const (
	Noindex    Reason = "noindex"
	Canonical  Reason = "canonical elsewhere"
	Redirect   Reason = "redirect"
	ErrorPage  Reason = "error page"
	Login      Reason = "behind a login"
	Closed     Reason = "closed by robots.txt"
	Private    Reason = "marked private"
	Duplicate  Reason = "duplicate"
	Empty      Reason = "no content"
	NoFileName Reason = "no file name"
	Unread     Reason = "not read"
)

// The files that stand beside the pages' Markdown.
const (
	llmsPath     = "llms.txt"
	llmsFullPath = "llms-full.txt"
	manifestPath = ".well-known/index-ai.json"
	aliasPath    = "index-ai.json"
	indexPath    = "agent-index.json"
	sitemapPath  = "sitemap.xml"
	robotsPath   = "robots.txt"
)

var rootPaths = []string{llmsPath, llmsFullPath, manifestPath, aliasPath, indexPath, sitemapPath, robotsPath}

func (v *View) file(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(v.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{}, false
	}
	return v.Files[i], true
}

// page returns the page with that URL, or nil.
func (v *View) page(address string) *Page {
	i, found := slices.BinarySearchFunc(v.Pages, address, func(p Page, address string) int { return strings.Compare(p.URL, address) })
	if !found {
		return nil
	}
	return &v.Pages[i]
}

// isSubPath reports whether the site has less than its whole host.
func (v *View) isSubPath() bool { return strings.Count(v.URL, "/") > len("///") }

func (v *View) keeps(path string) bool {
	_, kept := v.own[path]
	return kept
}
