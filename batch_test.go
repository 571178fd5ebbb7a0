package readiness_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

// numberedSites yields n URLs on hosts of their own, or without end if n is negative.
func numberedSites(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i != n; i++ {
			if !yield(fmt.Sprintf("http://site-%d.example/", i)) {
				return
			}
		}
	}
}

// A visitLog makes audits that take a second each, or a minute on slow.example, and
// notes when they ran. It is for use in a synctest bubble.
type visitLog struct {
	began time.Time

	mu         sync.Mutex
	starts     []string // "URL@second"
	open, most int
}

type loggedVisit struct {
	fetch.Fetcher
	log *visitLog
}

func (v loggedVisit) Close() error {
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	v.log.open--
	return nil
}

func (l *visitLog) options(opts readiness.BatchOptions) readiness.BatchOptions {
	l.began, opts.Only, opts.Limits = time.Now(), []string{"SEM-01"}, fetch.Limits{Request: time.Hour, Total: time.Hour}
	opts.NewFetcher = func(url string) (fetch.Fetcher, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.starts = append(l.starts, fmt.Sprintf("%s@%.0f", url, time.Since(l.began).Seconds()))
		l.open++
		l.most = max(l.most, l.open)
		answers := time.Now().Add(time.Second)
		if strings.Contains(url, "slow.example") {
			answers = time.Now().Add(time.Minute)
		}
		return loggedVisit{fetch.Func(func(ctx context.Context, _ *fetch.Request) (*fetch.Response, error) {
			select {
			case <-time.After(time.Until(answers)):
				return &fetch.Response{Status: http.StatusOK, Body: io.NopCloser(strings.NewReader("<!doctype html><h1>Hello</h1>"))}, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}), l}, nil
	}
	return opts
}

func allOutcomes(tb testing.TB, urls iter.Seq[string], opts readiness.BatchOptions) (outcomes []readiness.Outcome) {
	tb.Helper()
	for outcome, err := range readiness.AuditAll(tb.Context(), urls, opts) {
		if err != nil {
			tb.Fatal(err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func TestAuditAllSchedule(t *testing.T) {
	for name, tc := range map[string]struct {
		opts readiness.BatchOptions
		want string // the list, with the second at which each audit starts
	}{
		"concurrency":       {readiness.BatchOptions{Concurrency: 2}, "a.example@0 b.example@0 c.example@1 d.example@1 e.example@2"},
		"one at a time":     {readiness.BatchOptions{Concurrency: 1}, "a.example/1@0 a.example/2@1 b.example@2 a.example/3@3"},
		"spellings of host": {readiness.BatchOptions{}, "a.example@0 http://WWW.a.example.@1 https://a.example:443/x@2 a.example:8080@0 shop.a.example@0"},
		"host concurrency":  {readiness.BatchOptions{HostConcurrency: 2}, "a.example/1@0 a.example/2@0 a.example/3@1"},
		"a slow host": {readiness.BatchOptions{Concurrency: 2},
			"slow.example/1@0 slow.example/2@60 slow.example/3@120 a.example@0 b.example@1 c.example@2"},
		"a pause holds no place": {readiness.BatchOptions{Concurrency: 1, HostDelay: 10 * time.Second},
			"a.example/1@0 a.example/2@11 b.example/1@1 b.example/2@12 c.example@2"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var log visitLog
				var urls []string
				for start := range strings.FieldsSeq(tc.want) {
					urls = append(urls, start[:strings.IndexByte(start, '@')])
				}
				allOutcomes(t, slices.Values(urls), log.options(tc.opts))
				if got, want := slices.Sorted(slices.Values(log.starts)), slices.Sorted(strings.FieldsSeq(tc.want)); !slices.Equal(got, want) {
					t.Errorf("got  %v\nwant %v", got, want)
				}
			})
		})
	}
}

func TestAuditAllReadsNoFurtherThanItMust(t *testing.T) {
	for url, want := range map[string]int64{"slow.example/%d": 10_002, "site-%d.example": 17} {
		synctest.Test(t, func(t *testing.T) {
			var log visitLog
			var read atomic.Int64
			endless := func(yield func(string) bool) {
				for more := true; more; {
					more = yield(fmt.Sprintf(url, read.Add(1)))
				}
			}
			for _, err := range readiness.AuditAll(t.Context(), endless, log.options(readiness.BatchOptions{})) {
				if err != nil {
					t.Error(err)
				}
				time.Sleep(time.Hour)
				break
			}
			if read.Load() != want || log.open != 0 || log.most > 16 {
				t.Errorf("%s: read %d URLs, want %d; %d audits at once, and %d Fetchers left open", url, read.Load(), want, log.most, log.open)
			}
		})
	}
}

func TestAuditAllGivesEachURLItsOwnOutcome(t *testing.T) {
	opts := readiness.BatchOptions{Options: readiness.Options{Now: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)}}
	site, noProxy := fetch.FS("https://ropewalk.example", os.DirFS("examples/site")), errors.New("no proxy")
	opts.NewFetcher = func(url string) (fetch.Fetcher, error) {
		switch url {
		case "unmade.example":
			return nil, noProxy
		case "panic.example":
			panic("oops")
		}
		return site, nil
	}
	urls := []string{" ropewalk.example ", "ftp://x", "down.example", "unmade.example", "panic.example", "", " ropewalk.example "}
	outcomes := allOutcomes(t, slices.Values(urls), opts)
	slices.SortFunc(outcomes, func(a, b readiness.Outcome) int { return a.Index - b.Index })
	if len(outcomes) != len(urls) {
		t.Fatalf("%d outcomes of %d URLs", len(outcomes), len(urls))
	}
	opts.Fetcher = site
	alone := string(encode(t, mustAudit(t, urls[0], opts.Options)))
	for i, want := range []error{nil, readiness.ErrURL, readiness.ErrUnreachable, noProxy, outcomes[4].Err, readiness.ErrURL, nil} {
		got := outcomes[i]
		if got.Index != i || got.URL != urls[i] || !errors.Is(got.Err, want) || (got.Err == nil) != (got.Report != nil) {
			t.Errorf("%q: got %+v, want the error %v", urls[i], got, want)
		} else if got.Err == nil && string(encode(t, got.Report)) != alone {
			t.Errorf("%q: the report differs from Audit's", urls[i])
		}
	}
	if got := fmt.Sprint(outcomes[4].Err); got != "panic: oops" {
		t.Errorf("a panic gave %q", got)
	}
}

func TestAuditAllReportsBadOptionsOnce(t *testing.T) {
	for _, opts := range []readiness.BatchOptions{
		{Concurrency: -1}, {HostConcurrency: -1}, {HostDelay: -1},
		{Options: readiness.Options{Only: []string{"XYZ"}}},
		{Options: readiness.Options{Limits: fetch.Limits{Total: -1}}},
		{Options: readiness.Options{Header: http.Header{"Bad Name": {"x"}}}},
		{Options: readiness.Options{Fetcher: fetch.FS("a.example", nil)}, NewFetcher: func(string) (fetch.Fetcher, error) { return nil, io.EOF }},
	} {
		var errs []error
		for _, err := range readiness.AuditAll(t.Context(), func(func(string) bool) { t.Error("the list was read") }, opts) {
			errs = append(errs, err)
		}
		if len(errs) != 1 || !errors.Is(errs[0], readiness.ErrOptions) {
			t.Errorf("%+v: got %v", opts, errs)
		}
	}
}

func TestAuditAllOutlivesAListThatStallsOrPanics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log visitLog
		resume := make(chan struct{})
		stalls := func(yield func(string) bool) {
			yield("a.example")
			if <-resume; yield("b.example") {
				t.Error("the list was not stopped")
			}
		}
		for outcome, err := range readiness.AuditAll(t.Context(), stalls, log.options(readiness.BatchOptions{})) {
			if outcome.Report == nil {
				t.Error(outcome.Err, err)
			}
			break
		}
		close(resume)

		var got []string
		panics := func(yield func(string) bool) { yield("a.example"); panic("oops") }
		for outcome, err := range readiness.AuditAll(t.Context(), panics, log.options(readiness.BatchOptions{})) {
			got = append(got, fmt.Sprint(outcome.URL, " ", err))
		}
		if want := []string{"a.example <nil>", " the list of URLs: panic: oops"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAuditAllLeavesNothingBehind(t *testing.T) {
	opts, connections := loopbackFleet(t)
	opts.Concurrency = 4
	for _, cancels := range []bool{false, true} {
		before := goleak.IgnoreCurrent()
		ctx, cancel := context.WithCancel(t.Context())
		var errs []error
		for outcome, err := range readiness.AuditAll(ctx, numberedSites(-1), opts) {
			if errs = append(errs, errors.Join(err, outcome.Err)); len(errs) == 5 {
				if !cancels {
					break
				}
				cancel()
			}
		}
		if errors.Join(errs[:5]...) != nil || cancels && (len(errs) != 6 || !errors.Is(errs[5], context.Canceled)) {
			t.Errorf("cancels %v: got %v", cancels, errs)
		}
		// The server takes a moment to see that its connections have ended.
		for tries := 0; connections.Load() != 0; tries++ {
			if time.Sleep(10 * time.Millisecond); tries == 1000 {
				t.Fatalf("%d connections are open", connections.Load())
			}
		}
		goleak.VerifyNone(t, before)
		cancel()
	}
}

type noRecords struct{}

func (noRecords) LookupTXT(context.Context, string) ([]string, error) { return nil, nil }

// loopbackFleet serves the demo site, with a homepage of 100 KB, under every host
// name from one loopback listener. It also returns a count of open connections.
func loopbackFleet(tb testing.TB) (readiness.BatchOptions, *atomic.Int64) {
	files, connections := map[string][]string{}, new(atomic.Int64)
	for _, name := range []string{"index.html", "robots.txt", "sitemap.xml", "llms.txt", "pricing.html", "book.html", "privacy.html"} {
		data, err := os.ReadFile("examples/site/" + name)
		if err != nil {
			tb.Fatal(err)
		}
		text := string(data)
		if name == "index.html" {
			var cards strings.Builder
			for i := 0; len(text)+cards.Len() < 100_000; i++ {
				fmt.Fprintf(&cards, `<article class="card"><h2><a href="/rope/%d">Rope %[1]d</a></h2><img src="/rope/%[1]d.jpg" alt="">`+
					`<p>Three strands of hemp, laid by hand and cut to any length that you ask for.</p><span class="price">£%[1]d.50</span></article>`+"\n", i)
			}
			name, text = "", strings.Replace(text, "</main>", cards.String()+"</main>", 1)
		}
		files["/"+name] = strings.Split(text, "https://ropewalk.example")
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		parts, ok := files[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
		}
		for i, part := range parts {
			if i > 0 {
				_, _ = io.WriteString(w, "http://"+r.Host)
			}
			_, _ = io.WriteString(w, part)
		}
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			connections.Add(1)
		case http.StateClosed:
			connections.Add(-1)
		}
	}
	server.Start()
	tb.Cleanup(server.Close)

	loopback := netip.MustParsePrefix("127.0.0.1/32")
	guarded := fetch.HTTPOptions{
		Policy:   fetch.Policy{Allow: []netip.Prefix{loopback}},
		LookupIP: func(context.Context, string, string) ([]netip.Addr, error) { return []netip.Addr{loopback.Addr()}, nil },
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if !strings.HasSuffix(address, ":80") {
				return nil, fetch.ErrRefused
			}
			conn, err := new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
			if err != nil {
				return nil, err
			}
			// All these hosts share one address, whose ports would run out in TIME_WAIT.
			return conn, conn.(*net.TCPConn).SetLinger(0)
		},
	}
	return readiness.BatchOptions{
		Options:    readiness.Options{Resolver: noRecords{}},
		NewFetcher: func(string) (fetch.Fetcher, error) { return fetch.NewHTTP(guarded), nil },
	}, connections
}

// BenchmarkAuditAll audits sites of 100 KB over sockets, with their server in the
// same process. "bare" is the least that a pool of workers can do, for comparison.
func BenchmarkAuditAll(b *testing.B) {
	opts, _ := loopbackFleet(b)
	sound := func(report *readiness.Report, err error) {
		if err != nil || report.Score.Inconclusive {
			b.Errorf("an audit failed or is inconclusive: %v", err)
		}
	}
	for _, sites := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint("sites=", sites), func(b *testing.B) {
			measureBatch(b, sites, func() {
				for outcome, err := range readiness.AuditAll(b.Context(), numberedSites(sites), opts) {
					sound(outcome.Report, errors.Join(err, outcome.Err))
				}
			})
		})
	}
	b.Run("bare", func(b *testing.B) {
		measureBatch(b, 1_000, func() {
			var workers sync.WaitGroup
			urls := make(chan string)
			for range 16 {
				workers.Go(func() {
					for url := range urls {
						own := opts.Options
						own.Fetcher, _ = opts.NewFetcher(url)
						sound(readiness.Audit(b.Context(), url, own))
						_ = own.Fetcher.(io.Closer).Close()
					}
				})
			}
			for url := range numberedSites(1_000) {
				urls <- url
			}
			close(urls)
			workers.Wait()
		})
	})
}

// measureBatch reports audits a second, and the most memory that the runtime held
// from the system.
func measureBatch(b *testing.B, sites int, run func()) {
	debug.FreeOSMemory()
	var sampler sync.WaitGroup
	var ended atomic.Bool
	var peak uint64
	sampler.Go(func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for ; !ended.Load(); time.Sleep(20 * time.Millisecond) {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
		}
	})
	for b.Loop() {
		run()
	}
	ended.Store(true)
	sampler.Wait()
	b.ReportMetric(float64(b.N*sites)/b.Elapsed().Seconds(), "audits/s")
	b.ReportMetric(float64(peak)/(1<<20), "peak-MiB")
}
