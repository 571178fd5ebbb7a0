package visual

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/page"
)

// A showing is a browser that shows one page, whatever it is served.
type showing struct {
	html string
	gaps []string
	err  error
}

func (s showing) Render(ctx context.Context, _ *fetch.Session, served fetch.Reply) (page.Rendering, error) {
	p, err := page.Parse(ctx, s.html, "text/html; charset=utf-8", served.URL)
	if err != nil {
		return page.Rendering{}, err
	}
	start, end := p.Main()
	return page.Rendering{URL: served.URL, HTML: s.html, Text: p.Text()[start:end], Gaps: s.gaps}, s.err
}

func run(t *testing.T, c check.Check, served string, browser check.Browser) (check.Result, *Summary) {
	t.Helper()
	replies, err := fixture.Parse("site.txtar", []byte("-- https://kiln.example/ --\n200\nContent-Type: text/html\n\n"+served+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	session, err := fetch.NewSession(t.Context(), "https://kiln.example/", fetch.Options{Fetcher: replies})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	site := check.NewSite(session, check.Options{Browser: browser})
	result := site.Run(t.Context(), c)
	return result, Summarize(t.Context(), site, map[string]check.Result{c.Info().ID: result})
}

// paragraph has n words that no other stem's has.
func paragraph(stem string, n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = fmt.Sprint(stem, i)
	}
	return "<p>" + strings.Join(words, " ") + "</p>"
}

func jsonLD(members string) string {
	return `<script type="application/ld+json">{"@context":"https://schema.org",` + members + `}</script>`
}

func TestWhatNeedsScripts(t *testing.T) {
	text, shop := paragraph("a", 80), jsonLD(`"@type":"Store","name":"Kiln"`)
	product := jsonLD(`"@type":"Product","name":"Mug","offers":{"@type":"Offer","price":"19.50"}`)
	for name, c := range map[string]struct {
		served, shown string
		want          check.Status
		says          string
	}{
		"the same":             {text, text, check.Pass, "(80 words of main text)"},
		"a fifth":              {text, text + paragraph("b", 20), check.Pass, "20% of the main text (20 of 100 words)"},
		"over a fifth":         {text, text + paragraph("b", 21), check.Warn, "21 of 101"},
		"half":                 {text, text + paragraph("b", 80), check.Warn, "50%"},
		"over half":            {text, text + paragraph("b", 81), check.Fail, "81 of 161"},
		"a shell":              {`<div id="root"></div>`, text, check.Fail, "100%"},
		"other text as long":   {paragraph("b", 80), text, check.Fail, "100%"},
		"the same words mixed": {"<p>fire we clay the by hand</p>", "<p>we fire the clay hand by</p>", check.Fail, "100%"},
		"moved and restyled":   {"<p>Open daily</p><p>We fire clay, by hand.</p>", "<p>WE FI\u00ADRE <b>clay</b> by hand</p><p>Open</p><p>daily</p>", check.Pass, "All"},
		"words set apart":      {"<p><b>Oak</b><i>stool for one</i>", "<p>Oak stool for one", check.Pass, "All"},
		"text taken away":      {text + paragraph("b", 500), text, check.Pass, "All"},
		"a menu":               {"<main>" + text + "</main>", "<nav>" + paragraph("b", 90) + " $5</nav><main>" + text + "</main>", check.Pass, "All"},
		"no spaces":            {"<p>我们手工烧制陶器</p>", "<p>我们手工烧制陶器每天上午十点开门欢迎参观</p>", check.Fail, "60% of the main text (6 of 10 words)"},
		"the price":            {text, text + "<p>$19.50</p>", check.Fail, "1 of 1 price"},
		"one price of three":   {text + "<p>$5<p>$6", text + "<p>$5<p>$6<p>$7", check.Warn, "1 of 3 prices"},
		"a price reformatted":  {text + "<p>19,50 €</p>", text + "<p>€19<sup>50</sup></p>", check.Pass, ""},
		"a price in JSON-LD":   {text + product, text + product + "<p>$19.50</p>", check.Pass, ""},
		"sums, not prices":     {text, text + "<p>Free shipping on orders over $50</p><p>Cart: $0.00</p>", check.Pass, ""},
		"the JSON-LD":          {text, text + shop, check.Fail, "1 of 1 type of JSON-LD"},
		"some JSON-LD":         {text + product, text + product + shop, check.Warn, "1 of 3 types"},
		"nothing":              {"<canvas></canvas>", "", check.NA, "nothing to compare"},
	} {
		got, summary := run(t, gapCheck(), c.served, showing{html: c.shown})
		if got.Status != c.want || got.Inconclusive || !strings.Contains(got.Message, c.says) || (summary == nil) != (c.want == check.NA) {
			t.Errorf("%s: want %s with %q, got %+v", name, c.want, c.says, got)
		}
	}
}

func TestOnlyAFailureStandsWhenTheBrowserSawLess(t *testing.T) {
	text, gaps := paragraph("a", 80), []string{"app.js: timed out"}
	for _, c := range []struct {
		browser      check.Browser
		want         check.Status
		inconclusive bool
	}{
		{nil, check.NA, false},
		{showing{err: errors.New("it crashed")}, check.NA, true},
		{showing{gaps: gaps}, check.NA, true},
		{showing{html: text, gaps: gaps}, check.Pass, true},
		{showing{html: paragraph("b", 9), gaps: gaps}, check.Fail, false},
	} {
		if got, _ := run(t, gapCheck(), text, c.browser); got.Status != c.want || got.Inconclusive != c.inconclusive || len(got.Evidence) == 0 && c.inconclusive {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestTextAgainstMarkup(t *testing.T) {
	script := func(n int) string { return "<script>" + strings.Repeat("f(1);", n/5) + "</script>" }
	for served, want := range map[string]check.Status{
		paragraph("a", 50) + script(20_000):      check.Pass,
		paragraph("a", 50) + script(200_000):     check.Warn,
		paragraph("a", 20_000) + script(200_000): check.Pass,
		script(200_000):                          check.NA,
	} {
		got, s := run(t, ratioCheck(), served, nil)
		if got.Status != want || s.HTMLBytes != len(served)+1 || s.HTMLTokens <= s.TextTokens || s.Comparison != nil {
			t.Errorf("%.30s: want %s, got %+v and %+v", served, want, got, s)
		}
	}
}

// The counts are the o200k tokenizer's.
func TestTokensAreNearATokenizers(t *testing.T) {
	for text, want := range map[string]float64{
		"We throw, glaze and fire every mug by hand, and the studio opens at ten each day. ":                20001,
		`<li class="nav-item"><a href="/classes/2026/wheel?ref=top" data-id="4817">Classes</a></li>` + "\n": 32000,
		"Мы вручную обжигаем каждую чашку, а мастерская открывается в десять часов утра. ":                  23001,
		"我们手工烧制每一个杯子，工作室每天上午十点开门。":                                                                          19000,
	} {
		if got := float64(tokens(strings.Repeat(text, 1000))); math.Abs(got/want-1) > 0.25 {
			t.Errorf("%s: got %v, want about %v", text, got, want)
		}
	}
}
