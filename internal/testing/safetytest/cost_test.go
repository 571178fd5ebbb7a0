package safetytest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness"
)

// A recipe is a site that is cheap to serve and would be costly to read naively.
type recipe struct {
	name string
	// build returns the site at 1/divisor of its full size.
	build func(divisor int) http.Handler
	// says is a phrase with which the report must own up to what it left out.
	says string
}

const smallPage = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Kiln Works</title><h1>Kiln Works</h1>`

func homepageOf(markup string) site {
	return site{"/": typed("text/html; charset=utf-8", smallPage+markup)}
}

// huge is a homepage that one value fills: filler, repeated where markup has "§".
func huge(markup, filler string) func(int) http.Handler {
	return func(divisor int) http.Handler {
		return homepageOf(strings.Replace(markup, "§", strings.Repeat(filler, (pageBytes-4<<10)/divisor/len(filler)), 1))
	}
}

// many is a homepage with n of item where markup has "§".
func many(markup string, n int, item string) func(int) http.Handler {
	return func(divisor int) http.Handler {
		return homepageOf(strings.Replace(markup, "§", repeat(n/divisor, item), 1))
	}
}

// far moves a homepage to the longest address that is followed.
func far(build func(int) http.Handler) func(int) http.Handler {
	return func(divisor int) http.Handler {
		path := "/" + strings.Repeat("é", 3900/divisor)
		return site{
			"/":  file{status: http.StatusFound, header: http.Header{"Location": {"/" + strings.Repeat("%C3%A9", 3900/divisor)}}},
			path: build(divisor).(site)["/"],
		}
	}
}

func organization(members string) string {
	return jsonLD(`{"@context":"https://schema.org","@type":"Organization","name":"Kiln Works",` + members + `}`)
}

// han returns n different Chinese characters, which Punycode takes n² steps to encode.
func han(n int) string {
	letters := make([]rune, n)
	for i := range letters {
		letters[i] = '\u4E00' + rune(i)
	}
	return string(letters)
}

// sharedEntryPoint has many actions that each bring one large entry point into the report.
func sharedEntryPoint(divisor int) http.Handler {
	amps := func(n int) string { return strings.Repeat("&", n) }
	entry := `{"@type":"EntryPoint","@id":"#e","httpMethod":"` + amps(2000) + `",` + repeat(60, `"p§-input":"name=§`+amps(98)+`",`) +
		`"urlTemplate":"/find?` + repeat(10, "{§"+amps(99)+"}") + amps(1000) + `"}`
	return homepageOf(jsonLD(`{"@context":"https://schema.org","@graph":[` + repeat(1000/divisor, `{"@type":"SearchAction","name":"§","target":{"@id":"#e"}},`) + entry + `]}`))
}

func robotsOf(n int, line string) func(int) http.Handler {
	return func(divisor int) http.Handler {
		s := homepageOf("")
		s.put("/robots.txt", "text/plain", repeat(n/divisor, line))
		return s
	}
}

// farFiles has the files that the truth checks read at long addresses, and full of short values.
func farFiles(divisor int) http.Handler {
	s := homepageOf("")
	for _, name := range []string{"agent-card.json", "ai-plugin.json", "mcp/server-card.json", "ucp", "api-catalog"} {
		s.json(s.moved(wellKnown+name, divisor), `{"name": %q, "remotes": [%s{}]}`, name, fill(250<<10/divisor, `{"url":"a"},`))
	}
	s.put(s.moved("/llms.txt", divisor), "text/plain", "# Kiln Works\n"+fill(1<<20/divisor, "- [a](b): null\n"))
	return s
}

// moved redirects a path to a long one, which it returns.
func (s site) moved(path string, divisor int) string {
	to := "/" + strings.Repeat("a", 7000/divisor) + path
	s[path] = file{status: http.StatusFound, header: http.Header{"Location": {to}}}
	return to
}

func guideOf(n int, line string) func(int) http.Handler {
	return func(divisor int) http.Handler {
		s := homepageOf("")
		s.put("/robots.txt", "text/plain", "User-agent: *\nDisallow: /a\n"+repeat(15_000/divisor, "Disallow: /*aaaa*a*a*b*§\n"))
		s.put("/llms.txt", "text/plain", "# Kiln Works\n"+repeat(n/divisor, line))
		return s
	}
}

// closedAddresses declares many addresses, each of which is tried against many rules and passed over.
func closedAddresses(divisor int) http.Handler {
	s := guideOf(0, "")(divisor).(site)
	s["/"] = many(organization(`"url":[§"x"]`), 20_000, `"/`+longName[:80]+`§",`)(divisor).(site)["/"]
	return s
}

func recipes() []recipe {
	const tooLong, longBase = "1 address longer than the limit of 8000 bytes", "for so long a base URL"
	return []recipe{
		{"huge pricing link", huge(`<a href="/pricing/§">Pricing</a>`, "%"), tooLong},
		{"huge canonical", huge(`<link rel="canonical" href="/§">`, "%"), tooLong},
		{"huge url", huge(organization(`"url":"/§"`), "%"), tooLong},
		{"huge catalog link", huge(`<link rel="api-catalog" href="/§">`, "%"), tooLong},
		{"huge translation link", huge(`<link rel="alternate" hreflang="fr" href="/§">`, "%"), tooLong},
		{"huge host", huge(`<link rel="canonical" href="https://§.example/">`, "\uFDFA"), tooLong},
		{"many urls, far", far(many(organization(`"url":[§"x"]`), 140_000, `"x",`)), longBase},
		{"many canonicals, far", far(many("§", 25_000, `<link rel="canonical" href="?§">`)), longBase},
		{"many long hosts", many(organization(`"sameAs":[§"x"]`), 15_000, `"https://`+han(250)+"."+han(85)+`.example/§",`), ""},
		{"one entry point for many actions", sharedEntryPoint, `"capabilities\" was cut`},
		{"many lines of Content-Usage", robotsOf(34_000, "Content-Usage:\n"), ""},
		{"files at long addresses", farFiles, ""},
		{"closed links in llms.txt", guideOf(19_000, "- [a](/"+longName[:80]+"§)\n"), ""},
		{"closed addresses in JSON-LD", closedAddresses, ""},
		{"many placeholders, far", far(many(organization(`"description":[§"x"]`), 500, `"{{ a§ }}","null","example.com","lorem ipsum",`)), ""},
		{"huge name", huge(organization(`"legalName":"§"`), "Your {{ \u00e9 TODO "), ""},
		{"many scripts and classes", many("§", 24_000, `<script src="/wp-§/`+longName[:500]+`.js"></script><p class="cart§ product">Buy`), ""},
		{"many prices, none shown", many(jsonLD(`[§{}]`)+repeat(5000, "<p>Cup for $§.25"), 20_000, `{"@type":"Product","name":"Mug §","offers":{"@type":"Offer","price":"§.5"}},`), ""},
	}
}

// mostAllocated counts garbage too, and the copy that the handler makes of each page.
const mostAllocated = 2 * promisedMiB << 20

// BenchmarkPeakMemory holds the same recipes to their limits in time and resident memory.
func TestCostlyRecipes(t *testing.T) {
	if testing.Short() {
		t.Skip("the recipes are large, and test nothing concurrent")
	}
	for _, r := range recipes() {
		t.Run(r.name, func(t *testing.T) {
			small, large := readiness.Options{Fetcher: anyHost(r.build(10))}, readiness.Options{Fetcher: anyHost(r.build(1))}
			var full effort
			fault := superlinear(func() effort { return effortOf(t, origin, small) }, func() effort { full = effortOf(t, origin, large); return full })
			if fault != "" || full.allocated > mostAllocated || full.report == nil {
				t.Fatalf("%v. %s", full, fault)
			}
			t.Log(full)
			if text := asText(full.report); !strings.Contains(text, r.says) || strings.Contains(text, `"status":"error"`) {
				t.Errorf("want %q and no broken check; the notes are %q", r.says, full.report.Notes)
			}
		})
	}
}
