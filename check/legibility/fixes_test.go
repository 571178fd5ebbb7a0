package legibility

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/internal/testing/vocabulary"
	"github.com/readiness/readiness/page"
)

// checkResults holds what is true of every result, whatever the page.
func checkResults(t *testing.T, a audit) {
	t.Helper()
	for id, r := range a.results {
		if r.Status == check.Error || !strings.HasSuffix(r.Message, ".") || strings.Contains(r.Message, ": .") {
			t.Errorf("%s is %s: %q", id, r.Status, r.Message)
		}
		if wantsFix := r.Status == check.Warn || r.Status == check.Fail; wantsFix != (r.Fix != "") || !wantsFix && r.Example != "" {
			t.Errorf("%s is %s, with the fix %q and the example %q", id, r.Status, r.Fix, r.Example)
		}
		for _, unreal := range []string{"accreditedBy", "businessStatus"} {
			if strings.Contains(r.Fix, unreal) {
				t.Errorf("%s recommends %s, which schema.org lacks", id, unreal)
			}
		}
		if id == "MLI-R1" {
			continue // plain text, not markup
		}
		p, _ := page.Parse(context.Background(), r.Example, "text/html; charset=utf-8", origin)
		scripts := 0
		for script := range p.Scripts() {
			scripts++
			for _, fault := range vocabulary.Check(script.Body) {
				t.Errorf("%s: %s in\n%s", id, fault, script.Body)
			}
		}
		if scripts != strings.Count(r.Example, `"@context": "https://schema.org"`) || scripts != strings.Count(r.Example, "</script>") || p.Count("img") > 0 {
			t.Errorf("%s: the site's text broke out of\n%s", id, r.Example)
		}
	}
}

func TestResultsOfTheCases(t *testing.T) {
	eachCase(t, func(t *testing.T, f *fixture.Fixture, a audit) {
		if len(f.Lines("flags")) == 0 {
			checkResults(t, a)
		}
	})
}

const timelyProse = "<p>Open Tuesdays 9-12. The workshop on 7 November is postponed. Offer ends Sunday. Repairs from £20.</p><form><button>Book now</button></form>"

// needyPages between them draw out every kind of example.
var needyPages = map[string]string{
	"nothing":      timelyProse,
	"organization": timelyProse + ld(`{"@type":"Corporation","@id":"#o","name":"Alder","logo":"/l.png"}`),
	"charity":      timelyProse + ld(`{"@type":"NGO","@id":"#o","name":"Alder"}`),
	"clinic":       timelyProse + ld(`{"@type":["LocalBusiness","MedicalClinic"],"@id":"#o","name":"Alder"}`),
	"branch":       timelyProse + ld(`[{"@type":"Organization","@id":"#o","name":"Alder","url":"/"},{"@type":"Store","@id":"#b"}]`),
	"service":      timelyProse + ld(`[{"@type":"GovernmentService","@id":"#s"},{"@type":"WebPage","@id":"#p","datePublished":"2030-01-01"}]`),
	"product":      timelyProse + ld(`{"@type":"Product","@id":"#p","name":"Stool","brand":{"@type":"Organization","name":"Birch"}}`),
	"software":     timelyProse + ld(`{"@type":"WebApplication","@id":"#a","offers":{"@type":"AggregateOffer","@id":"#f"}}`),
	"concert":      timelyProse + ld(`{"@type":"MusicEvent","@id":"#e","startDate":"2026-11-07T19:00","performer":{"@type":"MusicGroup","name":"Birch"}}`),
	"article":      timelyProse + ld(`{"@type":"NewsArticle","@id":"#a","dateModified":"2020-01-01"}`),
	"unreal type":  timelyProse + ld(`{"@type":"SocialService","@id":"#s"}`),
}

func TestPastingAnExampleMeetsItsSignals(t *testing.T) {
	// What no example can supply: a charity's standing, and the page's own text.
	rest := map[string]string{"I3": ld(`{"@type":"Place","isAccessibleForFree":true}`), "R2": "<main><article><section>" + strings.Repeat("word ", 150)}
	for name, markup := range needyPages {
		t.Run(name, func(t *testing.T) {
			address := origin + "/about/team"
			if name == "nothing" {
				address = origin + "/"
			}
			before := auditPage(t, address, markup)
			checkResults(t, before)
			for _, c := range before.Criteria {
				switch {
				case c.ID == "I3" && name == "charity":
					passesWithExample(t, c.ID, address, markup, before)
				case c.ID != "R1":
					passesWithExample(t, c.ID, address, markup+rest[c.ID], before)
				}
			}
		})
	}
}

// ownersFacts has what an owner puts for a TODO where not any words will do, by
// what stands before it.
var ownersFacts = map[string]string{
	"sameAs": "https://register.example/alder", "href": "https://register.example/alder", "Sitemap": origin + "/sitemap.xml", "action": "/ask",
	"lang": "en", "hreflang": "es", "datePublished": "2020-01-01", "dateModified": "2030-01-01", "datetime": "2020-01-01", "price": "20",
	"WebPage": "ItemPage", "Organization": "OnlineStore", "Corporation": "OnlineStore", "NGO": "OnlineStore",
}

var todo = regexp.MustCompile(`(\w*)(\W*?)TODO: [^"<\n]*`)

func filledIn(example string) string {
	return todo.ReplaceAllStringFunc(example, func(text string) string {
		parts := todo.FindStringSubmatch(text)
		return parts[1] + parts[2] + cmp.Or(ownersFacts[parts[1]], "Accredited by the Guild")
	})
}

func passesWithExample(t *testing.T, id, address, markup string, before audit) {
	t.Helper()
	example := filledIn(before.results[idPrefix+id].Example)
	site, _ := newSite(t, address, fetch.Options{Fetcher: serve(t, address, example+markup)})
	index := slices.IndexFunc(criteria[:], func(c *criterion) bool { return c.id == id })
	if after := site.Run(context.Background(), Checks(Options{})[index]); after.Status != check.Pass {
		t.Errorf("%s: %s\nafter pasting\n%s", id, after.Message, example)
	}
}

func TestPastingTheAgentContract(t *testing.T) {
	robots, llms, _ := strings.Cut(filledIn(auditPage(t, "", "").results["MLI-R1"].Example), "<!-- In /llms.txt -->\n")
	after := auditPage(t, "", "", file("/robots.txt", "200\n\n"+robots), file("/llms.txt", "200\n\n"+llms))
	if after.score("R1") != highest {
		t.Error(after.results["MLI-R1"].Message)
	}
}

func TestExampleKeepsAClosedSiteClosed(t *testing.T) {
	example := auditPage(t, "", "", file("/robots.txt", "200\n\nUser-agent: *\nDisallow: /")).results["MLI-R1"].Example
	if !strings.Contains(example, "\nDisallow: /\n") {
		t.Errorf("the example is\n%s", example)
	}
}

func TestExamplesFitTheSite(t *testing.T) {
	a := auditPage(t, origin+"/contact", `<html lang="fr"><meta property="og:site_name" content="Aulne"><meta property="article:published_time" content="2025-03-01"><h1>Nous écrire<a href="#a">¶</a></h1>`+
		ld(`{"@type":"Event","performer":{"@type":"MusicGroup","name":"Birch"}}`))
	for id, want := range map[string][]string{
		"MLI-I1": {`"@type": "Organization"`, `"name": "Aulne"`, `"url": "https://site.example/"`},
		"MLI-S1": {`"ContactPage"`, `"position": 2, "name": "Nous écrire", "item": "https://site.example/contact"`},
		"MLI-C1": {`"datePublished": "2025-03-01"`, `"dateModified": "TODO:`},
	} {
		for _, part := range want {
			if example := a.results[id].Example; !strings.Contains(example, part) || strings.Contains(example, "Birch") {
				t.Errorf("%s: want %s, and not the performer, in\n%s", id, part, example)
			}
		}
	}
}

func TestExampleTakesAPriceOnlyWithItsName(t *testing.T) {
	const stool = "<h1>Oak stool</h1><p>19,90 €</p>"
	for markup, want := range map[string]string{stool: `"price": "19.9"`, stool + ld(`{"@type":"Service","name":"Delivery"}`): `"price": "TODO:`} {
		if example := auditPage(t, "", markup).results["MLI-C3"].Example; !strings.Contains(example, want) {
			t.Errorf("want %s in\n%s", want, example)
		}
	}
}

func TestExamplesAreSafeWhateverTheSiteHolds(t *testing.T) {
	for _, name := range []string{`</script><img src=x>`, `<!--<script>`, `"%s\`, "a\u2028\x01b", strings.Repeat("<", 5000)} {
		quoted, _ := json.Marshal(name)
		id, _ := json.Marshal(origin + "/#" + name[:min(len(name), 150)])
		text := html.EscapeString(name)
		for _, typ := range []string{"Store", "Service", "Product", "Event", "WebPage"} {
			markup := `<html lang="` + text + `"><title>` + text + `</title><meta name="description" content="` + text + `"><h2>` + text + "</h2>" +
				"<p>Offer ends Sunday " + text + "</p>" + timelyProse + ld(`{"@type":"`+typ+`","@id":`+string(id)+`,"name":`+string(quoted)+`}`)
			checkResults(t, auditPage(t, "", markup))
		}
	}
}

func FuzzPage(f *testing.F) {
	for _, markup := range needyPages {
		f.Add(markup)
	}
	f.Add(`<html lang=en><link rel=alternate hreflang=fr href=/fr><a href="//abet.org/">State bar</a><iframe src="//tally.so"></iframe><time datetime=PT1H>`)
	f.Fuzz(func(t *testing.T, markup string) {
		site, _ := newSite(t, origin, fetch.Options{Fetcher: corpusPage{ContentType: "text/html", body: markup}})
		checkResults(t, run(site, Options{}))
	})
}
