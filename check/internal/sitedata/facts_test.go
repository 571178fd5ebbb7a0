package sitedata

import (
	"context"
	"strings"
	"testing"

	"github.com/readiness/readiness/page"
)

func parse(t *testing.T, html string) *page.Page {
	t.Helper()
	p, err := page.Parse(t.Context(), html, "text/html", "https://site.example/")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestGuessName(t *testing.T) {
	for _, tc := range []struct{ host, title, siteName, want string }{
		{"alder.example", "Stools | Alder", "Alder Works", "Alder Works"},
		{"alder.example", "Stools", "The Joinery", "The Joinery"},
		{"alder.example", "Stools - Alder", "U.K.", "Alder"},
		{"shop.alder.example", "Shop now | Alder & Co", "", "Alder & Co"},
		{"alderworks.example", "Sturdy stools, made by hand at Alder Works.", "", "Alder Works"},
		{"heronbayhotel.example", "Heron Bay Resort & Spa", "", "Heron Bay Resort & Spa"},
		{"stools.example", "The sturdiest stools that anyone has ever made", "", "stools.example"},
		{"heronhotel.example", "Rooms on the bay of Heron - Hotel and spa", "", "heronhotel.example"},
		{"alder.example", "家具 | 工房", "", "alder.example"},
		{"127.0.0.1", "", "", "127.0.0.1"},
	} {
		p := parse(t, `<title>`+tc.title+`</title><meta property="og:site_name" content="`+tc.siteName+`">`)
		if got := guessName(p, tc.host); got != tc.want {
			t.Errorf("%s, %q, %q: got %q, want %q", tc.host, tc.title, tc.siteName, got, tc.want)
		}
	}
}

func TestSumsThatMayBeNoPrice(t *testing.T) {
	for text, want := range map[string]bool{
		"$9 a month": false, "$0/month": false, "$10-$20": false, "$5 Basic": false, "Stool 19 €<p>Free shipping": false,
		"Basket 0,00 €": true, "$4.1M": true, "€2 billion": true, "Save $20": true, "$10 off": true, "Versand ab 20 €": true, "-0.62円": true,
	} {
		if got := PriceOn(t.Context(), parse(t, text)); !got.Found || got.Doubtful != want {
			t.Errorf("%q: %+v, want Doubtful %v", text, got, want)
		}
	}
}

func TestCurrencyOf(t *testing.T) {
	for _, tc := range [][3]string{
		{"$19", "example", "USD"}, {"$3.499", "com.ar", "ARS"}, {"29,99 Euro", "de", "EUR"}, {"CHF 1'299", "ch", "CHF"},
		{"249 kr.", "dk", "DKK"}, {"249 kr", "example", ""}, {"¥500", "example", ""}, {"30,000원", "kr", "KRW"},
	} {
		if got := currencyOf(tc[0], "https://site."+tc[1]); got != tc[2] {
			t.Errorf("%q under .%s: got %q, want %q", tc[0], tc[1], got, tc[2])
		}
	}
}

func TestReadingPricesEndsWithTheContext(t *testing.T) {
	p := parse(t, strings.Repeat("item 7, ", 5000)+"$5")
	ctx, cancel := context.WithCancel(t.Context())
	if !PriceOn(ctx, p).Found {
		t.Fatal("the price at the end was not found")
	}
	if cancel(); PriceOn(ctx, p).Found {
		t.Error("the text was read to its end after the context had ended")
	}
}
