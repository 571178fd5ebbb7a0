package sitedata

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

const (
	maxName  = 80
	maxTitle = 300
)

// Name returns what the page shows that the site calls itself, or else a TODO, for
// examples. It leaves the JSON-LD alone, so that asking never makes a check
// inconclusive; see DeclaredName.
func Name(ctx context.Context, site *check.Site) string {
	return cmp.Or(shownName(ctx, site), Todo+"your name")
}

// GuessedName is Name with the host in place of a TODO.
func GuessedName(ctx context.Context, site *check.Site) string {
	return cmp.Or(shownName(ctx, site), hostOf(ctx, site))
}

var shownName = shared(func(ctx context.Context, site *check.Site) string {
	return guessName(site.Homepage(ctx).Page, hostOf(ctx, site))
})

// DeclaredName returns the name of the site's own Organization, or else Name.
func DeclaredName(ctx context.Context, site *check.Site) string {
	if name := OwnOrganization(ctx, site).Text("name"); name != "" {
		return name
	}
	return Name(ctx, site)
}

// guessName trusts og:site_name, unless it is the title that agrees with the domain:
// some sites put a section or an edition there. It returns "" if nothing tells.
func guessName(home *page.Page, host string) string {
	meta, _ := home.Meta("og:site_name")
	given, label := safetext.Excerpt(meta.Content, maxName), domainLabel(host)
	if !IsGiven(given) || strings.HasSuffix(given, "…") || strings.Contains(given, "://") {
		given = ""
	}
	// A slogan may follow the name.
	if parts := titleParts(given); len(parts) > 0 && resembles(letters(parts[0]), label) {
		return parts[0]
	}
	title, _ := home.Title()
	isInner := strings.Trim(weburl.Path(home.URL()), "/") != ""
	var spelled, alike, signed string
	for i, part := range titleParts(safetext.Excerpt(title.Value, maxTitle)) {
		isShort := strings.Count(part, " ") < 6 && len(part) <= maxName
		if isShort && resembles(letters(part), label) {
			// An inner page's title starts with its own name, as "Thinking in React" does.
			if !isInner || i > 0 || letters(part) == label {
				return part
			}
			alike = part
		}
		if isShort && len(part) > 2 && strings.Contains(copyrightLine(home), part) {
			signed = cmp.Or(signed, part)
		}
		spelled = cmp.Or(spelled, wordsSpelling(part, label))
	}
	return cmp.Or(given, spelled, alike, signed)
}

func titleParts(title string) (parts []string) {
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(title, " - ", "|"), isTitleSeparator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// copyrightLine returns the words around a © at the foot of a page, or "".
func copyrightLine(p *page.Page) string {
	const footerBytes, margin = 2000, 80
	footer := p.Text()[max(len(p.Text())-footerBytes, 0):]
	at := strings.LastIndex(footer, "©")
	if at < 0 {
		return ""
	}
	_, line := beside(footer, at, at, margin)
	return line
}

// SpellsName reports whether a handle or a domain's label is the site's name or domain,
// with little added.
func SpellsName(ctx context.Context, site *check.Site, handle string) bool {
	handle = letters(safetext.Clip(handle, maxName))
	return resembles(handle, domainLabel(hostOf(ctx, site))) || resembles(handle, letters(shownName(ctx, site)))
}

// IsOwnDomain reports whether a domain is the site's, or its twin in another country.
func IsOwnDomain(ctx context.Context, site *check.Site, domain string) bool {
	label := domainLabel(strings.ToLower(domain))
	return label != "" && label == domainLabel(hostOf(ctx, site))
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
