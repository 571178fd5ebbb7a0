package indexai_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/robots"
)

// watchMemory reports the most that the process holds from the system.
func watchMemory(b *testing.B) (stop func()) {
	debug.FreeOSMemory()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	done, peak := make(chan struct{}), make(chan uint64)
	go func() {
		for most := uint64(0); ; {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-time.After(5 * time.Millisecond):
			case <-done:
				peak <- most
				return
			}
		}
	}()
	return func() { close(done); b.ReportMetric(float64(<-peak)/(1<<20), "peak-MiB") }
}

// treeIndex is a valid graph of nodes that each have their own copy of text.
func treeIndex(nodes int, text string) string {
	chars, hash, _ := indexai.Measure([]byte(text))
	var b strings.Builder
	for i := range nodes {
		parent, children := "null", []string{}
		if i > 0 {
			parent = fmt.Sprintf(`"n%d"`, (i-1)/10)
		}
		for child := 10*i + 1; child <= min(10*i+10, nodes-1); child++ {
			children = append(children, fmt.Sprint("n", child))
		}
		fmt.Fprintf(&b, `,{"id":"n%d","type":"page","label":"Guide %[1]d","content":{"llm_summary":%q,"summary_method":"manual","llm_url":"/n%[1]d.md",`, i, summary)
		fmt.Fprintf(&b, `"content_chars":%d,"content_chars_mode":"exact","content_sha256":%q},"relations":{"parent":%s,"children":%s}}`, chars, hash, parent, marshal(children))
	}
	return indexHead + fmt.Sprintf(`"total_nodes":%d,"nodes":[%s]}`, nodes, b.String()[1:])
}

// BenchmarkLoopback validates a site over real sockets, with new connections each
// time. The server runs in the same process, so its cost is in the figures.
func BenchmarkLoopback(b *testing.B) {
	text := "# Mending\n\n" + strings.Repeat(summary+" Use a `lever`, not a café spoon.\n\n", 13)
	for _, nodes := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			s := newSite()
			noServer(s)
			documents := map[string]string{manifestPath: marshal(s.manifest), indexPath: treeIndex(nodes, text)}
			address, _ := loopback(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mediaType, body := "application/json", documents[r.URL.Path]
				if strings.HasSuffix(r.URL.Path, ".md") {
					mediaType, body = "text/markdown", text
				}
				if w.Header().Set("Content-Type", mediaType); body == "" {
					w.WriteHeader(http.StatusNotFound)
				}
				_, _ = io.WriteString(w, body)
			}))
			defer watchMemory(b)()
			b.ReportAllocs()
			for b.Loop() {
				fetcher := fetch.NewHTTP(fetch.HTTPOptions{Policy: fetch.Policy{AllowHosts: []string{strings.TrimPrefix(address, "http://")}}})
				report, err := indexai.Validate(b.Context(), address, indexai.Options{Fetcher: fetcher, Now: now})
				if _ = fetcher.Close(); err != nil || report.Level != indexai.Level2b || report.Endpoints.Measured != nodes {
					b.Fatal(err, encode(b, report))
				}
			}
		})
	}
}

func BenchmarkBytes(b *testing.B) {
	for _, nodes := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			files := indexai.Files{Index: [][]byte{[]byte(treeIndex(nodes, cleanText))}}
			b.SetBytes(int64(len(files.Index[0])))
			b.ReportAllocs()
			for b.Loop() {
				if report, err := indexai.ValidateBytes(b.Context(), files, indexai.Options{}); err != nil || report.Level != indexai.Level2b {
					b.Fatal(err, encode(b, report))
				}
			}
		})
	}
}

// BenchmarkNoManifest is what most sites add to an audit, its two requests aside.
func BenchmarkNoManifest(b *testing.B) {
	s := newSite()
	noManifest(s)
	s.files["/"].header.Del("Link")
	session, err := fetch.NewSession(b.Context(), origin, fetch.Options{Fetcher: s})
	if err != nil {
		b.Fatal(err)
	}
	defer session.Close()
	site := indexai.Site{Session: session, Page: &page.Page{}, Robots: &robots.File{}}
	b.ReportAllocs()
	for b.Loop() {
		if report, err := indexai.ValidateSite(b.Context(), site, indexai.Options{Now: now}); err != nil || report.Manifest != nil {
			b.Fatal(err, encode(b, report))
		}
	}
}

func hostileSites() map[string]func(*site) {
	const size = 32<<20 - 64<<10
	index := func(head, unit, tail string) func(*site) {
		return func(s *site) {
			s.withIndex(func(int) io.Reader {
				return repeat(indexHead+`"nodes":[{"id":"a","type":"page",`+head, unit, size, tail+"}]}")
			})
		}
	}
	texts := func(unit string) func(*site) {
		return func(s *site) {
			text := "a" + strings.Repeat(unit, (2<<20-1)/len(unit))
			for i := range s.flat(32) {
				s.files[fmt.Sprintf("/n%d.md", i)].body = text
			}
		}
	}
	generated := func(nodes func(i int) string) func(*site) {
		return func(s *site) {
			s.withIndex(func(int) io.Reader {
				i, node := 0, strings.NewReader(indexHead+`"nodes":[`+nodes(0))
				return io.MultiReader(readerFunc(func(p []byte) (int, error) {
					if node.Len() == 0 && i < 100_000-1 {
						i++
						node.Reset("," + nodes(i))
					}
					return node.Read(p)
				}), strings.NewReader("]}"))
			})
		}
	}
	return map[string]func(*site){
		"wrong-children": index(`"relations":{"children":[`, "0,", "0]}"),
		"dangling":       index(`"relations":{"children":[`, `"b",`, `"b"]}`),
		"members":        index("", `"":0,`, `"":0`),
		"escapes":        index(`"content":{"llm_summary":"\n`, `ignore \"it `, `"}`),
		"one-word":       index(`"content":{"llm_summary":"\n`, "eyJ-", `"}`),
		"leaks":          index(`"label":"`, "db.lan ", `"`),
		"spaces":         index("", " ", `"":0`),
		"pages": func(s *site) {
			s.withIndex(func(at int) io.Reader { return repeat(pageHead(at, 1), " ", 3000, `"nodes":[]}`) })
		},
		"ring": generated(func(i int) string {
			return fmt.Sprintf(`{"id":"%d","type":"page","content":{"llm_summary":"%s","llm_url":"/%[1]d.md"},"relations":{"parent":"%[3]d"}}`, i, summary+summary[:90], (i+1)%100_000)
		}),
		"marks":     texts("\u0301\u0323"),
		"backticks": texts("`a` "),
		"origins":   func(s *site) { s.manyOrigins(100, "User-agent: *\n"+strings.Repeat("Allow:/\n", 64_000)) },
	}
}

// BenchmarkHostile reports time and memory on the costliest sites that are known.
func BenchmarkHostile(b *testing.B) {
	for name, change := range hostileSites() {
		b.Run(name, func(b *testing.B) {
			s := newSite()
			change(s)
			defer watchMemory(b)()
			for b.Loop() {
				s.requests = nil
				s.validate(b)
			}
		})
	}
}

// BenchmarkCancel reports the longest wait after cancelling those sites part way.
func BenchmarkCancel(b *testing.B) {
	for name, change := range hostileSites() {
		b.Run(name, func(b *testing.B) {
			s := newSite()
			s.opts.Fetcher = s
			change(s)
			var longest time.Duration
			for b.Loop() {
				for after := 20 * time.Millisecond; after < time.Second; after *= 2 {
					ctx, cancel := context.WithCancel(b.Context())
					cancelled := make(chan time.Time, 1)
					timer := time.AfterFunc(after, func() { cancelled <- time.Now(); cancel() })
					if _, _ = indexai.Validate(ctx, origin, s.opts); !timer.Stop() {
						longest = max(longest, time.Since(<-cancelled))
					}
					cancel()
				}
			}
			b.ReportMetric(float64(longest.Microseconds())/1000, "longest-ms")
		})
	}
}
