// Package accept reads the Accept header of RFC 9110, to choose between a page's forms.
package accept

import (
	"strconv"
	"strings"
)

// A choice is the most specific range that covers a media type.
type choice struct {
	quality     float64
	specificity int // 0 if no range covers it
	place       int
}

// named is the specificity of a range without a wildcard.
const named = 3

// PrefersMarkdown reports whether the lines of an Accept header put Markdown before
// HTML. The higher q wins; at equal q a named type beats a wildcard, and then the first
// listed wins. A header that does not name Markdown gets HTML.
func PrefersMarkdown(lines []string) bool {
	if !mentionsMarkdown(lines) {
		return false
	}
	markdown, html := choose(lines, "text/markdown"), choose(lines, "text/html")
	switch {
	case markdown.quality != html.quality:
		return markdown.quality > html.quality
	case markdown.specificity != html.specificity:
		return markdown.quality > 0 && markdown.specificity > html.specificity
	}
	return markdown.quality > 0 && markdown.specificity == named && markdown.place < html.place
}

// AllowsHTML reports whether the lines of an Accept header allow HTML at all.
func AllowsHTML(lines []string) bool { return choose(lines, "text/html").quality > 0 }

// mentionsMarkdown spares a browser's request the parsing.
func mentionsMarkdown(lines []string) bool {
	for _, line := range lines {
		hasRareLetter := strings.Contains(line, "k") || strings.Contains(line, "K")
		if hasRareLetter && strings.Contains(strings.ToLower(line), "markdown") {
			return true
		}
	}
	return false
}

func choose(lines []string, mediaType string) (best choice) {
	place := 0
	for _, line := range lines {
		for item := range strings.SplitSeq(strings.ToLower(line), ",") {
			name, parameters, _ := strings.Cut(item, ";")
			specificity := 0
			switch strings.TrimSpace(name) {
			case mediaType:
				specificity = named
			case "text/*":
				specificity = 2
			case "*/*":
				specificity = 1
			}
			if place++; specificity > best.specificity {
				best = choice{qualityOf(parameters), specificity, place}
			}
		}
	}
	return best
}

// qualityOf takes a q that cannot be read for a refusal.
func qualityOf(parameters string) float64 {
	for parameter := range strings.SplitSeq(parameters, ";") {
		if name, value, _ := strings.Cut(parameter, "="); strings.TrimSpace(name) == "q" {
			if q, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && q >= 0 {
				return min(q, 1)
			}
			return 0
		}
	}
	return 1
}
