package instant_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/instant"
)

// A paste does with an example what its fix says.
type paste func(s site, example string) site

func appendTo(path string) paste {
	return func(s site, example string) site { return s.with(path, s[path]+"\n"+example) }
}

func saveAs(path string) paste {
	return func(s site, example string) site { return s.with(path, ok(example)) }
}

func inPlaceOf(old string) paste {
	return func(s site, example string) site { return s.with("/", strings.Replace(s["/"], old, example, 1)) }
}

func asHeader(s site, example string) site {
	return s.with("/", "200\n"+example[strings.LastIndexByte(example, '\n')+1:]+"\n\n<p>Hello")
}

func asRedirect(s site, example string) site {
	_, location, _ := strings.Cut(example, "\n")
	return s.with("http://alder.example/", "301\n"+location+"\n")
}

// markupFaults are pages that lack some markup, each in its own way.
var markupFaults = []string{
	`<p>Hello`,
	`<title>Q&amp;A "Alder" &lt;/script&gt; | Alder</title><a href="tel:+1555">Call</a> <a href="https://x.com/alder">X</a> <p>€ 12,50`,
	`<meta property="og:site_name" content="Blog">` + ld(`{"@type": "Bakery", "name": "Alder Ltd", "url": "https://alder.example/", "sameAs": "https://a.example/"}`),
	ld(`{"@type": "Bakery", "@id": "#us", "url": "/", "sameAs": {"@id": "https://a.example/"}, "dateModified": "2020-01-01"}`),
	ld(`{"@type": "Organization", "name": "Alder"}`) + `<p>Free shipping over $50`,
	ld(`{"@type": "MusicEvent", "@id": "#gig", "name": "Gig", "performer": {"@type": "MusicGroup", "name": "Birch", "sameAs": "https://birch.example/"}}`),
	ld(`{"@type": "Product", "name": "Stool", "offers": {"@type": "Offer", "price": 19.5}}`),
	ld(`[{"@type": "Offer", "price": 19, "priceCurrency": "TRY"}, {"@type": "Offer", "price": "1.299"}]`),
}

// answers are what an owner writes for a TODO that holds the first of each pair.
var answers = [...][2]string{
	{"10 to 70", "Stools from Alder"}, {"50 to 170", strings.Repeat("Sturdy stools. ", 4)}, {"YYYY-MM-DD", "2026-09-30"},
	{"as a number", "62"}, {"ISO 4217", "GBP"}, {"its price", "Stool: £62"}, {"another profile", "https://b.example/alder"},
	{"OpenAPI", "/openapi.json"}, {"address", "https://c.example/alder"}, {"", "Alder"},
}

var todo = regexp.MustCompile(`TODO: [^"<\n]*`)

func filledIn(example string) string {
	return todo.ReplaceAllStringFunc(example, func(question string) string {
		return answers[slices.IndexFunc(answers[:], func(a [2]string) bool { return strings.Contains(question, a[0]) })][1]
	})
}

func TestAnExampleEarnsNothingUntilItIsFilledIn(t *testing.T) {
	words := home(strings.Repeat("word ", 150) + "<form><input name=q></form>")
	for _, id := range strings.Fields("DSC-02 DSC-09 SEM-03 ENT-02 ENT-03 ENT-04 ENT-05 FCT-01 FCT-02 FCT-04 FRS-01 AGI-01 AGI-02 AGI-04 ACT-01 ACT-02") {
		before, paste := words.judge(t, id), appendTo("/")
		switch id {
		case "AGI-04":
			paste = saveAs("/.well-known/mcp/server-card.json")
		case "ACT-02":
			paste = inPlaceOf("<input name=q>")
		}
		if after := paste(words, before.Example).judge(t, id); after.Status != before.Status || !todo.MatchString(before.Example) {
			t.Errorf("%s went from %s to %s with\n%s", id, before.Status, after.Status, before.Example)
		}
	}
}

func TestPastingTheFilledExamplePassesTheCheck(t *testing.T) {
	type trial struct {
		id    string
		site  site
		paste paste
	}
	const title, noindex, field = "<title>Hi</title>", `<meta name="robots" content="noindex">`, `<input name="q" placeholder="Town">`
	const canonical = `<link rel="canonical" href="https://birch.example/">`
	bare, inPage := home("<p>Hello"), appendTo("/")
	closed := bare.with("/robots.txt", ok("User-agent: *\nDisallow: /\n\nUser-agent: Bingbot\nDisallow: /"))
	trials := []trial{
		{"DSC-01", bare.with("http://alder.example/", ok("<p>Hello")), asRedirect},
		{"DSC-02", home(strings.Repeat("word ", 150)), inPage},
		{"DSC-04", closed, appendTo("/robots.txt")},
		{"DSC-05", closed, appendTo("/robots.txt")},
		{"DSC-06", bare, saveAs("/sitemap.xml")},
		{"DSC-06", bare.with("/sitemap.xml", ok("<urlset><url><loc>https://alder.example/</loc></url></urlset>")), saveAs("/sitemap.xml")},
		{"DSC-07", home(noindex), inPlaceOf(noindex)},
		{"DSC-07", site{"/": "200\nX-Robots-Tag: none\n\n<p>Hello"}, asHeader},
		{"DSC-08", bare, inPage},
		{"DSC-08", home(canonical), inPlaceOf(canonical)},
		{"DSC-09", bare, inPage},
		{"DSC-09", home(title + `<meta property="og:site_name" content="` + strings.Repeat("Alder ", 20) + `">`), inPlaceOf(title)},
		{"AGI-03", bare, saveAs("/llms.txt")},
		{"AGI-04", bare, saveAs("/.well-known/mcp/server-card.json")},
		{"ACT-02", home("<form>" + field + "</form>"), inPlaceOf(field)},
	}
	for _, id := range strings.Fields("SEM-01 SEM-02 SEM-03 SEM-04 ENT-01 ENT-02 ENT-03 ENT-04 ENT-05 FCT-01 FCT-02 FCT-03 FCT-04 FRS-01 AGI-01 AGI-02 ACT-01") {
		for _, html := range markupFaults {
			if status := home(html).judge(t, id).Status; status == check.Warn || status == check.Fail {
				trials = append(trials, trial{id, home(html), inPage})
			}
		}
	}
	// These are mended by a setting, or by taking something away.
	tried := []string{"DSC-03", "DSC-10", "ACT-03"}
	for _, tc := range trials {
		tried = append(tried, tc.id)
		before := tc.site.judge(t, tc.id)
		if after := tc.paste(tc.site, filledIn(before.Example)).judge(t, tc.id); before.Status == check.Pass || after.Status != check.Pass {
			t.Errorf("%s went from %s to %s (%s)\nsite: %v\nexample: %s", tc.id, before.Status, after.Status, after.Message, tc.site, before.Example)
		}
	}
	for _, c := range instant.Checks() {
		if id := c.Info().ID; !slices.Contains(tried, id) {
			t.Errorf("no example of %s was pasted", id)
		}
	}
}

func TestThePriceExampleAgreesWithThePage(t *testing.T) {
	for _, html := range []string{"<h1>Oak stool</h1><p>£62.50", "<h1>Hocker</h1><p><del>1.499,00 €</del> 1.299,00 €", "<p>Cut and dry: £34"} {
		pasted := appendTo("/")(home(html), home(html).judge(t, "FCT-01").Example)
		if r := pasted.judge(t, "FCT-03"); r.Status != check.Pass || strings.Contains(r.Message, "TRU-02") {
			t.Errorf("FCT-03 is %s: %s\n%s", r.Status, r.Message, pasted["/"])
		}
	}
}
