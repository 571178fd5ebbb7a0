package spelling

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxCompared bounds the work on a hostile name or title, in bytes.
const maxCompared = 2 << 10

var legalForms = [...]string{
	"inc", "incorporated", "corp", "corporation", "co", "company", "llc", "llp", "ltd", "limited", "plc", "pty",
	"gmbh", "ag", "kg", "ug", "sas", "sarl", "sa", "sl", "srl", "spa", "bv", "nv", "ab", "as", "oy", "ltda",
}

// SameName reports whether an organization's name appears in text as whole
// words, or anywhere in a script without spaces. Case, accents, width, punctuation
// and the spacing inside the name do not matter, and "&" is "and". The name may
// lose a leading "The", a domain's ending and its legal forms. Only the first 2 KiB
// of each are read.
func SameName(name, text string) bool {
	name, text = name[:min(len(name), maxCompared)], text[:min(len(text), maxCompared)]
	all := words(text)
	// Content systems often leave &amp; and &#039; in JSON-LD.
	for _, form := range slices.Compact([]string{name, html.UnescapeString(name), withoutDomainEnding(name)}) {
		full := words(form)
		short := withoutLegalForms(full)
		if len(short) > 1 && short[0] == "the" {
			short = short[1:]
		}
		joined := strings.Join(short, "")
		if joined != "" && (spells(all, joined) || spells(all, "the"+joined) || spells(all, strings.Join(full, ""))) {
			return true
		}
	}
	return false
}

// spells reports whether some words in a row, run together, are name.
func spells(words []string, name string) bool {
	for first := range words {
		rest := name
		for _, word := range words[first:] {
			var ok bool
			if rest, ok = strings.CutPrefix(rest, word); !ok {
				break
			}
			if rest == "" {
				return true
			}
		}
	}
	return false
}

// withoutDomainEnding makes "Acme Inc" of "www.Acme.co.uk Inc".
func withoutDomainEnding(name string) string {
	if !strings.Contains(name, ".") {
		return name
	}
	parts := strings.Fields(strings.ToLower(name))
	for i, part := range parts {
		part = strings.TrimPrefix(strings.TrimRight(part, ",."), "www.")
		suffix, isPublic := publicsuffix.PublicSuffix(part)
		// "St.Paris" and "J.Law" would leave too little to tell a name by.
		const shortestLabel = 3
		if label, ok := strings.CutSuffix(part, "."+suffix); ok && len(label) >= shortestLabel && (isPublic || suffix == "example") {
			parts[i] = label
		}
	}
	return strings.Join(parts, " ")
}

// words normalises s and splits it. A character of an unspaced script is a word.
func words(s string) []string {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		s = cases.Fold().String(norm.NFKD.String(strings.Map(blankSign, s)))
		s = norm.NFC.String(strings.Map(dropDiacritic, s))
	}
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		switch {
		case r == '&':
			b.WriteString(" and ")
		case r == 'æ':
			b.WriteString("ae")
		case r == 'œ':
			b.WriteString("oe")
		case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
			b.WriteByte(' ')
		case IsUnspaced(r):
			b.WriteString(" " + string(r) + " ")
		default:
			b.WriteRune(plainLetter(unicode.ToLower(r)))
		}
	}
	return strings.Fields(b.String())
}

// blankSign keeps normalisation from making "acmetm" of "Acme™".
func blankSign(r rune) rune {
	if r == '™' || r == '℠' {
		return ' '
	}
	return r
}

func dropDiacritic(r rune) rune {
	if isDiacritic(r) || isInvisible(r) {
		return -1
	}
	return r
}

// withoutLegalForms drops the forms that end a name, but never all of it.
func withoutLegalForms(name []string) []string {
	for {
		n := legalFormLength(name)
		if n == 0 {
			return name
		}
		// The "and" of "Smith & Co" and of "GmbH & Co. KG" goes with the form.
		if name = name[:len(name)-n]; len(name) > 1 && name[len(name)-1] == "and" {
			name = name[:len(name)-1]
		}
	}
}

// legalFormLength counts the words of the form that ends name. Dots have made
// several of "S.p.A." and "S.à r.l.".
func legalFormLength(name []string) int {
	const mostWords, longestPart = 4, 2
	for n := min(mostWords, len(name)-1); n > 0; n-- {
		parts := name[len(name)-n:]
		if n > 1 && slices.ContainsFunc(parts, func(part string) bool { return len(part) > longestPart }) {
			continue
		}
		if slices.Contains(legalForms[:], strings.Join(parts, "")) {
			return n
		}
	}
	return 0
}
