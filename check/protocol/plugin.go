package protocol

import (
	"context"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/safetext"
)

func pluginCheck() check.Check {
	return define(check.Info{
		ID: "PRO-09", Title: "AI plugin manifest",
		Rule: "Reads /.well-known/ai-plugin.json. Pass: it has its names, descriptions and auth, and its api.url leads to a file. " +
			"Warn: a part that only people read is missing. Fail: a part that a model needs is missing, or api.url is dead. NA: there is none.",
		Why:    "ChatGPT has retired this format, but other tools still look for it, and a stale one sends them astray.",
		Fix:    "Complete the manifest and point api.url at the current OpenAPI document, or delete it.",
		Source: "OpenAI's plugin manifest, v1 (retired)",
	}, resultOf(plugin), fixed(`{
  "schema_version": "v1",
  "name_for_human": "TODO: the API's name",
  "name_for_model": "TODO: that name, without spaces",
  "description_for_human": "TODO: what it offers, in a sentence",
  "description_for_model": "TODO: when to call it, and what it can do",
  "auth": {"type": "TODO: none, user_http, service_http or oauth"},
  "api": {"type": "openapi", "url": "TODO: the URL of its OpenAPI document"}
}`))
}

// plugin leads to an OpenAPI document.
var plugin = check.Memo(func(ctx context.Context, site *check.Site) (finding, error) {
	r := review{site: site}
	var leads []lead
	r.each(ctx, guesses(wellKnown+"ai-plugin.json"), func(file check.File, root jsondoc.Value) {
		r.Texts(root, "name_for_model", "description_for_model")
		r.leniently(func() { r.Texts(root, "schema_version", "name_for_human", "description_for_human") })
		if auth := root.Get("auth"); r.Is(auth, jsondoc.Object) {
			r.Text(auth.Get("type"))
		}
		if api := root.Get("api"); r.Is(api, jsondoc.Object) && r.Text(api.Get("url")) != "" {
			r.leniently(func() { r.OneOf(api.Get("type"), "openapi") })
			if api.Get("type").Text() == "openapi" {
				leads = []lead{leadAt(api.Get("url"))}
				leads[0].mediaType = "application/openapi"
			}
		}
		r.describe(check.Evidence{URL: file.URL}, "a plugin manifest for "+safetext.Quote(root.Get("name_for_model").Text()))
	})
	unread := r.unread
	for i, file := range getLarge(ctx, site, leads) {
		if !file.Found {
			r.arrived(leads[i], file)
		}
	}
	return finding{r.result("The plugin manifest", "There is no AI plugin manifest."), leads, unread}, nil
})
