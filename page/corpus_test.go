package page_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/page"
)

// A sample is a real page and what Chromium read in it.
type sample struct {
	File        string `json:"file"`
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	Title       string `json:"title"`
	Description string `json:"meta_description"`
	Canonical   string `json:"canonical"`
	Lang        string `json:"lang"`
	H1s         int    `json:"h1_count"`
	Forms       int    `json:"form_count"`
	Blocks      int    `json:"jsonld_blocks"`
	Words       int    `json:"words"`
	body        string
}

func samples(tb testing.TB) []sample {
	all := corpus.Rows[sample](tb, "pages/expected.jsonl")
	for i := range all {
		all[i].body = corpus.Text(tb, "pages/"+all[i].File)
	}
	return all
}

func (s sample) parse(tb testing.TB) *page.Page {
	p, err := page.Parse(tb.Context(), s.body, s.ContentType, s.URL)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func collapsed(s string) string { return strings.Join(strings.Fields(s), " ") }

// differences lists where we knowingly read a page otherwise than Chromium.
var differences = map[string]string{
	"article-qq.com.html.gz title":       garbledByBoth,
	"article-qq.com.html.gz description": garbledByBoth,
	"shell-hando.tw.html.gz title":       garbledByChromium,
	"shell-hando.tw.html.gz description": garbledByChromium,
}

const (
	garbledByBoth     = "UTF-8 declared as GB2312: where Chromium has private-use characters, x/text has U+FFFD"
	garbledByChromium = "UTF-8 declared after byte 1024: we read it as UTF-8, Chromium as Windows-1252"
)

func TestCorpusFacts(t *testing.T) {
	for _, s := range samples(t) {
		p := s.parse(t)
		title, _ := p.Title()
		description, _ := p.Meta("description")
		canonical, blocks := "", 0
		for r := range p.Relations() {
			if r.Has("canonical") {
				canonical = r.Href
				break
			}
		}
		for script := range p.Scripts() {
			if script.Type == "application/ld+json" {
				blocks++
			}
		}
		_, treeErr := p.Document()
		for _, fact := range []struct {
			name      string
			got, want any
		}{
			{"title", title.Value, collapsed(s.Title)},
			{"description", description.Content, s.Description},
			{"canonical", canonical, s.Canonical},
			{"language", p.Lang(), strings.TrimSpace(s.Lang)},
			{"h1 count", p.Count("h1"), s.H1s},
			{"form count", len(slices.Collect(p.Forms())), s.Forms},
			{"JSON-LD blocks", blocks, s.Blocks},
			{"limit", p.Limit(), ""},
			{"tree", treeErr, nil},
		} {
			switch reason, known := differences[s.File+" "+fact.name]; {
			case known && fact.got == fact.want:
				t.Errorf("%s: %s no longer differs", s.File, fact.name)
			case known:
				t.Logf("%s: %s differs: %s", s.File, fact.name, reason)
			case fact.got != fact.want:
				t.Errorf("%s: %s is %#v, want %#v", s.File, fact.name, fact.got, fact.want)
			}
		}
	}
}

func TestCorpusWords(t *testing.T) {
	band := func(words int) int { return min(words/50, 1) + min(words/150, 1) }
	all := samples(t)
	near, sameBand := 0, 0
	for _, s := range all {
		got := s.parse(t).Words()
		if math.Abs(float64(got-s.Words)) <= 0.15*float64(s.Words) {
			near++
		} else {
			t.Logf("%s: %d words, Chromium has %d", s.File, got, s.Words)
		}
		if band(got) == band(s.Words) {
			sameBand++
		} else {
			t.Logf("%s: %d words are in another band than %d", s.File, got, s.Words)
		}
	}
	t.Logf("of %d pages, %d are within 15%% and %d in the same band", len(all), near, sameBand)
	if near < 72 || sameBand < 78 {
		t.Error("want at least 72 and 78")
	}
}

// BenchmarkCorpus reads every page once an operation. Compare its two results.
func BenchmarkCorpus(b *testing.B) {
	all := samples(b)
	each := func(read func(sample)) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, s := range all {
					read(s)
				}
			}
		}
	}
	b.Run("page.Parse", each(func(s sample) { s.parse(b) }))
	b.Run("html.Parse", each(func(s sample) {
		if _, err := html.Parse(strings.NewReader(s.body)); err != nil {
			b.Fatal(err)
		}
	}))
}
