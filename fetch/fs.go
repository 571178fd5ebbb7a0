package fetch

import (
	"bufio"
	"cmp"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
)

// FS serves one origin from a static site's build folder, as a static host
// would: "/" is index.html, "/pricing" is pricing.html or a redirect to
// "/pricing/", a missing path is a 404 with 404.html if there is one, and the
// media type follows the extension. Other origins are treated as by [Handler]. A
// whole-site audit also finds the pages to which nothing links.
//
// To keep symbolic links from leading out of a folder, use [os.Root.FS].
func FS(origin string, fsys fs.FS) Fetcher {
	return Handler(origin, staticHost{fsys})
}

type staticHost struct{ fsys fs.FS }

func (s staticHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if isOfSession(r) {
		w.Header().Set(exchangeinfo.PageListHeader, exchangeinfo.PageListName)
	}
	name := strings.TrimPrefix(path.Clean("/"+r.URL.Path), "/")
	index := cmp.Or(s.regular(path.Join(name, "index.html")), s.regular(path.Join(name, "index.htm")))
	file := cmp.Or(s.regular(name), s.regular(name+".html"))
	isFolder := strings.HasSuffix(r.URL.Path, "/")
	switch {
	case path.Base(name) == exchangeinfo.PageListName && isOfSession(r):
		s.listPages(w, path.Dir(name))
	case isFolder && index != "":
		s.send(w, r, http.StatusOK, index)
	case !isFolder && file != "":
		s.send(w, r, http.StatusOK, file)
	case index != "":
		http.Redirect(w, r, (&url.URL{Path: "/" + name + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusMovedPermanently)
	case file == name+".html" && name != "":
		http.Redirect(w, r, (&url.URL{Path: "/" + name, RawQuery: r.URL.RawQuery}).String(), http.StatusMovedPermanently)
	case s.regular("404.html") != "":
		s.send(w, r, http.StatusNotFound, "404.html")
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// isOfSession keeps the list of pages from a visitor whose request is only passed on.
func isOfSession(r *http.Request) bool { return exchangeinfo.From(r.Context()).Tally != nil }

// listPages writes the address of each page below dir, relative to it, a line each.
func (s staticHost) listPages(w http.ResponseWriter, dir string) {
	w.Header().Set("Content-Type", "text/plain")
	out := bufio.NewWriter(w)
	// A directory that cannot be read hides only its own pages.
	_ = fs.WalkDir(s.fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // as above
		case entry.IsDir() && name != dir && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || staticType(name) != "text/html":
			return nil
		}
		if dir != "." {
			name = strings.TrimPrefix(name, dir+"/")
		}
		if folder, file := path.Split(name); file == "index.html" || file == "index.htm" {
			name = folder
		}
		_, err = out.WriteString((&url.URL{Path: name}).EscapedPath() + "\n")
		return err
	})
	_ = out.Flush()
}

// regular returns name if it is a regular file, and "" otherwise.
func (s staticHost) regular(name string) string {
	if info, err := fs.Stat(s.fsys, name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return name
}

func (s staticHost) send(w http.ResponseWriter, r *http.Request, status int, name string) {
	file, err := s.fsys.Open(name)
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	defer file.Close()
	if mediaType := staticType(name); mediaType != "" {
		w.Header().Set("Content-Type", mediaType)
	}
	if seeker, ok := file.(io.ReadSeeker); ok && status == http.StatusOK && r.Header["Range"] != nil {
		http.ServeContent(w, r, "", time.Time{}, seeker)
		return
	}
	w.WriteHeader(status)
	if _, err := io.Copy(w, file); err != nil {
		panic(http.ErrAbortHandler) // how a handler says that a body is not whole
	}
}

// mediaTypes, by extension, stands in for package mime's table, which depends on the
// machine. No charset is named, so a page's own declaration holds.
var mediaTypes = map[string]string{
	".css":      "text/css",
	".gz":       "application/gzip",
	".htm":      "text/html",
	".html":     "text/html",
	".js":       "text/javascript",
	".json":     "application/json",
	".jsonld":   "application/ld+json",
	".markdown": "text/markdown",
	".md":       "text/markdown",
	".mjs":      "text/javascript",
	".svg":      "image/svg+xml",
	".txt":      "text/plain",
	".xml":      "application/xml",
	".yaml":     "application/yaml",
	".yml":      "application/yaml",
}

func staticType(name string) string {
	extension := strings.ToLower(path.Ext(name))
	switch {
	case name == ".well-known/api-catalog":
		return "application/linkset+json"
	case name == ".well-known/http-message-signatures-directory":
		return "application/http-message-signatures-directory+json"
	case extension == "" && strings.HasPrefix(name, ".well-known/"):
		return "application/json"
	}
	return mediaTypes[extension]
}
