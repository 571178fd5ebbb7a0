package legibility

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
)

// hostilePages repeat n times what the checks loop over or join.
func hostilePages(n int) map[string]string {
	many := func(unit string) string { return strings.Repeat(unit, n) }
	long := many("abcdefghij")
	return map[string]string{
		"links":      many(`<a href="https://site.example:81/">Accredited state bar</a>`),
		"labels":     `<a href="https://` + many("a.") + `example/">A</a><iframe src="https://` + many("a.") + `example/"></iframe>`,
		"frames":     many(`<iframe src="https://b.example/"></iframe>`),
		"alternates": `<base href="/` + long + `">` + many(`<link rel="alternate" hreflang="?" href="a">`),
		"base":       `<base href="/` + long + `">` + many(`<a href="a">Accredited</a>`),
		"headings":   many(`<h1>A</h1><h6>A</h6>`),
		"times":      many(`<time datetime="soon"></time>`),
		"prose":      many("<p>Mon 1 May 9-"),
		"dates":      ld(`{"datePublished":[` + many(`"2026-05-10",`) + `1],"dateModified":[` + many(`"2020-01-01",`) + `1]}`),
		"profiles":   ld(`{"@type":"NGO","name":"` + long + `","sameAs":[` + many(`"https://site.example/",`) + `1]}`),
		"crumbs":     ld(`[{"@id":"#i","position":1,"name":"` + long + `"},` + many(`{"@type":"BreadcrumbList","itemListElement":[{"@id":"#i"},{"@id":"#i"}]},`) + `{}]`),
		"contacts":   ld(`[{"@id":"#c","availableLanguage":"` + long + `"},` + many(`{"@type":"Store","owns":{"@id":"#c"}},`) + `{}]`),
	}
}

func TestHostilePagesGiveSmallReports(t *testing.T) {
	for name, markup := range hostilePages(400) {
		t.Run(name, func(t *testing.T) {
			a := auditPage(t, "", markup)
			checkResults(t, a)
			if text, _ := json.Marshal([]any{a.Summary, a.results}); len(text) > 40_000 {
				t.Errorf("the summary and results take %d bytes", len(text))
			}
		})
	}
}

// BenchmarkHostile leaves out parsing. Ten times the size should cost ten times as much.
func BenchmarkHostile(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(hostilePages(0))) {
		for _, n := range []int{2000, 20_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				site, _ := newSite(b, origin, fetch.Options{Fetcher: serve(b, origin+"/", hostilePages(n)[name])})
				run(site, Options{})
				for b.Loop() {
					for _, c := range criteria {
						c.assess(b.Context(), site, new(assessment))
					}
				}
			})
		}
	}
}

func TestSplicedPagesBreakNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var markup string
		for range 6 {
			piece := signalTests[random.IntN(len(signalTests))].markup
			from := random.IntN(len(piece))
			markup += piece[:from] + piece[min(from+random.IntN(2)*random.IntN(12), len(piece)):]
		}
		if checkResults(t, auditPage(t, "", markup)); t.Failed() {
			t.Fatal(markup)
		}
	}
}
