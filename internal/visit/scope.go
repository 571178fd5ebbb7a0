package visit

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// maxAddressBytes is the length past which a URL is no page that anyone meant to list.
const maxAddressBytes = 2048

// A Scope is the part of a host that counts as the site.
type Scope struct {
	root             *url.URL
	origin, dir      string
	include, exclude []pattern
}

// NewScope returns the scope of a visit that was given one URL and ended at another:
// the final host, under the final directory if the URL ends at one. A visit that was
// given the root of a host keeps all of it, wherever the root redirects.
func NewScope(given, final string, pages Pages) Scope {
	root, err := weburl.Base{}.Target(final)
	if err != nil {
		root = &url.URL{Scheme: "https", Host: "site.invalid"}
	}
	s := Scope{root: root, origin: weburl.Origin(root), dir: "/"}
	if dir, name := path.Split(root.EscapedPath()); dir != "" && len(weburl.Path(given)) > 1 && (name == "" || isIndexFile(name)) {
		s.dir = dir
	}
	for _, text := range pages.Include {
		s.include = append(s.include, newPattern(text))
	}
	for _, text := range pages.Exclude {
		s.exclude = append(s.exclude, newPattern(text))
	}
	return s
}

// String returns the URL of the scope's directory.
func (s Scope) String() string { return s.origin + s.dir }

// IsSubPath reports whether the site has less than its whole host.
func (s Scope) IsSubPath() bool { return s.dir != "/" }

// onHost allows for the other scheme and for "www.", but not for another port.
func (s Scope) onHost(u *url.URL) bool {
	return u.Host == s.root.Host || u.Port() == s.root.Port() && weburl.Same(u, s.root)
}

// Holds reports whether a normalised URL is of the site, and chosen by its patterns.
func (s Scope) Holds(u *url.URL) bool {
	at := u.EscapedPath()
	inside := strings.HasPrefix(at, s.dir) || at+"/" == s.dir
	// Cloudflare's own paths answer only browsers that run its scripts.
	if !inside || !s.onHost(u) || strings.HasPrefix(at, "/cdn-cgi/") || len(at)+len(u.RawQuery) > maxAddressBytes {
		return false
	}
	if len(s.include)+len(s.exclude) == 0 {
		return true
	}
	target := decoded(u.RequestURI())
	covers := func(p pattern) bool { return p.matches(target) }
	return (len(s.include) == 0 || slices.ContainsFunc(s.include, covers)) && !slices.ContainsFunc(s.exclude, covers)
}

// key returns a short name for a normalised URL: on the site's own origin, its path and query.
func (s Scope) key(address string) string {
	if rest, ok := strings.CutPrefix(address, s.origin); ok && strings.HasPrefix(rest, "/") {
		return rest
	}
	return address
}

func decoded(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
