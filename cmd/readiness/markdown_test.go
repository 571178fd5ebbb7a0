package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMarkdownReadsFilesInputAndURLs(t *testing.T) {
	const source = `<nav>Menu</nav><h1>Café</h1><p><a href="/a">More</a>`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			_, _ = io.WriteString(w, "<!doctype html>"+source)
		case "/file":
			_, _ = io.WriteString(w, "%PDF-1.7")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	file := filepath.Join(dir, "page.html")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{file}, 0, "# Café\n\n[More](/a)\n"},
		{[]string{file, "--base-url", "shop.example/x"}, 0, "[More](https://shop.example/a)"},
		{[]string{"-", "--format", "text"}, 0, "Café\n\nMore\n"},
		{[]string{server.URL}, 0, "[More](" + server.URL + "/a)"},
		{[]string{server.URL + "/gone"}, 2, "answered 404"},
		{[]string{server.URL + "/file"}, 2, "application/pdf, not HTML"},
		{[]string{filepath.Join(dir, "missing.html")}, 2, "there is no file"},
		{[]string{dir}, 2, "is a folder"},
		{[]string{file, "--format", "json"}, 2, "not one of markdown, text"},
	} {
		got := command(t, source, append([]string{"markdown"}, tc.args...)...)
		if got.code != tc.code || !strings.Contains(got.stdout+got.stderr, tc.says) {
			t.Errorf("%v: got %+v, want exit %d and %q", tc.args, got, tc.code, tc.says)
		}
	}
}
