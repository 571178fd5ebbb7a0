package page

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

// fill repeats unit, with each "#" in it as a running number, up to size bytes.
func fill(unit string, size int) string {
	before, after, numbered := strings.Cut(unit, "#")
	if !numbered {
		return strings.Repeat(unit, size/len(unit))
	}
	var b strings.Builder
	b.Grow(size + len(unit) + 10)
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, "%s%d%s", before, i, after)
	}
	return b.String()
}

func numbered(unit string, n int) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(unit, "#", fmt.Sprint(i)))
	}
	return b.String()
}

// A hostile page is its start, then unit over and over, then its end.
type hostile struct{ name, start, unit, end string }

func (h hostile) body(size int) string { return h.start + fill(h.unit, size) + h.end }

func hostilePages() []hostile {
	return []hostile{
		{"tags", "", "<p>x", ""},
		{"nesting", "", "<div>", ""},
		{"names", "", "<x-#>", ""},
		{"links", "", "<a href>x", ""},
		{"links nested in cells", "", "<a href=/>x<table><td>", ""},
		{"links reopened", "<p><a href=/>", "x<p><svg><a href=/b>y</svg>", ""},
		{"headings nested", "", "<h1><b>x", ""},
		{"ids", "<label for=a></label>", "<br id=#>", ""},
		{"labels", "<form>", "<label for=a#><input id=a aria-labelledby='b c d'></label>", ""},
		{"code and struck text", "", "<code><s>x</s></code>y", ""},
		{"items nested", "<p itemscope>", "<span itemprop='a b c'>x", ""},
		{"templates", "", "<main class=a><div class=b# role=region style='left:-9999px;clip:rect(0,0)'></main>", ""},
		{"fields", "<form>", "<input>", ""},
		{"forms", "", "<form><input></form>", ""},
		{"metadata", "", "<meta name=A><link><script></script><time></time><iframe></iframe>", ""},
		{"labelled by many", "<form><input aria-labelledby='", "a# ", "'>"},
		{"attributes", "<p ", "a# ", ">"},
		{"attributes of a malformed tag", "<p / ", "a# ", ">"},
		{"malformed tags", "", "<p / a>", ""},
		{"malformed tags with many attributes", "", "<p / " + numbered("a# ", 9000) + "><p / a><p / a>", ""},
		{"body attributes", "<body " + numbered("a# ", 2000) + ">", "<body a>", ""},
		{"cloned attributes", "<p><b " + numbered("a# ", 500) + ">", "<p>x", ""},
		{"cloned elements", "<p>" + numbered("<b a=#>", 500), "<p>x", ""},
		{"distinct formatting", "", "<b a=#>", ""},
		{"equals with many attributes", "", "<b " + numbered("a# ", 500) + "z=#>", ""},
		{"stray end tags", strings.Repeat("<span>", 9000), "</q>", ""},
		{"stray end tags in SVG", "<svg>" + strings.Repeat("<g>", 9000), "</q>", ""},
		{"stray items", strings.Repeat("<span>", 9000), "<li></li></p>", ""},
		{"adoption", "", numbered("<b a=#>", 200) + strings.Repeat("<div>", 200) + strings.Repeat("</b>", 5000), ""},
		{"early form ends", "", "<form>" + strings.Repeat("<div>", 2000) + "</form>", ""},
		{"fences", "<table>", "<td><object>", ""},
		{"tables in paragraphs", "<!doctype html " + strings.Repeat("x", 200<<10) + ">", "<p><table></table>", ""},
		{"templates", "", "<template>", ""},
		{"inline edges", "", "1<b>2</b>", ""},
		{"lines", "", "x\n", ""},
		{"one word", "<h1><a href=/>", "x", ""},
		{"captions", "", "<h1><a href=/>" + strings.Repeat("x ", 500) + "</a></h1>", ""},
		{"white space", "", " ", ""},
		{"white space in a tag", "<p", " ", ">"},
		{"references", "", "&nGt;", ""},
		{"unknown references", "", "&a", ""},
		{"references in attributes", "", "<a href='" + strings.Repeat("&nGt;", 5000) + "'>", ""},
		{"NULs", "<p>", "\x00", ""},
		{"NULs in attributes", "", "<a href='" + strings.Repeat("\x00", 30000) + "'>", ""},
		{"bytes that triple", "<h1><a href=/>", "\x80", ""},
		{"bytes that triple in captions", "", "<h1><a href=/>" + strings.Repeat("\x80", 300) + "</a></h1>", ""},
		{"invalid UTF-8", "<meta charset=utf-8>", "\xff", ""},
		{"less-than signs", "", "<", ""},
		{"comment", "<!--", "->", ""},
		{"empty comments", "", "<!>", ""},
		{"bogus comment", "<?", "x", ""},
		{"script", "<script>", "</scrip<!--<script>", ""},
		{"script dashes", "<script><!--", "-", "<"},
		{"title", "<title>", "&amp; ", ""},
		{"plain text", "<plaintext>", "x <", ""},
		{"CDATA", "<svg><![CDATA[", "]>", ""},
		{"style", "<p style='", "/*;", "'>"},
		{"style comments", "", "<p style='" + strings.Repeat(strings.Repeat("/**/", 120)+";", 100) + "'>", ""},
		{"name", "<", "a", ">"},
		{"unquoted value", "<a href=", "a", ">"},
	}
}

func parse(tb testing.TB, body string) *Page {
	tb.Helper()
	p, err := Parse(tb.Context(), body, "", "https://site.example/")
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// A watch is a context that ends at its nth look, and notes the longest time
// between two looks.
type watch struct {
	context.Context
	looks, endAt int
	last         time.Time
	longest      time.Duration
}

func (w *watch) Err() error {
	now := time.Now()
	if w.looks++; !w.last.IsZero() {
		w.longest = max(w.longest, now.Sub(w.last))
	}
	if w.last = now; w.endAt > 0 && w.looks >= w.endAt {
		return context.Canceled
	}
	return nil
}

func TestDeepPagesAreReadWhole(t *testing.T) {
	if _, err := parse(t, strings.Repeat("<div>", 510)).Document(); err != nil {
		t.Errorf("510 nested divs: %v", err)
	}
	p := parse(t, numbered("<font color=c#>word ", 600)+"<h1>End</h1>")
	if p.Words() != 601 || p.Limit() != "" {
		t.Errorf("600 unclosed fonts: %d words and limit %q, want 601 and none", p.Words(), p.Limit())
	}
}

// catalogue returns an honest page with so many products of about 330 bytes.
func catalogue(products int) string {
	return `<!doctype html><html lang="en"><title>Catalogue</title><main><form action="/buy">` + numbered(`
<article class="card" id="item-#"><h2><a href="/items/#?from=list&amp;page=1">Oak table no. #</a></h2>
<p>Made to order in the workshop by the river, and oiled twice. <b>$29<sup>99</sup></b></p>
<label for="n#">How many</label> <input id="n#" name="n#" type="number"> <a href="/terms">Terms</a></article>`, products) +
		"<button>Buy</button></form></main>"
}

func BenchmarkParse(b *testing.B) {
	for _, products := range []int{300, 3_000, 30_000} {
		body := catalogue(products)
		b.Run(fmt.Sprintf("%dKB", len(body)/1000), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				parse(b, body)
			}
		})
	}
}

// BenchmarkHostile also reports the longest that a cancellation could have waited.
func BenchmarkHostile(b *testing.B) {
	for _, h := range hostilePages() {
		for _, size := range []int{1536 << 10, 15 << 20} {
			b.Run(fmt.Sprintf("%s/%dKiB", h.name, size>>10), func(b *testing.B) {
				body := h.body(size)
				b.SetBytes(int64(len(body)))
				b.ReportAllocs()
				var longest time.Duration
				for b.Loop() {
					w := &watch{Context: b.Context()}
					if _, err := Parse(w, body, "", ""); err != nil {
						b.Fatal(err)
					}
					longest = max(longest, w.longest)
				}
				b.ReportMetric(longest.Seconds()*1000, "deaf-ms")
			})
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(catalogue(2), "text/html; charset=utf-8")
	f.Add("\xff\xfe<\x00p\x00>\x00", "")
	f.Add("<table><a href=x><tr><b><td><svg><desc></b><template><col></table>\x82\xa0", "text/html;charset=sjis")
	f.Add("<b><i><p><form><math><mi></b></form><select><hr><frameset><![CDATA[x]]>", "")
	for _, h := range hostilePages() {
		if body := h.body(3 * len(h.unit)); len(body) < 200 {
			f.Add(body, "")
		}
	}
	f.Fuzz(func(t *testing.T, body, contentType string) {
		p, err := Parse(t.Context(), body, contentType, "https://site.example/")
		if err != nil {
			t.Fatal(err)
		}
		checkInvariants(t, p)
	})
}
