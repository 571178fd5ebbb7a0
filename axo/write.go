package axo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness/axo/internal/layout"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

// A Format is a way to write a [Surface], a [Draft], a [Result] or a [Leaderboard].
type Format string

// The formats. Only JSON is stable, and only JSON and HTML hold the traces and all
// the evidence.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html" // one page, with no script
)

// Write writes the draft. Only [JSON] can be read back. An unknown format is a [fetch.ErrOptions].
func (d *Draft) Write(w io.Writer, format Format) error { return write(w, format, d, d.outline) }

// Write writes the surface. An unknown format is a [fetch.ErrOptions].
func (s *Surface) Write(w io.Writer, format Format) error { return write(w, format, s, s.outline) }

// Write writes the result. An unknown format is a [fetch.ErrOptions].
func (r *Result) Write(w io.Writer, format Format) error { return write(w, format, r, r.outline) }

// Write writes the leaderboard. An unknown format is a [fetch.ErrOptions].
func (l *Leaderboard) Write(w io.Writer, format Format) error { return write(w, format, l, l.outline) }

func write(w io.Writer, format Format, value any, outline func(layout.Document)) error {
	var d layout.Document
	switch format {
	case JSON:
		data, err := json.MarshalIndent(value, "", "  ")
		if err == nil {
			_, err = w.Write(append(safetext.JSON(data), '\n'))
		}
		return err
	case Text, Markdown:
		d = &layout.Text{Markdown: format == Markdown}
	case HTML:
		d = new(layout.HTML)
	default:
		return optionError("the format %s is not text, json, markdown or html", safetext.Terminal(safetext.Quote(string(format))))
	}
	outline(d)
	return d.Flush(w)
}

func tenths(score float64) string { return strconv.FormatFloat(score, 'f', 1, 64) }

func spaced[T ~string](word T) string { return strings.ReplaceAll(string(word), "_", " ") }

func (s *Surface) outline(d layout.Document) {
	d.Heading(1, "Developer surface of "+s.URL)
	if s.Partial {
		d.Paragraph("Partial: some of it could not be read, so something may be missing here. See the notes.")
	}
	if len(s.Parts) == 0 {
		d.Paragraph("No docs, OpenAPI document or MCP server was found.")
	}
	d.Table([]string{"Kind", "Found by", "Where", "Holds"}, convert(s.Parts, func(p Part) []string {
		return []string{spaced(p.Kind), spaced(p.Found), safetext.Clip(cmp.Or(p.URL, p.Title), 100), p.holds()}
	}))
	s.SelfRegistration.outline(d)
	d.Heading(2, "Findings")
	if len(s.Findings) == 0 {
		d.Paragraph("None that show without running tasks.")
	}
	outlineFindings(d, s.Findings)
	outlineNotes(d, s.Notes)
}

func (p Part) holds() string {
	switch {
	case p.Obstacle != "":
		return "unreadable"
	case p.Kind == PartOpenAPI:
		return prose.Count(len(p.Calls), "operation") + ", version " + p.Version
	case len(p.Resources)+len(p.Prompts) > 0:
		return prose.Count(len(p.Calls), "tool") + ", " + prose.Count(len(p.Resources), "resource") + ", " + prose.Count(len(p.Prompts), "prompt")
	case p.Kind == PartMCP:
		return prose.Count(len(p.Calls), "tool")
	case p.Examples > 0:
		return prose.Count(p.Examples, "example")
	}
	return ""
}

func (s SelfRegistration) outline(d layout.Document) {
	state := spaced(s.State)
	if s.Inconclusive {
		state += " (inconclusive)"
	}
	d.Heading(2, "Self-registration: "+state)
	if !s.Tried && s.State != RegistrationNotSupported {
		s.Detail += " It was not tried."
	}
	d.Paragraph(s.Detail)
	d.List(s.Steps...)
}

// outlineFindings gives a category's heading and remedy once for all its findings.
func outlineFindings(d layout.Document, findings []Finding) {
	var docs []string
	for i, f := range findings {
		if i == 0 || findings[i-1].Category != f.Category {
			d.Heading(3, fmt.Sprintf("%s %s (%s)", f.Category, f.Label, f.Dimension))
		}
		d.Paragraph(f.Message)
		d.LongList(f.Evidence, f.Count)
		for _, page := range f.Docs {
			if !slices.Contains(docs, page) {
				docs = append(docs, page)
			}
		}
		if i == len(findings)-1 || findings[i+1].Category != f.Category {
			d.Paragraph("Fix: " + cmp.Or(f.Advice, f.Remedy))
			d.List(convert(docs, func(page string) string { return "In " + page })...)
			docs = nil
		}
	}
}

func outlineNotes(d layout.Document, notes []string) {
	if len(notes) > 0 {
		d.Heading(2, "Notes")
		d.List(notes...)
	}
}

func (l *Leaderboard) outline(d layout.Document) {
	d.Heading(1, "AXO leaderboard")
	header := []string{"Rank", "Service", "Total", "Autonomous", "Field", "Registration", "Self-registration", "Tasks", "Models", "Date"}
	d.Table(header, convert(l.Standings, func(s Standing) []string {
		field, registration, tasks := "-", "-", "read and write"
		if s.FieldScore != nil {
			field = fmt.Sprintf("%s (n=%d)", tenths(*s.FieldScore), s.FieldRecords)
		}
		if s.RegistrationScore != nil {
			registration = tenths(*s.RegistrationScore)
		}
		if s.ReadOnly {
			tasks = "read-only"
		}
		return []string{
			strconv.Itoa(s.Rank), s.Service, tenths(s.Total), tenths(s.Score), field, registration, spaced(s.SelfRegistration),
			tasks, strings.Join(s.Models, ", "), s.EvaluatedAt.Format(time.DateOnly),
		}
	}))
	if len(l.Unranked) > 0 {
		d.Paragraph("Not ranked, for want of a complete evaluation:")
		d.List(l.Unranked...)
	}
}
