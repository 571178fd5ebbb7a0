package instant

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/sitemap"
)

func judgeSitemap(ctx context.Context, site *check.Site) check.Result {
	sitemaps := site.Sitemaps(ctx)
	best := slices.MaxFunc(sitemaps, func(a, b check.Sitemap) int { return sitemapRank(a) - sitemapRank(b) })
	if isXMLSitemap(best) && best.Summary.Dated > 0 {
		r := verdict(pass, "The sitemap lists "+sitemapSize(best)+", with dates.", describeSitemap(best))
		r.Inconclusive, r.Evidence = best.Inconclusive, append(r.Evidence, relativeLocs(ctx, site)...)
		return r
	}
	r := verdict(fail, "No XML sitemap was found.")
	for _, m := range sitemaps {
		r.Evidence = append(r.Evidence, describeSitemap(m))
	}
	doubts := sitemapDoubts(ctx, site)
	r.Inconclusive, r.Evidence = len(doubts) > 0, append(r.Evidence, doubts...)
	switch {
	case isXMLSitemap(best):
		r.Status, r.Message = warn, "The sitemap lists "+sitemapSize(best)+", but no readable lastmod."
		r.Evidence = append(r.Evidence, relativeLocs(ctx, site)...)
		r.Fix = "Give each page a lastmod with the date on which it last really changed, as YYYY-MM-DD."
	case best.Summary.Kind != sitemap.Unknown:
		r.Message = "No usable XML sitemap: " + best.URL + " " + describeSitemap(best).Note + "."
	}
	r.Example = sitemapExample(ctx, site)
	if r.Status == fail {
		home := site.Homepage(ctx).Page
		for link := range home.Relations() {
			if link.Has("sitemap") {
				r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: link.Line, Excerpt: link.Href, Note: "not read: crawlers do not follow <link rel=sitemap>, so name it in robots.txt"})
				break
			}
		}
		r.Evidence = append(r.Evidence, linkEnding(home, "not read: name it in robots.txt", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml")...)
		r.Example += snippet.Text("\n<!-- and in robots.txt: Sitemap: %s/sitemap.xml -->", site.Origin(ctx))
	}
	return r
}

// relativeLocs points at the first loc that lacks its scheme.
func relativeLocs(ctx context.Context, site *check.Site) []check.Evidence {
	// Asking for the entries of a sitemap that was cut would put the verdict in doubt.
	if slices.ContainsFunc(site.Sitemaps(ctx), func(m check.Sitemap) bool { return m.Inconclusive }) {
		return nil
	}
	var first check.Evidence
	count := 0
	for address, entry := range site.SitemapEntries(ctx) {
		if strings.Contains(entry.Loc, "://") {
			continue
		}
		if count++; count == 1 {
			first = check.Evidence{URL: address, Line: entry.Line, Excerpt: entry.Loc}
		}
	}
	if count == 0 {
		return nil
	}
	first.Note = "counted, but " + prose.Count(count, "loc") + prose.Plural(count, " is", " are") + " relative, and the protocol asks for full addresses"
	return []check.Evidence{first}
}

// isXMLSitemap reports whether m is what the rule asks for: XML with a loc.
func isXMLSitemap(m check.Sitemap) bool {
	return m.Found && m.Summary.Count > 0 && (m.Summary.Kind == sitemap.URLSet || m.Summary.Kind == sitemap.Index)
}

// sitemapRank orders sitemaps by the verdict that they earn, then by certainty.
func sitemapRank(m check.Sitemap) int {
	rank := 0
	switch {
	case isXMLSitemap(m) && m.Summary.Dated > 0:
		rank = 6
	case isXMLSitemap(m):
		rank = 4
	case m.Summary.Kind != sitemap.Unknown:
		rank = 2
	}
	if !m.Inconclusive {
		rank++
	}
	return rank
}

// sitemapDoubts returns what may have hidden a sitemap or a date.
func sitemapDoubts(ctx context.Context, site *check.Site) (doubts []check.Evidence) {
	if file := site.Robots(ctx); file.Inconclusive {
		doubts = append(doubts, file.Evidence())
	}
	for _, m := range site.Sitemaps(ctx) {
		if m.Inconclusive {
			doubts = append(doubts, m.Evidence())
		}
	}
	return doubts
}

func sitemapSize(m check.Sitemap) string {
	if m.Summary.Kind == sitemap.Index {
		return prose.Count(m.Summary.Count, "further sitemap")
	}
	return prose.Count(m.Summary.Count, "page")
}

func describeSitemap(m check.Sitemap) check.Evidence {
	e := m.Evidence()
	switch kind := m.Summary.Kind; {
	case m.Problem != "":
	case kind == sitemap.Text:
		e.Note = "is a text list, which search engines accept but this rule does not"
	case kind == sitemap.RSS || kind == sitemap.Atom:
		e.Note = "is a feed, which search engines accept but this rule does not"
	case m.Summary.Count == 0:
		e.Note = "has no <loc>"
	case !m.Summary.Newest.IsZero():
		e.Line, e.Note = m.Summary.NewestLine, sitemapSize(m)+", the newest changed on "+m.Summary.Newest.Format(time.DateOnly)
	case m.Summary.Dated > 0:
		e.Note = sitemapSize(m) + ", with every lastmod in the future"
	case m.Summary.BadDate != "":
		e.Note = sitemapSize(m) + "; the lastmod " + safetext.Quote(m.Summary.BadDate) + " is not a date that can be read for certain"
	default:
		e.Note = sitemapSize(m) + ", with no lastmod"
	}
	return e
}

func sitemapExample(ctx context.Context, site *check.Site) string {
	return snippet.Markup(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>%s</loc><lastmod>TODO: the day of its last change, as YYYY-MM-DD</lastmod></url>
</urlset>`, site.Homepage(ctx).URL)
}
