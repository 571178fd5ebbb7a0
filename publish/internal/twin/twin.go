// Package twin maps the address of a page to that of its Markdown, and back. Files,
// links and headers all use it, so they cannot disagree.
package twin

import (
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	extension = ".md"
	// queryMark stands for the "?", which no file name can have.
	queryMark = "@"
	// maxName is the length of the longest name that file systems take, in bytes.
	maxName = 255
)

// Path returns the decoded path of the Markdown of the page at u: /a/index.md for /a/,
// /a.md for /a and /a.html, and /a@id=1.md for /a?id=1.
func Path(u *url.URL) string {
	stem := u.Path
	if stem == "" || strings.HasSuffix(stem, "/") {
		stem = strings.TrimSuffix(stem, "/") + "/index"
	} else if bare, ok := strings.CutSuffix(stem, ".html"); ok {
		stem = bare
	} else {
		stem = strings.TrimSuffix(stem, ".htm")
	}
	if u.RawQuery != "" {
		stem += queryMark + queryEscaper.Replace(u.RawQuery)
	}
	return stem + extension
}

// queryEscaper keeps a query's meaning, in characters that every file system takes.
var queryEscaper = strings.NewReplacer("/", "%2F", `\`, "%5C", ":", "%3A", "*", "%2A", "?", "%3F", `"`, "%22", "<", "%3C", ">", "%3E", "|", "%7C", queryMark, "%40")

// Escape returns a decoded path as it stands in a URL.
func Escape(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// Is reports whether a path is one at which Markdown could stand.
func Is(path string) bool { return strings.HasSuffix(path, extension) }

// Pages returns the addresses whose Markdown could be at u, the likeliest first. Beside
// what [Path] gives, it takes the forms that agents guess: /a.md for /a/, and /a.html.md.
func Pages(u *url.URL) (pages []*url.URL) {
	add := func(stem, query string) {
		paths := []string{stem, stem + "/", stem + ".html", stem + ".htm"}
		if folder, ok := strings.CutSuffix(stem, "/index"); ok {
			paths = []string{folder + "/", stem + ".html", folder, stem}
		} else if folder, ok := strings.CutSuffix(stem, "/index.html"); ok {
			paths = []string{folder + "/", stem}
		} else if strings.HasSuffix(stem, ".html") || strings.HasSuffix(stem, ".htm") || strings.HasSuffix(stem, "/") {
			paths = paths[:1]
		}
		for _, path := range paths {
			if path != "" {
				pages = append(pages, &url.URL{Path: path, RawQuery: query})
			}
		}
	}
	stem := strings.TrimSuffix(u.Path, extension)
	if at := strings.LastIndex(stem, queryMark); at > strings.LastIndex(stem, "/")+1 && !strings.ContainsFunc(stem[at:], isOutOfQuery) {
		add(stem[:at], stem[at+len(queryMark):])
	}
	add(stem, u.RawQuery)
	return pages
}

func isOutOfQuery(r rune) bool { return r <= ' ' || r == '#' || r == unicode.MaxASCII }

// IsFileName reports whether a relative path can name a published file: it stays in
// its folder, is not hidden, and has no folder that a file of ours could be named as.
func IsFileName(path string) bool {
	if !fs.ValidPath(path) || !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return false
	}
	names := strings.Split(path, "/")
	isFile := func(name string) bool {
		return Is(name) || slices.Contains([]string{"llms.txt", "llms-full.txt", "index-ai.json", "agent-index.json", "sitemap.xml", "robots.txt"}, name)
	}
	return !slices.ContainsFunc(names[:len(names)-1], isFile) &&
		!slices.ContainsFunc(names, func(name string) bool { return len(name) > maxName || name[0] == '.' })
}
