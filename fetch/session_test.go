package fetch_test

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/fetch"
)

// redirecting sends a request on to its "to" parameter, and echoes any other.
func redirecting(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	if query := req.URL.Query(); query.Has("to") {
		status := http.StatusFound
		_, _ = fmt.Sscan(query.Get("status"), &status)
		return respond(status, http.NoBody, "Location", query.Get("to"))
	}
	return respond(200, strings.NewReader(fmt.Sprint(req.Method, " ", req.Body, " ", req.Header)))
}

func TestCallerHeadersStayOnTheirOrigin(t *testing.T) {
	var logged bytes.Buffer
	s := open(t, "example.com", fetch.Options{
		Fetcher: fetch.Func(redirecting), Header: http.Header{"authorization": {"session-secret"}},
		Logger: slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	for to, want := range map[string]bool{
		home: true, "HTTPS://EXAMPLE.com:443": true, "http://example.com/": false, "https://example.com:8443/": false, "http://example.com:443/": false,
		"https://www.example.com/": false, "https://example.com.other.example/": false,
	} {
		direct, _ := s.Do(t.Context(), fetch.Query{URL: to})
		reply, err := s.Do(t.Context(), fetch.Query{URL: home + "?to=" + to, Header: http.Header{"X-Key": {"query-secret"}, "Accept": {"text/markdown"}}})
		if strings.Contains(direct.Body, "session-secret") != want || strings.Contains(reply.Body, "session-secret") != want ||
			strings.Contains(reply.Body, "query-secret") != want || !strings.Contains(reply.Body, "text/markdown") {
			t.Errorf("%s got %q and %q (%v)", to, direct.Body, reply.Body, err)
		}
	}
	if !strings.Contains(logged.String(), "status=302") || strings.Contains(logged.String(), "secret") {
		t.Errorf("log:\n%s", &logged)
	}
}

func TestNoHeaderCookieOrRefererCrossesTheWire(t *testing.T) {
	overSockets(t, func(t *testing.T) *network {
		return serve(t, plain, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.Header().Set("Set-Cookie", "id=secret")
				http.Redirect(w, r, "http://example.com:443/echo", http.StatusFound)
			}
			_ = r.Header.Write(w)
		})
	}, func(t *testing.T, f fetch.Fetcher) {
		s := open(t, "http://example.com/?secret", fetch.Options{Fetcher: f, Header: http.Header{"Authorization": {"secret"}}})
		if reply, err := s.Root(t.Context()); !strings.Contains(reply.Body, fetch.DefaultUserAgent) || strings.Contains(reply.Body, "secret") {
			t.Errorf("%q, %v", reply.Body, err)
		}
	})
}

func TestRedirects(t *testing.T) {
	s := open(t, home, fetch.Options{Fetcher: fetch.Func(redirecting)})
	for status, want := range map[int]string{301: "GET  ", 302: "GET  ", 303: "GET  ", 307: "POST data ", 308: "POST data ", 300: ""} {
		reply, err := s.Do(t.Context(), fetch.Query{Method: "post", Body: "data", URL: fmt.Sprint(home, "?to=/&status=", status)})
		if got, _, _ := strings.Cut(reply.Body, "map"); got != want || err != nil {
			t.Errorf("%d: %q, %v", status, reply.Body, err)
		}
	}
	for to, want := range map[string]string{
		"../a b#c": home + "a%20b", "//Bücher.example": "https://xn--bcher-kva.example/", "/100%?q=é": home + "100%25?q=%C3%A9", "": home + "?to=",
	} {
		if reply, err := s.Do(t.Context(), fetch.Query{URL: home + "?to=" + url.QueryEscape(to)}); reply.URL != want {
			t.Errorf("%q led to %q (%v), want %q", to, reply.URL, err, want)
		}
	}
	if reply, _ := s.Do(t.Context(), fetch.Query{URL: home + "?to=/", MaxRedirects: -1}); reply.Status != http.StatusFound {
		t.Errorf("followed to %+v", reply)
	}
	_, err := s.Do(t.Context(), fetch.Query{URL: home + "?to=?to=?to=?to=/", MaxRedirects: 3})
	wantFailure(t, err, fetch.ErrRedirects, "limit of 3")
	_, err = s.Do(t.Context(), fetch.Query{URL: home + "?to=http://me:hunter2@[bad"})
	if wantFailure(t, err, fetch.ErrURL, "not a usable URL"); strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a password in %v", err)
	}
	_, err = s.Do(t.Context(), fetch.Query{URL: home + strings.Repeat("a", 8000)})
	wantFailure(t, err, fetch.ErrLimit, "8000 bytes")
	_, err = s.Do(t.Context(), fetch.Query{URL: home + "?to=/private", Allow: func(u *url.URL) error {
		return map[string]error{"/private": io.ErrNoProgress}[u.Path]
	}})
	if !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("Allow's error came back as %v", err)
	}
}

func TestContentCodings(t *testing.T) {
	const text = "some text"
	deflated := func(w io.WriteCloser, into *bytes.Buffer) string {
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		return into.String()
	}
	var wrapped, bare bytes.Buffer
	raw, _ := flate.NewWriter(&bare, flate.BestSpeed)
	for _, test := range []struct{ coding, sent, want, cut string }{
		{"gzip", gzipped(text), text, ""},
		{"X-GZIP", gzipped("some ") + gzipped("") + gzipped("text"), text, ""},
		{"gzip", gzipped(text) + "\n", text, ""},
		{"gzip", gzipped(text) + "<!-- cached -->", text, ""},
		{"gzip", text, text, ""},
		{"gzip", "", "", ""},
		{"", gzipped(text), gzipped(text), ""},
		{"identity, UTF-8", text, text, ""},
		{"deflate", deflated(zlib.NewWriter(&wrapped), &wrapped), text, ""},
		{"deflate, gzip", gzipped(deflated(raw, &bare)), text, ""},
		{"gzip", strings.TrimSuffix(gzipped(text), "\x00"), text, "broke"},
		{"br", brotlied(text), text, ""},
		{"br", brotlied(text) + "\n", text, ""},
		{"br", "\x06", "", ""},
		{"br", strings.TrimSuffix(brotlied(text), "\x03"), text, "broke"},
		{"zstd", zstded("some ") + zstded("text"), text, ""},
		{"zstd", text, text, ""},
		{"zstd", "\x28\xb5\x2f\xfd\x00\x88\x01\x00\x00", "", "window size"}, // 128 MiB
		{"zstd, gzip", gzipped(zstded(text)), text, ""},
		{"zstd, br", brotlied(zstded(text)), "", "limit of one"},
		{"compress", text, "", "not asked for"},
		{"gzip, gzip, gzip, gzip", text, "", "limit of 3"},
	} {
		reply, err := get(t, serving(test.sent, "Content-Encoding", test.coding), home)
		if err != nil || reply.Body != test.want || (reply.Cut == nil) != (test.cut == "") || !strings.Contains(fmt.Sprint(reply.Cut), test.cut) {
			t.Errorf("%s %q: %q, cut %v, %v", test.coding, test.sent, reply.Body, reply.Cut, err)
		}
	}
}

func TestDefaultSizes(t *testing.T) {
	s := open(t, home, fetch.Options{Fetcher: fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
		endless := readerFunc(func(p []byte) (int, error) { return len(p), nil })
		return respond(map[string]int{"/": 200, "/missing": 404}[req.URL.Path], endless)
	})})
	for want, q := range map[int]fetch.Query{2 << 20: {URL: home}, 15 << 20: {URL: home, Page: true}, 16 << 10: {URL: home + "missing"}} {
		reply, _ := s.Do(t.Context(), q)
		if wantFailure(t, reply.Cut, fetch.ErrLimit, "iB"); len(reply.Body) != want {
			t.Errorf("%+v: %d bytes, want %d", q, len(reply.Body), want)
		}
	}
}

func TestSharingNeverDependsOnArrivalOrder(t *testing.T) {
	const size = 70 << 10
	text := strings.Repeat("0123456789", size/10)
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			s := open(t, home, fetch.Options{Fetcher: fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
				time.Sleep(5 * time.Millisecond)
				return serving(text)(ctx, req)
			})})
			var all sync.WaitGroup
			for _, limit := range []int64{1, 2000, 32 << 10, size - 1, size, size + 1} {
				delay, way := time.Duration(random.IntN(12))*time.Millisecond, random.IntN(4)
				all.Go(func() {
					time.Sleep(delay)
					got, cut := read(t, s, fetch.Query{URL: home, MaxBytes: limit, Unshared: way == 0}, way == 1)
					if got != text[:min(limit, size)] || errors.Is(cut, fetch.ErrLimit) != (limit < size) {
						t.Errorf("seed %d, limit %d: %d bytes, cut %v", seed, limit, len(got), cut)
					}
				})
			}
			all.Wait()
		})
	}
}

func read(t *testing.T, s *fetch.Session, q fetch.Query, streamed bool) (string, error) {
	if !streamed {
		reply, err := s.Do(t.Context(), q)
		return reply.Body, cmp.Or(err, reply.Cut)
	}
	_, stream, err := s.Open(t.Context(), q)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	data, err := io.ReadAll(stream)
	return string(data), err
}

func TestWhatIsShared(t *testing.T) {
	var calls atomic.Int32
	s := open(t, home, fetch.Options{Fetcher: counted(&calls, fetch.Func(redirecting))})
	for _, test := range []struct {
		q    fetch.Query
		want int32 // exchanges when it is asked for twice
	}{
		{fetch.Query{URL: home}, 1},
		{fetch.Query{URL: "HTTPS://Example.com:443#top", Method: "get", Attempt: 1, MaxBytes: 3}, 0},
		{fetch.Query{URL: home, Unshared: true}, 0},
		{fetch.Query{URL: home + "?to=/"}, 1},
		{fetch.Query{URL: home, Page: true}, 1},
		{fetch.Query{URL: home, Attempt: 2}, 1},
		{fetch.Query{URL: home, Method: "HEAD"}, 1},
		{fetch.Query{URL: home, Header: http.Header{"Accept": {"a/b"}}}, 1},
		{fetch.Query{URL: home, Header: http.Header{"accept": {"a/b"}}}, 0},
		{fetch.Query{URL: home, Method: "POST"}, 2},
		{fetch.Query{URL: home + "once", Unshared: true}, 2},
	} {
		_, _ = read(t, s, test.q, false)
		_, _ = read(t, s, test.q, false)
		if got := calls.Swap(0); got != test.want {
			t.Errorf("%+v: %d exchanges, want %d", test.q, got, test.want)
		}
	}
}

func TestOneCallerCannotChangeWhatAnotherSees(t *testing.T) {
	s := open(t, home, fetch.Options{Fetcher: fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
		req.Root.Host, req.Header["Accept"][0] = "changed", "changed"
		if req.URL.Path == "/down" {
			return nil, fetch.ErrRefused
		}
		return &fetch.Response{Status: 200, Header: http.Header{"content-type": {"Text/HTML ; charset=utf-8"}}, Body: io.NopCloser(strings.NewReader("long"))}, nil
	})})
	for range 2 {
		reply, _ := s.Do(t.Context(), fetch.Query{URL: home, MaxBytes: 1})
		_, err := s.Do(t.Context(), fetch.Query{URL: home + "down"})
		if seen := fmt.Sprint(reply.MediaType(), reply.Cut, err, s.URL()); !strings.HasPrefix(seen, "text/html") || strings.Contains(seen, "changed") {
			t.Fatal(seen)
		}
		reply.Header.Values("Content-Type")[0] = "changed"
		for _, err := range []error{err, reply.Cut} {
			if failure, ok := errors.AsType[*fetch.Error](err); ok {
				failure.Detail = "changed"
			}
		}
	}
}

func TestRoot(t *testing.T) {
	for _, test := range []struct {
		typed         string
		secure, plain error
		asked         []string
		want          error
	}{
		{"example.com", nil, nil, []string{"https"}, nil},
		{"example.com", fetch.ErrCertificate, nil, []string{"https", "http"}, nil},
		{"example.com", fetch.ErrRefused, fetch.ErrTimeout, []string{"https", "http"}, fetch.ErrUnreachable},
		{"example.com", fetch.ErrBlocked, nil, []string{"https"}, fetch.ErrBlocked},
		{home, fetch.ErrRefused, nil, []string{"https"}, fetch.ErrUnreachable},
	} {
		var asked []string
		_, err := open(t, test.typed, fetch.Options{Fetcher: fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
			asked = append(asked, req.URL.Scheme)
			return &fetch.Response{Status: 500}, map[string]error{"https": test.secure, "http": test.plain}[req.URL.Scheme]
		})}).Root(t.Context())
		if !errors.Is(err, test.want) || !slices.Equal(asked, test.asked) {
			t.Errorf("%+v: asked %v, got %v", test, asked, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, opts := range []fetch.Options{
		{Limits: fetch.Limits{PerHost: -1}}, {UserAgent: "a\nb"},
		{Header: http.Header{"Authorization": {"secret\r\nX: y"}}}, {Header: http.Header{"Authorization: secret": {""}}},
	} {
		if _, err := fetch.NewSession(t.Context(), home, opts); !errors.Is(err, fetch.ErrOptions) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", opts, err)
		}
	}
}

func BenchmarkDo(b *testing.B) {
	for _, size := range []int{100 << 10, 1000 << 10} {
		b.Run(fmt.Sprint(size>>10, "KiB"), func(b *testing.B) {
			s := open(b, home, fetch.Options{Fetcher: serving(strings.Repeat("a", size)), Limits: fetch.Limits{Total: time.Hour}})
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				if reply, err := s.Do(b.Context(), fetch.Query{URL: home, Unshared: true}); len(reply.Body) != size {
					b.Fatal(err)
				}
			}
		})
	}
}
