package instant_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
)

// spell writes a result as lines that start with what they are.
func spell(r check.Result) string {
	text := fmt.Sprintf("%s: %s\n", r.Status, r.Message)
	for _, e := range r.Evidence {
		text += fmt.Sprintf("see %s:%d%s [%s] %s\n", strings.TrimPrefix(e.URL, origin), e.Line, e.Pointer, e.Excerpt, e.Note)
	}
	return text + "fix: " + r.Fix + "\nexample: " + r.Example
}

type expectation struct {
	name, id string
	site     site
	// want holds parts of the result, one a line. After "!" a part must be absent.
	want string
}

func expectAll(t *testing.T, expectations []expectation) {
	t.Helper()
	for _, tc := range expectations {
		t.Run(tc.name, func(t *testing.T) {
			got := spell(tc.site.judge(t, tc.id))
			for part := range strings.SplitSeq(tc.want, "\n") {
				if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(got, part) == unwanted {
					t.Errorf("holds %q: %v, want %v, in\n%s", part, unwanted, !unwanted, got)
				}
			}
		})
	}
}

func TestResultsNameWhatWasFound(t *testing.T) {
	bare := home("<p>Hello")
	nineteen := ld(`{"@type": "Offer", "price": 19, "priceCurrency": "EUR"}`)
	gig := ld(`{"@type": "MusicEvent", "name": "Gig", "performer": {"@type": "MusicGroup", "name": "Birch", "sameAs": "https://birch.example/"}}`)
	expectAll(t, []expectation{
		{"both blocked bots and their lines", "DSC-04", bare.with("/robots.txt", ok("User-agent: Bingbot\nDisallow: /\n\nUser-agent: Claude-User\nDisallow: /*")),
			"fail: robots.txt shuts out Bingbot and Claude-User.\nsee /robots.txt:2 [User-agent: Bingbot … Disallow: /]\nsee /robots.txt:5 [User-agent: Claude-User … Disallow: /*]\n!Googlebot"},
		{"the ambiguous line", "DSC-04", bare.with("/robots.txt", ok("User-agent: *\nDisallow: /\nAllow: /")),
			"pass:\n: /] ambiguous: "},
		{"both bots that the edge blocks", "DSC-10", bare.with("/ [User-Agent: ClaudeBot]", "403").with("/ [User-Agent: PerplexityBot]", "429"),
			"warn:\nClaudeBot (403) and PerplexityBot (429)."},
		{"a refusal that the rule passes", "DSC-10", bare.with("/ [User-Agent: ClaudeBot]", "451"), "pass:\ndid not come as ClaudeBot (451)"},
		{"no text at all", "DSC-02", home(`<div id="root"></div>`), "fail: Without JavaScript the page shows no text"},
		{"text only in noscript", "DSC-02", home("<h1>Alder</h1><noscript>" + strings.Repeat("word ", 150)), "pass:\nall except 1 word are in noscript"},
		{"a past unavailable_after", "DSC-07", home(`<meta name="robots" content="unavailable_after: 2020-01-01">`), "pass:\nthis date has passed"},
		{"a feed as the sitemap", "DSC-06", bare.with("/sitemap.xml", ok(`<rss><channel><item><link>https://alder.example/</link></item></channel></rss>`)),
			"fail:\nsearch engines accept"},
		{"relative addresses in the sitemap", "DSC-06", bare.with("/sitemap.xml", ok("<urlset><url><loc>https://alder.example/</loc></url>\n<url><loc>/about</loc></url></urlset>")),
			"warn:\nsee /sitemap.xml:2 [/about] counted, but 1 loc is relative"},
		{"a long address stays whole", "DSC-08", site{origin + "/" + strings.Repeat("a", 300): ok("<p>Hello")}, strings.Repeat("a", 300) + `">`},
		{"the site's own words, shortened", "DSC-09", home(`<title>Alder | Stools | ` + strings.Repeat("wood ", 20) + `</title><meta name="description" content="We make sturdy stools by hand, from oak and from alder. ` + strings.Repeat("More ", 30) + `">`),
			"warn: The title has 116 characters, more than 70\n<title>Alder | Stools</title>\nand from alder.\">"},
		{"no JSON-LD to speak of", "SEM-03", bare, "fail: With no JSON-LD, the page declares no product, service or other offering."},
		{"JSON-LD about something else", "SEM-02", home(nineteen), "fail: The JSON-LD has no Organization; it describes Offer."},
		{"a lone field", "ACT-02", home(`<form><input name="q"></form>`), "fail: The one form field has no label."},
		{"no labels at all", "ACT-02", home(`<form><input name="a"><input name="b"></form>`), "fail: None of the 2 form fields has a label."},
		{"Microdata", "SEM-02", home(`<div itemscope itemtype="https://schema.org/Organization">`), "fail:\nthe page has Microdata\n!RDFa"},
		{"RDFa", "FRS-01", home(`<div vocab="https://schema.org/" typeof="WebPage">`), "fail:\nthe page has RDFa\nsee /sitemap.xml:0 [] answered 404"},
		{"a date that could be copied", "FRS-01", home(`<meta property="article:modified_time" content="2026-09-30">`), "fail:\n[2026-09-30] article:modified_time does not count"},
		{"the fault of a block", "SEM-01", home("\n" + ld(" ")), "warn: The one JSON-LD block does not parse. Line 2: the block is blank."},
		{"a broken block behind a gap", "SEM-04", home(ld(`{"@type": "WebSite",}`)), "warn:\nsee /:1\na trailing comma"},
		{"somebody else's Organization", "SEM-02", home("<title>Gig | Alder</title>" + gig),
			"warn: The MusicGroup \"Birch\" has no url.\nmay be somebody else's\n\"@type\": \"Organization\"\n\"name\": \"Alder\""},
		{"somebody else's profile", "ENT-03", home(gig + `<a href="https://x.com/share?u=1">Share</a> <a href="https://x.com/alder">X</a>`),
			"warn:\n\"sameAs\": [\"https://x.com/alder\", "},
		{"an entity with no @id to merge by", "ENT-05", home("\n" + ld(`{"@type": "Bakery", "name": "Alder"}`)), "in your Bakery on line 2"},
		{"the structured price and the prices seen", "FCT-03", home(ld(`{"@type": "Offer", "price": "19.90", "priceCurrency": "EUR"}`) + "<p>Now 24,90 €, was €29"),
			"fail: The structured price 19.9 EUR is not in the visible text, which shows 24,90 € and €29.\nsee /:1/price [price: 19.90]\n<p>Price: 19.90 EUR</p>"},
		{"the price, not the first such number", "FCT-03", home(nineteen + "<p>Room 19<p>Stool €19"), "pass:\n[Stool €19] shows 19 EUR"},
		{"a number that agrees by chance", "FCT-03", home(nineteen + "<p>Room 19"), "pass:\n19 EUR is not shown as a price (see TRU-02)"},
		{"another currency on the page", "FCT-03", home(nineteen + "<p>19 AED"), "pass:\nonly in another currency (see TRU-02)\n[19 AED]"},
		{"free as the price", "FCT-03", home(ld(`{"@type": "Offer", "price": 0, "priceCurrency": "EUR"}`) + "<p>Free"), "pass:\n[Free] shows 0 EUR"},
		{"a price on an untyped offer", "FCT-01", home(ld(`{"@type": "Course", "@id": "#c", "name": "Joinery", "offers": {"price": 19}}`)),
			"fail:\nsee /:1/offers/price [price: 19] not counted: it must be on\n\"@type\": \"Course\"\n\"@id\": \"https://alder.example/#c\""},
		{"a price property in the wrong case", "FCT-01", home(ld(`{"@type": "AggregateOffer", "lowprice": 19}`)), "fail:\n[lowprice] not counted: it must be spelled lowPrice"},
		{"a currency property in the wrong case", "FCT-01", home(ld(`{"@type": "Offer", "price": 19, "pricecurrency": "USD"}`)), "warn:\nmust be spelled priceCurrency"},
		{"an object as the price", "FCT-01", home(ld(`{"@type": "Offer", "price": {"amount": 19}}`)), "fail:\nan object is not one"},
		{"a stray NUL", "AGI-03", bare.with("/llms.txt", ok("# Alder\x00")), "warn: /llms.txt is not text\na NUL"},
		{"a symbol as the currency", "FCT-01", home(ld(`{"@type": "Offer", "price": 19, "priceCurrency": "$"}`)), "pass:\n\"$\" is not written as an ISO 4217 code"},
		{"a price before other sums", "FCT-02", home("<p>Basket: $0.00<p>Free shipping over $50<p>We raised $3.9M<p>Stool $19"), "pass: The page shows a price: \"$19\".\n!may not"},
		{"a sum that may be no price", "FCT-02", home("<p>Up to $40 for every one of them"), "pass: The page shows a sum of money\nmay not be the price"},
		{"a sum that is no price", "FCT-02", home("<p>Free shipping over $50"), "pass:\nan order's threshold and no price (see TRU-02)"},
		{"what became of the pricing page", "FCT-02", home(`<a href="/pricing">More</a>`), "fail:\n(answered 404)\nsee /pricing:0"},
		{"a localized pricing link", "FCT-02", home(`<html lang="de"><a href="/1">Preise</a>`).with("/1", ok("5 €")), "fail:\n[Preise → /1] this link would count with localized keywords"},
		{"a localized action", "ACT-01", home(`<html lang="de"><a href="/1">Jetzt buchen</a>`), "fail:\n[Jetzt buchen → /1] this link would count with localized keywords"},
		{"the words of the rule", "ACT-01", home(`<html lang="en"><a href="/1">Order online</a>`), "fail:\nby the words book, reserve\n!only English"},
		{"the plainest action", "ACT-01", home(`<a href="/books">Books</a> <a href="#">Buy</a> <a href="/x">Contact</a>`), "pass:\n[Contact → /x] a call to action"},
		{"an action by chance", "ACT-01", home(`<a href="/legal">All rights reserved</a>`), "pass:\ncounted for its words"},
		{"the plainest policy, and another's", "FCT-04",
			home(`<a href="/news/1">Why the new rules on privacy will change how every one of us does the shopping</a> <a href="/p">Privacy</a> <a href="https://policies.google.com/terms">Terms</a>`),
			"pass:\n[Privacy → /p] privacy\nterms: counted for its words"},
		{"a language that we lack", "FCT-04", home(`<html lang="sw"><a href="/1">Masharti</a>`), "fail:\nno keywords for the language \"sw\""},
		{"the field without a label", "ACT-02", home("<form><input aria-label=a>\n<input name=q placeholder=Town></form>"),
			"warn: 1 of 2 form fields has no label.\nsee /:2 [<input name=\"q\" placeholder=\"Town\">] a placeholder is not a label"},
	})
}
