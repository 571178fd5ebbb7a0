package publish_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish"
)

const origin = "https://shop.example"

var (
	now     = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)
	updated = time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC)
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

// html returns a page that says something of its own, and links to the paths.
func html(title, head string, links ...string) string {
	var nav strings.Builder
	for _, link := range links {
		fmt.Fprintf(&nav, `<a href="%s">more</a>`, link)
	}
	return fmt.Sprintf(`<!doctype html><html lang="en-GB"><head><meta charset="utf-8"><title>%s | Oak &amp; Ash</title>%s</head><body><nav>%s</nav>
<main><h1>%[1]s</h1><p>This is all about %[1]s, which we make by hand in our workshop by the river, from wood that was felled within ten miles.</p></main></body></html>`,
		title, head, &nav)
}

// A site holds files by their paths.
type site map[string]string

func shop() site {
	return site{
		"index.html":          html("Furniture", `<meta name="description" content="Stools and tables, made by hand.">`, "/about", "/products/"),
		"about.html":          html("About us", ""),
		"products/index.html": html("Products", "", "/products/stool/", "/products/table/"),
		"products/stool/index.html": html("Stool", `<script type="application/ld+json">{"@type":"Product","name":"Stool"}</script>
			<script type="application/ld+json">{"@type":"WebPage","dateModified":"2026-09-20"}</script>`),
		"products/table/index.html": html("Café table", ""),
	}
}

func (s site) fs() fs.FS {
	files := fstest.MapFS{}
	for name, content := range s {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

// ServeHTTP serves the files as a static host does.
func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	for _, name := range []string{name, name + "index.html", name + ".html"} {
		if content, found := s[name]; found {
			fmt.Fprint(w, content)
			return
		}
	}
	http.NotFound(w, r)
}

func (s site) save(tb testing.TB) string {
	dir := tb.TempDir()
	if err := os.CopyFS(dir, s.fs()); err != nil {
		tb.Fatal(err)
	}
	return dir
}

func load(tb testing.TB, dir string) site {
	files := site{}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[filepath.ToSlash(name[len(dir)+1:])] = string(must(os.ReadFile(name))(tb))
		}
		return err
	})
	return must(files, err)(tb)
}

func options(fetcher fetch.Fetcher) publish.Options {
	return publish.Options{Fetcher: fetcher, Usage: indexai.UsagePreferences{Training: indexai.Denied}, Updated: updated, Now: now}
}

func (s site) generate(tb testing.TB) *publish.View {
	tb.Helper()
	return must(publish.Generate(tb.Context(), origin, options(fetch.FS(origin, s.fs()))))(tb)
}

// inPlace returns the options for a build folder that is also the output.
func inPlace(dir string) publish.Options {
	opts := options(fetch.FS(origin, os.DirFS(dir)))
	opts.Out = os.DirFS(dir)
	return opts
}

func write(tb testing.TB, dir string, opts publish.Options) publish.Changes {
	tb.Helper()
	return must(must(publish.Generate(tb.Context(), origin, opts))(tb).Write(dir))(tb)
}

func filesOf(v *publish.View) site {
	files := site{}
	for _, f := range v.Files {
		files[f.Path] = f.Content
	}
	return files
}

func wantLevel2b(tb testing.TB, fetcher fetch.Fetcher) *indexai.Report {
	tb.Helper()
	const want = indexai.Level2b
	report := must(indexai.Validate(tb.Context(), origin, indexai.Options{Fetcher: fetcher, Now: now}))(tb)
	if report.Level != want || !report.Passed {
		tb.Fatalf("level %s, passed %v, want %s: %+v", report.Level, report.Passed, want, report.Findings)
	}
	return report
}

func wantText(tb testing.TB, text string, pieces ...string) {
	tb.Helper()
	for _, piece := range pieces {
		if unwanted, negated := strings.CutPrefix(piece, "!"); strings.Contains(text, unwanted) == negated {
			tb.Errorf("want %q in:\n%.2000s", piece, text)
		}
	}
}
