package readiness_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/readinesstest"
)

// These are the ways in which crawlers go wrong.

func TestEndlessPlacesEnd(t *testing.T) {
	for name, tc := range map[string]struct {
		start string
		page  func(target string) string
		most  int
		note  string
	}{
		"a calendar": {"/events/2026-01", func(target string) string {
			var year, month int
			if _, err := fmt.Sscanf(target, "/events/%d-%d", &year, &month); err != nil {
				return ""
			}
			at := func(n int) string { return fmt.Sprintf("/events/%d-%02d", n/12, n%12+1) }
			return pageOf(target, at(year*12+month), at(year*12+month-2))
		}, 40, "cut short"},
		"facets": {"/events/list?a=1", func(target string) string {
			return pageOf(target, target+"&b=1", target+"&c=2", target+"&d=3")
		}, 10, "filtered"},
		"a link without its slash": {"/events/", func(target string) string { return pageOf(target, "more/", "www.other.example/") }, 60, "repeat"},
		"numbers without end": {"/events/n1", func(target string) string {
			n, _ := strconv.Atoi(strings.TrimPrefix(target, "/events/n"))
			return pageOf(target, fmt.Sprint("/events/n", n+1))
		}, 1100, "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			site, log := auditSite(t, serving(func(target string) string {
				switch {
				case target == "/":
					return pageOf("Home", append(numbered("/shop/p%d", 30), tc.start)...)
				case strings.HasPrefix(target, "/shop/"):
					return pageOf(target)
				case strings.HasPrefix(target, "/events/"):
					return tc.page(target)
				}
				return ""
			}), allPages)
			if n := log.count("/events/"); n > tc.most || groupOf(site, "/shop/*").Audited != 30 || !strings.Contains(strings.Join(site.Notes, " "), tc.note) {
				t.Errorf("%d requests there; %+v; notes %q", n, site.Groups, site.Notes)
			}
		})
	}
}

func TestWhatIsAPage(t *testing.T) {
	site, log := auditSite(t, withPages(map[string]string{
		"/": pageOf("Home", "/a/one#top", "/a/one?utm_source=x&gclid=1", "/a/old", "/a/two/", "/a/two/index.html", "/a/away", "/logo.png", "/a/feed",
			"/cdn-cgi/l/email-protection", "/?add-to-cart=4", "/logout", "/a/acts", "mailto:a@site.example", "https://other.example/a/x", "/404.html"),
		"/a/old": "→ /a/one", "/a/two/index.html": pageOf("/a/two/"), "/a/away": "→ https://other.example/", "/a/acts": "→ /cart/add?id=1",
		"/logo.png": "\x89PNG\r\n\x1a\n", "/a/feed": `{"items": []}`,
	}, "/a/"), allPages)
	wantEqual(t, "pages", pathsOf(site), []string{"/", "/a/one", "/a/two/"})
	wantEqual(t, "findings", findingsOf(site, "SIT"), nil)
	for _, never := range []string{"cdn-cgi", "cart", "logout", "utm_", "404.html"} {
		wantEqual(t, "requests for "+never, log.count(never), 0)
	}
}

func TestEachSourceOfPagesIsRead(t *testing.T) {
	index := func(paths ...string) string {
		return strings.NewReplacer("urlset", "sitemapindex", "url>", "sitemap>").Replace(sitemapOf(paths...))
	}
	site, _ := auditSite(t, withPages(map[string]string{
		"/": pageOf("Home", "/p/linked"), "/robots.txt": "Sitemap: https://site.example/index.xml",
		"/index.xml": index("/1.xml", "/2.xml", "/3.xml", "/inner.xml"), "/inner.xml": index("/4.xml", "/index.xml"), "/4.xml": sitemapOf("/p/mapped"),
		"/llms.txt": "# Site\n- [More](/p/llms.txt)\n- [Only Markdown](/alone.md)", "/p/llms.txt": "# More\n- [A](/p/guided.md)", "/p/guided.md": "# /p/guided", "/alone.md": "# Alone",
		"/.well-known/index-ai.json": `{"access": {"agent_index": "/agent-index.json"}}`, "/agent-index.json": `{"nodes": [{"content": {"llm_url": "/p/indexed/index.md"}}]}`,
	}, "/p/"), readiness.Pages{Max: 100, Start: []string{"/p/started"}})
	wantEqual(t, "pages", pathsOf(site), []string{"/", "/p/guided", "/p/indexed/", "/p/linked", "/p/mapped", "/p/started"})
}

func TestPatternsAndRobotsChoosePages(t *testing.T) {
	h := withPages(map[string]string{
		"/": pageOf("Home", "/a/1", "/a/2?x=1", "/ab/1", "/b/1", "/closed/1", "/b/via"), "/b/via": "→ /closed/2", "/robots.txt": "User-agent: readiness\nDisallow: /closed/",
	}, "/a", "/b/", "/closed/")
	for want, pages := range map[string]readiness.Pages{
		"/ /a/1 /a/2?x=1 /ab/1 /b/1": {},
		"/ /a/1 /a/2?x=1":            {Include: []string{"/a"}},
		"/ /a/1 /ab/1":               {Include: []string{"/a*"}, Exclude: []string{"*?x=*"}},
		"/ /b/1 /closed/1 /closed/2": {IgnoreRobots: true, Exclude: []string{"/a*"}},
	} {
		pages.Max = 100
		site, log := auditSite(t, h, pages)
		wantEqual(t, "pages", strings.Join(pathsOf(site), " "), want)
		if !pages.IgnoreRobots && log.count("/closed/") > 0 || pages.Include == nil && !pages.IgnoreRobots && site.Closed.Count != 2 {
			t.Errorf("%+v: %d requests for closed pages; %+v", pages, log.count("/closed/"), site.Closed)
		}
	}
}

func TestASampleTakesTheGivenLanguageFirst(t *testing.T) {
	var paths []string
	for _, language := range strings.Fields("ar bg ca cs da de el es et fi fr he hu it ja ko nl pl pt ro ru sv") {
		paths = append(paths, numbered("/"+language+"/docs/p%d", 20)...)
	}
	paths = append(paths, numbered("/docs/p%d", 20)...)
	site, _ := auditSite(t, withPages(map[string]string{"/": pageOf("Home"), "/sitemap.xml": sitemapOf(paths...), "/llms.txt": "# Site\n- [A](/docs/p1)"}, paths...), readiness.Pages{Sample: true, Max: 12})
	wantEqual(t, "pages read of /docs/*", groupOf(site, "/docs/*").Audited, 5)
	wantEqual(t, "findings", findingsOf(site, "SIT-03"), nil)
}

func TestThrottledPagesAreNotDead(t *testing.T) {
	for _, status := range []string{"429", "430", "503"} {
		synctest.Test(t, func(t *testing.T) {
			paths := numbered("/p/%d", 10)
			site, _ := auditSite(t, withPages(map[string]string{"/": pageOf("Home", paths...), "/sitemap.xml": sitemapOf(paths...), "/p/3": status}, "/p/"), allPages)
			hidden := slices.DeleteFunc(slices.Clone(site.Pages), func(p readiness.PageResult) bool { return !p.Inconclusive })
			if findingsOf(site, "SIT") != nil || !site.Inconclusive || len(hidden) != 1 {
				t.Errorf("%s: %q, %+v", status, findingsOf(site, "SIT"), hidden)
			}
		})
	}
}

func TestSoftMissingPagesAndLoginWalls(t *testing.T) {
	files := map[string]string{
		"/": pageOf("Home", "/p/real", "/p/gone", "/p/loop"), "/p/real": pageOf("Peugeot 404"), "/p/loop": "→ /p/loop", "/p/private": "→ /login?next=1",
		"/login?next=1": pageOf("Sign in") + "<form><input type=password></form>", "/p/secret": "401",
		"/llms.txt": "# Site\n- [A](/p/real)\n- [B](/p/gone)\n- [C](/p/private)\n- [D](/p/secret)\n- [E](/login?next=1)",
	}
	for name, missing := range map[string]func(target string) string{
		"the homepage": func(string) string { return files["/"] }, "a redirect home": func(string) string { return "→ /" },
		"an echo": func(target string) string { return pageOf("Results for " + target) }, "a 404": func(string) string { return "" },
		"a notice": func(string) string { return pageOf("Sorry, page not found") },
	} {
		h := serving(func(target string) string {
			if files[target] == "" {
				return missing(target)
			}
			return files[target]
		})
		site, _ := auditSite(t, h, allPages)
		wantEqual(t, name, findingsOf(site, "SIT"), []string{"SIT-03 fail /p/* 3", "SIT-06 fail /p/* 2"})
		alone, _ := mustAudit(t, siteOrigin, siteOptions(h, readiness.Pages{})).Check("SIT-03")
		wantEqual(t, name+", in a one-page audit", alone.Message, "2 links of llms.txt need a login; 1 link of llms.txt is dead.")
	}
}

func TestTheScopeFollowsTheGivenURL(t *testing.T) {
	h := withPages(map[string]string{
		"/docs": "→ /docs/", "/docs/": pageOf("Docs", "a", "/blog/1"), "/llms.txt": "# Site\n- [A](/blog/2)\n- [B](/docs/b)", "/docs/sitemap-index.xml": sitemapOf("/docs/c"),
	}, "/docs/", "/blog/")
	site := mustAudit(t, siteOrigin+"/docs", siteOptions(h, allPages)).Site
	wantEqual(t, "scope and pages", append(pathsOf(site), site.Scope), []string{"/docs/", "/docs/a", "/docs/b", "/docs/c", siteOrigin + "/docs/"})
}

func TestPagesThatOnlyLookAlike(t *testing.T) {
	with := func(title, text, head string) string {
		return strings.Replace(pageOf(title), "<main>", head+"<main><p>"+text+"</p>", 1)
	}
	canonical := func(path string) string { return `<link rel="canonical" href="` + path + `">` }
	const alternates = `<link rel="alternate" hreflang="de" href="/x/hallo"><link rel="alternate" hreflang="en" href="/x/hello">`
	files := map[string]string{
		"/list": with("List", "a", ""), "/list?colour=red": with("Red things", "b", canonical("/list")), "/list/page/2": with("List, page 2", "c", canonical("/list")),
		"/de/list": with("Liste", "d", canonical("/list")), "/print/list": with("List", "e", canonical("/list")),
		"/x/hello": with("Acme", "hello", alternates), "/x/hallo": with("Acme", "hallo", alternates), "/v1/guide": with("Guide", "old", ""), "/v2/guide": with("Guide", "new", ""),
	}
	files["/"] = pageOf("Home", slices.Sorted(maps.Keys(files))...)
	site, _ := auditSite(t, withPages(files), allPages)
	wantEqual(t, "findings", append(findingsOf(site, "SIT"), strconv.Itoa(site.Audited)), []string{"10"})
}

func TestMarkdownIsHeldToItsPage(t *testing.T) {
	const (
		first  = "The seat is cut from one plank of oak, and is oiled three times by hand before it leaves us."
		second = "Each leg is turned on a pole lathe, then wedged through the seat so that no glue is needed at all."
		third  = "We send it in one piece within four weeks, wrapped in wool blankets that you are welcome to keep."
		menu   = "<nav><p>Sign up to our letter to hear of new stools, open days and courses in the workshop</p></nav>"
		page   = "<!doctype html><title>Stool</title><link rel=alternate type=text/markdown href=/p/stool.md><main>" + menu +
			"<h1>Oak stool <a href=#top>¶</a></h1><p><del>£150.00</del> £1,20<b>0</b>.00</p><p>" + first + "</p><h2>The legs</h2><p>" + second + "</p><h2>Delivery</h2><p>" + third + "</p><h2>Share this</h2></main>"
		sound = "# Oak stool\n\n**£1,200.00**\n\n" + first + "\n\n## The legs\n\n" + second + "\n\n## Delivery\n\n" + third
	)
	without := func(parts ...string) string {
		text := sound
		for _, part := range parts {
			text = strings.Replace(text, part, "", 1)
		}
		return text
	}
	for markdown, want := range map[string]string{
		sound: "", "\uFEFF" + strings.ReplaceAll(sound, "\n", "\r\n"): "", "---\ntitle: Oak stool\n---" + without("# Oak stool"): "",
		strings.Replace(sound, "plank of oak", "[plank](https://site.example/planks/and/boards) of *oak*", 1): "", without(third): "",
		strings.Replace(sound, "1,200", "900", 1):           `gives the price "£900.00", and the page "£1,200.00"`,
		strings.Replace(sound, "Oak stool", "Ash bench", 1): `is headed "Ash bench"`,
		without("**£1,200.00**"):                            "lacks the price", without(second, third): "of the page's text",
		without("## The legs", "## Delivery"): "lacks 2 of the page's 2 headings", pageOf("Stool"): "an HTML page", "": "answered 404",
	} {
		site, _ := auditSite(t, withPages(map[string]string{"/": pageOf("Home", "/p/stool"), "/p/stool": page, "/p/stool.md": markdown}), allPages)
		got := ""
		if i := slices.IndexFunc(site.Findings, func(f readiness.Finding) bool { return f.ID == "SIT-04" }); i >= 0 {
			got = site.Findings[i].Message
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("want %q, got %q, for:\n%s", want, got, markdown)
		}
	}
}

func TestMarkdownThatNoPageDeclaresIsFound(t *testing.T) {
	pages := withPages(map[string]string{"/": pageOf("Home", "/p/a/", "/p/b/")}, "/p/")
	markdownOf := func(path string) string {
		return "# " + map[string]string{"/": "Home", "/p/a/": "/p/a/", "/p/b/": "Something else"}[path]
	}
	for name, h := range map[string]http.HandlerFunc{
		"negotiated": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Accept") != "text/markdown" {
				pages.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "text/markdown")
			fmt.Fprint(w, markdownOf(strings.Replace(r.URL.Path, "/readiness", "/none", 1)))
		},
		"beside": func(w http.ResponseWriter, r *http.Request) {
			if path, ok := strings.CutSuffix(r.URL.Path, "index.md"); ok {
				fmt.Fprint(w, markdownOf(path))
				return
			}
			pages.ServeHTTP(w, r)
		},
	} {
		site, _ := auditSite(t, h, allPages)
		wantEqual(t, name, findingsOf(site, "SIT-04"), []string{"SIT-04 fail /p/* 1"})
	}
}

func TestMarkdownIsNotMissedWhereSearchBotsAreShutOut(t *testing.T) {
	site, _ := auditSite(t, withPages(map[string]string{
		"/": pageOf("Home", "/open/a/", "/open/b/", "/closed/a/", "/closed/b/"), "/index.md": "# Home\n\nOf Home.",
		"/robots.txt": "User-agent: PerplexityBot\nDisallow: /closed/",
	}, "/open/", "/closed/"), allPages)
	wantEqual(t, "findings", findingsOf(site, "SIT-04"), []string{"SIT-04 warn /open/* 2"})
}

func TestAFolderIsNotBlamedForTheCharsetThatItsHostWillName(t *testing.T) {
	files := fstest.MapFS{"index.html": {Data: []byte(pageOf("Café"))}, "index.md": {Data: []byte("# Café\n\nOf Café.")}}
	readinesstest.Status(t, readinesstest.FS(t, siteOrigin, files, readiness.Options{Only: []string{"PRO-06"}}), check.Pass, "PRO-06")
}

func TestAManualsPagesAreNotBlamedForWhatTheyAreNot(t *testing.T) {
	text := "<p>" + strings.Repeat("A widget draws itself on the screen. ", 5) + "</p>"
	site, _ := auditSite(t, withPages(map[string]string{
		"/":           pageOf("Home", "/short/a", "/label/a", "/sections/a"),
		"/short/a":    "<!doctype html><title>Short</title><h2>Short</h2>" + text,
		"/label/a":    "<!doctype html><title>Label</title><h1>Fines</h1>" + text + "<h2 id=late>Late returns</h2>" + text + "<p>Second notice: £12.50</p>",
		"/sections/a": `<!doctype html><title>Sections</title><h1>Widgets</h1><section id=one><span></span><h2>One</h2>` + text + `</section><section id=two>` + text + `<h2>Two</h2></section>`,
	}), allPages)
	found := slices.DeleteFunc(findingsOf(site, "DSC-02", "SEM-01", "MLI-S2"), func(f string) bool { return strings.HasSuffix(f, " / 1") })
	slices.Sort(found)
	wantEqual(t, "findings", found, []string{"DSC-02 warn /short/* 1", "MLI-S2 warn /short/* 1"})
}

func TestTheBlocksOfAnAuthorsTextMakeNoGroups(t *testing.T) {
	const pages = 36
	site, _ := auditSite(t, serving(func(target string) string {
		var n int
		if _, err := fmt.Sscanf(target, "/topic-%d", &n); err != nil {
			return map[string]string{"/": pageOf("Home", numbered("/topic-%d", pages)...)}[target]
		}
		kind := string(rune('a' + n%12))
		return "<!doctype html><title>" + target + `</title><div class=top></div><div class=side></div><div class=end></div><div class=text><h1>` + target +
			"</h1><div class=note" + kind + "></div><div class=list" + kind + "></div><div class=table" + kind + "></div></div>"
	}), allPages)
	wantEqual(t, "pages in /*", groupOf(site, "/*").Audited, pages)
}
