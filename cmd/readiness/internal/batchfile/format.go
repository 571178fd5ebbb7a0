// Package batchfile writes the results of a batch, a line each, and reads them back
// so that the batch can be resumed. The file is the only record of what is done.
package batchfile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/cmd/readiness/internal/sitelist"
	"github.com/readiness/readiness/internal/text/csvsafe"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/score"
)

// A Result is what became of a row of the list. It has a Report or an Err.
type Result struct {
	Line   int
	URL    string
	Report *readiness.Report
	Err    error
}

// An Entry is as much of a Result as every format keeps.
type Entry struct {
	// Key is the Key of the row's URL.
	Key     string
	Audited bool
	// Score has only its version, overall score, level and two flags.
	Score score.Score
	// Failed holds the ids of the checks that failed.
	Failed []string
}

// Key returns the spelling of a row's URL by which its result is found again.
func Key(url string) string { return csvsafe.Cell(sitelist.Canonical(url)) }

// Entry returns what reading the Result back would give.
func (r Result) Entry() Entry {
	e := Entry{Key: Key(r.URL), Audited: r.Report != nil}
	if e.Audited {
		s := r.Report.Score
		e.Score = score.Score{Version: s.Version, Overall: s.Overall, Level: s.Level, Partial: s.Partial, Inconclusive: s.Inconclusive}
		e.Failed = withStatus(r.Report, check.Fail)
	}
	return e
}

func withStatus(r *readiness.Report, status check.Status) (ids []string) {
	for _, result := range r.Checks {
		if result.Status == status {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

// A Format spells a Result as one line.
type Format interface {
	fmt.Stringer
	// header is the first line, with its end, or "".
	header() string
	encode(to *bytes.Buffer, r Result) error
	decode(line []byte) (Entry, error)
	// opens reports whether a file of this format could start with text.
	opens(text []byte) bool
}

// JSON is a report a line, or an object with url, line and error.
type JSON struct{}

func (JSON) String() string { return "json" }
func (JSON) header() string { return "" }

func (JSON) encode(to *bytes.Buffer, r Result) error {
	var value any = r.Report
	if r.Report == nil {
		value = struct {
			URL   string `json:"url"`
			Line  int    `json:"line"`
			Error string `json:"error"`
		}{r.URL, r.Line, r.Err.Error()}
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	to.Write(safetext.JSON(data))
	return to.WriteByte('\n')
}

func (JSON) decode(line []byte) (Entry, error) {
	var stored struct {
		URL    *string
		Error  string
		Score  *score.Score
		Checks []struct {
			ID     string
			Status check.Status
		}
	}
	if err := json.Unmarshal(line, &stored); err != nil {
		return Entry{}, err
	}
	if stored.URL == nil || stored.Score == nil && stored.Error == "" {
		return Entry{}, errors.New("it is neither a report nor a failure")
	}
	r := Result{URL: *stored.URL}
	if stored.Score != nil {
		r.Report = &readiness.Report{Score: *stored.Score}
		for _, c := range stored.Checks {
			r.Report.Checks = append(r.Report.Checks, readiness.Result{ID: c.ID, Result: check.Result{Status: c.Status}})
		}
	}
	return r.Entry(), nil
}

func (JSON) opens(text []byte) bool {
	return slices.ContainsFunc([]string{`{"schema_version":`, `{"url":"`}, func(start string) bool {
		return bytes.HasPrefix(text, []byte(start)) || strings.HasPrefix(start, string(text))
	})
}

// CSV is a header, then a row a site.
type CSV struct{ columns []string }

// NewCSV returns the CSV format, with a column for each layer of the score.
func NewCSV() CSV {
	columns := []string{"url", "line", "overall", "level", "inconclusive", "partial"}
	for _, layer := range score.Default().Layers {
		columns = append(columns, layer.ID)
	}
	return CSV{append(columns, "capabilities", "legibility_tenths", "indexai", "failed", "warned", "final_url", "audited_at", "scoring_version", "error")}
}

func (CSV) String() string           { return "csv" }
func (f CSV) header() string         { return strings.Join(f.columns, ",") + "\n" }
func (f CSV) opens(text []byte) bool { return strings.HasPrefix(f.header(), string(text)) }

func (f CSV) encode(to *bytes.Buffer, r Result) error {
	cells := map[string]string{}
	if r.Report != nil {
		cells = reportCells(r.Report)
	} else {
		cells["error"] = r.Err.Error()
	}
	cells["url"], cells["line"] = sitelist.Canonical(r.URL), strconv.Itoa(r.Line)
	row := make([]string, len(f.columns))
	for i, name := range f.columns {
		row[i] = csvsafe.Cell(cells[name]) // which also keeps it to one line
	}
	return csv.NewWriter(to).WriteAll([][]string{row})
}

func reportCells(r *readiness.Report) map[string]string {
	number := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	cells := map[string]string{
		"overall": number(r.Score.Overall), "level": number(r.Score.Level), "scoring_version": r.Score.Version,
		"inconclusive": strconv.FormatBool(r.Score.Inconclusive), "partial": strconv.FormatBool(r.Score.Partial),
		"failed": strings.Join(withStatus(r, check.Fail), " "), "warned": strings.Join(withStatus(r, check.Warn), " "),
		"final_url": r.FinalURL, "audited_at": r.AuditedAt.Format(time.RFC3339),
	}
	for _, layer := range r.Score.Layers {
		cells[layer.ID] = number(layer.Score)
	}
	if r.Capabilities != nil {
		cells["capabilities"] = strconv.Itoa(r.Capabilities.Score)
	}
	if r.Legibility != nil {
		cells["legibility_tenths"] = number(r.Legibility.TotalTenths)
	}
	if r.IndexAI != nil {
		cells["indexai"] = string(r.IndexAI.Level)
	}
	return cells
}

func (f CSV) decode(line []byte) (Entry, error) {
	row, err := csv.NewReader(bytes.NewReader(line)).Read()
	if err != nil || len(row) != len(f.columns) {
		return Entry{}, fmt.Errorf("it is not a row of %d cells", len(f.columns))
	}
	cell := func(name string) string { return row[slices.Index(f.columns, name)] }
	e := Entry{Key: cell("url"), Audited: cell("error") == ""}
	if !e.Audited {
		return e, nil
	}
	number := func(name string) *int {
		if cell(name) == "" {
			return nil
		}
		n, bad := strconv.Atoi(cell(name))
		err = cmp.Or(err, bad)
		return &n
	}
	e.Score = score.Score{
		Version: cell("scoring_version"), Overall: number("overall"), Level: number("level"),
		Partial: strings.EqualFold(cell("partial"), "true"), Inconclusive: strings.EqualFold(cell("inconclusive"), "true"),
	}
	e.Failed = slices.Collect(strings.FieldsSeq(cell("failed")))
	return e, err
}
