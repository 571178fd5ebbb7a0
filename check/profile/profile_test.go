package profile_test

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/profile"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

func profileOf(t *testing.T, address, html string) profile.Profile {
	t.Helper()
	address = "https://" + address
	served, err := fixture.Parse("test.txtar", []byte("-- "+address+" --\n200\nContent-Type: text/html; charset=utf-8\n\n"+html))
	if err != nil {
		t.Fatal(err)
	}
	session, err := fetch.NewSession(t.Context(), address, fetch.Options{Fetcher: served})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	return profile.Of(t.Context(), check.NewSite(session, check.Options{}))
}

func links(texts ...string) string {
	return `<a href="/a">` + strings.Join(texts, `</a> <a href="/a">`) + "</a>"
}

func ld(json string) string { return `<script type="application/ld+json">` + json + "</script>" }

func TestKind(t *testing.T) {
	story := ld(`{"@type":"BlogPosting","headline":"Oak"}`)
	for _, c := range []struct {
		address, html string
		want          profile.Kind
		sells         bool
	}{
		{"a.example/", links("Warenkorb", "Versand") + "<p>19,90 €</p>", profile.Shop, true},
		{"a.example/product/oak/", story + "<p>£62</p><button>Add to cart</button>", profile.Shop, true},
		{"a.example/", links("Our services", "Request a quote"), profile.Service, true},
		{"a.example/blog/oak", story + links("Pricing", "Book a demo"), profile.Service, true},
		{"a.example/blog/oak", story + links("Solutions"), profile.Unknown, false},
		{"a.example/2026/oak", story + "<p>The roof cost the council $8,400 last year.</p>", profile.Publisher, false},
		{"a.example/viewtopic.php", "<h1>Glue</h1>", profile.Publisher, false},
		{"a.example/", links("World", "Politics", "Sport"), profile.Publisher, false},
		{"docs.a.example/", links("Pricing"), profile.Docs, false},
		{"a.gov.uk/", "<h1>Bins</h1>", profile.Public, false},
		{"a.edu/", links("Apply now"), profile.Public, false},
		{"a.edu/", links("Buy tickets"), profile.Public, true},
		{"a.org/", links("Donate"), profile.Public, false},
		{"a.org/", "<h1>Oak</h1>", profile.Unknown, false},
	} {
		if got := profileOf(t, c.address, c.html); got.Kind != c.want || got.Sells != c.sells {
			t.Errorf("%s with %s is %+v, want %s and %v", c.address, c.html, got, c.want, c.sells)
		}
	}
}

func TestPlatform(t *testing.T) {
	for html, want := range map[string]string{
		`<meta name="generator" content="Hugo 0.140.0">`:                             "Hugo",
		`<meta name="generator" content="Ghostwriter 2">`:                            "",
		`<script src="/_next/static/chunks/main.js"></script>`:                       "Next.js",
		`<link rel="stylesheet" href="/wp-content/themes/oak/style.css">`:            "WordPress",
		`<a href="https://blog.example/wp-content/oak.pdf">Made with WordPress</a>`:  "",
		`<meta name="generator" content="Astro v5"><script src="/wp-includes/a.js">`: "Astro",
	} {
		if got := profileOf(t, "a.example/", html).Platform; got != want {
			t.Errorf("%s is made with %q, want %q", html, got, want)
		}
	}
}

func TestALibrarysAPIIsNoWebAPI(t *testing.T) {
	if profileOf(t, "docs.a.example/", links("API reference")).HasAPI || !profileOf(t, "docs.a.example/", links("API reference")+"<pre>curl /v1</pre>").HasAPI {
		t.Error("only the second manual is of an API that answers requests")
	}
}
