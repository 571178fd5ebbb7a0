// Package placeholder recognises text that stands where a real value should.
// A false alarm costs more than a miss, so text that speaks of placeholders is none.
package placeholder

import (
	"regexp"
	"strings"
)

// A Kind names a sort of placeholder, as in "the name is a TODO". Real text has none: "".
type Kind string

// The kinds.
const (
	Todo     Kind = "a TODO"
	Template Kind = "a template that was not rendered"
	Filler   Kind = "filler text"
	Sample   Kind = "a sample that was not replaced"
	Default  Kind = "the default of a theme or a generator"
	Unset    Kind = "a script's word for no value"
	Address  Kind = "a made-up address"
)

const (
	// maxLabel bounds what is compared whole, such as a name or a tagline.
	maxLabel = 200
	// maxSearched bounds what is searched. Longer text is an article, which may quote anything.
	maxSearched = 600
)

// InText judges a text, which may be an address. page is the URL of the page that it is
// about: example.com is real at example.com, and so is "null" on a page about null.
func InText(text, page string) Kind {
	page = page[:min(len(page), 600)] // it may be searched for each of many values
	if text = strings.TrimSpace(text); len(text) > maxSearched {
		if opening := strings.ToLower(text[:len(loremIpsum)]); opening == loremIpsum {
			return Filler
		}
		return ""
	}
	switch {
	case isTodo(text):
		return Todo
	case HoldsTemplate(text):
		return Template
	case isAddress(text):
		return inAddress(text, page)
	}
	lower := strings.ToLower(text)
	switch {
	case strings.Contains(lower, "lorem ipsum") && isFiller(lower):
		return Filler
	case strings.Contains(text, "[object Object]") && !speaksOfCode(lower):
		return Unset
	case len(text) > maxLabel:
		return ""
	case isUnset(text) && !strings.Contains(strings.ToLower(page), lower):
		return Unset
	}
	return inLabel(text, lower)
}

const loremIpsum = "lorem ipsum dolor"

func isFiller(lower string) bool {
	bare := strings.Trim(lower, ". …") == "lorem ipsum"
	return bare || strings.HasPrefix(lower, "lorem ipsum is simply dummy") || strings.HasPrefix(lower, loremIpsum) || strings.Contains(lower, loremIpsum) && !speaksOfCode(lower)
}

// isTodo leaves alone the Spanish word, as in "TODO para el jardín".
func isTodo(text string) bool {
	for _, marker := range [...]string{"TODO", "FIXME"} {
		if rest, found := strings.CutPrefix(strings.TrimLeft(text, "[(<"), marker); found {
			return rest == "" || strings.ContainsAny(rest[:1], ":])>") || strings.HasPrefix(rest, " - ")
		}
	}
	return false
}

// isUnset matches what JavaScript prints for a missing value, alone or joined to others.
func isUnset(text string) bool {
	switch text {
	case "undefined", "null", "https:undefined", "https:null", "NULL", "NaN", "Invalid Date":
		return true
	}
	if !strings.Contains(text, "undefined") && !strings.Contains(text, "null") {
		return false
	}
	return joinedUnset.MatchString(text) && !speaksOfCode(strings.ToLower(text))
}

var joinedUnset = regexp.MustCompile(`^(undefined|null)([ ,]+(undefined|null))+$|(^| [|–-] |, )undefined($| [|–-] |, )`)

// template matches the tags of Liquid, Jinja, Handlebars, JavaScript, PHP, EJS and the
// SEO plugins. A single brace is left alone: URI templates are made of those.
var template = regexp.MustCompile(`\{\{[{-]?\s*[#$.@]?[A-Za-z_][^{}]*\}\}|\{%-?\s*[a-z][^{}]*%\}|\$\{[A-Za-z_][^{}]*\}|<\?(php\s|=)|<%[=-][^<>]*%>|` +
	`(?i:%7B%7B.*%7D%7D)|%%[a-z_]{3,}%%|%(title|sep|sitename|sitedesc|excerpt|name|url|seo_title|seo_description|post_[a-z]+)%|#(site_title|post_title|separator_sa|tagline|post_excerpt)\b`)

// HoldsTemplate reports whether text has a tag that a template engine should have replaced.
func HoldsTemplate(text string) bool {
	if !strings.ContainsAny(text, "{%<") && !strings.Contains(text, " #") && !strings.HasPrefix(text, "#") || !template.MatchString(text) {
		return false
	}
	rest := template.ReplaceAllString(text, "")
	return isAddress(rest) || !speaksOfCode(strings.ToLower(rest))
}

var codeWords = regexp.MustCompile("`|<code|\\b(templat|placeholder|variable|syntax|interpolat|expression|literal|merge (tag|field)|curly|braces|dummy|filler|generator|typeof|error|" +
	"jinja|liquid|handlebars|mustache|django|angular|vue|helm|twig|blade|javascript|typescript|json|php|bash|yaml|terraform|yoast)")

func speaksOfCode(lower string) bool { return codeWords.MatchString(lower) }
