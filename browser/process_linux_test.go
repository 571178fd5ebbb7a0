package browser_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/browser"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
)

// A program is a shell script that stands where Chromium would, and notes its process id.
type program struct{ path, temp string }

// newProgram also points temporary files at a folder, to be found empty afterwards.
func newProgram(t *testing.T, script string) program {
	t.Helper()
	temp, err := os.MkdirTemp("", "b") // t.TempDir is too long for a socket's path
	p := program{filepath.Join(t.TempDir(), "chromium"), temp}
	if err := errors.Join(err, os.WriteFile(p.path, []byte("#!/bin/sh\necho $$ >\"$0.pid\"\n"+script), 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	return p
}

func (p program) pid() int {
	text, _ := os.ReadFile(p.path + ".pid")
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

// leftovers lists the files and the live processes of the program.
func (p program) leftovers() []string {
	left, _ := filepath.Glob(p.temp + "/*")
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, name := range stats {
		stat, _ := os.ReadFile(name)
		environment, _ := os.ReadFile(filepath.Dir(name) + "/environ")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])) // state, parent, group
		if len(fields) > 2 && fields[0] != "Z" && (fields[2] == strconv.Itoa(p.pid()) || strings.Contains(string(environment), "HOME="+p.temp)) {
			left = append(left, string(stat[:30]))
		}
	}
	return left
}

func (p program) mustBeGone(t *testing.T) {
	t.Helper()
	// A killed process takes a moment to die.
	for deadline := time.Now().Add(20 * time.Second); len(p.leftovers()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("left behind: %q", p.leftovers())
		}
	}
}

func mustSay(t *testing.T, result readiness.Result, phrase string) {
	t.Helper()
	if result.Status != check.NA || !result.Inconclusive || !strings.Contains(result.Message, phrase) {
		t.Errorf("want %q, got %+v", phrase, result)
	}
}

func TestAProgramThatFailsCostsOneCheck(t *testing.T) {
	for phrase, script := range map[string]string{
		"stopped answering":    "sleep 600 & sleep 600",
		"libnss3.so":           "echo 'error while loading shared libraries: libnss3.so' >&2; exit 127",
		"--browser-no-sandbox": "echo 'FATAL: No usable sandbox!' >&2; exit 1",
	} {
		t.Run(phrase, func(t *testing.T) {
			p, limits := newProgram(t, script), unhurried
			if strings.HasPrefix(script, "sleep") {
				limits.Request = 500 * time.Millisecond
			}
			report, result := audit(t, "https://kiln.example/", readiness.Options{Fetcher: siteOf(t, "<h1>Kiln</h1>"), Browser: chromium(t, p.path), Limits: limits})
			if mustSay(t, result, phrase); report.Visual.Comparison != nil || report.Visual.TextBytes == 0 {
				t.Errorf("got %+v", report.Visual)
			}
			p.mustBeGone(t)
		})
	}
}

func TestTheSandboxIsKeptAndSecretsAreNotPassedOn(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root is refused before anything starts")
	}
	t.Setenv("OPENAI_API_KEY", "k7Qp2xVb")
	p := newProgram(t, `{ echo "$@"; env; } >"$0.got"`)
	c, err := browser.New(browser.Options{Path: p.path})
	if err != nil {
		t.Fatal(err)
	}
	audit(t, "https://kiln.example/", readiness.Options{Fetcher: siteOf(t, "<h1>Kiln</h1>"), Browser: c})
	if got, _ := os.ReadFile(p.path + ".got"); !strings.Contains(string(got), "--headless") || strings.Contains(string(got), "no-sandbox") || strings.Contains(string(got), "k7Qp2xVb") {
		t.Errorf("got %s", got)
	}
}

// withRealChromium audits a page that calls midway as its script is asked for.
func withRealChromium(ctx context.Context, t *testing.T, script string, midway func(program)) (*readiness.Report, error) {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs Chromium")
	}
	p := newProgram(t, "exec "+path+` "$@"`)
	c, site := chromium(t, p.path), siteOf(t, `<h1>Kiln</h1><script src="/a.js"></script>`, "-- https://kiln.example/a.js --\n200\n\n"+script)
	defer p.mustBeGone(t)
	defer c.Wait()
	return readiness.Audit(ctx, "https://kiln.example/", readiness.Options{
		Only: []string{"VIS-01"}, Browser: c, Limits: unhurried,
		Fetcher: fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
			if req.URL.Path == "/a.js" {
				midway(p)
			}
			return site.Fetch(ctx, req)
		}),
	})
}

func TestACrashLeavesNothingBehind(t *testing.T) {
	report, err := withRealChromium(t.Context(), t, "for (;;);", func(p program) {
		if pid := p.pid(); pid > 0 {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	mustSay(t, report.Checks[0], "crashed")
}

func TestCancellingEndsAnEndlessScript(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := withRealChromium(ctx, t, "for (;;);", func(program) { time.AfterFunc(200*time.Millisecond, cancel) }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAPageCannotFloodUsThroughTheBrowser(t *testing.T) {
	report, err := withRealChromium(t.Context(), t, `fetch("/a", {method: "POST", body: "a".repeat(20e6)})`, func(program) {})
	if err != nil {
		t.Fatal(err)
	}
	mustSay(t, report.Checks[0], "24 MiB")
}
