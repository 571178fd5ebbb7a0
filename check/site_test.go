package check_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

const home = "-- https://site.example/ --\n200\nContent-Type: text/html\n\n<!doctype html><title>Home</title><p>Hello\n"

// A visit is a Site over a txtar, with the requests that it made.
type visit struct {
	*check.Site
	mu    sync.Mutex
	asked []string
}

func open(t *testing.T, txtar string, limits fetch.Limits) *visit {
	t.Helper()
	site, err := fixture.Parse("test.txtar", []byte(txtar))
	if err != nil {
		t.Fatal(err)
	}
	v := &visit{}
	session, err := fetch.NewSession(t.Context(), "https://site.example/", fetch.Options{Limits: limits,
		Fetcher: fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
			v.mu.Lock()
			v.asked = append(v.asked, strings.TrimPrefix(req.URL.String(), "https://site.example"))
			v.mu.Unlock()
			return site.Fetch(ctx, req)
		})})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	v.Site = check.NewSite(session, check.Options{Now: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)})
	return v
}

func (v *visit) requests() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Sorted(slices.Values(v.asked))
}

// passing returns a check that does something and then passes.
func passing(do func(context.Context, *check.Site)) check.Check {
	return check.Func(check.Info{ID: "T-01"}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		do(ctx, site)
		return check.Result{Status: check.Pass}, nil
	})
}

func TestFileIsRealOnlyByItsBytes(t *testing.T) {
	const file = "-- https://site.example/f.txt --\n"
	for name, tc := range map[string]struct {
		txtar               string
		found, inconclusive bool
		problem             string
	}{
		"text":             {file + "200\nContent-Type: text/html\n\nhello\n", true, false, ""},
		"missing":          {"", false, false, "answered 404"},
		"blank":            {file + "200\n\n\uFEFF \n", false, false, "empty"},
		"HTML":             {file + "200\nContent-Type: text/plain\n\n<!DOCTYPE html><p>app\n", false, false, "HTML page"},
		"catch-all":        {"-- https://site.example/* --\n200\n\nok\n", false, false, "same bytes"},
		"echoing":          {file + "200\n\nno /f.txt here\n-- https://site.example/* --\n200\n\nno " + check.MissingPath + " here\n", false, false, "same text"},
		"beside catch-all": {file + "200\n\nmine\n-- https://site.example/* --\n200\n\nok\n", true, false, ""},
		"unsure":           {file + "200\n\nmine\n-- https://site.example/* --\n503\n", true, true, "cannot be ruled out"},
		"outage":           {file + "timeout\n", false, true, "timed out"},
		"throttled":        {file + "429\n", false, true, "answered 429"},
		"loop":             {file + "302\nLocation: /f.txt\n", false, false, "redirect loop"},
		"cut":              {file + "200\n\n" + strings.Repeat("long ", 300), true, true, "limit of 1 KiB"},
		"cut catch-all":    {"-- https://site.example/* --\n200\n\n" + strings.Repeat("long ", 300), false, false, "same bytes"},
	} {
		got := open(t, home+tc.txtar, fetch.Limits{FileBytes: 1024}).File(t.Context(), "/f.txt")
		if got.Found != tc.found || got.Inconclusive != tc.inconclusive || !strings.Contains(got.Problem, tc.problem) {
			t.Errorf("%s: found %v, inconclusive %v, problem %q", name, got.Found, got.Inconclusive, got.Problem)
		}
	}
}

func TestOnlyWhatIsAskedForIsFetchedAndOnce(t *testing.T) {
	v := open(t, home+"-- https://site.example/robots.txt --\n200\n\nUser-agent: *\n", fetch.Limits{})
	if got := v.requests(); len(got) > 0 {
		t.Fatalf("a new Site made requests: %v", got)
	}
	reader := passing(func(ctx context.Context, site *check.Site) {
		site.Graph(ctx)
		site.Robots(ctx)
		site.Document(ctx, "/")
		site.Document(ctx, "about#team")
	})
	for _, result := range v.RunAll(t.Context(), []check.Check{reader, reader, reader}) {
		if result.Status != check.Pass || result.Inconclusive {
			t.Errorf("got %+v", result)
		}
	}
	if diff := cmp.Diff([]string{"/", "/about", "/robots.txt"}, v.requests()); diff != "" {
		t.Error(diff)
	}
}

func TestSitemapsAreCappedAndReadOnce(t *testing.T) {
	index := "200\n\n<sitemapindex>"
	for _, name := range []string{"index", "a", "b", "c"} {
		index += "<sitemap><loc>https://site.example/" + name + ".xml</loc></sitemap>"
	}
	v := open(t, home+`-- https://site.example/robots.txt --
200

Sitemap: /index.xml
Sitemap: HTTPS://Site.Example:443/index.xml
Sitemap: /2.xml
Sitemap: /3.xml
Sitemap: /4.xml
Sitemap: https://user:secret@site.example/5.xml
Sitemap: /6.xml
-- https://site.example/sitemap.xml --
301
Location: /index.xml
-- https://site.example/index.xml --
`+index+"</sitemapindex>\n", fetch.Limits{})
	sitemaps := v.Sitemaps(t.Context())
	if diff := cmp.Diff([]string{"/", "/2.xml", "/3.xml", "/4.xml", "/a.xml", "/b.xml", "/index.xml", "/robots.txt", "/sitemap.xml"}, v.requests()); diff != "" {
		t.Error(diff)
	}
	if first, last := sitemaps[0], sitemaps[len(sitemaps)-1]; !first.Found || first.DeclaredAt != 1 || last.Parent != first.URL {
		t.Errorf("first %+v, last %+v", first, last)
	}
	if text := fmt.Sprintf("%+v", sitemaps); strings.Contains(text, "secret") {
		t.Errorf("a password is kept: %s", text)
	}
}

func TestRobotsCutByTheLimitDropsItsLastLine(t *testing.T) {
	const start = "User-agent: *\nDisallow: /"
	file := open(t, home+"-- https://site.example/robots.txt --\n200\n\n"+start+"private\n", fetch.Limits{RobotsBytes: int64(len(start))}).Robots(t.Context())
	if !file.Rules.Allowed("Googlebot", "/") || !file.Inconclusive || file.Unavailable {
		t.Errorf("got %+v", file)
	}
}

func TestReadingAnAbsentPageMakesACheckInconclusive(t *testing.T) {
	viaMemo := check.Memo(func(ctx context.Context, site *check.Site) (int, error) { return site.Page(ctx).Words(), nil })
	v := open(t, "-- https://site.example/ --\n503\nX-Robots-Tag: noindex\n\n<p>Back soon\n", fetch.Limits{})
	for name, read := range map[string]func(context.Context, *check.Site) bool{
		"Page":   func(ctx context.Context, s *check.Site) bool { return s.Page(ctx).Words() == 0 },
		"Header": func(ctx context.Context, s *check.Site) bool { return s.Header(ctx).Get("X-Robots-Tag") == "" },
		"Graph":  func(ctx context.Context, s *check.Site) bool { return s.Graph(ctx).Blocks() == 0 },
		"Memo":   func(ctx context.Context, s *check.Site) bool { n, err := viaMemo(ctx, s); return n == 0 && err == nil },
	} {
		empty := false
		got := v.Run(t.Context(), passing(func(ctx context.Context, s *check.Site) { empty = read(ctx, s) }))
		if !empty || !got.Inconclusive || len(got.Evidence) != 1 || !strings.Contains(got.Evidence[0].Note, "503") {
			t.Errorf("%s: empty %v, result %+v", name, empty, got)
		}
	}
	if got := v.Run(t.Context(), passing(func(ctx context.Context, s *check.Site) { s.Homepage(ctx) })); got.Inconclusive {
		t.Errorf("Homepage alone gave %+v", got)
	}
}

func TestBudgetsAreChargedOnSharedReplies(t *testing.T) {
	files := "-- https://site.example/f/* --\n200\n\n" + strings.Repeat("x", 99) + "\n"
	for limit, limits := range map[string]fetch.Limits{"2 requests": {CheckRequests: 2}, "250 bytes": {CheckBytes: 250}} {
		v := open(t, home+files, limits)
		for range 2 {
			var got []check.File
			result := v.Run(t.Context(), passing(func(ctx context.Context, site *check.Site) {
				got = site.Files(ctx, fetch.Query{URL: "/f/1"}, fetch.Query{URL: "/f/2"}, fetch.Query{URL: "/f/3"})
			}))
			if !got[1].Found || !errors.Is(got[2].Err, fetch.ErrLimit) || !result.Inconclusive || !strings.Contains(result.Evidence[0].Note, limit) {
				t.Errorf("%s: files %+v, result %+v", limit, got, result)
			}
		}
	}
}

func TestMemoComputesOnceASite(t *testing.T) {
	var calls atomic.Int32
	count := check.Memo(func(context.Context, *check.Site) (int32, error) { return calls.Add(1), nil })
	other := check.Memo(func(context.Context, *check.Site) (int32, error) { panic("oops") })
	for want := range int32(2) {
		v := open(t, home, fetch.Limits{})
		for range 3 {
			if got, err := count(t.Context(), v.Site); got != want+1 || err != nil {
				t.Errorf("got %d, %v; want %d", got, err, want+1)
			}
		}
		if _, err := other(t.Context(), v.Site); err == nil || !strings.Contains(err.Error(), "oops") {
			t.Errorf("a panic gave %v", err)
		}
	}
}

type nilError struct{ text string }

func (e *nilError) Error() string { return e.text }

func TestABrokenCheckGivesAnErrorResult(t *testing.T) {
	v := open(t, home, fetch.Limits{})
	for want, run := range map[string]func() (check.Result, error){
		"oops":      func() (check.Result, error) { panic("oops") },
		"no luck":   func() (check.Result, error) { return check.Result{Status: check.Pass}, errors.New("no luck") },
		`status ""`: func() (check.Result, error) { return check.Result{}, nil },
		"exited":    func() (check.Result, error) { runtime.Goexit(); return check.Result{}, nil },
		"nil":       func() (check.Result, error) { return check.Result{}, (*nilError)(nil) },
	} {
		got := v.Run(t.Context(), check.Func(check.Info{ID: "T"}, func(context.Context, *check.Site) (check.Result, error) { return run() }))
		if got.Status != check.Error || !strings.Contains(got.Message, want) || got.Evidence == nil {
			t.Errorf("got %+v, want an error with %q", got, want)
		}
	}
}

func TestAStuckCheckCostsOnlyItsOwnResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		v := open(t, home, fetch.Limits{Total: 5 * time.Second})
		began := time.Now()
		got := map[int]check.Result{}
		for i, result := range v.RunAll(t.Context(), []check.Check{
			passing(func(context.Context, *check.Site) { <-release }),
			passing(func(ctx context.Context, site *check.Site) { site.Page(ctx) }),
		}) {
			got[i] = result
		}
		if got[0].Status != check.NA || !got[0].Inconclusive || !strings.Contains(got[0].Message, "5s") || got[1].Status != check.Pass {
			t.Errorf("got %+v", got)
		}
		if took := time.Since(began); took != 5*time.Second {
			t.Errorf("took %v on the fake clock", took)
		}
	})
}

func TestResultsAreBoundedAndGetTheGeneralFix(t *testing.T) {
	got := open(t, home, fetch.Limits{}).Run(t.Context(), check.Func(check.Info{ID: "T", Fix: "Mend it."}, func(context.Context, *check.Site) (check.Result, error) {
		r := check.Result{Status: check.Warn, Severe: true, Message: "\xff" + strings.Repeat("m", 5000)}
		for line := range 50 {
			r.Evidence = append(r.Evidence, check.Evidence{Line: line + 1, Excerpt: strings.Repeat("e\n", 5000)})
		}
		return r, nil
	}))
	if got.Fix != "Mend it." || got.Severe || len(got.Message) > 1010 || !strings.HasPrefix(got.Message, "\uFFFD") {
		t.Errorf("fix %q, severe %v, message of %d bytes", got.Fix, got.Severe, len(got.Message))
	}
	if len(got.Evidence) != 21 || got.Evidence[20].Note != "and 30 more" || len(got.Evidence[0].Excerpt) > 210 {
		t.Errorf("got %d pieces of evidence, the last %+v", len(got.Evidence), got.Evidence[len(got.Evidence)-1])
	}
}
