package render_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/render"
)

// resultLine is a report as a batch writes it, for another host and with a client's name.
func resultLine(tb testing.TB, r *readiness.Report, host, client string) string {
	tb.Helper()
	copied := *r
	copied.URL = "https://" + host + "/"
	line, err := json.Marshal(struct {
		*readiness.Report
		Columns map[string]string `json:"columns"`
	}{&copied, map[string]string{"client": client}})
	if err != nil {
		tb.Fatal(err)
	}
	return string(line) + "\n"
}

func failureLine(host string) string {
	return `{"url":"` + host + `","line":2,"error":"did not answer","columns":{"client":"007"}}` + "\n"
}

func portfolioOf(t *testing.T, lines string, format render.Format) string {
	t.Helper()
	var b strings.Builder
	if err := render.Portfolio(&b, strings.NewReader(lines), format, render.Options{}); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func threeClients(t *testing.T) string {
	t.Helper()
	return resultLine(t, replay(t, "instant/site-perfect-100"), "a.example", "Zed") + resultLine(t, emptyShell(t, readiness.Options{}), "b.example", "Abe") +
		resultLine(t, replay(t, "instant/site-typical-hotel"), "c.example", "Moe")
}

func TestPortfolioSetsOutagesApart(t *testing.T) {
	// The last line for a site counts, as after a resumed batch.
	lines := failureLine("a.example") + threeClients(t) + failureLine("d.example") + resultLine(t, replay(t, "instant/dsc-01-maintenance-503"), "e.example", "Eve")
	for _, format := range prose {
		text := portfolioOf(t, lines, format)
		inOrder(t, text, "5 sites", "Commonest failures", "b.example", "Abe", "c.example", "a.example", "Zed", "Outages", "d.example", "did not answer", "e.example", "answered 503")
	}
	inOrder(t, portfolioOf(t, lines, render.Text), "3 scored, 2 with an outage", "highest 100")
	inOrder(t, portfolioOf(t, lines, render.CSV), "url,client,overall,level,", "https://a.example/,Zed,100,2,", "d.example,007,,,,,,did not answer", "https://e.example/,Eve,,,,,,")
}

func TestPortfolioOfFilesAsPeopleSaveThem(t *testing.T) {
	lines := threeClients(t)
	want := portfolioOf(t, lines, render.CSV)
	for _, saved := range []string{"\ufeff" + strings.ReplaceAll(lines, "\n", "\r\n\r\n"), strings.TrimSpace(lines)} {
		if got := portfolioOf(t, saved, render.CSV); got != want {
			t.Errorf("got\n%s", got)
		}
	}
	inOrder(t, portfolioOf(t, lines[:len(lines)-50], render.Text), "2 sites", "Cut short")
	for input, want := range map[string]string{
		"": "no results", lines + "oops\n" + lines: "result 4", lines + `{"log":{}}`: "neither a report", lines + `{"schema_version":2}`: "upgrade",
	} {
		if err := render.Portfolio(io.Discard, strings.NewReader(input), render.HTML, verbose); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := render.Portfolio(io.Discard, strings.NewReader(lines), render.SARIF, verbose); !errors.Is(err, readiness.ErrOptions) {
		t.Errorf("as SARIF: %v", err)
	}
}

func TestAStoredBatchStillOpens(t *testing.T) {
	lines, err := os.ReadFile("../testdata/compat/batch-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	inOrder(t, portfolioOf(t, string(lines), render.HTML), "2 sites", "ropewalk.example", "Ropewalk", "FCT-03", "which shows £65. In / (1).", "Outages", "is not a URL", "007")
}

func TestPortfolioTextStaysText(t *testing.T) {
	for _, text := range []string{strings.Join(payloads, " "), "=1+1", "javascript:alert(1)"} {
		failure, err := json.Marshal(map[string]any{"url": text, "error": text, "columns": map[string]string{text: text}})
		if err != nil {
			t.Fatal(err)
		}
		lines := resultLine(t, hostileReport(text, 1, false), text, text) + string(failure)
		for _, format := range []render.Format{render.Text, render.Markdown, render.CSV} {
			holdInert(t, format, portfolioOf(t, lines, format))
		}
		page := portfolioOf(t, lines, render.HTML)
		// Only the page's own controls and script are taken out.
		start, end := strings.LastIndex(page, "<script>"), strings.LastIndex(page, "</script>")
		page = strings.NewReplacer("<button>", "", `<button id="more" hidden>`, "", "</button>", "", `<input id="filter"`, "<span").Replace(page[:start] + page[end:])
		holdInert(t, render.HTML, page)
	}
}

func TestPortfolioDiff(t *testing.T) {
	perfect, hotel, down := replay(t, "instant/site-perfect-100"), replay(t, "instant/site-typical-hotel"), replay(t, "instant/dsc-01-maintenance-503")
	var before, after string
	for host, sides := range map[string][2]*readiness.Report{"fell": {perfect, hotel}, "rose": {hotel, perfect}, "held": {hotel, hotel}, "down": {perfect, down}} {
		before += resultLine(t, sides[0], host+".example", "Abe")
		after += resultLine(t, sides[1], host+".example", "Abe")
	}
	before += resultLine(t, hotel, "left.example", "Abe") + failureLine("back.example")
	after += resultLine(t, hotel, "joined.example", "Abe") + resultLine(t, hotel, "back.example", "Abe")
	for _, format := range diffFormats {
		var b strings.Builder
		worse, err := render.PortfolioDiff(&b, strings.NewReader(before), strings.NewReader(after), format, render.Options{})
		if worse != 1 || err != nil {
			t.Errorf("%d worse, %v", worse, err)
		}
		inOrder(t, b.String(), "fell.example", "Abe", "100", "rose.example", "back.example", "did not answer", "down.example", "answered 503", "joined.example", "left.example")
		lacks(t, b.String(), "held.example")
	}
}

func TestAPortfolioOfWholeSites(t *testing.T) {
	site := func(edit func(*readiness.Report)) string {
		r := largeSite(t)
		r.Site.Checks = append(r.Site.Checks, "TRU-02")
		edit(r)
		return resultLine(t, r, "shop.example", "Abe")
	}
	before := site(func(*readiness.Report) {})
	inOrder(t, portfolioOf(t, before, render.HTML), "True prices", "The price is another In /g24/* (10).")
	for name, c := range map[string]struct {
		before, after string
		worse         int
	}{
		"a fault spreads":            {before, site(func(r *readiness.Report) { r.Site.Findings[0].Count = 30 }), 1},
		"a fault is mended":          {before, site(func(r *readiness.Report) { r.Site.Findings = r.Site.Findings[1:] }), 0},
		"more pages are read":        {site(func(r *readiness.Report) { r.Site = nil }), before, 0},
		"the index-ai level is lost": {site(func(r *readiness.Report) { r.IndexAI.Level = indexai.Level2a }), before, 1},
	} {
		worse, err := render.PortfolioDiff(io.Discard, strings.NewReader(c.before), strings.NewReader(c.after), render.Text, render.Options{})
		if worse != c.worse || err != nil {
			t.Errorf("%s: %d worse, %v", name, worse, err)
		}
	}
}

// manyLines repeats a line for ever more hosts, without holding them.
type manyLines struct {
	line, rest string
	left       int
	atEnd      func()
}

func (m *manyLines) Read(p []byte) (int, error) {
	if m.rest == "" {
		if m.left--; m.left < 0 {
			m.atEnd()
			return 0, io.EOF
		}
		m.rest = strings.Replace(m.line, "HOST", fmt.Sprint("site", m.left, ".example"), 1)
	}
	n := copy(p, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

// BenchmarkPortfolio reports the heap that is live once every line has been read.
func BenchmarkPortfolio(b *testing.B) {
	line := resultLine(b, emptyShell(b, readiness.Options{}), "HOST", "Abe")
	for _, sites := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(sites), func(b *testing.B) {
			var stats runtime.MemStats
			for b.Loop() {
				lines := &manyLines{line: line, left: sites, atEnd: func() {
					runtime.GC()
					runtime.ReadMemStats(&stats)
				}}
				if err := render.Portfolio(io.Discard, lines, render.HTML, render.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(stats.HeapAlloc)/(1<<20), "live-MiB")
		})
	}
}
