package legibility

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
)

// An Audience is the kind of site for which findings are ranked. It changes no score.
type Audience string

// The audiences for which the method gives stakes.
const (
	PublicInterest Audience = "public-interest" // clinics, charities and public bodies
	Commercial     Audience = "commercial"
)

// Options configure the checks and their summary. The zero value scores all twelve
// criteria for a public-interest site. No function here changes or keeps the map.
type Options struct {
	// Audience is [PublicInterest] if empty.
	Audience Audience
	// Skip maps a criterion, as "R3" or "MLI-R3" in any case, to the reason for
	// leaving it out, which the report keeps. A skipped criterion fetches nothing.
	Skip map[string]string
}

// Validate returns an error for an unknown audience, and for a skip that names no
// criterion, has no reason or is given twice.
func (o Options) Validate() error {
	if o.Audience != "" && o.Audience != PublicInterest && o.Audience != Commercial {
		return fmt.Errorf("legibility: unknown audience %q: use %q or %q", o.Audience, PublicInterest, Commercial)
	}
	spelled := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(o.Skip)) {
		id := criterionID(key)
		switch other, twice := spelled[id]; {
		case !slices.ContainsFunc(criteria[:], func(c *criterion) bool { return c.id == id }):
			return fmt.Errorf("legibility: cannot skip %q: the criteria are I1 to I3, R1 to R3, S1 to S3 and C1 to C3", key)
		case twice:
			return fmt.Errorf("legibility: %s is skipped twice, as %q and %q", id, other, key)
		case strings.TrimSpace(o.Skip[key]) == "":
			return fmt.Errorf("legibility: skipping %s needs a reason, which the report will show", id)
		}
		spelled[id] = key
	}
	return nil
}

func criterionID(key string) string {
	return strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(key)), idPrefix)
}

// skips returns the reasons by criterion id.
func (o Options) skips() map[string]string {
	const maxReason = 900 // leaves room in a result's message
	reasons := make(map[string]string, len(o.Skip))
	for _, key := range slices.Sorted(maps.Keys(o.Skip)) {
		reasons[criterionID(key)] = safetext.Excerpt(o.Skip[key], maxReason)
	}
	return reasons
}
