package batchfile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/cmd/readiness/internal/sitelist"
	"github.com/readiness/readiness/internal/text/csvsafe"
	"github.com/readiness/readiness/score"
)

// CSV is a header, then a row a site. One serves one file.
type CSV struct {
	own []string // the columns that every file starts with
	// columns are those of the file, and nil until it has a header.
	columns []string
}

// NewCSV returns the CSV format, with a column for each layer of the score.
func NewCSV() *CSV {
	own := []string{"url", "line", "overall", "level", "inconclusive", "partial"}
	for _, layer := range score.Default().Layers {
		own = append(own, layer.ID)
	}
	return &CSV{own: append(own, "capabilities", "legibility_tenths", "indexai", "failed", "warned", "final_url", "audited_at", "scoring_version", "error")}
}

func (*CSV) String() string  { return "csv" }
func (*CSV) hasHeader() bool { return true }

func (f *CSV) opens(text []byte) bool {
	start := strings.Join(f.own, ",") + ","
	return strings.HasPrefix(start, string(text)) || bytes.HasPrefix(text, []byte(start))
}

func (f *CSV) readHeader(line []byte) bool {
	names, err := csv.NewReader(bytes.NewReader(line)).Read()
	if err != nil || len(names) < len(f.own) || !slices.Equal(names[:len(f.own)], f.own) {
		return false
	}
	f.columns = names
	return true
}

// headings returns what the list's columns are called here, where no two may be alike.
func (f *CSV) headings(columns []sitelist.Column) (names []string) {
	for _, column := range columns {
		name := csvsafe.Cell(column.Name)
		for slices.Contains(names, name) || slices.ContainsFunc(f.own, func(own string) bool { return strings.EqualFold(own, name) }) {
			name = "list_" + name
		}
		names = append(names, name)
	}
	return names
}

func (f *CSV) encode(to *bytes.Buffer, r Result) error {
	cells := map[string]string{}
	if r.Report != nil {
		cells = reportCells(r.Report)
	} else {
		cells["error"] = r.Err.Error()
	}
	cells["url"], cells["line"] = sitelist.Canonical(r.URL), strconv.Itoa(r.Line)
	headings := f.headings(r.Columns)
	for i, name := range headings {
		cells[name] = r.Columns[i].Value
	}
	var rows [][]string
	if f.columns == nil {
		f.columns = slices.Concat(f.own, headings)
		rows = append(rows, f.columns)
	}
	row := make([]string, len(f.columns))
	for i, name := range f.columns {
		row[i] = csvsafe.Cell(cells[name]) // which also keeps it to one line
	}
	return csv.NewWriter(to).WriteAll(append(rows, row))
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

func (f *CSV) decode(line []byte) (Entry, error) {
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
