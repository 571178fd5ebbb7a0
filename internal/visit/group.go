package visit

import (
	"maps"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/secret"
)

const (
	// Past this many folders side by side, their names are data and not structure.
	maxSections, maxSubsections = 24, 8
	// sameTemplate is the similarity of markup from which two pages count as one template.
	sameTemplate = 0.6
	// sameFrame takes its place where that gives more templates than sites have, as when
	// the blocks of an author's text are all that differs.
	sameFrame    = 0.3
	maxTemplates = 200
	// maxFolders is how deep a pattern goes. The rest of a path is its last "*".
	maxFolders = 12
)

// A pathGroup is the pages whose paths have one shape.
type pathGroup struct {
	pattern string
	// flat means that the shape has no name in it, so says nothing of the template.
	flat    bool
	records []*Record
}

// A branch is the pages below one pattern, each with the rest of its path.
type branch struct {
	prefix string
	named  bool
	depth  int
	pages  []pathOf
}

type pathOf struct {
	record *Record
	rest   string
}

// groupByPath returns groups in an order that depends only on their patterns.
func groupByPath(scope Scope, records []*Record) []*pathGroup {
	top := branch{prefix: decoded(scope.dir), pages: make([]pathOf, len(records))}
	for i, r := range records {
		rest := strings.TrimPrefix(Stem(r.URL)+"/", scope.dir)
		top.pages[i] = pathOf{r, strings.Trim(rest, "/")}
	}
	groups := map[string]*pathGroup{}
	top.divide(groups, scope.root.EscapedPath())
	return slices.SortedFunc(maps.Values(groups), func(a, b *pathGroup) int { return strings.Compare(a.pattern, b.pattern) })
}

// divide adds the groups of a branch. home is the given page's path, whose folders keep their names.
func (b branch) divide(groups map[string]*pathGroup, home string) {
	if b.depth == maxFolders {
		for _, p := range b.pages {
			b.addLeaf(groups, p.record, "", false)
		}
		return
	}
	folders, leaves := map[string]int{}, map[string]int{}
	for _, p := range b.pages {
		if name, _, deeper := strings.Cut(p.rest, "/"); deeper {
			folders[name]++
		} else if strings.HasSuffix(b.prefix, "*/") && len(leaves) <= maxSubsections {
			leaves[name]++
		}
	}
	isData := b.dataNames(folders, home)
	below := map[string]*branch{}
	for _, p := range b.pages {
		name, rest, deeper := strings.Cut(p.rest, "/")
		if !deeper {
			// A name that recurs under many parents, as in /products/*/reviews, is a template's.
			b.addLeaf(groups, p.record, name, name == "" || len(leaves) <= maxSubsections/2 && leaves[name] >= 3 && !isNumber(name))
			continue
		}
		if isData(name) {
			name = "*"
		}
		if below[name] == nil {
			saysNothing := name == "*" || name == "" || isLanguage(name) || isVersion(name)
			below[name] = &branch{prefix: b.prefix + decoded(name) + "/", named: b.named || !saysNothing, depth: b.depth + 1}
		}
		below[name].pages = append(below[name].pages, pathOf{p.record, rest})
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		below[name].divide(groups, home)
	}
}

func (b branch) addLeaf(groups map[string]*pathGroup, r *Record, name string, keepsName bool) {
	pattern := b.prefix + "*"
	if keepsName {
		pattern = b.prefix + decoded(name)
	}
	hasQuery := strings.Contains(r.URL, "?")
	if hasQuery {
		pattern += "?*"
	}
	if groups[pattern] == nil {
		groups[pattern] = &pathGroup{pattern: pattern, flat: !b.named && (!keepsName || hasQuery)}
	}
	groups[pattern].records = append(groups[pattern].records, r)
}

// dataNames returns the test for the folders whose names are ids, dates or slugs.
func (b branch) dataNames(folders map[string]int, home string) func(name string) bool {
	tiny := 0
	for _, pages := range folders {
		if pages <= 2 {
			tiny++
		}
	}
	return func(name string) bool {
		switch {
		case name == "" || name == "page":
			return false
		case isLanguage(name) || isVersion(name):
			return len(folders) > maxSubsections && !strings.Contains(home, "/"+name+"/")
		case isNumber(name):
			return true
		case b.named:
			return len(folders) > maxSubsections || tiny >= 3 && folders[name] <= 2
		}
		return len(folders) > maxSections && folders[name]*20 < len(b.pages)
	}
}

// isNumber holds for numbers, dates and hexadecimal ids.
func isNumber(name string) bool {
	return strings.Trim(name, "0123456789-_") == "" || len(name) >= 8 && hasDigit(name) && strings.Trim(name, "0123456789abcdef-") == ""
}

// assignGroups gives every page its pattern, telling flat ones apart by their markup.
// A redirect that leads to no page of the site is grouped as the page that it should be.
func assignGroups(scope Scope, records []*Record) {
	pages := slices.DeleteFunc(slices.Clone(records), func(r *Record) bool {
		leadsToPage := r.Next != nil && r.End().State != Login && r.End().State != Gone && r.End().State != SoftMissing && !NamesLogin(r.End().URL)
		return !r.IsPage() && (leadsToPage || namesFile(r.URL) || r.State == File || r.guessed)
	})
	for _, g := range groupByPath(scope, pages) {
		for _, r := range g.records {
			r.Group = g.pattern
		}
		if g.flat {
			g.divideByMarkup(secret.InQueries(scope.root.String()))
		}
	}
	for _, r := range records {
		if r.Group == "" {
			r.Group = r.End().Group
		}
	}
}

func (g *pathGroup) divideByMarkup(secrets *secret.Query) {
	read := slices.DeleteFunc(slices.Clone(g.records), func(r *Record) bool { return r.State != Read })
	slices.SortFunc(read, func(a, b *Record) int { return strings.Compare(a.URL, b.URL) })
	clusters := clustersOf(read, sameTemplate)
	if shared := slices.DeleteFunc(slices.Clone(clusters), func(c []*Record) bool { return len(c) < 3 }); len(shared) > maxSubsections {
		clusters = clustersOf(read, sameFrame)
	}
	if len(clusters) == 1 && len(read) > 1 {
		return // the pages that were not read are taken to be like the rest
	}
	for _, cluster := range clusters {
		address := cluster[0].URL
		if secrets != nil { // a pattern is copied into plans and comments
			address = secrets.Remove(address)
		}
		at, query := splitAddress(address)
		name := strings.TrimSuffix(decoded(at)+"?"+query, "?")
		if len(cluster) > 1 {
			name = g.pattern + " (like " + name + ")"
		}
		for _, r := range cluster {
			r.Group = name
		}
	}
}

// clustersOf puts each page with the first page of the cluster that it is most like.
func clustersOf(pages []*Record, leastLikeness float64) (clusters [][]*Record) {
	for _, r := range pages {
		best, likeness := -1, 0.0
		for i, c := range clusters {
			if similarity := r.template.Similarity(*c[0].template); similarity > likeness || best < 0 {
				best, likeness = i, similarity
			}
		}
		if likeness < leastLikeness && len(clusters) < maxTemplates {
			best, clusters = len(clusters), append(clusters, nil)
		}
		clusters[best] = append(clusters[best], r)
	}
	return clusters
}
