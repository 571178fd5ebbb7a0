package markdown

import (
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/net/html"

	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/page"
)

// A sample is a page of the Web Content Extraction Benchmark with its labelled content.
type sample struct {
	File, URL, Type string
	Want            string `json:"main_content"`
	source          string
	// heldOut marks every third page, which no rule may be tuned on.
	heldOut bool
}

func samples(tb testing.TB) []sample {
	all := corpus.Rows[sample](tb, "content/expected.jsonl.gz")
	for i := range all {
		all[i].source, all[i].heldOut = corpus.Text(tb, "content/"+all[i].File), i%3 == 2
	}
	return all
}

func (s sample) extract(tb testing.TB) *Content {
	p, err := page.Parse(tb.Context(), s.source, "text/html; charset=utf-8", s.URL)
	if err != nil {
		tb.Fatal(err)
	}
	c, err := Extract(tb.Context(), p)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' })
}

// wordF1 compares two texts as multisets of words.
func wordF1(got, want []string) float64 {
	if len(got)+len(want) == 0 {
		return 1
	}
	left, shared := map[string]int{}, 0
	for _, word := range want {
		left[word]++
	}
	for _, word := range got {
		if left[word] > 0 {
			left[word]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(got)+len(want))
}

var price = regexp.MustCompile(`[$€£¥₹]\s?\d[\d,.]*\d|[$€£¥₹]\s?\d|\d[\d,.]*\s?€`)

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

type mean struct{ sum, count float64 }

func (m mean) plus(v float64) mean { return mean{m.sum + v, m.count + 1} }

// BenchmarkAccuracy reports the mean word F1, and the share of the labelled prices of
// product and service pages that survive. "shown" counts those in the visible text.
func BenchmarkAccuracy(b *testing.B) {
	means := map[string]mean{}
	for _, s := range samples(b) {
		c := s.extract(b)
		text := c.Text()
		f1 := wordF1(wordsOf(text), wordsOf(s.Want))
		part := map[bool]string{true: "held-out", false: "tuned"}[s.heldOut]
		for _, name := range []string{"all", part, s.Type} {
			means["F1-"+name] = means["F1-"+name].plus(f1)
		}
		if s.Type != "product" && s.Type != "service" {
			continue
		}
		kept, shown := squeezed(text), squeezed(c.page.Text())
		for _, amount := range price.FindAllString(s.Want, -1) {
			survives := map[bool]float64{true: 1}[strings.Contains(kept, squeezed(amount))]
			means["prices"] = means["prices"].plus(survives)
			if strings.Contains(shown, squeezed(amount)) {
				means["prices-shown"] = means["prices-shown"].plus(survives)
			}
		}
	}
	for name, m := range means {
		b.ReportMetric(m.sum/m.count, name)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkConvert reports the time from bytes to Markdown, and its ratio to that of
// html.Parse on the same pages.
func BenchmarkConvert(b *testing.B) {
	all := samples(b)
	var ours, parse time.Duration
	for b.Loop() {
		for _, s := range all {
			start := time.Now()
			_ = s.extract(b).Markdown()
			middle := time.Now()
			_, _ = html.Parse(strings.NewReader(s.source)) // it refuses a page that is too deep
			ours, parse = ours+middle.Sub(start), parse+time.Since(middle)
		}
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N*len(all)), "ms/page")
	b.ReportMetric(float64(ours)/float64(parse), "x-html.Parse")
}
