package legibility

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/corpus"
)

// A corpusPage is a Fetcher that serves one real page at its own address.
type corpusPage struct {
	File        string `json:"file"`
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	body        string
}

func (p corpusPage) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	if req.URL.String() != req.Root.String() {
		return &fetch.Response{Status: http.StatusNotFound}, nil
	}
	return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {p.ContentType}}, Body: io.NopCloser(strings.NewReader(p.body))}, nil
}

func corpusPages(tb testing.TB) []corpusPage {
	pages := corpus.Rows[corpusPage](tb, "pages/expected.jsonl")
	for i, p := range pages {
		pages[i].URL, pages[i].body = cmp.Or(p.URL, origin), corpus.Text(tb, "pages/"+p.File)
	}
	return pages
}

// Real pages give whole messages, and examples that use the vocabulary rightly.
func TestCorpus(t *testing.T) {
	for _, p := range corpusPages(t) {
		site, _ := newSite(t, p.URL, fetch.Options{Fetcher: p})
		t.Run(p.File, func(t *testing.T) { checkResults(t, run(site, Options{})) })
	}
}

// BenchmarkCorpus reports the cost of the twelve checks and their summary as a
// share of html.Parse, once what an audit's other checks also need is there. Each
// page counts with its best time, which a busy machine disturbs least.
func BenchmarkCorpus(b *testing.B) {
	pages, ctx := corpusPages(b), context.Background()
	ours, parse := make([]time.Duration, len(pages)), make([]time.Duration, len(pages))
	timed := func(best *time.Duration, work func()) {
		start := time.Now()
		work()
		if took := time.Since(start); *best == 0 || took < *best {
			*best = took
		}
	}
	for b.Loop() {
		for i, p := range pages {
			site, session := newSite(b, p.URL, fetch.Options{Fetcher: p})
			sitedata.Organization(ctx, site)
			sitedata.Prices(ctx, site)
			sitedata.Links(ctx, site)
			site.Sitemaps(ctx)
			site.File(ctx, "/llms.txt")
			timed(&ours[i], func() { run(site, Options{}) })
			session.Close()
			timed(&parse[i], func() { _, _ = html.Parse(strings.NewReader(p.body)) })
		}
	}
	var oursSum, parseSum time.Duration
	for i := range pages {
		oursSum, parseSum = oursSum+ours[i], parseSum+parse[i]
	}
	b.ReportMetric(float64(oursSum)/float64(parseSum), "of-html.Parse")
	b.ReportMetric(float64(oursSum.Microseconds())/float64(len(pages)), "µs/page")
}
