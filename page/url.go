package page

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// Resolve returns the address that ref stands for on this page, which follows
// its first <base href>. Like a browser, it passes over surrounding spaces, tabs
// and line breaks, and accepts backslashes, stray percent signs and too many or
// too few slashes after the scheme. The caller owns the result.
func (p *Page) Resolve(ref string) (*url.URL, error) {
	u, err := resolve(p.base, ref)
	if err != nil {
		return nil, fmt.Errorf("page: %w", err)
	}
	return u, nil
}

// Path returns the path of Href with percent escapes decoded. It is not
// resolved, so is relative if Href is, and it is "" for a scheme other than
// http and https.
func (l Link) Path() string {
	scheme, path := cutScheme(tidy(l.Href))
	if scheme != "" && !isWeb(scheme) {
		return ""
	}
	path = strings.ReplaceAll(path[:pathEnd(path)], `\`, "/")
	if strings.HasPrefix(path, "//") {
		path = strings.TrimLeft(path, "/")
		slash := strings.IndexByte(path, '/')
		if slash < 0 {
			return ""
		}
		path = path[slash:]
	}
	if strings.IndexByte(path, '%') < 0 {
		return path
	}
	decoded, _ := url.PathUnescape(escapeStrays(path)) // only a stray % could fail
	return strings.ToValidUTF8(decoded, "\uFFFD")
}

// baseOf returns the address that references are resolved against, or nil.
func baseOf(address, href string) *url.URL {
	own, err := resolve(nil, address)
	if err != nil {
		return nil
	}
	if href != "" {
		if base, err := resolve(own, href); err == nil && base.Opaque == "" {
			return base
		}
	}
	return own
}

func resolve(base *url.URL, ref string) (*url.URL, error) {
	scheme, rest := cutScheme(tidy(ref))
	if scheme == "" || isWeb(scheme) {
		end := pathEnd(rest)
		if strings.IndexByte(rest[:end], '\\') >= 0 {
			rest = strings.ReplaceAll(rest[:end], `\`, "/") + rest[end:]
		}
		hasHost := strings.HasPrefix(rest, "//")
		if !hasHost && base != nil && strings.EqualFold(scheme, base.Scheme) {
			scheme = "" // "https:a" on an HTTPS page is relative
		}
		first, _, _ := strings.Cut(rest[:end], "/")
		switch {
		case hasHost || scheme != "":
			rest = "//" + strings.TrimLeft(rest, "/")
		case strings.Contains(first, ":"):
			rest = "./" + rest
		}
	}
	if scheme != "" {
		rest = scheme + ":" + rest
	}
	u, err := url.Parse(escapeStrays(rest))
	if err != nil {
		return nil, err
	}
	if u.Host == "" && (isWeb(scheme) || strings.HasPrefix(rest, "//")) {
		return nil, fmt.Errorf("address %q has no host", ref)
	}
	u.Host = strings.ToLower(u.Host)
	if base == nil || base.Scheme == "" {
		return u, nil
	}
	resolved := base.ResolveReference(u)
	resolved.Fragment, resolved.RawFragment = u.Fragment, u.RawFragment
	return resolved, nil
}

// tidy removes the white space that browsers ignore in an address.
func tidy(ref string) string {
	ref = strings.TrimFunc(ref, func(r rune) bool { return r <= ' ' })
	for _, ignored := range [...]string{"\t", "\n", "\r"} {
		if strings.Contains(ref, ignored) {
			ref = strings.ReplaceAll(ref, ignored, "")
		}
	}
	return ref
}

func cutScheme(ref string) (scheme, rest string) {
	for i := range len(ref) {
		switch c := ref[i]; {
		case (c|0x20)-'a' < 26:
		case i > 0 && (c-'0' < 10 || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return ref[:i], ref[i+1:]
		default:
			return "", ref
		}
	}
	return "", ref
}

func isWeb(scheme string) bool {
	return strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
}

// pathEnd returns where the query or fragment of ref starts, or its length.
func pathEnd(ref string) int {
	ref, _, _ = strings.Cut(ref, "#")
	ref, _, _ = strings.Cut(ref, "?")
	return len(ref)
}

// escapeStrays escapes spaces, controls, and percent signs that start no escape.
func escapeStrays(s string) string {
	var escaped []byte
	done := 0
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c == 0x7f || c == '%' && !startsEscape(s[i:]) {
			const hex = "0123456789ABCDEF"
			escaped = append(append(escaped, s[done:i]...), '%', hex[c>>4], hex[c&15])
			done = i + 1
		}
	}
	if escaped == nil {
		return s
	}
	return string(append(escaped, s[done:]...))
}

func startsEscape(s string) bool {
	if len(s) < len("%00") {
		return false
	}
	_, err := strconv.ParseUint(s[1:3], 16, 8)
	return err == nil
}
