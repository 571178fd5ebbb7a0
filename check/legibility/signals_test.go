package legibility

import (
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/fetch"
)

func words(n int) string { return "<p>" + strings.Repeat("oak ", n) + "</p>" }

func crumbs(items string) string {
	return ld(`{"@type":"BreadcrumbList","itemListElement":[` + items + `]}`)
}

func alternateLink(tag, href string) string {
	return `<link rel="alternate" hreflang="` + tag + `" href="` + href + `">`
}

const (
	form      = `<form><input name="q"><button>Go</button></form>`
	datedOnce = `{"@type":"Event","startDate":"2026-11-07"}`
)

// In want, + is a signal that is met, - one that is not and . one that does not apply.
var signalTests = []struct{ id, want, name, markup string }{
	{"I1", "----", "a Person is no Organization", ld(`{"@type":"Person","name":"A","url":"/"}`)},
	{"I1", "+---", "blank values are absent", ld(`{"@type":"NGO","name":" ","url":"/","logo":"","description":null,"address":"A"}`)},
	{"I1", "++++", "merged across blocks", ld(`{"@type":"schema:Dentist","@id":"#o","name":"A","logo":"/l"}`) + ld(`{"@id":"#o","url":"/","address":"A","sameAs":{"@id":"https://b.example/100%"}}`)},
	{"I1", "+---", "sameAs must be a full URL elsewhere", ld(`{"@type":"NGO","sameAs":["b.example/a","/about","mailto:a@b.example","HTTP://WWW.SITE.EXAMPLE:81/"]}`)},
	{"I1", "++--", "only the site's own is judged", ld(`[{"@type":"NGO","name":"B","url":"https://b.example/","logo":"/l","address":"A","sameAs":"https://c.example/"},{"@type":"NGO","name":"A","url":"https://site.example/"}]`)},

	{"I2", "----", "generic types", ld(`{"@type":["Organization","Corporation","ngo","OnlineBusiness","LocalBusiness"],"description":"A","address":"A","url":"/"}`)},
	{"I2", "+--+", "a subtype of a generic type", ld(`{"@type":"OnlineStore","url":"/"}`)},
	{"I2", "+---", "an Organization needs a url, not a brand", ld(`{"@type":["LocalBusiness","Bakery"],"brand":"A"}`)},
	{"I2", "+---", "a Product needs a brand, not a url", ld(`{"@type":"Car","url":"/"}`)},
	{"I2", "++++", "the method's SocialService", ld(`{"@type":"SocialService","category":"A","areaServed":"A","provider":"A"}`)},
	{"I2", "++-+", "nested", ld(`{"@type":"WebPage","mainEntity":{"@type":"Course","description":"A","publisher":"A"}}`)},

	{"I3", "+++-", "the real terms", ld(`{"@type":"Organization","hasCertification":"A","memberOf":"A","isAccessibleForFree":"https://schema.org/True"}`)},
	{"I3", "--+-", "free, as a string", ld(`{"@type":"Event","isAccessibleForFree":"True"}`)},
	{"I3", "---+", "a seal", `<a href="https://b.example/"><img alt="BBB Accredited Business"></a>`},
	{"I3", "---+", "a licence's number", `<a href="https://b.example/">License No. 1234</a>`},
	{"I3", "---+", "by a body with any name", `<a href="https://b.example/">We are accredited by the Music Training Council</a>`},
	{"I3", "----", "what is on sale", `<a href="https://b.example/">Certification</a><a href="https://b.example/">Certified refurbished</a><a href="https://b.example/">License our content</a>`},
	{"I3", "----", "another's, in an article", ld(`{"@type":"NewsArticle","headline":"A"}`) + `<p>The college is now <a href="https://b.example/">fully accredited</a>, its dean said.</p>`},
	{"I3", "---+", "a known body", `<a href="HTTPS://WWW.AmericanBar.org/groups">ABA</a>`},
	{"I3", "---+", "the recognition program", `<a href="https://www.justice.gov/">A</a><a href="https://www.justice.gov/eoir/roster">DOJ</a>`},
	{"I3", "---+", "a bar by its name", `<a href="//bar.example/">Eastmere State Bar</a>`},
	{"I3", "---+", "in the page's language", `<html lang="de"><a href="https://b.example/">Unsere Zertifizierung</a>`},
	{"I3", "----", "look-alikes", `<a href="https://notamericanbar.org/">State Barbecue</a><a href="https://americanbar.org@b.example/">A</a><a href="https://www.justice.gov/news">A</a>`},
	{"I3", "----", "a path is not text, nor a copyright a licence", `<a href="https://b.example/accreditation">A</a><a href="https://creativecommons.org/by/4.0">Licence</a>`},

	{"R2", "---+", "149 words", words(149)},
	{"R2", "++++", "150 words and 3 elements", "<main><section></section><aside></aside>" + words(149) + form},
	{"R2", "----", "49 words outside noscript", words(49) + "<noscript>" + words(50) + "</noscript>"},
	{"R2", "----", "a framed form", words(50) + `<iframe src="https://docs.google.com/forms/d/e/1/viewform"></iframe>`},
	{"R2", "--+-", "a link does not excuse it", words(50) + `<a href="/contact">A</a><iframe src="//A.Typeform.com/to/1"></iframe>`},
	{"R2", "--++", "a native form does", words(50) + form + `<iframe src="https://calendly.com/a"></iframe>`},
	{"R2", "---+", "other frames", words(50) + `<iframe src="https://www.google.com/maps/embed"></iframe><iframe src="https://b.example/?typeform.com"></iframe>`},
	{"R2", "--+-", "an action in the page's language", `<html lang="de"><a href="/a">Jetzt buchen</a>`},

	{"R3", "+---", "a region is no other language", `<html lang="en-US">` + alternateLink("EN-gb", "/gb") + alternateLink("x-default", "/x")},
	{"R3", "+---", "no translation", `<html lang="zh-Hant-TW">` + alternateLink("french", "/fr") + alternateLink("de", "/#de") + alternateLink("es", "")},
	{"R3", "----", "an underscore", `<html lang="en_US">` + alternateLink("en", "/en")},
	{"R3", "----", "a country", `<html lang="jp">`},
	{"R3", "----", "undetermined", `<html lang="und">`},
	{"R3", "----", "the link to itself gives the language", alternateLink("fr-CA", "/ca") + alternateLink("fr", origin)},
	{"R3", "-+--", "no lang", alternateLink("fr", "/fr")},
	{"R3", "---+", "an untyped contact point", ld(`{"contactPoint":{"availableLanguage":"es"}}`)},
	{"R3", "--+-", "a channel is no contact point", ld(`{"availableChannel":{"@type":"ServiceChannel","availableLanguage":"es"}}`)},
	{"R3", "----", "knowsLanguage on a contact point", ld(`{"@type":"ContactPoint","knowsLanguage":"es"}`)},

	{"S1", "----", "a WebSite is no page", ld(`{"@type":"WebSite"}`)},
	{"S1", "++--", "two types", ld(`{"@type":["WebPage","FAQPage"]}`)},
	{"S1", "--++", "in any order, named either way", crumbs(`{"position":"2","item":{"@id":"/b","name":"B"}},{"position":1.0,"name":"A"}`)},
	{"S1", "--+-", "from 0", crumbs(`{"position":0,"name":"A"},{"position":1,"name":"B"}`)},
	{"S1", "--+-", "twice", crumbs(`{"position":1,"name":"A"},{"position":1,"name":"A"}`)},
	{"S1", "--+-", "unnamed", crumbs(`{"position":1,"item":"/a"}`)},
	{"S1", "--+-", "plain text", crumbs(`"A"`)},
	{"S1", "----", "an empty list is absent", crumbs(``)},
	{"S1", "--++", "the better of two", crumbs(``) + crumbs(`{"position":1,"name":"A"}`)},
	{"S1", "--++", "one list in two blocks", strings.Repeat(ld(`{"@type":"BreadcrumbList","@id":"#b","itemListElement":{"position":1,"name":"A"}}`), 2)},

	{"S2", "--+-", "an empty h1", `<h1> </h1>`},
	{"S2", "+-+-", "an image's alt", `<h1><img alt="A"></h1>`},
	{"S2", "-++-", "any first level, and any step up", `<h3>A</h3><h4>A</h4><h2 id="a">A</h2><h3 id=" ">A</h3>`},
	{"S2", "+--+", "h3 without h2", `<h1>A</h1><h3 id="a">A</h3>`},
	{"S2", "--+-", "a hidden h1 is still in the HTML", `<h1>A</h1><h1 hidden>A</h1>`},

	{"S3", "----", "no elements", `<p>A</p>`},
	{"S3", "+---", "just under a tenth", "<main>" + strings.Repeat("<span></span>", 10)},
	{"S3", "++++", "one nav needs no label", `<header><nav></nav></header><main></main><footer></footer>`},
	{"S3", "--+-", "one of two is labelled", `<nav aria-label="A"></nav><nav aria-labelledby="none"></nav>`},
	{"S3", "--++", "both are", `<nav aria-label="A"></nav><nav aria-labelledby="a"><b id="a">A</b></nav>`},

	{"C1", "----", "no datetime", `<time>2026-01-01</time>`},
	{"C1", "--+-", "not ISO", `<time datetime="2026-01-01"></time><time datetime="1 May 2026"></time>`},
	{"C1", "--++", "times and durations are no faults", `<time datetime="2026-01"></time><time datetime="09:30"></time><time datetime="PT2H"></time><time datetime="1h 30m"></time>`},
	{"C1", "+---", "a Unix time", ld(`{"datePublished":1767225600}`)},
	{"C1", "++-+", "a day and a moment in it", ld(`{"datePublished":"2026-05-10T23:00:00-05:00","dateModified":"2026-05-10"}`)},
	{"C1", "++-+", "zones", ld(`{"datePublished":"2026-05-10T10:00:00+02:00","dateModified":"2026-05-10T09:00:00Z"}`)},
	{"C1", "++--", "a second early", ld(`{"datePublished":"2026-05-10T10:00:00Z","dateModified":"2026-05-10T09:59:59Z"}`)},
	{"C1", "++-+", "different entities", ld(`[{"datePublished":"2026-05-10"},{"dateModified":"2020-01-01"}]`)},

	{"C2", ".....", "cancelled, but no event", `<p>Your order was cancelled.</p>`},
	{"C2", ".....", "markup that nothing calls for", ld(`{"priceValidUntil":"2027-01-01","publication":{"@type":"BroadcastEvent"}}`)},
	{"C2", "--...", "an event in prose", `<p>Workshop on 7 November</p>` + ld(`{"@type":"Role","startDate":"2020"}`)},
	{"C2", "+--..", "postponed", `<p>Postponed</p>` + ld(datedOnce)},
	{"C2", "+++..", "the best event", `<p>Postponed</p>` + ld(`[`+datedOnce+`,{"@type":"Festival","eventStatus":"EventPostponed","eventSchedule":{"startDate":"2026","endDate":"2027"}}]`)},
	{"C2", "...-.", "a LocalBusiness", ld(`{"@type":"Dentist"}`)},
	{"C2", "...+.", "short hours", ld(`{"@type":"Dentist","openingHours":"Mo-Fr 09:00-17:00"}`)},
	{"C2", "....-", "a deadline in prose", `<html lang="fr"><p>Date limite : 30 novembre</p>`},
	{"C2", "....+", "and in markup", `<p>Sale ends Sunday</p>` + ld(`{"priceValidUntil":"2026-10-04"}`)},
	{"C2", "....+", "a validThrough", ld(`{"@type":"JobPosting","validThrough":"2026-10-04"}`)},

	{"C3", ".....", "information only", ld(`{"@type":"Article","audience":"A","isAccessibleForFree":true}`)},
	{"C3", ".....", "a form that books nothing", form},
	{"C3", "-----", "a link that books", `<a href="/table">Book a table</a>`},
	{"C3", ".....", "a business that is only reviewed", ld(`{"@type":"Review","itemReviewed":{"@type":"Bakery","name":"Birch"}}`)},
	{"C3", ".....", "a job to apply for", `<a href="/careers">Apply now</a>`},
	{"C3", "-----", "a specific type, and a contact's language", ld(`{"@type":"Dentist","contactPoint":{"availableLanguage":"es"}}`)},
	{"C3", "---+-", "a price that is no number", ld(`{"@type":"Offer","price":"Call us","businessStatus":"BusinessOperating"}`)},
	{"C3", "--+-+", "free, with a catalog", ld(`{"@type":"OfferCatalog","itemListElement":{"@type":"Offer","price":0}}`)},
	{"C3", "--+--", "an untyped offer", ld(`{"@type":"Service","offers":{"price":"0"}}`)},
	{"C3", "-----", "a delivery charge", ld(`{"@type":"Product","a":{"@type":"DeliveryChargeSpecification","price":5}}`)},
	{"C3", "+++-+", "a service", ld(`{"@type":"Service","audience":"A","areaServed":"A","isAccessibleForFree":true,"availableLanguage":"es"}`)},
}

func TestSignals(t *testing.T) {
	for _, test := range signalTests {
		t.Run(test.id+" "+test.name, func(t *testing.T) {
			a := auditPage(t, "", test.markup)
			if got := a.states(test.id); got != test.want {
				t.Errorf("got %s, want %s: %s", got, test.want, a.results[idPrefix+test.id].Message)
			}
			checkResults(t, a)
		})
	}
}

func TestAgentContract(t *testing.T) {
	const sitemap = "200\n\n<urlset><url><loc>https://site.example/</loc></url></urlset>"
	robots := func(body string) string { return file("/robots.txt", "200\n\n"+body) }
	for _, test := range []struct {
		name, want   string
		inconclusive bool
		files        string
	}{
		{"a refusal is a contract", "++--", false, robots("User-agent: anthropic-AI\nDisallow: /")},
		{"search engines are no AI agents", "+---", false, robots("User-agent: Googlebot\nUser-agent: Bingbot\nAllow: /\n# GPTBot")},
		{"an empty file", "----", false, robots("")},
		{"records inside a web page", "----", false, robots("<!doctype html><html><pre>\nUser-agent: GPTBot\nAllow: /\n</pre>")},
		{"a catch-all of text", "----", false, file("/*", "200\n\nNot found")},
		{"a sitemap at the root", "---+", false, file("/sitemap.xml", sitemap)},
		{"a declared sitemap", "+--+", false, robots("Sitemap: /gone.xml")},
		{"a long llms-full.txt", "--+-", false, file("/llms-full.txt", "200\n\n# A\n"+strings.Repeat("oak ", llmsFullBytes))},
		{"llms.txt is down", "----", true, file("/llms.txt", "timeout")},
		{"but the other is there", "--+-", false, file("/llms.txt", "timeout") + file("/llms-full.txt", "200\n\n# A")},
		{"the sitemap is down", "----", true, file("/sitemap.xml", "503")},
	} {
		a := auditPage(t, "", "<!doctype html><p>A", test.files)
		if got, r := a.states("R1"), a.results["MLI-R1"]; got != test.want || r.Inconclusive != test.inconclusive {
			t.Errorf("%s: got %s, want %s: %+v", test.name, got, test.want, r)
		}
	}
}

func TestTranslationInTheLinkHeader(t *testing.T) {
	page := file("/a", "200\nLink: </es/a>; rel=alternate; hreflang=es\n\n<html lang=en>")
	a := auditPage(t, origin+"/b", "", page)
	if got := a.states("R3"); got != "----" {
		t.Errorf("another page's header counts: %s", got)
	}
	site, _ := newSite(t, origin+"/a", fetch.Options{Fetcher: serve(t, origin+"/b", "", page)})
	if got := run(site, Options{}).states("R3"); got != "++--" {
		t.Errorf("got %s, want ++--", got)
	}
}

func TestPublicDomain(t *testing.T) {
	for host, want := range map[string]string{
		"a.org": "org", "a.b.gov": "gov", "a.edu": "edu", "a.mil": "mil", "gov.uk": "gov.uk", "a.service.gov.uk": "gov.uk", "a.ac.uk": "ac.uk",
		"a.org.au": "org.au", "a.gouv.fr": "gouv.fr", "a.go.jp": "go.jp", "a.gob.mx": "gob.mx", "a.k12.md.us": "k12.md.us", "a.admin.ch": "admin.ch",
		"a.com": "", "a.co.uk": "", "gov.a.com": "", "a.gov.com": "", "go.com": "", "a.go.de": "", "a.org.example": "", "org": "", "127.0.0.1": "",
	} {
		if got := sitekind.PublicDomain(host); got != want {
			t.Errorf("publicDomain(%q) = %q, want %q", host, got, want)
		}
	}
	if got := auditPage(t, "https://www.clinic.org/", "").states("I3"); got != "--+-" {
		t.Errorf("got %s, want --+-", got)
	}
}

func TestDomainListsAreSorted(t *testing.T) {
	for _, list := range [][]string{accreditorDomains, copyrightDomains, formDomains} {
		if !slices.IsSorted(list) {
			t.Errorf("the list that starts with %s is not sorted", list[0])
		}
	}
}

func TestResultShowsItsGrounds(t *testing.T) {
	r := auditPage(t, "", "<p itemscope>Hello</p>\n<p>We are open Tuesdays 9–12 for advice.</p>\n"+ld(`{"a":1,}`)).results["MLI-C2"]
	if want := `Scores 1 of 5: the text gives opening hours ("Tuesdays 9–12") but there is no openingHoursSpecification.`; r.Message != want {
		t.Errorf("got %q, want %q", r.Message, want)
	}
	if len(r.Evidence) != 2 || r.Evidence[0].Line != 2 || r.Evidence[0].Excerpt != "We are open Tuesdays 9–12 for advice." || r.Evidence[1].Line != 3 {
		t.Errorf("want the words and the broken block, and no word against Microdata; got %+v", r.Evidence)
	}
}
