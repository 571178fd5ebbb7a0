// Package readinesstest audits sites inside go test, offline and at a fixed time.
//
// [Handler], [FS] and [Fixture] give a report; [MinScore], [MinLevel], [Status]
// and [Golden] hold it to what you expect, and show the evidence and the fix when
// it falls short. [Case] and [Check] run a txtar fixture against its own "want:"
// lines.
//
// Unless Options.Now or the fixture says otherwise, the time is [Now].
// Options.Fetcher is always replaced.
package readinesstest

import (
	"io/fs"
	"net/http"
	"testing"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

// Now returns the fixed time of audits in tests: the start of 1 October 2026, UTC.
// FRS-01 ignores dates after it, so set Options.Now for a site that has them.
func Now() time.Time { return time.Date(2026, time.October, 1, 0, 0, 0, 0, time.UTC) }

// Handler audits url, with h serving its origin. Give the public URL, so that the
// site's canonical links and sitemap match. An error ends the test.
func Handler(tb testing.TB, url string, h http.Handler, opts readiness.Options) *readiness.Report {
	tb.Helper()
	opts.Fetcher = fetch.Handler(url, h)
	return mustAudit(tb, url, opts)
}

// FS audits url, with a static site's files serving its origin. An error ends the test.
func FS(tb testing.TB, url string, fsys fs.FS, opts readiness.Options) *readiness.Report {
	tb.Helper()
	opts.Fetcher = fetch.FS(url, fsys)
	return mustAudit(tb, url, opts)
}

// Fixture audits the site in a HAR or txtar file, at the file's own URL and time.
// An error ends the test.
func Fixture(tb testing.TB, name string, opts readiness.Options) *readiness.Report {
	tb.Helper()
	site, opts := open(tb, name, opts)
	return mustAudit(tb, site.URL, opts)
}

func open(tb testing.TB, name string, opts readiness.Options) (*fixture.Fixture, readiness.Options) {
	tb.Helper()
	site, err := fixture.Open(name)
	if err != nil {
		tb.Fatal(err)
	}
	if site.URL == "" {
		tb.Fatalf("%s names no URL; start it with a line such as \"url: https://site.example/\"", name)
	}
	if opts.Fetcher = site; opts.Now.IsZero() {
		opts.Now = site.Now
	}
	return site, opts
}

func audit(tb testing.TB, url string, opts readiness.Options) (*readiness.Report, error) {
	if opts.Now.IsZero() {
		opts.Now = Now()
	}
	return readiness.Audit(tb.Context(), url, opts)
}

func mustAudit(tb testing.TB, url string, opts readiness.Options) *readiness.Report {
	tb.Helper()
	report, err := audit(tb, url, opts)
	if err != nil {
		tb.Fatalf("auditing %s: %v", url, err)
	}
	return report
}
