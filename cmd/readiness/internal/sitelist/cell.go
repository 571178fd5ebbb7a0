package sitelist

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
)

const maxExcerpt = 200

// A likeness says how surely a text names a site.
type likeness int

const (
	noSite     likeness = iota
	dottedName          // may as well be a file's or a person's
	knownHost
	wholeURL
)

// judge is stricter than fetch.ParseURL, to which "Total" and "12.5" are hosts.
func judge(text string) (likeness, error) {
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return noSite, fmt.Errorf("%s is not one URL, as it holds a space; in a URL write %%20", safetext.Quote(excerpt(text)))
	}
	u, bare, err := fetch.ParseURL(text)
	switch {
	case err != nil && strings.Contains(text, "@"): // whose error might quote a password
		return noSite, errors.New("this is an email address, or a URL with a user name or password, and is not requested")
	case err != nil:
		return noSite, err
	case !bare:
		return wholeURL, nil
	}
	host := strings.TrimSuffix(u.Hostname(), ".")
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return knownHost, nil
	}
	ending := host[strings.LastIndexByte(host, '.')+1:]
	switch {
	case !strings.ContainsFunc(ending, unicode.IsLetter), ending == host && (u.Port() == "" || strings.ContainsAny(text[:1], "0123456789")):
		return noSite, fmt.Errorf("%s is not a URL or a domain name; give one such as https://example.com", safetext.Quote(excerpt(text)))
	case isKnownEnding(ending):
		return knownHost, nil
	}
	return dottedName, nil
}

func isKnownEnding(ending string) bool {
	_, delegated := publicsuffix.PublicSuffix("name." + ending)
	return delegated || slices.Contains([]string{"example", "test", "localhost", "local", "internal", "invalid"}, ending)
}

func likenessOf(text string) likeness {
	like, _ := judge(text)
	return like
}

// Canonical returns a Row's URL as a report spells it. That of a bad row is unchanged.
func Canonical(text string) string {
	if u, _, err := fetch.ParseURL(text); err == nil && likenessOf(text) != noSite {
		return u.String()
	}
	return text
}

// attemptsURL tells a mistyped URL from a title.
func attemptsURL(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	return strings.Contains(first, ":/") || strings.Contains(first, "//") || strings.HasPrefix(first, "www.") ||
		strings.Contains(strings.Trim(first, "."), ".")
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == 0 || r == '\x1a'
	})
}

// clean takes from a cell what people put around a URL: a comment, a bullet or a
// rank, quotes, brackets and link markup.
func clean(cell string) string {
	text := trim(cell)
	if first, rest := cutWord(text); rest != "" && isMarker(first) {
		text = rest
	}
	if first, rest := cutWord(text); strings.HasPrefix(rest, "#") {
		text = first
	}
	if _, link, ok := strings.Cut(text, "]("); ok && text[0] == '[' && strings.HasSuffix(link, ")") {
		text = link[:len(link)-1]
	} else if link, ok := strings.CutPrefix(text, `=HYPERLINK("`); ok {
		text, _, _ = strings.Cut(link, `"`)
	}
	for _, pair := range [...][2]string{{`="`, `"`}, {`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}, {"`", "`"}} {
		if inner, ok := strings.CutPrefix(text, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			return trim(strings.TrimSuffix(inner, pair[1]))
		}
	}
	return strings.TrimPrefix(text, "'") // a spreadsheet's mark for text
}

func cutWord(text string) (first, rest string) {
	if at := strings.IndexFunc(text, unicode.IsSpace); at >= 0 {
		return text[:at], trim(text[at:])
	}
	return text, ""
}

// isMarker reports whether word is a bullet or a number, as in "- " and "12. ".
func isMarker(word string) bool {
	return word == "-" || word == "*" || word == "•" || strings.Trim(strings.TrimRight(word, ".)"), "0123456789") == ""
}

// excerpt shortens a bad row for a message, and drops what may be a password.
func excerpt(text string) string {
	if at := strings.LastIndexByte(text, '@'); at >= 0 && strings.Contains(text[:at], ":") {
		text = "…" + text[at:]
	}
	return safetext.Excerpt(text, maxExcerpt)
}
