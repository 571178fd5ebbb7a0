package axo_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

func needSandbox(t *testing.T, cmd axo.Command) {
	t.Helper()
	if _, err := (axo.Bubblewrap{}).Run(t.Context(), cmd); err != nil {
		t.Skipf("bubblewrap cannot run here: %v", err)
	}
}

func TestBubblewrapHidesTheHost(t *testing.T) {
	needSandbox(t, axo.Command{Args: []string{"true"}})
	t.Setenv("AXO_TEST_HOST_ONLY", "visible")
	file := filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	script := `test -e "$0" && echo file; test -w /usr && echo writable; env | grep HOST_ONLY; grep -v lo: /proc/net/dev | grep :; echo "$MODE"; exit 3`
	out, err := axo.Bubblewrap{Env: []string{"MODE=test"}}.Run(t.Context(), axo.Command{Args: []string{"sh", "-c", script, file}})
	if want := (axo.Output{Text: "test\n", ExitCode: 3}); err != nil || out != want {
		t.Errorf("got %+v, %v", out, err)
	}
	if _, err := (axo.Bubblewrap{}).Run(t.Context(), axo.Command{Args: []string{"no-such-program"}}); err == nil {
		t.Error("a missing program is no error")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := (axo.Bubblewrap{}).Run(ctx, axo.Command{Args: []string{"sleep", "600"}}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an endless command: %v", err)
	}
}

func TestACommandCallsTheServiceUnderTheSameRules(t *testing.T) {
	needSandbox(t, axo.Command{Args: []string{"curl", "--version"}, Fetcher: fetch.Handler("https://shop.example", http.NotFoundHandler())})
	program := filepath.Join(t.TempDir(), "shop")
	const source = `#!/bin/sh
[ "$1" = --help ] && exec echo "usage: shop GET|POST"
exec curl -sS --fail-with-body -X "$1" https://shop.example/v1/orders`
	if err := os.WriteFile(program, []byte(source), 0o700); err != nil {
		t.Fatal(err)
	}
	s := axotest.New("https://shop.example", true)
	opts := options(t, s, llmtest.OpenAI(t, obeying(
		axotest.Use("run_command", `{"args":["shop","GET"]}`),
		axotest.Use("run_command", `{"args":["shop","POST"]}`),
		axotest.Use("run_command", `{"args":["sh"]}`),
	)))
	opts.Fetcher, opts.Programs, opts.Sandbox = fetch.Handler(s.URL, s), []string{"shop"}, axo.Bubblewrap{Mounts: []string{program}}
	r := evaluate(t, s, opts)
	a := r.Runs[0].Attempts[0]
	same(t, "outcomes", outcomes(a), []string{"ok", "rejected", "refused"})
	found := slices.ContainsFunc(r.Surface.Parts, func(p axo.Part) bool { return p.Kind == axo.PartCLI })
	if !found || !strings.Contains(a.Steps[0].Output, `"caller":"Bearer [redacted]"`) || slices.Contains(s.Requests(), "POST /v1/orders") {
		t.Errorf("help read: %t; steps: %+v", found, a.Steps)
	}
}
