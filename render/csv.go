package render

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/internal/text/csvsafe"
)

// A csvWriter writes rows in which no cell can act as a formula.
type csvWriter struct{ w *csv.Writer }

func newCSV(w io.Writer, head ...string) csvWriter {
	out := csvWriter{csv.NewWriter(w)}
	out.row(head...)
	return out
}

func (c csvWriter) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = csvsafe.Cell(cell)
	}
	_ = c.w.Write(cells) // close reports the first error
}

func (c csvWriter) close() error {
	c.w.Flush()
	return c.w.Error()
}

func (l listing) writeCSV(w io.Writer) error {
	out := newCSV(w, "url", "id", "title", "section", "status", "inconclusive", "critical", "gain", "message", "evidence", "fix")
	for _, e := range l.entries {
		fix := e.Fix
		if e.irrelevant() {
			fix = "Not relevant: " + e.Reason()
		}
		out.row(l.url, e.ID, e.Title, string(e.family), string(e.Status), strconv.FormatBool(e.Inconclusive), strconv.FormatBool(e.Critical),
			strconv.Itoa(e.Gain), e.Message, strings.Join(e.evidenceLines(true), " | "), fix)
	}
	return out.close()
}

func writePagesCSV(w io.Writer, site *readiness.SiteReport) error {
	out := newCSV(w, "url", "group", "status", "failed", "warned", "inconclusive", "problem")
	for _, p := range site.Pages {
		out.row(p.URL, p.Group, strconv.Itoa(p.Status), strings.Join(p.Failed, " "), strings.Join(p.Warned, " "), strconv.FormatBool(p.Inconclusive), p.Problem)
	}
	return out.close()
}
