package publish

import (
	"context"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/robots"
	"github.com/readiness/readiness/sitemap"
)

const (
	// maxSitemapPages keeps a file within the format's 50,000 entries and 50 MiB.
	maxSitemapPages   = 20_000
	sitemapPartPrefix = "sitemap-pages-"
)

// sitemapFiles returns sitemap.xml, which for a large site is an index of further files.
func (v *View) sitemapFiles() (files []File) {
	var index []Page
	for pages := range slices.Chunk(v.Pages, maxSitemapPages) {
		files = append(files, File{fmt.Sprintf("%s%d.xml", sitemapPartPrefix, len(files)+1), sitemapText("urlset", "url", pages)})
		newest := slices.MaxFunc(pages, func(a, b Page) int { return a.Updated.Compare(b.Updated) })
		index = append(index, Page{URL: v.URL + files[len(files)-1].Path, Updated: newest.Updated})
	}
	if len(files) == 1 {
		return []File{{sitemapPath, files[0].Content}}
	}
	return append(files, File{sitemapPath, sitemapText("sitemapindex", "sitemap", index)})
}

func sitemapText(root, entry string, pages []Page) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s<%s xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n", xml.Header, root)
	for _, p := range pages {
		fmt.Fprintf(&b, "  <%s><loc>", entry)
		_ = xml.EscapeText(&b, []byte(p.URL)) // a Builder does not fail
		b.WriteString("</loc>")
		if !p.Updated.IsZero() {
			fmt.Fprintf(&b, "<lastmod>%s</lastmod>", p.Updated.Format(time.RFC3339))
		}
		fmt.Fprintf(&b, "</%s>\n", entry)
	}
	fmt.Fprintf(&b, "</%s>\n", root)
	return b.String()
}

// sitemapURL returns the address of the site's sitemap, which is where ours will be if it has none.
func (g *generation) sitemapURL(survey *visit.Survey) string {
	for _, m := range g.site.Sitemaps {
		// One that robots.txt names and that is only down is still the site's.
		if m.Summary.Kind != sitemap.Unknown && strings.HasPrefix(m.URL, g.scope.String()) || m.DeclaredAt > 0 && m.Partial() {
			return m.URL
		}
	}
	if i := slices.IndexFunc(survey.Records, func(r *visit.Record) bool { return r.Sitemap.URL != "" }); i >= 0 && !g.files.has(sitemapPath) {
		return survey.Records[i].Sitemap.URL
	}
	return g.scope.String() + sitemapPath
}

// undeclaredSitemaps looks, on a site that seems to have no sitemap, where generators
// put one that robots.txt does not name.
func (g *generation) undeclaredSitemaps(ctx context.Context) []*visit.Sitemap {
	isNone := func(m *visit.Sitemap) bool { return m.Summary.Kind == sitemap.Unknown }
	if len(slices.DeleteFunc(slices.Clone(g.site.Sitemaps), isNone)) > 0 {
		return nil
	}
	guesses := ""
	for _, name := range []string{"sitemap-index.xml", "sitemap_index.xml", "wp-sitemap.xml"} {
		guesses += "Sitemap: " + g.scope.String() + name + "\n"
	}
	declared := visit.Robots{URL: g.site.Robots.URL, Rules: robots.Parse(guesses)}
	return slices.DeleteFunc(visit.FirstSitemaps(ctx, g.site.Session, g.origin(), declared, g.site.Now), isNone)
}
