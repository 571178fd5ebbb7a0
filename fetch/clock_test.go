package fetch_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/fetch"
)

// slow answers after a delay, and notes the most exchanges that it had at once.
type slow struct {
	delay     time.Duration
	mu        sync.Mutex
	now, most int
}

func (s *slow) Fetch(ctx context.Context, _ *fetch.Request) (*fetch.Response, error) {
	add := func(n int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.now += n
		s.most = max(s.most, s.now)
	}
	add(1)
	defer add(-1)
	select {
	case <-time.After(s.delay):
		return respond(http.StatusTooManyRequests, http.NoBody, "Retry-After", "3600")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestTimeoutStartsAfterQueueing(t *testing.T) {
	for name, test := range map[string]struct {
		perHost, limitTotal, limitPerHost, hosts, want int
	}{
		"session":          {perHost: 2, hosts: 1, want: 2},
		"session, 2 hosts": {perHost: 2, hosts: 2, want: 4},
		"Limit in total":   {limitTotal: 2, hosts: 8, want: 2},
		"Limit by host":    {limitPerHost: 1, hosts: 2, want: 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			site := &slow{delay: 10 * time.Second}
			s := open(t, home, fetch.Options{Fetcher: fetch.Limit(site, test.limitTotal, test.limitPerHost), Limits: fetch.Limits{PerHost: test.perHost}})
			began := time.Now()
			var all sync.WaitGroup
			for i := range 8 {
				all.Go(func() {
					if _, err := s.Do(t.Context(), fetch.Query{URL: fmt.Sprintf("https://h%d.example/%d", i%test.hosts, i)}); err != nil {
						t.Errorf("%s: %v", name, err)
					}
				})
			}
			// Retry-After has neither delayed nor repeated anything.
			if all.Wait(); site.most != test.want || time.Since(began) != time.Duration(8/test.want)*site.delay {
				t.Errorf("%s: %d at once, in %v", name, site.most, time.Since(began))
			}
		})
	}
}

func TestDeadlinesHoldWithoutOneInTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, home, fetch.Options{Fetcher: fetch.Limit(&slow{delay: time.Hour}, 1, 1)})
		began := time.Now()
		for i, want := range []time.Duration{15, 30, 45, 59, 59} {
			_, err := s.Do(t.Context(), fetch.Query{URL: fmt.Sprint(home, i)})
			wantFailure(t, err, fetch.ErrTimeout, map[bool]string{true: "15s for one request", false: "1m0s for the whole audit"}[i < 3])
			if time.Since(began) != want*time.Second || s.Context().Err() != nil {
				t.Errorf("request %d ended after %v", i, time.Since(began))
			}
		}
		if <-s.Context().Done(); time.Since(began) != time.Minute {
			t.Errorf("the session ended after %v", time.Since(began))
		}
	})
}

func TestCancellingEndsOnlyTheCallersWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		s := open(t, home, fetch.Options{Fetcher: counted(&calls, &slow{delay: 10 * time.Second})})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		if _, err := s.Do(ctx, fetch.Query{URL: home}); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != time.Second {
			t.Errorf("%v after %v", err, time.Since(began))
		}
		if _, err := s.Do(t.Context(), fetch.Query{URL: home}); err != nil || calls.Load() != 1 {
			t.Errorf("%v with %d exchanges", err, calls.Load())
		}
	})
}

func after(text string, then func() error) io.Reader {
	return io.MultiReader(strings.NewReader(text), readerFunc(func([]byte) (int, error) { return 0, then() }))
}

func hang() error {
	time.Sleep(time.Hour)
	return io.EOF
}

type misbehavior struct {
	answer      func(ctx context.Context) (*fetch.Response, error)
	failure     fetch.Failure
	words, body string
}

func misbehaviors() map[string]misbehavior {
	withBody := func(r io.Reader, closer func() error) func(context.Context) (*fetch.Response, error) {
		return func(context.Context) (*fetch.Response, error) {
			return &fetch.Response{Status: 200, Body: body{r, closerFunc(closer)}}, nil
		}
	}
	boom := func() error { panic("boom\x1b") }
	returns := func(resp *fetch.Response, err error) func(context.Context) (*fetch.Response, error) {
		return func(context.Context) (*fetch.Response, error) { return resp, err }
	}
	return map[string]misbehavior{
		"nil":         {returns(nil, nil), fetch.ErrFailed, "neither a status nor an error", ""},
		"no status":   {returns(&fetch.Response{}, nil), fetch.ErrFailed, "neither a status nor an error", ""},
		"no kind":     {returns(nil, &fetch.Error{Detail: "odd"}), fetch.ErrFailed, "odd", ""},
		"nil error":   {returns(nil, (*fetch.Error)(nil)), fetch.ErrFailed, "panicked", ""},
		"panic":       {func(context.Context) (*fetch.Response, error) { return nil, boom() }, fetch.ErrFailed, "panicked: boom", ""},
		"Goexit":      {func(context.Context) (*fetch.Response, error) { runtime.Goexit(); return nil, nil }, fetch.ErrFailed, "ended its goroutine", ""},
		"stuck":       {func(context.Context) (*fetch.Response, error) { return nil, hang() }, fetch.ErrTimeout, "15s", ""},
		"Read panics": {withBody(after("", boom), boom), fetch.ErrFailed, "panicked: boom", ""},
		"Read stuck":  {withBody(after("start", hang), hang), fetch.ErrTimeout, "15s", "start"},
		"own cancel":  {withBody(after("start", func() error { return context.Canceled }), boom), fetch.ErrFailed, "canceled", "start"},
		"false end": {func(ctx context.Context) (*fetch.Response, error) {
			return respond(200, after("start", func() error { <-ctx.Done(); return io.EOF }))
		}, fetch.ErrTimeout, "15s", "start"},
		"late": {func(ctx context.Context) (*fetch.Response, error) {
			<-ctx.Done()
			return &fetch.Response{Status: 200}, nil
		}, fetch.ErrTimeout, "15s", ""},
	}
}

func TestBadFetcherCostsOnlyItsOwnRequest(t *testing.T) {
	for name := range misbehaviors() {
		for wrapper, wrap := range map[string]func(fetch.Fetcher) fetch.Fetcher{
			"Func":    func(f fetch.Fetcher) fetch.Fetcher { return f },
			"Limit":   func(f fetch.Fetcher) fetch.Fetcher { return fetch.Limit(f, 1, 1) },
			"Preview": func(f fetch.Fetcher) fetch.Fetcher { return fetch.Preview(f, origin, "localhost:3000") },
		} {
			for _, streamed := range []bool{false, true} {
				t.Run(fmt.Sprint(name, "/", wrapper, "/", streamed), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) { survives(t, misbehaviors()[name], wrap, streamed) })
				})
			}
		}
	}
}

func survives(t *testing.T, bad misbehavior, wrap func(fetch.Fetcher) fetch.Fetcher, streamed bool) {
	s := open(t, home, fetch.Options{Limits: fetch.Limits{PerHost: 1}, Fetcher: wrap(fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == "/bad" {
			return bad.answer(ctx)
		}
		return respond(200, strings.NewReader("good"))
	}))})
	began := time.Now()
	got, err := read(t, s, fetch.Query{URL: home + "bad"}, streamed)
	if wantFailure(t, err, bad.failure, bad.words); got != bad.body {
		t.Errorf("body %q, want %q", got, bad.body)
	}
	if got, err := read(t, s, fetch.Query{URL: home}, streamed); got != "good" {
		t.Errorf("the next request: %v", err)
	}
	if _ = s.Close(); time.Since(began) > 15100*time.Millisecond {
		t.Errorf("held up for %v", time.Since(began))
	}
	time.Sleep(3 * time.Hour) // for what is stuck
}

func TestEndOfTheSessionEndsEveryWait(t *testing.T) {
	for _, name := range []string{"stuck", "Read stuck", "false end", "late"} {
		for _, streamed := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				s := open(t, home, fetch.Options{Fetcher: fetch.Func(func(ctx context.Context, _ *fetch.Request) (*fetch.Response, error) {
					return misbehaviors()[name].answer(ctx)
				})})
				time.AfterFunc(time.Second, func() { _ = s.Close() })
				began := time.Now()
				if _, err := read(t, s, fetch.Query{URL: home}, streamed); !errors.Is(err, context.Canceled) || time.Since(began) > 1100*time.Millisecond {
					t.Errorf("%s: %v after %v", name, err, time.Since(began))
				}
				time.Sleep(3 * time.Hour)
			})
		}
	}
}

func TestClosingAStreamEndsItsExchange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Bool
		s := open(t, home, fetch.Options{Fetcher: fetch.Handler(origin, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			send(w, "data: 1\n\n")
			<-r.Context().Done()
			ended.Store(true)
		}))})
		_, stream, err := s.Open(t.Context(), fetch.Query{URL: home})
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.ReadFull(stream, make([]byte, 9))
		_ = stream.Close()
		if synctest.Wait(); err != nil || !ended.Load() {
			t.Errorf("%v; handler ended: %t", err, ended.Load())
		}
	})
}

func TestHandlerThatGivesUpHasNotFinished(t *testing.T) {
	for i := range 100 {
		synctest.Test(t, func(t *testing.T) {
			f := fetch.Handler(origin, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if i%2 == 0 {
					send(w, "start")
				}
				<-r.Context().Done()
			}))
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			u, _, _ := fetch.ParseURL(home)
			resp, err := f.Fetch(ctx, &fetch.Request{URL: u})
			if err == nil {
				_, err = io.ReadAll(resp.Body)
			}
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("got %v", err)
			}
		})
	}
}

func TestClientsOwnTimeoutAndTransport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never, _ := io.Pipe()
		f := fetch.Client(&http.Client{Timeout: time.Second, Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
			resp := &http.Response{StatusCode: http.StatusOK, ProtoMajor: 1}
			switch r.URL.Path {
			case "/slow":
				<-r.Context().Done()
				return nil, r.Context().Err()
			case "/deaf":
				resp.Body = body{io.MultiReader(strings.NewReader("too long"), never), never}
			}
			return resp, nil
		})})
		s := open(t, home, fetch.Options{Fetcher: f})
		began := time.Now()
		for path, want := range map[string]error{"nil-body": nil, "slow": fetch.ErrTimeout, "deaf": fetch.ErrLimit} {
			if reply, err := s.Do(t.Context(), fetch.Query{URL: home + path, MaxBytes: 2}); !errors.Is(cmp.Or(err, reply.Cut), want) {
				t.Errorf("%s: %v, %v", path, err, reply.Cut)
			}
		}
		if time.Since(began) > 1100*time.Millisecond {
			t.Errorf("took %v", time.Since(began))
		}
	})
}
