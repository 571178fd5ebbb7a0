// Package robotstag reads robots meta tags and X-Robots-Tag headers.
package robotstag

import (
	"strings"
	"unicode"
)

// A Rule is one directive, such as "noindex" or "max-snippet: 20". Rules are
// given as written: "none" is not spelled out as "noindex" and "nofollow".
type Rule struct {
	Bot   string // in lower case; empty for all bots
	Name  string // in lower case
	Value string // what follows the colon, if the directive takes a value
}

// maxRules bounds what a hostile tag can cost. Past it only "noindex" and
// "none" are kept, up to maxBlocking, so that padding cannot hide them.
const (
	maxRules    = 256
	maxBlocking = 1 << 15 // more than fit in a header
)

// Header returns the distinct rules in one X-Robots-Tag line. A "bot:" prefix
// covers the rules up to the next prefix, and never the next line.
func Header(line string) []Rule {
	return parse("", line, true)
}

// Meta returns the distinct rules in the content of a meta tag. The name
// "robots" addresses all bots, and any other is taken for a bot's: the caller
// picks the names that it cares about.
func Meta(name, content string) []Rule {
	bot := strings.ToLower(strings.TrimSpace(name))
	switch bot {
	case "":
		return nil
	case "robots":
		bot = ""
	}
	return parse(bot, content, false)
}

func parse(bot, text string, prefixes bool) []Rule {
	var rules []Rule
	seen := map[Rule]bool{}
	for len(rules) < maxBlocking {
		var word string
		if word, text = nextWord(text); word == "" {
			break
		}
		rule := Rule{Bot: bot, Name: strings.ToLower(word)}
		rest, colon := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), ":")
		switch {
		case rule.Name == "unavailable_after":
			rule.Value, text = cutDate(rest)
		case takesValue(rule.Name), colon && !prefixes && !isFlag(rule.Name):
			rule.Value, text = cutValue(rest)
		case colon && !isFlag(rule.Name):
			if bot, text = rule.Name, rest; bot == "*" || bot == "robots" {
				bot = ""
			}
			continue
		}
		if (len(rules) < maxRules || rule.Name == "noindex" || rule.Name == "none") && !seen[rule] {
			seen[rule], rules = true, append(rules, rule)
		}
	}
	return rules
}

// nextWord parts words at commas, as the format asks, and also at the spaces
// and semicolons that people write for them.
func nextWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, isSeparator)
	end := strings.IndexFunc(text, isSeparator)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

func isSeparator(r rune) bool {
	return r == ',' || r == ';' || r == ':' || r == '"' || unicode.IsSpace(r)
}

// cutValue returns the word that starts text, unless a comma comes first.
func cutValue(text string) (value, rest string) {
	value, rest = nextWord(text)
	if strings.ContainsAny(text[:len(text)-len(rest)], ",;") {
		return "", text
	}
	return value, rest
}

// cutDate returns the date that starts text, which may hold commas and colons.
// It ends before the next directive or bot prefix.
func cutDate(text string) (date, rest string) {
	rest = text
	for {
		word, after := nextWord(rest)
		name := strings.ToLower(word)
		isHour := strings.ContainsAny(name[max(len(name)-1, 0):], "0123456789")
		isPrefix := !isHour && strings.HasPrefix(strings.TrimLeftFunc(after, unicode.IsSpace), ":")
		if word == "" || isPrefix || isFlag(name) || takesValue(name) || name == "unavailable_after" {
			return strings.TrimFunc(text[:len(text)-len(rest)], isSeparator), rest
		}
		rest = after
	}
}

func takesValue(name string) bool {
	return name == "max-snippet" || name == "max-image-preview" || name == "max-video-preview"
}

// isFlag reports whether name is a directive with no value, and so no bot.
func isFlag(name string) bool {
	switch name {
	case "all", "index", "noindex", "follow", "nofollow", "none", "noarchive", "nocache", "nosnippet",
		"noimageindex", "notranslate", "indexifembedded", "noodp", "noydir", "noai", "noimageai":
		return true
	}
	return false
}
