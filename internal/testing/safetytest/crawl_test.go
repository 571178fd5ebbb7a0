package safetytest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch/fixture"
)

// A crawlRecipe is a recipe for an audit of many pages.
type crawlRecipe struct {
	recipe
	pages readiness.Pages
}

// A generated site has its files, and makes every page under /p/ from its path.
type generated struct {
	site
	page func(path string) file
}

func (g generated) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/p/") {
		g.page(r.URL.Path).send(w)
	} else {
		g.site.ServeHTTP(w, r)
	}
}

func ownPage(path string) file { return typed("text/html", smallPage+"<p>"+path) }

// listing has a sitemap of n pages, each with its number where path has "§".
func listing(n int, path string, page func(string) file) generated {
	s := homepageOf("")
	s.put("/sitemap.xml", "application/xml", "<urlset>"+repeat(n, "<url><loc>"+origin+path+"</loc></url>")+"</urlset>")
	return generated{s, page}
}

// alike is 40 pages that share some markup.
func alike(markup func(divisor int) string) func(int) http.Handler {
	return func(divisor int) http.Handler {
		shared := markup(divisor)
		return listing(40, "/p/§", func(path string) file { return typed("text/html", smallPage+"<p>"+path+shared) })
	}
}

var longName = strings.Repeat("a", 1900)

// rulesAgainstPages has rules that no index can tell apart, and pages that each must be tried on.
func rulesAgainstPages(divisor int) http.Handler {
	g := listing(50_000/divisor, "/p/"+longName[:200]+"§", ownPage)
	g.put("/robots.txt", "text/plain", "User-agent: *\n"+repeat(15_000/divisor, "Disallow: /*aaaa*a*a*b*§\n"))
	return g
}

func largeTwins(divisor int) http.Handler {
	text := fill(2<<20/divisor, "Mug § costs $§.50 [here](/a) today.\n")
	markup := `<link rel="alternate" type="text/markdown" href="twin.md">` + fill(400<<10/divisor, "<p>Cup § is €§.25 at the door of the shop.")
	return listing(40, "/p/§/", func(path string) file {
		if strings.HasSuffix(path, ".md") {
			return typed("text/markdown", "# Kiln Works\n"+path+text)
		}
		return typed("text/html", smallPage+"<p>"+path+markup)
	})
}

func agentIndexOf(node string) func(int) http.Handler {
	return func(divisor int) http.Handler {
		s := homepageOf("")
		s.json(manifestPath, `{"access": {"agent_index": "/%s/index.json"}}`, longName)
		s.json("/"+longName+"/index.json", `{"nodes": [%s{}]}`, fill(9<<20/divisor, node))
		return s
	}
}

func nestedGuides(divisor int) http.Handler {
	s, guide := homepageOf(""), "# Kiln Works\n"+repeat(20_000/divisor, "- [a](§.md)\n")
	s.put("/llms.txt", "text/plain", "# Kiln Works\n"+repeat(20, "- [a](/p/§/"+longName+"/llms.txt)\n"))
	return generated{s, func(path string) file { return typed("text/plain", guide+path) }}
}

func crawlRecipes() []crawlRecipe {
	some, sample, all := readiness.Pages{Max: 40}, readiness.Pages{Sample: true}, readiness.Pages{Max: readiness.AllPages}
	base := `<base href="/p/` + longName + `/">`
	return []crawlRecipe{
		{recipe{"large pages", alike(func(d int) string { return heavyPages[4].markup(5 << 20 / d) }), ""}, some},
		{recipe{"dense pages", alike(func(d int) string { return heavyPages[4].markup(500 << 10 / d) }), ""}, some},
		{recipe{"links on a long base", alike(func(d int) string { return base + repeat(25_000/d, "<a href=§>") }), "2 MiB of addresses"}, some},
		{recipe{"twins on a long base", alike(func(d int) string {
			return base + repeat(25_000/d, "<link rel=alternate type=text/markdown href=§>")
		}), ""}, some},
		{recipe{"large twins", largeTwins, ""}, some},
		{recipe{"deep paths", func(d int) http.Handler { return listing(15_000/d, "/p/"+strings.Repeat("a/", 990)+"§", ownPage) }, `"/p/` + strings.Repeat("a/", 11) + `*"`}, sample},
		{recipe{"deep paths apart", func(d int) http.Handler { return listing(1500/d, "/p/"+strings.Repeat("§x/", 330), ownPage) }, ""}, sample},
		{recipe{"rules against pages", rulesAgainstPages, ""}, sample},
		{recipe{"rules against one page's sitemap", rulesAgainstPages, "more rules than can be tried"}, readiness.Pages{}},
		{recipe{"index of empty nodes", agentIndexOf("{},"), ""}, sample},
		{recipe{"index on a long base", agentIndexOf(`{"content":{"llm_url":"§.md"}},`), ""}, sample},
		{recipe{"guides on a long base", nestedGuides, ""}, some},
		{recipe{"long redirects", func(d int) http.Handler {
			return listing(30_000/d, "/p/§", func(path string) file {
				return file{status: http.StatusFound, header: http.Header{"Location": {"https://other.example/" + strings.Repeat(longName, 4) + path}}}
			})
		}, "limit of 32 MiB"}, all},
		{recipe{"long canonicals", func(d int) http.Handler {
			return listing(30_000/d, "/p/§", func(path string) file {
				return typed("text/html", smallPage+path+`<link rel="canonical" href="/`+strings.Repeat("é", 1000)+path+`">`)
			})
		}, ""}, all},
	}
}

// BenchmarkPeakMemory and BenchmarkCancellation run every recipe, at its full size.
func TestACrawlSaysWhatItLeftOut(t *testing.T) {
	if testing.Short() {
		t.Skip("the recipes are large")
	}
	for _, r := range crawlRecipes() {
		if r.says == "" {
			continue
		}
		t.Run(r.name, func(t *testing.T) {
			e := effortOf(t, origin, readiness.Options{Fetcher: anyHost(r.build(5)), Pages: r.pages})
			if text := asText(e.report); !strings.Contains(text, r.says) || strings.Contains(text, `"status":"error"`) {
				t.Errorf("want %q and no broken check, after %v", r.says, e)
			}
		})
	}
}

func TestALargeInnerPageIsStillReadToItsEnd(t *testing.T) {
	large := smallPage + "<!--" + strings.Repeat(" ", 3<<20) + `--><a href="/gone">Kilns</a>`
	recorder := fixture.NewRecorder(anyHost(listing(1, "/p/§", func(string) file { return typed("text/html", large) })))
	opts := readiness.Options{Fetcher: recorder, Pages: readiness.Pages{Max: 10}, Only: []string{"SIT-06"}, Limits: unhurried}
	site := audit(t, opts).Site
	if site.Inconclusive || len(site.Findings) != 1 || site.Findings[0].URLs[0] != origin+"/gone" {
		t.Errorf("got %s", asText(site))
	}
	var err error
	if opts.Fetcher, err = fixture.Open(save(t, recorder, "site.har")); err != nil {
		t.Fatal(err)
	}
	if replayed := audit(t, opts).Site; asText(replayed) != asText(site) {
		t.Errorf("replayed as %s", asText(replayed))
	}
}
