// Package textfile reads plain text files: UTF-8, or what a byte-order mark announces.
package textfile

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns raw as UTF-8 without a byte-order mark. Bytes that cannot be decoded
// stay as they are, so utf8.ValidString tells whether there were any.
func Decode(raw string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw) // neither decoder fails
	return text
}

// NewReader is [Decode] for a stream.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// IsUTF16 reports whether raw starts with the byte-order mark of UTF-16.
func IsUTF16(raw string) bool {
	return strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff")
}

// WholeLines drops the unfinished last line of a file that was cut short: half a
// rule or half an address can say the opposite of the whole.
func WholeLines(raw string) string { return raw[:strings.LastIndexAny(raw, "\r\n")+1] }

// LineBreaks counts those of any system: LF, CRLF or a lone CR.
func LineBreaks(text string) int {
	n := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		n += returns - strings.Count(text, "\r\n")
	}
	return n
}
