package publish

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

// A Proof shows what a view's files do for a site.
type Proof struct {
	// Before is the audit of the site as it is, and After that with the files laid over it.
	Before, After *readiness.Report
	// Announced is for a site on a sub-path, whose manifest agents find only through a
	// link: it is After once the pages have that link. It is nil for any other site.
	Announced *readiness.Report
}

// Audit audits the site with and without the view's files, through the Options that
// the view was generated with. If they are to be written into the folder that is
// audited, call it first. Its errors are those of [readiness.Audit].
func (v *View) Audit(ctx context.Context) (*Proof, error) {
	site := v.opts.Fetcher
	if site == nil {
		guarded := fetch.NewHTTP(fetch.HTTPOptions{})
		defer guarded.Close()
		site = guarded
	}
	var err error
	audit := func(fetcher fetch.Fetcher) *readiness.Report {
		report, failure := readiness.Audit(ctx, v.given, readiness.Options{
			Fetcher: fetcher, UserAgent: v.opts.UserAgent, Header: v.opts.Header, Limits: v.opts.Limits, Now: v.opts.Now, Logger: v.opts.Logger,
		})
		err = cmp.Or(err, failure)
		return report
	}
	proof := &Proof{Before: audit(site), After: audit(v.Over(site))}
	if v.isSubPath() {
		proof.Announced = audit(v.announced(v.Over(site)))
	}
	if err != nil {
		return nil, err
	}
	return proof, nil
}

// Over returns the site with the view's files laid over it, as a static host would
// serve them. Audit it to see what publishing them will do.
func (v *View) Over(site fetch.Fetcher) fetch.Fetcher {
	base := weburl.ParseFull(v.URL)
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		path, inside := strings.CutPrefix(req.URL.Path, base.Path)
		f, found := v.file(path)
		if !found && v.opts.Out != nil {
			// The owner's files in the output folder go up with ours.
			f.Content, found, _ = readRegular(v.opts.Out, path)
			found = found && v.keeps(path)
		}
		if !found || !inside || weburl.Origin(req.URL) != weburl.Origin(base) || cmp.Or(req.Method, http.MethodGet) != http.MethodGet {
			return site.Fetch(ctx, req)
		}
		return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType(path)}}, Body: io.NopCloser(strings.NewReader(f.Content))}, nil
	})
}

// announced returns the site with a link to the manifest on every reply.
func (v *View) announced(site fetch.Fetcher) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		resp, err := site.Fetch(ctx, req)
		if err != nil || resp == nil || resp.Header == nil || !strings.HasPrefix(req.URL.String(), v.URL) {
			return resp, err
		}
		linked := *resp
		linked.Header = resp.Header.Clone()
		linked.Header.Add("Link", manifestLink(v.URL))
		return &linked, nil
	})
}

func manifestLink(site string) string { return "<" + site + manifestPath + `>; rel="agent-manifest"` }

const markdownType = "text/markdown"

// contentType returns the type with which one of a view's files is served.
func contentType(path string) string {
	switch path[strings.LastIndexByte(path, '.')+1:] {
	case "md":
		return markdownType + "; charset=utf-8"
	case "json":
		return "application/json"
	case "xml":
		return "application/xml"
	}
	return "text/plain; charset=utf-8"
}
