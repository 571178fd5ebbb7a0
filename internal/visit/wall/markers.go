package wall

import (
	"net/http"
	"strings"
	"sync"
)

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
	{"Cloudflare", "cf-error-details", isCloudflareBlock},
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
	{"Fastly", "Client Challenge", isFastlyChallenge},
	{"F5", "The requested URL was rejected", nil},
	{"F5", "support ID is", hasReference},
	{"F5", `window["bobcmn"]`, func(r reply, _ string) bool { return isAllThereIs(r, "/TSPD/") }},
	{"Sucuri", "sucuri_cloudproxy_js", nil},
	{"Sucuri", "Sucuri WebSite Firewall - ", isSucuriBlock},
	{"SiteGround", "/.well-known/sgcaptcha/", nil},
	{"SiteGround", "Robot Challenge Screen", startsTitle},
	{"testcookie", "slowAES.decrypt(", func(r reply, _ string) bool { return strings.Contains(r.body, "document.cookie") && r.showsNothing() }},
	{"DDoS-Guard", "/.well-known/ddos-guard/js-challenge", nil},
	{"Wordfence", "Your access to this site has been limited", startsTitle},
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
	return strings.HasPrefix(r.title(), text)
}

func isWaitingTitle(r reply, text string) bool {
	return r.title() == text+"..." || r.title() == text+"…"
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
	if r.title() != "" || !r.showsNothing() {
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

// showsNothing reports whether the page has no text but a plea to turn scripts on.
func (r reply) showsNothing() bool {
	// Text in a <noscript> of the head falls out of it.
	const pleaWords = 25
	isPlea := r.page.Words() <= pleaWords && r.page.Count("noscript") > 0 && strings.Contains(strings.ToLower(r.page.Text()), "script")
	return r.page.Words() == r.page.NoscriptWords() || isPlea
}

// isFastlyChallenge needs both the title and the path, which Fastly also puts on
// ordinary pages.
func isFastlyChallenge(r reply, title string) bool {
	return r.title() == title && (strings.Contains(r.body, "/_fs-ch-") || r.showsNothing())
}

// isCloudflareBlock tells a block from the same template's report of an outage.
func isCloudflareBlock(r reply, id string) bool {
	return isID(r, id) && (r.hasWallTitle() || r.status == http.StatusForbidden || r.status == http.StatusTooManyRequests)
}

// isSucuriBlock leaves out its pages for a site that is down or not set up.
func isSucuriBlock(r reply, prefix string) bool {
	return startsTitle(r, prefix) && strings.Contains(r.title(), "Access Denied")
}

func hasReference(r reply, label string) bool {
	at := strings.Index(r.page.Text(), label)
	return at >= 0 && isFollowedByNumber(r.page.Text()[at:], label)
}

// isFollowedByNumber reports whether text, which starts with label, goes on to give
// the long number of an incident.
func isFollowedByNumber(text, label string) bool {
	const shortest = 8
	rest := strings.TrimLeft(text[len(label):], ": <\n")
	return len(rest)-len(strings.TrimLeft(rest, "0123456789-")) >= shortest
}
