package protocol

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// maxLeads bounds the pointers of one kind that are followed.
const maxLeads = 3

// A lead is a place where a document may be.
type lead struct {
	url string
	// from is the pointer that promises the document. It is zero for a guess,
	// where finding nothing is no fault.
	from check.Evidence
	// mediaType is what the pointer says that the document is.
	mediaType string
	accept    string
	// maxBytes is, if zero, the size of a card for a URL that the site gave.
	maxBytes int64
	// inline is the document itself, where a catalog holds it.
	inline jsondoc.Value
	// postdatesRecordings means that the first release may not have asked for it. Its
	// absence from a recording then casts no doubt on the verdict that was recorded.
	postdatesRecordings bool
}

func (l lead) guessed() bool { return l.from.URL == "" }

func guesses(paths ...string) []lead {
	leads := make([]lead, len(paths))
	for i, path := range paths {
		leads[i].url = path
	}
	return leads
}

// follow adds a lead, unless the list has its URL or is full.
func follow(leads []lead, l lead) []lead {
	if len(leads) >= maxLeads || l.url != "" && slices.ContainsFunc(leads, func(m lead) bool { return m.url == l.url }) {
		return leads
	}
	return append(leads, l)
}

// orGuess adds the paths that no pointer names. Other checks ask for them anyway.
func orGuess(origin string, pointed []lead, paths ...string) []lead {
	leads := append(make([]lead, 0, len(pointed)+len(paths)), pointed...)
	for _, path := range paths {
		if !slices.ContainsFunc(pointed, func(l lead) bool { return l.url == origin+path }) {
			leads = append(leads, lead{url: path})
		}
	}
	return leads
}

// leadAt makes a lead of a URL in a JSON document.
func leadAt(v jsondoc.Value) lead {
	return lead{url: resolve(v.URL(), v.Text()), from: place(v)}
}

// resolve leaves a ref that is no URL as it is, for the fetch to refuse.
func resolve(base, ref string) string {
	u, err := weburl.NewBase(base).Resolve(strings.TrimSpace(ref))
	if err != nil {
		return ref
	}
	u.Fragment = ""
	return u.String()
}

// announced is what the homepage points at, in its Link header or its markup.
type announced struct {
	catalogs, descriptions, resources, formerResources, guides, twins []lead

	unread []check.Evidence
}

// unreadHome says why the homepage may hold more than was seen, if it may. An
// API that has no homepage, or keeps it for its clients, hides nothing.
func unreadHome(home check.Document) []check.Evidence {
	switch home.Status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusNotFound, http.StatusGone:
		home.Found = true
	}
	if home.Found && !home.Inconclusive {
		return nil
	}
	return []check.Evidence{home.Evidence()}
}

// review starts the review of something that the homepage may point at.
func (a announced) review(site *check.Site) review {
	return review{site: site, unread: slices.Clip(a.unread)}
}

var announcements = check.Memo(func(ctx context.Context, site *check.Site) (announced, error) {
	// Site.Page would cast doubt even on an error in a file that was read whole.
	reply := site.Homepage(ctx)
	home, a := reply.Page, announced{unread: unreadHome(reply)}
	for _, link := range linkheader.Parse(reply.Header.Values("Link"), reply.URL) {
		if list := a.listFor(page.Relation{Rel: link.Rel, Href: link.Ref, Type: link.Type}); list != nil {
			from := check.Evidence{URL: reply.URL, Header: "Link", Excerpt: link.Ref}
			*list = follow(*list, lead{url: resolve(reply.URL, link.Ref), from: from, mediaType: link.Type})
		}
	}
	for link := range home.Relations() {
		if list := a.listFor(link); list != nil {
			l := leadIn(home, link.Href, link.Line)
			l.mediaType = link.Type
			*list = follow(*list, l)
		}
	}
	for link := range home.Links() {
		if len(a.descriptions) < maxLeads && sitedata.NamesOpenAPI(link.Href) {
			l := leadIn(home, link.Href, link.Line)
			if u, err := weburl.Parse(l.url); err != nil || !site.SameHost(ctx, u) {
				l.from = check.Evidence{} // it may be a code host's page, or somebody else's
			}
			a.descriptions = follow(a.descriptions, l)
		}
	}
	return a, nil
})

func (a *announced) listFor(link page.Relation) (list *[]lead) {
	switch {
	case link.Rel == "stylesheet" || link.Rel == "preload" || strings.TrimSpace(link.Href) == "":
	case link.Has("api-catalog"):
		list = &a.catalogs
	case link.Has("service-desc") || sitedata.NamesOpenAPI(link.Href):
		list = &a.descriptions
	case link.Has("ard"):
		list = &a.resources
	case link.Has("ai-catalog"):
		list = &a.formerResources
	case link.Has("describedby") && sitedata.PathEnds(link.Href, "llms.txt"):
		list = &a.guides
	case link.Type == markdownType && link.Has("alternate") && !sitedata.PathEnds(link.Href, "llms.txt", "llms-full.txt"):
		list = &a.twins
	}
	if list != nil && len(*list) >= maxLeads {
		return nil
	}
	return list
}

func leadIn(p *page.Page, href string, line int) lead {
	l := lead{url: href, from: check.Evidence{URL: p.URL(), Line: line, Excerpt: href}}
	if u, err := p.Resolve(href); err == nil {
		u.Fragment = ""
		l.url = u.String()
	}
	return l
}
