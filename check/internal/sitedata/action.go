package sitedata

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// An Action is the thing on the homepage that most plainly starts a task.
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
	best, sure := BestLink(Links(ctx, site), keyword.Action, local)
	if sure {
		return Action{true, "a link", LinkEvidence(home, best.Link, "a call to action")}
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
	if best != nil {
		return Action{true, "a link", LinkEvidence(home, best.Link, "counted for its words, but an agent may not be able to start a task with it")}
	}
	return Action{}
}

func isAppStore(p *page.Page, href string) bool {
	// Resolving every link of a page would be slow.
	_, host, _ := strings.Cut(href, "//")
	label, _, _ := strings.Cut(strings.TrimPrefix(host, "www."), ".")
	if !strings.EqualFold(label, "apps") && !strings.EqualFold(label, "play") {
		return false
	}
	u, err := p.Resolve(href)
	if err != nil || !weburl.IsWeb(u) {
		return false
	}
	host = weburl.Key(u.Hostname())
	return host == "apps.apple.com" || host == "play.google.com"
}
