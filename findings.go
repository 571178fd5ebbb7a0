package readiness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	maxListedURLs = 20
	// maxShownPages is how many pages of a finding give their evidence.
	maxShownPages = 3
)

// A siteBuilder turns the faults of single pages into a SiteReport.
type siteBuilder struct {
	SiteReport
	survey *check.Survey
	groups map[string]*Group
	pages  map[string]*PageResult
}

// newSiteReport takes, for each of infos, the faults that it found.
func newSiteReport(survey *check.Survey, infos []check.Info, faults [][]check.Fault) *SiteReport {
	coverage := survey.Coverage()
	b := &siteBuilder{survey: survey, groups: map[string]*Group{}, pages: map[string]*PageResult{}, SiteReport: SiteReport{
		Scope: coverage.Scope, Complete: coverage.Complete, Inconclusive: coverage.Inconclusive, Closed: ClosedPages{URLs: []string{}},
		Checks: []string{}, Groups: []Group{}, Findings: []Finding{}, Pages: []PageResult{}, Notes: append([]string{}, coverage.Notes...),
	}}
	b.addPages()
	b.doubtWithoutGivenPage()
	for i, info := range infos {
		b.Checks = append(b.Checks, info.ID)
		b.addFaults(info, faults[i])
	}
	for _, pattern := range slices.Sorted(maps.Keys(b.groups)) {
		b.Groups = append(b.Groups, *b.groups[pattern])
	}
	slices.SortStableFunc(b.Findings, b.worstFirst)
	report := b.SiteReport // a copy, so that the survey can be let go
	return &report
}

// doubtWithoutGivenPage keeps a mistyped address from passing as a site without faults.
func (b *siteBuilder) doubtWithoutGivenPage() {
	for given := range b.survey.Records() {
		if given.State != check.Read && !b.Inconclusive {
			b.Inconclusive = true
			b.Notes = append(b.Notes, "The given page "+cmp.Or(given.Problem, "could not be read")+", so the pages that it links to were not found.")
		}
		return
	}
}

func (b *siteBuilder) group(pattern string) *Group {
	if b.groups[pattern] == nil {
		b.groups[pattern] = &Group{Pattern: pattern}
	}
	return b.groups[pattern]
}

func (b *siteBuilder) addPages() {
	for r := range b.survey.Records() {
		switch {
		case !r.Page:
		case r.State == check.Closed:
			b.group(r.Group).Closed++
			if b.Closed.Count++; b.Closed.Count <= maxListedURLs {
				b.Closed.URLs = append(b.Closed.URLs, r.URL)
			}
		case !r.Audited:
			b.group(r.Group).Found++
			b.Found++
		default:
			g := b.group(r.Group)
			g.Found, g.Audited, b.Found, b.Audited = g.Found+1, g.Audited+1, b.Found+1, b.Audited+1
			b.Pages = append(b.Pages, PageResult{
				URL: r.URL, Status: r.Status, Group: r.Group, Failed: []string{}, Warned: []string{}, Problem: r.Problem,
				Inconclusive: r.State == check.Unavailable || r.State == check.Read && r.Problem != "",
			})
		}
	}
	slices.SortFunc(b.Pages[min(len(b.Pages), 1):], func(x, y PageResult) int { return strings.Compare(x.URL, y.URL) })
	for i := range b.Pages {
		b.pages[b.Pages[i].URL] = &b.Pages[i]
	}
}

func (b *siteBuilder) addFaults(info check.Info, faults []check.Fault) {
	type kind struct {
		group  string
		status check.Status
	}
	var order []kind
	var broken []*check.Fault
	byKind := map[kind][]*check.Fault{}
	for i := range faults {
		fault := &faults[i]
		if fault.Status != check.Warn && fault.Status != check.Fail {
			broken = append(broken, fault)
			continue
		}
		k := kind{b.groupOf(fault.URL), fault.Status}
		if byKind[k] == nil {
			order = append(order, k)
		}
		byKind[k] = append(byKind[k], fault)
		b.markPage(info.ID, fault)
	}
	for _, k := range order {
		b.Findings = append(b.Findings, b.newFinding(info, b.group(k.group), byKind[k]))
	}
	if len(broken) > 0 {
		b.Inconclusive = true
		b.Notes = append(b.Notes, fmt.Sprintf("%s gave no verdict on %s, such as %s. %s", info.ID, prose.Count(len(broken), "page"), broken[0].URL, broken[0].Message))
	}
}

// groupOf puts a file, which has no group, with the first page that links to it, or else
// with its directory.
func (b *siteBuilder) groupOf(address string) string {
	r, _ := b.survey.Find(address)
	if r.Group == "" && len(r.LinkedFrom) > 0 {
		r, _ = b.survey.Find(r.LinkedFrom[0].URL)
	}
	at := strings.TrimSuffix(weburl.Path(address), "/index.md")
	return cmp.Or(r.Group, safetext.Clip(at[:strings.LastIndexByte(at, '/')+1], 200)+"*")
}

func (b *siteBuilder) markPage(id string, fault *check.Fault) {
	page := b.pages[fault.URL]
	if page == nil || fault.Inconclusive {
		return
	}
	ids := &page.Warned
	if fault.Status == check.Fail {
		ids = &page.Failed
	}
	if !slices.Contains(*ids, id) {
		*ids = append(*ids, id)
	}
}

func (b *siteBuilder) newFinding(info check.Info, group *Group, faults []*check.Fault) Finding {
	if slices.ContainsFunc(faults, func(f *check.Fault) bool { return !f.Inconclusive }) {
		faults = slices.DeleteFunc(faults, func(f *check.Fault) bool { return f.Inconclusive })
	}
	slices.SortStableFunc(faults, func(x, y *check.Fault) int { return strings.Compare(x.URL, y.URL) })
	faults = slices.CompactFunc(faults, func(x, y *check.Fault) bool { return x.URL == y.URL })
	f := Finding{
		ID: info.ID, Title: info.Title, Status: faults[0].Status, Inconclusive: faults[0].Inconclusive, Group: group.Pattern,
		Count: len(faults), Evidence: []check.Evidence{},
	}
	allAudited, alike := true, true
	for i, fault := range faults {
		if i < maxListedURLs {
			f.URLs = append(f.URLs, fault.URL)
		}
		allAudited, alike = allAudited && b.pages[fault.URL] != nil, alike && fault.Message == faults[0].Message
	}
	shown := representatives(faults)
	f.Message, f.Fix = shown[0].Message, cmp.Or(shown[0].Fix, info.Fix)
	switch count := share(f.Count, group, allAudited); {
	case !alike:
		f.Message = count + ", such as " + safetext.Clip(weburl.Path(shown[0].URL), 200) + ": " + f.Message
	case count != "":
		f.Message = count + ". " + f.Message
	}
	for i, fault := range shown {
		if i > 0 && fault.Message != shown[0].Message || len(fault.Evidence) == 0 {
			f.Evidence = append(f.Evidence, check.Evidence{URL: fault.URL, Note: fault.Message})
		}
		for _, e := range fault.Evidence {
			if !slices.Contains(f.Evidence, e) {
				f.Evidence = append(f.Evidence, e)
			}
		}
	}
	return f
}

// representatives picks a few faults that have evidence, one for each fix first.
func representatives(faults []*check.Fault) (shown []*check.Fault) {
	for _, wanted := range []func(*check.Fault) bool{
		func(f *check.Fault) bool {
			return len(f.Evidence) > 0 && !slices.ContainsFunc(shown, func(other *check.Fault) bool { return other.Fix == f.Fix })
		},
		func(f *check.Fault) bool { return len(f.Evidence) > 0 },
		func(*check.Fault) bool { return true },
	} {
		for _, f := range faults {
			if len(shown) < maxShownPages && wanted(f) && !slices.Contains(shown, f) {
				shown = append(shown, f)
			}
		}
	}
	return shown
}

// share starts a finding's message by saying how much of its group it concerns.
func share(count int, g *Group, allAudited bool) string {
	switch size := g.Found + g.Closed; {
	case allAudited && g.Audited < g.Found:
		return fmt.Sprintf("%s of %s read, of %s", prose.Thousands(count), prose.Thousands(g.Audited), prose.Thousands(g.Found))
	case count == 1:
		return ""
	case allAudited || count == size:
		return prose.Thousands(count) + " of " + prose.Thousands(size) + " pages"
	}
	return prose.Thousands(count) + " addresses"
}

func (b *siteBuilder) worstFirst(x, y Finding) int {
	rank := func(f Finding) (harm, pages int) {
		harm = 2 * harmOf(&Result{ID: f.ID, Result: check.Result{Status: f.Status}}).rank()
		if f.Status == check.Warn {
			harm += 3 // after the failures of the next harm
		}
		if f.Inconclusive {
			harm += 10
		}
		// A sample's count stands for its share of the group.
		if g := b.groups[f.Group]; f.Count <= g.Audited {
			return harm, f.Count * g.Found / g.Audited
		}
		return harm, f.Count
	}
	xHarm, xPages := rank(x)
	yHarm, yPages := rank(y)
	return cmp.Or(xHarm-yHarm, yPages-xPages, strings.Compare(x.ID, y.ID), strings.Compare(x.Group, y.Group))
}
