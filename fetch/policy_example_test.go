package fetch_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
)

func ExamplePolicy() {
	guarded := fetch.NewHTTP(fetch.HTTPOptions{Policy: fetch.Policy{
		AllowHosts: []string{"staging.shop.example", "127.0.0.1:3000"},
	}})
	defer guarded.Close()
	// Pass guarded as the Fetcher of an audit.
}

func TestAllowHostsTakesAHostWithOrWithoutItsPort(t *testing.T) {
	guarded := fetch.NewHTTP(fetch.HTTPOptions{
		Policy: fetch.Policy{AllowHosts: []string{"Staging.example", "db.example:3000"}},
		LookupIP: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
		},
		Dial: func(context.Context, string, string) (net.Conn, error) { return nil, fmt.Errorf("dialled") },
	})
	defer guarded.Close()
	for host, want := range map[string]string{
		"staging.example": "dialled", "staging.example:22": "port 22", "db.example:3000": "dialled",
		"db.example": "not a public address", "other.example": "not a public address",
	} {
		_, err := guarded.Fetch(t.Context(), &fetch.Request{URL: &url.URL{Scheme: "http", Host: host, Path: "/"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", host, err, want)
		}
	}
}
