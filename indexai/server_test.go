package indexai_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/readiness/readiness/fetch"
)

// loopback starts a server, and returns its origin and a guarded Fetcher for it.
func loopback(t testing.TB, h http.Handler) (string, fetch.Fetcher) {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	fetcher := fetch.NewHTTP(fetch.HTTPOptions{Policy: fetch.Policy{AllowHosts: []string{server.Listener.Addr().String()}}})
	t.Cleanup(func() { _ = fetcher.Close() })
	return server.URL, fetcher
}

// withServer puts the site's /mcp on a loopback socket.
func (s *site) withServer(t testing.TB, h http.Handler) {
	address, direct := loopback(t, h)
	preview := fetch.Preview(direct, origin, address)
	s.opts.Fetcher = fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == "/mcp" {
			return preview.Fetch(ctx, req)
		}
		return s.Fetch(ctx, req)
	})
}

func TestProbeLeavesAnOpenStream(t *testing.T) {
	s := newSite()
	s.withServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\r\r", marshal(s.rpc))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	if got := verdict(s.validate(t)); got != "3" {
		t.Errorf("got %q, want 3", got)
	}
}

func TestProbeOfHostileServers(t *testing.T) {
	pages := 0
	for name, tc := range map[string]struct {
		want, limit string
		serve       func(w http.ResponseWriter, s *site)
	}{
		"endless notifications": {"2b L3-01?", "limit of 64 KiB", func(w http.ResponseWriter, _ *site) {
			w.Header().Set("Content-Type", "text/event-stream")
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("data: {\"method\":\"ping\"}\n\n", 100))
			}
		}},
		"deep reply": {"2b L3-01?", "limit of 100 levels", func(w http.ResponseWriter, _ *site) { fmt.Fprint(w, strings.Repeat(`{"result":`, 1000)) }},
		"endless list": {"3 L3-09?", "limit of 50 pages", func(w http.ResponseWriter, s *site) {
			pages++
			set(s.rpc, "result/nextCursor", fmt.Sprint(pages))
			set(s.rpc, "result/tools", list{newTool(fmt.Sprint("tool_", pages))})
			fmt.Fprint(w, marshal(s.rpc))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite()
			s.opts.Limits.FileBytes = 64 << 10
			var mu sync.Mutex
			s.withServer(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { mu.Lock(); defer mu.Unlock(); tc.serve(w, s) }))
			if report := s.validate(t); verdict(report) != tc.want || !strings.Contains(report.Findings[0].Message, tc.limit) {
				t.Errorf("want %q and %q, got %s", tc.want, tc.limit, encode(t, report.Findings))
			}
		})
	}
}
