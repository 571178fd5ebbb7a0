package instant

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/format/robotstag"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/weburl"
)

func judgeNoindex(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	r := verdict(pass, "No meta tag or header keeps the page out of search indexes.")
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
	switch {
	case len(places) == 0:
	case site.Inner() && !site.Listed():
		r.Status, r.Message = na, "The page asks not to be indexed, which is taken as meant: no sitemap or llms.txt lists it."
	default:
		if site.Inner() {
			r.Fix = "Remove the noindex rule or, if it is meant, take the page out of the sitemap and llms.txt."
		}
		r.Status, r.Message = fail, "The page asks not to be indexed: "+prose.List(places)+"."
		r.Example = strings.Join(examples, "\n")
	}
	return r
}

func addressesSearch(bot string) bool {
	return bot == "" || aibot.IsSearchEngine(bot)
}

func judgeCanonical(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	var r check.Result
	severity := func(s check.Status) int { return slices.Index([]check.Status{pass, warn, fail}, s) }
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
		worse := severity(status) > severity(r.Status)
		if worse {
			r.Status, r.Message = status, message
		}
		if at.URL, at.Excerpt = home.URL(), written; worse || len(r.Evidence) < maxListed {
			r.Evidence = append(r.Evidence, at)
		}
	}
	for link := range home.Relations() {
		if link.Has("canonical") && ctx.Err() == nil {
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
		r = verdict(warn, "The page has no canonical link.", nearMeta(home, "og:url", "a canonical link")...)
	case warn:
		r.Fix = "Replace it with one canonical link that holds the page's own full address."
	case fail:
		r.Fix = "Point the canonical link at this host. If this is a preview of the other host, audit it as that origin (--base-url)."
	}
	address := site.Homepage(ctx).URL
	if strings.Contains(address, "?") { // the query may name the page, or only track a visit
		address = sitedata.Todo + "the page's own full address"
	}
	r.Example = snippet.Markup(`<link rel="canonical" href="%s">`, address)
	return r
}
