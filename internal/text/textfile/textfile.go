// Package textfile reads plain text files however an editor saved them.
package textfile

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Names of the encodings that Decode tells apart.
const (
	UTF8        = "UTF-8"
	UTF16       = "UTF-16"
	Windows1252 = "Windows-1252"
)

// Decode returns raw as UTF-8 without a byte-order mark, and the encoding that
// it was in. Bytes that are neither UTF-8 nor UTF-16 are read as Windows-1252.
func Decode(raw string) (text, name string) {
	if enc := Wide(raw); enc != nil {
		text, _ = enc.NewDecoder().String(raw) // bad units become U+FFFD, never an error
		return text, UTF16
	}
	if text, marked := strings.CutPrefix(raw, "\uFEFF"); marked || utf8.ValidString(trimCutRune(raw)) {
		return strings.ToValidUTF8(text, "\uFFFD"), UTF8
	}
	text, _ = charmap.Windows1252.NewDecoder().String(raw) // every byte has a meaning
	return text, Windows1252
}

// Wide returns the UTF-16 encoding of a file that starts with head, or nil.
// Without a byte-order mark it goes by two ASCII characters at the start.
func Wide(head string) encoding.Encoding {
	ascii := func(b byte) bool { return b != 0 && b < utf8.RuneSelf }
	switch {
	case strings.HasPrefix(head, "\xff\xfe"),
		len(head) >= 4 && ascii(head[0]) && head[1] == 0 && ascii(head[2]) && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(head, "\xfe\xff"),
		len(head) >= 4 && head[0] == 0 && ascii(head[1]) && head[2] == 0 && ascii(head[3]):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// WholeLines drops the unfinished last line of a file that was cut short: half a
// rule or half an address can say the opposite of the whole.
func WholeLines(raw string) string { return raw[:strings.LastIndexAny(raw, "\r\n")+1] }

// trimCutRune drops a last character that a size limit cut in two, if other
// multi-byte characters show that the text is UTF-8.
func trimCutRune(s string) string {
	for i := len(s) - 1; i >= 0 && i > len(s)-utf8.UTFMax; i-- {
		if utf8.RuneStart(s[i]) {
			if !utf8.FullRuneInString(s[i:]) && utf8.RuneCountInString(s[:i]) < i {
				return s[:i]
			}
			break
		}
	}
	return s
}
