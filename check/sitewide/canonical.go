package sitewide

import (
	"context"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/page"
)

func canonicalCheck() check.Check {
	return check.Gather(describe(check.Info{
		ID: "SIT-05", Title: "Different pages stay apart",
		Rule: "Fail: pages with different headlines and text name one canonical. Warn: pages with different text share a title. " +
			"Facets, pagination, translations, versions and noindex pages are left aside. NA: the audit is of one page.",
		Why:    "An index keeps one page for each canonical, and the others drop out of it.",
		Fix:    "Have the template give each page its own address as the canonical.",
		Source: "RFC 6596",
	}), fingerprint, judgeCanonicals)
}

var (
	sharedCanonical = faultKind{status: check.Fail, one: "page names the canonical of a different page", many: "pages name the canonical of a different page"}
	sharedTitle     = faultKind{check.Warn, "page has the title of a different page", "pages share their title with a different page", "Give each page a title that says what it alone is about."}
)

// seed serves only to compare texts within one process, so no report depends on it.
var seed = maphash.MakeSeed()

// A content is what tells a page from another, as hashes. Zero stands for none.
type content struct {
	headline, text, translations uint64
	canonicalLine, titleLine     int32
}

func fingerprint(ctx context.Context, site *check.Site) (content, error) {
	p := site.Homepage(ctx).Page
	start, end := p.Main()
	title, _ := p.Title()
	c := content{text: maphash.String(seed, p.Text()[start:end]), titleLine: int32(title.Line)}
	// An h1 that the given page has too is the site's name.
	if h1 := headline(p).Text; h1 != "" && (!site.Inner() || h1 != headline(site.Given().Homepage(ctx).Page).Text) {
		c.headline = maphash.String(seed, h1)
	}
	for link := range p.Relations() {
		if link.HrefLang != "" {
			c.translations += maphash.String(seed, link.Href)
		} else if c.canonicalLine == 0 && link.Has("canonical") {
			c.canonicalLine = int32(link.Line)
		}
	}
	return c, nil
}

// headline returns the first visible h1 of the main content, or else of the page.
func headline(p *page.Page) (first page.Heading) {
	start, _ := p.Main()
	for h := range p.Headings() {
		if h.Level != 1 || !h.Visible {
			continue
		}
		if h.Offset >= start-1 {
			return h
		}
		if first.Level == 0 {
			first = h
		}
	}
	return first
}

// A member is a page among those that share a canonical or a title.
type member struct {
	url, title, language string
	content
}

func (m member) differsFrom(other member) bool {
	_, rest := visit.Edition(m.url)
	_, otherRest := visit.Edition(other.url)
	isTranslation := m.language != other.language && m.language != "" && other.language != "" || m.translations != 0 && m.translations == other.translations && m.language != other.language
	return m.text != other.text && !isTranslation && (rest != otherRest || visit.Stem(m.url) == visit.Stem(other.url))
}

func (m member) isAboutOtherThan(other member) bool {
	if m.headline != 0 && other.headline != 0 {
		return m.headline != other.headline
	}
	return m.title != other.title || m.headline != other.headline
}

// clusters holds the pages that share something, in the order in which each was first met.
type clusters struct {
	keys    []string
	members map[string][]member
}

func (c *clusters) add(key string, m member) {
	if c.members == nil {
		c.members = map[string][]member{}
	}
	if c.members[key] == nil {
		c.keys = append(c.keys, key)
	}
	c.members[key] = append(c.members[key], m)
}

func judgeCanonicals(_ context.Context, site *check.Site, pages iter.Seq2[check.Record, content]) (check.Result, error) {
	// Two passes, so that nothing is kept of the pages that share nothing.
	named, titled, read := map[string]bool{}, map[string]int{}, 0
	for r := range pages {
		if read++; r.Canonical != "" && r.Canonical != r.URL {
			named[r.Canonical] = true
		} else if r.Title != "" {
			titled[r.Title]++
		}
	}
	var byCanonical, byTitle clusters
	for r, c := range pages {
		m, isOwn := member{r.URL, r.Title, r.Language, c}, r.Canonical == "" || r.Canonical == r.URL
		isVariant := r.Noindex || visit.IsFacet(r.URL) || visit.IsPagination(r.URL)
		switch {
		case isOwn && named[r.URL]:
			byCanonical.add(r.URL, m)
		case !isOwn && !isVariant:
			byCanonical.add(r.Canonical, m)
		}
		if isOwn && titled[r.Title] > 1 && !isVariant {
			edition, _ := visit.Edition(r.URL)
			byTitle.add(edition+"\n"+r.Language+"\n"+r.Title, m)
		}
	}
	var t tally
	for _, canonical := range byCanonical.keys {
		t.addCanonical(canonical, byCanonical.members[canonical])
	}
	for _, key := range byTitle.keys {
		t.addTitle(byTitle.members[key])
	}
	t.missPages(site.Survey())
	return t.result("Of " + prose.Count(read, "page") + " read, no two that differ share a canonical or a title.")
}

func (t *tally) addCanonical(canonical string, members []member) {
	differ := func(a, b member) bool { return a.differsFrom(b) && a.isAboutOtherThan(b) }
	owner := slices.IndexFunc(members, func(m member) bool { return m.url == canonical })
	if owner < 0 && !slices.ContainsFunc(members, func(m member) bool { return differ(m, members[0]) }) {
		return
	}
	message := "The page names " + shortURL(canonical) + " as its canonical, as do pages with other content."
	if owner >= 0 {
		message = "The page names " + shortURL(canonical) + " as its canonical, which has other content."
	}
	for _, m := range members {
		if owner < 0 || differ(m, members[owner]) {
			t.add(sharedCanonical, m.url, message, check.Evidence{URL: m.url, Line: int(m.canonicalLine), Excerpt: canonical})
		}
	}
}

func (t *tally) addTitle(members []member) {
	first := members[0]
	differs := func(m member) bool {
		return m.differsFrom(first) && (m.translations == 0 || m.translations != first.translations)
	}
	if !slices.ContainsFunc(members, differs) {
		return
	}
	message := fmt.Sprintf("%s have the title %s.", prose.Count(len(members), "page"), safetext.Quote(first.title))
	for _, m := range members {
		t.add(sharedTitle, m.url, message, check.Evidence{URL: m.url, Line: int(m.titleLine), Excerpt: m.title})
	}
}
