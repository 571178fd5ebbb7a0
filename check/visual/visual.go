// Package visual holds VIS-01 and VIS-02, which measure what an agent misses of the
// page that visitors see, and what it pays for the rest. Neither is scored.
package visual

import (
	"context"

	"github.com/readiness/readiness/check"
)

const (
	gapID, ratioID = "VIS-01", "VIS-02"
	source         = "The index-ai scan's visual gap and signal-to-markup ratio; the measures are our own"
)

// Checks returns VIS-01 and VIS-02, in a new slice.
func Checks() []check.Check { return []check.Check{gapCheck(), ratioCheck()} }

// Summarize returns the Summary behind the results of a site's checks, given by id.
// It is nil if neither check ran to its end on a real page.
func Summarize(ctx context.Context, site *check.Site, results map[string]check.Result) *Summary {
	gap, ratio := results[gapID], results[ratioID]
	compared := gap.Status == check.Pass || gap.Status == check.Warn || gap.Status == check.Fail
	if !compared && ratio.Status == "" {
		return nil
	}
	summary, err := weigh(ctx, site)
	if err != nil || !site.Homepage(ctx).Found {
		return nil
	}
	if compared {
		if found, err := compare(ctx, site); err == nil {
			found.Inconclusive = gap.Inconclusive
			summary.Comparison = &found.Comparison
		}
	}
	return &summary
}
