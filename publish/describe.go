package publish

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

// maxListings is on how many pages a page's own first words may stand, as lists quote them.
const maxListings = 4

// describe words the site and each page, and relates the pages to one another.
func (g *generation) describe(ctx context.Context, view *View, drafts []*draft) {
	home := &draft{}
	if i := slices.IndexFunc(drafts, func(d *draft) bool { return d.URL == g.site.Home.Reply.URL }); i >= 0 {
		home = drafts[i]
	} else {
		home.statement = readStatement(ctx, g.site.Home, g.site.Now)
	}
	view.Name = cmp.Or(safetext.Excerpt(g.opts.Name, maxTitle), home.siteName, sharedName(drafts), home.tabTitle, home.Title, weburl.ParseFull(view.URL).Hostname())
	view.Description = cmp.Or(safetext.Excerpt(g.opts.Description, maxOpening), home.Description, home.lead(), view.Name)

	titles, tabTitles, descriptions, paragraphs := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	for _, d := range drafts {
		titles[d.Title]++
		tabTitles[d.tabTitle]++
		descriptions[d.Description]++
		for _, paragraph := range d.opening {
			paragraphs[paragraph]++
		}
	}
	for _, d := range drafts {
		d.ID = weburl.ParseFull(d.URL).RequestURI()
		if d.Summary != "" {
			continue // carried over
		}
		// What many pages say alike is the template's, and tells none from another.
		if titles[d.Title] > 1 && d.tabTitle != "" && tabTitles[d.tabTitle] < titles[d.Title] {
			d.Title = d.tabTitle
		}
		if descriptions[d.Description] > 2 && d != home || d != home && d.Description == view.Description {
			d.Description = ""
		}
		if own := slices.DeleteFunc(slices.Clone(d.opening), func(paragraph string) bool { return paragraphs[paragraph] > maxListings }); len(own) > 0 {
			d.opening = own
		}
		d.Title = cmp.Or(d.Title, d.ID)
		d.Summary = summaryOf(d)
		d.Description = cmp.Or(d.Description, d.lead(), d.Title)
	}
	relate(drafts, home)
	assignSections(drafts, home)
}

// summaryOf joins a page's description and its first words.
func summaryOf(d *draft) string {
	opening := shorten(strings.Join(d.opening, " "), maxOpening)
	if strings.HasPrefix(opening, strings.TrimRight(d.Description, "….")) {
		return cmp.Or(opening, d.Title)
	}
	return strings.TrimSpace(d.Description + " " + opening)
}

// sharedName returns the part that most pages' titles end in, as in "Pricing | Acme", or "".
func sharedName(drafts []*draft) (name string) {
	counts := map[string]int{}
	for _, d := range drafts {
		start := -1
		for _, separator := range []string{" | ", " - ", " – ", " — ", " · ", " • ", " :: "} {
			if at := strings.LastIndex(d.tabTitle, separator); at >= 0 {
				start = max(start, at+len(separator))
			}
		}
		if start < 0 {
			continue
		}
		ending := d.tabTitle[start:]
		if counts[ending]++; counts[ending] > counts[name] {
			name = ending
		}
	}
	if counts[name] < 2 || 2*counts[name] < len(drafts) {
		return ""
	}
	return name
}

// relate gives each page a parent: the nearest page in its breadcrumbs, else the
// nearest above its path, else the homepage.
func relate(drafts []*draft, home *draft) {
	byStem := map[string]*draft{}
	for _, d := range slices.Backward(drafts) {
		if !strings.Contains(d.URL, "?") {
			byStem[visit.Stem(d.URL)] = d
		}
	}
	parents := map[*draft]*draft{}
	leadsTo := func(from, to *draft) bool {
		const maxDepth = 50
		for depth := 0; from != nil && from != to && depth < maxDepth; depth++ {
			from = parents[from]
		}
		return from != nil
	}
	for _, d := range drafts {
		var candidates []*draft
		for _, crumb := range slices.Backward(d.crumbs) {
			candidates = append(candidates, byStem[visit.Stem(crumb)])
		}
		for stem := visit.Stem(d.URL); stem != ""; stem = stem[:max(strings.LastIndexByte(stem, '/'), 0)] {
			candidates = append(candidates, byStem[stem])
		}
		for _, parent := range append(candidates, home) {
			// Breadcrumbs can go round in a circle.
			if parent != nil && parent.ID != "" && d != home && !leadsTo(parent, d) {
				parents[d], d.Parent, parent.Children = parent, parent.ID, append(parent.Children, d.ID)
				break
			}
		}
	}
	for _, d := range drafts {
		if d.Type = cmp.Or(d.kind, "page"); d.kind == "" && len(d.Children) > 0 {
			d.Type = "collection"
		}
	}
}

// mainSection holds the homepage, and the pages that belong to no group.
const mainSection = "Pages"

// assignSections names each group after the page above it, or else after its folder.
func assignSections(drafts []*draft, home *draft) {
	const minLookalikes = 5
	byPath, sizes := map[string]*draft{}, map[string]int{}
	for _, d := range drafts {
		sizes[d.group]++
		if !strings.Contains(d.URL, "?") {
			byPath[strings.TrimSuffix(weburl.Path(visit.Stem(d.URL)), "/")] = d
		}
	}
	top := strings.TrimSuffix(weburl.Path(visit.Stem(home.URL)), "/")
	// Two sections may be called alike, as in two languages.
	keys := map[string]string{mainSection: ""}
	unique := func(key, title string) string {
		if first, taken := keys[title]; taken && first != key {
			return title + " (" + key + ")"
		}
		keys[title] = key
		return title
	}
	for _, d := range drafts {
		pattern, like, isLookalike := strings.Cut(strings.TrimSuffix(d.group, ")"), " (like ")
		folder, _, hasWildcard := strings.Cut(pattern, "/*")
		hub := byPath[folder]
		switch example := byPath[visit.Stem(like)]; {
		case isLookalike && example != nil && sizes[d.group] >= minLookalikes && d.group != home.group:
			d.Section = unique(like, "Pages like "+example.Title)
		case !hasWildcard || len(folder) <= len(top) || d == home:
			d.Section = mainSection
		case hub != nil:
			d.Section = unique(folder+"/", hub.Title)
		default:
			d.Section = unique(folder+"/", headingOf(path.Base(folder)))
		}
	}
}

// headingOf turns a folder's name into words.
func headingOf(name string) string {
	name = safetext.Excerpt(strings.NewReplacer("-", " ", "_", " ").Replace(name), maxTitle)
	_, size := utf8.DecodeRuneInString(name)
	return cmp.Or(strings.ToUpper(name[:size])+name[size:], mainSection)
}
