package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/cmd/internal/cli"
)

type arguments = map[string]any

// An agent is the SDK's client, on the standard input and output of the command.
type agent struct {
	*mcp.ClientSession
	progress chan float64
}

func startMCP(t *testing.T, flags ...string) agent {
	t.Helper()
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	var stderr strings.Builder
	exit := make(chan int)
	go func() {
		code := cli.Run(context.Background(), newRoot(), append([]string{"mcp"}, flags...), stdin, stdout, &stderr)
		stdout.Close()
		exit <- code
	}()
	a := agent{progress: make(chan float64, 1000)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) { a.progress <- n.Params.Progress },
	})
	var err error
	if a.ClientSession, err = client.Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: requests}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		a.Close()
		if code := <-exit; code != 0 {
			t.Errorf("exit %d: %s", code, &stderr)
		}
	})
	return a
}

// call returns a tool's reply, after "error: " if it is one.
func (a agent) call(t *testing.T, tool string, args arguments) string {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		t.Fatalf("%s %v: %v", tool, args, err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if utf8.RuneCountInString(text) >= 12_000 {
		t.Errorf("%s %v: a reply of %d bytes", tool, args, len(text))
	}
	if result.IsError {
		return "error: " + text
	}
	return text
}

func (a agent) expect(t *testing.T, tool string, args arguments, want string) {
	t.Helper()
	if got := a.call(t, tool, args); !strings.Contains(got, want) || strings.HasPrefix(got, "error: ") != strings.HasPrefix(want, "error: ") {
		t.Errorf("%s %v: want %q in\n%s", tool, args, want, got)
	}
}

// project returns a folder with the demo site in public.
func project(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "public"), os.DirFS(demo)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAnAgentAuditsFixesAndCompares(t *testing.T) {
	dir := project(t)
	a := startMCP(t, "--root", dir)
	var names []string
	for tool, err := range a.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatalf("%+v, %v", tool, err)
		}
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, []string{"audit", "diff", "explain", "markdown"}) {
		t.Errorf("the tools are %v", names)
	}
	a.expect(t, "audit", arguments{"target": "public", "only": []string{"DSC"}}, "This is report-1")
	a.expect(t, "audit", arguments{"target": "report-1", "view": "fixes"}, "public/robots.txt")
	a.expect(t, "explain", arguments{"id": "dsc-04"}, "OAI-SearchBot")
	a.expect(t, "explain", arguments{}, "SEM-01")
	if err := os.WriteFile(filepath.Join(dir, "public", "robots.txt"), []byte("User-agent: *\nAllow: /\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := a.call(t, "diff", arguments{"old": "report-1", "new": "./public"}); !strings.Contains(got, "warn → pass") || strings.Contains(got, "SEM-01") {
		t.Errorf("want an improvement, among the same checks:\n%s", got)
	}
	command(t, "", "audit", demo, "--output", filepath.Join(dir, "old.json"))
	a.expect(t, "diff", arguments{"old": "old.json", "new": filepath.Join(dir, "public")}, "warn → pass")
	a.expect(t, "audit", arguments{"target": "public", "pages": "all"}, "Whole site")
	a.expect(t, "audit", arguments{"target": "public", "pages": 3}, "3 of ")
	a.expect(t, "markdown", arguments{"target": "public/pricing.html"}, "£65")
	a.expect(t, "markdown", arguments{"target": "public", "base_url": "https://ropewalk.example/pricing"}, "£65")

	a.expect(t, "audit", arguments{"target": "report-99"}, "error: there is no report-99")
	a.expect(t, "audit", arguments{"target": "report-1", "part": 9}, "error: there is no part 9")
	a.expect(t, "audit", arguments{"target": "public", "view": "all"}, "error: the view")
	a.expect(t, "audit", arguments{"target": "dist"}, "error: there is no folder dist")
	a.expect(t, "audit", arguments{"target": "."}, "error: there is no index.html")
	a.expect(t, "audit", arguments{"target": ""}, "error: give the site's URL")
	a.expect(t, "audit", arguments{"target": "public", "pages": "lots"}, `error: invalid argument "lots"`)
	a.expect(t, "explain", arguments{"id": "XYZ"}, "error: ")
}

func TestAModelReachesOnlyWhatStartUpAllows(t *testing.T) {
	var reached atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reached.Store(true)
		fmt.Fprint(w, "<p>Hello")
	}))
	defer site.Close()
	outside, root := project(t), t.TempDir()
	stored := filepath.Join(outside, "old.json")
	command(t, "", "audit", demo, "--output", stored)
	targets := []string{site.URL, filepath.Join(outside, "public"), filepath.Join("..", filepath.Base(outside), "public"), stored, demo, filepath.Join(outside, "public", "index.html")}
	if os.Symlink(outside, filepath.Join(root, "link")) == nil {
		targets = append(targets, "link/public", "link/old.json", "link/public/index.html")
	}
	for _, a := range []agent{startMCP(t), startMCP(t, "--root", root)} {
		for _, target := range targets {
			a.expect(t, "audit", arguments{"target": target}, "error: ")
			a.expect(t, "markdown", arguments{"target": target}, "error: ")
			a.expect(t, "diff", arguments{"old": target, "new": target}, "error: ")
		}
		a.expect(t, "audit", arguments{"target": site.URL, "base_url": "https://shop.example"}, "error: ")
	}
	if reached.Load() {
		t.Error("a private address was reached")
	}
	startMCP(t, "--allow-private").expect(t, "markdown", arguments{"target": site.URL}, "Hello")
}

func TestALongReplyComesInFencedParts(t *testing.T) {
	const words = 9000
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset=utf-8><main><h1>Long</h1><pre>`, strings.Repeat("`", 20_000), "\n```\n</pre><p>", strings.Repeat("語 ", words), "</p></main>")
	}))
	defer site.Close()
	a, seen := startMCP(t, "--allow-private"), 0
	for part := 1; ; part++ {
		text := a.call(t, "markdown", arguments{"target": site.URL, "part": part})
		before, rest, _ := strings.Cut(text, "site-data\n")
		_, after, closed := strings.Cut(rest, "\n"+before[strings.LastIndexByte(before, '\n')+1:]+"\n")
		if seen += strings.Count(rest, "語"); !closed || strings.Contains(before+after, "語") {
			t.Fatalf("part %d is not fenced:\n%s", part, text)
		}
		if !strings.Contains(after, fmt.Sprint("and part ", part+1)) {
			break
		}
	}
	if seen != words {
		t.Errorf("the parts have %d words of %d", seen, words)
	}
}

func TestAnAuditTellsItsProgressAndCanBeCancelled(t *testing.T) {
	asked, dropped := make(chan struct{}), make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/llms.txt" {
			close(asked)
			<-r.Context().Done()
			close(dropped)
		}
		fmt.Fprint(w, "<p>Hello")
	}))
	defer site.Close()
	a := startMCP(t, "--allow-private", "--request-timeout", "1h", "--timeout", "1h")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-asked
		<-a.progress
		cancel()
	}()
	params := &mcp.CallToolParams{Name: "audit", Arguments: arguments{"target": site.URL, "only": []string{"DSC-09", "AGI-03"}}}
	params.SetProgressToken("one")
	if _, err := a.CallTool(ctx, params); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-dropped
	a.expect(t, "explain", arguments{"id": "AGI-03"}, "llms.txt")
}
