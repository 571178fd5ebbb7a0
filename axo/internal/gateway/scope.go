package gateway

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// Domain returns the registrable domain of u, or "" for an address or a name
// that has none.
func Domain(u *url.URL) string {
	host, err := weburl.ASCII(u.Hostname())
	if _, notAddress := netip.ParseAddr(host); err != nil || notAddress == nil || weburl.IsLoopback(host) {
		return ""
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(strings.TrimSuffix(host, "."))
	return domain
}

// SameSite reports whether two URLs share a registrable domain or, where there
// is none, a host and port.
func SameSite(a, b *url.URL) bool {
	if domain := Domain(a); domain != "" {
		return domain == Domain(b)
	}
	return weburl.Authority(a) == weburl.Authority(b)
}

// InScope reports whether u belongs to the service or to a host that the caller
// listed.
func (g *Gateway) InScope(u *url.URL) bool {
	return weburl.IsWeb(u) && (SameSite(g.root, u) || g.hosts[weburl.Authority(u)])
}

// Declare notes that the service names u's origin as an authorization server.
// Only a Conn with [Access.AuthServers] may go there.
func (g *Gateway) Declare(u *url.URL) {
	if weburl.IsWeb(u) {
		g.authServers.Store(weburl.Origin(u), true)
	}
}

func (g *Gateway) isAuthServer(u *url.URL) bool {
	_, declared := g.authServers.Load(weburl.Origin(u))
	return declared
}

func listedHosts(hosts []string) (map[string]bool, error) {
	listed := map[string]bool{}
	for _, host := range hosts {
		u, _, err := fetch.ParseURL(host)
		if err != nil || u.Path != "/" {
			return nil, fmt.Errorf("%w: %s is not a host such as api.example.com", fetch.ErrOptions, safetext.Quote(host))
		}
		listed[weburl.Authority(u)] = true
	}
	return listed, nil
}
