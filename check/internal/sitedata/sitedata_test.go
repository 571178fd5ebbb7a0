package sitedata

import (
	"context"
	"strings"
	"testing"
)

func TestName(t *testing.T) {
	const unknown = Todo + "your name"
	for _, tc := range []struct{ host, title, siteName, want string }{
		{"alder.example", "Stools | Alder", "Alder Works", "Alder Works"},
		{"alder.example", "Stools", "The Joinery", "The Joinery"},
		{"alder.example", "Stools - Alder", "U.K.", "Alder"},
		{"shop.alder.example", "Shop now | Alder & Co", "", "Alder & Co"},
		{"alderworks.example", "Sturdy stools, made by hand at Alder Works.", "", "Alder Works"},
		{"heronbayhotel.example", "Heron Bay Resort & Spa", "", "Heron Bay Resort & Spa"},
		{"stools.example", "The sturdiest stools that anyone has ever made", "", unknown},
		{"heronhotel.example", "Rooms on the bay of Heron - Hotel and spa", "", unknown},
		{"alder.example", "家具 | 工房", "", unknown},
	} {
		site := siteAt(t, "https://"+tc.host, `<title>`+tc.title+`</title><meta property="og:site_name" content="`+tc.siteName+`">`)
		if got := Name(t.Context(), site); got != tc.want {
			t.Errorf("%s, %q, %q: got %q, want %q", tc.host, tc.title, tc.siteName, got, tc.want)
		}
	}
}

func TestSumsThatAreNoPrice(t *testing.T) {
	for text, isOther := range map[string]bool{
		"$9 a month": false, "$0/month": false, "$10-$20": false, "$5 Basic": false, "Stool 19 €<p>Free shipping": false,
		"Tickets for the tour of the mill cost $12 at the door.": false, "Homes from $1.2 million": false,
		"Basket 0,00 €": true, "$4.1M": true, "€2 billion": true, "Save $20": true, "$10 off": true, "Versand ab 20 €": true, "-0.62円": true,
		"Lunch delivery from $12 a meal": false, "Free shipping from $50": true, "Delivery is £4.95": true, "Total $0.00": true,
		"Salary: £30,000 a year": true, "Gifts under $50": true, "<b>$80,000</b><p>raised": true,
	} {
		if got := HomePrice(t.Context(), siteOf(t, text)); !got.Found || (got.Instead != "") != isOther {
			t.Errorf("%q: %+v, want another meaning: %v", text, got, isOther)
		}
	}
}

func TestShownOffer(t *testing.T) {
	for _, tc := range []struct {
		domain, html string
		want         Offer
	}{
		{"example", "<h1>Oak stool</h1><p>29,99 Euro", Offer{"Oak stool", "29.99", "EUR"}},
		{"example", "<h1>Oak stool</h1><p>CHF 1'299", Offer{"Oak stool", "1299", "CHF"}},
		{"dk", "<h1>Oak stool</h1><p>249 kr.", Offer{"Oak stool", "249", "DKK"}},
		{"example", "<h1>Oak stool</h1><p>249 kr", Offer{"Oak stool", "249", ""}},
		{"ca", "<h1>Oak stool</h1><p>12 reviews<p>Was $80<p>Now $62", Offer{"Oak stool", "62", "CAD"}},
		{"example", "<h1>Oak stool</h1><p>Made by hand.<p>£62", Offer{"Oak stool", "62", "GBP"}},
		{"example", `<meta property="og:title" content="Oak stool"><meta property="og:price:amount" content="62.00"><meta property="og:price:currency" content="AUD">` +
			"<h1>Oak stool</h1><p>Brown<p>$62<p>$6", Offer{"Oak stool", "62", "AUD"}},
		{"example", `<meta property="og:title" content="Oak stool"><meta property="og:price:amount" content="80"><h1>Oak stool</h1><p>Brown<p>£62<p>£80`, Offer{}},
		{"example", "<h1>Oak stool</h1><p>£80<p>£62", Offer{}},
		{"example", "<h1>Oak stool</h1><p>Beeswax<p>£6", Offer{}},
		{"example", "<h1>Pricing</h1><p>£62", Offer{}},
		{"example", "<h1>Oak stool</h1><p>From £62", Offer{}},
	} {
		if got := ShownOffer(t.Context(), siteAt(t, "https://alder."+tc.domain, tc.html)); got != tc.want {
			t.Errorf("%q under .%s: got %+v, want %+v", tc.html, tc.domain, got, tc.want)
		}
	}
}

func TestReadingPricesEndsWithTheContext(t *testing.T) {
	site := siteOf(t, strings.Repeat("item 7, ", 5000)+"$5")
	ctx, cancel := context.WithCancel(t.Context())
	p := site.Page(ctx)
	if !PriceOn(ctx, site, p).Found {
		t.Fatal("the price at the end was not found")
	}
	if cancel(); PriceOn(ctx, site, p).Found {
		t.Error("the text was read to its end after the context had ended")
	}
}

func TestHollowActions(t *testing.T) {
	for html, want := range map[string]string{
		`<form><input name="s"><button>Go</button></form>`:                                   "a search form",
		`<form><input name="user"><input type="password"><button>Go</button></form>`:         "a login form",
		`<form><input type="checkbox" name="ads"><button>Accept all</button></form>`:         "a consent form",
		`<form action="/localization"><select name="c"></select><button>Set</button></form>`: "a choice of language or currency",
		`<a href="/bookcases">Bookcases</a>`:                                                 "a link that holds a keyword by chance",
		`<a href="#">Buy</a>`:                                                                "a link that leads nowhere without a script",
		`<form action="/search"><input type="date"><button>Search</button></form>`:           "",
		`<form><input type="number"><button>Add to cart</button></form>`:                     "",
		`<a href="/books">Books</a> <a href="/1">Book a table</a>`:                           "",
	} {
		if got := MainAction(t.Context(), siteOf(t, html), false); !got.Found || got.Hollow != want {
			t.Errorf("%s: got %+v, want Hollow %q", html, got, want)
		}
	}
}

func TestActionsExample(t *testing.T) {
	got := ActionsExample(t.Context(), siteOf(t, `<form action="/find"><input name="q"><button>Search</button></form><a href="/visit">Book a table</a>`))
	for _, part := range []string{`"ReserveAction", "name": "Book a table", "target": "https://alder.example/visit"`, `"https://alder.example/find?q={query}"`} {
		if !strings.Contains(got, part) {
			t.Errorf("%s is not in\n%s", part, got)
		}
	}
	unfilled := ActionsExample(t.Context(), siteOf(t, "<p>Hello"))
	if declared, vague := siteOf(t, unfilled).Graph(t.Context()).Capabilities(); len(declared) > 0 || vague {
		t.Errorf("pasted unchanged, this declares %v (vague: %v):\n%s", declared, vague, unfilled)
	}
}

func TestWhose(t *testing.T) {
	const title = "<title>News - Alder Works</title>"
	for json, want := range map[string]string{
		`{"@type": "Product", "brand": {"name": "Keenedge", "email": "a@b.example"}}`:                                  `the brand "Keenedge"`,
		`{"@type": "Product", "brand": {"name": "Alder", "email": "a@b.example"}}`:                                     "",
		`{"@type": "Article", "author": {"name": "Wren", "contactPoint": {"email": "a@b.example"}}}`:                   `the author "Wren"`,
		`{"@type": "Article", "publisher": {"@type": "Organization", "name": "Birch Media", "email": "a@b.example"}}`:  "",
		`{"@type": "Event", "location": {"@type": "Place", "name": "Corn Hall", "telephone": "555 0100"}}`:             `the venue "Corn Hall"`,
		`{"@type": "Bakery", "name": "Alder Works", "location": {"@type": "Place", "name": "Mill", "telephone": "5"}}`: "",
	} {
		if got := Contact(t.Context(), siteOf(t, title+ld(json))); got.Holder == nil || got.Whose != want {
			t.Errorf("%s: got %q, want %q", json, got.Whose, want)
		}
	}
}
