package weburl

import (
	"net/url"
	"testing"
)

func parse(t *testing.T, raw string) *url.URL {
	t.Helper()
	u, err := url.Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestSame(t *testing.T) {
	for _, tc := range []struct {
		a, b string
		want bool
	}{
		{"https://WWW.Shop.example:8443/a", "http://shop.example/", true},
		{"https://bücher.example", "https://xn--bcher-kva.example.", true},
		{"https://www.www.shop.example", "https://shop.example", false},
		{"https://blog.shop.example", "https://shop.example", false},
		{"mailto:a@shop.example", "tel:1", false},
	} {
		if got := Same(parse(t, tc.a), parse(t, tc.b)); got != tc.want {
			t.Errorf("Same(%s, %s) = %v, want %v", tc.a, tc.b, got, tc.want)
		}
	}
}

func TestOrigin(t *testing.T) {
	for in, want := range map[string]string{
		"HTTPS://Shop.Example:443/a?b": "https://shop.example",
		"http://shop.example:443":      "http://shop.example:443",
		"http://[::1]:80/":             "http://[::1]",
		"https://bücher.example:8443":  "https://xn--bcher-kva.example:8443",
	} {
		if got := Origin(parse(t, in)); got != want {
			t.Errorf("Origin(%s) = %s, want %s", in, got, want)
		}
	}
}
