package render

import (
	"cmp"
	"slices"

	"github.com/readiness/readiness"
)

// What the HTML report lists of a site, so that a browser can still open it. The CSV has
// every page.
const (
	maxGridRows    = 300
	maxFaultyPages = 20_000 // in all
	maxSoundPages  = 50     // of a group
)

// A grid sets a site's groups against the checks that were run on its pages.
type grid struct {
	Columns []entry
	Rows    []gridRow
	// MoreGroups counts those that have no row.
	MoreGroups int
}

type gridRow struct {
	readiness.Group
	Cells []gridCell
	// Pages are those with a fault first. MorePages counts those that are left out.
	Pages     []readiness.PageResult
	MorePages int
}

// A gridCell is a group's worst finding for a check. Count is 0 if there is none.
type gridCell struct {
	entry
	Count int
}

func (w *wholeSite) Grid() grid {
	groups := w.worstFirst()
	g := grid{Columns: w.gridColumns(), MoreGroups: max(len(groups)-maxGridRows, 0)}
	pagesOf := map[string][]readiness.PageResult{}
	for _, p := range w.Pages {
		pagesOf[p.Group] = append(pagesOf[p.Group], p)
	}
	room := maxFaultyPages
	for _, group := range groups[:len(groups)-g.MoreGroups] {
		all := pagesOf[group.Pattern]
		slices.SortStableFunc(all, func(a, b readiness.PageResult) int {
			return cmp.Or(len(b.Failed)-len(a.Failed), len(b.Warned)-len(a.Warned), trueFirst(a.Problem != "", b.Problem != ""))
		})
		faulty := slices.IndexFunc(all, func(p readiness.PageResult) bool { return len(p.Failed)+len(p.Warned) == 0 && p.Problem == "" })
		if faulty < 0 {
			faulty = len(all)
		}
		faulty = min(faulty, room)
		room -= faulty
		listed := min(len(all), faulty+maxSoundPages)
		g.Rows = append(g.Rows, gridRow{group, w.gridCells(group, g.Columns), all[:listed], len(all) - listed})
	}
	return g
}

// gridColumns has the checks with findings, the worst first, and then the others.
func (w *wholeSite) gridColumns() (columns []entry) {
	add := func(id, title string) {
		if !slices.ContainsFunc(columns, func(e entry) bool { return e.ID == id }) {
			columns = append(columns, entry{Result: readiness.Result{ID: id, Title: cmp.Or(title, id)}})
		}
	}
	for _, fault := range w.Faults.Attention {
		add(fault.ID, fault.Title)
	}
	for _, id := range w.Checks {
		add(id, builtinInfos()[id].Title)
	}
	return columns
}

func (w *wholeSite) gridCells(group readiness.Group, columns []entry) []gridCell {
	cells := make([]gridCell, len(columns))
	for _, f := range w.byGroup[group.Pattern] {
		cell := &cells[slices.IndexFunc(columns, func(e entry) bool { return e.ID == f.ID })]
		if cell.Count == 0 || severity(f) > severity(cell.entry) {
			*cell = gridCell{f, f.Findings[0].Count}
		}
	}
	return cells
}

// Anchor is the entry's id in the HTML page.
func (e entry) Anchor() string { return cmp.Or(e.anchor, e.ID) }

// Shade is the cell's colour. A finding that is in doubt has none.
func (c gridCell) Shade() tone {
	if c.Inconclusive {
		return neutral
	}
	return c.Tone()
}
