package instant_test

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
)

func TestAFailureNamesItsNearMiss(t *testing.T) {
	org := func(members string) string { return ld(`{"@type": "Organization", "name": "Alder", ` + members + `}`) }
	expectAll(t, []expectation{
		{"other words for an action", "ACT-01", home(`<a href="/docs/intro">Getting started</a>`), "fail:\n[Getting started → /docs/intro] not counted"},
		{"a form that is only a button", "ACT-01", home(`<form action="/cart/add"><button>Add to cart</button></form>`), "fail:\na visible field"},
		{"a form without a button", "ACT-01", home(`<form><input name="email"></form>`), "fail:\nno submit button"},
		{"a duplicate id", "ACT-02", home(`<div id="q"></div><form><label for="q">Town</label><input id="q"></form>`), "fail:\nthe same id"},
		{"a title for a label", "ACT-02", home(`<form><input title="Town"></form>`), "fail:\na title is not a label\naria-label=\"Town\""},
		{"a fees page", "FCT-02", home(`<a href="/fees/">What it takes</a>`), "fail:\n/fees/] not read"},
		{"pricing on another host", "FCT-02", home(`<a href="https://app.birch.example/pricing">Pricing</a>`), "fail:\nof the same host"},
		{"a price only in the JSON-LD", "FCT-02", home(ld(`{"@type": "Offer", "price": 19, "priceCurrency": "EUR"}`)), "fail:\nnot visible text\n19.00 EUR"},
		{"a price in Open Graph", "FCT-01", home(`<meta property="product:price:amount" content="19">`), "fail:\n[19] product:price:amount does not count"},
		{"a legal page", "FCT-04", home(`<a href="/legal">Legal</a>`), "fail:\n[Legal → /legal] not counted"},
		{"a policy's word by chance", "FCT-04", home(`<a href="/1">Skin conditions</a>`), "fail:\nis not the name of a policy"},
		{"WordPress's API", "AGI-02", home(`<link rel="https://api.w.org/" href="/wp-json/">`), "fail:\n[/wp-json/] not counted: this is WordPress's"},
		{"WordPress's API in a header", "AGI-02", site{"/": "200\nLink: </wp-json/>; rel=\"https://api.w.org/\"\n\n<p>Hello"}, "fail:\n[/wp-json/]"},
		{"an API's manual", "AGI-02", home(`<a href="/api-docs/">API</a>`), "fail:\n/api-docs/] not counted"},
		{"Markdown of the wrong type", "AGI-01", home(`<link rel="alternate" type="text/plain" href="/home.md">`), "fail:\nits type must be text/markdown"},
		{"llms.txt in a folder", "AGI-03", home(`<a href="/docs/llms.txt">For models</a>`), "warn:\nat the root of the host"},
		{"a sitemap in a link element", "DSC-06", home(`<link rel="sitemap" href="/map.xml">`), "fail:\n[/map.xml] not read"},
		{"og:url", "DSC-08", home(`<meta property="og:url" content="https://alder.example/">`), "warn:\nog:url does not count"},
		{"an h2 on top", "DSC-02", home("<h2>Stools</h2>" + strings.Repeat("word ", 150)), "warn:\n[Stools] the first heading is an h2"},
		{"a block of the wrong type", "SEM-01", home(`<script type="application/json+ld">{}</script>`), "fail:\nthe type must be"},
		{"a block that a script adds", "SEM-01", home(`<script>s.type = "application/ld+json"</script>`), "fail:\nmay add JSON-LD"},
		{"British spelling", "SEM-02", home(ld(`{"@type": "Organisation", "name": "Alder"}`)), "fail:\nspells it Organization"},
		{"another name of the Organization", "ENT-01", home("<title>AW</title>" + org(`"alternateName": "AW"`)), "warn:\nits alternateName is in the title"},
		{"phone for telephone", "ENT-02", home(org(`"phone": "555 0100"`)), "fail:\n[phone] not counted"},
		{"an empty contact point", "ENT-02", home(org(`"contactPoint": {"contactType": "sales"}`)), "fail: The contactPoint gives no way"},
		{"a masked address", "ENT-02", home(`<a href="/cdn-cgi/l/email-protection#1f">Write</a>`), "fail:\nemail obfuscation"},
		{"a linked profile", "ENT-03", home(`<a href="https://github.com/alder">Code</a>`), "fail:\nsameAs does not list"},
		{"image for logo", "ENT-04", home(org(`"image": "/a.png"`)), "fail:\n[image] not counted"},
		{"location for address", "ENT-05", home(org(`"location": "Eastmere"`)), "warn:\n[location] not counted"},
		{"only a first date", "FRS-01", home(ld(`{"@type": "Article", "datePublished": "2026-09-01"}`)), "fail:\n[datePublished] not counted"},
	})
}

func TestExamplesHoldOnlyWhatThePageGives(t *testing.T) {
	expectAll(t, []expectation{
		{"the site's own address", "ENT-02", home(`<a href="mailto:wren@birch.example">W</a> <a href="mailto:hi@alder.example">Us</a>`), "\"email\": \"hi@alder.example\""},
		{"somebody else's address", "ENT-02", home(`<a href="mailto:wren@birch.example">W</a>`), "warn:\n\"email\": \"TODO"},
		{"one number written twice", "ENT-02", home(`<a href="tel:+442079460000">A</a> <a href="tel:02079460000">B</a>`), "\"telephone\": \"02079460000\""},
		{"one of several numbers", "ENT-02", home(`<a href="tel:02079460000">A</a> <a href="tel:02079460111">B</a>`), "\"telephone\": \"TODO"},
		{"somebody else's profile", "ENT-03", home(`<a href="https://x.com/birch">X</a>`), "\"sameAs\": [\"TODO"},
		{"a name without its permalink", "FCT-01", home(`<h1>Oak stool<a href="#oak">¶</a></h1><p>£62`), "\"name\": \"Oak stool\"\n\"price\": \"62\", \"priceCurrency\": \"GBP\""},
		{"a dollar that could be any", "FCT-01", home(`<h1>Oak stool</h1><p>$62`), "\"priceCurrency\": \"TODO"},
		{"the price of something else", "FCT-01", home(ld(`{"@type": "Product", "name": "Oak stool"}`) + `<h2>Wax</h2><p>£6`), "\"price\": \"TODO"},
		{"the currency that the page shows", "FCT-01", home(ld(`{"@type": "Offer", "price": 19}`) + `<p>19 €`), "warn:\n\"priceCurrency\": \"EUR\""},
		{"an address with a query", "DSC-08", site{origin + "/?p=12": ok("<p>Hello")}, "href=\"TODO"},
		{"the description that the page has", "DSC-09", home(`<meta property="og:description" content="` + strings.Repeat("Sturdy stools. ", 4) + `">`), "content=\"Sturdy stools."},
	})
}

func TestALinkMustNameAPolicy(t *testing.T) {
	for link, names := range map[string]bool{
		`"/t/terms">Términos`: true, `"/1">Terms and Rules`: true, `"/1">Returns and complaints`: true, `"/legal/terms/alder">Legal`: true,
		`"/1">Returns Returns: Open in a New Window Returns: Open in a New Window`: true,
		`"/1">Privacy screens for laptops`:                                         false, `"/products/privacy-screen">Screen`: false,
		`"/visit/conditions.htm">Alerts`: false, `"/category/privacy-compliance/">Privacy & Compliance`: false,
	} {
		if r := home("<title>Alder</title><a href="+link+"</a>").judge(t, "FCT-04"); (r.Status == check.Warn) != names {
			t.Errorf("%s: %s", link, r.Message)
		}
	}
}

func TestAPassSaysWhenItMisleads(t *testing.T) {
	brand := home("<title>Plane - Alder</title>" + ld(`{"@type": "Product", "brand": {"@type": "Organization", "name": "Keenedge", "url": "https://keenedge.example/", "telephone": "555 0100"}}`))
	expectAll(t, []expectation{
		{"a brand", "SEM-02", brand, "pass:\nthe brand \"Keenedge\", not about this site (see TRU-03)"},
		{"a brand's number", "ENT-02", brand, "pass:\n(see TRU-03)"},
		{"a shop's search box", "ACT-01", home(`<form><input name="q"><button>Go</button></form><h1>Stool</h1><p>$62`), "pass: The page has a search form\n(see TRU-04)"},
		{"a blog's search box", "ACT-01", home(`<form><input name="q"><button>Go</button></form><h1>Notes</h1>`), "pass:\n!TRU-04"},
	})
}
