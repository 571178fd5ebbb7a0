package fetch_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/fetch"
)

func addrs(list string) (all []netip.Addr) {
	for field := range strings.FieldsSeq(list) {
		all = append(all, netip.MustParseAddr(field))
	}
	return all
}

func resolvingTo(answers ...netip.Addr) *network {
	return &network{lookup: func(string) []netip.Addr { return answers }}
}

// reaches reports whether the guard lets a request through to the fake dialer.
func reaches(t *testing.T, n *network, policy fetch.Policy, url string) bool {
	t.Helper()
	_, err := get(t, n.guarded(t, policy), url)
	dialed := len(n.dials()) > 0
	if dialed != errors.Is(err, errNoRoute) || dialed == errors.Is(err, fetch.ErrBlocked) {
		t.Errorf("%s: dialed %v with error %v", url, n.dials(), err)
	}
	return dialed
}

func lastOf(p netip.Prefix) netip.Addr {
	bytes := p.Addr().AsSlice()
	for bit := p.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	addr, _ := netip.AddrFromSlice(bytes)
	return addr
}

func TestEveryRangeIsRefusedAndItsNeighborsAreNot(t *testing.T) {
	var refused []netip.Prefix
	for field := range strings.FieldsSeq(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
		192.0.0.0/24 192.0.2.0/24 192.31.196.0/24 192.52.193.0/24 192.88.99.0/24 192.168.0.0/16 192.175.48.0/24
		198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/4 240.0.0.0/4
		::/3 4000::/2 8000::/1 ::1/128 fc00::/7 fe80::/10 ff00::/8 64:ff9b::/96 64:ff9b:1::/48
		2001::/23 2001:db8::/32 2002::/16 2620:4f:8000::/48 3fff::/20`) {
		refused = append(refused, netip.MustParsePrefix(field))
	}
	for _, p := range refused {
		for _, addr := range []netip.Addr{p.Addr().Prev(), p.Addr(), lastOf(p), lastOf(p).Next()} {
			if !addr.IsValid() {
				continue
			}
			want := !slices.ContainsFunc(refused, func(p netip.Prefix) bool { return p.Contains(addr) })
			for _, form := range []netip.Addr{addr, netip.AddrFrom16(addr.As16())} {
				byName := reaches(t, resolvingTo(form), fetch.Policy{}, home)
				literal := reaches(t, &network{}, fetch.Policy{}, "http://"+netip.AddrPortFrom(form, 80).String())
				if byName != want || literal != want {
					t.Errorf("%v: reached by name %t and as a literal %t, want %t", form, byName, literal, want)
				}
			}
		}
	}
}

func TestDisguisedAddressesAreRefused(t *testing.T) {
	for host := range strings.FieldsSeq(`2130706433 0x7f000001 0X7F.1 017700000001 0177.0.0.1 127.1 127.0.1 0 10.0.0.1. 012.0.0.1
		0xa9.0xfe.1.1 １２７。０。０。１ localhost LOCALHOST. app.localhost [::] [::ffff:7f00:1] [::127.0.0.1]
		[fe80::1%25eth0] [2606:4700::1%25eth0] [64:ff9b::a00:1] [2002:7f00:1::]`) {
		if reaches(t, &network{}, fetch.Policy{}, "http://"+host+"/") {
			t.Errorf("%s was dialed", host)
		}
	}
	for _, answer := range []netip.Addr{{}, netip.MustParseAddr("2606:4700::1%eth0")} {
		if reaches(t, resolvingTo(answer), fetch.Policy{AllowPrivate: true}, home) {
			t.Errorf("%v was dialed", answer)
		}
	}
}

func TestMixedAnswersAreRefused(t *testing.T) {
	for _, answers := range []string{"8.8.8.8 10.0.0.1", "::1 8.8.8.8", "8.8.8.1 8.8.8.2 8.8.8.3 8.8.8.4 8.8.8.5 ::ffff:10.0.0.1"} {
		if reaches(t, resolvingTo(addrs(answers)...), fetch.Policy{}, home) {
			t.Errorf("one of %s was dialed", answers)
		}
	}
}

func TestRebindingIsRefused(t *testing.T) {
	n := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Connection", "close") })
	var lookups atomic.Int32
	n.lookup = func(string) []netip.Addr {
		if lookups.Add(1) == 1 {
			return []netip.Addr{publicIP}
		}
		return addrs("10.9.8.7")
	}
	f := n.guarded(t, fetch.Policy{})
	if _, err := get(t, f, "http://example.com/"); err != nil {
		t.Fatal(err)
	}
	_, err := get(t, f, "http://example.com/")
	wantFailure(t, err, fetch.ErrBlocked, "AllowPrivate")
	if !slices.Equal(n.dials(), []string{publicIP.String() + ":80"}) || strings.Contains(err.Error(), "10.9.8.7") {
		t.Errorf("dialed %v; error %v", n.dials(), err)
	}
}

func TestPolicy(t *testing.T) {
	within := func(prefix string) []netip.Prefix { return []netip.Prefix{netip.MustParsePrefix(prefix)} }
	for _, test := range []struct {
		policy  fetch.Policy
		address string
		want    bool
	}{
		{fetch.Policy{}, "8.8.8.8:443", true},
		{fetch.Policy{}, "8.8.8.8:22", false},
		{fetch.Policy{}, "8.8.8.8:0022", false},
		{fetch.Policy{AllowPorts: []uint16{8080}}, "8.8.8.8:8080", true},
		{fetch.Policy{AllowPorts: []uint16{8080}}, "10.0.0.1:8080", false},
		{fetch.Policy{AllowPrivate: true}, "10.0.0.1:22", true},
		{fetch.Policy{Allow: within("10.1.0.0/16")}, "10.1.0.1", true},
		{fetch.Policy{Allow: within("10.1.0.0/16")}, "10.2.0.1", false},
		{fetch.Policy{Allow: within("10.1.0.0/16")}, "10.1.0.1:22", false},
		{fetch.Policy{Allow: within("64:ff9b::/96")}, "[64:ff9b::808:808]", true},
		{fetch.Policy{AllowHosts: []string{"LocalHost:3000"}}, "localhost:3000", true},
		{fetch.Policy{AllowHosts: []string{"[::1]:3000"}}, "[::1]:3000", true},
		{fetch.Policy{AllowHosts: []string{"localhost:3000"}}, "localhost", false},
		{fetch.Policy{AllowHosts: []string{"localhost:3000"}}, "127.0.0.1:3000", false},
		{fetch.Policy{AllowPrivate: true, Deny: within("8.8.8.0/24")}, "[::ffff:8.8.8.8]", false},
		{fetch.Policy{Deny: within("::ffff:8.8.8.0/120")}, "8.8.8.8", false},
		{fetch.Policy{AllowPrivate: true, DenyPorts: []uint16{80}}, "8.8.8.8", false},
	} {
		if got := reaches(t, &network{}, test.policy, "http://"+test.address); got != test.want {
			t.Errorf("%+v: %s reached: %t", test.policy, test.address, got)
		}
	}
}

func TestEveryRedirectIsJudged(t *testing.T) {
	n := serve(t, plain, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.WriteHeader(http.StatusFound)
	})
	n.lookup = func(host string) []netip.Addr {
		if host == "inner.example" {
			return addrs("192.168.1.1")
		}
		return []netip.Addr{publicIP}
	}
	const root = "http://example.com:8080/"
	s := open(t, root, fetch.Options{Fetcher: n.guarded(t, fetch.Policy{})})
	for to, words := range map[string]string{
		"http://inner.example/": "--allow-private", "//10.0.0.1:8080/": "--allow-private", "http://example.com:6379/": "AllowPorts",
		"file:///etc/hosts": "only http", "gopher://example.com/": "only http", "http://me:hunter2@example.com/": "password",
	} {
		_, err := s.Do(t.Context(), fetch.Query{URL: root + "?to=" + url.QueryEscape(to)})
		wantFailure(t, err, fetch.ErrBlocked, words)
		_, direct := s.Do(t.Context(), fetch.Query{URL: strings.Replace(to, "//10", "http://10", 1)})
		wantFailure(t, direct, fetch.ErrBlocked, words)
		if both := errors.Join(err, direct); strings.Contains(both.Error(), "hunter2") {
			t.Errorf("a password in %v", both)
		}
	}
	if dials := slices.Compact(n.dials()); !slices.Equal(dials, []string{publicIP.String() + ":8080"}) {
		t.Errorf("dialed %v", dials)
	}
}

func TestGuardHoldsWithoutASession(t *testing.T) {
	n := &network{}
	f := fetch.Limit(fetch.Preview(n.guarded(t, fetch.Policy{}), origin, "http://localhost:3000"), 1, 1)
	for _, address := range []string{"ftp://a.example/", "http://me:pw@a.example/", "http://a.example:25/", "http://10.0.0.1/", "http://１０.0.0.1/", home} {
		u, _ := url.Parse(address)
		if _, err := f.Fetch(t.Context(), &fetch.Request{URL: u}); !errors.Is(err, fetch.ErrBlocked) || len(n.dials()) > 0 {
			t.Errorf("%s: %v; dialed %v", address, err, n.dials())
		}
	}
}

func TestDefaultFetcherIsGuarded(t *testing.T) {
	n := serve(t, plain, func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") })
	_, err := open(t, n.listener.Addr().String(), fetch.Options{}).Root(t.Context())
	wantFailure(t, err, fetch.ErrBlocked, "AllowPrivate")
	if errors.Is(err, fetch.ErrUnreachable) {
		t.Errorf("%v is also unreachable", err)
	}
}

func TestEnvironmentProxiesAreIgnored(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		t.Setenv(name, "http://8.8.4.4:80")
	}
	t.Setenv("NO_PROXY", "none.example")
	n := &network{}
	reaches(t, n, fetch.Policy{}, home)
	if !slices.Equal(n.dials(), []string{publicIP.String() + ":443"}) {
		t.Errorf("dialed %v", n.dials())
	}
	// net/http reads the environment only once, so look at the transport as well.
	fetch.NewHTTP(fetch.HTTPOptions{Wrap: func(next http.RoundTripper) http.RoundTripper {
		if next.(*http.Transport).Proxy != nil {
			t.Error("the transport has a proxy")
		}
		return next
	}})
}

func TestDeadAddressCostsOneDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		tried := make(chan time.Duration, 4)
		f := fetch.NewHTTP(fetch.HTTPOptions{
			LookupIP: func(context.Context, string, string) ([]netip.Addr, error) {
				return addrs("2606:4700::1 2606:4700::2 2606:4700::3 2606:4700::4 8.8.8.8"), nil
			},
			Dial: func(ctx context.Context, _, address string) (net.Conn, error) {
				if address != "8.8.8.8:80" {
					<-ctx.Done()
					return nil, ctx.Err()
				}
				tried <- time.Since(began)
				client, server := net.Pipe()
				go func() {
					_, _ = server.Read(make([]byte, 4096))
					_, _ = server.Write([]byte("HTTP/1.1 204 No Content\r\n\r\n"))
				}()
				return client, nil
			},
		})
		defer f.Close()
		if reply, err := get(t, f, "http://example.com/"); reply.Status != http.StatusNoContent || <-tried != 250*time.Millisecond {
			t.Errorf("%d, %v after %v", reply.Status, err, time.Since(began))
		}
	})
}
