package sitemap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

const oneEntry = "<urlset><url><loc>https://site.example/</loc></url>"

// shop is a sitemap of n pages.
func shop(n int) string {
	var b strings.Builder
	b.WriteString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n")
	for i := range n {
		fmt.Fprintf(&b, "  <url>\n    <loc>https://site.example/products/%d</loc>\n    <lastmod>2026-03-%02dT10:00:00+01:00</lastmod>\n  </url>\n", i, 1+i%28)
	}
	return b.String() + "</urlset>\n"
}

// endless repeats a text for ever, and counts what it gave.
type endless struct {
	block string
	given int
	each  func()
}

func repeat(unit string) *endless {
	return &endless{block: strings.Repeat(unit, 1+maxWindow/len(unit))}
}

func (e *endless) Read(buf []byte) (int, error) {
	if e.each != nil {
		e.each()
	}
	n := copy(buf, e.block[e.given%len(e.block):])
	e.given += n
	return n, nil
}

func after(head string, r io.Reader) io.Reader { return io.MultiReader(strings.NewReader(head), r) }

func TestEndlessInputInConstantMemory(t *testing.T) {
	const size, tooLarge = 512 << 10, "more than 524288 bytes"
	tests := []struct{ name, head, unit, limit string }{
		{"text", oneEntry, "a", tooLarge},
		{"loc", oneEntry + "<url><loc>", "a", tooLarge},
		{"references", oneEntry + "<url><lastmod>", "&amp;&#65;", tooLarge},
		{"attribute", oneEntry + "<url a='", "a", tooLarge},
		{"comment", oneEntry + "<!--", "a-", tooLarge},
		{"CDATA", oneEntry + "<url><loc><![CDATA[", "]", tooLarge},
		{"instruction", oneEntry + "<?a ", "?", tooLarge},
		{"space", oneEntry + "</urlset>", "\r\n", tooLarge},
		{"elements", oneEntry, "<a/>", tooLarge},
		{"line", "https://site.example/\nhttps://", "a", tooLarge},
		{"gzip members", pack(oneEntry), pack(""), tooLarge},
		{"gzip bomb", pack(oneEntry), pack(strings.Repeat(" ", 1<<20)), tooLarge},
		{"nested bomb", pack(pack(oneEntry)), pack(strings.Repeat(pack(""), 1<<10)), tooLarge},
		{"name", oneEntry + "<", "a", "a name longer than 256 bytes"},
		{"nesting", oneEntry, "<a>", "elements nested more than 100 deep"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r := after(tt.head, repeat(tt.unit))
			var sum Summary
			var err error
			used := allocated(func() { sum, err = Read(t.Context(), r, Options{MaxBytes: size}) })
			if err != nil || sum.Count != 1 || sum.Limit != tt.limit || used > 320<<10 {
				t.Errorf("got %+v and %v with %d KiB, want the limit %q", sum, err, used>>10, tt.limit)
			}
		})
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestDefaultLimits(t *testing.T) {
	for unit, want := range map[string]Summary{
		"a":                       {Kind: URLSet, Count: 1, Limit: "more than 52428800 bytes"},
		"<url><loc>a</loc></url>": {Kind: URLSet, Count: 50_000, Limit: "more than 50000 entries"},
	} {
		r := after(oneEntry, repeat(unit))
		used := allocated(func() {
			if got, err := Read(t.Context(), r, Options{}); err != nil || got != want {
				t.Errorf("got %+v and %v, want %+v", got, err, want)
			}
		})
		if used > 256<<10 {
			t.Errorf("%q: allocated %d KiB", unit, used>>10)
		}
	}
}

func TestCutAtAnyByteIsNoSyntaxError(t *testing.T) {
	const body = `<?xml version="1.0"?><!DOCTYPE urlset><urlset a="&amp;"><!-- c --><url><loc><![CDATA[a]]>&#98;</loc><b/></url><url><loc>c</loc></url></urlset>`
	for size := 1; size <= len(body); size++ {
		got := read(t, body, Options{MaxBytes: int64(size)})
		if got.Err != "" || (got.Limit == "") != (size == len(body)) || got.Count != strings.Count(body[:size], "</url>") {
			t.Errorf("cut after %q: %+v", body[:size], got)
		}
	}
}

func TestOtherLimits(t *testing.T) {
	long := "<url><loc>" + strings.Repeat("a", maxValue+1) + "</loc></url>"
	padded := "<url><loc>" + strings.Repeat(" ", 2*maxValue) + "a" + strings.Repeat(" ", 2*maxValue) + "</loc></url>"
	nested := func(n int) string {
		return oneEntry + strings.Repeat("<a>", n) + strings.Repeat("</a>", n) + "</urlset>"
	}
	tests := []struct {
		body  string
		count int
		limit string
	}{
		{shop(3), 3, ""},
		{shop(4), 3, "more than 3 entries"},
		{nested(maxDepth - 1), 1, ""},
		{nested(maxDepth), 1, "elements nested more than 100 deep"},
		{pack(pack(pack(shop(1)))), 1, ""},
		{pack(pack(pack(pack(shop(1))))), 0, "more than 3 layers of gzip"},
		{"<urlset>" + long + padded + "</urlset>", 1, "an address longer than 8192 bytes"},
	}
	for i, tt := range tests {
		if got := read(t, tt.body, Options{MaxEntries: 3}); got.Err != "" || got.Count != tt.count || got.Limit != tt.limit {
			t.Errorf("case %d: got %+v and %q, want %d and %q", i, got.Summary, got.Err, tt.count, tt.limit)
		}
	}
}

func TestStopsEarly(t *testing.T) {
	for _, head := range []string{"<!doctype html>", "<html>", "{", "Not found", oneEntry} {
		rest := repeat("a")
		sum, err := Read(t.Context(), after(head, rest), Options{Visit: func(Entry) bool { return false }})
		if err != nil || sum.Limit != "" || rest.given > 1024 {
			t.Errorf("%q: %+v and %v after %d more bytes", head, sum, err, rest.given)
		}
	}
}

func TestReaderErrorsPassThrough(t *testing.T) {
	for _, want := range []error{errors.New("reset"), io.ErrUnexpectedEOF} {
		for _, head := range []string{"", oneEntry + "<u", oneEntry + "</urlset>", pack(shop(9))[:60], "https://site.example/\nhttps://si"} {
			if _, err := Read(t.Context(), after(head, iotest.ErrReader(want)), Options{}); err != want { //nolint:errorlint // it must not be wrapped
				t.Errorf("%q: got %v, want %v", head, err, want)
			}
		}
	}
	if _, err := Read(t.Context(), stalled{}, Options{}); !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("a reader that gives nothing: %v", err)
	}
}

type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }

func TestCancellation(t *testing.T) {
	for head, unit := range map[string]string{oneEntry + "<!--": "a", pack(oneEntry): pack("")} {
		ctx, cancel := context.WithCancel(t.Context())
		rest := repeat(unit)
		rest.each = cancel
		sum, err := Read(ctx, after(head, rest), Options{})
		if !errors.Is(err, context.Canceled) || sum.Count != 1 || rest.given > maxWindow {
			t.Errorf("%+v and %v after %d more bytes", sum, err, rest.given)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	run := func(name, body string) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				if sum, err := Read(b.Context(), strings.NewReader(body), Options{}); err != nil || sum.Count == 0 {
					b.Fatal(sum, err)
				}
			}
		})
	}
	for _, n := range []int{7, 70, 5000, 50_000} {
		run(fmt.Sprint("urls=", n), shop(n))
	}
	run("gzip/urls=50000", pack(shop(50_000)))
	for _, mib := range []int{5, 50} {
		run(fmt.Sprintf("comment=%dMiB", mib), oneEntry+"<!--"+strings.Repeat("a", mib<<20)+"--></urlset>")
	}
}
