package weburl

import "strings"

// repair rewrites ref so that url.Parse reads it as a browser would. needsHost
// reports whether the result is of a form that is invalid without a host.
func repair(ref, baseScheme string) (repaired string, needsHost bool) {
	ref = tidy(ref)
	scheme, rest := cutScheme(ref)
	if scheme != "" && !isWebScheme(scheme) {
		return escapeStrays(ref), false
	}
	if end := pathEnd(rest); strings.Contains(rest[:end], `\`) {
		rest = strings.ReplaceAll(rest[:end], `\`, "/") + rest[end:]
	}
	// Without two slashes, "https:a" is relative on an HTTPS page, and names a host elsewhere.
	needsHost = strings.HasPrefix(rest, "//") || scheme != "" && !strings.EqualFold(scheme, baseScheme)
	firstSegment, _, _ := strings.Cut(rest[:pathEnd(rest)], "/")
	switch {
	case needsHost && scheme != "":
		rest = scheme + "://" + strings.TrimLeft(rest, "/")
	case needsHost:
		rest = "//" + strings.TrimLeft(rest, "/")
	case strings.Contains(firstSegment, ":"):
		rest = "./" + rest
	}
	return escapeStrays(rest), needsHost
}

// tidy removes the white space that browsers ignore in an address.
func tidy(ref string) string {
	plain := 0
	for plain < len(ref) && ref[plain] > ' ' {
		plain++
	}
	if plain == len(ref) {
		return ref
	}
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
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case i > 0 && strings.IndexByte("0123456789+-.", c) >= 0:
		case i > 0 && c == ':':
			return ref[:i], ref[i+1:]
		default:
			return "", ref
		}
	}
	return "", ref
}

func isWebScheme(scheme string) bool {
	return strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
}

// pathEnd returns where the query or fragment of ref starts, or its length.
func pathEnd(ref string) int {
	ref, _, _ = strings.Cut(ref, "#")
	ref, _, _ = strings.Cut(ref, "?")
	return len(ref)
}

// isPlainHostAndPath reports whether text, which follows "https://", is its own resolution.
func isPlainHostAndPath(text string) bool {
	if text == "" || len(text) > MaxBytes || text[0] == '/' {
		return false
	}
	inPath := false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.' && i > 0 && text[i-1] == '/' && (i+1 == len(text) || text[i+1] == '/' || text[i+1] == '.'):
			return false // a dot segment
		case c == '/':
			inPath = true
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c == '.', c == '-', c == '_':
		case 'A' <= c && c <= 'Z' && inPath:
		default:
			return false
		}
	}
	return true
}

// A byteClass is a set of kinds of byte to escape.
type byteClass int

const (
	controls      byteClass = 1 << iota // and the space
	strayPercents                       // those that start no escape
	nonASCII
)

// escapeStrays escapes what url.Parse would refuse. A query keeps its percent
// signs, as in a browser: the server may read them in its own way.
func escapeStrays(ref string) string {
	if escape(ref, controls|strayPercents) == ref {
		return ref
	}
	beforeFragment, _, _ := strings.Cut(ref, "#")
	query, fragment := pathEnd(ref), len(beforeFragment)
	return escape(ref[:query], controls|strayPercents) + escape(ref[query:fragment], controls) + escape(ref[fragment:], controls|strayPercents)
}

func escape(s string, class byteClass) string {
	const hex = "0123456789ABCDEF"
	var escaped []byte
	done := 0
	for i := range len(s) {
		if c := s[i]; classAt(s, i)&class != 0 {
			escaped = append(append(escaped, s[done:i]...), '%', hex[c>>4], hex[c&15])
			done = i + 1
		}
	}
	if escaped == nil {
		return s
	}
	return string(append(escaped, s[done:]...))
}

func classAt(s string, i int) byteClass {
	switch c := s[i]; {
	case c <= ' ' || c == 0x7f:
		return controls
	case c > 0x7f:
		return nonASCII
	case c == '%' && !startsEscape(s[i:]):
		return strayPercents
	}
	return 0
}

func startsEscape(s string) bool {
	return len(s) >= len("%00") && isHex(s[1]) && isHex(s[2])
}

func isHex(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
}
