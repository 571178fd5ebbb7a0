package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/readiness/readiness/cmd/internal/cli"
)

// startServe runs the command until the test ends, and returns the URL that it prints.
func startServe(t *testing.T, site string) string {
	ctx, stop := context.WithCancel(t.Context())
	stdout, printed := io.Pipe()
	exited := make(chan int)
	go func() {
		args := []string{"serve", site, "--listen", "127.0.0.1:0", "--training", "no", "--updated", "2026-01-01"}
		code := cli.Run(ctx, newRoot(), args, strings.NewReader(""), printed, io.Discard)
		_ = printed.Close()
		exited <- code
	}()
	t.Cleanup(func() {
		if stop(); <-exited != 0 {
			t.Error("serve did not exit 0 when interrupted")
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal("serve printed no URL")
	}
	return strings.TrimSpace(line)
}

func TestServeTakesAFolderOrAnUpstreamToLevel3(t *testing.T) {
	dir := buildFolder(t)
	upstream := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer upstream.Close()
	for _, site := range []string{dir, upstream.URL} {
		address := startServe(t, site)
		if got := command(t, "", "indexai", address); got.code != 0 || !strings.Contains(got.stdout, "Level 3, passed") {
			t.Errorf("%s: %+v", site, got)
		}
		if report := auditJSON(t, address); statusOf(report, "AGI-04") != "pass" || statusOf(report, "AGI-01") != "pass" {
			t.Errorf("%s: AGI-01 is %s and AGI-04 %s", site, statusOf(report, "AGI-01"), statusOf(report, "AGI-04"))
		}
		replies := map[string]string{"/oak/": "# Oak", "/oak/index.md": "# Oak", "/llms.txt": address + "/oak/index.md"}
		if site == dir {
			replies["/.env"] = "not found"
		}
		for path, want := range replies {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+path, nil)
			request.Header.Set("Accept", "text/markdown")
			resp, err := upstream.Client().Do(request)
			if err != nil {
				t.Fatal(err)
			}
			body, _ := io.ReadAll(resp.Body)
			if _ = resp.Body.Close(); !strings.Contains(string(body), want) {
				t.Errorf("%s of %s is %q, without %q", path, site, body, want)
			}
		}
	}
}

func TestServeSaysWhyItCannotStart(t *testing.T) {
	for line, says := range map[string]string{
		"serve ./absent --training no":                   "no folder ./absent",
		"serve " + demo:                                  "give --training",
		"serve " + demo + " --training no --listen here": "--listen",
	} {
		if got := command(t, "", strings.Fields(line)...); got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: %+v", line, got)
		}
	}
}
