package instant

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/text/prose"
)

func freshnessChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "FRS-01", Title: "Last-modified dates",
			Rule: "Pass: the newest lastmod in a sitemap or dateModified in the JSON-LD is at most 180 days old. Warn: at most 365. Otherwise fail. Dates over a day ahead are ignored.",
			Why:  "Agents prefer sources that show that they are kept up to date.",
			Fix:  "Review the site's content, and publish the real date of each change as lastmod in the sitemap or dateModified in the JSON-LD.",
		}, judgeFreshness, pass, warn, fail),
	}
}

const (
	day       = 24 * time.Hour
	freshDays = 180
	staleDays = 365
)

// A lastChange is the newest date seen so far.
type lastChange struct {
	when    time.Time
	at      check.Evidence
	partial bool // the file that gave it was not read to its end
	skipped []check.Evidence
}

func (c *lastChange) days(now time.Time) int {
	return int(max(now.Unix()-c.when.Unix(), 0) / int64(day/time.Second))
}

func judgeFreshness(ctx context.Context, site *check.Site) check.Result {
	var last lastChange
	for _, m := range site.Sitemaps(ctx) {
		if isXMLSitemap(m) && m.Summary.Newest.After(last.when) {
			last.when, last.partial = m.Summary.Newest, m.Inconclusive
			last.at = check.Evidence{URL: m.URL, Line: m.Summary.NewestLine, Note: "the newest lastmod"}
		}
	}
	// A fresh sitemap settles it, even where the page could not be read.
	if last.days(site.Now()) > freshDays {
		last.readGraph(ctx, site)
	}
	r := verdict(fail, "No sitemap has a usable lastmod, and no entity a dateModified.")
	if days := last.days(site.Now()); !last.when.IsZero() {
		r = verdict(fail, "The last change is dated "+last.when.Format(time.DateOnly)+", "+prose.Count(days, "day")+" ago.", last.at)
		if days <= freshDays {
			r.Status = pass
		} else if days <= staleDays {
			r.Status = warn
		}
	}
	if r.Status != pass {
		r.Evidence = slices.Concat(r.Evidence, last.skipped, datesPassedOver(ctx, site, last.when))
	}
	if r.Status != pass || last.partial {
		doubts := sitemapDoubts(ctx, site)
		r.Inconclusive, r.Evidence = len(doubts) > 0, append(r.Evidence, doubts...)
	}
	if r.Status != pass {
		r.Example = dateExample(ctx, site)
	}
	return r
}

func dateExample(ctx context.Context, site *check.Site) string {
	address := site.Homepage(ctx).URL
	id := address + "#webpage"
	for node := range site.Graph(ctx).OfType("WebPage") {
		if node.TopLevel() {
			id = cmp.Or(node.ID(), id)
			break
		}
	}
	return snippet.JSONLD(`"@type": "WebPage",
"@id": %s,
"url": %s,
"dateModified": "TODO: the day of its last real change, as YYYY-MM-DD"`, id, address)
}

// datesPassedOver says what each sitemap that gave no date held, and where else the
// owner may think that a date is.
func datesPassedOver(ctx context.Context, site *check.Site, newest time.Time) (evidence []check.Evidence) {
	for _, m := range site.Sitemaps(ctx) {
		if newest.IsZero() || !isXMLSitemap(m) && m.Summary.Newest.After(newest) {
			evidence = append(evidence, describeSitemap(m))
		}
	}
	home := site.Page(ctx)
	evidence = append(evidence, nearMeta(home, "article:modified_time", "dateModified")...)
	if newest.IsZero() {
		for node := range site.Graph(ctx).OfType("WebPage", "Article") {
			evidence = append(evidence, nearProperty(ctx, site, node, "dateModified", "datePublished", "dateUpdated")...)
			break
		}
	}
	return append(evidence, sitedata.Uncounted(home, site.Graph(ctx))...)
}

func (c *lastChange) readGraph(ctx context.Context, site *check.Site) {
	for node := range site.Graph(ctx).Nodes() {
		for value := range node.Values("dateModified") {
			when, ok := date.Parse(value.Text())
			switch {
			case ok && !when.After(site.Now().Add(day)):
				if when.After(c.when) {
					c.when, c.partial, c.at = when, false, sitedata.At(ctx, site, value.Place(), value.Text(), "the newest dateModified")
				}
			case len(c.skipped) == maxListed:
			case ok:
				c.skipped = append(c.skipped, sitedata.At(ctx, site, value.Place(), value.Text(), "in the future, so ignored"))
			default:
				c.skipped = append(c.skipped, sitedata.At(ctx, site, value.Place(), value.Text(), "not a date that can be read for certain; write YYYY-MM-DD"))
			}
		}
	}
}
