package sitedata

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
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
