package publish

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/markdown"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/publish/internal/twin"
)

// The lengths, in characters, to which a page's own words are cut.
const (
	maxTitle       = 120
	maxDescription = 200
	maxOpening     = 450
)

// A draft is what one page gives, before it is set among the others.
type draft struct {
	Page
	statement
	// path is that of its Markdown.
	path string
	// tabTitle is its <title>, and opening its first paragraphs.
	tabTitle string
	opening  []string
	group    string
	// omitted is set if the page cannot be published.
	omitted Omission
}

func (g *generation) draft(ctx context.Context, p *visit.Page) *draft {
	d := &draft{Page: Page{URL: p.Reply.URL}}
	omit := func(reason Reason, detail string) *draft {
		return &draft{omitted: Omission{p.Reply.URL, reason, detail}}
	}
	var named bool
	switch d.path, named = g.pathOf(d.URL); {
	case !named:
		return omit(NoFileName, "its address cannot be that of a file")
	case p.Reply.Cut != nil:
		return omit(Unread, visit.Detail(p.Reply.Cut))
	case g.live && isPrivate(p.Reply.Header.Values("Cache-Control")):
		return omit(Private, "")
	}
	content, err := markdown.Extract(ctx, p.HTML)
	if err != nil {
		return omit(Unread, err.Error())
	}
	title, _ := p.HTML.Title()
	description, _ := p.HTML.Meta("description")
	d.Title, d.tabTitle = safetext.Excerpt(content.Title(), maxTitle), safetext.Excerpt(title.Value, maxTitle)
	d.Description = shorten(description.Content, maxDescription)
	for line := range strings.Lines(content.Opening()) {
		d.opening = append(d.opening, safetext.Excerpt(line, 2*maxOpening))
	}
	d.Language, d.statement = languageOf(p.HTML), readStatement(ctx, p, g.site.Now)

	body := content.Markdown()
	d.MarkdownURL, d.Markdown = g.scope.String()+twin.Escape(d.path), document(body, content.Title(), d.URL, g.scope.String())
	switch err := g.preferOwn(ctx, d, declaredTwin(p.HTML, p.Reply.Header.Values("Link"))); {
	case errors.Is(err, errTaken):
		return omit(NoFileName, err.Error())
	case err != nil:
		return omit(Unread, "its own Markdown: "+strings.TrimPrefix(err.Error(), ErrUnread.Error()+": "))
	case body == "" && !d.own:
		return omit(Empty, "")
	}
	d.restless = g.live && !d.own && g.before == nil && g.changesAtOnce(ctx, p, body)
	return d
}

// pathOf returns the file that holds a page's Markdown, and whether one can.
func (g *generation) pathOf(address string) (string, bool) {
	u, base := weburl.ParseFull(address), weburl.ParseFull(g.scope.String())
	if u == nil {
		return "", false
	}
	path, inside := markdownPath(u, base.Path)
	return path, inside && twin.IsFileName(path) && !strings.Contains(strings.ToUpper(u.EscapedPath()), "%2F")
}

// markdownPath returns the path of a page's Markdown relative to the site's folder, and
// whether it is in there.
func markdownPath(u *url.URL, folder string) (string, bool) {
	if u.Path+"/" == folder {
		u = &url.URL{Path: folder, RawQuery: u.RawQuery}
	}
	return strings.CutPrefix(twin.Path(u), folder)
}

// preferOwn puts the Markdown that the site has for a page in the place of ours.
func (g *generation) preferOwn(ctx context.Context, d *draft, declared string) error {
	path, inside := strings.CutPrefix(weburl.Path(declared), weburl.Path(g.scope.String()))
	paths := []string{d.path}
	if inside && path != d.path && strings.HasPrefix(declared, g.scope.String()) && twin.Is(path) && twin.IsFileName(path) {
		paths = []string{path, d.path}
	}
	for _, path := range paths {
		content, found, err := g.files.find(ctx, path)
		if err != nil {
			return err
		}
		if found {
			// Without its ledger, a file that is just what we would write is still ours.
			d.own = g.live || path != d.path || content != d.Markdown
			d.path, d.MarkdownURL, d.Markdown = path, g.scope.String()+twin.Escape(path), content
			break
		}
	}
	return nil
}

// declaredTwin returns the address that a page gives for its Markdown, or "".
func declaredTwin(p *page.Page, linkHeader []string) string {
	for link := range p.Relations() {
		if link.Has("alternate") && link.Type == markdownType {
			if u, err := p.Resolve(link.Href); err == nil {
				return u.String()
			}
		}
	}
	for _, link := range linkheader.Parse(linkHeader, p.URL()) {
		if link.Has("alternate") && link.Type == markdownType {
			return link.URL
		}
	}
	return ""
}

// changesAtOnce reports whether a second reading of a page gives other Markdown.
func (g *generation) changesAtOnce(ctx context.Context, p *visit.Page, body string) bool {
	again, err := g.site.Session.Do(ctx, fetch.Query{URL: p.Reply.URL, Page: true, MaxRedirects: -1, Unshared: true})
	if err != nil || again.Body == p.Reply.Body {
		return false
	}
	parsed, err := page.Parse(ctx, again.Body, again.Header.Get("Content-Type"), again.URL)
	if err != nil {
		return false
	}
	content, err := markdown.Extract(ctx, parsed)
	return err == nil && content.Markdown() != body
}

// document returns a page's content as it is published: under a title, with a line that
// leads an agent who lands there to the page and to the rest of the site.
func document(body, title, address, site string) string {
	heading := ""
	if strings.HasPrefix(body, "# ") {
		heading, body, _ = strings.Cut(body, "\n")
	} else if title != "" && !strings.Contains(body, "\n# ") {
		heading = "# " + mdsafe.Text(title)
	}
	pointer := "> [This page](" + mdsafe.Destination(address) + ") · [All pages](" + mdsafe.Destination(site+llmsPath) + ")"
	top := strings.TrimSpace(heading+"\n\n"+pointer) + "\n"
	if body = strings.TrimPrefix(body, "\n"); body == "" {
		return top
	}
	return top + "\n" + body
}

// lead returns the first paragraphs of a page that say enough to describe it.
func (d *draft) lead() (first string) {
	const enough = 40
	for _, paragraph := range d.opening {
		if first += paragraph + " "; len(first) >= enough {
			break
		}
	}
	return shorten(strings.TrimRight(first, ": "), maxDescription)
}

func languageOf(p *page.Page) string {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(p.Lang()), "_", "-"), "-")
	if len(code) != 2 || strings.Trim(code, "abcdefghijklmnopqrstuvwxyz") != "" {
		return ""
	}
	return strings.Clone(code)
}

// shorten returns text on one line, cut to limit characters: after a sentence if that
// keeps a fair part, and otherwise after a word.
func shorten(text string, limit int) string {
	if text = safetext.Excerpt(text, limit+1); utf8.RuneCountInString(text) <= limit {
		return text
	}
	text = strings.TrimSuffix(text, "…")
	end := 0
	for _, stop := range []string{". ", "? ", "! ", "。"} {
		if at := strings.LastIndex(text, stop); at >= 0 {
			end = max(end, at+len(stop))
		}
	}
	if end > len(text)/4 {
		return strings.TrimSpace(text[:end])
	}
	if space := strings.LastIndexByte(text, ' '); space > len(text)/2 {
		text = text[:space]
	}
	return cmp.Or(strings.TrimRight(text, " ,;:"), text) + "…"
}
