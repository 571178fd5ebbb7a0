package corpus

import (
	"cmp"
	"testing"
)

// A Page is a real web page.
type Page struct {
	File        string
	URL         string
	ContentType string `json:"content_type"`
	Body        string
}

// Pages returns the pages of the corpus's folders pages and content.
func Pages(tb testing.TB) (pages []Page) {
	tb.Helper()
	for _, list := range [...]struct{ folder, name string }{{"pages/", "expected.jsonl"}, {"content/", "expected.jsonl.gz"}} {
		for _, p := range Rows[Page](tb, list.folder+list.name) {
			p.File = list.folder + p.File
			p.ContentType, p.Body = cmp.Or(p.ContentType, "text/html; charset=utf-8"), Text(tb, p.File)
			pages = append(pages, p)
		}
	}
	return pages
}
