package robots

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"
)

func TestAmbiguities(t *testing.T) {
	const all, agent = "User-agent: *\n", "Claude-User"
	tests := []struct {
		name, body string
		line       int // 0: the readers agree
		reason     string
	}{
		{"plain block", all + "Disallow: /", 0, ""},
		{"wildcards elsewhere", all + "Disallow: /*?q=\nDisallow: /*.pdf$", 0, ""},
		{"root only", all + "Disallow: /\nAllow: /$", 0, ""},
		{"web page", "<html>\nAllow cookies\n", 0, ""},
		{"tie", all + "Disallow: /\nDisallow: /x\nAllow: /", 2, "rank this rule first"},
		{"final star", all + "Allow: /\nDisallow: /*", 3, "rank this rule below"},
		{"bare star", all + "Disallow: *", 2, "do not read this rule"},
		{"no slash", all + "Disallow: /x\nDisallow: $", 3, "read this rule as covering"},
		{"space in path", all + "Disallow: / tmp", 2, "first space"},
		{"prefix", all + "Allow: /\nUser-agent: Claude\nDisallow: /", 3, "starts with"},
		{"version", "# ai\nUser-agent: Claude-User/1.0\nDisallow: /", 2, "pass over"},
		{"empty group", all + "Disallow: /\nUser-agent: Claude-User", 3, "pass over"},
		{"space before colon", all + "Disallow : /", 2, "do not apply"},
		{"delay among names", "User-agent: Claude-User\nCrawl-delay: 5\n\nUser-agent: b\nDisallow: /", 2, "end the group"},
		{"two records on a line", "User-agent: * Disallow /", 1, "more than one record"},
		{"UTF-16", "\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /\n", ""), "\x00") + "\x00", 2, "UTF-16"},
		{"stray rule", "# hi\r\nDisallow: /tmp\r\n" + all, 2, "reject the whole file"},
		{"stray delay", "Crawl-delay: 1\n" + all, 1, "reject the whole file"},
		{"delay with a unit", all + "Allow: /\nCrawl-delay: 10s", 3, "plain number"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := Parse(tt.body).Ambiguities(agent)
			if tt.line == 0 && len(got) > 0 || tt.line > 0 && (len(got) != 1 || got[0].Line.Number != tt.line || !strings.Contains(got[0].Reason, tt.reason)) {
				t.Errorf("got %+v, want line %d and %q", got, tt.line, tt.reason)
			}
			compareWithLibrary(t, tt.body, agent)
		})
	}
}

// compareWithLibrary holds Ambiguities to what the library makes of the whole file.
func compareWithLibrary(t *testing.T, body string, agents ...string) {
	t.Helper()
	f := Parse(body)
	var want, got []string
	if data, err := robotstxt.FromString(body); err != nil {
		want = []string{""}
	} else {
		want = slices.DeleteFunc(slices.Clone(agents), func(agent string) bool {
			return data.TestAgent("/", agent) == f.Allowed(agent, "/")
		})
	}
	if !f.Recognized() {
		want = nil
	}
	for _, a := range f.Ambiguities(agents...) {
		if got = append(got, a.Agent); a.Line.Number == 0 {
			t.Errorf("no line for %+v in %q", a, body)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("ambiguous for %q, want %q, in %q", got, want, body)
	}
}

func TestAmbiguitiesOnGeneratedFiles(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 5000 {
		body := pick("", "User-agent: *\n", "User-agent: ab\n", "\uFEFFUser-agent: a\n")
		for range r.IntN(8) {
			colon := pick(": ", ": ", ": ", ": ", ":", " : ", " ")
			body += pick(
				pick("User-agent", "useragent")+colon+pick("*", "a", "AB", "ab-c", "ab/1", "z", ""),
				pick("Allow", "Disallow")+colon+randomText(r, "//*$x", 3),
				pick("Allow", "Disallow")+colon+"/",
				pick("Crawl-delay"+colon+pick("1", "1", "1", "", "x"), "# c", "Sitemap: http://s", ""),
			) + pick("\n", "\n", "\n", "\r\n", "\r", " # c\n", "#c\n", " ")
		}
		compareWithLibrary(t, body, "a", "ab", "ab-c", "q")
	}
}

func FuzzAmbiguities(f *testing.F) {
	f.Add("User-agent: a\nCrawl-delay: 1\nUser-agent: *\nDisallow: /\nAllow: /*$ # c\n")
	f.Add("Sitemap: /s\rDisallow: # c\r\n")
	f.Fuzz(func(t *testing.T, body string) {
		// Past the documented bounds the comparison is partial.
		lower := strings.ToLower(body)
		if strings.Count(lower, "allow") > maxDigestRules || strings.Count(body, "*")+strings.Count(body, "$") >= maxDigestValue {
			t.Skip()
		}
		compareWithLibrary(t, body, "a", "ab", "Claude-User")
	})
}
