package sitedata

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

const maxName = 80

// Name returns the best guess at what the site calls itself, for examples and
// questions. It leaves the JSON-LD alone, so that asking never makes a check
// inconclusive; see DeclaredName.
func Name(ctx context.Context, site *check.Site) string { return name(ctx, site) }

var name = shared(func(ctx context.Context, site *check.Site) string {
	host := site.Origin(ctx)
	if u, err := url.Parse(host); err == nil {
		host = weburl.Key(u.Hostname())
	}
	return guessName(site.Homepage(ctx).Page, host)
})

// DeclaredName returns the name of the site's own Organization, or else Name.
func DeclaredName(ctx context.Context, site *check.Site) string {
	if name := OwnOrganization(ctx, site).Text("name"); name != "" {
		return safetext.Excerpt(name, maxName)
	}
	return Name(ctx, site)
}

// guessName trusts og:site_name, unless it is the title that agrees with the domain:
// some sites put a section or an edition there.
func guessName(home *page.Page, host string) string {
	meta, _ := home.Meta("og:site_name")
	given, label := safetext.Excerpt(meta.Content, maxName), domainLabel(host)
	if resembles(letters(given), label) {
		return given
	}
	title, _ := home.Title()
	var spelled string
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(safetext.Excerpt(title.Value, 300), " - ", "|"), isTitleSeparator) {
		if part = strings.TrimSpace(part); resembles(letters(part), label) && strings.Count(part, " ") < 6 {
			return safetext.Excerpt(part, maxName)
		}
		spelled = cmp.Or(spelled, wordsSpelling(part, label))
	}
	return cmp.Or(given, spelled, host)
}

// domainLabel returns the "acme" of "shop.acme.co.uk", as letters does.
func domainLabel(host string) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		host = domain
	}
	label, _, _ := strings.Cut(host, ".")
	return letters(label)
}

func isTitleSeparator(r rune) bool { return strings.ContainsRune("|–—·•:»｜", r) }

// letters returns the ASCII letters and digits of text, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, text)
}

// resembles reports whether a name is a domain's label with little added, or
// starts as the label does.
func resembles(name, label string) bool {
	const stem, extra = 8, 12
	return name != "" && name == label || len(name) <= len(label)+extra &&
		(len(label) > 3 && strings.Contains(name, label) || len(label) >= stem && strings.HasPrefix(name, label[:stem]))
}

// wordsSpelling returns the words in a row that spell label with a capital, or "".
func wordsSpelling(text, label string) string {
	words := strings.Fields(text)
	for first := range words {
		rest := label
		for last := first; last < len(words); last++ {
			word, ok := letters(words[last]), false
			if rest, ok = strings.CutPrefix(rest, word); !ok || word == "" && last == first {
				break
			}
			if run := strings.Join(words[first:last+1], " "); rest == "" && run != strings.ToLower(run) {
				return strings.TrimRight(run, ".,:;!")
			}
		}
	}
	return ""
}
