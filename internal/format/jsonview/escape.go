package jsonview

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Escape reads what follows a backslash in a string. A bad escape has size 0,
// and half a surrogate pair is U+FFFD.
func Escape(s string) (r rune, size int) {
	if s == "" {
		return 0, 0
	}
	if i := strings.IndexByte(`/"\bfnrt`, s[0]); i >= 0 {
		return rune("/\"\\\b\f\n\r\t"[i]), 1
	}
	r, ok := codeUnit(s)
	switch {
	case !ok:
		return 0, 0
	case !utf16.IsSurrogate(r):
		return r, 5
	}
	if rest, ok := strings.CutPrefix(s[5:], `\`); ok {
		low, _ := codeUnit(rest)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 11
		}
	}
	return utf8.RuneError, 5
}

// codeUnit reads the "u00e9" that s starts with.
func codeUnit(s string) (rune, bool) {
	if len(s) < 5 || s[0] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(s[1:5], 16, 16)
	return rune(n), err == nil
}

// PointerStep returns a key as a step of an RFC 6901 pointer, slash included.
func PointerStep(key string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}
