package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/prose"
)

// A wholeSite is the pages of a whole-site audit, arranged for reading.
type wholeSite struct {
	*readiness.SiteReport
	// Faults has an entry for each check, status and fix, with its findings in every group,
	// the worst first. One template often spans several groups.
	Faults group

	origin string
	// byGroup has an entry for each finding, with the anchor of its fault.
	byGroup map[string][]entry
}

func newWholeSite(site *readiness.SiteReport, origin string) *wholeSite {
	// A fix may quote its page, so there is a limit to the causes that are told apart.
	const maxCauses = 3
	w := &wholeSite{SiteReport: site, origin: origin, byGroup: map[string][]entry{}}
	causes := map[outcome][]int{}
	for _, f := range site.Findings {
		e, faults := findingEntry(f, origin), &w.Faults.Attention
		kind := outcome{ID: f.ID, Status: f.Status, Inconclusive: f.Inconclusive}
		same := slices.IndexFunc(causes[kind], func(i int) bool { return (*faults)[i].Fix == f.Fix })
		if same < 0 && len(causes[kind]) < maxCauses {
			e.anchor = fmt.Sprint("fault-", len(*faults)+1)
			causes[kind], *faults = append(causes[kind], len(*faults)), append(*faults, e)
		} else {
			fault := &(*faults)[causes[kind][max(same, 0)]]
			e.anchor, fault.Findings = fault.anchor, append(fault.Findings, f)
		}
		w.byGroup[f.Group] = append(w.byGroup[f.Group], e)
	}
	return w
}

// firstFault returns the worst fault of a check, which must have one.
func (w *wholeSite) firstFault(id string) entry {
	return w.Faults.Attention[slices.IndexFunc(w.Faults.Attention, func(e entry) bool { return e.ID == id })]
}

func findingEntry(f readiness.Finding, origin string) entry {
	e := entry{Findings: []readiness.Finding{f}, family: pages, origin: origin}
	e.ID, e.Title = f.ID, f.Title
	e.Result.Result = check.Result{Status: f.Status, Inconclusive: f.Inconclusive, Message: f.Message, Evidence: f.Evidence, Fix: f.Fix}
	return e
}

// toldByFindings reports whether a result only sums up findings that are shown anyway.
func (a *audit) toldByFindings(e entry) bool {
	return a.Site != nil && e.family == sitewide && slices.ContainsFunc(a.Site.Findings, func(f readiness.Finding) bool { return f.ID == e.ID })
}

// repeatsCheck reports whether a finding is of the given page alone, and so says no more
// than the check's own result.
func (a *audit) repeatsCheck(f readiness.Finding) bool {
	result, _ := a.Check(f.ID)
	givenPageAlone := f.Count == 1 && slices.Equal(f.URLs, []string{a.Address})
	return givenPageAlone && result.Status == f.Status && familyOf(result) != sitewide
}

// lists reports whether the site's faults include a result of the page at address.
func (w *wholeSite) lists(e entry, address string) bool {
	return slices.ContainsFunc(w.Findings, func(f readiness.Finding) bool {
		return f.ID == e.ID && f.Status == e.Status && slices.Contains(f.URLs, address)
	})
}

// overAllPages returns each check's worst certain result on any page, with its findings.
func (a *audit) overAllPages() []entry {
	all := slices.Clone(a.entries)
	if a.Pages == nil {
		return all
	}
	for _, fault := range a.Pages.Faults.Attention {
		i := slices.IndexFunc(all, func(e entry) bool { return e.ID == fault.ID })
		switch {
		case fault.Inconclusive:
		case i < 0:
			all = append(all, fault)
		case severity(fault) > severity(all[i]), all[i].family == sitewide:
			fault.Findings = slices.Concat(fault.Findings, all[i].Findings)
			all[i] = fault
		default:
			all[i].Findings = slices.Concat(all[i].Findings, fault.Findings)
		}
	}
	return all
}

// severity is 0 unless the entry is a certain and relevant fault.
func severity(e entry) int {
	switch {
	case !e.Open() || e.Inconclusive || e.irrelevant():
		return 0
	case e.Status == check.Warn:
		return 1
	}
	return 2
}

// Coverage says how much was read, as in "a sample: 40 of 1,200 pages read, in 6 groups".
func (w *wholeSite) Coverage() string {
	groups := ", in " + counted(len(w.Groups), "group")
	read := prose.Thousands(w.Audited) + " of " + counted(w.Found, "page") + " read"
	switch {
	case w.Audited == w.Found || w.Complete || w.Inconclusive:
		return read + groups
	default:
		return "a sample, " + read + groups
	}
}

func (w *wholeSite) closedNote() []string {
	if w.Closed.Count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("robots.txt closes %s to this audit, such as %s. The site's owner can add --ignore-robots.",
		counted(w.Closed.Count, "page"), w.paths(w.Closed.URLs, 2))}
}

// Path returns a page's address without the site's origin.
func (w *wholeSite) Path(address string) string {
	return evidence.Place(check.Evidence{URL: address}, w.origin)
}

func (w *wholeSite) paths(addresses []string, limit int) string {
	var paths []string
	for _, address := range addresses[:min(len(addresses), limit)] {
		paths = append(paths, w.Path(address))
	}
	return strings.Join(paths, ", ")
}

// worstFirst returns the groups that have a failure, then those that have a warning, then
// the rest, and within each the largest first.
func (w *wholeSite) worstFirst() []readiness.Group {
	worst := map[string]int{}
	for _, f := range w.Findings {
		worst[f.Group] = max(worst[f.Group], severity(findingEntry(f, "")))
	}
	return slices.SortedStableFunc(slices.Values(w.Groups), func(a, b readiness.Group) int {
		return cmp.Or(worst[b.Pattern]-worst[a.Pattern], cmp.Compare(b.Found, a.Found))
	})
}

// outline writes the table of groups.
func (w *wholeSite) outline(o outline) {
	const listedGroups = 10
	var rows [][]string
	for _, g := range w.worstFirst() {
		ids := map[check.Status][]string{}
		for _, f := range w.byGroup[g.Pattern] {
			if !f.Inconclusive {
				ids[f.Status] = append(ids[f.Status], f.ID)
			}
		}
		rows = append(rows, []string{g.Pattern, prose.Thousands(g.Found), prose.Thousands(g.Audited), strings.Join(ids[check.Fail], " "), strings.Join(ids[check.Warn], " ")})
	}
	o.heading("Whole site", w.Coverage())
	o.paragraph("Scope: " + w.Scope + ". The score is that of the given page alone.")
	firstRows(o, listedGroups, []string{"Group", "Pages", "Read", "Fails", "Warns"}, rows)
	if len(w.Findings) == 0 {
		o.paragraph("The checks that judge pages found no fault.")
	}
}

// Groups lists where the entry's findings are and their counts, as in "/a/* (5) and /b/* (3)".
func (e entry) Groups() string {
	groups := make([]string, len(e.Findings))
	for i, f := range e.Findings {
		groups[i] = f.Group + " (" + prose.Thousands(f.Count) + ")"
	}
	return prose.List(groups)
}

// pageURLs returns the addresses that the entry's findings name.
func (e entry) pageURLs() (addresses []string) {
	for _, f := range e.Findings {
		addresses = append(addresses, f.URLs...)
	}
	return addresses
}

// pageLines has a line for each finding, with the addresses that it names.
func (e entry) pageLines() []string {
	site := wholeSite{origin: e.origin}
	lines := make([]string, len(e.Findings))
	for i, f := range e.Findings {
		lines[i] = f.Group + ": " + site.paths(f.URLs, len(f.URLs))
		if more := f.Count - len(f.URLs); more > 0 {
			lines[i] += " and " + prose.Thousands(more) + " more"
		}
	}
	return lines
}
