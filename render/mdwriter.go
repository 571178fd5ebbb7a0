package render

import (
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	// maxMarkdown, in bytes, leaves room in a comment of 65,536 characters for whatever
	// the caller adds.
	maxMarkdown = 50_000
	// maxInline and maxFenced, in characters, keep one field from taking it all.
	maxInline = 1000
	maxFenced = 4000
)

// A markdown is a document that grows by whole blocks until it is full.
type markdown struct {
	Options
	// lean leaves out examples and all evidence but the best.
	lean bool
	full bool
	b    strings.Builder
}

// boundedMarkdown builds a document. If that is too long it builds a lean one, and
// cuts that where it must.
func boundedMarkdown(opts Options, build func(*markdown)) string {
	m := &markdown{Options: opts}
	if build(m); m.full {
		m = &markdown{Options: opts, lean: true}
		build(m)
		m.b.WriteString("_Shortened to fit a comment. The JSON and HTML reports have everything._\n")
	}
	return strings.TrimRight(m.b.String(), "\n") + "\n"
}

// block adds lines, already escaped, unless the document is full.
func (m *markdown) block(lines ...string) {
	text := strings.Join(lines, "\n")
	if m.full = m.full || m.b.Len()+len(text) > maxMarkdown; !m.full && text != "" {
		m.b.WriteString(text + "\n\n")
	}
}

// folded puts what body adds behind a summary, which must be our own words.
func (m *markdown) folded(summary string, body func()) {
	if m.block("<details><summary>" + summary + "</summary>"); !m.full {
		body()
		m.b.WriteString("</details>\n\n")
	}
}

// bullets adds a list. It escapes the items.
func (m *markdown) bullets(items []string) {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + inline(item)
	}
	m.rows(lines)
}

// table adds a table. It escapes the cells.
func (m *markdown) table(head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := []string{"| " + strings.Join(head, " | ") + " |\n" + strings.Repeat("|---", len(head)) + "|"}
	for _, row := range rows {
		line := "|"
		for _, cell := range row {
			line += " " + inline(cell) + " |"
		}
		lines = append(lines, line)
	}
	m.rows(lines)
}

// rows adds as many lines as fit, as one block.
func (m *markdown) rows(lines []string) {
	size := m.b.Len()
	for i, line := range lines {
		if size += len(line) + 1; size > maxMarkdown {
			m.block(lines[:i]...)
			m.full = true
			return
		}
	}
	m.block(lines...)
}

// fenced returns code in a fence that is longer than any run of backticks within.
func fenced(code string) string {
	code = strings.TrimRight(printable(safetext.Clip(code, maxFenced)), "\n")
	fence, language := "```", "text"
	for strings.Contains(code, fence) {
		fence += fence
	}
	switch {
	case strings.HasPrefix(code, "<"):
		language = "html"
	case strings.HasPrefix(code, "{"):
		language = "json"
	}
	return fence + language + "\n" + code + "\n" + fence
}

// inline returns text as one line of Markdown that shows just that text, wherever it
// stands: at the start of a line, in a heading or in a table.
//
// Punctuation is escaped. That does not stop a forge from linking a URL, a mention or
// an issue number, so any word that could be one goes in a code span.
func inline(text string) string {
	text = safetext.Terminal(safetext.Excerpt(text, maxInline))
	var b strings.Builder
	for text != "" {
		end := strings.IndexAny(text, wordBreaks)
		if end < 0 {
			end = len(text)
		}
		if end == 0 {
			writeEscaped(&b, text[:1])
			text = text[1:]
			continue
		}
		word := strings.TrimRight(text[:end], ".,:;!?")
		if linkable(word) {
			b.WriteString("`" + word + "`")
			writeEscaped(&b, text[len(word):end])
		} else {
			writeEscaped(&b, text[:end])
		}
		text = text[end:]
	}
	line := b.String()
	// What would start a list, a rule or an underlined heading.
	rest := strings.TrimLeft(line, "0123456789")
	numbered := rest != line && (rest == "." || rest == ")" || strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))
	if numbered || strings.IndexAny(line, "-+=:") == 0 {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}

// wordBreaks never go in a code span, so nothing can end one early, or split its cell.
const wordBreaks = " `|\\<>[]()\""

func writeEscaped(b *strings.Builder, text string) {
	for _, r := range text {
		switch r {
		case '<':
			b.WriteString("&lt;")
		case '>':
			b.WriteString("&gt;")
		case '&':
			b.WriteString("&amp;")
		case '`':
			b.WriteString("&#96;")
		case '\\', '|', '[', ']', '*', '_', '~':
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
}

// linkable reports whether a word could be read as a URL, a host, an address, a
// mention, a reference to an issue or a commit, an emoji's name or mathematics.
func linkable(word string) bool {
	if lower := strings.ToLower(word); strings.ContainsAny(word, "@#$") || strings.Contains(word, "//") ||
		strings.Contains(lower, "www") || strings.Contains(lower, "gh-") {
		return true
	}
	if len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == "" {
		return true
	}
	numeric := !strings.ContainsFunc(word, unicode.IsLetter) && strings.Count(word, ".") < 2 && !strings.HasPrefix(word, ":")
	return strings.ContainsAny(word, ".:") && !numeric
}
