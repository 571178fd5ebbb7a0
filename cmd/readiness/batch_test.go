package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
)

// A batchSite serves the demo's homepage at every /site/ path, and counts the visits.
type batchSite struct {
	*httptest.Server
	stalled chan struct{} // gets a value when a request is held

	mu     sync.Mutex
	stall  string // a path whose requests are held
	visits map[string]int
	tokens map[string]bool
}

func newBatchSite(t *testing.T) *batchSite {
	s := &batchSite{stalled: make(chan struct{}, 100), visits: map[string]int{}, tokens: map[string]bool{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		held := r.URL.Path == s.stall
		s.visits[r.URL.Path]++
		s.tokens[r.Header.Get("Authorization")] = true
		s.mu.Unlock()
		switch {
		case held:
			s.stalled <- struct{}{}
			<-r.Context().Done()
		case r.URL.Path == "/site/bare":
			fmt.Fprint(w, "<!doctype html><p>Hello")
		case r.URL.Path == "/site/down":
			panic(http.ErrAbortHandler)
		case strings.HasPrefix(r.URL.Path, "/site/"):
			// With no outside address in the page, no audit can leave loopback.
			page, _ := os.ReadFile(demo + "/index.html")
			fmt.Fprint(w, strings.ReplaceAll(string(page), "https://ropewalk.example", "http://"+r.Host))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// list saves a list in which each word with a slash is a path on the site.
func (s *batchSite) list(t *testing.T, words string) string {
	name := filepath.Join(t.TempDir(), "list.txt")
	text := strings.ReplaceAll(strings.ReplaceAll(words, " ", "\n"), "/", s.URL+"/site/")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// outcomes gives each result as the end of its URL, with "!" if it is a failure.
func (s *batchSite) outcomes(t *testing.T, format, output string) (got []string) {
	t.Helper()
	add := func(url, failure string) {
		got = append(got, strings.TrimPrefix(url, s.URL+"/site")+strings.Repeat("!", min(len(failure), 1)))
	}
	if format == "csv" {
		rows, err := csv.NewReader(strings.NewReader(output)).ReadAll()
		if err != nil || len(rows) == 0 || rows[0][0] != "url" {
			t.Fatalf("%v in\n%s", err, output)
		}
		for _, row := range rows[1:] {
			add(row[0], row[len(row)-1])
		}
		return got
	}
	for line := range strings.Lines(output) {
		var result struct{ URL, Error string }
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			t.Fatalf("%v in %.200s", err, line)
		}
		add(result.URL, result.Error)
	}
	return got
}

func TestBatchWritesALineARow(t *testing.T) {
	site := newBatchSite(t)
	list := site.list(t, "url /a oops /down #x /bare /a")
	for _, format := range []string{"csv", "json"} {
		got := command(t, "", "batch", list, "--allow-private", "--concurrency=1", fixedNow, "--format", format)
		if diff := cmp.Diff([]string{"/a", "oops!", "/down!", "/bare", "/a"}, site.outcomes(t, format, got.stdout)); diff != "" || got.code != 0 {
			t.Errorf("%s: exit %d\n%s%s", format, got.code, diff, got.stderr)
		}
		for _, want := range []string{`list.txt, line 3: "oops" is not a URL`, "line 4: the site did not answer", "5 sites: 3 audited, 2 not", "Scores: lowest", "Level 0", "Commonest failures"} {
			if !strings.Contains(got.stderr, want) {
				t.Errorf("%s: no %q in\n%s", format, want, got.stderr)
			}
		}
		if format == "json" {
			first, _, _ := strings.Cut(got.stdout, "\n")
			report, err := readiness.ReadReport(strings.NewReader(first))
			if diff := cmp.Diff(auditJSON(t, site.URL+"/site/a", "--allow-private", fixedNow), report); diff != "" || err != nil {
				t.Errorf("the report differs from audit's: %v\n%s", err, diff)
			}
		}
	}
}

func TestBatchExitCodes(t *testing.T) {
	site := newBatchSite(t)
	sound, broken := site.list(t, "/a /bare"), site.list(t, "/a /down")
	for _, tc := range []struct {
		line, stdin string
		code        int
		says        string
	}{
		{"-", site.URL + "/site/a", 0, "1 site: 1 audited"},
		{sound + " --min-score 1", "", 0, "2 audited"},
		{sound + " --min-score 50", "", 1, "line 2: " + site.URL + "/site/bare: the score is"},
		{sound + " --min-level 3", "", 1, "2 of 2 sites missed"},
		{broken + " --min-score 1", "", 2, "1 could not be judged"},
		{sound + " --min-level 1 --only SEM", "", 2, "needs every scored check"},
		{"-", "oops", 2, "no site could be audited"},
		{"-", "# nothing\n", 2, "names no site"},
		{sound + " --column site", "", 2, "no column is headed"},
		{sound + " --only XYZ", "", 2, "matches no check"},
		{sound + " --format sarif", "", 2, "not one of json, csv"},
		{sound + " --concurrency 0", "", 2, "1 or more"},
		{sound + " --min-score 101", "", 2, "0 to 100"},
		{sound + " --cacert " + sound, "", 2, "--cacert"},
		{sound + " --resume", "", 2, "needs the --output"},
		{sound + " --output " + sound, "", 2, "is not empty"},
		{sound + " --resume --output " + sound, "", 2, "not the output of a batch"},
		{sound + ".absent", "", 2, "list.txt.absent"},
	} {
		got := command(t, tc.stdin, append([]string{"batch", "--allow-private"}, strings.Fields(tc.line)...)...)
		if got.code != tc.code || !strings.Contains(got.stderr, tc.says) {
			t.Errorf("%s: exit %d, want %d and %q in\n%s", tc.line, got.code, tc.code, tc.says, got.stderr)
		}
	}
}

func TestBatchDoesNotTakeAListedLoopbackHostAsTyped(t *testing.T) {
	site := newBatchSite(t)
	got := command(t, "", "batch", site.list(t, "/a"))
	if got.code != 2 || !strings.Contains(got.stdout, "--allow-private") || len(site.visits) != 0 {
		t.Errorf("got %+v after the visits %v", got, site.visits)
	}
}

func TestBatchSendsHeadersToEverySiteAndSaysSo(t *testing.T) {
	first, second := newBatchSite(t), newBatchSite(t)
	got := command(t, first.URL+"/site/a\n"+second.URL+"/site/a", "batch", "-", "--allow-private", "--only=SEM", "-H", "Authorization: Bearer hunter2")
	first.Close()
	second.Close()
	if !first.tokens["Bearer hunter2"] || !second.tokens["Bearer hunter2"] || !strings.Contains(got.stderr, "every site in the list is sent your Authorization") ||
		strings.Contains(got.stdout+got.stderr, "hunter2") {
		t.Errorf("the sites got %v and %v\n%s", first.tokens, second.tokens, got.stderr)
	}
}

func TestBatchWarnsOfResumingWithOtherFlags(t *testing.T) {
	list, output := newBatchSite(t).list(t, "/a"), filepath.Join(t.TempDir(), "out.csv")
	for _, run := range []struct{ flags, warning string }{
		{"--only=SEM,DSC-02 --header=X-Key:hunter2", ""},
		{"--only=dsc-02 --only=SEM --header=X-Key:hunter3 --concurrency=2 --min-score=1", ""},
		{"--only=SEM --localized", "Before: --only DSC-02,SEM --header X-Key. Now: --only SEM --localized."},
	} {
		got := command(t, "", append([]string{"batch", list, "--allow-private", "--resume", "-o", output}, strings.Fields(run.flags)...)...)
		if strings.Contains(got.stderr, "flags have changed") != (run.warning != "") || !strings.Contains(got.stderr, run.warning) {
			t.Errorf("%s:\n%s", run.flags, got.stderr)
		}
	}
}

const batchArguments = "READINESS_TEST_BATCH"

// TestBatchProcess is the command, when the next test runs it to be killed.
func TestBatchProcess(*testing.T) {
	if args := os.Getenv(batchArguments); args != "" {
		os.Args = strings.Split("readiness\n"+args, "\n")
		main()
	}
}

func TestBatchResumesAfterItsProcessIsEnded(t *testing.T) {
	for _, tc := range []struct {
		format string
		signal os.Signal
	}{{"json", os.Kill}, {"csv", os.Kill}, {"json", os.Interrupt}} {
		t.Run(fmt.Sprint(tc.format, " ", tc.signal), func(t *testing.T) {
			if tc.signal == os.Interrupt && runtime.GOOS == "windows" {
				t.Skip("a process cannot be sent an interrupt here")
			}
			site := newBatchSite(t)
			site.stall = "/site/held"
			list, output := site.list(t, "/a /twice oops /down /bare /torn /held /twice /z"), filepath.Join(t.TempDir(), "out."+tc.format)
			args := []string{"batch", list, "--allow-private", "--concurrency=1", fixedNow, "--output", output, "--resume"}

			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var stderr strings.Builder
			child := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestBatchProcess$")
			child.Env, child.Stderr = append(os.Environ(), batchArguments+"="+strings.Join(args, "\n")), &stderr
			if err := child.Start(); err != nil {
				t.Fatal(err)
			}
			select {
			case <-site.stalled:
			case <-ctx.Done():
			}
			_ = child.Process.Signal(tc.signal)
			_ = child.Wait()

			data, _ := os.ReadFile(output)
			if got, want := site.outcomes(t, tc.format, string(data)), strings.Fields("/a /twice oops! /down! /bare /torn"); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v\n%s", got, want, &stderr)
			}
			if tc.signal == os.Interrupt && (child.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "interrupted; to continue")) {
				t.Errorf("%v\n%s", child.ProcessState, &stderr)
			}
			if err := os.Truncate(output, int64(len(data)-7)); err != nil {
				t.Fatal(err)
			}
			site.mu.Lock()
			site.stall = ""
			clear(site.visits)
			site.mu.Unlock()

			resumed := command(t, "", args...)
			site.mu.Lock()
			if site.visits["/site/a"]+site.visits["/site/down"]+site.visits["/site/bare"] > 0 {
				t.Errorf("sites were audited again: %v", site.visits)
			}
			site.mu.Unlock()
			unbroken := command(t, "", "batch", list, "--allow-private", "--concurrency=1", fixedNow, "--format", tc.format)
			if data, _ = os.ReadFile(output); resumed.code != 0 || string(data) != unbroken.stdout {
				t.Errorf("exit %d with %v, unlike a run with no break\n%s", resumed.code, site.outcomes(t, tc.format, string(data)), resumed.stderr)
			}
			_, got, _ := strings.Cut(resumed.stderr, "9 sites: 7 audited, 2 not; 5 from before")
			_, got, _ = strings.Cut(got, "Scores")
			if _, want, _ := strings.Cut(unbroken.stderr, "Scores"); got != want || got == "" {
				t.Errorf("the summary is\n%s\nand with no break\n%s", resumed.stderr, unbroken.stderr)
			}
			// The gate covers earlier results too, though nothing is left to audit.
			if again := command(t, "", append(args, "--min-score=50")...); again.code != 2 || !strings.Contains(again.stderr, "1 of 9 sites missed the gate, and 2 could not") {
				t.Errorf("exit %d\n%s", again.code, again.stderr)
			}
		})
	}
}
