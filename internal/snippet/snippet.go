// Package snippet fills the examples of fixes with a site's own values, escaped
// so that the result is safe to paste whatever they hold.
package snippet

import (
	"encoding/json"
	"html"
	"strings"

	"github.com/readiness/readiness/internal/safetext"
)

const maxValue = 200

// JSONLD returns a script element that holds one object. members is its inside,
// one member a line, without @context; each %s in it becomes the next value, as a
// JSON string with its quotes.
func JSONLD(members string, values ...string) string {
	return "<script type=\"application/ld+json\">\n{\n  \"@context\": \"https://schema.org\",\n  " +
		JSON(strings.ReplaceAll(members, "\n", "\n  "), values...) + "\n}\n</script>"
}

// JSON replaces each %s with the next value, as a JSON string with its quotes.
func JSON(template string, values ...string) string {
	return fill(template, values, func(value string) string {
		quoted, _ := json.Marshal(value) // a string always encodes, with <, > and & escaped
		return strings.ReplaceAll(string(quoted), `\u0026`, "&")
	})
}

// Markup replaces each %s with the next value, escaped for HTML and XML.
func Markup(template string, values ...string) string {
	return fill(template, values, html.EscapeString)
}

// Text replaces each %s with the next value, on one line.
func Text(template string, values ...string) string {
	return fill(template, values, func(value string) string { return value })
}

func fill(template string, values []string, escape func(string) string) string {
	var b strings.Builder
	b.Grow(len(template) + 32*len(values))
	for _, value := range values {
		before, after, found := strings.Cut(template, "%s")
		if !found {
			break
		}
		b.WriteString(before)
		b.WriteString(escape(safetext.Excerpt(value, maxValue)))
		template = after
	}
	b.WriteString(template)
	return b.String()
}
