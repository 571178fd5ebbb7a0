package safetytest

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/testing/testsite"
)

var now = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	runAsChild()
	goleak.VerifyTestMain(m)
}

func serve(tb testing.TB, h http.Handler, http2 bool) *testsite.Server {
	return testsite.Start(tb, h, http2, host, "*."+host)
}

// A visit runs the product once with a Fetcher.
type visit func(fetch.Fetcher)

// adapters lists every way in which the product can reach a handler. The last call
// of the visit is the one to judge.
var adapters = []struct {
	name  string
	reach func(*testing.T, http.Handler, visit)
}{
	{"HTTP1", func(t *testing.T, h http.Handler, v visit) { v(serve(t, h, false).Fetcher(t)) }},
	{"HTTP2", func(t *testing.T, h http.Handler, v visit) { v(serve(t, h, true).Fetcher(t)) }},
	{"Client", func(t *testing.T, h http.Handler, v visit) {
		opts := serve(t, h, true).Options()
		transport := &http.Transport{DialContext: opts.Dial, TLSClientConfig: opts.TLS, ForceAttemptHTTP2: true}
		defer transport.CloseIdleConnections()
		v(fetch.Client(&http.Client{Transport: transport}))
	}},
	{"Handler", func(_ *testing.T, h http.Handler, v visit) { v(fetch.Handler(origin, h)) }},
	{"Func", func(_ *testing.T, h http.Handler, v visit) { v(anyHost(h)) }},
	{"Limit", func(t *testing.T, h http.Handler, v visit) { v(fetch.Limit(serve(t, h, true).Fetcher(t), 12, 8)) }},
	{"Preview", func(t *testing.T, h http.Handler, v visit) {
		v(fetch.Preview(serve(t, h, true).Fetcher(t), origin, "http://preview."+host))
	}},
	{"Record", func(t *testing.T, h http.Handler, v visit) { v(fixture.NewRecorder(serve(t, h, true).Fetcher(t))) }},
	{"Replay", func(t *testing.T, h http.Handler, v visit) {
		recorder := fixture.NewRecorder(anyHost(h))
		v(recorder)
		replay, err := fixture.Open(save(t, recorder, "site.har"))
		if err != nil {
			t.Fatal(err)
		}
		v(replay)
	}},
}

// anyHost serves every origin from h, with no socket.
func anyHost(h http.Handler) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		return fetch.Handler(req.URL.Scheme+"://"+req.URL.Host, h).Fetch(ctx, req)
	})
}

func save(t *testing.T, recorder *fixture.Recorder, name string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	if err := recorder.Save(name, fixture.Info{URL: origin, Now: now}); err != nil {
		t.Fatal(err)
	}
	return name
}

func audit(tb testing.TB, opts readiness.Options) *readiness.Report {
	tb.Helper()
	opts.Now = now
	report, err := readiness.Audit(tb.Context(), origin, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func validate(tb testing.TB, opts indexai.Options) *indexai.Report {
	tb.Helper()
	opts.Now = now
	report, err := indexai.Validate(tb.Context(), origin, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func asText(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// doubted lists the inconclusive parts of a report.
func doubted(report *readiness.Report) (ids []string) {
	for _, result := range report.Checks {
		if result.Inconclusive {
			ids = append(ids, result.ID)
		}
	}
	if report.IndexAI != nil && report.IndexAI.Inconclusive {
		ids = append(ids, "IAI")
	}
	return ids
}

// except serves the paths from h, and the rest from s.
func (s site) except(h http.HandlerFunc, paths ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(" "+strings.Join(paths, " ")+" ", " "+r.URL.Path+" ") {
			h(w, r)
		} else {
			s.ServeHTTP(w, r)
		}
	})
}

// silentListener accepts connections, in the kernel, and never says a word.
func silentListener(tb testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestTheOrdinarySiteIsConclusiveThroughEveryAdapter(t *testing.T) {
	ordinary := newSite(layout{})
	want := audit(t, readiness.Options{Fetcher: anyHost(ordinary)})
	if ids := doubted(want); len(ids) > 0 || want.IndexAI.Level != indexai.Level3 {
		t.Fatalf("inconclusive: %v, in %s", ids, asText(want))
	}
	for _, adapter := range adapters {
		adapter.reach(t, ordinary, func(f fetch.Fetcher) {
			if got := audit(t, readiness.Options{Fetcher: f}); asText(got) != asText(want) {
				t.Errorf("%s: got %s\nwant %s", adapter.name, asText(got), asText(want))
			}
		})
	}
}

// eventually waits for the server's side to notice what the client has done.
func eventually(t *testing.T, fault func() string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); fault() != ""; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(fault())
		}
	}
}
