package capability_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/fetch"
)

func judge(t *testing.T, html string) check.Result {
	t.Helper()
	const origin = "https://site.example"
	session, err := fetch.NewSession(t.Context(), origin, fetch.Options{Fetcher: fetch.FS(origin, fstest.MapFS{"index.html": {Data: []byte(html)}})})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	return check.NewSite(session, check.Options{}).Run(t.Context(), capability.Checks()[0])
}

func TestShortfallsAreNotedAndTheExampleMendsThem(t *testing.T) {
	const script = `<script type="application/ld+json">`
	for html, note := range map[string]string{
		`<div itemscope itemtype="https://schema.org/SearchAction">`: "Microdata",
		script + `{"@type": "SearchAction",}</script>`:               "trailing comma",
		script + `{"@type": "OrderAction"}</script>`:                 "no target",
		script + `{"@type": "ReadAction", "target": "/"}</script>`:   "plugins",
	} {
		r := judge(t, html)
		if r.Status == check.Pass || !slices.ContainsFunc(r.Evidence, func(e check.Evidence) bool { return strings.Contains(e.Note, note) }) {
			t.Errorf("%s: want a shortfall that notes %q, got %+v", html, note, r)
		}
		if mended := judge(t, html+strings.ReplaceAll(r.Example, "TODO: ", "/")); mended.Status != check.Pass {
			t.Errorf("%s with the example: %+v", html, mended)
		}
	}
}

func TestAPassOnBoilerplateSaysSo(t *testing.T) {
	const plugin = `<script type="application/ld+json">[{"@type": "ReadAction", "target": "/"}, {"@type": "SearchAction", "target": "/?s={q}"}]</script>`
	for html, ending := range map[string]string{plugin: "to every page.", plugin + "<h1>Stool</h1><p>$62": "(see TRU-04)."} {
		if r := judge(t, html); r.Status != check.Pass || !strings.HasSuffix(r.Message, ending) {
			t.Errorf("%s: %s, %s", html, r.Status, r.Message)
		}
	}
}
