package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

// Scripts depend on these. A flag may be added, but never renamed or removed.
func TestFlagsArePinned(t *testing.T) {
	const (
		output  = " format output"
		service = " allow-private cacert header user-agent timeout request-timeout per-host replay record now" +
			" allow-host allow-registration credential max-pages cli cli-mount cli-env"
		grading = " model judge min-score parallel max-tokens"
	)
	for name, flags := range map[string]string{
		"surface": output + service,
		"run":     output + service + grading + " allow-writes force cache-dir seed tasks task-steps task-tokens task-timeout plan from-plan",
		"regrade": output + grading,
		"rank":    output + " field",
	} {
		cmd, _, err := newRoot().Find([]string{name})
		if err != nil {
			t.Fatal(err)
		}
		for flag := range strings.FieldsSeq(flags) {
			if cmd.Flags().Lookup(flag) == nil {
				t.Errorf("%s has lost --%s", name, flag)
			}
		}
	}
}

func TestExitCodes(t *testing.T) {
	stored, _ := filepath.Abs("../../axo/testdata/result-v1.json")
	t.Chdir(t.TempDir())
	// Nothing of this machine's may choose a model, a key or an endpoint.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "OPENAI_") || name == "AXO_MODEL" {
			t.Setenv(name, "")
		}
	}
	t.Setenv("OPENAI_BASE_URL", llmtest.OpenAI(t, axotest.Script).URL)
	t.Setenv("ANTHROPIC_BASE_URL", llmtest.Anthropic(t, axotest.Script).URL)
	t.Setenv("SHOP_KEY", axotest.Key)
	good, bad := axotest.Start(t, true).URL, axotest.Start(t, false).URL
	const run = " --tasks 6 --credential Authorization:Bearer~${SHOP_KEY} --model "
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"rank", 2, "no result to rank"},
		{"surface " + bad + " --record bad.har", 0, "A1 Not reachable by navigation"},
		{"surface --replay bad.har --format json", 0, `"state": "partial"`},
		{"surface --replay bad.har --output surface.json", 0, ""},
		{"surface " + good + " --allow-registration -f md", 0, "## Self-registration: ready"},
		{"surface " + good + " --allow-registration --record x.har", 2, "secrets"},
		{"surface " + good + " --format xml", 2, "text, json, markdown or html"},
		{"surface " + good + " --credential " + axotest.Key, 2, "--credential number 1"},
		{"surface " + good + " --credential X-Key:${AXO_TEST_UNSET}", 2, "not set"},
		{"surface", 2, "URL"},
		{"run " + good, 2, "ANTHROPIC_API_KEY"},
		{"run " + good + " --model other/x", 2, "openai/NAME"},
		{"run " + good + run + "anthropic/a --min-score 100", 0, "[6/6] T0"},
		{"run " + good + run + "anthropic/a", 0, "This is the stored result"},
		{"run " + bad + run + "openai/a --min-score 50 --max-tokens 24000 --parallel 1", 2, "partial"},
		{"run " + bad + run + "openai/a --min-score 50", 1, "resumed"},
		{"regrade " + stored + " --judge openai/b --min-score 17", 1, "16.7, below"},
		{"regrade bad.har --model openai/b", 2, "not the JSON result"},
		{"rank -f markdown", 0, "| 1 | `" + strings.TrimPrefix(good, "http://") + "` | 100.0 |"},
		{"rank .axo " + stored + " --field bad.har", 2, "line 1"},
		{"rank .axo --field " + os.DevNull, 2, "no record"},
		{"run " + good + run + "openai/a --plan", 0, "6 tasks would make 6 attempts and take roughly"},
		{"run " + good + run + "openai/a --plan", 0, "--from-plan axo-plan-2.json"},
		{"run " + good + run + "openai/a --from-plan axo-plan.json -o axo-plan.json", 2, "would replace"},
		{"run " + good + run + "openai/a --from-plan " + stored, 2, "not the JSON plan"},
		{"run " + good + run + "openai/a --from-plan axo-plan.json -f html", 0, "<h2>Traces</h2>"},
		{"run " + good + " --credential Authorization:Bearer~expired-key --model openai/a", 2, "refuses the credential"},
		{"rate", 2, "unknown command"},
	} {
		args := strings.Fields(c.line)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "~", " ")
		}
		var stdout, stderr bytes.Buffer
		code := cli.Run(t.Context(), newRoot(), args, nil, &stdout, &stderr)
		if said := stdout.String() + stderr.String(); code != c.code || !strings.Contains(said, c.says) || strings.Contains(said, axotest.Key) {
			t.Errorf("axo %s: exit %d, want %d and %q:\n%s", c.line, code, c.code, c.says, said)
		}
	}
	if data, err := os.ReadFile("surface.json"); err != nil || !bytes.HasPrefix(data, []byte("{")) {
		t.Errorf("the extension of --output did not choose JSON: %.40q, %v", data, err)
	}
}
