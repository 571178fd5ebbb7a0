package safetytest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/testing/cputime"
)

// entryPoints run the product, and report whether it gave a report.
var entryPoints = []struct {
	name string
	run  func(context.Context, fetch.Fetcher) (bool, error)
}{
	{"Audit", func(ctx context.Context, f fetch.Fetcher) (bool, error) {
		report, err := readiness.Audit(ctx, origin, readiness.Options{Fetcher: f, Now: now})
		return report != nil, err
	}},
	{"Validate", func(ctx context.Context, f fetch.Fetcher) (bool, error) {
		report, err := indexai.Validate(ctx, origin, indexai.Options{Fetcher: f, Now: now})
		return report != nil, err
	}},
}

// synctest fails a test that leaves a goroutine behind.
func TestCancellingAtAnyRequestGivesTheErrorAndLeavesNothing(t *testing.T) {
	s := newSite(layout{})
	for _, entry := range entryPoints {
		for last, cancelled := int32(1), true; cancelled; last++ {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var requests atomic.Int32
				began := time.Now()
				reported, err := entry.run(ctx, anyHost(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if requests.Add(1) == last {
						cancel()
						stall(w, r)
					}
					s.ServeHTTP(w, r)
				})))
				cancelled = requests.Load() >= last
				if cancelled && (reported || !errors.Is(err, context.Canceled) || time.Since(began) > 0) {
					t.Errorf("%s, cancelled at request %d: %v after %v", entry.name, last, err, time.Since(began))
				}
			})
		}
	}
}

// Each reply is within Limits.Request, so only Limits.Total can end the audit.
func TestTheDeadlineGivesAReportThatNamesIt(t *testing.T) {
	s := newSite(layout{fan: 3})
	synctest.Test(t, func(t *testing.T) {
		f, began := anyHost(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-time.After(14 * time.Second):
				s.ServeHTTP(w, r)
			case <-r.Context().Done():
			}
		})), time.Now()
		report := audit(t, readiness.Options{Fetcher: f})
		oauth, _ := report.Check("PRO-19")
		if took := time.Since(began); took > time.Minute || !oauth.Inconclusive || !report.IndexAI.Inconclusive {
			t.Errorf("after %v, inconclusive: %v", took, doubted(report))
		}
		for _, part := range []any{oauth, report.IndexAI} {
			if !strings.Contains(asText(part), "1m0s for the whole audit") {
				t.Error(asText(part))
			}
		}
	})
}

// A countedConn tells when the client closes it.
type countedConn struct {
	net.Conn
	closed func()
}

func (c countedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

// An audit with no Fetcher makes one with NewHTTP and closes it, as this does. That
// very one cannot be tested on sockets, since it refuses every listener of ours.
func TestNoConnectionOrGoroutineOutlivesClose(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		for _, entry := range entryPoints {
			ctx, cancel := context.WithCancel(t.Context())
			s := newSite(layout{})
			server := serve(t, s.except(func(w http.ResponseWriter, r *http.Request) { cancel(); drip(w, r) }, "/llm-url/0"), http2)
			before := goleak.IgnoreCurrent()
			var open atomic.Int32
			opts := server.Options()
			dial := opts.Dial
			opts.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := dial(ctx, network, address)
				if err != nil {
					return nil, err
				}
				open.Add(1)
				return countedConn{conn, sync.OnceFunc(func() { open.Add(-1) })}, nil
			}
			guarded := fetch.NewHTTP(opts)
			if _, err := entry.run(ctx, guarded); !errors.Is(err, context.Canceled) || open.Load() == 0 && http2 {
				t.Errorf("%s: %v, with %d connections", entry.name, err, open.Load())
			}
			_ = guarded.Close()
			eventually(t, func() string {
				if err := goleak.Find(before); err != nil || open.Load() > 0 {
					return fmt.Sprintf("%s leaves %d connections and %v", entry.name, open.Load(), err)
				}
				return ""
			})
		}
	}
}

// BenchmarkCancellation cancels each run at ten moments spread over its length. It gives
// the most CPU time that is used after that, until the last goroutine has ended.
func BenchmarkCancellation(b *testing.B) {
	auditing := func(name string, build func() http.Handler, opts readiness.Options) {
		b.Run(name, func(b *testing.B) {
			opts.Fetcher, opts.Now = anyHost(build()), now
			measureCancelling(b, func(ctx context.Context) { _, _ = readiness.Audit(ctx, origin, opts) })
		})
	}
	for _, s := range worstCases() {
		switch {
		case strings.HasPrefix(s.name, "homepage of"), s.name == "largest files":
			auditing(s.name, s.site, readiness.Options{})
		case s.name == "32 MiB index":
			b.Run(s.name, func(b *testing.B) {
				f := anyHost(s.site())
				measureCancelling(b, func(ctx context.Context) { _, _ = entryPoints[1].run(ctx, f) })
			})
		}
	}
	for _, r := range recipes() {
		auditing(r.name, func() http.Handler { return r.build(1) }, readiness.Options{})
	}
	for _, r := range crawlRecipes() {
		auditing("crawl of "+r.name, func() http.Handler { return r.build(1) }, readiness.Options{Pages: r.pages})
	}
}

func measureCancelling(b *testing.B, run func(context.Context)) {
	const moments = 10
	idle, began := runtime.NumGoroutine(), time.Now()
	first, stop := context.WithTimeout(b.Context(), 4*time.Second) // a longer run only repeats itself
	defer stop()
	run(first)
	length := time.Since(began)
	var most time.Duration
	for b.Loop() {
		for i := range time.Duration(moments) {
			runtime.GC() // so that the last run's garbage is not charged to this one
			ctx, cancel := context.WithCancel(b.Context())
			used := make(chan time.Duration, 1)
			time.AfterFunc(length*i/moments, func() { used <- cputime.Used(); cancel() })
			run(ctx)
			atCancel := <-used
			for runtime.NumGoroutine() > idle {
				time.Sleep(time.Millisecond)
			}
			most = max(most, cputime.Used()-atCancel)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(most.Seconds()*1000, "CPU-ms-after")
}
