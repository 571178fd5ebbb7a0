package robots

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"
)

func TestDecide(t *testing.T) {
	const all = "User-agent: *\n"
	tests := []struct {
		name, body, agent, path string
		allowed                 bool
		rule, group             int
	}{
		{"empty file", "", "a", "/", true, 0, 0},
		{"no group applies", "User-agent: b\nDisallow: /", "a", "/", true, 0, 0},
		{"any case", "USER-AGENT: gptbot\nDISALLOW: /", "GPTBot", "/", false, 2, 1},
		{"whole tokens", "User-agent: Claude\nUser-agent: Claude-User-2\nDisallow: /", "Claude-User", "/", true, 0, 0},
		{"version is cut", "User-agent: GPTBot/1.4\nDisallow: /", "GPTBot", "/", false, 2, 1},
		{"Kelvin sign is no k", "User-agent: k\nDisallow: /", "\u212a", "/", true, 0, 0},
		{"star is not added", all + "Disallow: /\nUser-agent: a\nDisallow: /x", "a", "/", true, 0, 3},
		{"empty group allows", all + "Disallow: /\nUser-agent: a", "a", "/", true, 0, 3},
		{"star glued to a name", "User-agent: *bot\nDisallow: /", "bot", "/", true, 0, 0},
		{"nameless line ends a group", "User-agent: a\nDisallow: /x\nUser-agent:\nDisallow: /", "a", "/", true, 0, 1},
		{"groups merge", "User-agent: a\nAllow: /x\nUser-agent: b\nAllow: /\nUser-agent: a\nDisallow: /", "a", "/", false, 6, 5},
		{"other records end no group", "User-agent: a\n\nSitemap: /s\nCrawl-delay: 1\nUser-agent: b\nDisallow: /", "a", "/", false, 6, 1},
		{"empty rule ends the names", "User-agent: a\nDisallow:\nUser-agent: b\nDisallow: /", "a", "/", true, 0, 1},
		{"stray rule", "Disallow: /\n" + all, "a", "/", true, 0, 2},
		{"longest wins", all + "Disallow: /a/b\nAllow: /a", "a", "/a/b/c", false, 2, 1},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a\nDisallow: /a", "a", "/a", true, 3, 1},
		{"paths keep their case", all + "Disallow: /A", "a", "/a", true, 0, 1},
		{"query", all + "Disallow: /*?q=", "a", "/s?q=1", false, 2, 1},
		{"fragment", all + "Disallow: /a$", "a", "/a#top", false, 2, 1},
		{"empty path is the root", all + "Disallow: /$", "a", "", false, 2, 1},
		{"anchor", all + "Disallow: /*.pdf$", "a", "/a.pdf.html", true, 0, 1},
		{"anchor after a false start", all + "Disallow: /*.pdf$", "a", "/a.pdf/b.pdf", false, 2, 1},
		{"literals do not overlap", all + "Disallow: /*ab*ba$", "a", "/aba", true, 0, 1},
		{"bare star", all + "Disallow: *", "a", "/", false, 2, 1},
		{"inner dollar is literal", all + "Disallow: /a$b", "a", "/a$b", false, 2, 1},
		{"escaped star is literal", all + "Disallow: /a%2Ab", "a", "/a*b", false, 2, 1},
		{"escaped star is no wildcard", all + "Disallow: /a%2Ab", "a", "/axb", true, 0, 1},
		{"escaped dollar is literal", all + "Disallow: /a%24", "a", "/a$b", false, 2, 1},
		{"raw rule, escaped path", all + "Disallow: /é", "a", "/%c3%a9", false, 2, 1},
		{"escaped rule, raw path", all + "Disallow: /%C3%A9", "a", "/é", false, 2, 1},
		{"unreserved escapes", all + "Disallow: /%7Ejo", "a", "/~%6Ao", false, 2, 1},
		{"escaped slash is no slash", all + "Disallow: /a%2Fb", "a", "/a/b", true, 0, 1},
		{"stray percent", all + "Disallow: /100%", "a", "/100%25", false, 2, 1},
		{"space", all + "Disallow: /a b", "a", "/a%20b", false, 2, 1},
		{"comment", all + "Disallow: /#all", "a", "/", false, 2, 1},
		{"the file itself", all + "Disallow: /", "a", "/robots.txt", true, 0, 1},
	}
	padding := "\n" + strings.Repeat("Sitemap: /s\n", scanLimit+1)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for _, body := range []string{tt.body, tt.body + padding} { // scanned, then indexed
				d := Parse(body).Decide(tt.agent, tt.path)
				if d.Allowed != tt.allowed || d.Rule.Number != tt.rule || d.Group.Number != tt.group {
					t.Errorf("got %+v, want %t by line %d under line %d", d, tt.allowed, tt.rule, tt.group)
				}
			}
		})
	}
}

func TestNilAndZeroFile(t *testing.T) {
	for _, f := range []*File{nil, {}} {
		_, named := f.Names("a")
		if !f.Allowed("a", "/x") || named || f.Recognized() || f.Ambiguities("a") != nil {
			t.Errorf("%v is not empty", f)
		}
		for line := range f.Lines("sitemap") {
			t.Errorf("line %v", line)
		}
		for problem := range f.Problems() {
			t.Errorf("problem %v", problem)
		}
	}
}

func randomText(r *rand.Rand, alphabet string, limit int) string {
	text := make([]byte, r.IntN(limit+1))
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func TestMatchesAgreesWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		pattern := randomText(r, "ab/*", 7) + randomText(r, "$", 1)
		re := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*"))
		for range 20 {
			if path := randomText(r, "ab/", 8); matches(pattern, path) != re.MatchString(path) {
				t.Fatalf("matches(%q, %q) = %t", pattern, path, matches(pattern, path))
			}
		}
	}
}

func TestIndexAgreesWithScan(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	keys := []string{"Allow: /", "Disallow: /", "Disallow: *", "Allow: /", "Disallow: /"}
	for range 200 {
		var body strings.Builder
		for range 120 {
			if r.IntN(5) == 0 {
				fmt.Fprintln(&body, "User-agent:", randomText(r, "aAb*", 1))
			} else {
				fmt.Fprintln(&body, keys[r.IntN(len(keys))]+randomText(r, "aab/*", 8)+randomText(r, "$", 1))
			}
		}
		f := Parse(body.String())
		for range 50 {
			agent, path := randomText(r, "aBc", 1), "/"+randomText(r, "aab/", 12)
			if got, want := f.lookUp(agent, path).choice, f.scan(agent, path).choice; got != want {
				t.Fatalf("%q on %q: the index gives %+v, a scan %+v, in\n%s", agent, path, got.rule, want.rule, &body)
			}
		}
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	f := Parse(shopFile(200))
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			if path := fmt.Sprintf("/private-%d/x", 2*i); f.Allowed("Googlebot", path) {
				t.Errorf("%s is allowed", path)
			}
		})
	}
	wg.Wait()
}
