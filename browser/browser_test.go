package browser_test

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/browser"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// unhurried keeps a busy machine from deciding a test.
var unhurried = fetch.Limits{Request: time.Minute, Total: 3 * time.Minute}

// chromium has no sandbox, which some machines that run tests cannot give. The pages are ours.
func chromium(t *testing.T, path string) *browser.Chromium {
	t.Helper()
	c, err := browser.New(browser.Options{Path: path, NoSandbox: true})
	if errors.Is(err, browser.ErrNotFound) || testing.Short() {
		t.Skip("needs Chromium, and is not short")
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func audit(t *testing.T, url string, opts readiness.Options) (*readiness.Report, readiness.Result) {
	t.Helper()
	opts.Only, opts.Now = []string{"VIS"}, time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)
	if opts.Limits.Total == 0 {
		opts.Limits = unhurried
	}
	report, err := readiness.Audit(t.Context(), url, opts)
	if err != nil {
		t.Fatal(err)
	}
	result, _ := report.Check("VIS-01")
	return report, result
}

// A spy notes each request on its way to a Fetcher.
type spy struct {
	next fetch.Fetcher
	mu   sync.Mutex
	seen []string
}

func (s *spy) Fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	s.mu.Lock()
	s.seen = append(s.seen, req.Method+" "+req.URL.Host+req.URL.Path+req.Header.Get("Referer")+req.Header.Get("Cookie"))
	s.mu.Unlock()
	return s.next.Fetch(ctx, req)
}

func TestAnApplicationIsRenderedRecordedAndReplayed(t *testing.T) {
	c := chromium(t, "")
	site, err := fixture.Open("testdata/application.txtar")
	if err != nil {
		t.Fatal(err)
	}
	requests := &spy{next: site}
	recorder := fixture.NewRecorder(requests)
	report, result := audit(t, site.URL, readiness.Options{Fetcher: recorder, Browser: c})
	if result.Status != check.Fail || result.Inconclusive {
		t.Fatalf("got %+v", result)
	}
	got := report.Visual.Comparison
	want := []string{
		"This is visit number 1 from your browser.", "An evening at the wheel costs $49.", "The studio opens at ten each day.",
		"A worker fetched the glaze list.", "A shadow tree holds words slotted by hand.", "A timer brings this line late.", "$49", "Course",
	}
	if diff := cmp.Diff(want, slices.Concat(got.Missed, got.MissedPrices, got.MissedTypes)); diff != "" {
		t.Error(diff)
	}
	if shot, err := jpeg.DecodeConfig(bytes.NewReader(got.Screenshot)); err != nil || shot.Width != 960 {
		t.Errorf("the screenshot is %d wide: %v", shot.Width, err)
	}
	// Nothing that acts was sent, and nothing of Chromium's own.
	seen := slices.DeleteFunc(requests.seen, func(r string) bool { return strings.HasPrefix(r, "OPTIONS api.example/") })
	if diff := cmp.Diff([]string{
		"GET kiln.example/", "GET kiln.example/checkout.js", "GET kiln.example/classes", "GET kiln.example/glaze",
		"GET kiln.example/old/checkout.js", "GET kiln.example/site.css", "GET kiln.example/worker.js", "POST api.example/graphql",
	}, slices.Sorted(slices.Values(seen))); diff != "" {
		t.Error(diff)
	}

	name := filepath.Join(t.TempDir(), "site.har")
	if err := recorder.Save(name, fixture.Info{URL: site.URL}); err != nil {
		t.Fatal(err)
	}
	recording, err := fixture.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	// The count of visits also shows that the profile is new.
	replayed, _ := audit(t, site.URL, readiness.Options{Fetcher: recording, Browser: c})
	if diff := cmp.Diff(report.Checks, replayed.Checks); diff != "" {
		t.Error(diff)
	}
}

func siteOf(t *testing.T, page string, rest ...string) fetch.Fetcher {
	t.Helper()
	site, err := fixture.Parse("site.txtar", []byte("-- https://kiln.example/ --\n200\nContent-Type: text/html\n\n"+page+"\n"+strings.Join(rest, "\n")+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func TestAScriptThatDidNotComeLeavesThePassInDoubt(t *testing.T) {
	site := siteOf(t, `<h1>Kiln Works</h1><script src="/down.js?key=1"></script><script src="/gone.js"></script>
		<script>for (let i = 0; i < 510; i++) fetch("/n/" + i).catch(() => {})</script>`, "-- https://kiln.example/down.js* --\ntimeout")
	_, result := audit(t, "https://kiln.example/", readiness.Options{Fetcher: site, Browser: chromium(t, "")})
	if e := result.Evidence; result.Status != check.Pass || !result.Inconclusive || len(e) != 2 ||
		!strings.Contains(e[0].Note, "kiln.example/down.js: ") || !strings.Contains(e[1].Note, "500 requests") {
		t.Errorf("got %+v", result)
	}
}

func TestNewSaysWhatIsMissing(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := browser.New(browser.Options{Path: self}); errors.Is(err, browser.ErrSandbox) != (os.Geteuid() == 0) {
		t.Errorf("for the user %d: %v", os.Geteuid(), err)
	}
	if _, err := browser.New(browser.Options{Path: self + "-not"}); !errors.Is(err, browser.ErrNotFound) || !strings.Contains(err.Error(), "-not") {
		t.Errorf("got %v", err)
	}
}
