package instant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/format/robotstag"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

func judgeContent(ctx context.Context, site *check.Site) check.Result {
	const enough, some = 150, 50
	home := site.Page(ctx)
	words := prose.Count(home.Words(), "word")
	heading, found := mainHeading(home)
	r := verdict(pass, "Without JavaScript the page shows "+words+" and an h1.", heading...)
	switch {
	case home.Words() >= enough && found:
	case home.Words() >= enough:
		r.Status, r.Message = warn, "Without JavaScript the page shows "+words+", but no h1 with text."
		r.Fix = "Add one visible h1 that says what the site offers."
		r.Example = snippet.Markup("<h1>%s: what you offer, in a few words</h1>", sitedata.Name(ctx, site))
	default:
		if r.Status = warn; home.Words() < some {
			r.Status = fail
		}
		r.Message = "Without JavaScript the page shows only " + words + "; 150 and an h1 are needed."
		if home.Words() == 0 {
			r.Message = "Without JavaScript the page shows no text; 150 words and an h1 are needed."
		}
		if text := home.Text(); text != "" {
			r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: home.LineAt(0), Excerpt: text, Note: "the visible text"})
		}
		if home.Words() >= some {
			r.Fix = "Say more in the HTML as served: what you offer, for whom, where and at what price. If scripts add that text, render it on the server."
		}
	}
	if outside := home.Words() - home.NoscriptWords(); r.Status != fail && outside < some {
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Note: "counted, but all except " + prose.Count(outside, "word") + " are in noscript, which many readers drop"})
	}
	return r
}

// mainHeading points at the first usable h1, or else at those that are not.
func mainHeading(p *page.Page) (evidence []check.Evidence, found bool) {
	for h := range p.Headings() {
		e := check.Evidence{URL: p.URL(), Line: h.Line, Excerpt: h.Text, Note: "the h1"}
		switch {
		case h.Level != 1:
			continue
		case !h.Visible:
			e.Note = "this h1 is hidden"
		case strings.TrimSpace(h.Text) == "":
			e.Note = "this h1 has no text or image alt"
		default:
			return []check.Evidence{e}, true
		}
		if len(evidence) < maxListed {
			evidence = append(evidence, e)
		}
	}
	return evidence, false
}

func judgeNoindex(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	r := verdict(pass, "No meta tag or header keeps the homepage out of search indexes.")
	var places, examples []string
	note := func(rules []robotstag.Rule, at check.Evidence, place, example string) {
		for _, rule := range rules {
			switch {
			case !addressesSearch(rule.Bot):
				continue
			case rule.Name == "noindex" || rule.Name == "none":
				at.Note = "noindex for " + cmp.Or(rule.Bot, "all bots")
				if found := place + " says " + at.Note; !slices.Contains(places, found) {
					places = append(places, found)
				}
				if !slices.Contains(examples, example) {
					examples = append(examples, example)
				}
			case rule.Name == "unavailable_after":
				if after, ok := date.Parse(rule.Value); !ok || after.After(site.Now()) {
					continue
				}
				at.Note = "this date has passed, so Google treats the page as noindex; the rule does not count it"
			default:
				continue
			}
			if len(r.Evidence) < maxListed {
				r.Evidence = append(r.Evidence, at)
			}
		}
	}
	for _, line := range site.Header(ctx).Values("X-Robots-Tag") {
		note(robotstag.Header(line), check.Evidence{URL: home.URL(), Header: "X-Robots-Tag", Excerpt: line}, "the X-Robots-Tag header",
			"# In place of that header, which the server or the CDN sets:\nX-Robots-Tag: all")
	}
	for meta := range home.Metas() {
		if meta.Name == "robots" || meta.Name != "" && addressesSearch(meta.Name) {
			note(robotstag.Meta(meta.Name, meta.Content), check.Evidence{URL: home.URL(), Line: meta.Line, Excerpt: meta.Content}, "a meta tag",
				"<!-- In place of that tag: -->\n<meta name=\"robots\" content=\"index, follow\">")
		}
	}
	if len(places) > 0 {
		r.Status, r.Message = fail, "The homepage asks not to be indexed: "+prose.List(places)+"."
		r.Example = strings.Join(examples, "\n")
	}
	return r
}

func addressesSearch(bot string) bool {
	return bot == "" || slices.ContainsFunc(searchBots, func(token string) bool { return strings.EqualFold(token, bot) })
}

func judgeCanonical(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	var r check.Result
	severity := map[check.Status]int{pass: 1, warn: 2, fail: 3}
	weigh := func(written, ref string, at check.Evidence) {
		status, message := pass, ""
		switch u, err := home.Resolve(ref); {
		case strings.TrimSpace(written) == "":
			status, message = warn, "The canonical link is empty."
		case err != nil || ref == "" || !weburl.IsWeb(u):
			status, message = warn, "The canonical "+safetext.Quote(written)+" is not an http(s) URL."
		case !site.SameHost(ctx, u):
			status, message = fail, "The canonical URL is on another host, "+safetext.Excerpt(u.Host, 100)+", which gets the credit for this page."
		default:
			message = "The canonical URL is " + safetext.Excerpt(u.String(), 200) + ", on the same host."
		}
		worse := severity[status] > severity[r.Status]
		if worse {
			r.Status, r.Message = status, message
		}
		if at.URL, at.Excerpt = home.URL(), written; worse || len(r.Evidence) < maxListed {
			r.Evidence = append(r.Evidence, at)
		}
	}
	for link := range home.Relations() {
		if link.Has("canonical") {
			weigh(link.Href, link.Href, check.Evidence{Line: link.Line})
		}
	}
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if link.Has("canonical") {
			weigh(link.Ref, link.URL, check.Evidence{Header: "Link"})
		}
	}
	switch r.Status {
	case pass:
		return r
	case "":
		r = verdict(warn, "The homepage has no canonical link.")
	case warn:
		r.Fix = "Replace it with one canonical link that holds the page's own full address."
	case fail:
		r.Fix = "Point the canonical link at this host. If this is a preview of the other host, audit it as that origin (--base-url)."
	}
	address, _, _ := strings.Cut(site.Homepage(ctx).URL, "?")
	r.Example = snippet.Markup(`<link rel="canonical" href="%s">`, address)
	return r
}

// A summary is the title or the description, with the lengths allowed to it.
type summary struct {
	name, text  string
	line        int
	least, most int
	// markup holds the text, and sample follows the site's name to make one.
	markup, sample string
}

func judgeTitle(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	title, _ := home.Title()
	description, _ := home.Meta("description")
	r := verdict(pass, "")
	var findings, examples []string
	for _, s := range []summary{
		{"title", title.Value, title.Line, 10, 70, "<title>%s</title>", ": what you offer"},
		{"meta description", description.Content, description.Line, 50, 170, `<meta name="description" content="%s">`, ": what you offer, for whom and where, in one or two plain sentences."},
	} {
		status, finding := s.judge()
		findings = append(findings, finding)
		if s.line > 0 {
			r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: s.line, Excerpt: s.text, Note: "the " + s.name})
		}
		if status != pass {
			examples = append(examples, snippet.Markup(s.markup, cmp.Or(s.shortened(), safetext.Clip(sitedata.Name(ctx, site), 50)+s.sample)))
			if r.Status != fail {
				r.Status = status
			}
		}
	}
	if og, _ := home.Meta("og:description"); strings.TrimSpace(description.Content) == "" && strings.TrimSpace(og.Content) != "" {
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: og.Line, Excerpt: og.Content, Note: "og:description does not stand in for it, but could be copied"})
	}
	r.Message, r.Example = "The "+findings[0]+"; the "+findings[1]+".", strings.Join(examples, "\n")
	return r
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
	case length > farTooLong/2:
		return warn, fmt.Sprintf("%s has thousands of characters, more than %d", s.name, s.most)
	case length < s.least:
		return warn, fmt.Sprintf("%s has %s, fewer than %d", s.name, prose.Count(length, "character"), s.least)
	case length > s.most:
		return warn, fmt.Sprintf("%s has %d characters, more than %d", s.name, length, s.most)
	}
	return pass, fmt.Sprintf("%s has %d characters", s.name, length)
}
