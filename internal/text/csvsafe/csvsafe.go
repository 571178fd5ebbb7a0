// Package csvsafe keeps a site's text from acting as a formula in a spreadsheet.
package csvsafe

import (
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/text/safetext"
)

// formulaSigns start a formula. Some spreadsheets take the full-width forms too.
const formulaSigns = "=+-@＝＋－＠"

// Cell returns s as one line of valid UTF-8 with its controls escaped, and with an
// apostrophe before a sign that would start a formula. Quoting is left to
// encoding/csv.
//
// Where the list separator is a semicolon, a spreadsheet splits a cell there
// whatever the quoting, so a sign after a semicolon gets an apostrophe as well.
func Cell(s string) string {
	s = safetext.Terminal(s)
	if !strings.ContainsAny(s, formulaSigns) {
		return s
	}
	var b strings.Builder
	for field := range strings.SplitAfterSeq(s, ";") {
		if strings.IndexAny(strings.TrimLeftFunc(field, skipped), formulaSigns) == 0 {
			b.WriteByte('\'')
		}
		b.WriteString(field)
	}
	return b.String()
}

// skipped reports whether an importer may drop r from the start of a field.
func skipped(r rune) bool {
	return r == '"' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
}
