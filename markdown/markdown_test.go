package markdown

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/readiness/readiness/page"
)

const testURL = "https://site.example/docs/page"

func extract(tb testing.TB, source string) *Content {
	return sample{URL: testURL, source: source}.extract(tb)
}

// Each file in testdata holds pairs of a page and its Markdown.
func TestPagesGiveTheirMarkdown(t *testing.T) {
	for _, name := range []string{"writing", "code", "choosing"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			source, want := archive.Files[i], archive.Files[i+1]
			t.Run(source.Name, func(t *testing.T) {
				// A line that ends in two spaces is written with a visible mark.
				got := strings.ReplaceAll(extract(t, string(source.Data)).Markdown(), "  \n", "↵\n")
				if diff := cmp.Diff(string(want.Data), got); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestTextHasNoMarkup(t *testing.T) {
	c := extract(t, `<title>Shop</title><h1>Oak *stool* <a href="#top">¶</a></h1><p>A <b>low</b> <a href="/s">stool</a> <img src=a.png alt=photo>
		<ul><li>1 &lt; 2</ul><pre>  x := 1</pre><table><tr><th>Size<th>Price<tr><td>S<td>$5</table>`)
	if got, want := c.Text(), "Oak *stool*\n\nA low stool\n\n1 < 2\n\n  x := 1\n\nSize\tPrice\nS\t$5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := c.Title(); got != "Oak *stool*" {
		t.Errorf("title %q", got)
	}
	if got := extract(t, "<title>Shop</title><p>Hello").Title(); got != "Shop" {
		t.Errorf("title without a heading %q", got)
	}
}

func TestAPageUnsafeToBuildGivesItsVisibleText(t *testing.T) {
	c := extract(t, "<p># one</p>"+strings.Repeat("<font>", 600)+"<p>two")
	if got := c.Markdown(); got != "\\# one\n\ntwo\n" || !strings.Contains(c.Limit(), "512") {
		t.Errorf("got %q with limit %q", got, c.Limit())
	}
}

func TestExtractStopsWithItsContext(t *testing.T) {
	p, _ := page.Parse(t.Context(), "<p>text", "", testURL)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Extract(ctx, p); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// hostile returns pages of about size bytes that try to multiply the work or the output.
func hostile(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	var attrs, bolds strings.Builder
	for i := range 500 {
		fmt.Fprintf(&attrs, " a%d", i)
		fmt.Fprintf(&bolds, "<b a=%d>", i)
	}
	return map[string]string{
		"deep":          fill("<div>"),
		"body tags":     "<body" + attrs.String() + ">" + fill("<body a>"),
		"cloned":        "<p><b" + attrs.String() + ">" + fill("<p>x"),
		"reopened":      "<p>" + bolds.String() + fill("<p>x"),
		"stray ends":    strings.Repeat("<span>", 500) + fill("</i>"),
		"indented":      strings.Repeat("<blockquote><ol start=99999999><li>", 150) + "<pre>" + fill("x\n"),
		"spans":         "<table><tr><th>a<th>b" + fill("<tr><td colspan=999 rowspan=999>x"),
		"long base":     `<base href="/` + strings.Repeat("a", 2000) + `/">` + fill("<a href=b>x</a> "),
		"long link":     `<a href="/` + strings.Repeat("a", 2000) + `">` + fill("<i>x</i><br>"),
		"marks":         fill("<b>a</b> <i>b</i> <code>`</code>"),
		"tabs":          fill("<i role=tab>x</i>") + fill("<p role=tabpanel>y"),
		"nested labels": strings.Repeat("<div class=gutter id=x><h2>a</h2>", 400) + fill("<i></i>"),
		"link lists":    fill("<div><a href=a>a</a><a href=b>b</a><a href=c>c</a></div>"),
		"formulas":      strings.Repeat("<math>", 400) + fill("<mi></mi>"),
		"spoken prices": fill("<p>" + strings.Repeat("<b class=sr-only>$1.5</b><b>$2</b>", 39)),
		"echoes":        fill("<div><p>" + strings.Repeat("long words ", 20) + "</div>"),
		"ticks":         "<pre>" + fill("`") + "</pre><code>" + fill("`"),
	}
}

func TestHostilePagesGiveBoundedOutput(t *testing.T) {
	const size = 64 << 10
	for name, source := range hostile(size) {
		if got := len(extract(t, source).Markdown()); got > spareBytes+40*size {
			t.Errorf("%s: %d bytes of Markdown", name, got)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, source := range hostile(1 << 20) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_ = extract(b, source).Markdown()
			}
		})
	}
}
