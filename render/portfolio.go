package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

// A portfolio is the results of a batch, arranged for reading.
type portfolio struct {
	// Sites have a conclusive score, the lowest first. Outages were not audited, or were
	// audited inconclusively, and count in none of the figures.
	Sites, Outages []*siteRow
	// Columns are the list's own.
	Columns []string
	Caveats []caveat
	// Detailed means that the faults have their messages.
	Detailed bool

	auditedAt time.Time // the latest
}

func (p *portfolio) arrange(rows []*siteRow) *portfolio {
	p.Detailed = len(rows) <= maxDetailedSites
	scorings := map[string]bool{}
	for _, row := range rows {
		for _, c := range row.columns {
			if !slices.Contains(p.Columns, c.Name) {
				p.Columns = append(p.Columns, c.Name)
			}
		}
		if row.Outage != "" {
			p.Outages = append(p.Outages, row)
			continue
		}
		p.Sites = append(p.Sites, row)
		scorings[row.Score.Version+doubtSuffix(row.Score.Partial, false)] = true
	}
	// A batch writes each line as its audit ends, so their order means nothing.
	slices.SortFunc(p.Outages, func(a, b *siteRow) int { return strings.Compare(a.key, b.key) })
	slices.SortFunc(p.Sites, func(a, b *siteRow) int {
		return cmp.Or(percent(a.Score.Overall)-percent(b.Score.Overall), strings.Compare(a.key, b.key))
	})
	if len(scorings) > 1 {
		p.Caveats = append(p.Caveats, caveat{Label: "Mixed scores", Text: "These scores do not all compare, as they are of " + prose.List(slices.Sorted(maps.Keys(scorings))) + "."})
	}
	return p
}

func (p *portfolio) Count() string { return counted(len(p.Sites)+len(p.Outages), "site") }

func (p *portfolio) Date() string { return longDate(p.auditedAt) }

// ShownColumns are as many of the list's columns as a page has room for. The CSV has all.
func (p *portfolio) ShownColumns() []string { return p.Columns[:min(len(p.Columns), 12)] }

// HasIndexAI reports whether any site uses index-ai.
func (p *portfolio) HasIndexAI() bool {
	return slices.ContainsFunc(p.Sites, func(r *siteRow) bool { return r.IndexAI != "" })
}

// Width is the number of columns in the page's table.
func (p *portfolio) Width() int {
	const own = 5 // site, score, level, failed and warnings
	if p.HasIndexAI() {
		return own + len(p.ShownColumns()) + 1
	}
	return own + len(p.ShownColumns())
}

// scores returns the sites' scores, the lowest first.
func (p *portfolio) scores() (scores []int) {
	for _, row := range p.Sites {
		if row.Score.Overall != nil {
			scores = append(scores, percent(row.Score.Overall))
		}
	}
	return scores
}

// Figures sum up the scores.
func (p *portfolio) Figures() []fact {
	s := p.scores()
	if len(s) == 0 {
		return nil
	}
	median := float64(s[(len(s)-1)/2]+s[len(s)/2]) / 2
	return []fact{{"Lowest", strconv.Itoa(s[0])}, {"Median", fmt.Sprint(median)}, {"Highest", strconv.Itoa(s[len(s)-1])}}
}

// A share is a number of sites, with the length of its bar in percent.
type share struct {
	ID, Name string
	Sites    int
	Length   *int
	Tone     tone
}

// Spread counts the scores in bands, whose bars are relative to the fullest.
func (p *portfolio) Spread() []share {
	const width = 10
	bands, fullest := make([]share, 100/width), 1
	for _, s := range p.scores() {
		band := &bands[min(s/width, len(bands)-1)]
		band.Sites++
		fullest = max(fullest, band.Sites)
	}
	for i := range bands {
		bands[i].Name = fmt.Sprintf("%d–%d", i*width, (i+1)*width-1)
		bands[i].Length, bands[i].Tone = new(percentUp(bands[i].Sites, fullest)), percentTone(new(i*width))
	}
	bands[len(bands)-1].Name = "90–100"
	return bands
}

// Commonest returns the checks that most sites fail.
func (p *portfolio) Commonest() []share {
	const most = 10
	byID := map[string]share{}
	for _, row := range p.Sites {
		for _, f := range row.Faults {
			if o := f.Outcome(); o.Status == check.Fail {
				n := byID[o.ID].Sites + 1
				byID[o.ID] = share{ID: o.ID, Name: o.Title, Sites: n, Length: new(percentUp(n, len(p.Sites))), Tone: neutral}
			}
		}
	}
	shares := slices.SortedFunc(maps.Values(byID), func(a, b share) int { return cmp.Or(b.Sites-a.Sites, strings.Compare(a.ID, b.ID)) })
	return shares[:min(len(shares), most)]
}

// outageNote explains why outages are listed apart.
const outageNote = "These could not be audited, or not in full. That says nothing of their quality, so they count in no figure."

func (p *portfolio) OutageNote() string { return outageNote }

// listedSites is how many sites a table in text or Markdown lists, unless it is verbose.
const listedSites = 50

// cells returns a site's name and its first cells in the list, or their headings for nil.
func (p *portfolio) cells(row *siteRow, rest ...string) []string {
	columns := p.Columns[:min(len(p.Columns), 2)]
	if row == nil {
		return slices.Concat([]string{"Site"}, columns, rest)
	}
	cells := []string{row.Name()}
	for _, name := range columns {
		cells = append(cells, row.Column(name))
	}
	return append(cells, rest...)
}

func (p *portfolio) outline(o outline) {
	o.heading("Agent readiness", p.Count())
	o.paragraph(fmt.Sprintf("%s scored, %s with an outage.", prose.Thousands(len(p.Sites)), prose.Thousands(len(p.Outages))))
	o.caveats(p.Caveats)
	if figures := p.Figures(); figures != nil {
		o.heading("Scores", fmt.Sprintf("lowest %s, median %s, highest %s", figures[0].Value, figures[1].Value, figures[2].Value))
		o.table([]string{"Score", "Sites", ""}, shareRows(p.Spread()))
	}
	if common := p.Commonest(); len(common) > 0 {
		o.heading("Commonest failures", "")
		o.table([]string{"Check", "Sites", ""}, shareRows(common))
	}
	if len(p.Sites) > 0 {
		var rows [][]string
		for _, row := range p.Sites {
			rows = append(rows, p.cells(row, figure(row.Score.Overall), figure(row.Score.Level), firstIDs(row.Failed(), o.verbose())))
		}
		o.heading("Sites", "the lowest score first")
		firstRows(o, listedSites, p.cells(nil, "Score", "Level", "Fails"), rows)
	}
	if len(p.Outages) > 0 {
		var rows [][]string
		for _, row := range p.Outages {
			rows = append(rows, p.cells(row, row.Outage))
		}
		o.heading("Outages", prose.Thousands(len(rows)))
		o.paragraph(outageNote)
		firstRows(o, listedSites, p.cells(nil, "What happened"), rows)
	}
}

// firstIDs lists the first few ids and counts the rest, or lists all.
func firstIDs(ids []string, all bool) string {
	const few = 3
	if all || len(ids) <= few+1 {
		return strings.Join(ids, " ")
	}
	return fmt.Sprint(strings.Join(ids[:few], " "), " +", len(ids)-few)
}

func shareRows(shares []share) (rows [][]string) {
	for _, s := range shares {
		full, _ := bar(s.Length, 20)
		rows = append(rows, []string{strings.TrimSpace(s.ID + " " + s.Name), prose.Thousands(s.Sites), full})
	}
	return rows
}

func (p *portfolio) writeCSV(w io.Writer) error {
	out := newCSV(w, slices.Concat([]string{"url"}, p.Columns, []string{"overall", "level", "indexai", "failed", "warned", "outage"})...)
	for _, row := range slices.Concat(p.Sites, p.Outages) {
		cells := []string{row.URL}
		for _, name := range p.Columns {
			cells = append(cells, row.Column(name))
		}
		var overall, level string
		if row.Outage == "" {
			overall, level = strings.TrimPrefix(figure(row.Score.Overall), noFigure), strings.TrimPrefix(figure(row.Score.Level), noFigure)
		}
		out.row(append(cells, overall, level, row.IndexAI, strings.Join(row.Failed(), " "), strings.Join(row.Warned(), " "), row.Outage)...)
	}
	return out.close()
}
