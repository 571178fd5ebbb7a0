// Package mdsafe keeps text from becoming markup in CommonMark or GitHub's Markdown.
package mdsafe

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
)

// Text returns one line of Markdown that shows just s, wherever it stands: at the
// start of a line, in a heading, in a link's label or in a table. A reader may still
// link an address in it; see [Unlinked].
func Text(s string) string {
	var b strings.Builder
	writeEscaped(&b, oneLine(s))
	return escapeLineStart(b.String())
}

// wordBreaks never go in a code span, so nothing can end one early or split its cell.
const wordBreaks = " `|\\<>[]()\""

// Unlinked is [Text] for a forge, which links URLs, mentions and issue numbers however
// they are escaped. Any word that could be one goes in a code span, and so copies cleanly.
func Unlinked(s string) string {
	var b strings.Builder
	for s = oneLine(s); s != ""; {
		end := strings.IndexAny(s, wordBreaks)
		if end < 0 {
			end = len(s)
		}
		word := strings.TrimRight(s[:end], ".,:;!?")
		if linkable(word) {
			b.WriteString("`" + word + "`")
			s = s[len(word):]
			continue
		}
		end = max(end, 1)
		writeEscaped(&b, s[:end])
		s = s[end:]
	}
	return escapeLineStart(b.String())
}

// Fence returns code as a block whose fence is longer than any run of backticks within.
// The language must be a plain word.
func Fence(code, language string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}

// SiteData returns a site's text as a block that tells a model so. It shortens absurd runs of
// backticks, so that the fence is short too.
func SiteData(text string) string {
	return Fence(manyBackticks.ReplaceAllString(text, "````````…"), "site-data")
}

var manyBackticks = regexp.MustCompile("`{9,}")

func oneLine(s string) string { return safetext.Terminal(strings.Join(strings.Fields(s), " ")) }

var entity = regexp.MustCompile(`^&#?\w+;`)

// writeEscaped leaves alone what cannot be markup where it stands, as in "llm_url",
// "Q&A" and "C#", since agents read Markdown unrendered.
func writeEscaped(b *strings.Builder, text string) {
	previous := ' '
	for i, r := range text {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '>':
			b.WriteString("&gt;")
		case r == '`':
			b.WriteString("&#96;") // a backslash would not part it from a code span
		case r == '&' && entity.MatchString(text[i:]):
			b.WriteString("&amp;")
		case r == '_' && withinWord(previous, text[i+1:]):
			b.WriteRune(r)
		case r == '#' && previous == ' ', strings.ContainsRune(`\|[]*_~`, r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
		previous = r
	}
}

func withinWord(previous rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return unicode.In(previous, unicode.L, unicode.N) && unicode.In(next, unicode.L, unicode.N)
}

// blockMark matches up to what would start a list, a rule, an underline or a table.
var blockMark = regexp.MustCompile(`^(\d+)([.)](?: |$))|^([-+=:])`)

func escapeLineStart(line string) string { return blockMark.ReplaceAllString(line, `$1\$2$3`) }

// linkable reports whether a word could be read as a URL, a host, an address, a
// mention, a reference to an issue or a commit, an emoji's name or mathematics.
func linkable(word string) bool {
	lower := strings.ToLower(word)
	address := strings.Contains(word, "//") || strings.Contains(lower, "www")
	reference := strings.ContainsAny(word, "@#$") || strings.Contains(lower, "gh-")
	commit := len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == ""
	number := !strings.ContainsFunc(word, unicode.IsLetter) && strings.Count(word, ".") < 2 && !strings.HasPrefix(word, ":")
	hostOrEmoji := strings.ContainsAny(word, ".:") && !number
	return address || reference || commit || hostOrEmoji
}
