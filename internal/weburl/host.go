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
	if !strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(host), nil
	}
	if !fitsDNS(host) {
		return "", ErrInvalid
	}
	return profile.ToASCII(host)
}

// fitsDNS rules out what is too long to be a name, since Punycode takes quadratic time.
func fitsDNS(host string) bool {
	const maxName, maxLabel = 254, 63
	if len(host) > utf8.UTFMax*maxName || utf8.RuneCountInString(host) > maxName {
		return false
	}
	for label := range strings.SplitSeq(host, ".") {
		if utf8.RuneCountInString(label) > maxLabel {
			return false
		}
	}
	return true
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
	mayBeAddress := strings.Contains(host, ":") || strings.TrimRight(host, "0123456789") != host
	if !mayBeAddress {
		return isLocalName(host)
	}
	addr, err := netip.ParseAddr(host)
	if err != nil {
		return false
	}
	reserved := thisNetwork.Contains(addr) || carrierNAT.Contains(addr)
	return reserved || !addr.IsGlobalUnicast() || addr.IsPrivate() || addr.Is4In6()
}

var thisNetwork, carrierNAT = netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10")
