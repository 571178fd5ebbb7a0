package robots

import (
	"strconv"
	"strings"
)

// canonicalPath spells a path the one way in which it is compared (RFC 9309,
// 2.2.2 and 2.2.3): unreserved characters plain, escapes in upper case, and
// escapes for "*", "$" and whatever a URL cannot hold.
func canonicalPath(path string) string {
	return canonical(path, false)
}

// canonicalPattern is canonicalPath, but keeps each "*" and a final "$".
func canonicalPattern(pattern string) string {
	return canonical(pattern, true)
}

func canonical(s string, wildcards bool) string {
	const hex = "0123456789ABCDEF"
	var out []byte
	copied := 0 // s[:copied] is in out
	for i := 0; i < len(s); i++ {
		c := s[i]
		if plain[c] || wildcards && (c == '*' || c == '$' && i == len(s)-1) {
			continue
		}
		if out == nil {
			out = make([]byte, 0, len(s)+16)
		}
		out = append(out, s[copied:i]...)
		if c == '%' && i+2 < len(s) {
			if octet, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(octet), i+2
			}
		}
		if isTokenByte(c) || isDigit(c) || c == '.' || c == '~' {
			out = append(out, c)
		} else {
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
		copied = i + 1
	}
	if out == nil {
		return s
	}
	return string(append(out, s[copied:]...))
}

// plain marks the bytes that stand for themselves in a canonical path.
var plain = func() (table [256]bool) {
	for c := byte('!'); c <= '~'; c++ {
		table[c] = strings.IndexByte("%*$\"<>\\^`{|}", c) < 0
	}
	return table
}()

// matches reports whether a canonical pattern covers a canonical path. Taking
// the leftmost place for each literal is always right, so nothing backtracks.
func matches(pattern, path string) bool {
	// Most rules part from the path within a byte or two.
	i := 0
	for i < len(pattern) && i < len(path) && pattern[i] == path[i] {
		i++
	}
	pattern, path = pattern[i:], path[i:]
	switch {
	case pattern == "":
		return true
	case pattern[0] != '*':
		return pattern == "$" && path == ""
	}
	pattern, anchored := strings.CutSuffix(pattern, "$")
	for {
		literal, rest, more := strings.Cut(strings.TrimLeft(pattern, "*"), "*")
		if !more && anchored {
			return strings.HasSuffix(path, literal)
		}
		at := strings.Index(path, literal)
		if at < 0 || !more {
			return at >= 0
		}
		pattern, path = rest, path[at+len(literal):]
	}
}
