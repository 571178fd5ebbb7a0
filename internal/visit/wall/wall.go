// Package wall recognises the pages that bot protection serves in place of
// a site, and the scripts of CAPTCHA widgets.
package wall

import (
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/page"
)

// A Sign is what gave a challenge away.
type Sign struct {
	Vendor string
	Marker string // a header, a title or a piece of the body; always text of our own
}

const (
	// maxText is the most visible text, in characters, of a page on which any marker
	// counts. An article about challenges quotes their markers, but has more.
	maxText = 600
	// maxBody is far more than a challenge page needs to embed its fonts and code.
	maxBody = 2 << 20
)

// Detect reports whether a response is a bot challenge or block, which may come
// with any status. header returns a response header by name, in any case. parsed
// is body as a page; if it is nil, body is parsed only when it could be a wall.
func Detect(ctx context.Context, status int, header func(name string) string, body string, parsed *page.Page) (Sign, bool) {
	if sign, ok := byHeader(status, header); ok {
		return sign, true
	}
	r := reply{status, body, parsed}
	if len(body) > maxBody || parsed != nil && r.isPlainlyContent() {
		return Sign{}, false
	}
	held := markersIn(body)
	if parsed == nil {
		if held == 0 && !couldBeUnbranded(body) {
			return Sign{}, false
		}
		var err error
		if r.page, err = page.Parse(ctx, body, header("Content-Type"), ""); err != nil || r.isPlainlyContent() {
			return Sign{}, false
		}
	}
	for i, m := range markers {
		if held&(1<<i) != 0 && (m.confirm == nil || m.confirm(r, m.text)) && (r.isShort() || r.standsInDespiteItsText(m)) {
			return Sign{Vendor: m.vendor, Marker: m.text}, true
		}
	}
	return r.unbranded()
}

func byHeader(status int, header func(string) string) (Sign, bool) {
	for _, h := range [...]struct{ vendor, name, value string }{
		{"Cloudflare", "Cf-Mitigated", "challenge"},
		{"AWS WAF", "X-Amzn-Waf-Action", "challenge"},
		{"AWS WAF", "X-Amzn-Waf-Action", "captcha"},
		{"Vercel", "X-Vercel-Mitigated", "challenge"},
		{"Vercel", "X-Vercel-Mitigated", "deny"},
		{"SiteGround", "Sg-Captcha", "challenge"},
	} {
		if strings.EqualFold(strings.TrimSpace(header(h.name)), h.value) {
			return Sign{Vendor: h.vendor, Marker: strings.ToLower(h.name) + ": " + h.value}, true
		}
	}
	if status == http.StatusForbidden && header("X-Dd-B") != "" {
		return Sign{Vendor: "DataDome", Marker: "x-dd-b"}, true
	}
	return Sign{}, false
}

type reply struct {
	status int
	body   string
	page   *page.Page
}

func (r reply) isShort() bool {
	text := r.page.Text()
	return len(text) <= maxText*utf8.UTFMax && utf8.RuneCountInString(text) <= maxText
}

func (r reply) title() string {
	title, _ := r.page.Title()
	return title.Value
}

// isPlainlyContent spares an ordinary page the search for markers.
func (r reply) isPlainlyContent() bool {
	return !r.isShort() && !r.isRefusal() && r.hasNavigation() && !r.hasWallTitle()
}

func (r reply) isRefusal() bool {
	switch r.status {
	case http.StatusAccepted, http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusNotAcceptable,
		http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return true
	}
	return false
}

// hasNavigation reports whether the page leads on into a site. A wall has at most a
// few links, and mostly to its vendor.
func (r reply) hasNavigation() bool {
	const manyLinks, someRelative = 10, 3
	links, relative := 0, 0
	for link := range r.page.Links() {
		href := strings.TrimSpace(link.Href)
		if len(href) > 1 && href[0] != '#' && !strings.Contains(href, ":") && !strings.HasPrefix(href, "//") {
			relative++
		}
		if links++; links >= manyLinks || relative >= someRelative {
			return true
		}
	}
	return false
}

// standsInDespiteItsText tells a vendor's page with a long explanation from a page of
// the site that quotes or loads what the marker is.
func (r reply) standsInDespiteItsText(m marker) bool {
	text := r.page.Text()
	at := strings.Index(text, m.text)
	switch {
	case r.isRefusal():
		return true
	case strings.Contains(r.title(), m.text):
		// A builder's notice is titled "Pardon Our Interruption" too.
		return r.hasWallTitle() && !r.hasNavigation() && r.speaksToTheBlocked()
	case at < 0:
		return r.hasWallTitle() || !r.hasNavigation() && r.speaksToTheBlocked()
	}
	isOwnReference := !r.page.InCode(at) && isFollowedByNumber(text[at:], m.text)
	return isOwnReference && !r.hasNavigation() && (r.hasWallTitle() || r.title() == "" || r.page.Count("h2") == 0 && r.page.Count("article") == 0)
}
