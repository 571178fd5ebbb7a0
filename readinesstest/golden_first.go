package readinesstest

import (
	"slices"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
)

// withoutAdditions returns r less the sections and built-in checks that did not exist
// when stored was written by the first release, whose reports have no profile.
func withoutAdditions(r, stored *readiness.Report) *readiness.Report {
	if stored.Profile != nil || r.Profile == nil {
		return r
	}
	first := &readiness.Report{
		SchemaVersion: r.SchemaVersion, URL: r.URL, FinalURL: r.FinalURL, AuditedAt: r.AuditedAt, Score: r.Score, Checks: []readiness.Result{},
		Capabilities: r.Capabilities, Legibility: r.Legibility, IndexAI: r.IndexAI, Snapshot: r.Snapshot, Notes: stored.Notes,
	}
	builtIn := readiness.Checks()
	for _, result := range r.Checks {
		_, existed := stored.Check(result.ID)
		if existed || !slices.ContainsFunc(builtIn, func(info check.Info) bool { return info.ID == result.ID }) {
			result.Relevance, result.Aside = readiness.Relevant, ""
			first.Checks = append(first.Checks, result)
		}
	}
	return first
}
