package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/sizelimit"
)

const (
	maxGroupsJudged = 50
	// Evidence is kept for this many faults of a check in one directory, and in all.
	detailedInDirectory, detailedInAll = 20, 5000
	maxFaultEvidence                   = 5
	// lastWord is what whole-site checks get once the audit has ended, to judge what was read.
	lastWord = 2 * time.Second
)

// RunPages reads the site's pages and runs checks on them as an audit would, each by its
// [Scope]. It returns a result for each check, and what was found. That of a page-scoped
// check has only Faults, which leave out the given page: [Site.RunAll] judges that.
//
// When ctx or the session ends, the pages read so far are judged.
func (s *Site) RunPages(ctx context.Context, pages Pages, checks []Check) ([]Result, *Survey) {
	run := &pageRun{
		given: s.Given().newView(), checks: checks, results: make([]Result, len(checks)), byScope: map[Scope][]int{},
		survey: &Survey{gathered: map[*gatherCheck]*gathered{}}, detailed: map[faultKind]int{}, texts: map[string]string{},
	}
	run.given.ignoresRobots = pages.IgnoreRobots
	for i, c := range checks {
		scope := c.Info().Scope
		run.byScope[scope] = append(run.byScope[scope], i)
		if gatherer, ok := c.(*gatherCheck); ok {
			run.gatherers, run.survey.gathered[gatherer] = append(run.gatherers, gatherer), new(gathered)
		}
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(s.session.Context(), stop)()

	run.home = run.given.home(reading).read
	site := visit.Site{Session: s.session, Now: s.Now(), Home: run.home, Robots: run.given.robots(reading).read, Sitemaps: run.given.sitemaps(reading)}
	run.survey.found = site.Crawl(reading, visit.Pages(pages), run.read)
	run.judgeGroups(reading)
	run.judgeSite(reading)
	return run.results, run.survey
}

// A pageRun is one call of RunPages.
type pageRun struct {
	given     *Site
	home      *visit.Page
	checks    []Check
	byScope   map[Scope][]int // of checks
	gatherers []*gatherCheck

	// The rest is changed for one page at a time.
	results  []Result
	survey   *Survey
	detailed map[faultKind]int
	details  int
	texts    map[string]string // one copy of each message and fix
}

type faultKind struct {
	check     int
	status    Status
	directory string
}

// A judgement is all that the checks made of one page.
type judgement struct {
	faults   map[int]Result // by check
	gathered []gathered     // by gatherer, each with one value
}

// read runs a page's checks one after another, since pages already run side by side.
func (r *pageRun) read(ctx context.Context, p *visit.Page) visit.Reading {
	var j judgement
	view, verdict := r.given, ""
	if p.HTML != r.home.HTML {
		view = r.given.innerView(ctx, p)
		j.faults = r.judgePage(ctx, view, EachPage)
	}
	for _, i := range r.byScope[EachPage] {
		if fault, ok := j.faults[i]; ok {
			verdict += fmt.Sprint(i, fault.Status)
		}
	}
	j.gathered = make([]gathered, len(r.gatherers))
	for i, c := range r.gatherers {
		own := view.newView()
		task.Protect(func() (any, error) { return c.read(ctx, own) }, func(value any, err error) {
			j.gathered[i] = gathered{[]gatheredValue{{value: value}}, own.account.doubted(), err}
		})
	}
	reading := visit.Reading{Verdict: verdict, Keep: func(record *visit.Record) { r.keep(record, j) }}
	if view.Inner() {
		reading.Requests = int(view.inner.requests.Load())
	}
	return reading
}

// judgePage returns the results, by check, that neither pass nor are na.
func (r *pageRun) judgePage(ctx context.Context, page *Site, scope Scope) (faults map[int]Result) {
	for _, i := range r.byScope[scope] {
		view := page.newView()
		task.Protect(func() (Result, error) { return view.judge(ctx, r.checks[i]) }, func(result Result, err error) {
			// This page stands for its group, so the lack of a verdict must show.
			unjudged := scope == EachGroup && result.Status == NA && len(view.account.doubted()) > 0
			if err == nil && (result.Status == Pass || result.Status == NA) && !unjudged {
				return
			}
			if faults == nil {
				faults = map[int]Result{}
			}
			result.Example, result.Faults = "", nil
			faults[i] = view.finish(result, err)
		})
	}
	return faults
}

func (r *pageRun) keep(record *visit.Record, j judgement) {
	for i := range r.checks {
		if result, ok := j.faults[i]; ok {
			r.results[i].Faults = append(r.results[i].Faults, r.compact(i, record.URL, result))
		}
	}
	for i, one := range j.gathered {
		all := r.survey.gathered[r.gatherers[i]]
		if one.err != nil && all.err == nil {
			all.err = fmt.Errorf("on %s: %w", record.URL, one.err)
		}
		if len(all.doubts) < maxFaultEvidence {
			all.doubts = append(all.doubts, one.doubts...)
		}
		all.values = append(all.values, gatheredValue{record, one.values[0].value})
	}
}

// compact makes a fault small enough to keep one for every page.
func (r *pageRun) compact(check int, url string, result Result) Fault {
	const maxTexts = 10_000
	shared := func(text string) string {
		if known, ok := r.texts[text]; ok {
			return known
		}
		if text = strings.Clone(text); len(r.texts) < maxTexts {
			r.texts[text] = text
		}
		return text
	}
	fault := Fault{URL: url, Status: result.Status, Inconclusive: result.Inconclusive, Message: shared(result.Message), Fix: shared(result.Fix)}
	kind := faultKind{check, result.Status, url[:strings.LastIndexByte(strings.TrimSuffix(url, "/"), '/')]}
	if r.details < detailedInAll && r.detailed[kind] < detailedInDirectory {
		r.details, r.detailed[kind] = r.details+1, r.detailed[kind]+1
		fault.Evidence = slices.Clone(result.Evidence[:min(len(result.Evidence), maxFaultEvidence)])
	}
	return fault
}

// judgeGroups reads one page of each group again, since groups are known only at the end.
func (r *pageRun) judgeGroups(ctx context.Context) {
	found := r.survey.found
	if len(r.byScope[EachGroup]) == 0 {
		return
	}
	first, size := map[string]*visit.Record{}, map[string]int{}
	for _, record := range found.Records {
		if size[record.Group]++; record.State == visit.Read && first[record.Group] == nil {
			first[record.Group] = record
		}
	}
	delete(first, found.Records[0].Group)
	chosen := slices.SortedFunc(maps.Values(first), func(a, b *visit.Record) int {
		return cmp.Or(size[b.Group]-size[a.Group], strings.Compare(a.Group, b.Group))
	})
	if len(chosen) > maxGroupsJudged {
		chosen = chosen[:maxGroupsJudged]
		found.Notes = append(found.Notes, fmt.Sprintf("The checks that take one page of each group were run on the %d largest groups.", maxGroupsJudged))
	}
	for pair := range slices.Chunk(chosen, 2) {
		var team task.Team
		var judged [2]judgement
		var came [2]bool
		for i, record := range pair {
			team.Go(func() { judged[i].faults, came[i] = r.judgeAgain(ctx, record) })
		}
		team.Wait()
		for i, record := range pair {
			if r.keep(record, judged[i]); !came[i] {
				found.Partial = true
			}
		}
	}
}

func (r *pageRun) judgeAgain(ctx context.Context, record *visit.Record) (faults map[int]Result, came bool) {
	reply, err := r.given.do(ctx, fetch.Query{URL: record.URL, Page: true, MaxBytes: sizelimit.Page(r.given.Limits(), 0), Unshared: true})
	p, err := visit.ReadPage(ctx, reply, err)
	if err != nil || p.HTML == nil {
		return nil, false
	}
	p.Listed = record.IsListed()
	if faults = r.judgePage(ctx, r.given.innerView(ctx, p), EachGroup); ctx.Err() != nil {
		return nil, false
	}
	return faults, true
}

func (r *pageRun) judgeSite(reading context.Context) {
	ctx, stop := context.WithCancel(context.WithoutCancel(reading))
	defer stop()
	defer context.AfterFunc(reading, func() {
		task.Within(ctx.Done(), lastWord)
		stop()
	})()
	var checks []Check
	for _, i := range r.byScope[WholeSite] {
		checks = append(checks, r.checks[i])
	}
	view := r.given.newView()
	view.survey = r.survey
	for i, result := range view.runAll(ctx, ctx, checks) {
		r.results[r.byScope[WholeSite][i]] = result
	}
}
