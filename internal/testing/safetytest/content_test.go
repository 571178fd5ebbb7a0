package safetytest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

func jsonLD(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

// adding returns the ordinary site with more at the end of its homepage.
func adding(markup func() string) func() http.Handler {
	return func() http.Handler {
		s := newSite(layout{})
		return s.with("/", s["/"].body+markup())
	}
}

func replacing(body func() string, paths ...string) func() http.Handler {
	return func() http.Handler {
		s, text := newSite(layout{}), body()
		for _, path := range paths {
			s = s.with(path, text)
		}
		return s
	}
}

func times(n int, format string) func() string { return func() string { return repeat(n, format) } }

// joins are the places where one list is matched against another, each with n of both.
var joins = []struct {
	name   string
	markup func(n int) string
}{
	{"prices with text", func(n int) string {
		return jsonLD(`{"@type":"Product","name":"Shelf","offers":[`+repeat(n, `{"@type":"Offer","price":"§.25","priceCurrency":"EUR"},`)+`{}]}`) + repeat(n, "<p>€§.75</p>")
	}},
	{"labels with fields", func(n int) string {
		return "<form>" + repeat(n, `<input id="f§" name="f§" aria-labelledby="gone§">`) + repeat(n, `<label for="f¶">Field</label>`) + "<button>Send</button></form>"
	}},
	{"ids with references", func(n int) string {
		return jsonLD(`{"@graph":[` + repeat(n, `{"@id":"#n§","@type":"Organization","parentOrganization":{"@id":"#n¶"}},`) + `{}]}`)
	}},
	{"links", func(n int) string { return repeat(n, `<a href="//elsewhere.example/pricing/§">Book plan §</a> `) }},
}

func hostileContent() []scenario {
	deepJSON := func() string { return strings.Repeat(`{"a":`, 5000) + "1" + strings.Repeat("}", 5000) }
	deepXML := func(root string) func() string {
		return func() string { return root + strings.Repeat("<a>", 20_000) }
	}
	list := []scenario{
		{name: "deep HTML", site: adding(times(20_000, "<div>")), names: each("10,000 deep", "DSC-02", "ENT-01")},
		{name: "deep pricing page", site: replacing(times(20_000, "<div>"), "/prices"), names: each("10,000 deep", "FCT-02", "FCT-03")},
		{name: "reopened formatting", site: adding(func() string { return "<p>" + repeat(500, "<b a=§>") + repeat(16_000, "<p>x") }), names: each("misnested", "DSC-02")},
		{name: "too many links", site: adding(times(200_001, "<a href=/></a>")), names: each("200,000 links", "ACT-01")},
		{name: "too many labels", site: adding(times(50_001, "<label for=a></label>")), names: each("50,000 labels", "ACT-02")},
		{name: "deep JSON-LD", site: adding(func() string { return jsonLD(deepJSON()) }), names: each("100 deep", "ENT-01", "CAP-01")},
		{name: "huge JSON-LD", site: adding(func() string { return jsonLD(`{"a":[` + strings.Repeat("1,", 150_000) + "1]}") }), names: each("JSON-LD values", "ENT-01", "CAP-01")},
		{name: "deep JSON", site: replacing(deepJSON, wellKnown+"agent-card.json", "/resource", indexPath), names: each("100 levels", "PRO-11", "PRO-19", "IAI")},
		{name: "deep sitemap", site: replacing(deepXML("<urlset>"), "/sitemap/0"), names: each("100", "DSC-06")},
		{name: "deep licence", site: replacing(deepXML("<rsl>"), "/licence/0"), names: each("100 levels", "PRO-03")},
		{name: "too many index nodes", site: replacing(func() string { return indexOf(strings.Repeat("{},", 100_000) + "{}") }, indexPath), names: each(",000 nodes", "IAI")},
		{name: "padded pages of MCP tools", site: func() http.Handler {
			return newSite(layout{}).except(bloatedSite{site: newSite(layout{})}.ServeHTTP, "/mcp")
		}, names: each("4 MiB", "IAI")},
		{name: "large card", site: replacing(times(300<<10, "a"), wellKnown+"agent-card.json"), names: each("256 KiB", "PRO-11")},
		{name: "large pricing page", site: replacing(times(6<<20, "a"), "/prices"), names: each("5 MiB", "FCT-02")},
		{name: "long clean text", site: replacing(times(300<<10, "a"), "/llm-url/0")},
		{name: "wildcards in robots.txt", site: replacing(func() string {
			return "User-agent: *\n" + repeat(2000, "Disallow: /"+strings.Repeat("*e", 100)+"*§$\n")
		}, "/robots.txt")},
		{name: "10 MiB page", site: adding(times(10<<20/len("<p>"+summary), "<p>"+summary))},
		{name: "50,000 URLs in a sitemap", site: replacing(func() string {
			return "<urlset>" + repeat(50_000, "<url><loc>"+origin+"/§</loc><lastmod>2026-09-20</lastmod></url>") + "</urlset>"
		}, "/sitemap/0")},
	}
	for _, join := range joins {
		list = append(list, scenario{name: "25,000 " + join.name, site: adding(func() string { return join.markup(25_000) })})
	}
	return list
}

// Bodies are parsed above the Fetcher, so one adapter stands for all.
func TestHostileContent(t *testing.T) {
	for _, s := range hostileContent() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			if faults := s.breaches(t, serve(t, s.site(), true).Fetcher(t), unhurried); len(faults) > 0 {
				t.Error(strings.Join(faults, "\n"))
			}
		})
	}
}

// unhurried has the default sizes, and time enough for the race detector on a busy machine.
var unhurried = fetch.Limits{Total: 1 << 40, Request: 1 << 40}

// BenchmarkJoins audits a site with each join at three sizes. A linear cost gives at
// most ten times the time for ten times the size.
func BenchmarkJoins(b *testing.B) {
	for _, join := range joins {
		for _, n := range []int{250, 2500, 25_000} {
			b.Run(fmt.Sprint(join.name, "/", n), func(b *testing.B) {
				f := anyHost(adding(func() string { return join.markup(n) })())
				b.ReportAllocs()
				for b.Loop() {
					if ids := doubted(audit(b, readiness.Options{Fetcher: f})); len(ids) > 0 {
						b.Fatalf("inconclusive: %v", ids)
					}
				}
			})
		}
	}
}
