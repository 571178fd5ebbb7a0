package fetch

import (
	"errors"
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
	u, err = weburl.Base{}.Target(scheme + ":" + rest)
	switch {
	case errors.Is(err, weburl.ErrTooLong):
		return nil, false, typedError(text, "is "+err.Error())
	case err != nil || strings.HasPrefix(rest, "///") || !validHost(u):
		return nil, false, typedError(text, "has no valid host and port")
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
	u, err := weburl.BaseAt(base).Resolve(ref)
	if err != nil {
		return nil, urlError(err, withoutUserinfo(ref))
	}
	if err := weburl.Normalize(u); err != nil {
		u.User = nil
		return nil, urlError(err, safetext.Clip(u.String(), 200))
	}
	return u, nil
}

// urlError turns one of weburl's errors into ours.
func urlError(err error, address string) *Error {
	switch {
	case errors.Is(err, weburl.ErrScheme):
		return &Error{Failure: ErrBlocked, URL: address, Detail: "not requested: only http and https are allowed"}
	case errors.Is(err, weburl.ErrUserinfo):
		return &Error{Failure: ErrBlocked, URL: address, Detail: "not requested: it holds a user name or password"}
	case errors.Is(err, weburl.ErrRelative):
		return &Error{Failure: ErrURL, URL: address, Detail: err.Error()}
	case errors.Is(err, weburl.ErrTooLong):
		return &Error{Failure: ErrLimit, URL: address, Detail: err.Error()}
	}
	return &Error{Failure: ErrURL, URL: address, Detail: ErrURL.Error()}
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
