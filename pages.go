package readiness

import (
	"context"
	"fmt"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/sitemap"
)

// A selection is some of a plan's checks.
type selection struct {
	checks []check.Check
	infos  []check.Info
}

func (p *plan) where(wanted func(check.Info) bool) (s selection) {
	for i, info := range p.infos {
		if wanted(info) {
			s.checks, s.infos = append(s.checks, p.checks[i]), append(s.infos, info)
		}
	}
	return s
}

func (a *audit) readsManyPages() bool { return visit.Pages(a.opts.Pages).Many() }

// givenPageChecks are those that need not wait for the other pages.
func (a *audit) givenPageChecks() selection {
	if !a.readsManyPages() {
		return selection{a.checks, a.infos}
	}
	return a.where(func(info check.Info) bool { return info.Scope != check.WholeSite })
}

// A pagesRun is what came of the checks that judge many pages.
type pagesRun struct {
	selection
	results []check.Result
	survey  *check.Survey
}

func (a *audit) runPages(ctx context.Context) (*pagesRun, error) {
	run := &pagesRun{selection: a.where(func(info check.Info) bool {
		// A page of each group is fetched again, which is no use with nothing to render it.
		lacksBrowser := info.ID == "VIS-01" && info.Scope == check.EachGroup && a.opts.Browser == nil
		return info.Scope != "" && !lacksBrowser
	})}
	run.results, run.survey = a.site.RunPages(ctx, a.opts.Pages, run.checks)
	return run, nil
}

// report adds the whole-site checks to results, which has those of the given page.
func (run *pagesRun) report(home check.Document, results map[string]check.Result) *SiteReport {
	faults := make([][]check.Fault, len(run.results))
	for i, result := range run.results {
		id := run.infos[i].ID
		faults[i], result.Faults = result.Faults, nil
		if run.infos[i].Scope == check.WholeSite {
			results[id] = result
		} else if r := results[id]; home.Found && (r.Status == check.Warn || r.Status == check.Fail) {
			faults[i] = append(faults[i], check.Fault{URL: home.URL, Status: r.Status, Inconclusive: r.Inconclusive, Message: r.Message, Evidence: r.Evidence, Fix: r.Fix})
		}
	}
	return newSiteReport(run.survey, run.infos, faults)
}

// morePagesNote tells a one-page audit's reader of the pages that the sitemap shows.
func (a *audit) morePagesNote(ctx context.Context) []string {
	// Only a check that reads the sitemaps anyway pays for this.
	if !slices.ContainsFunc(a.infos, func(info check.Info) bool { return info.ID == "DSC-06" }) {
		return nil
	}
	pages, unread := 0, 0
	for _, m := range a.site.Sitemaps(ctx) {
		if m.Summary.Kind == sitemap.Index {
			unread += m.Summary.Count
		} else {
			pages += m.Summary.Count
		}
		if m.Parent != "" {
			unread--
		}
	}
	var listed string
	switch {
	case unread > 0 && pages > 0:
		listed = "over " + prose.Count(pages, "page")
	case unread > 0:
		listed = "pages in " + prose.Count(unread, "further sitemap")
	case pages > 1:
		listed = prose.Count(pages, "page")
	default:
		return nil
	}
	return []string{fmt.Sprintf("This audit read one page, and the sitemap lists %s. To audit them, add --pages sample or --pages all (Options.Pages).", listed)}
}
