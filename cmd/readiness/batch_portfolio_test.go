package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBatchWritesAPortfolioAndKeepsItsResults(t *testing.T) {
	site := newBatchSite(t)
	t.Chdir(t.TempDir())
	list := "client,website\n<b>Abe," + site.URL + "/site/bare\n007," + site.URL + "/site/down\n"
	expect := func(code int, says string, flags ...string) {
		t.Helper()
		got := command(t, list, append([]string{"batch", "-", "--allow-private"}, flags...)...)
		if got.code != code || !strings.Contains(got.stdout+got.stderr, says) {
			t.Errorf("%v: want exit %d with %q, got %+v", flags, code, says, got)
		}
	}
	holds := func(name string, parts ...string) {
		t.Helper()
		data, err := os.ReadFile(name)
		for _, part := range parts {
			if !strings.Contains(string(data), part) {
				t.Errorf("%s lacks %q: %v", name, part, err)
			}
		}
	}
	expect(0, "all.html.jsonl", "-o", "all.html")
	holds("all.html", "<h1>2 sites", "<td>&lt;b&gt;Abe</td>", `id="outages"`, "<td>007</td>")
	holds("all.html.jsonl", `"columns":{"client":"007"}`)
	expect(2, "add --resume", "-o", "all.html")

	list += "Moe," + site.URL + "/site/bare?2\n"
	expect(2, "2 from before", "-o", "all.html", "--resume", "--min-score", "99")
	holds("all.html", "<h1>3 sites", "Moe")

	expect(0, "## Agent readiness: 3 sites", "--format", "md")
	// The first release wrote JSON Lines under any name.
	expect(0, "3 sites", "-o", "old.html", "--format", "json")
	expect(2, "holds JSON Lines", "-o", "old.html", "--resume")
	holds("old.html", `{"schema_version":`)
}

func TestBatchCountsTheFaultsOfInnerPages(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><h1>Home</h1><a href="/team">Team</a>`)
		case "/team":
			fmt.Fprint(w, `<!doctype html><h1>Team</h1><script type="application/ld+json">{"@context":"https://schema.org","@type":"Organization","name":"TODO: your name"}</script>`)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for _, name := range []string{"all.csv", "all.jsonl"} {
		args := []string{"batch", "-", "--allow-private", "--only", "TRU-01", "--resume", "-o", filepath.Join(t.TempDir(), name)}
		for _, run := range []struct{ pages, says string }{{"all", "1 audited"}, {"all", "1 from before"}, {"sample", "the flags have changed"}} {
			got := command(t, server.URL, append(args, "--pages", run.pages)...)
			if _, common, _ := strings.Cut(got.stderr, "Commonest failures"); !strings.Contains(common, "TRU-01") || !strings.Contains(got.stderr, run.says) {
				t.Errorf("%s, --pages %s: want TRU-01 and %q in\n%s", name, run.pages, run.says, got.stderr)
			}
		}
	}
}

func TestOtherNamesStillHoldJSONLines(t *testing.T) {
	for _, name := range []string{"results.txt", "results.md"} {
		name = filepath.Join(t.TempDir(), name)
		command(t, "ftp://files.example\n", "batch", "-", "--output", name)
		if !holdsJSON(name) {
			t.Errorf("%s holds no JSON", name)
		}
	}
}
