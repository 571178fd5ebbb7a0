package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

// An Upstream is a build folder or another server, as a handler to put something before.
type Upstream struct {
	http.Handler
	// Folder is the path under which the site stands, from slash to slash.
	Folder string
	// Close lets go of the folder or the connections.
	Close func()
}

// OpenUpstream returns the folder or the server at typed.
func (s *Source) OpenUpstream(ctx context.Context, typed string, logger *slog.Logger) (*Upstream, error) {
	target, err := s.OpenSiteOrFolder(ctx, typed)
	if err != nil {
		return nil, err
	}
	release := func() { _ = target.Close() } // nothing was recorded
	if info, err := os.Stat(typed); err != nil || !info.IsDir() {
		release()
		return s.proxy(typed, target.Header, logger)
	}
	if target.Pageless {
		release()
		return nil, fmt.Errorf("%s has no index.html; give the folder that the site is built into", typed)
	}
	site := weburl.ParseFull(target.URL)
	return &Upstream{folderHandler{target.Fetcher, site}, folderOf(site), release}, nil
}

func folderOf(site *url.URL) string {
	if path.Ext(site.Path) == ".html" {
		return strings.TrimSuffix(path.Dir(site.Path), "/") + "/"
	}
	return strings.TrimSuffix(site.Path, "/") + "/"
}

// A folderHandler serves a folder just as an audit of it reads it.
type folderHandler struct {
	files fetch.Fetcher
	site  *url.URL
}

func (f folderHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A project's folder holds .git and .env beside its pages.
	if at := strings.Replace(path.Clean("/"+r.URL.Path), "/.well-known/", "/", 1); strings.Contains(at, "/.") {
		http.NotFound(w, r)
		return
	}
	address := *r.URL
	address.Scheme, address.Host, address.User = f.site.Scheme, f.site.Host, nil
	resp, err := f.files.Fetch(r.Context(), &fetch.Request{Method: r.Method, URL: &address, Header: r.Header})
	if err != nil {
		http.Error(w, "The file could not be read.", http.StatusInternalServerError)
		return
	}
	maps.Copy(w.Header(), resp.Header)
	w.Header().Set("Cache-Control", "no-cache") // the next build may change any file
	if w.WriteHeader(resp.Status); resp.Body == nil {
		return
	}
	defer resp.Body.Close()
	if _, err := io.Copy(w, resp.Body); err != nil {
		panic(http.ErrAbortHandler) // how a handler says that a body is not whole
	}
}

// proxy passes requests on to the server at typed, with their paths as they are. It
// reaches no other address, so needs no guard.
func (s *Source) proxy(typed string, header http.Header, logger *slog.Logger) (*Upstream, error) {
	site, bare, err := fetch.ParseURL(typed)
	if err != nil {
		return nil, err
	}
	if bare && weburl.IsInternal(site.Hostname()) { // such a server seldom speaks TLS
		site.Scheme = "http"
	}
	opts, err := s.HTTPOptions()
	if err != nil {
		return nil, err
	}
	const idleConnections = 64
	transport := &http.Transport{TLSClientConfig: opts.TLS, DisableCompression: true, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: idleConnections}
	proxy := &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: site.Scheme, Host: site.Host})
			r.SetXForwarded()
			if public, _, err := fetch.ParseURL(s.BaseURL); err == nil {
				r.Out.Header.Set("X-Forwarded-Proto", public.Scheme)
				r.Out.Header.Set("X-Forwarded-Host", public.Host)
			}
			maps.Copy(r.Out.Header, header)
		},
		// A redirect within the site must not lead visitors round us.
		ModifyResponse: func(resp *http.Response) error {
			if to := weburl.ParseFull(resp.Header.Get("Location")); to != nil && weburl.Origin(to) == weburl.Origin(site) && !strings.HasPrefix(to.Path, "//") {
				to.Scheme, to.Host, to.Path = "", "", "/"+strings.TrimPrefix(to.Path, "/")
				resp.Header.Set("Location", to.String())
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil {
				logger.Warn("the upstream did not answer", "error", err)
			}
			http.Error(w, "The site did not answer.", http.StatusBadGateway)
		},
	}
	return &Upstream{proxy, folderOf(site), transport.CloseIdleConnections}, nil
}
