package llmstxt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const fileURL = "https://site.example/docs/llms.txt"

const sample = `# Café Example

> Coffee beans,
> by post.

Start at [the shop](/shop).
- Agent-Manifest: /.well-known/index-ai.json

### Small print

## Docs
What to read first.

- [Guide](guide.md): How to order
- [API](https://api.example/v1)

## Optional
`

func TestParse(t *testing.T) {
	want := File{
		Title: "Café Example", TitleLine: 1, HasSummary: true,
		Manifest: Link{Name: "Agent-Manifest", URL: "https://site.example/.well-known/index-ai.json", Ref: "/.well-known/index-ai.json", Line: 7},
		Sections: 2,
		Links: []Link{
			{Name: "the shop", URL: "https://site.example/shop", Ref: "/shop", Line: 6},
			{"Guide", "https://site.example/docs/guide.md", "guide.md", 14},
			{"API", "https://api.example/v1", "https://api.example/v1", 15},
		},
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	legacy, _ := charmap.Windows1252.NewEncoder().String(sample)
	for name, body := range map[string]string{
		"clean": sample, "BOM": "\uFEFF" + sample, "UTF-16": wide, "Windows-1252": legacy,
		"NBSP":   strings.NewReplacer("# ", "#\u00a0", "- ", "-\u00a0", "é E", "é\u00a0E", "by ", "by\u00a0").Replace(sample),
		"CRLF":   strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":     strings.ReplaceAll(sample, "\n", "\r"),
		"padded": strings.ReplaceAll(sample, "\n", " \n\t"),
	} {
		if want.Problems = nil; body == wide || body == legacy {
			want.Problems = []Problem{{0, "the file is not UTF-8; save it as UTF-8"}}
		}
		if want.Title = "Café Example"; body == legacy {
			want.Title = "Caf\uFFFD Example"
		}
		if diff := cmp.Diff(want, Parse(t.Context(), body, fileURL)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTitle(t *testing.T) {
	for body, want := range map[string]string{
		"# A":                              "A",
		"\n#\tC# ##":                       "C#",
		"A\n===\n":                         "A",
		"---\ntitle: B\n# c\n---\n# A":     "A",
		"<!--\n# B\n-->\n# A":              "A",
		"````sh\n# B\n```\n````\n# A\n# C": "A",
		"#A\n## B":                         "",
	} {
		if got := Parse(t.Context(), body, fileURL); got.Title != want || (len(got.Problems) == 0) != (want != "" && !strings.HasSuffix(body, "# C")) {
			t.Errorf("%q: got %+v, want %q", body, got, want)
		}
	}
}

func TestItems(t *testing.T) {
	const site = "https://site.example"
	for item, want := range map[string][]Link{
		"* [a](/a) - notes":                   {{Name: "a", URL: site + "/a"}},
		"12. **[a](/a)**: notes":              {{Name: "a", URL: site + "/a"}},
		"- [a [1]](/a_(b))":                   {{Name: "a [1]", URL: site + "/a_(b)"}},
		`- [a](/a\)b "title")`:                {{Name: "a", URL: site + "/a)b"}},
		"- [a](</a b>)":                       {{Name: "a", URL: site + "/a%20b"}},
		"- [a](../a): or [b](/b)":             {{Name: "a", URL: site + "/a"}, {Name: "b", URL: site + "/b"}},
		"- [![i](/i.png)](/a)":                {{Name: "![i](/i.png)", URL: site + "/a"}},
		"- [`a[0]`](/a)":                      {{Name: "`a[0]`", URL: site + "/a"}},
		"- Docs: https://site.example/a, too": {{Name: "Docs", URL: site + "/a"}},
		"- `[a](/a)` \\[b](/b) ![c](/c)":      nil,
		"- [a](/a":                            nil,
		"~~~\n- [a](/a)\n~~~":                 nil,
	} {
		got := Parse(t.Context(), "# T\n## S\n"+item, fileURL).Links
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Link{}, "Ref", "Line")); diff != "" {
			t.Errorf("%q (-want +got):\n%s", item, diff)
		}
	}
}

func TestBaseURL(t *testing.T) {
	got := Parse(t.Context(), "# T\n[a](a.md)\n\n**Base URL:** <https://cdn.example/v2/>\n## S\n- [b](/b.md)\n- agent-manifest: [it](m.json)", fileURL)
	urls := []string{got.Links[0].URL, got.Links[1].URL, got.Manifest.URL}
	if want := []string{"https://cdn.example/v2/a.md", "https://cdn.example/b.md", "https://site.example/docs/m.json"}; !slices.Equal(urls, want) {
		t.Errorf("got %q, want %q", urls, want)
	}
}

func TestProblems(t *testing.T) {
	tests := []struct {
		body   string
		line   int
		reason string
	}{
		{"Welcome\n\n# T", 1, "before the title"},
		{"# T\n# U", 2, "second title"},
		{"# T\n#", 2, "empty"},
		{"# T\n##Docs", 2, "a space must follow"},
		{"# T\n- free text\n## S\n- plain", 4, "not of the form"},
		{"# T\n## S\n- [a]()", 3, "no address"},
		{"# T\n## S\n- [a](http://[)", 3, "not a valid URL"},
		{"# T\nBase URL: /docs/", 2, "not an absolute"},
		{"# T\n```\n## S\n\n", 2, "never closed"},
		{"# T\n<!--\n## S", 2, "never closed"},
	}
	for _, tt := range tests {
		got := Parse(t.Context(), tt.body, fileURL).Problems
		if len(got) != 1 || got[0].Line != tt.line || !strings.Contains(got[0].Reason, tt.reason) {
			t.Errorf("%q: got %+v, want %q on line %d", tt.body, got, tt.reason, tt.line)
		}
	}
}

func TestHostileFiles(t *testing.T) {
	tests := []struct{ head, unit, limit string }{
		{"- ](", "[", ""},
		{"- ", "[a](", ""},
		{"- ](", "`", ""},
		{"- ", "http", ""},
		{"", "> a\n", ""},
		{"## S\n", "- a\n", ""},
		{"", "## a\n", ""},
		{"", "[](a)", "more than 20000 links"},
		{"Base URL: https://site.example/" + strings.Repeat("a", 7000) + "/\n", "[](a)", "base URL"},
	}
	for _, tt := range tests {
		got := Parse(t.Context(), "# T\n"+tt.head+strings.Repeat(tt.unit, 256<<10/len(tt.unit)), fileURL)
		if got.Title != "T" || !strings.Contains(got.Limit, tt.limit) || (got.Limit == "") != (tt.limit == "") ||
			len(got.Problems) > maxProblems {
			t.Errorf("%q: limit %q, %d problems", tt.unit, got.Limit, len(got.Problems))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("---\na: b\n---\nT\n==\nBase URL: https://a.example/\n```\n```\n1. [![a](b)](<c> \"d\") http://e")
	f.Add("https://site.example/a/b.md")
	f.Fuzz(func(t *testing.T, body string) {
		got, last := Parse(t.Context(), body, fileURL), 1
		for _, link := range got.Links {
			if link.Line < last || link.URL == "" && len(got.Problems) == 0 {
				t.Errorf("bad link %+v after line %d", link, last)
			}
			last = link.Line
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{30, 300} {
		body := sample + strings.Repeat("- [A guide](https://site.example/docs/guide.md): What it covers\n", n)
		b.Run(fmt.Sprint("links=", n), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				Parse(b.Context(), body, fileURL)
			}
		})
	}
}
