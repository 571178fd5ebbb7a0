package legibility

import (
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
)

func TestSignalsMetByTheLetterAloneSaySo(t *testing.T) {
	for _, tc := range []struct {
		id, html, note string
		want           bool
	}{
		{"MLI-I2", ld(`{"@type": "Event", "performer": {"@type": "MusicGroup", "name": "Birch"}}`), "somebody else's", true},
		{"MLI-I2", ld(`{"@type": "MusicGroup", "name": "Birch"}`), "somebody else's", false},
		{"MLI-I3", `<a href="https://help.site.example/1">We are certified</a>`, "a subdomain of yours", true},
		{"MLI-I3", `<a href="https://register.example/1">We are certified</a>`, "a subdomain of yours", false},
	} {
		evidence := auditPage(t, "", tc.html).results[tc.id].Evidence
		if got := slices.ContainsFunc(evidence, func(e check.Evidence) bool { return strings.Contains(e.Note, tc.note) }); got != tc.want {
			t.Errorf("%s on %s: notes %q is %v in %+v", tc.id, tc.html, tc.note, got, evidence)
		}
	}
}
