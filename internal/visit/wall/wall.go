// Package wall recognises the pages that bot protection serves in place of
// a site, and the scripts of CAPTCHA widgets.
package wall

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/readiness/readiness/page"
)

// A Sign is what gave a challenge away.
type Sign struct {
	Vendor string
	Marker string // a header, a title or a piece of the body; always text of our own
}

const (
	// maxText is the most visible text, in characters, that a challenge page has.
	// An article about challenges quotes their markers, but has more.
	maxText = 600
	// maxBody is far more than a challenge page needs to embed its fonts and code.
	maxBody = 2 << 20
)

// Detect reports whether a response is a bot challenge or block, which may come
// with any status. header returns a response header by name, in any case. parsed
// is body as a page; if it is nil, body is parsed only when it holds a marker.
func Detect(ctx context.Context, status int, header func(name string) string, body string, parsed *page.Page) (Sign, bool) {
	if sign, ok := byHeader(status, header); ok {
		return sign, true
	}
	if len(body) > maxBody || parsed != nil && hasContent(parsed) {
		return Sign{}, false
	}
	held := markersIn(body)
	if held == 0 {
		return Sign{}, false
	}
	if parsed == nil {
		var err error
		if parsed, err = page.Parse(ctx, body, header("Content-Type"), ""); err != nil || hasContent(parsed) {
			return Sign{}, false
		}
	}
	for i, m := range markers {
		if held&(1<<i) != 0 && (m.confirm == nil || m.confirm(reply{status, body, parsed}, m.text)) {
			return Sign{Vendor: m.vendor, Marker: m.text}, true
		}
	}
	return Sign{}, false
}

func hasContent(p *page.Page) bool {
	return len(p.Text()) > maxText*utf8.UTFMax || utf8.RuneCountInString(p.Text()) > maxText
}

func byHeader(status int, header func(string) string) (Sign, bool) {
	for _, h := range [...]struct{ vendor, name, value string }{
		{"Cloudflare", "Cf-Mitigated", "challenge"},
		{"AWS WAF", "X-Amzn-Waf-Action", "challenge"},
		{"AWS WAF", "X-Amzn-Waf-Action", "captcha"},
		{"Vercel", "X-Vercel-Mitigated", "challenge"},
		{"Vercel", "X-Vercel-Mitigated", "deny"},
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

// A marker is a piece of text that a vendor's challenge page holds.
type marker struct {
	vendor  string
	text    string
	confirm func(r reply, text string) bool // nil: holding it is enough
}

var markers = [...]marker{
	{"Cloudflare", "_cf_chl_opt", nil},
	{"Cloudflare", "Just a moment", isWaitingTitle},
	{"Cloudflare", "Attention Required!", startsTitle},
	{"AWS WAF", "gokuProps", nil},
	{"Vercel", "Vercel Security Checkpoint", startsTitle},
	{"Akamai", "sec-if-cpt-container", nil},
	{"Akamai", "/_sec/cp_challenge/", nil},
	{"Akamai", "Access Denied", isAkamaiDenial},
	{"DataDome", "captcha-delivery.com", isLoaded},
	{"DataDome", "var dd={", isForbidden},
	{"Imperva", "Incapsula incident ID", nil},
	{"Imperva", "Pardon Our Interruption", startsTitle},
	{"Imperva", "/_Incapsula_Resource", isAllThereIs},
	{"HUMAN", "px-captcha", isID},
	{"HUMAN", "captcha.px-cdn.net", nil},
	{"Anubis", "anubis_challenge", isID},
	{"Anubis", "/.within.website/x/cmd/anubis/", nil},
}

var markerFinder = sync.OnceValue(func() *finder {
	var texts []string
	for _, m := range markers {
		texts = append(texts, m.text)
	}
	return newFinder(texts...)
})

// markersIn returns a bit for each of the markers that body holds.
func markersIn(body string) (held uint32) {
	for i, offset := range markerFinder().all(body) {
		if strings.HasPrefix(body[offset:], markers[i].text) {
			held |= 1 << i
		}
	}
	return held
}

func startsTitle(r reply, text string) bool {
	title, _ := r.page.Title()
	return strings.HasPrefix(title.Value, text)
}

func isWaitingTitle(r reply, text string) bool {
	title, _ := r.page.Title()
	return title.Value == text+"..." || title.Value == text+"…"
}

func isForbidden(r reply, _ string) bool { return r.status == http.StatusForbidden }

func isAkamaiDenial(r reply, _ string) bool {
	const host = "errors.edgesuite.net"
	return r.status == http.StatusForbidden && (strings.Contains(r.page.Text(), host) || strings.Contains(r.body, host))
}

// isLoaded reports whether a script or frame comes from the domain, which a
// content security policy may merely name.
func isLoaded(r reply, domain string) bool {
	for s := range r.page.Scripts() {
		if host, _ := split(s.Src); within(host, domain) {
			return true
		}
	}
	for f := range r.page.Frames() {
		if host, _ := split(f.Src); within(host, domain) {
			return true
		}
	}
	return false
}

// isAllThereIs reports whether the page is empty but for what it loads from path.
// The shell of an app behind the same protection has scripts of its own.
func isAllThereIs(r reply, path string) bool {
	if title, _ := r.page.Title(); title.Value != "" || r.page.Text() != "" {
		return false
	}
	for s := range r.page.Scripts() {
		if s.Src != "" && !strings.Contains(s.Src, path) {
			return false
		}
	}
	return true
}

func isID(r reply, id string) bool {
	for _, form := range [...]string{`id="` + id + `"`, `id='` + id + `'`, "id=" + id + ">", "id=" + id + " "} {
		if strings.Contains(r.body, form) {
			return true
		}
	}
	return false
}
