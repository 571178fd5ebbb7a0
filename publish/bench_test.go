package publish_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

var longPage = html("Oak", "") + strings.Repeat("<p>Oak takes oil <b>slowly</b>, so give each coat a whole day.</p>", 290)

func fixed(contentType string) http.Handler {
	body := []byte(longPage)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/oak" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(body)
	})
}

// BenchmarkPassThrough asks a server on loopback for 19 KB from memory, in turn without
// and with the middleware, and compares the median times of the two. A page gains two
// headers, so it is also compared with a server that sends those by itself.
func BenchmarkPassThrough(b *testing.B) {
	for name, contentType := range map[string]string{"page": "text/html", "page-beside-its-headers": "text/html", "other": "application/json"} {
		b.Run(name, func(b *testing.B) {
			bare := fixed(contentType)
			handlers := map[string]http.Handler{"bare": bare, "with": live(b, bare)}
			if name == "page-beside-its-headers" {
				reply := ask(handlers["with"], "GET /oak")
				vary, link := []string{headerOf(reply, "Vary")}, []string{headerOf(reply, "Link")}
				handlers["bare"] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					w.Header()["Vary"], w.Header()["Link"] = vary, link
					bare.ServeHTTP(w, r)
				})
			}
			// One connection serves both, so that nothing else differs.
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handlers[r.Host].ServeHTTP(w, r) }))
			defer server.Close()
			request := must(http.NewRequestWithContext(b.Context(), http.MethodGet, server.URL+"/oak", nil))(b)
			request.Header.Set("Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")
			times := map[string][]time.Duration{}
			for b.Loop() {
				for host := range handlers {
					request.Host = host
					start := time.Now()
					resp, err := server.Client().Do(request)
					if err != nil {
						b.Fatal(err)
					}
					_, _ = io.Copy(io.Discard, resp.Body)
					_ = resp.Body.Close()
					times[host] = append(times[host], time.Since(start))
				}
			}
			median := func(host string) float64 {
				slices.Sort(times[host])
				return float64(times[host][len(times[host])/2])
			}
			b.ReportMetric(median("bare"), "bare-ns")
			b.ReportMetric(median("with")-median("bare"), "added-ns")
			b.ReportMetric(100*(median("with")/median("bare")-1), "added-%")
		})
	}
}

// BenchmarkMarkdownReply answers for a page of 19 KB from the cache, and with a cookie,
// which has it converted each time.
func BenchmarkMarkdownReply(b *testing.B) {
	for name, header := range map[string]string{"cached": "User-Agent: a", "converted": "Cookie: a=b"} {
		b.Run(name, func(b *testing.B) {
			h := live(b, fixed("text/html"))
			for b.Loop() {
				if reply := ask(h, "GET /oak", wantsMarkdown, header); !strings.Contains(reply, "# Oak") {
					b.Fatal(reply)
				}
			}
		})
	}
}
