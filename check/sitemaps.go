package check

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/sitemap"
)

// A Sitemap is the outcome of reading one sitemap. It is Found if it is a sitemap
// of any kind, well formed as far as it was read. It is streamed, so Body is empty.
type Sitemap struct {
	File
	// Summary leaves out dates more than a day after [Site.Now].
	Summary sitemap.Summary
	// DeclaredAt is the line of robots.txt that names the sitemap, or 0.
	DeclaredAt int
	// Parent is the URL of the index that lists it, or "".
	Parent string
}

// Sitemaps reads the first five sitemaps that robots.txt declares, then
// /sitemap.xml, then the first three children of each index that has no dates.
func (s *Site) Sitemaps(ctx context.Context) []Sitemap {
	read := s.Given().sitemaps(ctx)
	list := make([]Sitemap, len(read))
	for i, m := range read {
		list[i] = newSitemap(m)
	}
	return list
}

// SitemapEntries yields the pages that [Site.Sitemaps] list, each with its sitemap's
// URL. In a whole-site audit, [Site.Survey] has what the further sitemaps list too.
func (s *Site) SitemapEntries(ctx context.Context) iter.Seq2[string, sitemap.Entry] {
	return func(yield func(string, sitemap.Entry) bool) {
		for _, m := range s.Given().sitemaps(ctx) {
			if m.Entries.Dropped > 0 {
				s.account.doubt(Evidence{URL: m.URL, Note: "its last entries were not kept"})
			}
			if !m.ListsPages() {
				continue
			}
			for entry := range m.Entries.All() {
				if !yield(m.Reply.URL, entry) {
					return
				}
			}
		}
	}
}

func (s *Site) sitemaps(ctx context.Context) []*visit.Sitemap {
	list, err := remembered(ctx, s, memoKey{name: "sitemaps"}, func(ctx context.Context, s *Site) ([]*visit.Sitemap, error) {
		robots := s.robots(ctx)
		return visit.FirstSitemaps(ctx, s.session, s.Origin(ctx), robots.read, s.Now()), nil
	})
	if err != nil {
		return []*visit.Sitemap{{URL: s.Origin(ctx) + "/sitemap.xml", Err: err}}
	}
	return list
}

func newSitemap(read *visit.Sitemap) Sitemap {
	m := Sitemap{File: newFile(read.URL, read.Reply, read.Err), Summary: read.Summary, DeclaredAt: read.DeclaredAt, Parent: read.Parent}
	switch failure, failed := errors.AsType[*fetch.Error](read.Err); {
	case errors.Is(read.Err, visit.ErrOtherSitemap):
		m.reject(visit.ErrOtherSitemap.Error())
	case failed && len(failure.Via) == 0:
		m.URL = failure.URL // without any password that the site wrote into it
	case m.Found:
		m.judgeSummary(read.ReadErr)
	}
	m.ownErrors()
	return m
}

func (m *Sitemap) judgeSummary(err error) {
	var syntax *sitemap.SyntaxError
	m.Found = m.Summary.Kind != sitemap.Unknown
	switch {
	case errors.As(err, &syntax):
		m.reject(fmt.Sprintf("is malformed XML at line %d: %s", syntax.Line, syntax.Msg))
	case err != nil:
		m.Cut, m.Inconclusive, m.Problem = err, true, "read in part: "+visit.Detail(err)
	case m.Summary.Limit != "":
		m.Inconclusive, m.Problem = true, "read in part: "+m.Summary.Limit
	case !m.Found:
		m.reject("answered 200 with something that is not a sitemap")
	}
}
