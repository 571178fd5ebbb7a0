package protocol_test

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/check/protocol"
	"github.com/readiness/readiness/internal/testing/corpus"
)

// The table of agents agrees with Google's matcher on real robots.txt files.
func TestPolicyOnRealFiles(t *testing.T) {
	type row struct {
		File    string
		Allowed map[string]bool `json:"root_allowed"`
	}
	for _, r := range corpus.Rows[row](t, "robots/real.jsonl") {
		result := run(t, files{"/robots.txt": corpus.Text(t, "robots/"+r.File)}, protocol.Checks()[:1]).results["PRO-01"]
		blocked := ""
		for _, e := range result.Evidence {
			_, list, _ := strings.Cut(e.Note, "blocked")
			blocked += list + ","
		}
		for agent, allowed := range r.Allowed {
			if strings.Contains(blocked, " "+agent+",") == allowed {
				t.Errorf("%s: %s allowed is %t, but the table blocks%s", r.File, agent, allowed, blocked)
			}
		}
	}
}
