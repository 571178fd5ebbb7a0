package publish_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish"
)

func TestASiteGoesFromNothingToLevel2b(t *testing.T) {
	view := shop().generate(t)
	files := filesOf(view)
	want := []string{
		".well-known/index-ai.json", ".well-known/readiness-files.json", "about.md", "agent-index.json", "index-ai.json", "index.md", "llms-full.txt", "llms.txt",
		"products/index.md", "products/stool/index.md", "products/table/index.md", "robots.txt", "sitemap.xml",
	}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(files))); diff != "" {
		t.Fatal(diff)
	}
	wantText(t, files["about.md"], "# About us\n\n> [This page](https://shop.example/about) · [All pages](https://shop.example/llms.txt)\n\nThis is all about", "!more")
	wantText(t, files["llms.txt"], "# Oak & Ash\n\n> Stools and tables, made by hand.\n", "## Products\n\n- [Stool](https://shop.example/products/stool/index.md): This is all about Stool")
	wantText(t, files["llms-full.txt"], files["about.md"], files["products/table/index.md"])
	wantText(t, files["sitemap.xml"], "/stool/</loc><lastmod>2026-09-20T00:00:00Z", "/about</loc><lastmod>2026-09-01T00:00:00Z")
	wantText(t, files["index-ai.json"], `"content_updated_at": "2026-09-20T00:00:00Z"`, `"training": false`, `!"search"`)
	wantText(t, files["agent-index.json"], `"id":"/products/stool/","type":"product"`, `"parent":"/","children":["/products/stool/","/products/table/"]`)

	published := view.Over(fetch.FS(origin, shop().fs()))
	wantLevel2b(t, published)
	report := must(readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: published, Now: now, Pages: readiness.Pages{Max: readiness.AllPages}}))(t)
	for _, id := range []string{"SIT-02", "SIT-03", "SIT-04", "PRO-02", "PRO-05", "PRO-06"} {
		if result, _ := report.Check(id); result.Status != check.Pass {
			t.Errorf("%s is %s: %s", id, result.Status, result.Message)
		}
	}
	proof := must(view.Audit(t.Context()))(t)
	if proof.Before.IndexAI.Level != indexai.LevelNone || proof.After.IndexAI.Level != indexai.Level2b || *proof.After.Score.Overall <= *proof.Before.Score.Overall {
		t.Errorf("from %+v to %+v", proof.Before.Score, proof.After.Score)
	}
	if diff := cmp.Diff(files, filesOf(shop().generate(t))); diff != "" {
		t.Errorf("a second run differs:\n%s", diff)
	}
}

func TestALonePageReachesLevel2b(t *testing.T) {
	lone := site{"index.html": html("Furniture", "")}
	wantLevel2b(t, lone.generate(t).Over(fetch.FS(origin, lone.fs())))
}

// with returns a site in which some paths have handlers of their own.
func with(s site, routes map[string]http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if route := routes[r.URL.Path]; route != nil {
			route(w, r)
		} else {
			s.ServeHTTP(w, r)
		}
	})
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func TestWhatMayNotBePublishedIsLeftOutAndCounted(t *testing.T) {
	want := map[string]publish.Reason{
		"/hidden": publish.Noindex, "/copy": publish.Canonical, "/syndicated": publish.Canonical, "/old": publish.Redirect, "/dead": publish.ErrorPage,
		"/account": publish.Login, "/staff": publish.Closed, "/no-claude": publish.Closed, "/broken": publish.Unread, "/shell": publish.Empty,
		"/.git/x": publish.NoFileName, "/a%2F..%2F..%2Fb": publish.NoFileName, "/about?sort=new": publish.Duplicate,
	}
	s := shop()
	s["products/index.html"] = html("Products", "", slices.Collect(maps.Keys(want))...)
	s["robots.txt"] = "User-agent: *\nDisallow: /staff\n\nUser-agent: Claude-SearchBot\nDisallow: /no-claude\n\nUser-agent: PerplexityBot\nDisallow: /\n"
	s["hidden"], s["staff"], s["no-claude"] = html("Secret 1", `<meta name=robots content=noindex>`), html("Secret 2", ""), html("Secret 3", "")
	s["copy"], s["syndicated"] = html("Secret 4", `<link rel=canonical href=/about>`), html("Secret 5", `<link rel=canonical href=https://news.example/syndicated>`)
	s[".git/x"], s["a/../../b"], s["shell"] = html("Secret 6", ""), html("Secret 7", ""), `<!doctype html><title>App</title><div id=root></div>`
	view := must(publish.Generate(t.Context(), origin, options(fetch.Handler(origin, with(s, map[string]http.HandlerFunc{
		"/old": http.RedirectHandler("/about", http.StatusMovedPermanently).ServeHTTP, "/account": status(401), "/broken": status(500),
		"/about": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, s["about.html"], r.URL.RawQuery) },
	})))))(t)
	got := map[string]publish.Reason{}
	for _, o := range view.LeftOut {
		got[strings.TrimPrefix(o.URL, origin)] = o.Reason
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, f := range view.Files {
		wantText(t, f.Content, "!Secret")
	}
}

func TestTheSitesOwnFilesAreKeptAndUsed(t *testing.T) {
	s := shop()
	s["about.md"], s["llms.txt"], s["robots.txt"] = "\uFEFF# About\r\n\r\nIn our own words.\r\n", "# Ours\n", "User-agent: *\nContent-Signal: search=yes, ai-input=no, ai-train=yes\n"
	s["products/table/index.html"], s["md/table.md"] = html("Table", `<link rel=alternate type=text/markdown href=/md/table.md>`), "# Table\n"
	s["sitemap-index.xml"] = `<sitemapindex><sitemap><loc>https://shop.example/sitemap-0.xml</loc></sitemap></sitemapindex>`
	s["sitemap-0.xml"] = `<urlset><url><loc>https://shop.example/about</loc><lastmod>2026-09-25</lastmod></url></urlset>`
	view := s.generate(t)
	if diff := cmp.Diff([]string{"about.md", "llms.txt", "md/table.md", "robots.txt"}, view.Kept); diff != "" {
		t.Error(diff)
	}
	files := filesOf(view)
	wantText(t, strings.Join(slices.Collect(maps.Keys(files)), " "), "!about.md", "!llms.txt", "!table", "!robots.txt", "!sitemap")
	wantText(t, files["llms-full.txt"], "In our own words.")
	wantText(t, files["index-ai.json"], `"search": true`, `"summarization": false`, `"training": false`, "2026-09-25")
	wantText(t, fmt.Sprint(view.Notes), "opposite of the manifest")
	wantText(t, fmt.Sprint(view.Steps(nil, publish.Nginx)), "Sitemap: https://shop.example/sitemap-index.xml\nAgent-Manifest:", "text/markdown; charset=utf-8", "!Vercel", "!Content-Signal")
	wantLevel2b(t, view.Over(fetch.FS(origin, s.fs())))
}

func TestACatchAllIsNoFileOfTheSitesOwn(t *testing.T) {
	for _, answer := range []string{html("Not found", ""), "Nothing here"} {
		s := shop()
		view := must(publish.Generate(t.Context(), origin, options(fetch.Handler(origin, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" || r.URL.Path == "/about" {
				s.ServeHTTP(w, r)
			} else {
				fmt.Fprint(w, answer)
			}
		})))))(t)
		if len(view.Kept) > 0 || len(view.Pages) != 2 {
			t.Errorf("kept %v, with %d pages", view.Kept, len(view.Pages))
		}
	}
}

func TestDatesComeFromTheContent(t *testing.T) {
	for name, c := range map[string]struct{ head, lastModified, want string }{
		"dateModified first":  {`<script type="application/ld+json">{"@type":"Article","dateModified":"2026-03-01"}</script>`, "Mon, 01 Jun 2026 00:00:00 GMT", "2026-03-01"},
		"Last-Modified":       {"", "Mon, 01 Jun 2026 00:00:00 GMT", "2026-06-01"},
		"the future":          {`<meta property="article:modified_time" content="2031-01-01">`, "", ""},
		"the clock":           {"", time.Now().UTC().Format(http.TimeFormat), ""},
		"a comment's is none": {`<script type="application/ld+json">{"@type":"Comment","datePublished":"2026-03-01"}</script>`, "", ""},
	} {
		opts := options(fetch.Handler(origin, with(site{}, map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Last-Modified", c.lastModified)
			fmt.Fprint(w, html("Home", c.head))
		}})))
		opts.Updated, opts.Now = time.Time{}, time.Time{}
		view, err := publish.Generate(t.Context(), origin, opts)
		if c.want == "" && !errors.Is(err, publish.ErrUndated) || c.want != "" && (err != nil || view.Updated.Format(time.DateOnly) != c.want) {
			t.Errorf("%s: %+v, %v", name, view, err)
		}
	}
}

func TestBreadcrumbsOutrankPathsAndMakeNoCircle(t *testing.T) {
	under := func(parent string) string {
		return `<script type="application/ld+json">{"@type":"BreadcrumbList","itemListElement":[{"position":2,"item":{"@id":"` + parent + `"}},{"position":1,"item":"https://shop.example/"}]}</script>`
	}
	s := shop()
	s["oak.html"], s["a.html"], s["b.html"] = html("Oak", under("/products/")), html("A", under("/b.html")), html("B", under("/a.html"))
	view := s.generate(t)
	parents := map[string]string{}
	for _, p := range view.Pages {
		parents[p.ID] = p.Parent
	}
	if parents["/oak.html"] != "/products/" || parents["/a.html"] != "/b.html" || parents["/b.html"] != "/" {
		t.Error(parents)
	}
	wantLevel2b(t, view.Over(fetch.FS(origin, s.fs())))
}

func TestALongListIsSplitAndLinksOnlyToWhatExists(t *testing.T) {
	s := shop()
	for i := range 400 {
		s[fmt.Sprintf("products/p%d.html", i)] = html(fmt.Sprintf("Product number %d", i), "")
	}
	files, listed := filesOf(s.generate(t)), 0
	for name, content := range files {
		if !strings.HasSuffix(name, "llms.txt") {
			continue
		}
		if chars := utf8.RuneCountInString(content); chars >= 50_000 {
			t.Errorf("%s has %d characters", name, chars)
		}
		for _, rest := range strings.Split(content, "]("+origin+"/")[1:] {
			path, _, _ := strings.Cut(rest, ")")
			if listed += strings.Count(path, ".md"); files[path] == "" {
				t.Errorf("%s links to %s", name, path)
			}
		}
	}
	if wantText(t, files["llms.txt"], "llms/2/llms.txt): a list of", "about.md"); listed != 405 {
		t.Errorf("%d pages are listed", listed)
	}
}

func TestASitesTextStaysText(t *testing.T) {
	s := shop()
	s["about.html"] = html("x](javascript:a) &lt;script&gt;", `<meta name="description" content="one&#10;## two [a](b)">`)
	files := filesOf(s.generate(t))
	wantText(t, files["llms.txt"], `x\](javascript:a) &lt;script&gt;`, "!\n## two", "![a](b)")
}

func TestASiteOnASubPath(t *testing.T) {
	s := site{"docs/index.html": html("Docs", "", "/docs/start/", "/blog/"), "docs/start/index.html": html("Start", ""), "blog/index.html": html("Blog", "")}
	view := must(publish.Generate(t.Context(), origin+"/docs/", options(fetch.FS(origin, s.fs()))))(t)
	files := filesOf(view)
	wantText(t, files["llms.txt"], "(https://shop.example/docs/start/index.md)", "!Blog")
	if files["start/index.md"] == "" || files["robots.txt"] != "" {
		t.Errorf("files: %v", slices.Sorted(maps.Keys(files)))
	}
	wantText(t, fmt.Sprint(view.Steps(nil, "")), "at https://shop.example/. Copy", "Content-Signal: /docs/ ai-train=no", "Agent-Manifest: https://shop.example/docs/.well-known/index-ai.json", "Vercel", "Caddy")
	if proof := must(view.Audit(t.Context()))(t); proof.After.IndexAI.Level != indexai.LevelNone || proof.Announced.IndexAI.Level != indexai.Level2b {
		t.Errorf("%s, and announced %+v", proof.After.IndexAI.Level, proof.Announced.IndexAI)
	}
}

func TestAPreviewsCanonicalLinksAreItsOwn(t *testing.T) {
	const public = "https://public.example"
	s := site{
		"index.html": html("Home", `<link rel=canonical href=`+public+`/>`, public+"/a"), "a.html": html("A", `<link rel=canonical href=`+public+`/a>`), "b.html": html("B", ""),
		"robots.txt": "Sitemap: " + public + "/sitemap-0.xml", "sitemap-0.xml": "<urlset><url><loc>" + public + "/b</loc></url></urlset>",
	}
	view := must(publish.Generate(t.Context(), origin, options(fetch.Handler(origin, s))))(t)
	if wantText(t, fmt.Sprint(view.Notes), public); len(view.Pages) != 3 {
		t.Errorf("%+v", view.Pages)
	}
}

func TestGenerateSaysWhyItCannot(t *testing.T) {
	halfDown := shop()
	halfDown["index.html"] = html("Home", "", "/about", "/1", "/2", "/3")
	wall := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cf-Mitigated", "challenge")
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<title>Just a moment...</title>")
	}
	for want, handler := range map[string]http.Handler{
		"answered 404":          site{},
		"bot challenge":         http.HandlerFunc(wall),
		"robots.txt":            with(shop(), map[string]http.HandlerFunc{"/robots.txt": status(500)}),
		"llms.txt answered 502": with(shop(), map[string]http.HandlerFunc{"/llms.txt": status(502)}),
		"3 pages failed":        with(halfDown, map[string]http.HandlerFunc{"/1": status(500), "/2": status(502), "/3": wall}),
		"(1 noindex)":           site{"index.html": html("Home", "<meta name=robots content=noindex>")},
	} {
		if _, err := publish.Generate(t.Context(), origin, options(fetch.Handler(origin, handler))); !errors.Is(err, publish.ErrUnread) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := publish.Generate(t.Context(), origin, publish.Options{}); !errors.Is(err, publish.ErrTraining) {
		t.Error(err)
	}
}

func TestANoticeOnManyPagesDescribesNone(t *testing.T) {
	s := site{"index.html": html("Home", "", "/0", "/1", "/2", "/3", "/4")}
	for i := range 5 {
		s[fmt.Sprint(i, ".html")] = strings.Replace(html(fmt.Sprint("Chair ", i), ""), "</h1>", "</h1><p>Note: all our prices are due to change at the end of the year.</p>", 1)
	}
	wantText(t, filesOf(s.generate(t))["llms.txt"], "/3.md): This is all about Chair 3", "!Note:")
}

func TestAPreviewsSitemapIsItsOwn(t *testing.T) {
	const preview = "http://localhost:1313"
	s := site{"index.html": html("Home", ""), "unlinked.html": html("Unlinked", ""),
		"sitemap.xml": `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` + origin + `/unlinked</loc></url></urlset>`}
	v := must(publish.Generate(t.Context(), preview, options(fetch.FS(preview, s.fs()))))(t)
	wantText(t, filesOf(v)["llms.txt"]+strings.Join(v.Notes, ""), preview+"/unlinked.md", "says that it is at "+origin)
}
