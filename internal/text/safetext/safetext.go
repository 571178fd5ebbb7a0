// Package safetext makes a site's text fit to keep in a report and to print.
package safetext

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Excerpt returns s on one line, as valid UTF-8, cut to limit characters with
// an ellipsis. The result is a copy, so it never pins the body it came from.
func Excerpt(s string, limit int) string {
	var b strings.Builder
	b.Grow(min(len(s), limit+len("…")))
	count, gap := 0, false
	for _, r := range s {
		if unicode.IsSpace(r) {
			gap = count > 0
			continue
		}
		if gap {
			count++
		}
		if count >= limit {
			b.WriteString("…")
			break
		}
		if gap {
			b.WriteByte(' ')
			gap = false
		}
		b.WriteRune(r)
		count++
	}
	return b.String()
}

// Quote returns a short excerpt of s in double quotes, for use in a message.
func Quote(s string) string {
	return `"` + Excerpt(s, 80) + `"`
}

// Clip returns s as valid UTF-8, cut to limit characters with an ellipsis.
// Unlike Excerpt it keeps white space, and copies only when it cuts.
func Clip(s string, limit int) string {
	if len(s) > limit {
		count := 0
		for i := range s {
			if count == limit {
				s = s[:i] + "…"
				break
			}
			count++
		}
	}
	if utf8.ValidString(s) { // eight bytes at a time, unlike ToValidUTF8
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

// Terminal escapes whatever could move a terminal's cursor, forge a log line
// or reorder the text around it: controls, line breaks and bidi overrides.
func Terminal(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, steers) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case !steers(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// JSON escapes what encoding/json leaves raw in data and a terminal would obey.
// Such characters occur only inside strings, so the value stays the same.
func JSON(data []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(data, func(r rune) bool { return r > '~' && steers(r) })
		if i < 0 {
			break
		}
		r, size := utf8.DecodeRune(data[i:])
		escaped, data = fmt.Appendf(append(escaped, data[:i]...), `\u%04x`, r), data[i+size:]
	}
	if escaped == nil {
		return data
	}
	return append(escaped, data...)
}

func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
