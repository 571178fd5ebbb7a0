package cli

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// DefaultFolderOrigin is what a folder stands for when nothing says otherwise.
const DefaultFolderOrigin = "https://site.example"

// fileExtensions tell a file from a host when a file of that name exists.
var fileExtensions = []string{".html", ".htm", ".har", ".txtar", ".json"}

// OpenSiteOrFolder is Open for a command that also takes a build folder.
func (s *Source) OpenSiteOrFolder(ctx context.Context, typed string) (*Target, error) {
	info, err := os.Stat(typed)
	switch {
	case err == nil && info.IsDir():
		if s.Replay != "" {
			return nil, fmt.Errorf("give the folder %s or --replay, not both", typed)
		}
		return s.open(typed, func(t *Target) error { return t.serveFolder(ctx, os.OpenRoot, s.BaseURL) })
	case err == nil && (looksLikePath(typed) || slices.Contains(fileExtensions, filepath.Ext(typed))):
		return nil, fmt.Errorf("%s is a file; give a URL or a site's folder, or a recording with --replay", typed)
	case err != nil && (looksLikePath(typed) || isDotlessName(typed) && strings.HasSuffix(typed, "/")):
		return nil, fmt.Errorf("there is no folder %s", typed)
	case err != nil && isDotlessName(typed):
		return nil, fmt.Errorf("there is no folder %s; if it is a host, give its scheme, as in https://%[1]s", typed)
	}
	return s.Open(typed)
}

func looksLikePath(typed string) bool {
	return strings.HasPrefix(typed, ".") || strings.HasPrefix(typed, "~") || filepath.IsAbs(typed) && !strings.HasPrefix(typed, "//")
}

// isDotlessName reports whether typed, as "dist" or "build/site", is likelier to be
// a folder that has not been built than a host.
func isDotlessName(typed string) bool {
	u, bare, err := fetch.ParseURL(typed)
	return err == nil && bare && !strings.ContainsAny(u.Host, ".:") && !weburl.IsLoopback(u.Host)
}

func (t *Target) serveFolder(ctx context.Context, open func(string) (*os.Root, error), baseURL string) error {
	root, err := open(t.URL)
	if err != nil {
		return err
	}
	if baseURL == "" {
		baseURL = folderBase(ctx, root.FS())
	}
	base, _, err := fetch.ParseURL(baseURL)
	if err != nil {
		_ = root.Close()
		return fmt.Errorf("--base-url: %w", err)
	}
	files := root.FS()
	if at := strings.Trim(base.Path, "/"); at != "" && !holdsPage(files, at) {
		files, base.Path = mounted{files, at}, "/"+at+"/"
	}
	t.URL, t.Fetcher, t.release = base.String(), fetch.FS(baseURL, files), root.Close
	t.dir, t.files = root.Name(), files
	t.Folder, t.Pageless = true, !holdsPage(files, strings.Trim(base.Path, "/"))
	return nil
}

func holdsPage(files fs.FS, name string) bool { return fileAt(files, name) != "" }

// fileAt returns the file that answers for a path, or "".
func fileAt(files fs.FS, name string) string {
	for _, name := range []string{name, path.Join(name, "index.html"), path.Join(name, "index.htm"), name + ".html"} {
		if info, err := fs.Stat(files, name); err == nil && !info.IsDir() {
			return name
		}
	}
	return ""
}

// A mounted folder is published under a path of its origin, as a project's pages
// on a shared host are. The origin's root files are then not its own.
type mounted struct {
	files fs.FS
	at    string
}

func (m mounted) Open(name string) (fs.File, error) {
	if name == m.at {
		return m.files.Open(".")
	}
	if inner, ok := strings.CutPrefix(name, m.at+"/"); ok {
		return m.files.Open(inner)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// canonicalBase returns the address at which the folder's homepage says that it stands.
func canonicalBase(ctx context.Context, folder fs.FS) string {
	session, err := fetch.NewSession(ctx, DefaultFolderOrigin, fetch.Options{Fetcher: fetch.FS(DefaultFolderOrigin, folder)})
	if err != nil {
		return DefaultFolderOrigin
	}
	defer session.Close()
	reply, _ := session.Root(ctx) // a missing homepage is for the audit to report
	home, err := page.Parse(ctx, reply.Body, "text/html", DefaultFolderOrigin+"/")
	if err != nil {
		return DefaultFolderOrigin
	}
	for link := range home.Relations() {
		if !link.Has("canonical") {
			continue
		}
		if u, err := home.Resolve(link.Href); err == nil && weburl.IsWeb(u) {
			if _, _, err := fetch.ParseURL(weburl.Origin(u)); err == nil {
				// A homepage that names another of the folder's pages says nothing of the folder's place.
				at := strings.Trim(strings.TrimSuffix(u.Path, "index.html"), "/")
				if at == "" || holdsPage(folder, at) || holdsPage(folder, path.Base(at)) || path.Ext(at) == ".html" {
					return weburl.Origin(u)
				}
				return weburl.Origin(u) + (&url.URL{Path: "/" + at + "/"}).EscapedPath()
			}
		}
	}
	return DefaultFolderOrigin
}

// preview makes the target's URL stand for the same path on the public origin.
func (t *Target) preview(public string) error {
	actual, bare, err := fetch.ParseURL(t.URL)
	if err != nil {
		return err
	}
	// A development server seldom speaks TLS.
	if bare && weburl.IsLoopback(actual.Hostname()) {
		actual.Scheme = "http"
	}
	t.Fetcher, t.Live = fetch.Preview(t.Fetcher, public, actual.String()), false
	t.URL, err = rebase(t.URL, public)
	return err
}

func rebase(typed, public string) (string, error) {
	actual, _, err := fetch.ParseURL(typed)
	if err != nil {
		return "", err
	}
	base, _, err := fetch.ParseURL(public)
	if err != nil {
		return "", fmt.Errorf("--base-url: %w", err)
	}
	if actual.RequestURI() == "/" {
		return base.String(), nil
	}
	return (&url.URL{Scheme: base.Scheme, Host: base.Host}).String() + actual.RequestURI(), nil
}
