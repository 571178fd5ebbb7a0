package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
)

func TestService(t *testing.T) {
	site := fetch.FS("https://ropewalk.example", os.DirFS("../site"))
	// The real guard, with a resolver and a dialer that reach nothing.
	guarded := fetch.NewHTTP(fetch.HTTPOptions{
		LookupIP: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			t.Errorf("dialled %s", address)
			return nil, errors.New("no network")
		},
	})
	defer guarded.Close()
	for _, tc := range []struct {
		service http.Handler
		url     string
		status  int
		says    string
	}{
		{newService(site, 1), "ropewalk.example", http.StatusOK, `"schema_version"`},
		{newService(site, 1), "ftp://ropewalk.example", http.StatusBadRequest, "not http or https"},
		{newService(site, 0), "ropewalk.example", http.StatusServiceUnavailable, "busy"},
		{newService(guarded, 1), "intranet.example", http.StatusBadGateway, "cannot be reached"},
	} {
		w := httptest.NewRecorder()
		tc.service.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/audit?url="+tc.url, nil))
		if w.Code != tc.status || !strings.Contains(w.Body.String(), tc.says) {
			t.Errorf("%s: got %d %.200s", tc.url, w.Code, w.Body)
		}
	}
}
