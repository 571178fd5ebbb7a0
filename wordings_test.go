package readiness_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/readinesstest"
)

// auditMarkup audits an inner page that holds little but some markup.
func auditMarkup(t *testing.T, markup string) *readiness.Report {
	t.Helper()
	const origin = "https://alder.example"
	files := fstest.MapFS{"page.html": {Data: []byte("<!doctype html><meta charset=utf-8>" + markup)}}
	return mustAudit(t, origin+"/page.html", readiness.Options{Fetcher: fetch.FS(origin, files), Now: readinesstest.Now()})
}

func entities(nodes ...string) string {
	return `<script type="application/ld+json">[` + strings.Join(nodes, ",") + `]</script>`
}

func TestVerdictsHoldHoweverASiteWordsIt(t *testing.T) {
	const (
		own     = `{"@type":"Organization","name":"Alder","url":"https://alder.example/"}`
		address = `"address":{"streetAddress":"1 High St"}`
		shop    = `<h1>Oak stool</h1><p>$62.00</p>`
	)
	priced := func(amount, currency string) string {
		return entities(fmt.Sprintf(`{"@type":"Product","name":"Stool","offers":{"@type":"Offer","price":%q,"priceCurrency":%q}}`, amount, currency))
	}
	for want, pages := range map[string][]string{
		"TRU-01 fail": {entities(`{"@type":"Organization","description":"Lorem Ipsum is simply dummy text"}`), entities(`{"@type":"WebSite","description":"Optional description goes here"}`)},
		"TRU-02 warn": {"Cart (0) $0.00", "Your bag: €0,00", "Free shipping $75+", "Customers save an average of $730 a year", "Our funding goal: $5,000"},
		"TRU-02 pass": {
			"Wicker basket $25", "<p>Golf cart<p>$4,000", "Income tax return: $150", "We will clean the whole of your house for a flat $120.",
			priced("20", "USD") + "$10–20", priced("10", "EUR") + "10 - 20 €",
		},
		"TRU-02 fail": {priced("15", "USD") + "$10–20"},
		"TRU-03 fail": {
			entities(own, `{"@type":"Offer","seller":{"@type":"Organization","name":"Keen","url":"https://keen.example","telephone":"123456"}}`),
			entities(own, `{"@type":"Restaurant","name":"Luigi",`+address+`,"review":{"@type":"Review","author":`+own+`}}`),
		},
		"TRU-03 pass": {entities(`{"@type":"JobPosting","hiringOrganization":` + own + `,"jobLocation":{"@type":"Place",` + address + `}}`)},
		"TRU-04 warn": {
			shop + `<form><input name="term"><button>Go</button></form>`,
			shop + `<form><input type="search"><button>Find a book</button></form>`,
			shop + `<form><input type="checkbox" name="a"><button>I agree</button></form>`,
		},
		"MLI-C2 na": {"The festival, which opened on 4 July 2025, drew thousands.", "<p>October 1, 2026<p>Sign up for our newsletter"},
		"MLI-C3 fail": {
			`<form><input type="date"><button>Book lesson</button></form>`, `<form><input type="email"><button>Apply</button></form>`,
			`<a href="/order/">Order a cake</a>`, "Membership is €12 a month and you can leave whenever you like.",
		},
		"MLI-C3 na": {
			`<form><input name="filter"><button>Apply</button></form>`, `<a href="/book/">Book</a>`, `<a href="/reserve">Reserve history</a>`,
			`<a href="/essays/1">Order in nature</a>`, "<article>Average rent rose from $900 to $1,100 per month, the report found.</article>",
		},
		"MLI-I3 fail": {`<a href="https://other.example/">Officially licensed merchandise</a>`},
	} {
		id, status, _ := strings.Cut(want, " ")
		for _, markup := range pages {
			if got, _ := auditMarkup(t, markup).Check(id); string(got.Status) != status {
				t.Errorf("%s: want %s, got %s: %s", markup, want, got.Status, got.Message)
			}
		}
	}
}

func TestExamplesTakeTheRightWords(t *testing.T) {
	for _, c := range []struct{ id, markup, holds string }{
		{"FCT-01", "<h1>Oak stool</h1><p>£62<h2>You may also like</h2><p>Ash bench £120", `"price": "62"`},
		{"FCT-01", "<h1>Oak stool</h1><p>The oak stool costs £62.", `"price": "62"`},
		{"FCT-01", "<h1>Oak stool</h1><p>A cushion for it costs £12.", `"price": "TODO`},
		{"FCT-01", "<p>Oak stool – £62", `"price": "62"`},
		{"FCT-01", "<h1>Oak stool</h1><p>Deposit: £20", `"price": "TODO`},
		{"SEM-02", "<title>Thinking in Alder</title>", `"name": "Alder"`},
		{"SEM-02", `<meta property="og:site_name" content="Alder | We do wood">`, `"name": "Alder"`},
	} {
		if got, _ := auditMarkup(t, c.markup).Check(c.id); !strings.Contains(got.Example, c.holds) {
			t.Errorf("%s: no %s in\n%s", c.markup, c.holds, got.Example)
		}
	}
}

func TestSmallSitesShowTheirKind(t *testing.T) {
	for markup, want := range map[string]string{
		`<a href="tel:1">Call</a><a href="/t">Treatments</a>`:                                                       "service",
		`<p>We are a non-profit.<a href="/donate">Donate</a>`:                                                       "public",
		`<a href="/a">Council tax</a><a href="/b">Bins and recycling</a>`:                                           "public",
		`<h1>Tee</h1><p>12,90 €</p><button>In den Warenkorb</button>`:                                               "shop",
		strings.Repeat("<article><time>1 May</time></article>", 3) + `<a href="/f">RSS</a><a href="/a">Archive</a>`: "publisher",
	} {
		if got := auditMarkup(t, markup).Profile; string(got.Kind) != want {
			t.Errorf("%s: want %s, got %+v", markup, want, got)
		}
	}
}

func TestWallsInOtherWords(t *testing.T) {
	for text, want := range map[string]bool{
		"Please complete the check below to continue to the site.":                                                                   true,
		"We have detected automated activity. Access is temporarily restricted.":                                                     true,
		"You do not have permission to view this site.":                                                                              true,
		"Complete the puzzle of the day, and win a mug. New every morning. Made by two friends in Leeds, for people who like words.": false,
	} {
		if got, _ := auditMarkup(t, "<html><body><p>"+text).Check("DSC-01"); got.Inconclusive != want {
			t.Errorf("%s: %s", text, got.Message)
		}
	}
}
