package readiness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsonfit"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
)

// sectionBytes is what the sections about the given page may take as JSON. The rest of
// 1 MiB is left for the report's two URLs, its score and its notes.
const sectionBytes = 880 << 10

// cuts are tried in turn. Ids, titles and statuses are shorter than the last.
var cuts = [...]struct{ entries, characters int }{{100, 4000}, {50, 1000}, {20, 1000}, {10, 500}, {5, 300}, {2, 200}, {1, 100}}

// verdictLists are as long as we make them, not the site, and are never cut.
var verdictLists = []string{"steps", "also", "pillars", "criteria", "signals", "findings", "evaluated"}

// A section is a part of a report that is cut by itself.
type section struct {
	name        string
	size, level int
	// cut returns the size that is left.
	cut func(jsonfit.Limits) int
}

func sectionOf[T any](name string, field *T) *section {
	return &section{name: name, size: jsonfit.Size(*field, sectionBytes), cut: func(l jsonfit.Limits) int {
		*field = jsonfit.Cut(*field, l)
		return jsonfit.Size(*field, sectionBytes)
	}}
}

// fit cuts the largest section again and again until the report is small enough, so
// that a flood in one does not cost the others their evidence.
func (r *Report) fit() {
	if jsonfit.SurelyFits(r, sectionBytes) {
		return
	}
	sections := []*section{
		sectionOf("profile", &r.Profile), sectionOf("plan", &r.Plan), sectionOf("checks", &r.Checks),
		sectionOf("capabilities", &r.Capabilities), sectionOf("legibility", &r.Legibility),
		sectionOf("indexai", &r.IndexAI), sectionOf("visual", &r.Visual), sectionOf("snapshot", &r.Snapshot),
	}
	total := 0
	for _, s := range sections {
		total += s.size
	}
	for total > sectionBytes {
		largest := slices.MaxFunc(sections, func(a, b *section) int { return cmp.Compare(a.size, b.size) })
		if largest.level == len(cuts) {
			break // a caller has thousands of checks
		}
		to := cuts[largest.level]
		left := largest.cut(jsonfit.Limits{Entries: to.entries, Characters: to.characters, Whole: verdictLists})
		total, largest.size, largest.level = total-largest.size+left, left, largest.level+1
	}
	for _, s := range sections {
		if s.level > 0 {
			to := cuts[s.level-1]
			r.Notes = append(r.Notes, fmt.Sprintf("To keep this report within 1 MiB, the section %q was cut to %d %s a list and %d characters a text. No verdict changed.",
				s.name, to.entries, prose.Plural(to.entries, "entry", "entries"), to.characters))
		}
	}
}

// noteOverlong says which addresses of the page every check passed over for their length.
func (r *Report) noteOverlong(ctx context.Context, site *check.Site) {
	var count, first int
	weigh := func(ref string, line int) {
		if weburl.IsOverlong(ref) {
			count, first = count+1, min(cmp.Or(first, line), line)
		}
	}
	home := site.Homepage(ctx).Page
	for link := range home.Links() {
		weigh(link.Href, link.Line)
	}
	for link := range home.Relations() {
		weigh(link.Href, link.Line)
	}
	for node := range site.Graph(ctx).Nodes() {
		for _, property := range [...]string{"url", "sameAs"} {
			for value := range node.Values(property) {
				if text := value.Text(); len(text) > weburl.MaxBytes {
					weigh(text, value.Place().Line)
				}
			}
		}
	}
	if count > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("The page has %d %s %v, which no check followed. The first is on line %d.",
			count, prose.Plural(count, "address", "addresses"), weburl.ErrTooLong, first))
	}
}
