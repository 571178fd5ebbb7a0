package main

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/testing/testsite"
)

func TestFlagsChoosePages(t *testing.T) {
	server := httptest.NewServer(testsite.Shop(31))
	defer server.Close()
	for flags, want := range map[string]int{
		"--pages all": 31, "--pages 7": 7, "--pages sample": 16,
		"--pages all --include /guides": 11, "--pages all --exclude /guides --exclude /stories/*": 11,
	} {
		if site := auditJSON(t, append(strings.Fields(flags), server.URL)...).Site; site.Audited != want {
			t.Errorf("%s audited %d pages, want %d", flags, site.Audited, want)
		}
	}
	if notes := auditJSON(t, "--pages", "all", "--include", "/guides,/giudes", server.URL).Site.Notes; len(notes) != 1 || !strings.Contains(notes[0], "/giudes matches no page") {
		t.Errorf("a mistyped pattern gave the notes %q", notes)
	}
	for flags, want := range map[string]string{"--pages most": "sample", "--pages -1": "sample", "--pages 9999999": "200000", "--pages all --rate -2": "rate"} {
		if got := command(t, "", append(strings.Fields("audit "+flags), server.URL)...); got.code != cli.ExitFailed || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: exit %d, %s", flags, got.code, got.stderr)
		}
	}
}

func TestAnInterruptWritesTheReportSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var pages atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/item-") && pages.Add(1) == 100 {
			interrupt()
		}
		testsite.Shop(5000).ServeHTTP(w, r)
	}))
	defer server.Close()
	var stdout, stderr bytes.Buffer
	code := cli.Run(ctx, newRoot(), []string{"audit", server.URL, "--pages", "all", "--format", "json"}, nil, &stdout, &stderr)
	report, err := readiness.ReadReport(&stdout)
	if err != nil || code != cli.ExitFailed || !strings.Contains(stderr.String(), "interrupted; the report has the") {
		t.Fatalf("exit %d, %v, %s", code, err, &stderr)
	}
	if site := report.Site; site.Complete || site.Audited == 0 || site.Audited >= site.Found {
		t.Errorf("audited %d of %d, complete %t", site.Audited, site.Found, site.Complete)
	}
}

func TestAFolderIsMountedAtItsCanonicalPath(t *testing.T) {
	page := func(path, link string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`<!doctype html><title>` + path + `</title><link rel="canonical" href="https://team.example` + path + `"><a href="` + link + `">on</a>`)}
	}
	dir := filepath.Join(t.TempDir(), "site")
	if err := os.CopyFS(dir, fstest.MapFS{"index.html": page("/docs/", "/docs/a/"), "a/index.html": page("/docs/a/", "/docs/gone/"), "lone.html": page("/docs/lone.html", "/")}); err != nil {
		t.Fatal(err)
	}
	report := auditJSON(t, dir, "--pages", "all", "--only", "SIT-06")
	if site := report.Site; site.Scope != "https://team.example/docs/" || site.Audited != 4 || len(site.Findings) != 1 || site.Findings[0].URLs[0] != "https://team.example/docs/gone/" {
		t.Errorf("%+v", site)
	}
}
