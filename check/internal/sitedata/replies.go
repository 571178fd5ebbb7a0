package sitedata

import (
	"context"
	"errors"
	"net/http"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/visit"
)

// SampleBytes is as much of a body as is read when only its kind matters.
const SampleBytes = 128 << 10

// Sampled makes a file conclusive again if it was cut only because no more than
// its start was asked for.
func Sampled(file check.File) check.File {
	if file.Found && errors.Is(file.Cut, fetch.ErrLimit) {
		file.Inconclusive, file.Problem = false, ""
	}
	return file
}

// MarkdownQuery asks for the start of the homepage as Markdown.
func MarkdownQuery() fetch.Query {
	return fetch.Query{Header: http.Header{"Accept": {"text/markdown"}}, MaxBytes: SampleBytes}
}

// HeaderLinks returns the links in the homepage's Link header.
func HeaderLinks(ctx context.Context, site *check.Site) []linkheader.Link {
	return linkheader.Parse(site.Header(ctx).Values("Link"), site.Homepage(ctx).URL)
}

// Missing returns what the site gives for a path that it cannot have.
func Missing(ctx context.Context, site *check.Site) visit.Missing {
	reply, _ := site.Fetch(ctx, visit.MissingQuery("", site.Limits())) // no reply matches nothing
	return visit.Missing{Reply: reply}
}

// IsUnrecorded reports whether a replay lacks the request. Where the first release did
// not make it, that must cast no doubt on the verdict that was recorded.
func IsUnrecorded(file check.File) bool { return errors.Is(file.Err, exchangeinfo.ErrNotRecorded) }
