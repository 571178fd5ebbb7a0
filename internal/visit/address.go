package visit

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// What can be told of a page from its address alone.

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var trackingParameters = set(`gclid gclsrc gbraid wbraid gad_source dclid fbclid msclkid yclid twclid ttclid igshid li_fat_id srsltid
	mc_cid mc_eid mkt_tok _ga _gl _hsenc _hsmi __hstc __hssc __hsfp hsctatracking ref ref_src referrer cmpid icid
	phpsessid jsessionid sessionid replytocom _pos _sid _ss _fid`)

// Untrack drops the parameters that make no new page, and gives escapes one case.
func Untrack(u *url.URL) {
	if u.RawPath != "" && strings.EqualFold(u.RawPath, (&url.URL{Path: u.Path}).EscapedPath()) {
		u.RawPath = ""
	}
	if u.ForceQuery = false; u.RawQuery == "" {
		return
	}
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToLower(pair), "=")
		family, _, _ := strings.Cut(name, "_")
		return name == "" || trackingParameters[name] || family != name && (family == "utm" || family == "mtm" || family == "pk")
	}), "&")
}

var fileExtensions = set(`.7z .apk .atom .avi .avif .bin .bmp .bz2 .css .csv .deb .dmg .doc .docx .eot .epub .exe .flac .gif .gz .ico .ics .inv .ipynb .iso
	.jar .jpeg .jpg .js .json .jsonld .m4a .m4v .map .markdown .md .mdx .mjs .mov .mp3 .mp4 .msi .odp .ods .odt .ogg .otf .pdf .pkg .png .ppt .pptx
	.rar .rpm .rss .rst .rtf .svg .tar .tgz .tif .tiff .ttf .txt .vcf .wasm .wav .webm .webmanifest .webp .whl .woff .woff2 .xls .xlsx .xml .xz .yaml .yml .zip`)

func namesFile(address string) bool {
	at, _ := splitAddress(address)
	return fileExtensions[strings.ToLower(path.Ext(at))]
}

func isIndexFile(name string) bool {
	return name == "index.html" || name == "index.htm" || name == "index.php"
}

// isErrorDocument holds for the files that static hosts send with an error status.
func isErrorDocument(address string) bool {
	name := path.Base(Stem(address))
	at, _ := splitAddress(address)
	isNamedForStatus := name == "404" || name == "403" || name == "500" || name == "50x" || name == "_not-found"
	return isNamedForStatus && (strings.Count(Stem(address), "/") == 1 || strings.HasSuffix(at, "/404.html"))
}

// splitAddress returns the path and the query of a normalised URL, or of a key.
func splitAddress(address string) (at, query string) {
	at, query, _ = strings.Cut(address, "?")
	if _, rest, ok := strings.Cut(at, "://"); ok && !strings.HasPrefix(at, "/") {
		at = "/"
		if slash := strings.IndexByte(rest, '/'); slash >= 0 {
			at = rest[slash:]
		}
	}
	return at, query
}

// Stem returns the path that all the addresses of a page and of its Markdown share:
// /a of /a/, /a.html, /a/index.html, /a.md and /a.html.md.
func Stem(address string) string {
	at, _ := splitAddress(address)
	for _, ending := range [...]string{".md", ".html", ".htm", "/index.php", "/index", "/"} {
		at = strings.TrimSuffix(at, ending)
	}
	return at
}

func segments(at string) []string {
	return strings.FieldsFunc(at, func(r rune) bool { return r == '/' })
}

var languages = set(`ar bg bn ca cs cy da de el en es et eu fa fi fr ga gl he hi hr hu id it ja jp ka kk ko kr lt lv ms nb nl nn no pl pt ro ru
	sk sl sq sr sv ta th tr uk ur vi zh cn tw br`)

func isLanguage(segment string) bool {
	base, region, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(segment), "_", "-"), "-")
	return languages[base] && (region == "" || len(region) == 2 || region == "hans" || region == "hant" || region == "419")
}

var versionName = regexp.MustCompile(`^(?:v\d+(?:\.(?:\d+|x))*|\d+(?:\.(?:\d+|x))+|next|nightly|canary)$`)

func isVersion(segment string) bool {
	return strings.IndexByte("vnc0123456789", segment[0]) >= 0 && len(segment) < 12 && versionName.MatchString(segment)
}

// Edition splits an address's stem into the segments that name a language or a
// version, as "/de/v2", and the rest, which all editions of the page share.
func Edition(address string) (edition, rest string) {
	for i, segment := range segments(Stem(address)) {
		if i < 3 && len(segment) < 12 && (isLanguage(segment) || isVersion(segment)) {
			edition += "/" + segment
		} else {
			rest += "/" + segment
		}
	}
	return edition, rest
}

var (
	paginated = regexp.MustCompile(`(?i)(?:[/-](?:page|paged|seite|pagina)[/-]?\d+(?:/|\.html)?$|[?&](?:page|paged|pg|start|offset)=\d+(?:&|$))`)
	dated     = regexp.MustCompile(`(?i)(?:[/=-][12]\d{3}(?:[/-]\d\d?){1,2}(?:/|\.html)?(?:$|[?&])|[?&](?:year|month|week|day|date)=|/(?:calendar|agenda)/[-\d/]+$)`)
	numbered  = regexp.MustCompile(`^(?i:p|id|\w+_?id)=[\w-]+$`)
)

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// IsPagination reports whether an address is that of a later page of a list.
func IsPagination(address string) bool {
	// The pattern is slow beside these tests, and is tried on every page.
	mayBe := strings.Contains(address, "?") || strings.Contains(address, "pag") || strings.Contains(address, "seite")
	return mayBe && paginated.MatchString(address)
}

// isDate holds for the address of a day or a month, as in a calendar or an archive.
func isDate(address string) bool {
	at, query := splitAddress(address)
	return hasDigit(at+query) && dated.MatchString(address[len(address)-min(len(address), 120):])
}

// IsFacet reports whether an address's query filters or sorts a page, and names none.
func IsFacet(address string) bool {
	_, query := splitAddress(address)
	return query != "" && (strings.Contains(query, "&") || !numbered.MatchString(query) && !IsPagination("?"+query))
}

// repeats holds for the ever deeper paths that relative links make on a route that takes any tail.
func repeats(at string) bool {
	const maxDepth = 15
	if strings.Count(at, "/") < 3 {
		return false
	}
	parts := segments(at)
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, "0123456789") == "" && len(parts) <= maxDepth })
	slices.Sort(parts)
	for i := 2; i < len(parts); i++ {
		if parts[i] == parts[i-2] {
			return true
		}
	}
	return len(parts) > maxDepth
}

// withoutNumbers returns what the addresses of a series have in common.
func withoutNumbers(address string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, address)
}

var loginNames = set("login signin signon sso authorize auth wplogin anmelden connexion password")

// NamesLogin reports whether an address is that of a place to log in.
func NamesLogin(address string) bool {
	return slices.ContainsFunc(segments(Stem(address)), func(segment string) bool {
		name, _, _ := strings.Cut(segment, ".")
		return loginNames[bare(name)]
	})
}

var archiveNames = set("tag tags category categories author authors archive archives")

// IsArchive reports whether an address is that of a list of other pages, by tag, author or date.
func IsArchive(address string) bool {
	return isDate(address) || slices.ContainsFunc(segments(Stem(address)), func(segment string) bool { return archiveNames[segment] })
}
