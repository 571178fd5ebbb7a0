package readiness

import (
	"testing"

	"github.com/readiness/readiness/check"
)

func TestALaterCheckGivesWayToTheCallers(t *testing.T) {
	later := []check.Check{check.Func(check.Info{ID: "NEW-01"}, nil), check.Func(check.Info{ID: "NEW-02"}, nil)}
	kept := withoutDisplaced(later, []check.Info{{ID: "new-01"}})
	if len(kept) != 1 || kept[0].Info().ID != "NEW-02" {
		t.Errorf("kept %v", kept)
	}
}
