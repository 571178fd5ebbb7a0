package gateway

import (
	"net/url"
	"testing"
)

func TestSameSite(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"shop.example", "api.shop.example"}: true, {"www.shop.example", "SHOP.example."}: true,
		{"shop.example", "shop.example.evil.example"}: false, {"shop.example", "evilshop.example"}: false,
		{"a.github.io", "b.github.io"}: false, {"192.0.2.1", "198.51.2.1"}: false, {"localhost:1", "localhost:2"}: false,
	} {
		if got := SameSite(&url.URL{Scheme: "https", Host: pair[0]}, &url.URL{Scheme: "https", Host: pair[1]}); got != want {
			t.Errorf("%v: got %t", pair, got)
		}
	}
}
