// Package snippet fills the examples of fixes with a site's own values, escaped
// so that the result is safe to paste whatever they hold.
package snippet

import (
	"encoding/json"
	"html"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
)

// A value is cut at maxValue characters. An address that is cut leads nowhere, so
// it is given more room.
const (
	maxValue   = 200
	maxAddress = 1000
)

// JSONLD returns a script element that holds one object. members is its inside,
// one member a line, without @context; each %s in it becomes the next value, as a
// JSON string with its quotes.
func JSONLD(members string, values ...string) string {
	const opening, closing = "<script type=\"application/ld+json\">\n{\n  \"@context\": \"https://schema.org\",", "\n}\n</script>"
	var b strings.Builder
	b.Grow(len(opening) + size(members, values) + 2*strings.Count(members, "\n") + len(closing))
	b.WriteString(opening)
	for line := range strings.SplitSeq(members, "\n") {
		b.WriteString("\n  ")
		values = fill(&b, line, values, writeJSON)
	}
	b.WriteString(closing)
	return b.String()
}

// JSON replaces each %s with the next value, as a JSON string with its quotes.
func JSON(template string, values ...string) string { return filled(template, values, writeJSON) }

// Markup replaces each %s with the next value, escaped for HTML and XML.
func Markup(template string, values ...string) string {
	return filled(template, values, func(b *strings.Builder, value string) { b.WriteString(html.EscapeString(value)) })
}

// Text replaces each %s with the next value, on one line.
func Text(template string, values ...string) string {
	return filled(template, values, func(b *strings.Builder, value string) { b.WriteString(value) })
}

func writeJSON(b *strings.Builder, value string) {
	if isPlain(value) {
		b.WriteByte('"')
		b.WriteString(value)
		b.WriteByte('"')
		return
	}
	quoted, _ := json.Marshal(value) // a string always encodes, with <, > and & escaped
	// Each backslash of the value is doubled, so only a true escape is undone.
	b.WriteString(ampersands.Replace(string(quoted)))
}

var ampersands = strings.NewReplacer(`\\`, `\\`, `\u0026`, "&")

func oneLine(value string) string {
	limit := maxValue
	if strings.HasPrefix(value, "https://") || strings.HasPrefix(value, "http://") {
		limit = maxAddress
	}
	if len(value) <= limit && isPlain(value) {
		return value
	}
	return safetext.Excerpt(value, limit)
}

// isPlain reports whether value is single-spaced ASCII that JSON need not escape.
func isPlain(value string) bool {
	previous := byte(' ')
	for i := range len(value) {
		c := value[i]
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

func size(template string, values []string) int {
	n := len(template) + 8
	for _, value := range values {
		n += min(len(value), maxAddress)
	}
	return n
}

func filled(template string, values []string, write func(*strings.Builder, string)) string {
	var b strings.Builder
	b.Grow(size(template, values))
	fill(&b, template, values, write)
	return b.String()
}

// fill returns the values that it had no place for.
func fill(b *strings.Builder, template string, values []string, write func(*strings.Builder, string)) []string {
	for ; len(values) > 0; values = values[1:] {
		before, after, found := strings.Cut(template, "%s")
		if !found {
			break
		}
		b.WriteString(before)
		write(b, oneLine(values[0]))
		template = after
	}
	b.WriteString(template)
	return values
}
