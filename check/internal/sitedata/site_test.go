package sitedata

import (
	"net/http"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
)

// siteAt returns a site whose every address gives one page.
func siteAt(t *testing.T, origin, html string) *check.Site {
	t.Helper()
	handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write([]byte(html))
	})
	session, err := fetch.NewSession(t.Context(), origin, fetch.Options{Fetcher: fetch.Handler(origin, handler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return check.NewSite(session, check.Options{})
}

func siteOf(t *testing.T, html string) *check.Site {
	t.Helper()
	return siteAt(t, "https://alder.example", html)
}

func ld(json string) string { return `<script type="application/ld+json">` + json + "</script>" }
