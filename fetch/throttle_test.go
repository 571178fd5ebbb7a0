package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/fetch"
)

// A limited site takes 50 ms to serve a request, and 5 ms to refuse one.
type limited struct {
	status     int
	retryAfter string
	refuses    func(l *limited, page int) bool

	mu                        sync.Mutex
	began, since              time.Time
	tokens                    float64
	serving, served, refusals int
}

func (l *limited) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	var page int
	_, _ = fmt.Sscanf(req.URL.Path, "/%d", &page)
	l.mu.Lock()
	if l.refuses(l, page) {
		l.refusals++
		l.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		return respond(l.status, strings.NewReader("slow down"), "Retry-After", l.retryAfter)
	}
	l.serving, l.served = l.serving+1, l.served+1
	l.mu.Unlock()
	time.Sleep(50 * time.Millisecond)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.serving--
	return respond(http.StatusOK, strings.NewReader("page"))
}

func fourAtOnce(l *limited, _ int) bool { return l.serving >= 4 }

// bucket holds 4 requests, and regains one in each period.
func bucket(period time.Duration) func(*limited, int) bool {
	return func(l *limited, _ int) bool {
		l.tokens, l.since = min(4, l.tokens+float64(time.Since(l.since))/float64(period)), time.Now()
		if l.tokens < 1 {
			return true
		}
		l.tokens--
		return false
	}
}

// ban refuses everything for a time after each 500 requests.
func ban(length time.Duration) func(*limited, int) bool {
	return func(l *limited, _ int) bool {
		if l.served%500 == 10 && float64(l.served) != l.tokens {
			l.tokens, l.since = float64(l.served), time.Now()
		}
		return time.Since(l.since) < length
	}
}

// crawl asks for the pages 20 at a time, and returns how many were not served.
func (l *limited) crawl(t *testing.T, pages int, opts fetch.Options) (lost int) {
	opts.Fetcher, l.began = l, time.Now()
	s := open(t, home, opts)
	var next, unserved atomic.Int32
	var workers sync.WaitGroup
	for range 20 {
		workers.Go(func() {
			for page := next.Add(1); int(page) <= pages; page = next.Add(1) {
				reply, err := s.Do(t.Context(), fetch.Query{URL: fmt.Sprint(home, page), Unshared: true})
				if err != nil {
					t.Error(err)
					return
				}
				if reply.Body != "page" {
					unserved.Add(1)
				}
			}
		})
	}
	workers.Wait()
	return int(unserved.Load())
}

func TestThrottlingIsWaitedOut(t *testing.T) {
	const second = time.Second
	random := rand.New(rand.NewPCG(1, 2))
	always := func(*limited, int) bool { return true }
	for name, test := range map[string]struct {
		site                     *limited
		pages, lost, maxRefusals int
		within                   time.Duration
	}{
		"four at once":          {&limited{status: 429, refuses: fourAtOnce}, 40, 0, 30, 3 * second},
		"bucket":                {&limited{status: 430, refuses: bucket(second / 10)}, 40, 0, 40, 6 * second},
		"bucket of nginx":       {&limited{status: 503, refuses: bucket(second / 10)}, 40, 0, 40, 6 * second},
		"slow bucket":           {&limited{status: 429, refuses: bucket(second)}, 40, 0, 80, 42 * second},
		"bucket, told":          {&limited{status: 429, retryAfter: "1", refuses: bucket(second / 10)}, 40, 0, 40, 12 * second},
		"short ban":             {&limited{status: 429, refuses: ban(10 * second)}, 40, 0, 30, 20 * second},
		"crawl of a bucket":     {&limited{status: 429, refuses: bucket(second / 10)}, 2000, 0, 600, 230 * second},
		"crawl, four at once":   {&limited{status: 429, refuses: fourAtOnce}, 2000, 0, 300, 80 * second},
		"crawl with bans":       {&limited{status: 430, refuses: ban(time.Minute)}, 2000, 0, 200, 340 * second},
		"crawl with told bans":  {&limited{status: 503, retryAfter: "60", refuses: ban(time.Minute)}, 2000, 0, 70, 300 * second},
		"crawl of a flaky site": {&limited{status: 503, refuses: func(*limited, int) bool { return random.IntN(50) == 0 }}, 2000, 0, 100, 60 * second},
		"speeds up again": {&limited{status: 429, refuses: func(l *limited, page int) bool {
			return time.Since(l.began) < time.Minute && bucket(second)(l, page)
		}}, 2000, 0, 150, 100 * second},
		"one page is always refused": {&limited{status: 429, refuses: func(_ *limited, page int) bool { return page == 30 }}, 40, 1, 10, 3 * second},
		"half are always down":       {&limited{status: 503, refuses: func(_ *limited, page int) bool { return page%2 == 0 }}, 2000, 1000, 2200, 30 * second},
		"all are always refused":     {&limited{status: 429, refuses: always}, 40, 40, 120, 6 * second},
		"told to wait too long":      {&limited{status: 429, retryAfter: "3600", refuses: always}, 40, 40, 40, second / 10},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var opts fetch.Options
				if test.pages > 100 {
					opts.Limits.Total = time.Hour
				}
				lost := test.site.crawl(t, test.pages, opts)
				took := time.Since(test.site.began)
				if t.Logf("%d lost after %d refusals, in %v", lost, test.site.refusals, took); lost != test.lost || test.site.refusals > test.maxRefusals || took > test.within {
					t.Errorf("want %d lost after at most %d refusals, within %v", test.lost, test.maxRefusals, test.within)
				}
			})
		})
	}
}

func TestRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &limited{refuses: func(*limited, int) bool { return false }}
		if site.crawl(t, 21, fetch.Options{Rate: 2.5}); time.Since(site.began) != 8050*time.Millisecond {
			t.Errorf("21 requests at 2.5 a second took %v", time.Since(site.began))
		}
	})
	for _, rate := range []float64{-1, math.NaN()} {
		if _, err := fetch.NewSession(t.Context(), home, fetch.Options{Rate: rate}); !errors.Is(err, fetch.ErrOptions) {
			t.Errorf("rate %v: %v", rate, err)
		}
	}
}

func TestOnlyWhatWasNotCarriedOutIsRepeated(t *testing.T) {
	for status, want := range map[int]int32{429: 2, 503: 1, 500: 1} {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int32
			s := open(t, home, fetch.Options{Fetcher: fetch.Func(func(context.Context, *fetch.Request) (*fetch.Response, error) {
				if calls.Add(1) > 1 {
					return respond(http.StatusOK, http.NoBody)
				}
				return respond(status, http.NoBody, "Date", "Mon, 01 Jan 2024 10:00:00 GMT", "Retry-After", "Mon, 01 Jan 2024 10:00:07 GMT")
			})})
			began := time.Now()
			_, err := s.Do(t.Context(), fetch.Query{Method: http.MethodPost, URL: home})
			if waited := time.Since(began); err != nil || calls.Load() != want || waited != time.Duration(want-1)*7*time.Second {
				t.Errorf("%d: %d calls in %v; %v", status, calls.Load(), waited, err)
			}
		})
	}
}
