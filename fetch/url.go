package fetch

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// maxURLBytes is the least that HTTP asks servers to accept, and keeps a
// site's own URLs from swelling a report.
const maxURLBytes = 8000

// ParseURL reads a URL as a person types it: with or without a scheme, in any
// case, with spaces around it, a fragment or an internationalised host. Without
// a scheme it is https, and bare is true. The error is an [ErrURL].
func ParseURL(typed string) (u *url.URL, bare bool, err error) {
	text := strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
	scheme, rest, found := strings.Cut(text, ":")
	scheme = strings.ToLower(scheme)
	switch {
	case text == "":
		return nil, false, typedError(text, "is empty")
	case scheme == "http" || scheme == "https":
		if !strings.HasPrefix(rest, "//") {
			return nil, false, typedError(text, "lacks the // after its scheme")
		}
	case found && isScheme(scheme, rest):
		return nil, false, typedError(scheme+":…", "is not http or https")
	default:
		bare, rest = true, "//"+strings.TrimPrefix(text, "//")
		scheme = "https"
	}
	if at := strings.IndexAny(rest[2:], "@/?#"); at >= 0 && rest[2+at] == '@' {
		return nil, false, &Error{Failure: ErrURL, Detail: "the URL holds a user name or password; send credentials in an Authorization header"}
	}
	u, err = url.Parse(scheme + ":" + escapeStray(rest))
	if err != nil || !validHost(u) {
		return nil, false, typedError(text, "has no valid host and port")
	}
	if failure := normalize(u); failure != nil {
		return nil, false, typedError(text, "is "+failure.Detail)
	}
	return u, bare, nil
}

func typedError(text, fault string) *Error {
	return &Error{Failure: ErrURL, Detail: fmt.Sprintf("the URL %s %s; give one such as https://example.com", safetext.Quote(withoutUserinfo(text)), fault)}
}

// isScheme tells "ftp://host" and "mailto:x" from "host:8080" and "user:pw@host".
func isScheme(name, rest string) bool {
	if strings.ContainsAny(name, "/?#[") {
		return false
	}
	return strings.HasPrefix(rest, "//") || slices.Contains([]string{"mailto", "tel", "file", "data", "javascript", "about"}, name)
}

func validHost(u *url.URL) bool {
	if port := u.Port(); port != "" {
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return false
		}
	}
	if _, err := netip.ParseAddr(u.Hostname()); err == nil {
		return true
	}
	host, err := weburl.ASCII(u.Hostname())
	if err != nil || len(host) > 254 || host == "http" || host == "https" {
		return false
	}
	for label := range strings.SplitSeq(strings.TrimSuffix(host, "."), ".") {
		if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return false
		}
	}
	return true
}

// resolve reads a URL that a site or a check supplied. base may be nil.
func resolve(base *url.URL, ref string) (*url.URL, *Error) {
	u, err := url.Parse(escapeStray(strings.TrimSpace(ref)))
	if err != nil {
		return nil, &Error{Failure: ErrURL, URL: withoutUserinfo(ref), Detail: ErrURL.Error()}
	}
	if base != nil {
		u = base.ResolveReference(u)
	}
	if failure := normalize(u); failure != nil {
		u.User = nil
		failure.URL = safetext.Clip(u.String(), 200)
		return nil, failure
	}
	return u, nil
}

// normalize gives equal URLs one spelling, or says why u is never requested.
func normalize(u *url.URL) *Error {
	switch {
	case u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https":
		return &Error{Failure: ErrBlocked, Detail: "not requested: only http and https are allowed"}
	case !weburl.IsWeb(u):
		return &Error{Failure: ErrURL, Detail: "not an absolute URL"}
	case u.User != nil:
		return &Error{Failure: ErrBlocked, Detail: "not requested: it holds a user name or password"}
	case len(u.Host)+len(u.Path)+len(u.RawQuery) > maxURLBytes:
		return &Error{Failure: ErrLimit, Detail: fmt.Sprintf("longer than the limit of %d bytes", maxURLBytes)}
	}
	if port := u.Port(); strings.HasPrefix(port, "0") {
		u.Host = strings.TrimSuffix(u.Host, port) + cmp.Or(strings.TrimLeft(port, "0"), "0")
	}
	u.Host = weburl.Authority(u)
	u.Fragment, u.RawFragment = "", ""
	u.RawQuery = escapeWhere(u.RawQuery, func(s string, i int) bool { return s[i] <= ' ' || s[i] > '~' })
	if u.Path == "" {
		u.Path = "/"
	}
	return nil
}

// escapeStray escapes each % that starts no escape. Browsers let those pass.
func escapeStray(ref string) string {
	ref, _, _ = strings.Cut(ref, "#")
	path, _, _ := strings.Cut(ref, "?")
	const hex = "0123456789abcdefABCDEF"
	return escapeWhere(path, func(s string, i int) bool {
		return s[i] == '%' && (i+2 >= len(s) || strings.Trim(s[i+1:i+3], hex) != "")
	}) + ref[len(path):]
}

func escapeWhere(s string, needsEscape func(s string, i int) bool) string {
	var b strings.Builder
	copied := 0
	for i := range len(s) {
		if needsEscape(s, i) {
			fmt.Fprintf(&b, "%s%%%02X", s[copied:i], s[i])
			copied = i + 1
		}
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

// withoutUserinfo shortens a URL that did not parse, and may hold a password.
func withoutUserinfo(ref string) string {
	if i := strings.LastIndexByte(ref, '@'); i >= 0 {
		ref = "…" + ref[i:]
	}
	return safetext.Excerpt(ref, 200)
}

// parseOrigin reads the origin that an adapter stands for.
func parseOrigin(origin string) (*url.URL, error) {
	u, _, err := ParseURL(origin)
	if err != nil {
		return nil, err
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host}, nil
}
