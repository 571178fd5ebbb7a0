package indexai

import (
	"iter"
	"net/http"
	"net/url"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

const (
	canonicalURLPath = "/.well-known/index-ai.json"
	aliasURLPath     = "/index-ai.json"
	relation         = "agent-manifest"
)

// An attempt is the request for one URL where a manifest may be.
type attempt struct {
	url     string
	profile Profile
	reply   fetch.Reply
	err     error
	// absent is true for 404, 410 and a catch-all page, which let the search go on.
	absent bool
	alias  *attempt // made together with a canonical one
}

func (v *visitor) try(address string, profile Profile) *attempt {
	a := &attempt{url: address, profile: profile}
	a.reply, a.err = v.Session.Do(v.ctx, fetch.Query{URL: address, MaxBytes: maxManifestBytes, MaxRedirects: maxRedirects, Allow: v.allow})
	a.absent = visit.IsGone(a.reply.Status)
	if a.reply.Status == http.StatusOK && a.reply.MediaType() == "text/html" {
		a.absent = !v.isJSON(a.reply)
	}
	return a
}

func (v *visitor) isJSON(reply fetch.Reply) bool {
	if text := strings.TrimLeft(reply.Body, "\uFEFF \t\r\n"); reply.Cut != nil || strings.HasPrefix(text, "<") {
		return strings.HasPrefix(text, "{")
	}
	_, err := jsonview.Parse(v.ctx, reply.Body)
	return err == nil
}

// tryUsualPaths asks for the canonical path and the alias at once, as the alias is
// needed whatever the other answers, and returns the one that counts.
func (v *visitor) tryUsualPaths(site *url.URL) *attempt {
	target := &url.URL{Scheme: site.Scheme, Host: site.Host, Path: canonicalURLPath}
	origin := weburl.Origin(site)
	if err := v.allow(target); err != nil {
		return &attempt{url: origin + canonicalURLPath, err: err}
	}
	var alias *attempt
	var asking task.Team
	asking.Go(func() { alias = v.try(origin+aliasURLPath, Alias) })
	canonical := v.try(origin+canonicalURLPath, Canonical)
	asking.Wait()
	if canonical.alias = alias; canonical.absent && !alias.absent {
		return alias
	}
	return canonical
}

// search returns the attempt that ended the search for a manifest.
func (v *visitor) search() *attempt {
	scoped := ""
	if v.page.Path != "/" {
		if scoped = v.advertised(); scoped != "" {
			if a := v.try(scoped, Scoped); !a.absent {
				return a
			}
		}
	}
	last := v.tryUsualPaths(v.page)
	if !last.absent {
		return last
	}
	if v.page.Path == "/" {
		scoped = v.advertised()
	}
	if scoped != "" {
		if last = v.try(scoped, Scoped); !last.absent {
			return last
		}
	}
	// A site may send its homepage to another host and keep its own manifest.
	if via := v.home.Via(); len(via) > 0 {
		if typed, err := url.Parse(via[0]); err == nil && !weburl.Same(typed, v.page) {
			if a := v.tryUsualPaths(typed); !a.absent && a.reply.Status == http.StatusOK {
				return a
			}
		}
	}
	return last
}

// advertised returns the URL in the page's link tag, or else in its Link header,
// unless it is one of the usual two.
func (v *visitor) advertised() string {
	for _, pointers := range []iter.Seq[pointer]{v.linkTags, v.linkHeaders} {
		for p := range pointers {
			if p.url == nil {
				continue
			}
			if address := p.url.String(); address != v.origin+canonicalURLPath && address != v.origin+aliasURLPath {
				return address
			}
			return ""
		}
	}
	return ""
}

// discover returns the reply that is to be judged as the manifest, or nil.
func (v *validation) discover() *attempt {
	l, a := v.findingLog, v.visitor.search()
	if r := refusalIn(a.err); r != nil && r.byRobots {
		l.addCause(manifestRobots, r.at, r.cause, expectedRobots)
		return nil
	}
	l.judged(manifestRobots, manifestFound)
	c, failed := v.visitor.whyNot200(a.reply, a.err)
	switch {
	case failed:
	case a.absent:
		c.found = "a web page"
	case a.reply.Cut != nil && !overflowed(a.reply, maxManifestBytes):
		c = cutCause(a.reply.Cut)
	default:
		return a
	}
	expected := "a manifest with status 200"
	if a.absent && a.profile == Canonical {
		expected = "a manifest at " + canonicalURLPath + " or " + aliasURLPath + ", or one named by a link tag or Link header"
		if outage, _ := v.visitor.whyNot200(v.visitor.home, v.visitor.homeErr); outage.inconclusive {
			c = cause{c.found + ", and " + outage.found + " for the page that could name another place", true}
		}
	}
	l.addCause(manifestFound, place{url: a.url}, c, expected)
	return nil
}

// A pointer is one of the ways in which a site says where its manifest is.
type pointer struct {
	kind string
	url  *url.URL // nil if it names no web URL
	at   place
}

func newPointer(kind, ref string, base *url.URL, at place) pointer {
	u, _ := resolve(base, ref)
	return pointer{kind, u, at}
}

func (v *visitor) hasPage() bool { return v.homeErr == nil && v.home.Status/100 == 2 }

// linkTags is not for concurrent use: it parses the page when first called.
func (v *visitor) linkTags(yield func(pointer) bool) {
	if !v.hasPage() {
		return
	}
	if v.Page == nil {
		var err error
		if v.Page, err = page.Parse(v.ctx, v.home.Body, v.home.Header.Get("Content-Type"), v.home.URL); err != nil {
			return
		}
	}
	for link := range v.Page.Relations() {
		if !link.Has(relation) || strings.TrimSpace(link.Href) == "" {
			continue
		}
		p := pointer{kind: "the link tag", at: place{url: v.home.URL, line: link.Line}}
		if u, err := v.Page.Resolve(link.Href); err == nil {
			p.url, _ = resolve(v.page, u.String())
		}
		if !yield(p) {
			return
		}
	}
}

func (v *visitor) linkHeaders(yield func(pointer) bool) {
	for _, link := range linkheader.Parse(v.home.Header.Values("Link"), v.home.URL) {
		if link.Has(relation) && !yield(newPointer("the Link header", link.Ref, v.page, place{url: v.home.URL})) {
			return
		}
	}
}
