package render

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
)

// A listing is a report as a flat list of results, for the formats that programs read.
type listing struct {
	url     string
	at      time.Time // zero if unknown
	verdict string
	caveats []caveat
	notes   []string
	// files maps a URL to its file, if a folder was audited.
	files   map[string]string
	entries []entry
	// strict means that a warning fails the site.
	strict bool
}

func (a *audit) listing() listing {
	l := listing{url: a.Address, at: a.AuditedAt.UTC(), verdict: a.verdict(), caveats: a.Caveats, notes: a.AllNotes()}
	l.entries = slices.DeleteFunc(slices.Clone(a.entries), a.toldByFindings)
	if a.Folder != nil {
		l.files = a.Folder.Files
	}
	if a.Site != nil {
		for _, f := range a.Site.Findings {
			if !a.repeatsCheck(f) {
				l.entries = append(l.entries, findingEntry(f, originOf(a.Address)))
			}
		}
	}
	switch v := a.Validation; {
	case v == nil:
	case v.Absent():
		e := entry{family: indexAI}
		e.ID, e.Title, e.Status, e.Inconclusive, e.Message = ruleManifest, "index-ai manifest", check.NA, v.Inconclusive, "index-ai: "+v.Absence()+"."
		l.entries = append(l.entries, e)
	default:
		l.entries = append(l.entries, v.entries...)
	}
	return l
}

func (v *validation) listing() listing {
	failed := slices.ContainsFunc(v.entries, func(e entry) bool { return e.Status == check.Fail })
	return listing{url: v.URL, verdict: v.Verdict(), caveats: v.Caveats, files: v.Files, entries: v.entries, strict: !v.Passed && !failed}
}

func (l listing) write(w io.Writer, format Format) error {
	switch format {
	case SARIF:
		return writeJSON(w, l.sarif())
	case JUnit:
		return l.writeJUnit(w)
	case CSV:
		return l.writeCSV(w)
	}
	return fmt.Errorf("%w: the format %q is not text, json, html, markdown, sarif, junit, csv, badge or prompt", readiness.ErrOptions, format)
}
