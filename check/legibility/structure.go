package legibility

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

var outline = criterion{
	id: "S2", title: "Heading outline", scope: check.EachPage,
	signals: "Exactly one h1, which is not empty; an h2; headings that never skip a level on the way down; ids on at least half of the h2 and h3, or on the sections that they open.",
	why:     "An agent maps a page by its headings, and cites a part by its id.",
	fix:     "Use one h1, then h2 and h3 in order, each with an id.",
	assess:  assessOutline,
}

// maxListed bounds the evidence of one signal. Its value gives the full count.
const maxListed = 3

// headings is what one pass over a page's headings finds.
type headings struct {
	byLevel        [7]int
	total, skips   int
	withID         int // of h2 and h3
	firstH1        page.Heading
	firstWithoutID page.Heading
	h1s, skipping  []check.Evidence
}

func surveyHeadings(p *page.Page) (s headings) {
	previous := 0
	for h := range p.Headings() {
		s.total++
		s.byLevel[h.Level]++
		switch {
		case h.Level == 1 && len(s.h1s) < maxListed:
			s.firstH1, s.h1s = cmp.Or(s.firstH1, h), append(s.h1s, headingAt(p, h, ""))
		case h.Level != 2 && h.Level != 3:
		case strings.TrimSpace(h.Anchor) != "" && !strings.HasPrefix(h.Anchor, sitedata.Todo):
			s.withID++
		case s.firstWithoutID.Text == "":
			s.firstWithoutID = h
		}
		if previous > 0 && h.Level > previous+1 {
			if s.skips++; s.skips <= maxListed {
				s.skipping = append(s.skipping, headingAt(p, h, " straight after an h"+strconv.Itoa(previous)))
			}
		}
		previous = h.Level
	}
	return s
}

func headingAt(p *page.Page, h page.Heading, remark string) check.Evidence {
	note := "an h"
	if !h.Visible {
		note = "a hidden h"
	}
	return check.Evidence{URL: p.URL(), Line: h.Line, Excerpt: h.Text, Note: note + strconv.Itoa(h.Level) + remark}
}

func assessOutline(ctx context.Context, site *check.Site, a *assessment) {
	p := site.Page(ctx)
	s := surveyHeadings(p)
	h1, h1Fix := observed(false, "there is no h1", s.h1s...), "Give the page one h1 that says what it is about."
	switch {
	case s.byLevel[1] > 1:
		h1.value, h1Fix = "there are "+strconv.Itoa(s.byLevel[1])+" h1", "Keep one h1, and make the others h2."
	case s.firstH1.Text != "":
		h1.met, h1.value = true, "the one h1 is "+safetext.Quote(s.firstH1.Text)
	case s.byLevel[1] == 1:
		h1.value = "the h1 is empty"
	}
	const sectionFix = "Start each section with an h2."
	h2 := observed(false, "there is no h2")
	if n := s.byLevel[2]; n > 0 {
		h2 = observed(true, "there "+prose.Plural(n, "is ", "are ")+strconv.Itoa(n)+" h2")
	}
	order, orderFix := observed(true, "no heading skips a level"), "Go down one level at a time, and leave the size of the type to CSS."
	if s.total == 0 {
		order, orderFix = observed(false, "there are no headings"), sectionFix
	} else if s.skips > 0 {
		order = observed(false, prose.Count(s.skips, "heading")+prose.Plural(s.skips, " skips", " skip")+" a level", s.skipping...)
	}
	ids := observed(false, "there is no h2 or h3 to give an id")
	if sections := s.byLevel[2] + s.byLevel[3]; sections > 0 {
		ids = observed(2*s.withID >= sections, fmt.Sprintf("%d of the %d h2 and h3 %s an id", s.withID, sections, prose.Plural(s.withID, "has", "have")))
		if !ids.met {
			ids.value, ids.evidence = ids.value+shortfall(s.withID, (sections+1)/2), []check.Evidence{headingAt(p, s.firstWithoutID, " without an id")}
		}
	}
	a.score("one-h1", "exactly one h1, not empty", h1, h1Fix)
	a.score("h2", "an h2", h2, sectionFix)
	a.score("no-skipped-level", "no heading skips a level", order, orderFix)
	a.score("ids", "ids on half of the h2 and h3", ids, "Give each h2 and h3 a lasting id, so that it can be linked to.")
	a.note("descriptive", "the headings describe their sections", NotCheckable, "it takes a reader to tell")
	if !h1.met && s.byLevel[1] <= 1 {
		a.suggest(snippet.Markup("<h1>%s</h1>", pageName(p)))
	}
	if !h2.met || !ids.met {
		level := strconv.Itoa(cmp.Or(s.firstWithoutID.Level, 2))
		if !h2.met {
			level = "2"
		}
		a.suggest(snippet.Markup(`<h%s id="TODO: a lasting name">%s</h%s>`, level, cmp.Or(s.firstWithoutID.Text, "TODO: the name of a section"), level))
	}
}

var landmarks = criterion{
	id: "S3", title: "Semantic landmarks",
	signals: "A main; all of main, nav, header and footer; semantic elements are at least a tenth of themselves and the div and span; " +
		"a nav, and where there are several, a label on each. An ARIA landmark role counts as its element.",
	why:    "Landmarks let an agent tell the content from the menus around it.",
	fix:    "Build the page from header, nav, main and footer, and use section and article in place of div where they fit.",
	assess: assessLandmarks,
}

func countSemantic(p *page.Page) (n int) {
	for _, tag := range [...]string{"main", "nav", "header", "footer", "section", "article", "aside"} {
		n += p.CountByRole(tag)
	}
	return n
}

func assessLandmarks(ctx context.Context, site *check.Site, a *assessment) {
	p := site.Page(ctx)
	var absent []string
	for _, tag := range [...]string{"main", "nav", "header", "footer"} {
		if p.CountByRole(tag) == 0 {
			absent = append(absent, tag)
		}
	}
	all, allFix := observed(true, "main, nav, header and footer are all there"), ""
	if len(absent) > 0 {
		all, allFix = observed(false, "there is no "+anyOf(absent)+" element"), "Add the missing "+prose.Plural(len(absent), "landmark", "landmarks")+": "+prose.List(absent)+"."
	}
	main, nav, navFix := all, all, allFix
	if n := p.CountByRole("main"); n > 0 {
		main = observed(true, "there "+prose.Plural(n, "is ", "are ")+prose.Count(n, "main element"))
	}
	if navs, labelled := p.CountByRole("nav"), p.LabelledNavs(); navs == 1 {
		nav = observed(true, "there is one nav")
	} else if navs > 1 {
		nav = observed(labelled >= navs, fmt.Sprintf("%d of the %d nav %s a label", labelled, navs, prose.Plural(labelled, "has", "have")))
		navFix = "Give every nav an aria-label of its own."
	}
	semantic, plain := countSemantic(p), p.CountByRole("div")+p.CountByRole("span")
	// Rounded down, so that a ratio that falls short never shows as 0.100.
	thousandths := 1000 * semantic / max(semantic+plain, 1)
	ratio := observed(thousandths >= 100, fmt.Sprintf("the semantic ratio is %d.%03d, from %s and %d div and span",
		thousandths/1000, thousandths%1000, prose.Count(semantic, "semantic element"), plain))
	a.score("main", "a main", main, allFix)
	a.score("all-landmarks", "main, nav, header and footer", all, allFix)
	a.score("semantic-ratio", "a semantic ratio of 0.1", ratio,
		"Bring the ratio up to 0.1: use section, article and aside in place of div where they fit, and drop needless wrappers.")
	a.score("labelled-navs", "a nav, and a label on each of several", nav, navFix)
	for _, part := range [...]struct{ tag, example string }{
		{"header", "<header>TODO: your name and logo</header>"},
		{"nav", `<nav aria-label="TODO: what this menu is for">TODO: your menu</nav>`},
		{"main", "<main>TODO: the content of this page</main>"},
		{"footer", "<footer>TODO: your contact details</footer>"},
	} {
		if p.CountByRole(part.tag) == 0 || part.tag == "nav" && !nav.met {
			a.suggest(part.example)
		}
	}
}
