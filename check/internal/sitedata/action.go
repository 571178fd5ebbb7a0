package sitedata

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// An Action is the thing on the homepage that most plainly starts a task.
type Action struct {
	Found bool
	// What is "a form", "a link" or "an app store link".
	What string
	// Hollow says why it starts nothing that the site is for, as in "a search form",
	// or is "".
	Hollow   string
	Evidence check.Evidence
	// Link is the link, if it is one.
	Link page.Link
}

// MainAction returns what ACT-01 passes on: a link that calls to action, or a form with
// a visible field and a submit button. local also accepts the page's own language.
func MainAction(ctx context.Context, site *check.Site, local bool) Action {
	return mainActions[local](ctx, site)
}

var mainActions = map[bool]func(context.Context, *check.Site) Action{
	false: shared(func(ctx context.Context, site *check.Site) Action { return findMainAction(ctx, site, false) }),
	true:  shared(func(ctx context.Context, site *check.Site) Action { return findMainAction(ctx, site, true) }),
}

func findMainAction(ctx context.Context, site *check.Site, local bool) (hollow Action) {
	home := site.Page(ctx)
	best, sure := BestLink(Links(ctx, site), keyword.Action, local)
	if sure {
		return linkAction(home, best.Link, "a call to action")
	}
	for form := range home.Forms() {
		if target, _ := form.Attr("action"); !form.HasSubmit || !HasVisibleField(form) || strings.HasPrefix(target, Todo) || ctx.Err() != nil {
			continue
		}
		action := formAction(home, form)
		if action.Hollow == "" {
			return action
		}
		if !hollow.Found {
			hollow = action
		}
	}
	for link := range home.Links() {
		if isAppStore(home, link.Href) {
			action := linkAction(home, link, "an app store")
			action.What = "an app store link"
			return action
		}
	}
	if best != nil && !hollow.Found {
		hollow = linkAction(home, best.Link, "counted for its words, but an agent may not be able to start a task with it")
		if hollow.Hollow = "a link that holds a keyword by chance"; leadsNowhere(best.Href) {
			hollow.Hollow = "a link that leads nowhere without a script"
		}
	}
	return hollow
}

func linkAction(p *page.Page, link page.Link, note string) Action {
	return Action{Found: true, What: "a link", Evidence: LinkEvidence(p, link, note), Link: link}
}

func formAction(p *page.Page, form page.Form) Action {
	target, _ := form.Attr("action")
	excerpt := strings.TrimSpace(safetext.Excerpt(form.Submit, 80) + " → " + safetext.Clip(target, 200))
	action := Action{Found: true, What: "a form", Hollow: hollowPurpose(form)}
	action.Evidence = check.Evidence{URL: p.URL(), Line: form.Line, Excerpt: strings.Trim(excerpt, "→ "), Note: action.Hollow}
	if action.Hollow == "" {
		action.Evidence.Note = "a form with a submit button"
	}
	return action
}

// HasVisibleField reports whether a form has a field that a visitor would see.
func HasVisibleField(form page.Form) bool {
	for field := range form.Fields() {
		if field.Visible {
			return true
		}
	}
	return false
}

// OtherAction returns a real way to start a task that ACT-01's rule does not count: a
// link in other words or in the page's own language, or a form that is only a button.
func OtherAction(ctx context.Context, site *check.Site) Action {
	home := site.Page(ctx)
	for form := range home.Forms() {
		if form.HasSubmit && formWords(form.Submit)&businessForm != 0 {
			return formAction(home, form)
		}
	}
	if local := MainAction(ctx, site, true); local.Found && local.Hollow == "" {
		return local
	}
	if near, sure := BestLink(Links(ctx, site), keyword.NearAction, false); sure {
		return linkAction(home, near.Link, "a call to action")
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
