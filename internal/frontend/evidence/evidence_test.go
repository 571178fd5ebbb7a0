package evidence

import (
	"testing"

	"github.com/readiness/readiness/check"
)

func TestLine(t *testing.T) {
	for e, want := range map[check.Evidence]string{
		{}:                   "",
		{Note: "and 3 more"}: "and 3 more",
		{URL: "https://site.example/", Header: "Link"}:                                         "homepage header Link",
		{URL: "https://site.example/a.json", Pointer: "/name", Note: "is empty"}:               "/a.json at /name: is empty",
		{URL: "https://site.example/robots.txt", Line: 4, Excerpt: "Disallow: /", Note: "all"}: "/robots.txt line 4: Disallow: / (all)",
		{URL: "https://site.example.other.example/a"}:                                          "https://site.example.other.example/a",
	} {
		if got := Line(e, "https://site.example"); got != want {
			t.Errorf("Line(%+v) = %q, want %q", e, got, want)
		}
	}
}

func TestBest(t *testing.T) {
	list := []check.Evidence{{Note: "first"}, {Note: "second"}, {Line: 3}, {Excerpt: "last"}}
	for n, want := range []check.Evidence{{}, list[0], list[0], list[2], list[2]} {
		if got := Best(list[:n]); got != want {
			t.Errorf("of %d: got %+v", n, got)
		}
	}
}

func TestAStoredNoteOfAMissingPageIsKnownInEachReleasesWords(t *testing.T) {
	for _, start := range []string{"no real homepage, so an empty page was judged: ", "no real page came, so an empty one was judged: "} {
		if instead, ok := NoHomepage([]check.Evidence{{Note: start + "answered 503"}}); !ok || instead != "answered 503" {
			t.Errorf("%q gave %q, %v", start, instead, ok)
		}
	}
}
