package indexai

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit/sizelimit"
)

const defaultTotal = 30 * time.Minute

// Validate checks the site at url, which is read by [fetch.ParseURL]. To check a
// build folder, set [Options.Fetcher] to a [fetch.FS].
//
// A bad site is a Report, not an error. The error matches [fetch.ErrURL],
// [fetch.ErrOptions], [fetch.ErrBlocked] or [fetch.ErrUnreachable], or is that of
// ctx. Running out of [fetch.Limits.Total] gives an inconclusive Report.
func Validate(ctx context.Context, url string, opts Options) (*Report, error) {
	opts.Limits.Total = cmp.Or(opts.Limits.Total, defaultTotal)
	if opts.Resolver == nil && opts.Fetcher == nil {
		opts.Resolver = net.DefaultResolver
	}
	session, err := fetch.NewSession(ctx, url, fetch.Options{
		Fetcher: opts.Fetcher, UserAgent: opts.UserAgent, Header: opts.Header, Limits: opts.Limits, Logger: opts.Logger,
	})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return ValidateSite(ctx, Site{Session: session}, opts)
}

// ValidateSite is [Validate] within a visit that is under way, whose replies it
// shares. The session stands in for the Fetcher, UserAgent, Header, Limits and
// Logger of opts, and DNS is asked only if opts has a Resolver.
func ValidateSite(ctx context.Context, site Site, opts Options) (*Report, error) {
	if site.Session == nil {
		return nil, fmt.Errorf("%w: the Site has no Session", fetch.ErrOptions)
	}
	v, err := newValidation(ctx, opts)
	if err != nil {
		return nil, err
	}
	if v.visitor, err = newVisitor(ctx, site, v.origins); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if site.Page != nil {
		v.indexBytes = int(min(maxIndexBytes, sizelimit.Index(site.Session.Limits(), len(v.visitor.home.Body))))
		v.visitor.fileBytes = sizelimit.File(site.Session.Limits(), len(v.visitor.home.Body))
	}
	v.report.URL = cleanURL(v.visitor.page.String())
	if found := v.discover(); found != nil {
		if m := v.judgeServedManifest(found); m != nil {
			v.followManifest(found, m)
		}
	}
	return v.finish()
}

// A validation is one run. Its stages each keep a findingLog and fill their own
// section of the report, so they run side by side without locks.
type validation struct {
	*settings
	ctx        context.Context
	visitor    *visitor // nil if there are only bytes
	findingLog *findingLog
	report     *Report
	// indexBytes bounds all pages of the index together.
	indexBytes int

	// What was seen in full. A level needs this as well as no failure.
	sawManifest, sawContent, sawGraph, sawServer bool
}

func newValidation(ctx context.Context, opts Options) (*validation, error) {
	s, err := newSettings(opts)
	if err != nil {
		return nil, err
	}
	return &validation{settings: s, ctx: ctx, findingLog: &findingLog{}, report: &Report{}, indexBytes: maxIndexBytes}, nil
}

// followManifest checks what a manifest declares, and what points at it.
func (v *validation) followManifest(found *attempt, m *manifest) {
	var pointers, content, server findingLog
	var stages task.Team
	stages.Go(func() { v.judgePointers(&pointers, found, m) })
	if v.mayGoOn() {
		allowed := v.newScope(m)
		if m.server.Text() != "" && v.wantsRange(serverAnswers, probeComplete) {
			stages.Go(func() { v.judgeServer(&server, m, allowed) })
		}
		if m.index.Text() != "" && (v.wantsRange(indexFound, noDangling) || v.wantsRange(noSecretInJSON, nothingSensitive)) {
			v.judgeContent(&content, m, allowed)
		}
	}
	stages.Wait()
	v.findingLog.merge(&pointers, &content, &server)
}

// mayGoOn reports whether every rule of Level 1 is met or skipped.
func (v *validation) mayGoOn() bool {
	for r := manifestFound; r <= scopedDomain; r++ {
		if v.findingLog.broken(r) && !v.skipped[r] {
			return false
		}
	}
	return true
}

func (v *validation) judgeContent(l *findingLog, m *manifest, allowed *scope) {
	x := v.fetchIndex(l, m, allowed)
	if x == nil {
		return
	}
	x.judgeWhole()
	if v.wantsRange(endpointFound, contentHash) ||
		v.wants(targetOrigin, targetRobots, endpointUTF8, tightMax, noSecretInText, noInternalAddress, nothingSensitive) {
		v.judgeEndpoints(l, x.nodes, allowed)
		v.sawContent = true
	}
}

// Files are the JSON files of a site, as a build step has them.
type Files struct {
	// Manifest may be nil, to judge the index alone.
	Manifest []byte
	// Index holds the index, or all of its pages in order. It may be nil.
	Index [][]byte
}

// ValidateBytes checks files before they are served, and makes no request. Rules
// about serving, endpoints and MCP are left out, so the Report is partial and its
// level is the highest, up to 2b, that the files allow. The error matches
// [fetch.ErrOptions], or is that of ctx.
func ValidateBytes(ctx context.Context, files Files, opts Options) (*Report, error) {
	if files.Manifest == nil && len(files.Index) == 0 {
		return nil, fmt.Errorf("%w: the Files hold neither a manifest nor an index", fetch.ErrOptions)
	}
	v, err := newValidation(ctx, opts)
	if err != nil {
		return nil, err
	}
	v.report.Partial = true
	declared := true
	if v.sawManifest = files.Manifest == nil; !v.sawManifest {
		v.report.Manifest = &ManifestSummary{}
		body := files.Manifest[:min(len(files.Manifest), maxManifestBytes+1)]
		m := v.judgeManifest("manifest", string(body), len(body) > maxManifestBytes)
		declared = m != nil && m.index.Exists()
	}
	if len(files.Index) > 0 && v.sawManifest && v.mayGoOn() {
		v.readIndexFiles(files.Index).judgeWhole()
		v.sawContent = declared
	}
	return v.finish()
}

// auditedHost is the one internal address that a site may name.
func (v *validation) auditedHost() string {
	if v.visitor == nil {
		return ""
	}
	return strings.TrimSuffix(v.visitor.page.Hostname(), ".")
}
