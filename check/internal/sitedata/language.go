package sitedata

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
)

// Language returns the language that the homepage declares, as written, or "". As
// in browsers, lang outranks Content-Language; og:locale comes last.
func Language(ctx context.Context, site *check.Site) string {
	home := site.Page(ctx)
	if lang := home.Lang(); lang != "" {
		return lang
	}
	var pragma string
	for meta := range home.Metas() {
		if meta.HTTPEquiv == "content-language" {
			pragma = cmp.Or(pragma, strings.TrimSpace(meta.Content))
		}
	}
	locale, _ := home.Meta("og:locale")
	return cmp.Or(pragma, strings.TrimSpace(site.Header(ctx).Get("Content-Language")), strings.TrimSpace(locale.Content))
}

// Keywords returns the keywords of the homepage's language: the declared one, or any
// if it declares none or its text is plainly in another.
func Keywords(ctx context.Context, site *check.Site) *keyword.Matcher { return keywords(ctx, site) }

var keywords = shared(func(ctx context.Context, site *check.Site) *keyword.Matcher {
	lang := Language(ctx, site)
	if lang != "" && keyword.IsInAnother(lang, site.Page(ctx).Text()) {
		lang = ""
	}
	return keyword.For(lang)
})
