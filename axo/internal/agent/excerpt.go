package agent

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	maxPassages  = 12
	passageBytes = 700
)

func cut(text string, limit int) string { return strings.ToValidUTF8(text[:min(len(text), limit)], "") }

// excerpt returns the part of a long text that the model asked for. ways names those
// to the rest, besides the offset.
func excerpt(text string, args arguments, limit int, ways string) string {
	start := min(max(args.Offset, 0), len(text))
	if args.Find != "" {
		return passages(text, start, args.Find)
	}
	if end := start + limit; end < len(text) {
		return fmt.Sprintf("%s\n[%d bytes in all. Go on with %soffset %d.]", cut(text[start:], limit), len(text), ways, end)
	}
	return cut(text[start:], limit)
}

func passages(text string, from int, wanted string) string {
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(cut(wanted, 100)))
	var found []string
	for err == nil && len(found) < maxPassages {
		match := pattern.FindStringIndex(text[from:])
		if match == nil {
			break
		}
		start := max(from, from+match[0]-passageBytes/2)
		found = append(found, fmt.Sprintf("[offset %d] %s", start, cut(text[start:], 2*passageBytes)))
		from = min(len(text), start+2*passageBytes)
	}
	if len(found) == 0 {
		return "[Nothing here holds that text.]"
	}
	return strings.Join(found, "\n\n")
}
