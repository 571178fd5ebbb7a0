package browser

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

const maxRequestBytes = 256 << 10

// A use is what a request is good for.
type use int

const (
	refused    use = iota // it could act, or adds nothing that shows
	decoration            // only the screenshot needs it
	needed                // the text may depend on it
)

// queryFor turns one of Chromium's requests into the session's. Chromium follows
// redirects itself, so each hop comes here.
func queryFor(e cdpfetch.EventRequestPaused) (fetch.Query, use) {
	q := fetch.Query{
		Method: e.Request.Method, URL: e.Request.URL, Header: ownHeaders(e),
		Page: e.ResourceType == network.ResourceTypeDocument, MaxRedirects: -1, Unshared: true,
	}
	var body []byte
	for _, entry := range e.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	q.Body = string(body)
	u, err := weburl.Parse(q.URL)
	if err != nil || !weburl.IsWeb(u) || couldAct(e.ResourceType, u) || !onlyReads(e.ResourceType, q) {
		return q, refused
	}
	switch e.ResourceType {
	case network.ResourceTypeImage, network.ResourceTypeFont:
		return q, decoration
	case network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeStylesheet,
		network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight:
		return q, needed
	case network.ResourceTypeOther: // a worker's script is one, and so is the tab's icon
		if isCode(u) {
			return q, needed
		}
	}
	return q, refused
}

func isCode(u *url.URL) bool {
	return slices.Contains([]string{".js", ".mjs", ".css", ".wasm"}, path.Ext(u.Path))
}

func isByScript(kind network.ResourceType) bool {
	return kind == network.ResourceTypeXHR || kind == network.ResourceTypeFetch
}

// couldAct lets a shop load its checkout.js, but not call its /cart/add.js.
func couldAct(kind network.ResourceType, u *url.URL) bool {
	if isCode(u) && !isByScript(kind) {
		u = &url.URL{RawQuery: u.RawQuery}
	}
	return visit.NeverAct(u) != nil
}

var mutation = regexp.MustCompile(`(^|"|\\n|\}|\s)mutation[\s({]`)

// onlyReads lets a script POST, since many pages get their text so.
// Forms, beacons and GraphQL mutations are not sent.
func onlyReads(kind network.ResourceType, q fetch.Query) bool {
	switch q.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		return true
	case http.MethodPost:
		return isByScript(kind) && len(q.Body) <= maxRequestBytes && !mutation.MatchString(q.Body)
	}
	return false
}

// ownHeaders returns what the page's script set, and what CORS needs. Chromium's own are
// left out, so that a recording does not depend on its version.
func ownHeaders(e cdpfetch.EventRequestPaused) http.Header {
	header := http.Header{}
	for name, value := range e.Request.Headers {
		text, _ := value.(string)
		switch name = http.CanonicalHeaderKey(name); {
		case strings.HasPrefix(name, "Sec-"), slices.Contains([]string{"User-Agent", "Cookie", "Referer", "Accept-Encoding", "Accept-Language", "Upgrade-Insecure-Requests"}, name):
		case name == "Accept" && !isByScript(e.ResourceType):
		default:
			header.Set(name, text)
		}
	}
	return header
}
