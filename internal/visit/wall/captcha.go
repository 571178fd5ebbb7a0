package wall

import (
	"net/url"
	"strings"
	"sync"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/page"
)

// maxAddress bounds how far an address in code is followed to either side.
const maxAddress = 512

// Captcha reports whether a script loads a CAPTCHA widget, by its src, by the address
// that an optimiser or a consent tool has parked, or by one in its code,
// and returns the widget's name and that address. Prose,
// class names and data blocks do not count.
func Captcha(s page.Script) (vendor, address string, ok bool) {
	for _, src := range [...]string{s.Src, s.ParkedSrc} {
		if code, isInline := strings.CutPrefix(src, "data:"); isInline { // how optimisers defer inline code
			s.Body, _ = url.PathUnescape(code)
		} else if vendor = widgetAt(src, true); vendor != "" {
			return vendor, strings.TrimSpace(src), true
		}
	}
	if strings.HasSuffix(s.Type, "json") {
		return "", "", false
	}
	done := 0
	for _, offset := range widgetFinder().all(s.Body) {
		if offset < done {
			continue
		}
		address, done = addressAround(s.Body, offset)
		if strings.Contains(address, `\`) {
			address = slashes.Replace(address)
		}
		if !strings.Contains(address, "/") {
			continue
		}
		if vendor = widgetAt(address, false); vendor != "" {
			return vendor, address, true
		}
	}
	return "", "", false
}

var widgetFinder = sync.OnceValue(func() *finder { return newFinder("recaptcha", "hcaptcha", "turnstile") })

// slashes undoes the ways that a slash is escaped in a string of code.
var slashes = strings.NewReplacer(`\\/`, "/", `\/`, "/", `\u002F`, "/", `\u002f`, "/", `\`, "")

// addressAround returns what could be an address around an offset, and its end.
func addressAround(code string, at int) (address string, end int) {
	isPart := func(c byte) bool { return c > ' ' && strings.IndexByte("\"'`<>(){}[],;|", c) < 0 }
	start := at
	for start > 0 && at-start < maxAddress && isPart(code[start-1]) {
		start--
	}
	for end = at; end < len(code) && end-at < maxAddress && isPart(code[end]); {
		end++
	}
	return code[start:end], end
}

// widgetAt names the widget that an address loads, or returns "". Unless it is
// known to be a script's, the address must be a vendor's or end like a script's:
// code also links to documentation and calls its own server.
func widgetAt(address string, isScript bool) string {
	host, path := split(address)
	isScript = isScript || strings.Contains(path, "/") && (strings.HasSuffix(path, ".js") || strings.HasSuffix(path, ".mjs"))
	switch {
	case host == "challenges.cloudflare.com" && strings.HasPrefix(path, "/turnstile/"):
		return "Turnstile"
	case within(host, "gstatic.com") && strings.HasPrefix(path, "/recaptcha/"):
		return "reCAPTCHA"
	case within(host, "hcaptcha.com") && (isScript || host == "js.hcaptcha.com"):
		return "hCaptcha"
	case isScript && hasWord(path, "recaptcha"):
		return "reCAPTCHA"
	case isScript && hasWord(path, "hcaptcha"):
		return "hCaptcha"
	}
	return ""
}

// split returns the host and the path of an address, in lower case.
func split(address string) (host, path string) {
	path = strings.TrimSpace(address)
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	path = htmlscan.Lower(path)
	scheme, rest, found := strings.Cut(path, "//")
	if !found || scheme != "" && !strings.HasSuffix(scheme, ":") {
		return "", path
	}
	host, _, _ = strings.Cut(rest, "/")
	path = rest[len(host):]
	host, _, _ = strings.Cut(host, ":")
	return host, path
}

func within(host, domain string) bool {
	sub, ok := strings.CutSuffix(host, domain)
	return ok && (sub == "" || strings.HasSuffix(sub, "."))
}

// hasWord reports whether word is in a lower-case path with no letter beside it.
func hasWord(path, word string) bool {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if part == word {
			return true
		}
	}
	return false
}
