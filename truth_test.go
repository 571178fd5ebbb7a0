package readiness_test

import (
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/readinesstest"
)

func TestAPassOnWhatIsNotRealSaysSo(t *testing.T) {
	for name, want := range map[string]string{
		"tru-01-agent-card":                "AGI-04",
		"tru-01-llms-txt":                  "AGI-03",
		"tru-01-share-link":                "ENT-03",
		"tru-01-undefined-as-text":         "ENT-02",
		"tru-01-unrendered-template":       "SEM-02",
		"tru-01-theme-default":             "",
		"tru-05-agent-endpoint-not-found":  "AGI-04",
		"tru-05-api-description-not-found": "AGI-02",
		"tru-05-logo-not-found":            "ENT-04",
		"tru-05-url-gone":                  "",
	} {
		var named []string
		for _, r := range readinesstest.Fixture(t, cases(t, "truth/"+name)[0], readiness.Options{}).Checks {
			if strings.Contains(r.Message, strings.ToUpper(name[:6])) {
				named = append(named, r.ID)
			}
		}
		if got := strings.Join(named, " "); got != want {
			t.Errorf("%s is named by %q, want %q", name, got, want)
		}
	}
}
