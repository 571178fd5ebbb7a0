package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unique"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/prose"
)

// A portfolioDiff sorts the sites of two batches by how they changed. No list is nil.
type portfolioDiff struct {
	Worse  []siteChange `json:"worse"`
	Better []siteChange `json:"better"`
	// Outages had one on either side, so nothing is known of their change.
	Outages   []siteChange `json:"outages"`
	Added     []siteChange `json:"added"`
	Removed   []siteChange `json:"removed"`
	Unchanged int          `json:"unchanged"`

	newer   *portfolio
	caveats []caveat
}

type siteChange struct {
	URL     string            `json:"url"`
	Columns map[string]string `json:"columns,omitempty"`
	// Old and New are the overall scores, or nil where there is none to rely on.
	Old *int `json:"old"`
	New *int `json:"new"`
	// Comparable means that the two scores are whole and of one version.
	Comparable   bool     `json:"comparable"`
	Regressions  []string `json:"regressions"`
	Improvements []string `json:"improvements"`
	Outage       string   `json:"outage,omitempty"`

	row *siteRow
}

func comparePortfolios(older, newer *portfolio) *portfolioDiff {
	none := []siteChange{}
	d := &portfolioDiff{Worse: none, Better: none, Outages: none, Added: none, Removed: none, newer: newer}
	d.caveats = slices.Concat(older.Caveats, newer.Caveats)
	unmatched := map[string]*siteRow{}
	for _, row := range slices.Concat(older.Sites, older.Outages) {
		unmatched[row.key] = row
	}
	for _, now := range slices.Concat(newer.Sites, newer.Outages) {
		d.add(unmatched[now.key], now)
		delete(unmatched, now.key)
	}
	for _, was := range unmatched {
		d.Removed = append(d.Removed, newSiteChange(was, was.reliableScore(), nil))
	}
	for _, list := range [][]siteChange{d.Worse, d.Better, d.Outages, d.Added, d.Removed} {
		slices.SortFunc(list, func(a, b siteChange) int {
			return cmp.Or(max(b.points(), -b.points())-max(a.points(), -a.points()), strings.Compare(a.row.key, b.row.key))
		})
	}
	return d
}

func (d *portfolioDiff) add(was, now *siteRow) {
	if was == nil {
		c := newSiteChange(now, nil, now.reliableScore())
		c.Outage = now.Outage
		d.Added = append(d.Added, c)
		return
	}
	c := newSiteChange(now, was.reliableScore(), now.reliableScore())
	if was.Outage != "" || now.Outage != "" {
		c.Outage = cmp.Or(now.Outage, "in the old batch: "+was.Outage)
		d.Outages = append(d.Outages, c)
		return
	}
	diff := readiness.Compare(was.report(), now.report())
	c.Comparable, c.Regressions, c.Improvements = diff.Comparable, changeIDs(diff.Regressions), changeIDs(diff.Improvements)
	// Where the score does not tell, one regression outweighs any improvement.
	switch trend := cmp.Or(c.points(), -len(c.Regressions), len(c.Improvements)); {
	case trend < 0:
		d.Worse = append(d.Worse, c)
	case trend > 0:
		d.Better = append(d.Better, c)
	default:
		d.Unchanged++
	}
}

func newSiteChange(row *siteRow, old, now *int) siteChange {
	c := siteChange{URL: row.URL, Columns: map[string]string{}, Old: old, New: now, Regressions: []string{}, Improvements: []string{}, row: row}
	for _, column := range row.columns {
		c.Columns[column.Name] = column.Value
	}
	return c
}

// points is the rise of the score, or 0 if the two do not compare.
func (c siteChange) points() int {
	if !c.Comparable {
		return 0
	}
	return percent(c.New) - percent(c.Old)
}

// changeIDs names each check once, though it may have changed in several groups.
func changeIDs(changes []readiness.Change) []string {
	ids := []string{}
	for _, c := range changes {
		if !slices.Contains(ids, c.ID) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func (r *siteRow) reliableScore() *int {
	if r.Outage != "" {
		return nil
	}
	return r.Score.Overall
}

// A baseline is a report without its text: as much as [readiness.Compare] needs.
type baseline struct {
	outcomes []unique.Handle[outcome]
	site     *readiness.SiteReport
	indexAI  *indexai.Report
}

func (r *siteRow) keepBaseline(a *audit) {
	const keptURLs = 3 // enough to know a group again when its pattern changes
	b := &r.baseline
	for _, e := range a.entries {
		if e.irrelevant() {
			e.Status = check.NA
		}
		b.outcomes = append(b.outcomes, outcomeOf(e))
	}
	if v := a.IndexAI; v != nil {
		b.indexAI = &indexai.Report{Level: v.Level, Inconclusive: v.Inconclusive, Partial: true}
	}
	if s := a.Site; s != nil {
		b.site = &readiness.SiteReport{Inconclusive: s.Inconclusive, Checks: s.Checks, Groups: s.Groups}
		for _, f := range s.Findings {
			f.Title, f.Message, f.Evidence, f.Fix, f.URLs = "", "", nil, "", slices.Clone(f.URLs[:min(len(f.URLs), keptURLs)])
			b.site.Findings = append(b.site.Findings, f)
		}
	}
}

func (r *siteRow) report() *readiness.Report {
	b := r.baseline
	report := &readiness.Report{Score: r.Score, Site: b.site, IndexAI: b.indexAI, Checks: make([]readiness.Result, len(b.outcomes))}
	for i, handle := range b.outcomes {
		o := handle.Value()
		report.Checks[i] = readiness.Result{ID: o.ID, Result: check.Result{Status: o.Status, Inconclusive: o.Inconclusive}}
	}
	return report
}

func (d *portfolioDiff) outline(o outline) {
	o.heading("Agent readiness", fmt.Sprintf("%s worse, %s better, %s unchanged", prose.Thousands(len(d.Worse)), prose.Thousands(len(d.Better)), prose.Thousands(d.Unchanged)))
	o.caveats(d.caveats)
	list := func(title string, changes []siteChange, head []string, cells func(siteChange) []string) {
		if len(changes) == 0 {
			return
		}
		rows := make([][]string, len(changes))
		for i, c := range changes {
			rows[i] = d.newer.cells(c.row, cells(c)...)
		}
		o.heading(title, prose.Thousands(len(rows)))
		firstRows(o, listedSites, d.newer.cells(nil, head...), rows)
	}
	movedHead := []string{"Score", "Regressed", "Improved"}
	moved := func(c siteChange) []string {
		score := "does not compare"
		if c.Comparable {
			score = shift(c.Old, c.New)
		}
		return []string{score, firstIDs(c.Regressions, o.verbose()), firstIDs(c.Improvements, o.verbose())}
	}
	list("Worse", d.Worse, movedHead, moved)
	list("Better", d.Better, movedHead, moved)
	list("Not compared, because of an outage", d.Outages, []string{"What happened"}, func(c siteChange) []string { return []string{c.Outage} })
	list("Only in the new batch", d.Added, []string{"Score"}, func(c siteChange) []string { return []string{cmp.Or(c.Outage, figure(c.New))} })
	list("Only in the old batch", d.Removed, []string{"Score"}, func(c siteChange) []string { return []string{figure(c.Old)} })
}
