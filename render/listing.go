package render

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/csvsafe"
)

// A listing is a report as a flat list of results, for the formats that programs read.
type listing struct {
	url     string
	at      time.Time // zero if unknown
	verdict string
	caveats []caveat
	entries []entry
	// strict means that a warning fails the site.
	strict bool
}

func (a *audit) listing() listing {
	l := listing{url: a.Address, at: a.AuditedAt.UTC(), verdict: scoreAndLevel(a.Score), caveats: a.Caveats, entries: a.entries}
	switch v := a.Validation; {
	case v == nil:
	case v.Absent():
		e := entry{family: indexAI}
		e.ID, e.Title, e.Status, e.Inconclusive, e.Message = ruleManifest, "index-ai manifest", check.NA, v.Inconclusive, "index-ai: "+v.Absence()+"."
		l.entries = slices.Concat(l.entries, []entry{e})
	default:
		l.entries = slices.Concat(l.entries, v.entries)
	}
	return l
}

func (v *validation) listing() listing {
	failed := slices.ContainsFunc(v.entries, func(e entry) bool { return e.Status == check.Fail })
	return listing{url: v.URL, verdict: v.Verdict(), caveats: v.Caveats, entries: v.entries, strict: !v.Passed && !failed}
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
	return fmt.Errorf("%w: the format %q is not text, json, html, markdown, sarif, junit, csv or badge", readiness.ErrOptions, format)
}

func (l listing) writeCSV(w io.Writer) error {
	rows := [][]string{{"url", "id", "title", "section", "status", "inconclusive", "critical", "gain", "message", "evidence", "fix"}}
	for _, e := range l.entries {
		row := []string{
			l.url, e.ID, e.Title, string(e.family), string(e.Status), strconv.FormatBool(e.Inconclusive), strconv.FormatBool(e.Critical),
			strconv.Itoa(e.Gain), e.Message, strings.Join(e.evidenceLines(true), " | "), e.Fix,
		}
		for i, cell := range row {
			row[i] = csvsafe.Cell(cell)
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
