package fetch

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// A Policy says which addresses the guarded [HTTP] fetcher may reach. The zero
// value allows public addresses on ports 80, 443 and the audited URL's own.
// Deny and DenyPorts outrank every allowance.
type Policy struct {
	// AllowPrivate allows every address and port. Do not set it where URLs come
	// from strangers.
	AllowPrivate bool
	// Allow lists further ranges that may be reached, such as a staging network.
	Allow []netip.Prefix
	// AllowHosts lists hosts that may be reached at any address: "host:port" on that
	// port alone, or "host" on the ports that are allowed anyway.
	AllowHosts []string
	// AllowPorts lists further ports that may be reached.
	AllowPorts []uint16
	// Deny lists further ranges to refuse, such as your own public addresses.
	Deny []netip.Prefix
	// DenyPorts lists ports to refuse, even if the audited URL names them.
	DenyPorts []uint16
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// notPublic holds the special-purpose ranges of IPv4, and those of IPv6
	// that lie inside globalIPv6.
	notPublic = parsePrefixes(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16
		172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.31.196.0/24 192.52.193.0/24 192.88.99.0/24
		192.168.0.0/16 192.175.48.0/24 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/4
		240.0.0.0/4 2001::/23 2001:db8::/32 2002::/16 2620:4f:8000::/48 3fff::/20`)
)

func parsePrefixes(list string) (prefixes []netip.Prefix) {
	for field := range strings.FieldsSeq(list) {
		prefixes = append(prefixes, netip.MustParsePrefix(field))
	}
	return prefixes
}

func within(prefixes []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(prefixes, func(p netip.Prefix) bool {
		return p.Contains(addr) || addr.Is4() && p.Addr().Is4In6() && p.Contains(netip.AddrFrom16(addr.As16()))
	})
}

func blocked(format string, args ...any) *Error {
	return &Error{Failure: ErrBlocked, Detail: fmt.Sprintf(format, args...)}
}

// checkRequest judges all that can be judged before the host is resolved.
func (p *Policy) checkRequest(req *Request) error {
	target := *req.URL
	if err := weburl.Normalize(&target); err != nil {
		return urlError(err, "")
	}
	port := weburl.Port(&target)
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil:
		return &Error{Failure: ErrURL, Detail: "not a valid port"}
	case slices.Contains(p.DenyPorts, uint16(number)):
		return blocked("port %s is refused by fetch.Policy.DenyPorts", port)
	case number == 80, number == 443, req.Root != nil && port == weburl.Port(req.Root),
		p.AllowPrivate, slices.Contains(p.AllowPorts, uint16(number)),
		p.allowsHost(net.JoinHostPort(target.Hostname(), port)):
		return nil
	}
	return blocked("port %s is not 80, 443 or the audited URL's own; allow it with fetch.Policy.AllowPorts or --allow-private", port)
}

// checkAddress judges one address that hostPort resolved to. The message
// leaves the address out: it would tell a stranger about the inner network.
func (p *Policy) checkAddress(hostPort string, addr netip.Addr) error {
	if !addr.IsValid() || addr.Zone() != "" {
		return blocked("an address that is malformed or has a zone is never allowed")
	}
	addr = addr.Unmap()
	host, _, _ := net.SplitHostPort(hostPort)
	switch {
	case within(p.Deny, addr):
		return blocked("the address is refused by fetch.Policy.Deny")
	case p.AllowPrivate, within(p.Allow, addr), p.allowsHost(hostPort), p.allowsHost(host):
		return nil
	case within(notPublic, addr), addr.Is6() && !globalIPv6.Contains(addr):
		return blocked("not a public address; allow it with fetch.Policy.AllowHosts, fetch.Policy.AllowPrivate or --allow-private")
	}
	return nil
}

func (p *Policy) allowsHost(name string) bool {
	return name != "" && slices.ContainsFunc(p.AllowHosts, func(allowed string) bool { return strings.EqualFold(allowed, name) })
}

// literalAddress reads a host that is an address in any form that browsers or
// the C library accept: 127.0.0.1 is also 127.1, 0177.0.0.1 and 0x7f000001.
func literalAddress(host string) (netip.Addr, bool) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr, true
	}
	parts := strings.Split(strings.TrimSuffix(host, "."), ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var value uint64
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}
