package sitelist

import (
	"slices"
	"strings"
	"unicode"
)

// siteHeadings are the names of a column of sites, the best last.
var siteHeadings = [...]string{
	"address adresse link links uri", "host hosts hostname origin", "domain domains domainname domaine dominio",
	"site sites web webseite siteweb sitioweb homepage", "website websites", "url urls",
}

// The ranks of a heading above 1, which only holds such a name, as "Logo URL" does.
const (
	// siteRank is that of a heading that holds a word for a whole site, as "Company website" does.
	siteRank = 2
	// exactRank is the least of a heading that is such a name and nothing else.
	exactRank = 3
)

// headerRank says how well a heading names a column of sites: 0 for not at all.
func headerRank(text string) int {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) > 4 {
		return 0
	}
	rankOf := func(word string) int {
		return slices.IndexFunc(siteHeadings[:], func(names string) bool { return slices.Contains(strings.Fields(names), word) })
	}
	if rank := rankOf(strings.Join(words, "")); rank >= 0 {
		return exactRank + rank
	}
	switch known := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return rankOf(word) < 0 })); {
	case known == 0 || strings.Contains(text, "."):
		return 0
	case known == len(words): // "Website URL"
		return exactRank + max(rankOf(words[0]), rankOf(words[known-1]))
	case slices.ContainsFunc(words, func(word string) bool { return rankOf(word) >= rankOf("domain") && rankOf(word) < rankOf("url") }):
		return siteRank
	}
	return 1
}
