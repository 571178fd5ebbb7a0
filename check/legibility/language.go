package legibility

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

var languages = criterion{
	id: "R3", title: "Multilingual reach", publicInterest: VeryHigh,
	signals: "A valid lang; an hreflang link to another language; availableLanguage or knowsLanguage outside a contact point; " +
		"availableLanguage on a contact point. Microdata and RDFa count. Only the caller can skip it.",
	why:    "A search for help in a given language passes over a site that does not say which it speaks.",
	fix:    "Declare the page's language, link its translations with hreflang, and say in JSON-LD which languages you serve people in.",
	assess: assessLanguages,
}

func assessLanguages(ctx context.Context, site *check.Site, a *assessment) {
	m := readMarkup(ctx, site)
	tag := m.page.Lang()
	lang := observed(isLanguageTag(tag), "lang is "+safetext.Quote(tag))
	if tag == "" {
		lang.value = "the html element has no lang"
	} else if !lang.met {
		lang.value += ", which is not a language tag"
	}
	spoken := m.declaredBy(where(m.graph.Nodes(), outsideContactPoint), "availableLanguage", "knowsLanguage").
		otherwise("no organization or service has knowsLanguage or availableLanguage")
	contact := m.declaredBy(where(m.graph.Nodes(), isContactPoint), "availableLanguage").otherwise("no contact point has availableLanguage")
	if contact.met {
		contact.value = "a contact point's " + contact.value
	}
	a.score("lang", "a valid lang", lang, `Give the html element a lang that is a BCP 47 tag, such as "en" or "pt-BR".`)
	a.score("hreflang", "an hreflang link to another language", findTranslation(ctx, site),
		"Link each translation with hreflang. If everyone you serve reads one language, skip R3 and give that as the reason.")
	a.score("languages", "availableLanguage or knowsLanguage outside a contact point", spoken, "List the languages that you work in under your Organization's knowsLanguage.")
	a.score("contact-languages", "availableLanguage on a contact point", contact, "Give your contactPoint an availableLanguage.")
	m.explainGaps(a)

	if mended := strings.ReplaceAll(tag, "_", "-"); !lang.met && isLanguageTag(mended) {
		a.suggest(snippet.Markup(`<html lang="%s">`, mended))
	} else if !lang.met {
		a.suggest(`<html lang="TODO: the tag of the page's language">`)
	}
	if a.lacks("hreflang") {
		a.suggest(`<link rel="alternate" hreflang="TODO: the tag of another language" href="TODO: the address of this page in it">`)
	}
	if a.lacks("languages", "contact-languages") {
		adviseMerge(a, sitedata.OwnOrganization(ctx, site))
		// A page's language does not tell which ones its owner answers in.
		a.suggest(organizationExample(ctx, site).
			addIf(!spoken.met, `"knowsLanguage": ["TODO: the tag of each language that you work in"]`).
			addIf(!contact.met, `"contactPoint": {"@type": "ContactPoint", "telephone": "TODO: your telephone number", "availableLanguage": ["TODO: the tag of each language that you answer in"]}`).script())
	}
}

// isLanguageTag reports whether tag is BCP 47 and names a language.
func isLanguageTag(tag string) bool {
	const longest = 64
	if len(tag) < 2 || len(tag) > longest || strings.Contains(tag, "_") {
		return false
	}
	parsed, err := language.Raw.Parse(tag)
	base, _, _ := parsed.Raw()
	return err == nil && base != language.Base{}
}

// primaryLanguage returns the "pt" of "pt-BR" or "PT_br", and of "por" too.
func primaryLanguage(tag string) string {
	if i := strings.IndexAny(tag, "-_"); i >= 0 {
		tag = tag[:i]
	}
	base, err := language.ParseBase(tag)
	if err != nil || base == (language.Base{}) {
		return ""
	}
	return base.String()
}

// isContactPoint goes by the type, or else by the property that holds the node.
func isContactPoint(node *jsonld.Node) bool {
	for property := range node.Referrers() {
		if property == "contactPoint" || property == "contactPoints" {
			return true
		}
	}
	return node.Is("ContactPoint")
}

func outsideContactPoint(node *jsonld.Node) bool { return !isContactPoint(node) }

// An alternate is a version of the page that an hreflang link names.
type alternate struct {
	tag, href string
	line      int // 0 for the Link header
}

func alternates(ctx context.Context, site *check.Site) (list []alternate) {
	for link := range site.Page(ctx).Relations() {
		if link.HrefLang != "" && link.Has("alternate") {
			list = append(list, alternate{link.HrefLang, link.Href, link.Line})
		}
	}
	for _, link := range sitedata.HeaderLinks(ctx, site) {
		if link.HrefLang != "" && link.Has("alternate") {
			list = append(list, alternate{link.HrefLang, link.URL, 0})
		}
	}
	return slices.DeleteFunc(list, func(alt alternate) bool {
		return strings.TrimSpace(alt.href) == "" || strings.EqualFold(alt.tag, "x-default")
	})
}

func (alt alternate) isPage(p *page.Page) bool {
	u, err := p.Resolve(alt.href)
	return err == nil && weburl.Normalize(u) == nil && u.String() == p.URL()
}

func (alt alternate) evidence(p *page.Page, note string) check.Evidence {
	e := check.Evidence{URL: p.URL(), Line: alt.line, Excerpt: safetext.Clip(alt.tag, 40) + " → " + safetext.Clip(alt.href, 200), Note: note}
	if alt.line == 0 {
		e.Header = "Link"
	}
	return e
}

func findTranslation(ctx context.Context, site *check.Site) observation {
	p, list := site.Page(ctx), alternates(ctx, site)
	if len(list) == 0 {
		return observed(false, "no hreflang link leads to a translation")
	}
	// Without a lang, the page's link to itself tells its language.
	own := primaryLanguage(p.Lang())
	for i := 0; own == "" && i < len(list) && ctx.Err() == nil; i++ {
		if primary := primaryLanguage(list[i].tag); primary != "" && list[i].isPage(p) {
			own = primary
		}
	}
	var refused check.Evidence
	for _, alt := range list {
		var why string
		switch {
		case ctx.Err() != nil:
			return observation{}
		case !isLanguageTag(alt.tag):
			why = "not a language tag"
		case primaryLanguage(alt.tag) == own:
			why = "the page's own language"
		case alt.isPage(p):
			why = "it leads to this same page"
		default:
			return observed(true, "hreflang leads to "+safetext.Quote(alt.tag)+" ("+prose.Count(len(list), "version")+" in all)", alt.evidence(p, "a translation"))
		}
		if refused.Note == "" {
			refused = alt.evidence(p, "not counted: "+why)
		}
	}
	return observed(false, "hreflang names "+prose.Count(len(list), "version")+", but none in another language", refused)
}
