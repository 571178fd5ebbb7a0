package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/publish/internal/ledger"
	"github.com/readiness/readiness/publish/internal/twin"
)

// choose returns the pages to publish in the order of their URLs, and lists the rest in the view.
func (g *generation) choose(ctx context.Context, view *View, survey *visit.Survey) ([]*draft, error) {
	before := map[string]ledger.Page{}
	for _, p := range g.files.pagesBefore() {
		before[p.URL] = p
	}
	records := slices.SortedFunc(slices.Values(survey.Records), func(a, b *visit.Record) int { return strings.Compare(a.URL, b.URL) })
	var drafts []*draft
	var failed []Omission
	var carried []string
	byPath := map[string]*draft{}
	for _, r := range records {
		d, omitted := g.judge(survey, r)
		if omitted.Reason == Unread && r.State != visit.Unread {
			failed = append(failed, omitted)
		}
		if known, ok := before[r.URL]; ok && omitted.Reason == Unread {
			if d = g.carryOver(ctx, known); d != nil {
				carried = append(carried, r.URL)
			}
		}
		switch {
		case d != nil && byPath[d.path] != nil:
			view.LeftOut = append(view.LeftOut, Omission{r.URL, Duplicate, "its Markdown would be that of " + byPath[d.path].URL})
		case d != nil:
			d.group, byPath[d.path] = r.Group, d
			drafts = append(drafts, d)
		case omitted.Reason != "":
			view.LeftOut = append(view.LeftOut, omitted)
		}
	}
	// One broken page must not stop a site from publishing, but an outage must.
	switch read := len(g.drafts); {
	case len(failed) > 0 && (survey.Stopped || len(failed) >= read || len(failed) > max(2, read/10)):
		return nil, fmt.Errorf("%w: %s failed, such as %s, which %s", ErrUnread, prose.Count(len(failed), "page"), failed[0].URL, failed[0].Detail)
	case survey.Stopped:
		return nil, fmt.Errorf("%w to its end within the time limit", ErrUnread)
	case len(drafts) == 0:
		return nil, fmt.Errorf("%w: no page may be published (%s)", ErrUnread, view.LeftOutSummary())
	}
	if len(carried) > 0 {
		view.Notes = append(view.Notes, fmt.Sprintf("%s could not be read, and %s as before: %s.",
			prose.Count(len(carried), "page"), prose.Plural(len(carried), "stays", "stay"), prose.List(carried)))
	}
	if survey.Partial || survey.Unlisted {
		view.Notes = append(view.Notes, "A sitemap could not be read whole, or a limit was reached, so there may be more pages than were found.")
	}
	return drafts, nil
}

// judge returns a page's draft, or why it has none. Both are zero for what is no page.
func (g *generation) judge(survey *visit.Survey, r *visit.Record) (*draft, Omission) {
	omit := func(reason Reason, detail string) (*draft, Omission) { return nil, Omission{r.URL, reason, detail} }
	switch {
	case r.State == visit.Redirect && r.Group != "" && visit.Stem(r.URL) != visit.Stem(r.Location):
		return omit(Redirect, r.Location)
	case !r.IsPage():
		return nil, Omission{}
	case r.State == visit.Closed || g.isClosed(r.URL):
		return omit(Closed, "")
	case r.State == visit.Gone || r.State == visit.SoftMissing:
		return omit(ErrorPage, r.Problem)
	case r.State == visit.Login:
		return omit(Login, r.Problem)
	case r.State == visit.Failed && r.Status/100 == 4 && !visit.IsBusy(r.Status) && !strings.Contains(r.Problem, "challenge"):
		return omit(ErrorPage, r.Problem)
	case r.State != visit.Read || g.drafts[r] == nil:
		return omit(Unread, cmp.Or(r.Problem, "is past the limit on pages, or part of an endless series"))
	case r.Noindex:
		return omit(Noindex, "")
	case g.isCanonicalElsewhere(survey, r):
		return omit(Canonical, r.Canonical)
	case isFilteredCopy(survey, r):
		return omit(Duplicate, "a filtered or sorted form of another page")
	}
	d := g.drafts[r]
	if d.omitted.Reason != "" {
		return nil, d.omitted
	}
	d.Updated = cmp.Or(d.modified, past(r.LastMod, g.site.Now), d.lastModified, d.published)
	return d, Omission{}
}

// isClosed reports whether robots.txt closes a page to all the AI search bots, or to a
// search bot that would then find its text in our files.
func (g *generation) isClosed(address string) bool {
	rules, u := g.site.Robots.Rules, weburl.ParseFull(address)
	if rules == nil || u == nil {
		return false
	}
	open := false
	for _, token := range aibot.SearchEngines() {
		allowed := rules.Allowed(token, u.RequestURI())
		if !allowed && rules.Allowed(token, weburl.Path(g.scope.String())+llmsFullPath) {
			return true
		}
		open = open || allowed && isAISearch(token)
	}
	return !open
}

// isAISearch leaves out the two bots that build ordinary search indexes too.
func isAISearch(token string) bool { return token != "Googlebot" && token != "Bingbot" }

func (g *generation) isCanonicalElsewhere(survey *visit.Survey, r *visit.Record) bool {
	canonical, own := weburl.ParseFull(r.Canonical), weburl.ParseFull(r.URL)
	switch {
	case canonical == nil || own == nil:
		return false
	case !weburl.Same(canonical, own) && weburl.Origin(canonical) != g.site.Alias:
		return true
	}
	if named := survey.Find(g.rebased(canonical)); named != nil && named.End() == r {
		return false
	}
	return visit.Stem(r.Canonical) != visit.Stem(r.URL) || canonical.RawQuery != own.RawQuery
}

func isFilteredCopy(survey *visit.Survey, r *visit.Record) bool {
	plain, _, _ := strings.Cut(r.URL, "?")
	original := survey.Find(plain)
	return visit.IsFacet(r.URL) && original != nil && original.Facts != nil && original.Title == r.Title
}

// carryOver returns a page as it was last published, or nil if its Markdown is lost.
func (g *generation) carryOver(ctx context.Context, p ledger.Page) *draft {
	path, named := g.pathOf(p.URL)
	if !named {
		return nil
	}
	content, generated := g.files.generatedBefore(ctx, path)
	if !generated {
		var found bool
		if content, found, _ = g.files.find(ctx, path); !found {
			return nil
		}
	}
	return &draft{path: path, statement: statement{kind: p.Type, crumbs: []string{g.origin() + p.Parent}}, Page: Page{
		URL: p.URL, MarkdownURL: g.scope.String() + twin.Escape(path), Markdown: content, own: !generated,
		Title: p.Title, Description: p.Description, Summary: p.Summary, Language: p.Language, Updated: past(p.Updated, g.site.Now),
	}}
}

// LeftOutSummary counts the pages left out by their reasons, as "2 noindex, 1 redirect".
func (v *View) LeftOutSummary() string {
	var reasons []Reason
	counts := map[Reason]int{}
	for _, o := range v.LeftOut {
		if counts[o.Reason]++; counts[o.Reason] == 1 {
			reasons = append(reasons, o.Reason)
		}
	}
	parts := make([]string, len(reasons))
	for i, reason := range reasons {
		parts[i] = fmt.Sprintf("%d %s", counts[reason], reason)
	}
	return strings.Join(parts, ", ")
}
