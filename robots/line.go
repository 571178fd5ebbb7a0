package robots

import (
	"iter"
	"strings"
)

// kind is what a record's key means.
type kind uint8

const (
	unknown   kind = iota
	extension      // in use, but no part of the RFC
	sitemap
	userAgent
	allow
	disallow
)

// standard reports whether the kind stands for one key alone.
func (k kind) standard() bool { return k >= sitemap }

// keys lists the commonest first. The misspellings are those that Google takes.
var keys = [...]struct {
	spelling string
	kind     kind
	misspelt bool
}{
	{"disallow", disallow, false},
	{"user-agent", userAgent, false},
	{"allow", allow, false},
	{"sitemap", sitemap, false},
	{"crawl-delay", extension, false},
	{"content-signal", extension, false},
	{"content-usage", extension, false},
	{"agent-manifest", extension, false},
	{"agentmap", extension, false},
	{"license", extension, false},
	{"host", extension, false},
	{"clean-param", extension, false},
	{"request-rate", extension, false},
	{"visit-time", extension, false},
	{"useragent", userAgent, true},
	{"user agent", userAgent, true},
	{"user-agents", userAgent, true},
	{"allowed", allow, true},
	{"disallowed", disallow, true},
	{"dissallow", disallow, true},
	{"dissalow", disallow, true},
	{"disalow", disallow, true},
	{"diasllow", disallow, true},
	{"disallaw", disallow, true},
	{"site-map", sitemap, true},
	{"sitemaps", sitemap, true},
}

func kindOf(key string) (k kind, misspelt bool) {
	for i := range keys {
		if equalFold(keys[i].spelling, key) {
			return keys[i].kind, keys[i].misspelt
		}
	}
	return unknown, false
}

// numberedLines yields the lines of text, which end in LF, CR or CRLF.
func numberedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for chunk := range strings.Lines(text) {
			chunk = strings.TrimSuffix(strings.TrimSuffix(chunk, "\n"), "\r")
			for more := true; more; {
				var line string
				line, chunk, more = strings.Cut(chunk, "\r")
				if number++; !yield(number, line) {
					return
				}
			}
		}
	}
}

// splitLine cuts text into a key and a value, and returns the lenient reading
// that it took, if any. A line that is no record has no key.
func splitLine(number int, text string) (line Line, leniency string) {
	text, _, _ = strings.Cut(text, "#")
	if key, value, ok := strings.Cut(text, ":"); ok {
		line = Line{number, strings.TrimSpace(key), strings.TrimSpace(value)}
		if isKey(line.Key) {
			if len(trimBlanks(key)) != len(line.Key) || len(trimBlanks(value)) != len(line.Value) {
				leniency = reasonOddSpace
			}
			return line, leniency
		}
	}
	text = strings.TrimSpace(text)
	if gap := strings.IndexAny(text, " \t"); gap > 0 {
		line = Line{number, text[:gap], trimBlanks(text[gap:])}
		// Prose such as "Allow cookies" must not become a record.
		k, _ := kindOf(line.Key)
		if !strings.ContainsAny(line.Value, " \t") && (k == userAgent || k.standard() && strings.ContainsAny(line.Value, "/*")) {
			return line, reasonNoColon
		}
	}
	return Line{Number: number, Value: text}, ""
}

func isKey(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isTokenByte(c) && !isDigit(c) && c != '.' {
			return equalFold(s, "user agent")
		}
	}
	return s != ""
}

// productToken returns the crawler that a User-agent value names, or "*".
func productToken(value string) string {
	if value != "" && value[0] == '*' && (len(value) == 1 || isBlank(value[1])) {
		return "*"
	}
	end := 0
	for end < len(value) && isTokenByte(value[end]) {
		end++
	}
	return value[:end]
}

func trimBlanks(s string) string {
	for s != "" && isBlank(s[0]) {
		s = s[1:]
	}
	for s != "" && isBlank(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isBlank(c byte) bool     { return c == ' ' || c == '\t' || c == '\v' }
func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isTokenByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '-' || c == '_' }
