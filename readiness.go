package readiness

import (
	"cmp"
	"context"
	"errors"
	"net"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/check/profile"
	"github.com/readiness/readiness/check/visual"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/safetext"
)

// indexAISample bounds the endpoints that an audit checks. [indexai.Validate]
// checks them all.
const indexAISample = 50

// Audit reads the site at url and reports how ready it is for AI agents. The URL
// may be a bare host, which is tried over HTTPS and then HTTP.
//
// Whatever the site serves gives a Report, and so does running out of
// [fetch.Limits.Total]: the checks that were cut short are inconclusive. But a
// homepage that has not begun to answer by then is [ErrUnreachable]. The other errors
// are [ErrURL], [ErrOptions], [ErrBlocked] and that of ctx. If ctx ends an audit of many
// pages, its error comes with the Report so far.
//
// Audit leaves nothing running, unless a check, Fetcher or model of yours ignores
// its context. It may be called concurrently.
func Audit(ctx context.Context, url string, opts Options) (*Report, error) {
	plan, err := newPlan(opts)
	if err != nil {
		return nil, err
	}
	return plan.audit(ctx, url, opts)
}

func (p *plan) audit(ctx context.Context, url string, opts Options) (*Report, error) {
	session, err := fetch.NewSession(ctx, url, opts.sessionOptions())
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	a := &audit{p, opts, session, check.NewSite(session, check.Options{Now: opts.Now, Localized: opts.Localized, Kind: string(opts.Kind), Browser: opts.Browser})}
	report, err := a.run(session.Context())
	ended := ctx.Err()
	if ended != nil && (report == nil || report.Site == nil || a.site.Homepage(ctx).Err != nil) {
		return nil, ended
	}
	if report != nil {
		report.keepSecretsOutOfAdvice()
	}
	return report, cmp.Or(err, ended)
}

// An audit is one run of a plan.
type audit struct {
	*plan
	opts    Options
	session *fetch.Session
	site    *check.Site
}

// run starts everything at once, so that what does not need the homepage need not
// wait for it, and stops it all if there turns out to be no site.
func (a *audit) run(ctx context.Context) (*Report, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	arrival := begin(a, func() (check.Document, error) {
		home := a.site.Homepage(ctx)
		if !noSite(home.Err) {
			return home, nil
		}
		stop()
		return home, home.Err
	})
	var validation *task.Future[*indexai.Report]
	if a.runsIndexAI {
		validation = begin(a, func() (*indexai.Report, error) { return a.validateIndexAI(ctx) })
	}
	var sample *snapshotRun
	if a.opts.SnapshotModel != nil {
		sample = a.beginSnapshot(ctx)
	}
	var crawl *task.Future[*pagesRun]
	if a.readsManyPages() {
		crawl = begin(a, func() (*pagesRun, error) { return a.runPages(ctx) })
	}

	first, results := a.givenPageChecks(), make(map[string]check.Result, len(a.checks))
	for i, result := range a.site.RunAll(ctx, first.checks) {
		if results[first.infos[i].ID] = result; a.opts.Progress != nil && ctx.Err() == nil {
			a.opts.Progress(len(results), len(first.checks))
		}
	}
	home, err := arrival.Wait(context.WithoutCancel(ctx)) // it ends with ctx
	if err != nil {
		return nil, err
	}

	var site *SiteReport
	if crawl != nil {
		run, err := crawl.Wait(context.WithoutCancel(ctx))
		if err != nil {
			return nil, err
		}
		site = run.report(home, results)
	}

	report := a.newReport(home.URL, results)
	report.nameRejections()
	if report.Site = site; site == nil {
		report.Notes = append(report.Notes, a.morePagesNote(ctx)...)
	}
	report.Capabilities = capability.Summarize(ctx, a.site, results)
	report.Legibility = legibility.Summarize(ctx, a.site, a.opts.Legibility, results)
	report.Visual = visual.Summarize(ctx, a.site, results)
	a.advise(ctx, report, profile.Of(ctx, a.site))
	if validation != nil {
		if report.IndexAI, err = validation.Wait(ctx); err != nil {
			report.IndexAI = unvalidated(home.URL, cmp.Or(context.Cause(ctx), err))
		}
	}
	if sample != nil {
		report.Snapshot = sample.wait(ctx)
	}
	report.noteOverlong(ctx, a.site)
	report.fit()
	return report, nil
}

func begin[T any](a *audit, compute func() (T, error)) *task.Future[T] {
	future := task.NewFuture[T]()
	a.session.Go(func() { task.Protect(compute, future.Set) })
	return future
}

// noSite reports whether the homepage's error leaves nothing to report on. A bad
// certificate, a flood of headers and a bad redirect are things that a site serves.
func noSite(err error) bool {
	var failure *fetch.Error
	return errors.As(err, &failure) && len(failure.Via) == 0 &&
		failure.Failure != fetch.ErrCertificate && failure.Failure != fetch.ErrLimit
}

func (a *audit) validateIndexAI(ctx context.Context) (*indexai.Report, error) {
	opts := indexai.Options{Resolver: a.opts.Resolver, Now: a.site.Now(), Sample: indexAISample, Skip: a.skippedRules}
	if opts.Resolver == nil && a.opts.Fetcher == nil {
		opts.Resolver = net.DefaultResolver
	}
	rules := a.site.Robots(ctx).Rules
	return indexai.ValidateSite(ctx, indexai.Site{Session: a.session, Page: a.site.Homepage(ctx).Page, Robots: rules}, opts)
}

// unvalidated is the section for a validation that gave no report of its own.
func unvalidated(url string, cause error) *indexai.Report {
	first := indexai.Rules()[0]
	return &indexai.Report{URL: url, Level: indexai.LevelNone, Inconclusive: true, Evaluated: []string{}, Findings: []indexai.Finding{{
		ID: first.ID, Severity: first.Severity, Inconclusive: true, Instances: []indexai.Instance{},
		Message: "The validation did not finish: " + safetext.Excerpt(cause.Error(), 300),
		Fix:     "Validate index-ai alone, which allows more time.",
	}}}
}
