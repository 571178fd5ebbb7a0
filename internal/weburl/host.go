// Package weburl compares hosts and origins however they are spelled.
package weburl

import (
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// profile is idna.Lookup, less its ban on underscores, which real hosts hold.
var profile = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false))

// ASCII returns a host name in lower case and Punycode.
func ASCII(host string) (string, error) {
	for i := range len(host) {
		if host[i] >= utf8.RuneSelf {
			return profile.ToASCII(host)
		}
	}
	return strings.ToLower(host), nil
}

// Key returns the form in which two hosts are compared: ASCII, without a final
// dot and without one leading "www.". The host must hold no port.
func Key(host string) string {
	return strings.TrimPrefix(strings.TrimSuffix(lenient(host), "."), "www.")
}

// Same reports whether two URLs are on the same host, whatever their ports.
func Same(a, b *url.URL) bool {
	return a.Host != "" && Key(a.Hostname()) == Key(b.Hostname())
}

// Origin returns "scheme://host[:port]" in ASCII, without a default port.
func Origin(u *url.URL) string {
	return u.Scheme + "://" + Authority(u)
}

// Authority returns "host[:port]" in ASCII, without a default port.
func Authority(u *url.URL) string {
	host := lenient(u.Hostname())
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := u.Port(); port != "" && port != defaultPort(u.Scheme) {
		return host + ":" + port
	}
	return host
}

// Port returns the URL's port, or its scheme's default.
func Port(u *url.URL) string {
	if port := u.Port(); port != "" {
		return port
	}
	return defaultPort(u.Scheme)
}

// IsWeb reports whether u is an absolute http or https URL.
func IsWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func defaultPort(scheme string) string {
	if scheme == "http" {
		return "80"
	}
	return "443"
}

func lenient(host string) string {
	if ascii, err := ASCII(host); err == nil {
		return ascii
	}
	return strings.ToLower(host)
}

// IsLoopback reports whether host, without a port, names this machine.
func IsLoopback(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().IsLoopback()
	}
	return isLocalName(host)
}

func isLocalName(host string) bool {
	return strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(host), "."), ".localhost")
}

// IsInternal reports whether the spelling of host, without a port, shows it not to be public.
func IsInternal(host string) bool {
	if last := host[max(len(host)-1, 0):]; !strings.Contains(host, ":") && (last < "0" || last > "9") {
		return isLocalName(host)
	}
	addr, err := netip.ParseAddr(host)
	if err != nil {
		return false
	}
	if addr.Is4() {
		if b := addr.As4(); b[0] == 0 || b[0] == 100 && b[1]&0xc0 == 64 {
			return true
		}
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate() || addr.Is4In6()
}
