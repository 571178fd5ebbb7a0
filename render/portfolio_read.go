package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unique"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/score"
)

const (
	// maxDetailedSites is the size of portfolio up to which a fault keeps its message.
	// Past it they would fill both memory and the browser.
	maxDetailedSites = 1000
	maxFaultMessage  = 240 // characters
)

// A batchLine is a line of a batch's output.
type batchLine struct {
	readiness.Report
	Error   string      `json:"error"`
	Columns listColumns `json:"columns"`
}

// listColumns are a site's other cells in the list that was audited, in their order.
type listColumns []fact

func (c *listColumns) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, _ := decoder.Token(); start != nil && start != json.Delim('{') {
		return errors.New(`"columns" is not an object`)
	}
	for decoder.More() {
		name, _ := decoder.Token() // data is valid JSON
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw) // a number, as another tool may have written
		}
		*c = append(*c, fact{fmt.Sprint(name), text})
	}
	return nil
}

// A siteRow is what a portfolio keeps of one line.
type siteRow struct {
	URL string
	// Score has no layers.
	Score   score.Score
	IndexAI string
	// Untrue counts the truth checks that fail.
	Untrue int
	// Outage says why the site was not audited, or why its score is inconclusive.
	Outage string
	// Faults are conclusive and relevant, the most urgent first.
	Faults []fault

	key     string
	columns listColumns
	// baseline is kept only for a diff, and Faults only otherwise.
	baseline baseline
}

// An outcome is a result without its text. Sites share the few that there are.
type outcome struct {
	ID, Title    string
	Status       check.Status
	Inconclusive bool
}

type fault struct {
	outcome unique.Handle[outcome]
	Message string
}

func (f fault) Outcome() outcome { return f.outcome.Value() }

func outcomeOf(e entry) unique.Handle[outcome] {
	return unique.Make(outcome{e.ID, e.Title, e.Status, e.Inconclusive})
}

// readPortfolio reads a batch's results. keep takes from each conclusive one what its row needs.
func readPortfolio(lines io.Reader, keep func(*siteRow, *audit)) (*portfolio, error) {
	p := new(portfolio)
	var rows []*siteRow
	index := map[string]int{}
	decoder := json.NewDecoder(textfile.NewReader(lines))
	for number := 1; ; number++ {
		line, err := readBatchLine(decoder)
		cutShort := errors.Is(err, io.ErrUnexpectedEOF) && number > 1
		switch {
		case cutShort:
			p.Caveats = append(p.Caveats, caveat{Label: "Cut short", Text: "The last result is unfinished, and is left out. Run the batch again with --resume."})
			return p.arrange(rows), nil
		case errors.Is(err, io.EOF) && number == 1:
			return nil, errors.New("there are no results in it")
		case errors.Is(err, io.EOF):
			return p.arrange(rows), nil
		case err != nil:
			return nil, fmt.Errorf("result %d: %w", number, err)
		}
		if line.AuditedAt.After(p.auditedAt) {
			p.auditedAt = line.AuditedAt
		}
		row := newSiteRow(line, keep)
		if i, repeated := index[row.key]; repeated {
			rows[i] = row
		} else {
			index[row.key], rows = len(rows), append(rows, row)
		}
		if len(rows) > maxDetailedSites {
			row.dropMessages()
		}
	}
}

func readBatchLine(decoder *json.Decoder) (*batchLine, error) {
	var line batchLine
	err := decoder.Decode(&line)
	switch {
	case line.SchemaVersion > 1:
		return nil, fmt.Errorf("it has schema_version %d, and this release reads up to 1; upgrade readiness", line.SchemaVersion)
	case err != nil:
		return nil, err
	case line.Checks == nil && line.Error == "":
		return nil, errors.New("it is neither a report nor a failure; give the JSON Lines that readiness batch writes")
	}
	return &line, nil
}

func newSiteRow(line *batchLine, keep func(*siteRow, *audit)) *siteRow {
	row := &siteRow{URL: cmp.Or(line.URL, line.FinalURL), Score: line.Score, Outage: line.Error, columns: line.Columns}
	row.Score.Layers, row.Score.NotAssessed = nil, nil
	// A failure has its URL as the list gave it, perhaps with no scheme.
	row.key = row.URL
	if u, _, err := fetch.ParseURL(row.URL); err == nil {
		row.key = strings.ToLower(u.Host) + u.RequestURI()
	}
	if line.Error != "" {
		return row
	}
	a := newAudit(&line.Report)
	if a.Score.Inconclusive {
		row.Outage = cmp.Or(strings.TrimPrefix(strings.Join(a.Caveats[0].Causes, "; "), whatHappened), a.Caveats[0].Text)
		return row
	}
	keep(row, a)
	return row
}

func (r *siteRow) keepFaults(a *audit) {
	r.Untrue = len(a.Untrue())
	if v := a.Validation; v != nil && !v.Absent() {
		r.IndexAI = string(v.Level)
	}
	for _, e := range a.Todo() {
		message := safetext.Excerpt(e.Message, maxFaultMessage)
		if len(e.Findings) > 0 {
			message += " In " + safetext.Excerpt(e.Groups(), maxFaultMessage) + "."
		}
		r.Faults = append(r.Faults, fault{outcomeOf(e), message})
	}
}

func (r *siteRow) dropMessages() {
	for i := range r.Faults {
		r.Faults[i].Message = ""
	}
}

// Column returns the site's cell in one of the list's columns.
func (r *siteRow) Column(name string) string {
	if i := slices.IndexFunc(r.columns, func(c fact) bool { return c.Name == name }); i >= 0 {
		return r.columns[i].Value
	}
	return ""
}

// Name is the URL without what every site has.
func (r *siteRow) Name() string { return shortURL(r.URL) }

func (r *siteRow) Tone() tone { return scoreTone(r.Score) }

func (r *siteRow) Failed() []string { return r.faultIDs(check.Fail) }

func (r *siteRow) Warned() []string { return r.faultIDs(check.Warn) }

func (r *siteRow) faultIDs(status check.Status) (ids []string) {
	for _, f := range r.Faults {
		if f.Outcome().Status == status {
			ids = append(ids, f.Outcome().ID)
		}
	}
	return ids
}

// Titles names the faults of one status, for a portfolio too large for their messages.
func (r *siteRow) Titles(status check.Status) string {
	var titles []string
	for _, f := range r.Faults {
		if o := f.Outcome(); o.Status == status {
			titles = append(titles, o.ID+" "+o.Title)
		}
	}
	return strings.Join(titles, "; ")
}
