package instant

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

// A summary is the title or the description, with the lengths allowed to it.
type summary struct {
	name, text  string
	line        int
	least, most int
	// markup holds the text, and standIn names the meta tag that may have one to copy.
	markup, standIn string
}

func judgeTitle(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	title, _ := home.Title()
	description, _ := home.Meta("description")
	r := verdict(pass, "")
	var findings, examples []string
	for _, s := range []summary{
		{"title", title.Value, title.Line, 10, 70, "<title>%s</title>", "og:title"},
		{"meta description", description.Content, description.Line, 50, 170, `<meta name="description" content="%s">`, "og:description"},
	} {
		status, finding := s.judge()
		findings = append(findings, finding)
		if s.line > 0 {
			r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: s.line, Excerpt: s.text, Note: "the " + s.name})
		}
		if status != pass {
			examples = append(examples, snippet.Markup(s.markup, s.mended(home)))
			if status == fail {
				r.Evidence = append(r.Evidence, nearMeta(home, s.standIn, "the "+s.name)...)
			}
			if r.Status != fail {
				r.Status = status
			}
		}
	}
	r.Message, r.Example = "The "+findings[0]+"; the "+findings[1]+".", strings.Join(examples, "\n")
	return r
}

// mended returns a text of the right length in the page's own words, or else a TODO.
func (s summary) mended(p *page.Page) string {
	other := s
	meta, _ := p.Meta(s.standIn)
	other.text = meta.Content
	if status, _ := other.judge(); status == pass {
		return other.text
	}
	return cmp.Or(s.shortened(), other.shortened(), fmt.Sprintf("%swhat the page is about, in %d to %d characters", sitedata.Todo, s.least, s.most))
}

// shortened returns an overlong text up to the last sentence or part that fits,
// or "" if there is none.
func (s summary) shortened() string {
	fitting := safetext.Excerpt(s.text, s.most)
	if utf8.RuneCountInString(fitting) <= s.most {
		return ""
	}
	end := 0
	for _, mark := range [...]struct{ kept, dropped string }{{".", " "}, {"!", " "}, {"?", " "}, {"。", ""}, {"", " | "}, {"", " - "}, {"", " – "}} {
		if i := strings.LastIndex(fitting, mark.kept+mark.dropped); i > 0 {
			end = max(end, i+len(mark.kept))
		}
	}
	if utf8.RuneCountInString(fitting[:end]) < s.least {
		return ""
	}
	return fitting[:end]
}

func (s summary) judge() (check.Status, string) {
	const farTooLong = 10_000 // spares normalising megabytes
	text := safetext.Excerpt(s.text, farTooLong)
	length := utf8.RuneCountInString(norm.NFC.String(text))
	switch {
	case length == 0:
		return fail, s.name + " is missing or blank"
	case !sitedata.IsGiven(text):
		return fail, s.name + " is still to be filled in"
	case length > farTooLong/2:
		return warn, fmt.Sprintf("%s has thousands of characters, more than %d", s.name, s.most)
	case length < s.least:
		return warn, fmt.Sprintf("%s has %s, fewer than %d", s.name, prose.Count(length, "character"), s.least)
	case length > s.most:
		return warn, fmt.Sprintf("%s has %d characters, more than %d", s.name, length, s.most)
	}
	return pass, fmt.Sprintf("%s has %d characters", s.name, length)
}
