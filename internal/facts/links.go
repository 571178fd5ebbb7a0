package facts

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/hostname"
	"github.com/readiness/readiness/internal/keyword"
	"github.com/readiness/readiness/internal/safetext"
	"github.com/readiness/readiness/page"
)

// Topics are the keywords in some text: the English ones, and those of the
// language that the page declares.
type Topics struct{ English, Local keyword.Topic }

// Has reports whether topic is there in English, or, if local is set, at all.
func (t Topics) Has(topic keyword.Topic, local bool) bool {
	return t.English&topic != 0 || local && t.Local&topic != 0
}

// A Link is a link of the homepage that holds a keyword.
type Link struct {
	page.Link
	InText, InPath Topics
}

// Has reports whether the link's text or path has the topic. See Topics.Has.
func (l Link) Has(topic keyword.Topic, local bool) bool {
	return l.InText.Has(topic, local) || l.InPath.Has(topic, local)
}

// LinkEvidence points at a link of page p.
func LinkEvidence(p *page.Page, link page.Link, note string) check.Evidence {
	excerpt := strings.TrimSpace(link.Href)
	if link.Text != "" {
		excerpt = safetext.Excerpt(link.Text, 80) + " → " + safetext.Clip(excerpt, 200)
	}
	return check.Evidence{URL: p.URL(), Line: link.Line, Excerpt: excerpt, Note: note}
}

// Links returns the homepage's links that hold a keyword, in order. The slice is
// shared, so must not be changed.
func Links(ctx context.Context, site *check.Site) []Link { return links(ctx, site) }

var links = shared(func(ctx context.Context, site *check.Site) (found []Link) {
	home := site.Page(ctx)
	matcher := keyword.For(home.Lang())
	match := func(text string) (t Topics) {
		t.English, t.Local = matcher.Match(text)
		return t
	}
	// A relative link also holds the words of the path that it is relative to.
	var inBase, inFolder Topics
	if base, err := home.Resolve(""); err == nil {
		inBase, inFolder = match(base.Path), match(base.Path[:strings.LastIndexByte(base.Path, '/')+1])
	}
	for link := range home.Links() {
		if ctx.Err() != nil {
			return nil
		}
		path := link.Path()
		l := Link{Link: link, InText: match(link.Text), InPath: match(path)}
		switch href := strings.TrimSpace(link.Href); {
		case inBase == (Topics{}), strings.HasPrefix(path, "/"):
		case href == "" || href[0] == '#' || href[0] == '?':
			l.InPath = inBase
		case path != "" && !strings.HasPrefix(path, ".."):
			l.InPath = Topics{l.InPath.English | inFolder.English, l.InPath.Local | inFolder.Local}
		}
		if l.InText != (Topics{}) || l.InPath != (Topics{}) {
			found = append(found, l)
		}
	}
	return found
})

// An Action is the first thing on the homepage that starts a task.
type Action struct {
	Found bool
	// What is "a form", "a link" or "an app store link".
	What     string
	Evidence check.Evidence
}

// MainAction looks for a link that calls to action, or a form with a visible
// field and a submit button. local also accepts the page's own language.
func MainAction(ctx context.Context, site *check.Site, local bool) Action {
	home := site.Page(ctx)
	for _, link := range Links(ctx, site) {
		if link.Has(keyword.Action, local) {
			return Action{true, "a link", LinkEvidence(home, link.Link, "a call to action")}
		}
	}
	for form := range home.Forms() {
		for field := range form.Fields() {
			if field.Visible && form.HasSubmit {
				action, _ := form.Attr("action")
				return Action{true, "a form", check.Evidence{URL: home.URL(), Line: form.Line, Excerpt: action, Note: "a form with a visible field and a submit button"}}
			}
		}
	}
	for link := range home.Links() {
		if isAppStore(home, link.Href) {
			return Action{true, "an app store link", LinkEvidence(home, link, "an app store")}
		}
	}
	return Action{}
}

func isAppStore(p *page.Page, href string) bool {
	_, host, absolute := strings.Cut(href, "//")
	host = strings.TrimPrefix(host, "www.")
	if !absolute || len(host) < 5 || !strings.EqualFold(host[:5], "apps.") && !strings.EqualFold(host[:5], "play.") {
		return false
	}
	u, err := p.Resolve(href)
	if err != nil || !hostname.IsWeb(u) {
		return false
	}
	host = hostname.Key(u.Hostname())
	return host == "apps.apple.com" || host == "play.google.com"
}
