package jsonview

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unescape decodes what stands between the quotes of a checked string. Without an
// escape it shares the memory of raw. It stops short if ctx ends.
func Unescape(ctx context.Context, raw string) string {
	if strings.IndexByte(raw, '\\') < 0 {
		return raw
	}
	var b strings.Builder
	b.Grow(len(raw))
	for escapes := 1; escapes%1024 != 0 || ctx.Err() == nil; escapes++ {
		before, after, found := strings.Cut(raw, `\`)
		if b.WriteString(before); !found {
			break
		}
		r, size := readEscape(after)
		b.WriteRune(r)
		raw = after[size:]
	}
	return b.String()
}

// readEscape reads what follows a backslash in a string. A bad escape has size 0,
// and half a surrogate pair is U+FFFD.
func readEscape(s string) (r rune, size int) {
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
