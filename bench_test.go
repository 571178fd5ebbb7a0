package readiness_test

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/internal/testing/cputime"
	"github.com/readiness/readiness/internal/testing/testsite"
	"github.com/readiness/readiness/readinesstest"
)

// A realPage is a page of the corpus, served from memory as the homepage of a site
// that also has a robots.txt and a sitemap.
type realPage struct {
	File, URL, ContentType string
	body, uri              string
}

func realPages(tb testing.TB) []*realPage {
	tb.Helper()
	var pages []*realPage
	for _, p := range corpus.Rows[corpus.Page](tb, "pages/expected.jsonl") {
		p.Body = corpus.Text(tb, "pages/"+p.File)
		pages = append(pages, newRealPage(tb, p))
	}
	return pages
}

func newRealPage(tb testing.TB, p corpus.Page) *realPage {
	tb.Helper()
	address, err := url.Parse(cmp.Or(p.URL, "https://site.example/"))
	if err != nil {
		tb.Fatal(err)
	}
	address.Scheme = "https"
	return &realPage{p.File, address.String(), p.ContentType, p.Body, address.RequestURI()}
}

func (p *realPage) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	mediaType, body := p.ContentType, p.body
	switch req.URL.RequestURI() {
	case p.uri:
	case "/robots.txt":
		mediaType, body = "text/plain", "User-agent: *\nDisallow: /cart\nSitemap: /sitemap.xml\n"
	case "/sitemap.xml":
		mediaType, body = "application/xml", "<urlset><url><loc>https://site.example/</loc><lastmod>2026-09-01</lastmod></url></urlset>"
	default:
		return &fetch.Response{Status: http.StatusNotFound}, nil
	}
	return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {mediaType}}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

// A cost adds up the processor time and the bytes of some work.
type cost struct {
	time  time.Duration
	bytes uint64
}

func (c *cost) add(work func()) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	began := cputime.Used()
	work()
	c.time += cputime.Used() - began
	runtime.ReadMemStats(&after)
	c.bytes += after.TotalAlloc - before.TotalAlloc
}

// BenchmarkAuditAgainstParse sets a whole default audit of each corpus page against
// html.Parse of that page alone, by turns. Run it with -cpu 1.
func BenchmarkAuditAgainstParse(b *testing.B) {
	pages := realPages(b)
	var audit, parse cost
	for b.Loop() {
		audit.add(func() {
			for _, p := range pages {
				mustAudit(b, p.URL, readiness.Options{Fetcher: p, Now: readinesstest.Now()})
			}
		})
		parse.add(func() {
			for _, p := range pages {
				if _, err := html.Parse(strings.NewReader(p.body)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.ReportMetric(float64(audit.time)/float64(parse.time), "time/parse")
	b.ReportMetric(float64(audit.bytes)/float64(parse.bytes), "bytes/parse")
	b.ReportMetric(audit.time.Seconds()*1000/float64(b.N*len(pages)), "ms/audit")
}

// BenchmarkAuditCorpus is the audit's side alone, for profiles.
func BenchmarkAuditCorpus(b *testing.B) {
	pages := realPages(b)
	b.ReportAllocs()
	for b.Loop() {
		for _, p := range pages {
			mustAudit(b, p.URL, readiness.Options{Fetcher: p, Now: readinesstest.Now()})
		}
	}
}

// BenchmarkAuditLatency audits the demo shop over new TLS connections on loopback,
// with a delay added to each reply.
func BenchmarkAuditLatency(b *testing.B) {
	const delay = 50 * time.Millisecond
	for name, http2 := range map[string]bool{"HTTP1": false, "HTTP2": true} {
		b.Run(name, func(b *testing.B) {
			var requests atomic.Int64
			site := testsite.Serve(demoSite())
			server := testsite.Start(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				time.Sleep(delay)
				site.ServeHTTP(w, r)
			}), http2, "ropewalk.example")
			for b.Loop() {
				guarded := fetch.NewHTTP(server.Options())
				mustAudit(b, demoURL, readiness.Options{Fetcher: guarded})
				_ = guarded.Close()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(delay)/float64(b.N), "round-trips")
			b.ReportMetric(float64(requests.Load())/float64(b.N), "requests")
		})
	}
}
