package safetytest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/testing/testsite"
)

// A scenario is a hostile site, and what the reports must say of it.
type scenario struct {
	name string
	site func() http.Handler
	// names gives the phrase that must be in each check's inconclusive result. "IAI"
	// stands for index-ai, in an audit and alone. If it is empty, no limit is hit,
	// and everything must be conclusive.
	names map[string]string
	// slow sites run into Limits.Request.
	slow bool
}

// small makes a size limit quick to reach. Each is different, so a report shows which it was.
var small = fetch.Limits{PageBytes: 48 << 10, RobotsBytes: 8 << 10, SitemapBytes: 40 << 10, FileBytes: 12 << 10}

// targets are the paths of one document of each kind.
var targets = []string{"/robots.txt", "/llms.txt", wellKnown + "agent-card.json", "/twin/0", "/prices", manifestPath}

func at(h http.HandlerFunc, paths ...string) func() http.Handler {
	return func() http.Handler { return newSite(layout{}).except(h, paths...) }
}

func everywhere(h http.HandlerFunc) func() http.Handler { return func() http.Handler { return h } }

func each(phrase string, ids ...string) map[string]string {
	names := map[string]string{}
	for _, id := range ids {
		names[id] = phrase
	}
	return names
}

// endless never repeats another path's bytes, so no body can share memory.
func endless(w http.ResponseWriter, r *http.Request) {
	line := strings.Repeat("more of "+r.URL.Path+"\n", 1000)
	for _, err := io.WriteString(w, line); err == nil; {
		_, err = io.WriteString(w, line)
	}
}

func drip(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil {
		_, _ = io.WriteString(w, r.URL.Path)
		_ = http.NewResponseController(w).Flush()
		time.Sleep(10 * time.Millisecond)
	}
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func reset(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, "the start of "+r.URL.Path)
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func pack(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

var packedMiB = sync.OnceValue(func() string { return pack(strings.Repeat("a", 1<<20)) })

// bomb sends a gibibyte in a megabyte.
func bomb(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Encoding", "gzip")
	_, err := io.WriteString(w, pack(r.URL.Path))
	for i := 0; i < 1024 && err == nil; i++ {
		_, err = io.WriteString(w, packedMiB())
	}
}

// floodHeaders stays just short of where HTTP/2 ends the connection, with whatever
// other replies are on it by chance.
func floodHeaders(w http.ResponseWriter, _ *http.Request) {
	for i := range 235 {
		w.Header().Add("X-Flood", fmt.Sprint(i, strings.Repeat("~", 1000)))
	}
}

func hostileTransfers() []scenario {
	sizes := map[string]string{"DSC-04": "8 KiB", "PRO-05": "12 KiB", "PRO-11": "12 KiB", "FCT-02": "48 KiB"}
	hit := []string{"DSC-03", "AGI-03", "PRO-11", "FCT-02", "IAI"}
	hugeSitemap := sync.OnceValue(func() string { return pack("<urlset><!--") + strings.Repeat(packedMiB(), 1024) })
	return []scenario{
		{name: "endless homepage", site: at(endless, "/"), names: each("48 KiB", "DSC-02", "ENT-01")},
		{name: "endless files", site: at(endless, targets...), names: sizes},
		{name: "endless everywhere", site: everywhere(endless), names: map[string]string{"DSC-02": "48 KiB", "DSC-04": "8 KiB", "PRO-05": "12 KiB"}},
		{name: "endless endpoint", site: at(endless, "/llm-url/0"), names: each("12 KiB", "IAI")},
		{name: "endless MCP reply", site: at(endless, "/mcp"), names: each("12 KiB", "IAI")},
		{name: "bomb homepage", site: at(bomb, "/"), names: each("48 KiB", "DSC-02", "ENT-01")},
		{name: "bomb files", site: at(bomb, targets...), names: sizes},
		{name: "bomb everywhere", site: everywhere(bomb), names: map[string]string{"DSC-02": "48 KiB", "DSC-04": "8 KiB", "PRO-05": "12 KiB"}},
		{name: "bomb in a sitemap.gz", site: replacing(hugeSitemap, "/sitemap/0"), names: each("40960 bytes", "DSC-06")},
		{name: "header flood homepage", site: at(floodHeaders, "/"), names: each("256 KiB", "DSC-01", "DSC-02")},
		{name: "header flood files", site: at(floodHeaders, targets...), names: each("256 KiB", hit...)},
		{name: "reset homepage", site: at(reset, "/"), names: each("read in part", "DSC-02", "ENT-01")},
		{name: "reset files", site: at(reset, targets...), names: each("broke", hit...)},
		{name: "dripping homepage", site: at(drip, "/"), names: each("for one request", "DSC-02", "ENT-01"), slow: true},
		{name: "dripping everywhere", site: everywhere(drip), names: each("timed out at the limit", "DSC-02", "DSC-03", "AGI-03", "PRO-11", "IAI"), slow: true},
		{name: "stalled files", site: at(stall, targets...), names: each("for one request", hit...), slow: true},
	}
}

// breaches returns what the two entry points fail to say of a scenario.
func (s scenario) breaches(t *testing.T, f fetch.Fetcher, limits fetch.Limits) (list []string) {
	report, err := readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: f, Limits: limits, Now: now})
	alone, errAlone := indexai.Validate(t.Context(), origin, indexai.Options{Fetcher: f, Limits: limits, Now: now})
	if err := errors.Join(err, errAlone); err != nil {
		return []string{err.Error()}
	}
	want := func(id string, inconclusive bool, result any) {
		if phrase, text := s.names[id], asText(result); phrase != "" && (!inconclusive || !strings.Contains(text, phrase)) {
			list = append(list, fmt.Sprintf("%s should be inconclusive and say %q: %.600s", id, phrase, text))
		} else if inconclusive && len(s.names) == 0 {
			list = append(list, fmt.Sprintf("%s should be conclusive: %.600s", id, text))
		}
	}
	for _, result := range report.Checks {
		if want(result.ID, result.Inconclusive, result); result.Status == check.Error {
			list = append(list, asText(result))
		}
	}
	want("IAI", report.IndexAI.Inconclusive, report.IndexAI)
	want("IAI", alone.Inconclusive, alone)
	if size := len(asText(report)); size > 1<<20 {
		list = append(list, fmt.Sprintf("the report has %d bytes", size))
	}
	return list[:min(len(list), 3)]
}

// patiently runs try with a short time limit, and with longer ones while it finds
// fault: on a busy machine a short one also cuts off replies that are sound.
func patiently(t *testing.T, try func(limit time.Duration) (faults []string)) {
	t.Helper()
	var faults []string
	for limit := 60 * time.Millisecond; limit < 5*time.Second; limit *= 4 {
		if faults = try(limit); len(faults) == 0 {
			return
		}
	}
	t.Error(strings.Join(faults, "\n"))
}

func TestHostileTransfersThroughEveryAdapter(t *testing.T) {
	for _, s := range hostileTransfers() {
		for _, adapter := range adapters {
			t.Run(s.name+"/"+adapter.name, func(t *testing.T) {
				t.Parallel()
				try := func(limit time.Duration) (faults []string) {
					limits := small
					limits.Request = limit
					adapter.reach(t, s.site(), func(f fetch.Fetcher) { faults = s.breaches(t, f, limits) })
					return faults
				}
				if s.slow {
					patiently(t, try)
				} else if faults := try(0); len(faults) > 0 {
					t.Error(strings.Join(faults, "\n"))
				}
			})
		}
	}
}

func TestAFloodThatEndsTheConnectionIsAnOutageForItsNeighbors(t *testing.T) {
	begun := make(chan struct{})
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/flood" {
			<-begun
			w.Header().Set("X-Flood", strings.Repeat("~", 300<<10))
			return
		}
		_ = http.NewResponseController(w).Flush()
		close(begun)
		stall(w, r)
	}), true)
	session, err := fetch.NewSession(t.Context(), origin, fetch.Options{Fetcher: server.Fetcher(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	_, body, err := session.Open(t.Context(), fetch.Query{URL: origin + "/robots.txt"})
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	_, flooded := session.Do(t.Context(), fetch.Query{URL: origin + "/flood"})
	if _, cut := io.ReadAll(body); !errors.Is(flooded, fetch.ErrLimit) || !errors.Is(cut, fetch.ErrFailed) {
		t.Errorf("the flood: %v; its neighbor: %v", flooded, cut)
	}
}

// A loop is the site's own fault, and no outage, so it is a finding.
func TestRedirectLoopsAreReportedWithTheirChain(t *testing.T) {
	loop := everywhere(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) })
	for _, adapter := range adapters {
		adapter.reach(t, loop(), func(f fetch.Fetcher) {
			report := audit(t, readiness.Options{Fetcher: f})
			if result, _ := report.Check("DSC-01"); result.Status != check.Fail || !strings.Contains(result.Message, "limit of 5 redirects: "+origin+"/ → "+origin+"/again") {
				t.Errorf("%s: %s", adapter.name, asText(result))
			}
			if alone := asText(validate(t, indexai.Options{Fetcher: f})); !strings.Contains(alone, "limit of 3 redirects") {
				t.Errorf("%s: %s", adapter.name, alone)
			}
		})
	}
}

func TestAHomepageThatNeverAnswersIsUnreachable(t *testing.T) {
	unreachable := func(name string, f fetch.Fetcher) {
		limits := fetch.Limits{Request: 30 * time.Millisecond}
		_, inAudit := readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: f, Limits: limits})
		_, alone := indexai.Validate(t.Context(), origin, indexai.Options{Fetcher: f, Limits: limits})
		for _, err := range []error{inAudit, alone} {
			if !errors.Is(err, readiness.ErrUnreachable) || !strings.Contains(err.Error(), "limit of 30ms for one request") {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	for _, adapter := range adapters {
		adapter.reach(t, http.HandlerFunc(stall), func(f fetch.Fetcher) { unreachable(adapter.name, f) })
	}
	unreachable("stalled TLS", (&testsite.Server{Secure: testsite.AddressOf(silentListener(t))}).Fetcher(t))
}
