package sniff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/testing/corpus"
)

var documents = []string{
	"<!doctype html><p># Not a heading\n\n# Nor this",
	"\uFEFF \r\n<!DOCTYPE HTML PUBLIC \"-//W3C//DTD HTML 4.01//EN\">",
	"\xff\xfe<\x00h\x00t\x00m\x00l\x00>\x00",
	"\xfe\xff\x00<\x00b\x00o\x00d\x00y\x00>",
	"<!-- built today -->\n<HTML lang=en>",
	`<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">`,
	"<title>Not found</title>\n\nSorry",
	`<meta http-equiv="refresh" content="0;url=/">`,
	`<div id=root></div><script>a[0](1)` + "\n\n# x</script>",
	"<app-root></app-root>",
	"<script>location='/'</script>",
	"<h1>Not Found</h1>\n<p>No such page.</p>\n",
	"<h1>404</h1>Page not found",
	"<div>\n\n  Loading\n\n</div>",
	"<br />\n<b>Warning</b>: no such file<br />\n<!doctype html><html>",
	"Warning: no such file in index.php\n<!DOCTYPE html><html></html>\n",
	"<!--" + strings.Repeat("licence ", 10_000) + "--><html>",
	"<div data-page='" + strings.Repeat("x", 100_000) + "'></div>",
}

var others = []string{
	"",
	"# Alder\n\n> Oak tables\n\n<html> is a tag",
	"# Pages\n\n<!doctype html><html></html>",
	"Start a page like this:\n\n```html\n<!doctype html><html></html>",
	"User-agent: *\nDisallow: /\n<!doctype html><html></html>",
	`{"html":"<!doctype html>"}`,
	"<p align=center><img src=logo.png></p>\n\n# Alder\n",
	"<p align=center><img src=logo.png>\n# Alder\n",
	"<h1>Alder</h1>\r\n\r\nWe make tables.\r\n",
	"<h1>Alder</h1>\n- [Docs](/docs)",
	"<div align=center>\n\n# Alder\n\n</div>",
	"<!-- generated -->\n# Alder",
	"<!-- generated -->\nUser-agent: *",
	"<!-- only a comment -->",
	"<SYSTEM>This is the documentation.</SYSTEM>",
	"<https://site.example/>",
	"<3 tables",
	`<?xml version="1.0"?><urlset><url><loc>https://site.example/</loc></url></urlset>`,
	"<rss><channel><title>News</title></channel></rss>",
	"<!DOCTYPE svg><svg></svg>",
	"<svg><title>Logo</title></svg>",
}

func TestIsHTML(t *testing.T) {
	for _, body := range documents {
		if !IsHTML(body) {
			t.Errorf("%.80q is HTML", body)
		}
	}
	for _, body := range others {
		if IsHTML(body) {
			t.Errorf("%.80q is not HTML", body)
		}
	}
}

func TestCorpusPagesAreHTML(t *testing.T) {
	for _, row := range corpus.Rows[struct{ File string }](t, "pages/expected.jsonl") {
		if body := corpus.Text(t, "pages/"+row.File); !IsHTML(body) || !IsText(body) {
			t.Errorf("%s: HTML %v, text %v", row.File, IsHTML(body), IsText(body))
		}
	}
}

func TestIsText(t *testing.T) {
	for body, want := range map[string]bool{
		"":                                 true,
		"# Alder\r\n\tOak\f\x1a":           true,
		"caf\xe9":                          true,
		"\xff\xfe#\x00 \x00A\x00":          true,
		strings.Repeat("x", 200) + "\b":    true,
		"\x89PNG\r\n\x1a\n\x00\x00\x00":    false,
		"\x1f\x8b\x08\x08abc":              false,
		"%PDF-1.7\n":                       false,
		"\xff\xd8\xff\xe0\x00\x10JFIF":     false,
		"\xff\xfe\x00\x00\x01\x00\x02\x00": false,
	} {
		if IsText(body) != want {
			t.Errorf("IsText(%q) is %v", body, !want)
		}
	}
}

func FuzzSniff(f *testing.F) {
	for _, body := range append(documents[:len(documents):len(documents)], others...) {
		f.Add(body[:min(len(body), 200)])
	}
	f.Fuzz(func(t *testing.T, body string) {
		IsText(body)
		if IsHTML(body) && !strings.Contains(body, "<") {
			t.Errorf("%q has no tag", body)
		}
	})
}

func BenchmarkIsHTML(b *testing.B) {
	for _, n := range []int{200, 2_000} {
		body := strings.Repeat("<p>A fragment</p>\n", n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				IsHTML(body)
			}
		})
	}
}
