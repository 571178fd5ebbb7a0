package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/cputime"
	"github.com/readiness/readiness/internal/testing/testsite"
)

// BenchmarkCommand runs the built program against the demo shop on loopback, with a
// delay added to each reply, and gives its wall time and its highest resident size.
func BenchmarkCommand(b *testing.B) {
	program := buildProgram(b)
	const public = "http://ropewalk.example"
	site := testsite.Serve(fetch.FS(public, os.DirFS("../../examples/site")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(50 * time.Millisecond)
		r.Host = strings.TrimPrefix(public, "http://")
		site.ServeHTTP(w, r)
	}))
	defer server.Close()

	var peakKiB int
	for b.Loop() {
		// The gate makes the exit code say that the shop was really read.
		command := exec.CommandContext(b.Context(), program, "audit", server.URL, "--base-url", "https://ropewalk.example", "--min-level", "1")
		peakKiB = max(peakKiB, runForPeak(b, command))
	}
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
}

// BenchmarkWholeSite runs the built program on a generated site on loopback. The server
// is in this process, so the CPU and the memory are the audit's alone.
func BenchmarkWholeSite(b *testing.B) {
	const inFlight = 16
	program := buildProgram(b)
	for _, size := range []struct {
		pages int
		delay time.Duration
	}{{1000, 0}, {2000, 0}, {20_000, 0}, {1000, 50 * time.Millisecond}} {
		b.Run(fmt.Sprintf("pages=%d/delay=%s", size.pages, size.delay), func(b *testing.B) {
			shop := testsite.Shop(size.pages)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(size.delay)
				shop.ServeHTTP(w, r)
			}))
			defer server.Close()
			var peakKiB int
			var cpu time.Duration
			for b.Loop() {
				// The gate fails unless every page was read and found sound.
				command := exec.CommandContext(b.Context(), program, "audit", server.URL, "--pages", "all", "--fail-on", "SIT,FCT-03")
				peakKiB = max(peakKiB, runForPeak(b, command))
				cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			}
			perPage := cpu / time.Duration(b.N*size.pages)
			b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
			b.ReportMetric(float64(perPage.Microseconds()), "cpu-µs/page")
			b.ReportMetric(float64(perPage)/float64(parseCPU(b, shop)), "cpu/parse")
			if size.delay > 0 {
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(size.delay*time.Duration(size.pages)/inFlight), "time/floor")
			}
		})
	}
}

// parseCPU returns what html.Parse takes for one of the shop's pages, its garbage included.
func parseCPU(b *testing.B, shop testsite.Shop) time.Duration {
	pages := make([]string, 1000)
	for i := range pages {
		pages[i] = shop.Page("http://127.0.0.1", i)
	}
	before := cputime.Used()
	for _, page := range pages {
		if _, err := html.Parse(strings.NewReader(page)); err != nil {
			b.Fatal(err)
		}
	}
	return (cputime.Used() - before) / time.Duration(len(pages))
}

func buildProgram(b *testing.B) string {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("peak memory is read from Linux's /proc")
	}
	program := filepath.Join(b.TempDir(), "readiness")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return program
}

// BenchmarkGenerate runs the built program on 1,000 pages of 19 KB on loopback, into an
// empty folder. The audits before and after are included.
func BenchmarkGenerate(b *testing.B) {
	program, server := buildProgram(b), httptest.NewServer(manual(1000))
	defer server.Close()
	var peakKiB int
	var cpu time.Duration
	for b.Loop() {
		out := b.TempDir()
		command := exec.CommandContext(b.Context(), program, "generate", server.URL, "--out", out, "--training", "no", "--updated", "2026-01-01")
		peakKiB = max(peakKiB, runForPeak(b, command))
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		if written, _ := filepath.Glob(out + "/*/*.md"); len(written) != 1000 {
			b.Fatalf("%d pages were written", len(written))
		}
	}
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
}

// manual serves so many pages of 19 KB, each with a menu, prose, code and a table, and a sitemap.
func manual(pages int) http.Handler {
	address := func(i int) string { return fmt.Sprintf("/part-%d/page-%d", i%20, i) }
	words := strings.Fields("the of a server reads each request and writes its reply before any client can ask again with other headers")
	random := rand.New(rand.NewPCG(1, 2))
	mux, sitemap := http.NewServeMux(), `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	for i := -1; i < pages; i++ {
		var page bytes.Buffer
		fmt.Fprintf(&page, `<!doctype html><html lang="en"><meta charset="utf-8"><title>Page %d</title><nav><ul>`, i)
		for near := range 40 {
			fmt.Fprintf(&page, `<li class="menu-item"><a href="%s">Page %d</a></li>`, address((i+1+near)%pages), near)
		}
		fmt.Fprintf(&page, "</ul></nav><main><h1>Page %d</h1>", i)
		for part := 0; page.Len() < 18_500; part++ {
			fmt.Fprintf(&page, "<h2>Part %d</h2><p>", part)
			for range 150 {
				page.WriteString(words[random.IntN(len(words))] + " ")
			}
			fmt.Fprintf(&page, `<a href="%s">and <b>more</b></a>.</p><pre><code class="language-go"><span class="k">return</span> %d</code></pre>`, address(part), part)
			page.WriteString("<table><tr><th>Name</th><th>Value</th></tr><tr><td>size</td><td>12</td></tr></table>")
		}
		page.WriteString("</main><footer>All rights reserved</footer>")
		pattern := "/{$}"
		if i >= 0 {
			pattern, sitemap = address(i), sitemap+"<url><loc>http://HOST"+address(i)+"</loc></url>"
		}
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page.Bytes()) })
	}
	mux.HandleFunc("/sitemap.xml", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, strings.ReplaceAll(sitemap, "HOST", r.Host)+"</urlset>")
	})
	return mux
}

// runForPeak returns the last high-water mark, in KiB, that the process shows before
// it ends. getrusage would count this process's own peak too.
func runForPeak(b *testing.B, command *exec.Cmd) (peakKiB int) {
	var complaints bytes.Buffer
	command.Stdout, command.Stderr = io.Discard, &complaints
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	for ; ; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		_, mark, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			break
		}
		if _, err := fmt.Sscan(mark, &peakKiB); err != nil {
			b.Fatal(err)
		}
	}
	if err := command.Wait(); err != nil {
		b.Fatalf("%v: %s", err, &complaints)
	}
	return peakKiB
}
