package linkheader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const base = "https://site.example/shop/?p=1"

func TestParse(t *testing.T) {
	link := func(ref, rel string) Link { return Link{URL: "https://site.example" + ref, Ref: ref, Rel: rel} }
	tests := []struct {
		name, lines string
		want        []Link
	}{
		{"lines and lists", "</a>; rel=x, </b>;rel=y\n</c>", []Link{link("/a", "x"), link("/b", "y"), link("/c", "")}},
		{"separators in the target", "</a,b;c>; rel=x", []Link{link("/a,b;c", "x")}},
		{"separators in quotes", `</a>; title="1, </b>; rel=y"; rel="x"`, []Link{link("/a", "x")}},
		{"escapes", `</a>; title="\"; rel=y, \\"; rel="\x"`, []Link{link("/a", "x")}},
		{"no value", "</a>; crossorigin; rel=x; nopush, </b>", []Link{link("/a", "x"), link("/b", "")}},
		{"first rel counts", "</a>; rel=x; rel=y, </b>; rel; rel=y", []Link{link("/a", "x"), link("/b", "")}},
		{"case and space", ` < /a > ; REL = "X Y" ,, `, []Link{link("/a", "x y")}},
		{"single quotes", "</a>; rel='x'", []Link{link("/a", "x")}},
		{"missing semicolon", `</a> rel="x"`, []Link{link("/a", "x")}},
		{"open quote", `</a>; rel="x`, []Link{link("/a", "x")}},
		{"not links", `/a; rel=x; title=", </b>", </c>; rel=y, </d`, []Link{link("/c", "y")}},
		{"anchored elsewhere", `</a>; anchor="/other", </b>; anchor="#part", </c>; anchor="https://other.example/shop/?p=1"`, nil},
		{"anchored here", `</a>; anchor="", </b>; anchor="HTTPS://Site.example:443/shop/?p=1"`, []Link{link("/a", ""), link("/b", "")}},
		{"relative", `<a.md>; type="Text/Markdown; charset=utf-8"; hreflang=de-AT`, []Link{{URL: "https://site.example/shop/a.md", Ref: "a.md", Type: "text/markdown", HrefLang: "de-AT"}}},
		{"empty target", "<>; rel=x", []Link{{URL: base, Rel: "x"}}},
		{"bad target", "<http://[>; rel=x", []Link{{Ref: "http://[", Rel: "x"}}},
	}
	for _, tt := range tests {
		if diff := cmp.Diff(tt.want, Parse(strings.Split(tt.lines, "\n"), base)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestHas(t *testing.T) {
	link := Link{Rel: "alternate\tapi-catalog"}
	if !link.Has("API-Catalog") || !link.Has("alternate") || link.Has("api") || link.Has("") {
		t.Error("Has does not match whole words in any case")
	}
}

func TestHostileHeaders(t *testing.T) {
	for _, unit := range []string{";", ",", `\`, `="`, `a="\"`, "<"} {
		if got := Parse([]string{"</a>; rel=x; " + strings.Repeat(unit, 256<<10)}, base); len(got) != 1 || !got[0].Has("x") {
			t.Errorf("%q: got %d links", unit, len(got))
		}
	}
	// Each of these links would hold a copy of the base.
	total := 0
	for _, link := range Parse([]string{strings.Repeat("<>,", 80_000)}, base+strings.Repeat("a", 7000)) {
		total += len(link.URL)
	}
	if total == 0 || total > 16<<20 {
		t.Errorf("the links hold %d bytes", total)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`</a,b>; rel="x y"; title="\"", <c>; anchor=#d`, `a"b\`)
	f.Fuzz(func(t *testing.T, line, title string) {
		if got := Parse([]string{line}, base); len(got) > strings.Count(line, "<") {
			t.Errorf("%d links", len(got))
		}
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(title)
		if got := Parse([]string{`</a>; title="` + quoted + `"; rel=x`}, base); len(got) != 1 || got[0].Rel != "x" {
			t.Errorf("the title leaked: %+v", got)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{4, 40} {
		lines := []string{strings.Repeat(`</assets/app.css>; rel="preload"; as=style, `, n)}
		b.Run(fmt.Sprint("links=", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(lines, base)
			}
		})
	}
}
