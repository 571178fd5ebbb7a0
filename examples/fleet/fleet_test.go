package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

// TestMain makes the test binary the command, so that a worker can be killed.
func TestMain(m *testing.M) {
	if os.Getenv("FLEET_TEST_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// sites serves a page at each /site/ path, after calling visit. It returns n such
// URLs, and a count of the visits to each.
func sites(t *testing.T, n int, visit func(*http.Request)) (urls []string, visits func() map[string]int) {
	var mu sync.Mutex
	counts := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/site/") {
			http.NotFound(w, r)
			return
		}
		mu.Lock()
		counts[r.URL.Path]++
		mu.Unlock()
		visit(r)
		fmt.Fprint(w, "<!doctype html><title>Shop</title><h1>Shop</h1>")
	}))
	t.Cleanup(server.Close)
	for i := range n {
		urls = append(urls, fmt.Sprintf("%s/site/%d", server.URL, i))
	}
	return urls, func() map[string]int {
		mu.Lock()
		defer mu.Unlock()
		return maps.Clone(counts)
	}
}

func saveList(t *testing.T, urls ...string) string {
	name := filepath.Join(t.TempDir(), "list.txt")
	check(t, os.WriteFile(name, []byte(strings.Join(urls, "\n")), 0o600))
	return name
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tally counts the lines of output by URL, with a "!" after that of a failure.
func tally(t *testing.T, output string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(output) {
		var result struct{ URL, Error string }
		check(t, json.Unmarshal([]byte(line), &result))
		if result.Error != "" {
			result.URL += "!"
		}
		counts[result.URL]++
	}
	return counts
}

func once(urls ...string) map[string]int {
	counts := map[string]int{}
	for _, url := range urls {
		counts[url] = 1
	}
	return counts
}

func TestAKilledWorkerLosesNoSiteAndRepeatsNoResult(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	held, killed := make(chan struct{}, 1), make(chan struct{})
	urls, _ := sites(t, 12, func(r *http.Request) {
		if r.URL.Path != "/site/5" {
			return
		}
		select {
		case held <- struct{}{}:
		default:
		}
		select {
		case <-killed:
		case <-r.Context().Done():
		}
	})
	server, err := startServer(t.TempDir())
	check(t, err)
	defer server.WaitForShutdown()
	defer server.Shutdown()
	conn, err := nats.Connect(server.ClientURL())
	check(t, err)
	defer conn.Close()
	check(t, createBatch(ctx, conn, "audits", 1, time.Second))
	b, err := openBatch(ctx, conn, "audits")
	check(t, err)
	check(t, b.enqueue(ctx, saveList(t, urls...)))

	worker := func(workers string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, os.Args[0], "work", "-nats", server.ClientURL(), "-allow-private", "-workers", workers)
		cmd.Env, cmd.Stderr = append(os.Environ(), "FLEET_TEST_COMMAND=1"), os.Stderr
		check(t, cmd.Start())
		return cmd
	}
	doomed := worker("1")
	select {
	case <-held:
	case <-ctx.Done():
		t.Fatal("no worker reached the site that is held")
	}
	check(t, doomed.Process.Kill())
	_ = doomed.Wait()
	close(killed)
	if info, err := b.sites.Info(ctx); err != nil || info.NumAckPending != 1 || info.AckFloor.Stream != 5 {
		t.Fatalf("the worker did not die in the midst of its sixth audit: %+v, %v", info, err)
	}

	// A worker that stored its result and died before saying so leaves this behind.
	_, err = b.js.Publish(ctx, subject("audits"), []byte(urls[0]))
	check(t, err)
	// And a lease that ran out has two workers racing for one site.
	for range 2 {
		_, err = b.js.Publish(ctx, subject("audits"), []byte(urls[0]+"/twice"))
		check(t, err)
	}
	urls = append(urls, urls[0]+"/twice")
	survivor := worker("4")
	defer func() { _ = survivor.Process.Kill(); _ = survivor.Wait() }()
	check(t, b.await(ctx))

	var output strings.Builder
	check(t, b.print(ctx, &output))
	if got := tally(t, output.String()); !maps.Equal(got, once(urls...)) {
		t.Errorf("got the results %v", got)
	}
	// The bucket shows one value a key whatever happens, so count its writes too.
	bucket, err := b.js.Stream(ctx, "KV_audits")
	check(t, err)
	if writes := bucket.CachedInfo().State.LastSeq; writes != uint64(len(urls)) {
		t.Errorf("%d results were stored for %d sites", writes, len(urls))
	}
}

func TestRunNeedsNoServerAndKeepsItsResults(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	urls, visits := sites(t, 3, func(*http.Request) {})
	args := []string{"run", "-store", t.TempDir(), "-allow-private", saveList(t, append(urls, "# a comment", "", urls[0], "ftp://x")...)}
	var first map[string]int
	for range 2 {
		var output strings.Builder
		check(t, run(ctx, args, &output))
		if got := tally(t, output.String()); !maps.Equal(got, once(append(urls, "ftp://x!")...)) {
			t.Errorf("got the results %v", got)
		}
		if first != nil && !maps.Equal(visits(), first) {
			t.Errorf("the second run audited again: %v, then %v", first, visits())
		}
		first = visits()
	}
}
