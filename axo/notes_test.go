package axo

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAttemptsNotRunAreGroupedByCause(t *testing.T) {
	for name, c := range map[string]struct{ reasons, want []string }{
		"equal": {[]string{"Slow.", "Down.", "Down."}, []string{"2 attempts not run. Down.", "1 attempt not run. Slow."}},
		"counts": {
			[]string{"2749 tokens exceed 2048.", "301 tokens exceed 2048."},
			[]string{"2 attempts not run, for reasons like this. 2749 tokens exceed 2048."},
		},
		"request ids": {
			[]string{"Failed (req_a81x).", "Failed (req_7bq).", "Failed (req_a81x)."},
			[]string{"3 attempts not run, for reasons like this. Failed (req_a81x)."},
		},
		"too many": {
			[]string{"A.", "B.", "C.", "D.", "E.", "F.", "F."},
			[]string{
				"2 attempts not run. F.", "1 attempt not run. A.", "1 attempt not run. B.", "1 attempt not run. C.",
				"2 attempts not run. The JSON result has their other reasons.",
			},
		},
	} {
		attempts := convert(c.reasons, func(reason string) Attempt { return Attempt{Status: NotRun, Reason: reason} })
		r := Result{Runs: []Run{{Attempts: append(attempts, Attempt{Status: Fail, Reason: "Graded."})}}}
		if diff := cmp.Diff(c.want, r.notRunNotes()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
