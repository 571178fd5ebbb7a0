package publish

import (
	"cmp"
	"context"
	"hash/maphash"
	"log/slog"
	"net/http"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/publish/internal/accept"
	"github.com/readiness/readiness/publish/internal/relay"
	"github.com/readiness/readiness/publish/internal/twin"
)

// Middleware returns a function that puts a [Handler] before a server's own, for the site
// whose public URL is url. Wrap the whole server with it, authentication included.
//
// If url or opts cannot be used, it logs why and leaves the server as it is. To get
// that error instead, use [NewHandler].
func Middleware(url string, opts Options) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		h, err := NewHandler(context.Background(), url, next, opts)
		if err != nil {
			cmp.Or(opts.Logger, slog.Default()).Error("publish: the middleware is off", "error", err)
			return next
		}
		return h
	}
}

// A Handler serves a site's view for agents, live, before the site's own handler.
//
// It answers Accept: text/markdown, and a page's .md URL, with the Markdown of the HTML
// that the same request would get. Every other reply passes through as it is written; a
// page's gains Vary and Link headers.
//
// It serves llms.txt and the files of index-ai from a [View], which it builds on the
// first request for one by crawling the site's handler without credentials. The manifest
// needs Options.Usage.Training and a date: until it has both, a warning is logged.
type Handler struct {
	next http.Handler
	opts Options
	// origin and folder make up the site's URL. The folder is decoded.
	origin, host, folder, url string
	// links and allLinks end each Link header, without and with the manifest.
	links, allLinks string
	recent          recentLinks

	views *views
	cache *cache
	mcp   http.Handler
}

// NewHandler returns a Handler for the site that next serves at the public URL url. When
// ctx ends, so does any building of the view. The error is a [fetch.ErrURL] or a
// [fetch.ErrOptions].
func NewHandler(ctx context.Context, url string, next http.Handler, opts Options) (*Handler, error) {
	const defaultPages, defaultCacheBytes = 10_000, 32 << 20
	site, _, err := fetch.ParseURL(url)
	if err = cmp.Or(err, opts.validate()); err != nil {
		return nil, err
	}
	site.Path, site.RawPath, site.RawQuery = strings.TrimSuffix(site.Path, "/")+"/", "", ""
	if opts.Pages.Max == 0 && !opts.Pages.Sample {
		opts.Pages.Max = defaultPages
	}
	h := &Handler{next: next, url: site.String(), host: site.Host, folder: site.Path, cache: newCache(cmp.Or(opts.CacheBytes, defaultCacheBytes))}
	h.origin = strings.TrimSuffix(h.url, site.EscapedPath())
	opts.Fetcher, opts.Header, opts.Out = fetch.Handler(h.url, asServed(next)), nil, nil
	h.opts, h.views = opts, &views{ctx: ctx, url: h.url, opts: opts}
	h.links = "<" + site.EscapedPath() + llmsPath + `>; rel="describedby"`
	h.allLinks = h.links + ", " + manifestLink(site.EscapedPath())
	h.recent.seed = maphash.MakeSeed()
	if opts.MCP != nil {
		h.mcp = opts.MCP.Handler(h.View)
	}
	return h, nil
}

// asServed lets a handler believe that a server calls it, since a reverse proxy
// otherwise ends a reply that broke off as if it were whole.
func asServed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), http.ServerContextKey, &http.Server{})))
	})
}

// View returns the current view. The first call builds it, so a server that makes one
// as it starts spares the first agent the wait. The error is that of ctx, or else says
// why there is no view yet.
func (h *Handler) View(ctx context.Context) (*View, error) { return h.views.get(ctx) }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, inside := strings.CutPrefix(r.URL.Path, h.folder)
	switch {
	case inside && h.mcp != nil && name == h.opts.MCP.Path:
		h.mcp.ServeHTTP(w, r)
	case !inside && len(r.URL.Path)+1 != len(h.folder), r.Method != http.MethodGet && r.Method != http.MethodHead, r.Header["Upgrade"] != nil:
		h.next.ServeHTTP(w, r)
	case h.mcp != nil && h.opts.MCP.isCard(name):
		h.serveCard(w, r)
	case isRootFile(name):
		h.serveRootFile(w, r, name)
	case twin.Is(name):
		h.serveTwin(w, r)
	case accept.PrefersMarkdown(r.Header["Accept"]) && r.Header["Range"] == nil:
		h.negotiate(w, r)
	default:
		relay.Pass(h.next, w, r, announcer{h, r})
	}
}
