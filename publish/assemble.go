package publish

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/publish/internal/ledger"
)

// assemble fills in the view's pages and files.
func (g *generation) assemble(view *View, drafts []*draft) {
	view.own, view.usage = maps.Clone(g.files.own), usageOf(g.opts.Usage, g.site.Robots.Rules, g.site.Home.Reply.Header.Values("Content-Signal"))
	view.Updated = past(g.opts.Updated, g.site.Now)
	records := make([]ledger.Page, len(drafts))
	var twins []File
	earlier := map[string]string{}
	if g.before != nil {
		for _, p := range g.before.Pages {
			earlier[p.URL] = p.Markdown
		}
	}
	for i, d := range drafts {
		records[i] = ledger.Page{URL: d.URL, Type: d.kind, Title: d.Title, Description: d.Description, Summary: d.Summary, Language: d.Language, Parent: d.Parent, Updated: d.Updated}
		view.Updated, d.Updated = later(view.Updated, d.Updated), cmp.Or(d.Updated, past(g.opts.Updated, g.site.Now))
		if was, known := earlier[d.URL]; known {
			d.restless = was != d.Markdown
		}
		if view.Pages = append(view.Pages, d.Page); d.own {
			view.own[d.path] = d.Markdown
		} else {
			twins = append(twins, File{d.path, d.Markdown})
		}
	}
	view.Notes = append(view.Notes, view.usageNotes()...)
	fill := func(generated time.Time) {
		view.Generated, view.ledger = generated, ledger.New(generated)
		view.Files = slices.Concat(twins, view.rootFiles())
		view.ledger.Pages = records
		for _, f := range view.Files {
			view.ledger.Add(f.Path, f.Content)
		}
	}
	// The clock alone must not change a file, or no check for changes could pass.
	last := cmp.Or(g.files.written, g.files.served)
	if g.opts.Now.IsZero() && last != nil {
		fill(past(last.Generated, g.site.Now))
	}
	if view.ledger == nil || !maps.EqualFunc(view.ledger.Files, last.Files, slices.Equal) {
		fill(g.site.Now)
	}
	if !g.live {
		view.Files = append(view.Files, File{ledger.Path, view.ledger.String()})
	}
	slices.SortFunc(view.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	view.Kept = slices.Sorted(maps.Keys(view.own))
}

// rootFiles returns those of the files about the whole site that it lacks.
func (v *View) rootFiles() (files []File) {
	add := func(path, content string) {
		if !v.keeps(path) {
			files = append(files, File{path, content})
		}
	}
	if !v.keeps(llmsPath) {
		files = v.llmsFiles()
	}
	add(llmsFullPath, v.llmsFull())
	v.nodes = v.indexNodes()
	add(indexPath, v.indexPage(0, 0))
	if v.hasManifest() {
		// The two must agree, so the site's own stands for the one that it lacks.
		manifest := cmp.Or(v.own[manifestPath], v.own[aliasPath], v.manifest())
		add(manifestPath, manifest)
		add(aliasPath, manifest)
	}
	if v.sitemapURL == v.URL+sitemapPath && !v.keeps(sitemapPath) {
		files = append(files, v.sitemapFiles()...)
	}
	if !v.isSubPath() {
		add(robotsPath, "User-agent: *\n"+v.contentSignal()+"Allow: /\n\n"+v.robotsPointers())
	}
	return files
}

// hasManifest reports whether there is one, or all that one must say is known.
func (v *View) hasManifest() bool {
	return v.keeps(manifestPath) || v.keeps(aliasPath) || v.usage.Training != "" && !v.Updated.IsZero()
}
