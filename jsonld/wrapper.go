package jsonld

import (
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/text/textfile"
)

// unwrap removes white space, a byte order mark and one comment or CDATA
// wrapper. It also returns how many line breaks went with the opening.
func unwrap(text string) (json string, skipped int) {
	json = trimStart(text)
	for _, markers := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}} {
		rest, opened := cutOpening(json, markers[0])
		if !opened {
			continue
		}
		rest = trimStart(rest)
		if inner, closed := cutClosing(trimEnd(rest), markers[1]); closed {
			return trimEnd(inner), textfile.LineBreaks(text[:len(text)-len(rest)])
		}
	}
	return trimEnd(json), textfile.LineBreaks(text[:len(text)-len(json)])
}

func cutOpening(s, marker string) (string, bool) {
	if rest, ok := strings.CutPrefix(s, "/*"); ok {
		rest, found := strings.CutPrefix(trimStart(rest), marker)
		rest, closed := strings.CutPrefix(trimStart(rest), "*/")
		return rest, found && closed
	}
	return strings.CutPrefix(trimStart(strings.TrimPrefix(s, "//")), marker)
}

func cutClosing(s, marker string) (string, bool) {
	if rest, ok := strings.CutSuffix(s, "*/"); ok {
		rest, found := strings.CutSuffix(trimEnd(rest), marker)
		rest, opened := strings.CutSuffix(trimEnd(rest), "/*")
		return rest, found && opened
	}
	rest, found := strings.CutSuffix(s, marker)
	return strings.TrimSuffix(trimEnd(rest), "//"), found
}

// jsonSpace is trimmed first because that is many times faster than isPadding.
const jsonSpace = " \t\r\n"

func trimStart(s string) string {
	return strings.TrimLeftFunc(strings.TrimLeft(s, jsonSpace), isPadding)
}
func trimEnd(s string) string {
	return strings.TrimRightFunc(strings.TrimRight(s, jsonSpace), isPadding)
}
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }
