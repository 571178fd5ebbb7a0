package indexai_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/readiness/readiness/indexai"
)

var update = flag.Bool("update", false, "rewrite the rule table in docs/index-ai.md")

func TestRuleTableIsCurrent(t *testing.T) {
	const name, start, end = "../docs/index-ai.md", "<!-- rules -->\n", "<!-- /rules -->\n"
	page, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), start)
	got, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no marks for the rule table", name)
	}
	want := "| Rule | Severity | Denies | Passes when |\n|---|---|---|---|\n"
	for _, rule := range indexai.Rules() {
		want += fmt.Sprintf("| %s | %s | %s | %s |\n", rule.ID, rule.Severity, rule.Denies, strings.ReplaceAll(rule.Passes, "*", `\*`))
	}
	if *update {
		if err := os.WriteFile(name, []byte(before+start+want+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Errorf("the rule table in %s is out of date; run go test ./indexai -run RuleTable -update", name)
	}
}
