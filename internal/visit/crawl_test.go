package visit

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/sitemap"
)

const origin = "https://site.example"

func TestGroupsFollowTheShapeOfPaths(t *testing.T) {
	many := func(format string) (paths []string) {
		for i := range 30 {
			paths = append(paths, fmt.Sprintf(format, string(rune('a'+i%26))+fmt.Sprint("x", i)))
		}
		return paths
	}
	for want, paths := range map[string][]string{
		"/ /* /products/*":                 append(many("/products/%s/"), "/", "/about", "/products/"),
		"/blog/*/*/*":                      {"/blog/2025/01/a", "/blog/2025/02/b", "/blog/2026/01/c.html"},
		"/products/* /products/*/reviews":  append(many("/products/%s"), many("/products/%s/reviews")...),
		"/de/docs/* /docs/*":               append(many("/docs/%s"), many("/de/docs/%s")...),
		"/*/project":                       many("/%s/project"), // an account's name is data
		"/docs/api/* /docs/guides/*":       append(many("/docs/api/%s"), many("/docs/guides/%s")...),
		"/blog/* /blog/page/* /search/*?*": {"/blog/a", "/blog/page/2", "/search/all?q=1"},
		"/café/*":                          {"/caf%C3%A9/a", "/caf%C3%A9/b"},
	} {
		var records []*Record
		for _, path := range paths {
			records = append(records, &Record{URL: origin + path})
		}
		var got []string
		for _, g := range groupByPath(NewScope(origin, origin+"/", Pages{}), records) {
			got = append(got, g.pattern)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, tc := range []struct {
		pattern, target string
		want            bool
	}{
		{"/blog", "/blog", true}, {"/blog", "/blog/a", true}, {"/blog", "/blog?p=2", true}, {"/blog", "/blogroll", false},
		{"/blog/*", "/blog/a/b", true}, {"/blog/*", "/news/blog/a", false}, {"*/print", "/a/print", true}, {"*/print", "/a/printer", false},
		{"*.pdf", "/a.pdf.html", false}, {"/*/a/*/b", "/x/a/y/b", true}, {" https://site.example/caf%C3%A9/* ", "/café/a", true},
	} {
		if got := newPattern(tc.pattern).matches(tc.target); got != tc.want {
			t.Errorf("%q on %q: got %v", tc.pattern, tc.target, got)
		}
	}
}

func TestEntriesComeBackAsTheyWent(t *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) sitemap.Entry {
		e := sitemap.Entry{Loc: rapid.StringMatching(`(https://a\.example)?[/abé]{0,9}`).Draw(t, "loc"), Line: rapid.IntRange(0, 1e6).Draw(t, "line")}
		if seconds := rapid.Int64Range(0, 4e9).Draw(t, "seconds"); seconds > 0 {
			e.LastMod = time.Unix(seconds, 0).UTC()
		}
		return e
	})
	for seed := range 50 {
		want := rapid.SliceOfN(entry, 1, 30).Example(seed)
		var kept Entries
		for _, e := range want {
			kept.add(e, entryBytes)
		}
		if diff := cmp.Diff(want, slices.Collect(kept.All())); diff != "" {
			t.Fatalf("seed %d:\n%s", seed, diff)
		}
	}
}

// FuzzCrawl serves one page at every path, with any sitemap and llms.txt.
func FuzzCrawl(f *testing.F) {
	f.Add("/docs/", `<!doctype html><a href="a/">a</a><a href="../2026/01/?x=1">b</a><a href="/cart/add">c</a>`, "<urlset><url><loc>/docs//x.html</loc></url></urlset>", "# A\n- [b](b.md)\n- [c](c/llms.txt)")
	f.Add("/", `<!doctype html><base href="//www.site.example/%zz/"><a href="?utm_a=1&b">a</a><meta http-equiv=refresh content="0;url=x">`, "<sitemapindex><sitemap><loc>a/sitemap.xml</loc></sitemap></sitemapindex>", "")
	f.Fuzz(func(t *testing.T, start, page, sitemapText, llmsTxt string) {
		session, err := fetch.NewSession(t.Context(), origin+"/"+strings.TrimPrefix(start, "/"), fetch.Options{Fetcher: fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
			if NeverAct(req.URL) != nil && req.URL.RequestURI() != req.Root.RequestURI() && NeverAct(req.Root) == nil {
				t.Errorf("fetched %s", req.URL)
			}
			body := page + req.URL.Path
			switch {
			case strings.HasSuffix(req.URL.Path, ".xml"):
				body = sitemapText
			case strings.HasSuffix(req.URL.Path, "llms.txt"):
				body = llmsTxt
			case strings.HasSuffix(req.URL.Path, MissingPath), req.URL.Path == RobotsPath:
				return &fetch.Response{Status: http.StatusNotFound}, nil
			}
			return &fetch.Response{Status: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
		})})
		if err != nil {
			return
		}
		defer session.Close()
		site, err := Open(t.Context(), session, time.Unix(0, 0))
		if err != nil {
			return
		}
		const most = 12
		audited, seen := 0, map[string]bool{}
		for _, r := range site.Crawl(t.Context(), Pages{Max: most}, func(context.Context, *Page) Reading { return Reading{} }).Records {
			if r.Audited && r.IsPage() {
				audited++
			}
			if seen[r.URL] || r.IsPage() && r.Group == "" || audited > most || strings.HasPrefix(r.Problem, "could not be judged") {
				t.Fatalf("after %d pages: %+v", audited, r)
			}
			seen[r.URL] = true
		}
	})
}
