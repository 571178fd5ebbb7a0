package robots

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/testing/corpus"
)

// rfcRuling names the rule of RFC 9309 by which a request is allowed where
// Google's matcher refuses it, or the other way round.
func rfcRuling(f *File, path string) string {
	if path == "/robots.txt" {
		return "/robots.txt is always allowed"
	}
	if utf8.RuneCountInString(path) != len(path) {
		return "a raw path is percent-encoded first"
	}
	for line := range f.Lines("allow") {
		if plain, _ := url.PathUnescape(line.Value); plain == path && plain != line.Value {
			return "an escaped letter is that letter"
		}
		if line.Value == path+"index.html" {
			return "index.html does not stand for its folder"
		}
	}
	return "none"
}

func TestConformance(t *testing.T) {
	type row struct {
		ID, URL, Type string
		Body          []byte `json:"robots_b64"`
		Agent         string `json:"user_agent"`
		Allowed       bool
	}
	got := map[string]int{}
	for _, r := range corpus.Rows[row](t, "robots/conformance.jsonl") {
		_, address, _ := strings.Cut(r.URL, "://")
		_, path, _ := strings.Cut(address, "/")
		f, outcome := Parse(string(r.Body)), "equal"
		if f.Allowed(r.Agent, "/"+path) != r.Allowed {
			outcome = rfcRuling(f, "/"+path)
			t.Logf("%s: %s", r.ID, outcome)
		}
		got[r.Type+": "+outcome]++
		compareWithLibrary(t, string(r.Body), "FooBot", "BarBot", "foo")
	}
	want := map[string]int{
		"STANDARD: equal":                                           371,
		"STANDARD: /robots.txt is always allowed":                   4,
		"STANDARD: a raw path is percent-encoded first":             2,
		"STANDARD: an escaped letter is that letter":                1,
		"GOOGLE_SPECIFIC: equal":                                    21,
		"GOOGLE_SPECIFIC: index.html does not stand for its folder": 1,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

type realFile struct {
	File    string
	Allowed map[string]bool `json:"root_allowed"`
}

func TestRealFiles(t *testing.T) {
	verdicts := 0
	for _, r := range corpus.Rows[realFile](t, "robots/real.jsonl") {
		body, agents := corpus.Text(t, "robots/"+r.File), slices.Sorted(maps.Keys(r.Allowed))
		f := Parse(body)
		for _, agent := range agents {
			if verdicts++; f.Allowed(agent, "/") != r.Allowed[agent] {
				t.Errorf("%s, %s: got %+v", r.File, agent, f.Decide(agent, "/"))
			}
		}
		compareWithLibrary(t, body, agents...)
		if found := f.Ambiguities(agents...); len(found) > 0 {
			t.Logf("%s: %d ambiguous, first at line %d: %s", r.File, len(found), found[0].Line.Number, found[0].Reason)
		}
	}
	if verdicts != 31*11 {
		t.Errorf("compared %d verdicts", verdicts)
	}
}
