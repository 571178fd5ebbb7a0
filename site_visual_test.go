package readiness_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/page"
)

// A scriptedBrowser adds a price to product pages, and hangs on posts.
type scriptedBrowser struct {
	mu    sync.Mutex
	shown []string
}

func (b *scriptedBrowser) Render(_ context.Context, _ *fetch.Session, served fetch.Reply) (page.Rendering, error) {
	section, _, _ := strings.Cut(strings.TrimPrefix(served.URL, siteOrigin+"/"), "/")
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shown = append(b.shown, section)
	switch section {
	case "products":
		return page.Rendering{URL: served.URL, HTML: served.Body + "<p>$19.50", Text: "Kiln Works\n$19.50"}, nil
	case "posts":
		return page.Rendering{}, context.DeadlineExceeded
	}
	return page.Rendering{URL: served.URL, HTML: served.Body, Text: "Kiln Works"}, nil
}

func TestOnePageOfEachGroupIsRenderedAndNoneIsFetchedAgainWithoutABrowser(t *testing.T) {
	site := &loggedSite{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.ContainsAny(r.URL.Path, ".-") {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprint(w, "<!doctype html><h1>Kiln Works</h1><p>", r.URL.Path)
		for _, section := range []string{"products", "posts", "docs"} {
			_, _ = fmt.Fprintf(w, `<a href="/%[1]s/a">a</a><a href="/%[1]s/b">b</a><a href="/%[1]s/c">c</a>`, section)
		}
	})}
	opts := siteOptions(site, allPages)
	opts.Only = []string{"VIS-01"}
	if report := mustAudit(t, siteOrigin, opts); site.count("/products/") != 3 || len(report.Site.Findings) > 0 {
		t.Errorf("with no browser: %q, %+v", site.asked, report.Site.Findings)
	}

	browser := new(scriptedBrowser)
	opts.Browser = browser
	got := mustAudit(t, siteOrigin, opts).Site
	if diff := cmp.Diff([]string{"", "docs", "posts", "products"}, slices.Sorted(slices.Values(browser.shown))); diff != "" {
		t.Error(diff)
	}
	if f := got.Findings; len(f) != 1 || f[0].ID != "VIS-01" || f[0].Status != check.Fail || f[0].Group != "/products/*" {
		t.Errorf("got %+v", f)
	}
	if !got.Inconclusive || !strings.Contains(strings.Join(got.Notes, " "), "VIS-01 gave no verdict on 1 page, such as "+siteOrigin+"/posts/") {
		t.Errorf("the page on which the browser hung: inconclusive is %t, with the notes %q", got.Inconclusive, got.Notes)
	}
}
