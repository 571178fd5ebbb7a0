package fetch_test

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/readiness/readiness/fetch"
)

var (
	filler = strings.Repeat("a", 32<<10)
	// hasty is for tests on real sockets in which the limit is sure to be reached.
	hasty = fetch.Limits{Request: 100 * time.Millisecond}
)

// wantCutAtLimit asks for a body that is too large, buffered and streamed.
func wantCutAtLimit(t *testing.T, f fetch.Fetcher) {
	s := open(t, home, fetch.Options{Fetcher: f, Limits: fetch.Limits{FileBytes: 100 << 10}})
	reply, err := s.Do(t.Context(), fetch.Query{URL: home})
	wantFailure(t, cmp.Or(err, reply.Cut), fetch.ErrLimit, "limit of 100 KiB")
	_, stream, err := s.Open(t.Context(), fetch.Query{URL: home})
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	n, err := io.Copy(io.Discard, stream)
	wantFailure(t, err, fetch.ErrLimit, "limit of 100 KiB")
	if len(reply.Body) != 100<<10 || n != 100<<10 {
		t.Errorf("got %d bytes, and %d streamed", len(reply.Body), n)
	}
}

func TestEndlessBody(t *testing.T) {
	overEveryAdapter(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9000000000000000000")
		for more := true; more; {
			more = send(w, filler)
		}
	}, wantCutAtLimit)
}

func TestLargeFileInAFolder(t *testing.T) {
	wantCutAtLimit(t, fetch.FS(origin, fstest.MapFS{"index.html": {Data: make([]byte, 1<<20)}}))
}

func TestCompressionBomb(t *testing.T) {
	bomb := gzipped(strings.Repeat(gzipped(strings.Repeat(filler, 32)), 1024)) // a GiB
	overEveryAdapter(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip, gzip")
		send(w, bomb)
	}, wantCutAtLimit)
}

// Three layers hide a billion empty members, which yield no byte to count.
func TestBombWithNoOutputEndsWithItsRequest(t *testing.T) {
	inner := gzipped(strings.Repeat(gzipped(""), 1<<14))
	bomb := strings.Repeat(gzipped(strings.Repeat(inner, 1<<8)), 256)
	before := goleak.IgnoreCurrent()
	s := open(t, home, fetch.Options{Fetcher: serving(bomb, "Content-Encoding", "gzip, gzip, gzip"), Limits: hasty})
	reply, err := s.Root(t.Context())
	wantFailure(t, cmp.Or(err, reply.Cut), fetch.ErrTimeout, "for one request")
	goleak.VerifyNone(t, before)
}

func TestDrippingBody(t *testing.T) {
	overEveryAdapter(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil && send(w, "a") {
			time.Sleep(5 * time.Millisecond)
		}
	}, wantTimeout)
}

func TestStalledHeaders(t *testing.T) {
	overEveryAdapter(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, wantTimeout)
}

func wantTimeout(t *testing.T, f fetch.Fetcher) {
	reply, err := open(t, home, fetch.Options{Fetcher: f, Limits: hasty}).Do(t.Context(), fetch.Query{URL: home})
	wantFailure(t, cmp.Or(err, reply.Cut), fetch.ErrTimeout, "100ms for one request")
}

func TestStalledTLS(t *testing.T) {
	overSockets(t, func(t *testing.T) *network { return serveRaw(t, func(net.Conn) {}) }, wantTimeout)
}

func TestResetInMidBody(t *testing.T) {
	overEveryAdapter(t, func(w http.ResponseWriter, _ *http.Request) {
		send(w, "half")
		panic(http.ErrAbortHandler)
	}, func(t *testing.T, f fetch.Fetcher) {
		reply, err := get(t, f, home)
		wantFailure(t, cmp.Or(err, reply.Cut), fetch.ErrFailed, " broke ")
		if err == nil && reply.Body != "half" {
			t.Errorf("body %q", reply.Body)
		}
	})
}

func TestHeaderFlood(t *testing.T) {
	overEveryAdapter(t, func(w http.ResponseWriter, r *http.Request) {
		lines, size := 0, 0
		_, _ = fmt.Sscanf(r.URL.Path, "/%d/%d", &lines, &size)
		for i := range lines {
			w.Header().Add("X-Flood", fmt.Sprint(i, strings.Repeat("~", size)))
		}
	}, func(t *testing.T, f fetch.Fetcher) {
		for _, path := range []string{"300/1000", "1/300000", "1000/1000", "3000/1"} {
			_, err := open(t, home+path, fetch.Options{Fetcher: f}).Root(t.Context())
			wantFailure(t, err, fetch.ErrLimit, "256 KiB")
			if errors.Is(err, fetch.ErrUnreachable) {
				t.Errorf("the site did answer: %v", err)
			}
		}
		if reply, err := open(t, home+"200/1000", fetch.Options{Fetcher: f}).Root(t.Context()); len(reply.Header.Values("x-flood")) != 200 {
			t.Errorf("headers below the limit: %v", err)
		}
		_, err := get(t, f, home+"200/1000")
		wantFailure(t, err, fetch.ErrLimit, "64 KiB for a file")
	})
}

func TestAStubKeepsFewHeadersAndStillRedirects(t *testing.T) {
	overEveryAdapter(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("A-Long", strings.Repeat("~", 100<<10))
		w.Header().Set("Z-Short", "kept")
		if w.Header().Set("Location", "/gone#"+strings.Repeat("~", 50<<10)); r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
		} else {
			w.WriteHeader(http.StatusFound)
		}
	}, func(t *testing.T, f fetch.Fetcher) {
		reply, err := get(t, f, home)
		if reply.Status != http.StatusGone || reply.Header.Get("A-Long") != "" || reply.Header.Get("Z-Short") != "kept" {
			t.Errorf("status %d, error %v, Z-Short %q", reply.Status, err, reply.Header.Get("Z-Short"))
		}
	})
}

func TestInterimResponseFlood(t *testing.T) {
	for _, protocol := range []int{http1, http2} {
		overSockets(t, func(t *testing.T) *network {
			return serve(t, protocol, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Link", filler)
				for i := 0; i < 20 && r.Context().Err() == nil; i++ {
					w.WriteHeader(http.StatusEarlyHints)
				}
			})
		}, func(t *testing.T, f fetch.Fetcher) {
			_, err := get(t, f, home)
			wantFailure(t, err, fetch.ErrLimit, "256 KiB")
		})
	}
}

func TestRedirectLoopsAndChains(t *testing.T) {
	overEveryAdapter(t, func(w http.ResponseWriter, r *http.Request) {
		if next, ok := map[string]string{"/a": "/b", "/b": "/a"}[r.URL.Path]; ok {
			http.Redirect(w, r, next, http.StatusFound)
		} else if next, ok := strings.CutSuffix(r.URL.Path, "x"); ok {
			http.Redirect(w, r, next, http.StatusMovedPermanently)
		}
	}, func(t *testing.T, f fetch.Fetcher) {
		_, err := get(t, f, home+"a")
		wantFailure(t, err, fetch.ErrRedirects, "loop, ended at the limit of 5 redirects: "+home+"a → "+home+"b → "+home+"a")
		_, err = get(t, f, home+"xxxxxx")
		wantFailure(t, err, fetch.ErrRedirects, "more than the limit of 5")
		if reply, err := get(t, f, home+"xxxxx"); reply.URL != home || len(reply.Via()) != 5 {
			t.Errorf("five redirects: %+v, %v", reply, err)
		}
	})
}

func TestBrokenServers(t *testing.T) {
	says := func(text string) func(net.Conn) {
		return func(c net.Conn) { _, _ = io.WriteString(c, text) }
	}
	reset := func(c net.Conn) {
		_ = c.(*net.TCPConn).SetLinger(0)
		_ = c.Close()
	}
	for name, test := range map[string]struct {
		url     string
		speak   func(net.Conn)
		failure fetch.Failure
		words   string
	}{
		"no TLS":       {home, says("HTTP/1.1 400 Bad Request\r\n\r\n"), fetch.ErrRefused, "does not speak TLS"},
		"TLS alert":    {home, says("\x15\x03\x03\x00\x02\x02\x28"), fetch.ErrRefused, "handshake failed"},
		"reset in TLS": {home, reset, fetch.ErrRefused, "handshake failed"},
		"reset":        {"http://example.com/", reset, fetch.ErrFailed, "the connection broke"},
		"not HTTP":     {"http://example.com/", says("\x1b[2J\r\n"), fetch.ErrFailed, "malformed"},
		"bare 1xx":     {"http://example.com/", says(strings.Repeat("HTTP/1.1 102 \r\n\r\n", 9000)), fetch.ErrLimit, "256 KiB"},
		"bad chunk":    {"http://example.com/", says("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"), fetch.ErrFailed, "chunk"},
	} {
		t.Run(name, func(t *testing.T) {
			overSockets(t, func(t *testing.T) *network { return serveRaw(t, test.speak) }, func(t *testing.T, f fetch.Fetcher) {
				reply, err := get(t, f, test.url)
				err = cmp.Or(err, reply.Cut)
				if wantFailure(t, err, test.failure, test.words); strings.ContainsAny(fmt.Sprint(err), "\x1b") || strings.Contains(fmt.Sprint(err), "127.0.0.1") {
					t.Errorf("unfit for a report: %q", err)
				}
			})
		})
	}
}

func TestUnaskedUpgradeDoesNotHoldTheConnection(t *testing.T) {
	n := serveRaw(t, func(c net.Conn) {
		_, _ = io.WriteString(c, "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n")
	})
	s := open(t, home, fetch.Options{Fetcher: fetch.Client(n.client(t)), Limits: fetch.Limits{Request: 5 * time.Second}})
	reply, err := s.Do(t.Context(), fetch.Query{URL: "http://example.com/"})
	if reply.Status != http.StatusSwitchingProtocols || reply.Cut != nil || n.open.Load() != 0 {
		t.Errorf("%+v, %v, with %d connections open", reply, err, n.open.Load())
	}
}

func TestBadCertificates(t *testing.T) {
	for _, test := range []struct {
		url, words string
		trusted    bool
	}{{home, "unknown authority", false}, {"https://other.example/", "not other.example", true}} {
		overSockets(t, func(t *testing.T) *network {
			n := serve(t, http2, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
			if !test.trusted {
				n.roots = x509.NewCertPool()
			}
			return n
		}, func(t *testing.T, f fetch.Fetcher) {
			_, err := get(t, f, test.url)
			wantFailure(t, err, fetch.ErrCertificate, test.words)
		})
	}
}

func TestConnectionsAreSharedAndEndOnClose(t *testing.T) {
	for name, test := range map[string]struct{ protocol, atOnce int }{"HTTP1": {http1, 1}, "HTTP2": {http2, 16}} {
		t.Run(name, func(t *testing.T) {
			n := serve(t, test.protocol, func(w http.ResponseWriter, _ *http.Request) { send(w, "ok") })
			f := n.guarded(t, fetch.Policy{})
			s := open(t, home, fetch.Options{Fetcher: f, Limits: fetch.Limits{PerHost: test.atOnce}})
			var all sync.WaitGroup
			for i := range 32 {
				all.Go(func() {
					if reply, err := s.Do(t.Context(), fetch.Query{URL: fmt.Sprint(home, i)}); reply.Body != "ok" {
						t.Error(err)
					}
				})
			}
			all.Wait()
			if _ = f.Close(); len(n.dials()) != 1 || n.open.Load() != 0 {
				t.Errorf("%d connections, of which %d are open", len(n.dials()), n.open.Load())
			}
		})
	}
}

func TestCloseEndsWhatIsInFlight(t *testing.T) {
	for _, stage := range []string{"look-up", "dial", "late dial", "handshake"} {
		// The bubble fails the test if a goroutine is left behind.
		synctest.Test(t, func(t *testing.T) {
			f := fetch.NewHTTP(fetch.HTTPOptions{
				LookupIP: func(ctx context.Context, _, _ string) ([]netip.Addr, error) {
					if stage == "look-up" {
						<-ctx.Done()
					}
					return []netip.Addr{publicIP}, ctx.Err()
				},
				Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
					if stage != "handshake" {
						<-ctx.Done()
					}
					if stage == "dial" {
						return nil, ctx.Err()
					}
					client, server := net.Pipe()
					go func() { _, _ = io.Copy(io.Discard, server) }()
					return client, nil
				},
			})
			time.AfterFunc(time.Second, func() { _ = f.Close() })
			began := time.Now()
			if _, err := get(t, f, home); err == nil || time.Since(began) != time.Second {
				t.Errorf("%s: %v after %v", stage, err, time.Since(began))
			}
		})
	}
}
