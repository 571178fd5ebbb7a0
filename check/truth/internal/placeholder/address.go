package placeholder

import (
	"regexp"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// isAddress reports whether text is one word that may be a URL, a path, a host or an email address.
func isAddress(text string) bool {
	return !strings.Contains(text, " ") && (strings.ContainsAny(text, "/@") || strings.Contains(strings.Trim(text, "."), "."))
}

var (
	madeUpHost    = regexp.MustCompile(`(^|\.)(example\.(com|org|net)|your-?(domain|site|website|company|business|store)\.com)$`)
	madeUpProfile = regexp.MustCompile(`^/(company/|in/|@)?your[_-]?(page|profile|company|handle|username|channel|business|brand)/?$`)
	unsetInURL    = regexp.MustCompile(`(^|/|\.(com|org|net|io))(undefined|null)($|[/?#]|\.(png|jpe?g|webp|svg)$)`)
)

func inAddress(address, page string) Kind {
	lower := strings.ToLower(address)
	if strings.Contains(address, "undefined") || strings.Contains(address, "null") {
		if found := unsetInURL.FindStringSubmatch(address); found != nil && !strings.Contains(page, found[3]) {
			return Unset
		}
	}
	if !strings.Contains(lower, "example.") && !strings.Contains(lower, "your") {
		return ""
	}
	host, path := split(lower)
	if domain := madeUpHost.FindStringSubmatch(host); domain != nil {
		if own, _ := split(page); own != domain[2] && !strings.HasSuffix(own, "."+domain[2]) {
			return Address
		}
	}
	if own, _ := split(page); own != host && madeUpProfile.MatchString(path) {
		return Address
	}
	return ""
}

// split returns the host and path of a URL or an email address, whose scheme may be missing.
func split(address string) (host, path string) {
	if !strings.Contains(address, "//") {
		address = "//" + strings.TrimPrefix(address, "mailto:")
	}
	u, err := weburl.NewBase("https://unused.invalid/").Resolve(address)
	if err != nil {
		return "", ""
	}
	return weburl.Key(u.Hostname()), u.Path
}
