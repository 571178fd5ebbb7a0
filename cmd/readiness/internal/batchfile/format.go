// Package batchfile writes the results of a batch, a line each, and reads them back
// so that the batch can be resumed. The file is the only record of what is done.
package batchfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	// Columns are the row's other cells.
	Columns []sitelist.Column
}

// An Entry is as much of a Result as every format keeps.
type Entry struct {
	// Key is the Key of the row's URL.
	Key     string
	Audited bool
	// Score has only its version, overall score, level and two flags.
	Score score.Score
	// Failed holds the ids of the checks that failed, and not for an outage.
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

// withStatus lists the checks that have a status on any page. It leaves out a result that is
// inconclusive, and the warnings of a check that also fails.
func withStatus(r *readiness.Report, status check.Status) (ids []string) {
	add := func(id string, got check.Status, inconclusive bool) {
		if got == status && !inconclusive && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, result := range r.Checks {
		add(result.ID, result.Status, result.Inconclusive)
	}
	if r.Site == nil {
		return ids
	}
	for _, f := range r.Site.Findings {
		add(f.ID, f.Status, f.Inconclusive)
	}
	if status == check.Warn {
		failed := withStatus(r, check.Fail)
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(failed, id) })
	}
	return ids
}

// A Format spells a Result as one line.
type Format interface {
	fmt.Stringer
	// hasHeader reports whether a file starts with a line that is no result. If so,
	// encode writes that line with the first result, unless readHeader has taken one.
	hasHeader() bool
	readHeader(line []byte) bool
	encode(to *bytes.Buffer, r Result) error
	decode(line []byte) (Entry, error)
	// opens reports whether a file of this format could start with text.
	opens(text []byte) bool
}

// JSON is a report a line, or an object with url, line and error. Either may end
// in the object "columns".
type JSON struct{}

func (JSON) String() string         { return "json" }
func (JSON) hasHeader() bool        { return false }
func (JSON) readHeader([]byte) bool { return false }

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
	to.Write(safetext.JSON(withColumns(data, r.Columns)))
	return to.WriteByte('\n')
}

// withColumns adds a key to a JSON object by hand, since a map would lose the list's order.
func withColumns(object []byte, columns []sitelist.Column) []byte {
	if len(columns) == 0 {
		return object
	}
	members := make([]string, len(columns))
	for i, column := range columns {
		name, _ := json.Marshal(column.Name) // a string always encodes
		value, _ := json.Marshal(column.Value)
		members[i] = string(name) + ":" + string(value)
	}
	return fmt.Appendf(object[:len(object)-1], `,"columns":{%s}}`, strings.Join(members, ","))
}

func (JSON) decode(line []byte) (Entry, error) {
	type outcome struct {
		ID           string
		Status       check.Status
		Inconclusive bool
	}
	var stored struct {
		URL    *string
		Error  string
		Score  *score.Score
		Checks []outcome
		Site   struct{ Findings []outcome }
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
		for _, c := range slices.Concat(stored.Checks, stored.Site.Findings) {
			r.Report.Checks = append(r.Report.Checks, readiness.Result{ID: c.ID, Result: check.Result{Status: c.Status, Inconclusive: c.Inconclusive}})
		}
	}
	return r.Entry(), nil
}

func (JSON) opens(text []byte) bool {
	return slices.ContainsFunc([]string{`{"schema_version":`, `{"url":"`}, func(start string) bool {
		return bytes.HasPrefix(text, []byte(start)) || strings.HasPrefix(start, string(text))
	})
}
