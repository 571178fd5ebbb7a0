package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/visit"
)

// Options say what only a site's owner knows, and how the site is read.
type Options struct {
	// Usage is what agents may do with the content. The manifest needs Training. The
	// other uses follow the site's Content-Signal and robots.txt if they are unstated.
	Usage indexai.UsagePreferences
	// Updated is the time of the last real edit. It dates the pages that have no date
	// of their own, and the manifest needs it if none has.
	Updated time.Time
	// Name and Description replace what the homepage says of the site.
	Name, Description string

	// Pages chooses the pages. Without a number it means all, or 10,000 for a [Handler].
	Pages readiness.Pages
	// Now is the time of generation. Zero means the clock, or the time of the last
	// generation if nothing has changed since.
	Now time.Time
	// UserAgent is [fetch.DefaultUserAgent] if empty.
	UserAgent string
	// Limits bound the reading of the site. Total grows with Pages if it is zero.
	Limits fetch.Limits
	// Logger gets a debug record for each request, and a [Handler]'s warnings. If it is
	// nil, only the warnings are logged, to [slog.Default].
	Logger *slog.Logger

	// Fetcher makes the requests. Nil means the guarded [fetch.HTTP]. For a build
	// folder, use [fetch.FS]. A [Handler] ignores it, and Header and Out too.
	Fetcher fetch.Fetcher
	// Header is sent only to the site's own origin.
	Header http.Header
	// Out is the folder that the files will be written to, if it exists. Its own files
	// count as the site's, and what was written there before stands in for a page that
	// cannot be read now.
	Out fs.FS

	// Refresh is the age from which the next request for the view has it built again,
	// in the background. Default 10 minutes. Only a [Handler] uses it, CacheBytes and MCP.
	Refresh time.Duration
	// CacheBytes bounds the converted pages that are kept. Default 32 MiB.
	CacheBytes int
	// MCP, if set, is served with a server card, and declared in the manifest.
	MCP *Endpoint
}

// An Endpoint is an MCP server over the view. Package sitemcp has one.
type Endpoint struct {
	// Path is where it is served, relative to the site's URL.
	Path string
	// Tools are the names that the manifest declares.
	Tools []string
	// Handler makes the server, given the function that returns the current view.
	Handler func(view func(context.Context) (*View, error)) http.Handler
}

// The errors of [Generate], besides those of [readiness.Audit]. Test for them with [errors.Is].
var (
	// ErrTraining means that Options.Usage does not say whether models may be trained on the site.
	ErrTraining = errors.New("only the site's owner can say whether its content may be used to train models")
	// ErrUndated means that no page has a date, and Options.Updated is zero.
	ErrUndated = errors.New("no page says when it was last changed, by dateModified, a sitemap's lastmod or Last-Modified")
	// ErrUnread means that too little of the site could be read, or may be published.
	ErrUnread = errors.New("the site could not be read")
)

func (o Options) validate() error {
	switch {
	case o.Refresh < 0 || o.CacheBytes < 0:
		return fmt.Errorf("%w: Refresh and CacheBytes cannot be negative", fetch.ErrOptions)
	case o.Updated.After(o.now().Add(clockSkew)):
		return fmt.Errorf("%w: the time of the last edit, %s, is in the future", fetch.ErrOptions, o.Updated.Format(time.RFC3339))
	case o.MCP != nil && (o.MCP.Handler == nil || !fs.ValidPath(o.MCP.Path) || o.MCP.Path == "."):
		return fmt.Errorf("%w: an MCP endpoint needs a Handler, and a Path such as \"mcp\"", fetch.ErrOptions)
	}
	return o.pages().Validate()
}

// clockSkew allows for a date without a time zone.
const clockSkew = 24 * time.Hour

func (o Options) now() time.Time {
	if o.Now.IsZero() {
		return time.Now().UTC().Truncate(time.Second)
	}
	return o.Now.UTC().Truncate(time.Second)
}

func (o Options) pages() visit.Pages {
	pages := visit.Pages(o.Pages)
	if pages.Max == 0 && !pages.Sample {
		pages.Max = visit.MaxPages
	}
	return pages
}
