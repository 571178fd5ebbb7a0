package page

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// CountByRole is [Page.Count], but an element with an ARIA landmark role counts as
// the element that has this role by nature: <div role="navigation"> is a nav, and
// no div. A <header>, <nav>, <main> or <footer> always counts as itself too.
func (p *Page) CountByRole(tag string) int {
	if k := p.kinds[htmlscan.Lower(tag)]; k != nil {
		return k.count + k.byRole
	}
	return 0
}

// LabelledNavs returns how many <nav> elements, or others with its role, have an
// aria-label, or an aria-labelledby that names an id on the page.
func (p *Page) LabelledNavs() int { return p.labelledNavs }

// Main returns where the main content starts and ends in [Page.Text]. That is the
// first <main>, or element with its role, that has text. Failing that it runs from
// the first visible <h1> to the end, and without one it is the whole text.
func (p *Page) Main() (start, end int) {
	if p.main.end > 0 {
		return int(p.main.start), int(p.main.end)
	}
	for h := range p.Headings() {
		if h.Level == 1 && h.Visible {
			return h.Offset, len(p.text)
		}
	}
	return 0, len(p.text)
}

// landmarkOf returns the element that has a role by nature, or 0. Roles after the
// first are only fallbacks.
func landmarkOf(roles string) atom.Atom {
	role, _, _ := strings.Cut(keyword(roles), " ")
	switch role {
	case "banner":
		return atom.Header
	case "navigation":
		return atom.Nav
	case "main":
		return atom.Main
	case "contentinfo":
		return atom.Footer
	case "complementary":
		return atom.Aside
	case "region":
		return atom.Section
	}
	return 0
}

// collectLandmark records what an element is by its tag or its role, and returns
// the element that it counts as, and what that means for its content.
func (r *reader) collectLandmark(k *kind, role string) (countsAs atom.Atom, f flags) {
	countsAs = k.atom
	if role != "" {
		if landmark := landmarkOf(role); landmark != 0 && landmark != k.atom {
			countsAs = landmark
			r.kindOf(landmark.String()).byRole++
			if k.atom != atom.Header && k.atom != atom.Nav && k.atom != atom.Main && k.atom != atom.Footer {
				k.byRole--
			}
		}
	}
	if k.atom == atom.Main || countsAs == atom.Main {
		f = inMain
	}
	if k.atom != atom.Nav && countsAs != atom.Nav {
		return countsAs, f
	}
	if hasText(r.scan.Attr("aria-label")) {
		r.page.labelledNavs++
	} else if ids := r.scan.Attr("aria-labelledby"); ids != "" {
		add(r.page, &r.navs, ids, navLimit)
	}
	return countsAs, f
}
